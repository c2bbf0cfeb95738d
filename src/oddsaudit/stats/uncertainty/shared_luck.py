"""Luck that many events share: a crash that takes a whole cluster, and a shock to everything settled on one day.

A design effect measures only the shared luck that the sample happened to meet. Gaffke's test also allows for one
more unit, which the sample did not meet, and which went badly.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from oddsaudit.stats.arrays import Bools, Floats, Ints, Times
from oddsaudit.stats.fields import pick
from oddsaudit.stats.groups.means import Bins
from oddsaudit.stats.uncertainty.clusters import Clusters
from oddsaudit.stats.uncertainty.periods import Periods, gaffke
from oddsaudit.stats.uncertainty.tails import two_sided

MIN_DAYS = 8
"""Fewer can show only a very large bias, so finding nothing in them says nothing."""
_FEWEST = 3  # days that can be set against each other
_SPANS = (7, 28)  # days; a shock may outlast one
_ALWAYS_UNSEEN = 0.2
_MANY = 20  # weeks or months
_AFTERMATH = 28  # days in which the stragglers of one great day are settled
_LONGSHOTS, _LOPSIDED = 0.9, 0.8  # a favourite's chance
_NEARLY_ALL = 0.97
_RULED_OUT = 0.035
"""The chance of having met no crash. That one accident fools every test at once, so they do not share this level."""


def ends_of_runs(day: Ints, span: int) -> Ints:
    """For `day_numbers`: the last day of each run of so many, or the last of all."""
    return np.where(day < 0, day, np.minimum(day // span * span + span - 1, day.max()))


def may_crash(favourite: Floats, repeats: Floats | None = None, within: Ints | None = None) -> Bools:
    """The rows whose outsiders may all win on one day: those under 10%, or under 20% where there is little else.

    `within` are codes for sets of rows that are each judged alone.
    """
    lopsided = favourite > _LOPSIDED
    nothing_else: Bools | np.bool | bool
    if within is None:
        nothing_else = lopsided.any() and np.average(lopsided, weights=repeats) >= _NEARLY_ALL
    else:
        among = np.bincount(within, lopsided if repeats is None else repeats * lopsided)
        nothing_else = (among >= _NEARLY_ALL * np.bincount(within, repeats)).take(within)
    marks: Bools = (favourite > _LONGSHOTS) | (lopsided & nothing_else)
    return marks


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
    favourite: Floats | None = None
    """Its chance. A row that is all but certain shows no sign of its risk until a day crashes."""
    repeats: Floats | None = None
    """How many equal rows each stands for."""
    surprises: Sequence[Floats] = ()
    """Results less their chances, in the ways that shocks push them. They show a shock that some gains hide."""
    origin: Ints | None = None
    """Where these rows are those of a condensed sample, split by day: the sample's row for each."""

    def spread[T: np.generic](self, values: NDArray[T]) -> NDArray[T]:
        """What the tests take: a value for each of these rows, from one for each row of the sample."""
        return values if self.origin is None else values.take(self.origin)

    def take(self, rows: Ints) -> SharedLuck:
        cluster, day = pick(self.cluster, rows), pick(self.day, rows)
        favourite, repeats = pick(self.favourite, rows), pick(self.repeats, rows)
        return SharedLuck(cluster, day, favourite, repeats, [each[rows] for each in self.surprises])

    @cached_property
    def days(self) -> int:
        """How many there are. 0 where most rows have none, and then days play no part."""
        return 0 if self.day is None else int(np.count_nonzero(self._day_sizes))

    @cached_property
    def units(self) -> int:
        """The clusters or the days, whichever are more. 0 if no luck is shared."""
        return max(self.days, 0 if self.cluster is None else self._rows.count)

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
        if self.cluster is None:
            return 0.0
        totals, risks = self._rows.totals(gain), self._rows.totals(worst)
        # Only the part of a crash that goes beyond the worst cluster in the sample is unseen.
        worst_case = float(risks.max())
        return gaffke(totals, max(worst_case + min(float(totals.min()), 0.0), _ALWAYS_UNSEEN * worst_case))

    def shock_pvalue(self, gain: Floats, worst: Floats) -> float:
        if self.days < _FEWEST:
            return 0.5 if self.days else 0.0
        if not len((days := self._periods(gain)).totals):
            return 0.5
        longer = (each for each in map(days.in_runs, _SPANS) if each.count >= _MANY)
        pvalues = [days.pvalue, *(each.pvalue for each in longer), self._longshot_pvalue(days, gain, worst)]
        if swings := min(filter(None, (each.trusted_swings for each in (days, *self._surprises))), default=0):
            pvalues.append(days.slow_pvalue(swings))
        return max(pvalues)

    def group_pvalue(self, gain: Floats, inside: Bools) -> float:
        """For a group that may lie within one spell of luck, and so cannot show it. The other rows can."""
        if self.days < _FEWEST:
            return 0.0
        own, others = self._periods(gain * inside), self._periods(gain * ~inside)
        if not (len(own.totals) and len(others.totals) and others.trusted_swings):
            return 0.0
        return own.pvalue_beside(others, others.trusted_swings)

    @property
    def spell(self) -> int:
        """The days that a shock is seen to last: one, a week or a month."""
        found = 1
        for span in _SPANS if self.days >= _FEWEST else ():
            if any(days.in_runs(found).outlasted(days.in_runs(span)) for days in self._surprises):
                found = span
        return found

    @cached_property
    def strata(self) -> Ints:
        """A code for each set of rows that the tests of days weigh alike: longshots or not, on a crowded day or not."""
        if not self.days:
            return np.zeros(self._rows.events, np.intp)
        codes: Ints = 2 * (self._weights < 1) + self._crashing
        return codes

    def _longshot_pvalue(self, days: Periods, gain: Floats, worst: Floats) -> float:
        """The chance of no crash, where crashes would cost the whole gain, times that of the other rows' gain."""
        rows = np.flatnonzero(self._crashing)
        if self.favourite is None or not (worst := worst[rows]).any():
            return 0.0
        due = np.maximum(1 - self.favourite[rows], 1e-9) * self.days
        slots, risks = self.slots[rows], worst * self._masses[rows] / np.minimum(due, 1)
        unmet = 0.5
        # The commoner the crashes, the fewer of them can hold an outsider with a small chance.
        for _ in range(3):
            losses = np.bincount(slots, risks * np.minimum(due / max(-math.log(unmet), 1), 1))
            if (unmet := gaffke(days.totals, float(losses @ losses / (losses.sum() or 1)))) <= _RULED_OUT:
                return 0.0
        others = gain * self._weights * ~self._crashing
        total = self._rows.sum(others)
        return unmet * (
            two_sided(total / math.sqrt(self._rows.squared_totals(others))) / 2 if total > 0 else 1
        )

    def _periods(self, gain: Floats) -> Periods:
        gain, counted = gain * self._weights, (gain != 0) * self._weights
        totals, sizes = self._by_day(gain), self._by_day(counted)
        if self.cluster is not None:  # a steady gain would pass for luck that a cluster shares
            gain = gain - counted * (totals.sum() / (sizes.sum() or 1))
        return Periods.of(totals, sizes, self._rows.squared_totals(gain))

    @cached_property
    def _surprises(self) -> list[Periods]:
        return [days for days in map(self._periods, self.surprises) if len(days.totals)]

    @cached_property
    def _crashing(self) -> Bools:
        if self.favourite is None:
            return np.zeros(self._rows.events, dtype=bool)
        return may_crash(self.favourite, self.repeats)

    def _by_day(self, values: Floats) -> Floats:
        return self._days.sum(self._repeated(values))[1:]

    @cached_property
    def _masses(self) -> Floats:
        return self._repeated(self._weights)

    @cached_property
    def _days(self) -> Bins:
        return Bins(self.slots, int(self.slots.max()) + 1)

    def _repeated(self, values: Floats) -> Floats:
        return values if self.repeats is None else values * self.repeats

    @cached_property
    def _rows(self) -> Clusters:
        known = next((each for each in (self.cluster, self.day) if each is not None), ())
        return Clusters.of(len(known), self.cluster, repeats=self.repeats)

    @cached_property
    def slots(self) -> Ints:
        """Each row's day, or 0. Where one day holds most rows, its stragglers join it, as late calls of races."""
        assert self.day is not None
        slots = self.day + 1
        sizes = np.bincount(slots, self.repeats, minlength=2)[1:]
        if 2 * sizes.max() <= sizes.sum():
            return slots
        great = int(sizes.argmax()) + 1
        return np.where((slots > great) & (slots <= great + _AFTERMATH), great, slots)

    @cached_property
    def _day_sizes(self) -> Floats:
        sizes = np.bincount(self.slots, self.repeats).astype(float)
        return sizes[1:] * bool(2 * sizes[0] <= sizes.sum())

    @cached_property
    def _weights(self) -> Floats:
        """Of each row; 0 without a day. No day outweighs the eighth largest, or the middle one, and drowns the rest."""
        sizes, rank = self._day_sizes, min(MIN_DAYS, self.days // 2 + 1)
        cap = np.partition(sizes, -rank)[-rank]
        weights: Floats = np.append(0.0, np.minimum(cap / np.maximum(sizes, 1), 1.0))[self.slots]
        return weights
