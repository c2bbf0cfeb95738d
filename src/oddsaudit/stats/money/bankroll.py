"""A bankroll through rounds of bets, some of which stay open while others are placed."""

import math
from collections import defaultdict

import numpy as np

from oddsaudit.stats.arrays import Floats, Ints


def run_bankroll(
    placed: Ints, settled: Ints, stakes: Floats, payouts: Floats, limit: float
) -> tuple[Floats, Floats]:
    """The share of each bet's stake that could be placed, and the log of the bankroll after each round.

    A bet is placed at the start of round `placed` and paid at the end of round `settled`. Stakes and payouts
    are shares of the bankroll when it is placed, with open bets valued at cost. A round's stakes shrink in
    proportion where more than `limit` (under 1) of the bankroll would be at stake.

    >>> same = np.array([0, 0])
    >>> placeable, log_bankroll = run_bankroll(same, same, np.array([0.5, 0.5]), np.array([1.5, 0]), 0.5)
    >>> placeable, np.exp(log_bankroll)
    (array([0.5, 0.5]), array([1.25]))
    """
    rounds = int(settled.max()) + 1
    wanted = np.bincount(placed, stakes, rounds).astype(float, copy=False)
    if (placed == settled).all():
        scale = limit / np.maximum(wanted, limit)
        gains = scale * (np.bincount(placed, payouts, rounds) - wanted)
    else:
        spans, span = np.unique(placed.astype(np.int64) * rounds + settled, return_inverse=True)
        by_round = defaultdict(list)
        totals = (np.bincount(span, amounts).tolist() for amounts in (stakes, payouts))
        for code, stake, payout in zip(spans.tolist(), *totals, strict=True):
            by_round[code // rounds].append((code % rounds, stake, payout))
        scale, gains = _with_open_bets(wanted, by_round, limit)
    return scale[placed], np.cumsum(np.log1p(gains))


def _with_open_bets(
    wanted: Floats, by_round: dict[int, list[tuple[int, float, float]]], limit: float
) -> tuple[Floats, Floats]:
    """Amounts are kept as shares of the bankroll of the moment, so that they cannot overflow."""
    scale, gains = np.ones(len(wanted)), np.zeros(len(wanted))
    open_stakes, open_payouts = np.zeros((2, len(wanted)))  # by the round in which they settle
    for now, total in enumerate(wanted.tolist()):
        room = max(limit - float(open_stakes[now:].sum()), 0.0)
        scale[now] = share = room / total if total > room else 1.0
        for end, stake, payout in by_round.get(now, ()):
            open_stakes[end] += share * stake
            open_payouts[end] += share * payout
        gains[now] = gain = max(open_payouts[now] - open_stakes[now], math.nextafter(-1, 0))
        open_stakes[now:] /= 1 + gain
        open_payouts[now:] /= 1 + gain
    return scale, gains


def max_drawdown(log_bankroll: Floats) -> float:
    """The largest fall from an earlier peak, the start included, as a share of that peak.

    >>> round(max_drawdown(np.log([2, 0.5, 3])), 2)
    0.75
    """
    peaks = np.maximum(np.maximum.accumulate(log_bankroll), 0)
    return 0.0 - math.expm1(float((log_bankroll - peaks).min()))


def outline(values: Floats, most: int) -> Ints:
    """At most `most` rising positions that keep a curve's ends, and the high and low of each stretch."""
    if len(values) <= most:
        return np.arange(len(values))
    length = -(-len(values) // (most // 2 - 1))
    stretches = np.pad(values, (0, -len(values) % length), mode="edge").reshape(-1, length)
    starts = np.arange(len(stretches)) * length
    chosen = {
        0,
        len(values) - 1,
        *(starts + stretches.argmin(1)).tolist(),
        *(starts + stretches.argmax(1)).tolist(),
    }
    return np.array(sorted(chosen))
