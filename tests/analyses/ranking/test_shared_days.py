"""Half of the field leans to Yes and half to No, by as much, on a night that went to Yes."""

import numpy as np
import pytest

import oddsaudit as oa


def ranked(days, noise=0.0, **options):
    rng = np.random.default_rng(0)
    chance = rng.uniform(0.3, 0.7, 300)
    who, question = np.divmod(np.arange(12 * 300), 300)
    lean = 0.1 * (-1) ** who + noise * (who >= 6) * rng.standard_normal(len(who))
    table = {
        "forecaster": [f"f{each}" for each in who],
        "question": [f"q{each}" for each in question],
        "probability": (chance[question] + lean).clip(0.01, 0.99),
        "outcome": (rng.random(300) < chance + 0.2)[question],
        "resolution_date": np.datetime64("2024-11-05") + (question % days).astype("timedelta64[D]"),
    }
    return oa.rank(oa.read(table, forecaster="forecaster", on="question", **options))


@pytest.mark.parametrize(
    ("days", "options", "skill"), [(1, {}, False), (1, {"independent_days": True}, True), (60, {}, True)]
)
def test_a_lean_is_skill_only_over_many_days(days, options, skill):
    result = ranked(days, **options)
    assert (result.leaderboard[0].rank.high < result.leaderboard[-1].rank.low) == skill
    assert bool(result.baselines[0].better) == skill


def test_one_night_still_shows_who_is_noisy():
    board = ranked(1, noise=0.5).leaderboard
    assert board[0].rank.high < board[-1].rank.low
