"""Flat stakes through time and by group: where an edge lay, and whether it has faded."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from oddsaudit.analyses.findings import MIN_CLUSTERS
from oddsaudit.analyses.money.staking import CURVE_POINTS
from oddsaudit.analyses.money.value_bets import ValueBets
from oddsaudit.analyses.samples.pairs import price_days
from oddsaudit.records import Estimate, Record, Rows
from oddsaudit.source import Source
from oddsaudit.stats.arrays import Floats, Ints, Times
from oddsaudit.stats.money.bankroll import outline
from oddsaudit.stats.money.ledger import Ledger, rows_by_code
from oddsaudit.stats.uncertainty.multiplicity import bonferroni
from oddsaudit.stats.uncertainty.tails import normal_quantile, two_sided

MOST_GROUPS = 60
_EDGES = np.array([0.01, 0.02, 0.03, 0.05, 0.1, 0.2])


@dataclass(frozen=True)
class Slice(Record):
    name: str
    bets: int
    profit: float
    yield_: Estimate
    expected_yield: float
    closing_value: float | None
    """The mean closing line value of those bets that have a close."""


@dataclass(frozen=True)
class Fading(Record):
    """The first half of the bets against the second. Each is named by its dates."""

    earlier: Slice
    later: Slice
    change: Estimate
    """In the yield."""
    closing_change: Estimate | None
    """In the closing line value, which shows a change far sooner."""
    adjusted_pvalue: float
    closing_adjusted_pvalue: float | None
    """Of each change, allowing for both being tested, in every strategy that was tried."""


@dataclass(frozen=True, eq=False)
class Progress(Record):
    """The profit so far, in units, at up to `CURVE_POINTS` moments that keep its highs and lows."""

    bets: Ints
    date: Times | None
    profit: Floats
    expected_profit: Floats


@dataclass(frozen=True, eq=False)
class FlatBets:
    """One unit on each of some flat outcomes."""

    value: ValueBets
    outcomes: Ints
    close: Source | None

    @cached_property
    def ledger(self) -> Ledger:
        return self.value.ledger(self.outcomes)

    @cached_property
    def event(self) -> Ints:
        return self.value.markets.fields.event[self.outcomes]

    @cached_property
    def expected(self) -> Floats:
        """Each bet's profit, by the belief."""
        return self.value.edge[self.outcomes] * self.ledger.offers.at_risk

    @cached_property
    def days(self) -> Floats:
        """When each was paid. NaN where that is not known."""
        return price_days(self.value.markets, self.value.at[0], self.event)[1]

    @cached_property
    def order(self) -> Ints:
        """By date, and otherwise by row."""
        return np.argsort(self.days, kind="stable")

    @property
    def dated(self) -> bool:
        return bool(len(self.days)) and not np.isnan(self.days).any()

    def slice(self, name: str, rows: Ints) -> Slice:
        ledger, closing = self.ledger.take(rows), None
        if self.close is not None:
            values = self.close.p[self.outcomes[rows]] / ledger.offers.cost - 1
            closing = None if np.isnan(values).all() else float(np.nanmean(values))
        return Slice(
            name, ledger.bets, ledger.profit, ledger.yield_, float(self.expected[rows].mean()), closing
        )

    def groups(self, min_edge: float) -> dict[str, Rows[Slice]]:
        """By edge, period, league, the user's columns and, for the best price, bookmaker."""
        value, markets = self.value, self.value.markets
        edges = [min_edge, *_EDGES[min_edge < _EDGES].tolist()]
        names = [f"{100 * low:g}% to {100 * high:g}%" for low, high in pairwise(edges)]
        band = np.searchsorted(edges[1:], value.edge[self.outcomes])
        found = {"edge": self._slices(band, [*names, f"over {100 * edges[-1]:g}%"])}
        if value.bookmaker is not None:
            found["bookmaker"] = self._slices(
                value.bookmaker[self.outcomes], [each.name for each in value.at]
            )
        for column in dict.fromkeys(filter(None, (markets.period, markets.league, *markets.grouped_by))):
            if group := markets.groups.get(column):
                found[column + " (column)" * (column in found)] = self._slices(
                    group.codes[self.event], group.names
                )
        return found

    def fading(self, tried: int) -> Fading | None:
        if not self.dated:
            return None
        late = self.days >= self.days[self.order[len(self.order) // 2]]
        halves = np.flatnonzero(~late), np.flatnonzero(late)
        if min(self.ledger.offers.clusters.take(rows).count for rows in halves) < MIN_CLUSTERS:
            return None
        earlier, later = (
            self.slice(" to ".join(map(str, _dates(np.array(np.minmax(self.days[rows]))))), rows)
            for rows in halves
        )
        lines = [self.value.closing_line(self.outcomes[rows], self.close) for rows in halves]
        closing = _change(lines[0].value, lines[1].value) if lines[0] and lines[1] else None
        change, among = _change(earlier.yield_, later.yield_), tried * (2 if closing else 1)
        return Fading(
            earlier,
            later,
            change,
            closing,
            _pvalue(change, among),
            _pvalue(closing, among) if closing else None,
        )

    def progress(self) -> tuple[Progress, float]:
        """And the largest fall from a peak. A day's bets are settled together, as their order is not known."""
        days = self.days[self.order]
        ends = np.flatnonzero(np.append(days[1:] != days[:-1], True)[: len(days)])
        profit, expected = (
            np.append(0.0, np.cumsum(values[self.order])[ends])
            for values in (self.ledger.offers.profits, self.expected)
        )
        shown = outline(profit, CURVE_POINTS)
        dates = _dates(np.append(days[0] - 1, days[ends])[shown]) if self.dated else None
        fall = float((np.maximum.accumulate(profit) - profit).max())
        return Progress(np.append(0, ends + 1)[shown], dates, profit[shown], expected[shown]), fall

    def _slices(self, codes: Ints, names: Sequence[str]) -> Rows[Slice]:
        parts = rows_by_code(codes, len(names))
        largest = sorted(range(len(names)), key=lambda code: -len(parts[code]))[:MOST_GROUPS]
        return Rows(self.slice(names[code], parts[code]) for code in sorted(largest) if len(parts[code]))


def _change(before: Estimate, after: Estimate) -> Estimate:
    gap = after.value - before.value
    down = math.hypot(after.value - after.low, before.high - before.value)
    up = math.hypot(after.high - after.value, before.value - before.low)
    return Estimate(gap, gap - down, gap + up)


def _pvalue(change: Estimate, among: int) -> float:
    """From the arm of the 95% interval that points to 0."""
    arm = change.value - change.low if change.value > 0 else change.high - change.value
    return bonferroni(two_sided(normal_quantile(0.975) * change.value / arm), among) if arm > 0 else 1.0


def _dates(days: Floats) -> Times:
    return days.astype(np.int64).astype("datetime64[D]")
