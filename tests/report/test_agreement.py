"""No two parts of an audit disagree, and its counts add up."""

import re
from dataclasses import replace

import numpy as np
import pytest

import oddsaudit as oa
from oddsaudit import simulate
from oddsaudit.markets import Grouping
from oddsaudit.source import yes_no_source
from tests.report.test_summary import PRICES, answer, audited, panel


def flat(result):
    return " ".join(str(result).split())


def test_the_error_that_could_hide_is_one_sources_everywhere():
    markets = simulate.contracts(PRICES, rng=1)
    late = yes_no_source("late", np.where(np.arange(4000) < 2200, PRICES, np.nan))
    result = oa.audit(replace(markets, sources=(markets.sources[0], late)), n_resamples=100)
    texts = answer(result, "trust"), result.verdict.text, panel(result, "power").answer[0]
    assert len({re.search(r"w[io]n ([\d.]+%) of the time", text)[1] for text in texts}) == 1
    assert result.sources["late"].power.text != result.sources["price"].power.text


def test_a_band_that_a_doubt_holds_back_is_no_clean_bill(data):
    result = audited(data / "spi/spi_matches.csv", prob="prob1,probtie,prob2", scores="score1,score2")
    assert result.sources["prob1"].bands[0].reading == "unproven"
    for text in (
        answer(result, "trust"),
        answer(result, "longshots"),
        panel(result, "calibration").answer[0],
    ):
        assert text.startswith("Not certain") and "spread" in text


def test_a_group_that_sets_the_verdict_is_named_in_its_panel():
    markets = simulate.contracts(PRICES, rng=1)
    odd = np.arange(4000) % 4 == 0
    truth = 1 / (1 + (1 / PRICES - 1) ** np.where(odd, 0.5, 1.25))
    winner = (np.random.default_rng(1).random(4000) >= truth) * 1
    groups = {"topic": Grouping(odd * 1, ("usual", "odd"))}
    result = oa.audit(replace(markets, winner=winner, groups=groups, grouped_by=("topic",)), n_resamples=100)
    (found,) = (f for f in result.findings if f.kind == "groups" and f.significant)
    assert found.claim in answer(result, "topic") and found.claim in str(panel(result, "groups").answer)


def test_longshots_on_either_side_are_told_apart_from_a_table_of_one_side():
    rng = np.random.default_rng(1)
    won = rng.random(4000) < PRICES
    odds = {"home": 0.95 / PRICES, "away": 0.95 / (1 - PRICES)}
    table = {side: np.maximum(each, 1.01) for side, each in odds.items()} | {
        "y": np.where(won, "home", "away")
    }
    result = oa.audit(oa.read(table, odds="book=home,away", outcome="y"), n_resamples=100)
    earned = re.search(r"longshots (?:lost|made) ([\d.]+%)", answer(result, "longshots"))[1]
    assert re.search(rf"on either side\) returned .{earned}", flat(result)) and "Band (book, home)" in str(
        result
    )


def test_pushes_are_counted_and_are_not_missing():
    margin = np.resize([0, 1, 2, 1, -1], 500)
    table = {"home_odds": [1.9] * 500, "away_odds": [1.9] * 500, "h": margin + 1, "a": [1] * 500}
    result = oa.audit(oa.read(table, odds="home_odds,away_odds", scores="h,a", handicap="-1", trust=True))
    assert "300 scored and 200 pushed" in flat(result) and "missing" not in flat(result)
    assert "300 events (and 200 pushed)" in answer(result, "trust")
    assert "Ties (" not in flat(result)
    result = oa.audit(oa.read(table, odds="home_odds,away_odds", scores="h,a", trust=True))
    assert "400 used and 100 left out (void: 100)" in flat(result) and "Ties (100)" in flat(result)


@pytest.mark.parametrize("tied", [0, 1])
def test_a_place_audit_counts_runners(tied):
    position = np.tile([1, 2, 3, 4, 5], 60)
    position[2] -= tied
    table = {
        "race": np.arange(300) // 5,
        "odds": np.resize([1.5, 2, 2.5, 3, 6, 2.5, 3], 300),
        "position": position,
    }
    markets = oa.read(table, odds="odds", outcome="position", event="race", winners=2, trust=True)
    text = flat(oa.audit(markets, n_resamples=100))
    assert "300 runners" in text and "Source Runners" in text and not re.search(r"\d events", text)
    assert ("the tables count 302" in text) == bool(tied)


def test_a_fault_that_every_group_shares_is_no_difference_between_them():
    result = oa.audit(replace(simulate.contracts(PRICES, slope=0.5, groups=2, rng=1), grouped_by=("group",)))
    assert any(f.kind == "groups" and f.significant for f in result.findings)
    assert answer(result, "group").startswith("Not clearly")
    assert "No difference" in str(panel(result, "groups").answer)
