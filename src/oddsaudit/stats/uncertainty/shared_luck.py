"""Luck that many events share: a crash that takes a whole cluster, and a shock to everything settled on one day.

A design effect measures only the shared luck that the sample happened to meet. Gaffke's test also allows for one
more unit, which the sample did not meet, and which went badly.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from oddsaudit.stats.arrays import Bools, Floats, Ints, Times
from oddsaudit.stats.uncertainty.clusters import compact
from oddsaudit.stats.uncertainty.tails import saddlepoint_pvalue

MIN_DAYS = 8
_SHOCK = 0.09
"""The share of all that could go wrong in a day, that a bad day is taken to cost."""
_SPANS = (7, 28)  # days; a shock may outlast one
_ALWAYS_UNSEEN = 0.2
_MANY = 20  # weeks or months
LOPSIDED, ALL_LOPSIDED = 0.8, 0.97  # a favourite's chance, and the share of such rows
_LARGE_SHOCK = 3  # standard deviations


def day_numbers(times: Times) -> Ints:
    """Days since the first of them, and -1 where the time is not known."""
    known, days = ~np.isnat(times), times.astype("datetime64[D]").astype(np.int64)
    return np.where(known, days - days[known].min(initial=days.max()), -1).astype(np.intp)


@dataclass(frozen=True, eq=False)
class SharedLuck:
    """Which rows may share their luck. Each array has one element for each row."""

    cluster: Ints | None = None
    """Rows with one code may depend on each other in any way."""
    day: Ints | None = None
    """From `day_numbers`. Rows of one day may share a shock. Those without a day share none."""
    lopsided: Bools | None = None
    """The rows that are all but certain. A day of nothing else shows no sign of its risk until it crashes."""
    repeats: Floats | None = None
    """How many equal rows each stands for."""

    @cached_property
    def days(self) -> int:
        """How many there are. 0 where most rows have none, and then days play no part."""
        return 0 if self.day is None else int(np.count_nonzero(self._day_sizes))

    @cached_property
    def units(self) -> int:
        """The clusters or the days, whichever are more. 0 if no luck is shared."""
        return max(
            self.days, 0 if self._clusters is None else int(np.count_nonzero(np.bincount(self._clusters)))
        )

    @property
    def few_days(self) -> bool:
        return 0 < self.days < MIN_DAYS

    def pvalue(self, gain: Floats, worst: Floats) -> float:
        """One-sided, against gains that are 0 or less on average. `worst` is the most that each row could lose.

        It is meant to raise another test's p-value, and is 0 where no luck is shared.

        >>> no_crash = SharedLuck(cluster=np.arange(3000) // 100)
        >>> no_crash.pvalue(np.full(3000, 0.03), np.full(3000, 0.97))
        0.5
        """
        return max(self.crash_pvalue(gain, worst), self.shock_pvalue(gain, worst))

    def crash_pvalue(self, gain: Floats, worst: Floats) -> float:
        if self._clusters is None:
            return 0.0
        totals, risks = (np.bincount(self._clusters, self._repeated(values)) for values in (gain, worst))
        # Only the part of a crash that goes beyond the worst cluster in the sample is unseen.
        worst_case = float(risks.max())
        return gaffke(totals, max(worst_case + min(float(totals.min()), 0.0), _ALWAYS_UNSEEN * worst_case))

    def shock_pvalue(self, gain: Floats, worst: Floats) -> float:
        if self.days < MIN_DAYS:
            return 0.5 if self.days else 0.0
        scale = self._day_weights
        totals, risks = (scale * self._by_day(values) for values in (gain, worst))
        alone, unseen = float(scale**2 @ self._by_day(gain * gain)), self._shock * float(risks.max())
        return max(gaffke(sums, max(unseen, _bad_period(sums, alone))) for sums in self._periods(totals))

    @cached_property
    def _shock(self) -> float:
        return (
            1.0
            if self.lopsided is not None and np.average(self.lopsided, weights=self.repeats) >= ALL_LOPSIDED
            else _SHOCK
        )

    def _periods(self, totals: Floats) -> Iterator[Floats]:
        """The totals of days, and of longer periods while there are many of those."""
        yield totals
        for span in _SPANS:
            period = np.arange(len(totals)) // span
            if np.count_nonzero(np.bincount(period, self._day_sizes)) >= _MANY:
                yield np.bincount(period, totals).astype(float, copy=False)

    def _repeated(self, values: Floats) -> Floats:
        return values if self.repeats is None else values * self.repeats

    def _by_day(self, values: Floats) -> Floats:
        return np.bincount(self._slots, self._repeated(values))[1:].astype(float, copy=False)

    @cached_property
    def _clusters(self) -> Ints | None:
        return None if self.cluster is None else compact(self.cluster)

    @cached_property
    def _slots(self) -> Ints:
        assert self.day is not None
        return self.day + 1

    @cached_property
    def _day_sizes(self) -> Floats:
        sizes = np.bincount(self._slots, self.repeats).astype(float)
        return sizes[1:] * bool(2 * sizes[0] <= sizes.sum())

    @cached_property
    def _day_weights(self) -> Floats:
        """So that one crowded day cannot drown the others, none counts for more than the eighth largest."""
        sizes = self._day_sizes
        cap = np.partition(sizes, -MIN_DAYS)[-MIN_DAYS] if self.days >= MIN_DAYS else sizes.max()
        return np.minimum(cap / np.maximum(sizes, 1), 1.0)


def _bad_period(totals: Floats, alone: float) -> float:
    """A typical total, or a large shock of the kind that they show. `alone` is their variance with none."""
    totals = totals[totals != 0]
    if not len(totals):
        return 0.0
    shared = max(float(totals.var()) - alone / len(totals), 0.0)
    return max(math.sqrt(totals @ totals / len(totals)), _LARGE_SHOCK * math.sqrt(shared))


def gaffke(totals: Floats, unseen: float) -> float:
    """The chance that `totals` and a loss of `unseen`, under flat Dirichlet weights, average 0 or less.

    The weights are exponential variables, so the tail has a saddlepoint approximation. Its saddlepoint is the
    Kelly stake on these gains. Anything from a half up is given as a half.
    """
    gains = np.append(totals[totals != 0], -unseen)
    if not gains.sum() > 0:
        return 0.5
    if not gains.min() < 0:
        return 0.0
    stake, low, high = 0.0, 0.0, -1 / float(gains.min())
    for _ in range(100):
        returns = gains / (1 + stake * gains)
        slope, curvature = float(returns.sum()), float(returns @ returns)
        if slope * slope < 1e-10 * curvature:
            break
        low, high = (stake, high) if slope > 0 else (low, stake)
        stake += slope / curvature
        if not low < stake < high:
            stake = (low + high) / 2
    return saddlepoint_pvalue(2 * float(np.log1p(stake * gains).sum()), stake * math.sqrt(curvature)) / 2
