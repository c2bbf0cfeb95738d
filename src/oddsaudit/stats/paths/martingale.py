"""Measures of how far prices are from a martingale. Noise in the quoted price moves all but `follow_trend`.

Each includes the final move to the payout. Without it, a fair market that closes early on Yes only falls.
"""

import math
from dataclasses import replace

import numpy as np

from oddsaudit.records import UNDEFINED, Estimate
from oddsaudit.stats.arrays import Bools, Floats
from oddsaudit.stats.money.payout_chance import one_sided
from oddsaudit.stats.paths.moves import Gain, Moves

TREND = 0.03
"""A trend is a move of more than this: more than a 2-cent spread and a 1-cent tick can make."""
EDGE = 0.1
"""No trend is followed nearer than this to 0 or 1, where the ticks run out."""
STICKINESS = 0.01
"""How far a quote may trail the fair price inside the spread."""
_ROUNDING = 1e-9


def autocorrelation(moves: Moves, lag: int, *, final: bool = True) -> Estimate:
    """sum(d[t] d[t - lag]) / sqrt(sum(d[t]^2) sum(d[t - lag]^2)), over pairs of moves of one event.

    The moves are not centred, as fair ones have mean 0. `final=False` leaves out the move to the payout.

    >>> zigzag = Moves(np.zeros(4, dtype=int), np.array([0.5, 0.6, 0.5, 0.6]), np.ones(1))
    >>> round(autocorrelation(zigzag, 1, final=False).value, 6)
    -1.0
    """
    paired = moves.index >= lag
    paired[moves.ends] &= final
    first, second = np.roll(moves.move, lag) * paired, moves.move * paired
    return moves.gain(first).per(math.sqrt((first @ first) * (second @ second)))


def half_spread(moves: Moves) -> Estimate:
    """Roll's estimate of the bounce: sqrt(-mean(d[t] d[t - 1])), or 0 where that mean is positive."""
    variance = moves.gain(-moves.earlier(moves.move, 1)).per(len(moves.price) - len(moves.starts))
    return Estimate(*np.sqrt(np.maximum([variance.value, variance.low, variance.high], 0)).tolist())


def variance_ratio(moves: Moves, kept: Bools) -> Estimate:
    """The summed squared moves between the `kept` points, over those between all points. Fair prices give 1.

    The difference between the two sums is the gain of holding twice the rise since the last kept point.
    """
    since = moves.price - moves.price[kept][np.cumsum(kept) - 1]
    return at_least_zero(moves.gain(2 * since).per(movement(moves), 1.0))


def movement(moves: Moves) -> float:
    return float(moves.move @ moves.move)


def uncertainty(moves: Moves) -> float:
    """The fall in p(1 - p) from each event's first price to its payout, summed."""
    first = moves.price[moves.starts]
    return float(first @ (1 - first))


def excess_movement(moves: Moves, *, net_of_bounce: bool = False) -> Gain:
    """`movement` less `uncertainty`, which is the gain of holding 1 - 2p shares: of betting toward 50%.

    Bounce adds twice as much to the squared moves as it takes from the products of successive moves,
    so adding twice those products cancels it.
    """
    weights = 1 - 2 * moves.price
    return moves.gain(weights + 2 * moves.earlier(moves.move, 1) if net_of_bounce else weights)


def earlier_weight(moves: Moves, lag: int) -> Estimate:
    """The least-squares b in payout = latest + b * (earlier - latest), over all points."""
    gap = -moves.rise(lag)
    return moves.gain(moves.running_total(gap)).per(float(gap @ gap))


def follow_trend(moves: Moves, window: int) -> Gain:
    """Hold one share in the direction of the last `window` moves, starting one price later, for one move.

    The signal shares no price with the move, so independent bounce earns nothing. But a price that repeats
    may be a copy of the last one, bounce and all, which looks like overreaction; and if repeats are dropped,
    bid and ask take turns, which looks like momentum. So both ways are tried, and the weaker counts.
    """
    gains = [
        part.gain(part.earlier(_trend(part, window), 1), shared_news=True)
        for part in (moves, moves.where(moves.changes(moves.price)))
    ]
    weaker = max(gains, key=lambda gain: math.inf if math.isnan(gain.pvalue) else gain.pvalue)
    if gains[0].total.value * gains[1].total.value < 0 and not math.isnan(weaker.pvalue):
        return replace(weaker, pvalue=1.0)
    return weaker


def follow_at_once(moves: Moves) -> Gain:
    """Hold one share in the direction of the last move, for the next one. Bounce makes this lose."""
    return moves.gain(_trend(moves, 1))


def follow_through_pvalue(moves: Moves) -> float:
    """One-sided: does `follow_at_once` gain more than a quote that trails inside the spread can give?"""
    net = moves.gain(_trend(moves, 1), cost=STICKINESS, shared_news=True)
    return one_sided(net.pvalue, net.total.value)


def at_least_zero(ratio: Estimate) -> Estimate:
    return UNDEFINED if math.isnan(ratio.value) else Estimate(ratio.value, max(ratio.low, 0.0), ratio.high)


def _trend(moves: Moves, window: int) -> Floats:
    # The price before judges the edge. The latest would pick asks after falls, and bids after rises.
    inside = np.abs(np.roll(moves.price, 1) - 0.5) < 0.5 - EDGE + _ROUNDING
    rise = moves.rise(window)
    direction: Floats = np.sign(rise) * (inside & (np.abs(rise) > TREND + _ROUNDING))
    return direction
