from itertools import pairwise

import numpy as np
import pytest
import statsmodels.api as sm
from statsmodels.tsa.stattools import acf

from oddsaudit.simulate.paths import price_paths
from oddsaudit.stats.paths import martingale
from oddsaudit.stats.paths.moves import Moves
from validation.cases.paths import unreduced


def simulated(n, **options):
    markets = unreduced(price_paths(n, **options))
    return Moves(markets.paths.event, markets.paths.price, (markets.winner == 0) * 1.0)


def series(moves):
    """Each event's prices, ending in its payout."""
    return [np.append(moves.price[moves.event == e], moves.payout[e]) for e in np.unique(moves.event)]


def holds(estimate, truth):
    return estimate.low <= truth <= estimate.high


def z(gain):
    return gain.total.value / (gain.total.high - gain.total.low) * 2 * 1.96


@pytest.fixture(scope="module")
def uneven():
    return simulated(300, days=(1, 40), by_date=True, bounce=0.01, reaction=1.2)


@pytest.mark.parametrize("lag", [1, 2, 5])
def test_autocorrelation_of_one_long_path_is_statsmodels(lag):
    noise = np.random.default_rng(0).normal(0, 1e-4, 50_002)
    price = 0.5 + np.cumsum(noise[2:] - 0.4 * noise[1:-1] + 0.3 * noise[:-2])
    moves = Moves(np.zeros(len(price), dtype=np.intp), price, np.ones(1))
    found = martingale.autocorrelation(moves, lag, final=False).value
    assert found == pytest.approx(acf(np.diff(price), nlags=lag)[lag], abs=3e-4)


@pytest.mark.parametrize("final", [True, False])
def test_autocorrelation_pairs_only_moves_of_one_event(uneven, final):
    steps = [np.diff(path if final else path[:-1]) for path in series(uneven)]
    x, y = np.concatenate([d[:-2] for d in steps]), np.concatenate([d[2:] for d in steps])
    found = martingale.autocorrelation(uneven, 2, final=final).value
    assert found**2 == pytest.approx(sm.OLS(y, x).fit().rsquared)
    assert np.sign(found) == np.sign(x @ y)


def test_clustered_interval_is_statsmodels_in_a_large_sample():
    moves = simulated(6000, days=20)
    cluster = np.arange(6000) // 3
    moves = Moves(moves.event, moves.price, moves.payout, cluster)
    x = moves.earlier(moves.move, 1)
    fit = sm.OLS(moves.move, x).fit(cov_type="cluster", cov_kwds={"groups": cluster[moves.event]})
    slope = moves.gain(x).per(x @ x)
    assert slope.value == pytest.approx(fit.params[0])
    # The allowance for jumps widens it, by a share that falls with the root of the sample's size.
    assert 1 <= (slope.high - slope.low) / np.ptp(fit.conf_int()) < 1.1


def test_copies_in_one_cluster_add_no_evidence():
    one = simulated(200, reaction=1.3)
    event = np.concatenate([one.event, one.event + 200])
    two = Moves(event, np.tile(one.price, 2), np.tile(one.payout, 2), np.tile(np.arange(200), 2))
    alone, copied = martingale.follow_trend(one, 2), martingale.follow_trend(two, 2)
    assert copied.pvalue == pytest.approx(alone.pvalue)
    assert vars(copied.per_share) == pytest.approx(vars(alone.per_share))


def test_earlier_weight_is_the_least_squares_one(uneven):
    paths = [path for path in series(uneven) if len(path) > 4]
    gap = np.concatenate([path[:-4] - path[3:-1] for path in paths])
    miss = np.concatenate([path[-1] - path[3:-1] for path in paths])
    assert martingale.earlier_weight(uneven, 3).value == pytest.approx(sm.OLS(miss, gap).fit().params[0])


