import math
from dataclasses import replace

import numpy as np
import pytest

import oddsaudit as oa
from oddsaudit.analyses.money.backtest import backtests
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.analyses.settings import Settings
from oddsaudit.markets import YES_NO, Markets
from oddsaudit.report.words.money import worded_backtest
from oddsaudit.simulate.rivals import market_and_models, open_and_close, with_margin, with_model
from oddsaudit.source import Source, yes_no_source
from oddsaudit.stats.fields import Fields


def run(markets, **settings):
    return backtests(markets, [View.of(markets, source) for source in markets.sources], Settings(**settings))


def dates(days):
    return np.datetime64("2024-01-01", "s") + np.array(days, "timedelta64[D]")


def coins(won, belief=0.6, price=0.5, **details):
    """Full Kelly stakes 20% on each."""
    n = len(won)
    sources = (
        yes_no_source("market", np.full(n, price)),
        yes_no_source("model", np.full(n, belief), role="model"),
    )
    return Markets(Fields.fixed(n, 2), 1 - np.array(won), sources, YES_NO, **details)


def played(markets, kelly_fraction=1, **settings):
    return run(markets, kelly_fraction=kelly_fraction, **settings)[0][0].strategy


def test_growth_at_fair_prices_is_the_kl_divergence():
    price, belief = np.tile([0.4, 0.3, 0.3], 10), np.tile([0.5, 0.3, 0.2], 10)
    sources = Source("market", price, price), Source("model", belief, belief, role="model")
    (row,), _ = run(Markets(Fields.fixed(10, 3), np.repeat([0, 1, 2], [5, 3, 2]), sources), kelly_fraction=1)
    figures = (
        row.kl_divergence,
        row.fair_growth.value,
        row.strategy.expected_growth,
        row.strategy.growth.value,
    )
    assert figures == pytest.approx([0.0304787540] * 4, abs=1e-10)


def test_bets_follow_the_dates_and_not_the_rows():
    found = played(coins([0, 1, 0, 1], time=dates([3, 0, 2, 1])))
    assert 10**found.curve.log10_bankroll == pytest.approx([1, 1.2, 1.44, 1.152, 0.9216])
    assert (found.max_drawdown, found.in_time_order, found.annual_return) == (pytest.approx(0.36), True, None)


def test_a_day_is_staked_together_and_within_the_bankroll():
    assert played(coins([1, 0], time=dates([0, 0]))).final_bankroll == pytest.approx(1)
    assert played(coins([0] * 50, time=dates([0] * 50))).final_bankroll == pytest.approx(0.01)
    assert played(coins([0] * 50, time=dates([0] * 50)), 0.25).final_bankroll == pytest.approx(0.75)


@pytest.mark.parametrize("time", [None, dates([0] * 30), dates(range(30))])
def test_repeats_of_one_question_are_one_bet(time):
    found = played(coins([1] * 30, time=time, cluster=np.zeros(30, dtype=np.intp)))
    assert (found.final_bankroll, found.clusters) == (pytest.approx(1.2), 1)


def test_the_first_of_a_cluster_to_close_is_not_picked_out():
    ladder = coins([1, 0], closed=dates([1, 9]), cluster=np.zeros(2, dtype=np.intp))
    assert played(ladder).final_bankroll == pytest.approx(1)


def test_winnings_cannot_be_staked_before_they_are_paid():
    found = played(coins([1, 1], time=dates([0, 1]), closed=dates([73, 74])))
    assert found.final_bankroll == pytest.approx(1.4)
    assert found.annual_return.value == pytest.approx(365 / 73)


def test_a_horizon_is_bet_that_long_before_the_end():
    markets = coins([1, 1], time=dates([0, 1]), closed=dates([0, 1]))
    market, model = markets.sources
    found = played(replace(markets, sources=(replace(market, name="73d", horizon=73 * 86400), model)))
    assert (found.final_bankroll, found.annual_return.value) == pytest.approx((1.4, 365 / 73))


def test_agrees_with_a_plain_loop_at_quoted_odds_after_fees():
    markets = with_margin(with_model(open_and_close(200), insight=0.3), "proportional")
    markets = replace(markets, sources=markets.sources[1:], time=dates(range(200)))
    quoted, belief = markets.sources[0].quoted.reshape(-1, 3), markets.sources[1].p.reshape(-1, 3)
    bankroll = 1.0
    for p, q, winner in zip(belief, quoted, markets.winner, strict=True):
        net_odds = 1 + (1 / q - 1) * 0.98
        stakes = oa.kelly(p, net_odds, fraction=0.25).stakes
        bankroll *= 1 - stakes.sum() + stakes[winner] * net_odds[winner]
    found = played(markets, 0.25, fee="2%", price_floor=0)
    assert found.final_bankroll == pytest.approx(bankroll)
    assert found.growth.value * found.bets == pytest.approx(math.log(bankroll))


def test_a_later_price_is_hindsight_with_no_bankroll_and_no_finding():
    (later, earlier), findings = run(open_and_close(500))
    assert (later.hindsight, later.strategy, earlier.hindsight) == (True, None, False)
    assert worded_backtest(later).text.startswith("Hindsight, not a strategy")
    assert [(finding.source, finding.verdict_test) for finding in findings] == [("open", None)]


def test_nothing_is_bet_without_an_edge_or_under_the_price_floor():
    assert played(coins([1, 0], belief=0.5)) is None
    assert played(coins([1, 0], belief=0.51), fee="10%") is None
    assert played(coins([1, 0], belief=0.1, price=0.005)) is None


def test_a_true_model_grows_as_it_expects_even_past_the_range_of_a_float():
    found = played(market_and_models(60_000, insight=1, noise=0), 0.25)
    assert found.growth.low < found.expected_growth < found.growth.high
    assert found.final_bankroll == math.inf
    assert len(found.curve.bets) <= 400
    assert found.curve.bets[-1] == found.bets
    assert 308 < found.curve.log10_bankroll[-1] < math.inf
