"""What a backtest and a search of systems say first."""

import re
from dataclasses import replace

import numpy as np
import pytest

import oddsaudit as oa
from oddsaudit import simulate
from tests.report.test_summary import FIGURE, JARGON, answer
from validation import worlds


@pytest.mark.parametrize("insight", [0, 1])
def test_the_answers_are_short_and_follow_the_verdict(insight):
    markets = simulate.market_and_models(3000, insight=insight, noise=0.1)
    for result in (oa.backtest(markets), oa.systems(markets)):
        assert 3 <= len(result.summary) <= 8
        assert result.summary[0].answer.startswith("Yes") == result.verdict.edge
        for each in result.summary:
            plain = re.sub(r"rule \(.*\)", "", each.answer)
            assert not JARGON.search(plain) and len(FIGURE.findall(plain)) <= 1
            assert len(re.findall(r"\.(?: |$)", plain)) in (1, 2)


def test_an_allowance_for_bad_days_is_named():
    table = worlds.shared_days(np.random.default_rng(0), 40, 100, 0.3, prices=worlds.between(0.6, 0.7))
    table |= {"model": table["price"], "price": table["price"] - 0.15}
    result = oa.backtest(oa.read(table, prob=["price", "model"], model="model"), belief="model", at="price")
    (played,) = result.strategies
    assert played.adjusted_pvalue > 5 * played.placed.ledger.pvalue
    assert "good and bad days" in result.verdict.text


def test_a_fade_allows_for_every_try(data):
    markets = oa.read(data / "football-data", source="pinnacle,pinnacle_close,interwetten")
    once, many = (
        oa.backtest(markets, belief="pinnacle", at="interwetten", min_edge="2%", tried=n) for n in (1, 7)
    )
    (played,) = once.strategies
    fading = played.fading
    assert (fading.adjusted_pvalue < 0.1) == (fading.change.low > 0)  # two tests, where one would be at 5%
    assert many.strategies[0].fading.adjusted_pvalue == pytest.approx(min(7 * fading.adjusted_pvalue, 1))
    assert answer(once, "faded").startswith("Not clearly") == (fading.adjusted_pvalue > 0.05)


def test_a_sample_that_may_pay_by_itself_promises_nothing():
    markets = simulate.contracts([0.1, 0.3, 0.6] * 1000, slope=0.3)
    doubtful = replace(markets.sources[0], no_verdict="It was picked by its results.")
    result = oa.systems(replace(markets, sources=(doubtful,)))
    assert "cannot" in answer(result, "an edge") and "cannot" in answer(result, "expect")
    assert answer(result, "hold up").startswith("Perhaps")