def test_variance_ratio_is_a_ratio_of_summed_squares(uneven):
    long = sum((np.diff(np.append(path[:-1:4], path[-1])) ** 2).sum() for path in series(uneven))
    short = sum((np.diff(path) ** 2).sum() for path in series(uneven))
    assert martingale.variance_ratio(uneven, uneven.index % 4 == 0).value == pytest.approx(long / short)


def test_excess_movement_is_movement_less_the_fall_in_uncertainty(uneven):
    excess = sum(
        (b - a) ** 2 - (a * (1 - a) - b * (1 - b)) for path in series(uneven) for a, b in pairwise(path)
    )
    assert martingale.excess_movement(uneven).total.value == pytest.approx(excess)
    assert martingale.movement(uneven) - martingale.uncertainty(uneven) == pytest.approx(excess)


def test_swapping_yes_and_no_changes_nothing(uneven):
    swapped = Moves(uneven.event, 1 - uneven.price, 1 - uneven.payout)
    for measure in (
        martingale.follow_at_once,
        martingale.excess_movement,
        lambda m: martingale.follow_trend(m, 2),
    ):
        a, b = measure(uneven), measure(swapped)
        assert (a.pvalue, a.money, a.total.low) == pytest.approx((b.pvalue, b.money, b.total.low))


def test_a_gain_and_its_return_by_hand():
    moves = Moves(np.array([0, 0, 1]), np.array([0.4, 0.5, 0.2]), np.array([1.0, 0.0]))
    weights = np.array([1.0, 0.0, -1.0])  # Yes at 0.4 goes to 0.5, and No at 0.8 to 1
    assert moves.gain(weights).per_share.value == pytest.approx(0.15)
    assert moves.gain(weights).money == pytest.approx(0.3 / 1.2)
    assert moves.gain(-weights).money == pytest.approx(0.3 / 1.2)


def test_bounce_is_measured_and_taken_out_of_the_movement():
    moves = simulated(3000, bounce=0.02, news=2.0)
    assert martingale.half_spread(moves).value == pytest.approx(0.02, abs=0.001)
    assert martingale.autocorrelation(moves, 1).high < -0.05
    assert martingale.excess_movement(moves).total.low > 0.2 * martingale.uncertainty(moves)
    assert abs(z(martingale.excess_movement(moves, net_of_bounce=True))) < 3


def test_leaving_out_the_payout_invents_momentum():
    moves = simulated(2000, by_date=True, news=0.0, tick=1e-9)
    assert martingale.autocorrelation(moves, 1, final=False).low > 0.5
    assert holds(martingale.autocorrelation(moves, 1), 0)


@pytest.mark.parametrize("noise", [{"stale": 0.6}, {"stale": 0.0}])
def test_each_reading_of_repeats_is_fooled_alone_but_not_both(noise):
    moves = simulated(3000, news=0.5, bounce=0.02, tick=0.01, **noise)
    readings = moves, moves.where(moves.changes(moves.price))
    assert max(abs(z(part.gain(part.earlier(martingale._trend(part, 2), 1)))) for part in readings) > 5
    assert martingale.follow_trend(moves, 2).pvalue > 0.01


def test_slow_falls_with_no_jump_yet_prove_nothing():
    """25 markets at 12% hold no Yes one time in 24, though all then fall in step."""
    falls = np.concatenate([np.linspace(start, 0.01, 3) for start in np.linspace(0.119, 0.121, 25)])
    moves = Moves(np.repeat(np.arange(25), 3), falls, np.zeros(25))
    assert moves.gain(np.ones(75)).pvalue > 0.04


def test_a_quote_that_trails_inside_the_spread_is_not_momentum():
    fair = simulated(3000)
    sticky = Moves(fair.event, np.clip(fair.price - 0.005 * np.sign(fair.rise(1)), 0.001, 0.999), fair.payout)
    assert martingale.follow_at_once(sticky).pvalue < 1e-4
    assert martingale.follow_through_pvalue(sticky) > 0.5
    assert martingale.follow_through_pvalue(simulated(1000, reaction=0.7, half_life=0.2)) < 1e-4
