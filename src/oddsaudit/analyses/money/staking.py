"""Fractional Kelly bets, placed in time order with nothing known of the future."""

from dataclasses import dataclass, replace

import numpy as np

from oddsaudit.analyses.samples.pairs import Side
from oddsaudit.analyses.settings import Settings
from oddsaudit.records import Estimate, Record
from oddsaudit.stats.arrays import Floats, Ints, Times
from oddsaudit.stats.inference import Sample
from oddsaudit.stats.money.bankroll import max_drawdown, outline, run_bankroll
from oddsaudit.stats.money.kelly import kelly_stakes
from oddsaudit.stats.money.payout_chance import one_sided
from oddsaudit.stats.uncertainty.clusters import Clusters

CURVE_POINTS = 400
_MOST_AT_STAKE = 0.99  # of the bankroll, so that its logarithm stays finite under full Kelly


@dataclass(frozen=True, eq=False)
class Curve(Record):
    """The bankroll, from a start of 1, at up to `CURVE_POINTS` moments that keep its highs and lows."""

    bets: Ints
    """How many had been settled."""
    date: Times | None
    log10_bankroll: Floats
    """A logarithm, as a long backtest can leave the range of a float."""
    expected_log10_bankroll: Floats
    """The sum of the growth that the beliefs expected of those bets."""


@dataclass(frozen=True)
class Strategy(Record):
    """A bet is all the stakes on one event. Growth is in the natural logarithm, for each bet taken alone."""

    kelly_fraction: float
    after_fees: bool
    in_time_order: bool
    """False without dates: the bets then follow the order of the rows, one cluster at a time."""
    bets: int
    clusters: int
    final_bankroll: float
    max_drawdown: float
    expected_growth: float
    growth: Estimate
    expected_return: float
    return_on_stakes: Estimate
    """With each stake counted as a share of the bankroll at the time."""
    annual_return: Estimate | None
    """Profit for each year that a unit was locked up, not compounded. None unless both dates are known."""
    pvalue: float
    """One-sided, against a true return of 0 or less."""
    curve: Curve


def strategy(beliefs: Side, odds: Side, settings: Settings) -> Strategy | None:
    """None where nothing was worth a bet."""
    whole, quoted = odds.sample, odds.source.quoted[odds.outcomes]
    with_fees = odds.view.costs(settings.fee)
    cost = quoted if with_fees is None else with_fees[odds.outcomes]
    cost = np.where((quoted >= settings.price_floor) & (cost > 0), cost, np.inf)
    first, last = odds.days()
    dated = not np.isnan(first).all()
    if not dated:
        first = last = _row_order(whole.clusters)
    elif odds.view.markets.time is None and whole.clusters.codes is not None:
        # Which of a cluster's events closes first depends on the results.
        first = last = _in_cluster(np.fmax, last, whole.clusters.codes)
    has_edge = whole.fields.reduce(np.logical_or, beliefs.sample.p > cost * (1 + 1e-9)) & ~np.isnan(first)
    if not has_edge.any():
        return None
    events, sharing, last = _once_for_each_cluster(np.flatnonzero(has_edge), whole.clusters, first, last)
    fields, outcomes = whole.fields.take(events)
    sample = Sample(fields, whole.p[outcomes], whole.winner[events], whole.clusters.take(events))
    belief, cost = beliefs.sample.p[outcomes], cost[outcomes]
    stakes = kelly_stakes(belief, cost, fields) * fields.spread(settings.kelly_fraction / sharing)
    payouts, staked = stakes / cost, fields.sum(stakes)

    days, rounds = np.unique(np.concatenate([first[events], last]), return_inverse=True)
    placed, settled = rounds.reshape(2, -1)
    limit = min(settings.kelly_fraction, _MOST_AT_STAKE)
    scale, log_bankroll = run_bankroll(placed, settled, staked, payouts[sample.winners], limit)
    staked *= scale
    profits = payouts * fields.spread(scale) - fields.spread(staked)
    growths = np.log1p(profits)
    expected, moments = fields.sum(belief * growths), sample.moments(profits)
    profit, growth = moments.mean(), replace(moments, observed=growths[sample.winners]).mean()
    with np.errstate(over="ignore"):
        final = float(np.exp(log_bankroll[-1]))
    years = float(staked @ (last - first[events])) / 365 if _lock_is_known(odds) else 0.0
    return Strategy(
        kelly_fraction=settings.kelly_fraction,
        after_fees=with_fees is not None,
        in_time_order=dated,
        bets=int(np.count_nonzero(staked)),
        clusters=sample.clusters.take(np.flatnonzero(staked)).count,
        final_bankroll=final,
        max_drawdown=max_drawdown(log_bankroll),
        expected_growth=float(expected.sum()) / np.count_nonzero(staked),
        growth=growth.estimate.scaled(len(events) / np.count_nonzero(staked)),
        expected_return=float(belief @ profits / staked.sum()),
        return_on_stakes=profit.estimate.scaled(float(1 / staked.mean())),
        annual_return=profit.estimate.scaled(len(events) / years) if years else None,
        pvalue=one_sided(profit.pvalue, profit.estimate.value),
        curve=_curve(log_bankroll, settled[staked > 0], expected[staked > 0], days if dated else None),
    )


def _row_order(clusters: Clusters) -> Floats:
    """A round for each event, or for each cluster at its first row."""
    rows = np.arange(clusters.events, dtype=float)
    return rows if clusters.codes is None else _in_cluster(np.fmin, rows, clusters.codes)


def _in_cluster(extreme: np.ufunc, values: Floats, codes: Ints) -> Floats:
    found: Floats = np.full(codes.max() + 1, np.nan)
    extreme.at(found, codes, values)
    return found[codes]


def _once_for_each_cluster(
    events: Ints, clusters: Clusters, first: Floats, last: Floats
) -> tuple[Ints, Floats, Floats]:
    """The events to bet on, how many share each one's stake, and the day on which each is paid.

    A cluster is bet on its first day with an edge, and is paid on its last day. The mean of its events' Kelly
    stakes is safe under any dependence. Spreading them over later days would need to know how many will come.
    """
    if clusters.codes is None:
        return events, np.ones(len(events)), last[events]
    events = events[first[events] == _in_cluster(np.fmin, first[events], clusters.codes[events])]
    codes = clusters.codes[events]
    return events, np.bincount(codes)[codes].astype(float), _in_cluster(np.fmax, last, clusters.codes)[events]


def _lock_is_known(odds: Side) -> bool:
    dates = odds.view.markets.time, odds.view.markets.closed
    return all(times is not None and not np.isnat(times[odds.events]).any() for times in dates)


def _curve(log_bankroll: Floats, settled: Ints, expected: Floats, days: Floats | None) -> Curve:
    rounds = len(log_bankroll)
    shown = outline(log_bankroll, CURVE_POINTS - 1)
    hoped = np.cumsum(np.bincount(settled, expected, rounds))
    dates = (
        None if days is None else np.append(days[0] - 1, days[shown]).astype(np.int64).astype("datetime64[D]")
    )
    return Curve(
        bets=np.append(0, np.cumsum(np.bincount(settled, minlength=rounds))[shown]),
        date=dates,
        log10_bankroll=np.append(0.0, log_bankroll[shown] / np.log(10)),
        expected_log10_bankroll=np.append(0.0, hoped[shown] / np.log(10)),
    )
