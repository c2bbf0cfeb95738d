"""Fractional Kelly bets, placed in time order with nothing known of the future."""

from dataclasses import dataclass, replace

import numpy as np

from oddsaudit.analyses.money.edge import edge_pvalues
from oddsaudit.analyses.money.value_bets import ValueBets
from oddsaudit.analyses.samples.pairs import price_days
from oddsaudit.markets import Markets
from oddsaudit.records import Estimate, Record
from oddsaudit.stats.arrays import Bools, Floats, Ints, Times
from oddsaudit.stats.fields import pick
from oddsaudit.stats.inference import Sample
from oddsaudit.stats.money.bankroll import max_drawdown, outline, run_bankroll
from oddsaudit.stats.money.kelly import kelly_stakes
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
    """One-sided, against a true return of 0 or less. NaN with too few clusters or days."""
    curve: Curve


def strategy(value: ValueBets, allowed: Bools, kelly_fraction: float) -> Strategy | None:
    """Kelly stakes on the flat outcomes that are `allowed`. None where nothing was worth a bet."""
    markets, source = value.markets, value.at[0]
    known = np.flatnonzero(markets.fields.reduce(np.logical_or, ~np.isnan(value.edge)))
    has_edge = markets.fields.reduce(np.logical_or, allowed & value.above(0))[known]
    if not has_edge.any():
        return None
    clusters = Clusters.of(len(known), pick(markets.cluster, known))
    first, last = price_days(markets, source, known)
    dated = not np.isnan(first).all()
    if not dated:
        first = last = _row_order(clusters)
    elif markets.time is None and clusters.codes is not None:
        # Which of a cluster's events closes first depends on the results.
        first = last = _in_cluster(np.fmax, last, clusters.codes)
    if not len(chosen := np.flatnonzero(has_edge & ~np.isnan(first))):
        return None
    chosen, sharing, last = _once_for_each_cluster(chosen, clusters, first, last)
    events, first = known[chosen], first[chosen]
    fields, outcomes = markets.fields.take(events)
    belief, cost = value.belief.p[outcomes], np.where(allowed[outcomes], value.cost[outcomes], np.inf)
    stakes = kelly_stakes(belief, cost, fields) * fields.spread(kelly_fraction / sharing)
    if not stakes.any():
        return None
    share = np.ones(len(events)) if markets.settled is None else markets.settled[events]
    profits = (stakes / cost - fields.spread(fields.sum(stakes))) * fields.spread(share)
    price = source.p[outcomes] if len(value.at) == 1 else belief
    sample, staked = Sample(fields, price, markets.winner[events], clusters.take(chosen)), fields.sum(stakes)

    days, rounds = np.unique(np.concatenate([first, last]), return_inverse=True)
    placed, settled = rounds.reshape(2, -1)
    limit = min(kelly_fraction, _MOST_AT_STAKE)
    scale, log_bankroll = run_bankroll(placed, settled, staked, staked + profits[sample.winners], limit)
    staked, stakes, profits = staked * scale, stakes * fields.spread(scale), profits * fields.spread(scale)
    bets, backed = int(np.count_nonzero(staked)), outcomes[stakes > 0]
    ledger = value.ledger(backed, stakes[stakes > 0])
    pvalue = edge_pvalues(markets, backed, ledger, 1, bounces=value.bounces)[1]
    growths = np.log1p(profits)
    expected = fields.sum(belief * growths)
    growth = replace(sample.moments(profits), observed=growths[sample.winners]).mean()
    with np.errstate(over="ignore"):
        final = float(np.exp(log_bankroll[-1]))
    years = float(staked @ (last - first)) / 365 if _lock_is_known(markets, known) else 0.0
    return Strategy(
        kelly_fraction=kelly_fraction,
        after_fees=value.after_fees,
        in_time_order=dated,
        bets=bets,
        clusters=sample.clusters.take(np.flatnonzero(staked)).count,
        final_bankroll=final,
        max_drawdown=max_drawdown(log_bankroll),
        expected_growth=float(expected.sum()) / bets,
        growth=growth.estimate.scaled(len(events) / bets),
        expected_return=float(belief @ profits / staked.sum()),
        return_on_stakes=ledger.yield_,
        annual_return=ledger.yield_.scaled(ledger.staked / years) if years else None,
        pvalue=pvalue,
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


def _lock_is_known(markets: Markets, events: Ints) -> bool:
    return all(
        times is not None and not np.isnat(times[events]).any() for times in (markets.time, markets.closed)
    )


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
