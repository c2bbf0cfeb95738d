import numpy as np
import pytest

from oddsaudit.stats.uncertainty.periods import gaffke
from oddsaudit.stats.uncertainty.shared_luck import SharedLuck, day_numbers


@pytest.mark.parametrize(("count", "mean", "unseen"), [(30, 3, 30), (12, 0.8, 1), (200, 0.2, 4)])
def test_the_saddlepoint_gives_the_tail_of_the_dirichlet_weights(count, mean, unseen):
    rng = np.random.default_rng(0)
    totals = rng.normal(mean, 1, count)
    drawn = rng.standard_exponential((40_000, count + 1)) @ np.append(totals, -unseen)
    assert gaffke(totals, unseen) == pytest.approx(np.mean(drawn <= 0), rel=0.2)


def test_equal_totals_have_the_chance_that_no_crash_was_seen():
    assert gaffke(np.full(100, 3.0), 97) == pytest.approx(0.97**100, rel=0.05)


def test_without_clusters_or_days_nothing_is_raised():
    assert SharedLuck().pvalue(np.ones(5), np.ones(5)) == 0


def test_one_day_is_one_observation_and_many_are_many():
    gain = np.where(np.random.default_rng(0).random(2000) < 0.6, 1.0, -1.0)
    one, many = (SharedLuck(day=np.arange(2000) % days) for days in (1, 50))
    assert (one.few_days, many.few_days) == (True, False)
    assert one.pvalue(gain, np.ones(2000)) > 0.4
    assert many.pvalue(gain, np.ones(2000)) < 1e-6


def test_a_shock_that_lasts_a_week_is_counted_once():
    rng, day = np.random.default_rng(0), np.arange(2100) // 10
    samples = (rng.normal(0, 1, 30)[day // 7] + rng.normal(0, 1, 2100) for _ in range(300))
    assert np.mean([SharedLuck(day=day).pvalue(gain, np.ones(2100)) <= 0.05 for gain in samples]) <= 0.06


def test_a_crowded_day_does_not_drown_the_others():
    gain, day = np.random.default_rng(0).normal(0.2, 1, 4000), np.maximum(np.arange(4000) // 20 - 100, 0)
    assert SharedLuck(day=day).pvalue(gain, np.ones(4000)) < 1e-4


def test_days_of_nothing_but_longshots_may_crash_whole():
    gain, worst, day = np.full(3000, 0.03), np.full(3000, 0.97), np.arange(3000) // 100
    assert SharedLuck(day=day).pvalue(gain, worst) < 0.01
    assert SharedLuck(day=day, favourite=worst).pvalue(gain, worst) > 0.3


def test_rows_without_a_date_share_no_day_and_a_few_dates_count_for_nothing():
    day = day_numbers(
        np.array(["2024-01-03T23:00", "NaT", "2024-01-01", "NaT", "2024-01-03"], "datetime64[s]")
    )
    assert day.tolist() == [2, -1, 0, -1, 2]
    assert SharedLuck(day=day).days == 2
    assert SharedLuck(day=day[1:4]).days == 0


def test_good_days_say_less_in_one_long_spell_than_scattered():
    day, luck = np.arange(1200) // 20, SharedLuck(day=np.arange(1200) // 20)
    spell, scattered = (np.where(good, 0.5, -0.2) for good in (day < 30, day % 2 == 0))
    assert luck.pvalue(scattered, np.ones(1200)) < 0.01
    assert luck.pvalue(spell, np.ones(1200)) > 0.1


def test_one_week_can_show_a_large_gain_and_two_days_cannot():
    gain = np.random.default_rng(0).normal(0.3, 1, 2800)
    week, weekend = (SharedLuck(day=np.arange(2800) % days) for days in (7, 2))
    assert week.pvalue(gain, np.ones(2800)) < 0.005
    assert weekend.pvalue(gain, np.ones(2800)) == 0.5


def test_the_stragglers_of_one_great_day_are_part_of_it():
    assert SharedLuck(day=np.append(np.full(300, 10), [0, *range(11, 31), 90])).days == 3


def test_a_steady_gain_on_a_growing_venue_is_no_shock():
    rng = np.random.default_rng(0)
    day = np.clip(700 - rng.exponential(60, 6000), 0, None).astype(int)
    assert SharedLuck(day=day).pvalue(rng.normal(0.1, 1, 6000), np.ones(6000)) < 1e-3


def test_a_crash_of_longshots_clears_their_gain_and_not_that_of_other_prices():
    day, favourite = np.arange(6000) % 30, np.repeat([0.955, 0.6], 3000)
    luck, noise = SharedLuck(day=day, favourite=favourite), np.random.default_rng(0).normal(0, 0.2, 6000)
    noise -= noise.reshape(2, -1).mean(axis=1).repeat(3000)
    assert luck.pvalue(noise + 0.03 * (favourite > 0.9), favourite) > 0.05
    assert luck.pvalue(noise + 0.03, favourite) < 1e-4


def test_a_group_within_one_spell_has_the_luck_that_the_other_rows_show():
    rng, day = np.random.default_rng(0), np.arange(6000) // 10
    luck, inside, noise = SharedLuck(day=day), day < 30, rng.normal(0, 1, 6000)
    assert luck.group_pvalue(noise + 0.5 * inside, inside) == 0
    assert luck.group_pvalue(noise + 0.5 * (-1) ** (day // 60), inside) > 0.05


def test_luck_that_the_market_shows_to_last_counts_against_gains_that_hide_it():
    rng, day = np.random.default_rng(0), np.arange(3000) // 30
    gain, spells = rng.normal(0, 1, 3000), rng.normal(np.sin(day / 10), 1)
    gain += 0.1 - gain.mean()
    alone, beside = (
        SharedLuck(day=day, surprises=each).pvalue(gain, np.ones(3000)) for each in ([], [spells])
    )
    assert alone < 1e-4 < beside


@pytest.mark.parametrize("lasts", [1, 7, 28])
def test_the_length_of_a_shock_is_found(lasts):
    rng, day = np.random.default_rng(0), np.arange(8400) // 10
    assert SharedLuck(day=day, surprises=[rng.normal(rng.normal(0, 1, 840)[day // lasts], 1)]).spell == lasts
