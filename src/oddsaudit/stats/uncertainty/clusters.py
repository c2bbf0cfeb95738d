"""Weights and dependence: what each row counts for, and how much less a sample says than its size suggests."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from oddsaudit.stats.arrays import Bools, Floats, Ints
from oddsaudit.stats.fields import pick


def compact(codes: Ints) -> Ints:
    """Equivalent codes that are small enough to count with `np.bincount`."""
    if not len(codes) or codes.max() < 8 * len(codes):
        return codes
    return np.unique(codes, return_inverse=True)[1]


@dataclass(frozen=True, eq=False)
class Clusters:
    """The independent units among some events. Without codes, each event is one.

    Methods take one value for each row. A row is one event, or stands for `repeats` equal ones.

    >>> rows = Clusters.of(2, None, weight=np.array([3.0, 1]), repeats=np.array([1.0, 3]))
    >>> rows.size, rows.mean(np.array([1.0, 0]))
    (4, 0.5)
    """

    events: int
    """The number of rows."""
    codes: Ints | None = None
    weight: Floats | None = None
    """The importance of each event, with a mean of 1."""
    repeats: Floats | None = None
    copied: bool = False
    """The repeats are of whole clusters, and so independent: each cluster holds the claims on one row."""

    @classmethod
    def of(
        cls, events: int, codes: Ints | None, weight: Floats | None = None, repeats: Floats | None = None
    ) -> Clusters:
        if weight is not None and events:
            weight = weight / np.average(weight, weights=repeats)
        return cls(events, None if codes is None else compact(codes), weight, repeats)

    def take(self, events: Ints) -> Clusters:
        part = Clusters.of(len(events), *(pick(each, events) for each in self._columns))
        return replace(part, copied=True) if self.copied else part

    def of_claims(self, event: Ints) -> Clusters:
        """For claims on these rising events, where those on one event depend on each other."""
        claims = self.take(event)
        if self.codes is not None or (is_new := event[1:] != event[:-1]).all():
            return claims
        codes = np.cumulative_sum(is_new, dtype=np.intp, include_initial=True)
        return replace(claims, codes=codes, copied=self.repeats is not None)

    @property
    def _columns(self) -> tuple[Any, ...]:
        return self.codes, self.weight, self.repeats

    @cached_property
    def as_repeats(self) -> Clusters:
        """Weights as numbers of events. That gives a weighted fit its value, but not its error."""
        return self if self.weight is None else replace(self, weight=None, repeats=self.mass)

    @cached_property
    def size(self) -> int:
        """The number of events."""
        return self.events if self.repeats is None else round(self.repeats.sum())

    @cached_property
    def mass(self) -> Floats | None:
        """Each row's part in a mean: its weight times its repeats. None if all are 1."""
        return self.weight if self.repeats is None else self.weigh(self.repeats)

    def weigh(self, values: Floats, power: int = 1) -> Floats:
        """Times the weight; a variance takes its second power."""
        return values if self.weight is None else values * self.weight**power

    def sum(self, values: Floats | Bools) -> float:
        """Over events, without their weights."""
        return float(values.sum() if self.repeats is None else self.repeats @ values)

    def total(self, values: Floats | Bools) -> float:
        """Over events, with their weights."""
        return float(values.sum() if self.mass is None else self.mass @ values)

    def mean(self, values: Floats | Bools) -> float:
        return self.total(values) / self.size

    def dot(self, a: Floats, b: Floats) -> float:
        """`sum(a * b)`."""
        return float(a @ (b if self.repeats is None else b * self.repeats))

    def totals(self, values: Floats) -> Floats:
        """The sum of `values` in each cluster, or in one copy of it, with zeros for unused codes."""
        if self.codes is None:
            return values
        every = values if self.repeats is None or self.copied else values * self.repeats
        return np.bincount(self.codes, every).astype(float, copy=False)

    def squared_totals(self, values: Floats) -> float:
        """The square of each cluster's total, summed."""
        totals = self.totals(values)
        return float(totals @ totals) if self._copies is None else self.over_clusters(totals * totals)

    def over_clusters(self, values: Floats) -> float:
        """The sum of one value for each of the `totals`."""
        return float(values.sum() if self._copies is None else values @ self._copies)

    @cached_property
    def _copies(self) -> Floats | None:
        """How many independent clusters each of the `totals` stands for."""
        if self.codes is None:
            return self.repeats
        return np.bincount(self.codes, self.repeats) / np.maximum(self._sizes, 1) if self.copied else None

    def share_of_own(self) -> Floats:
        """For each row, the share of all the weight that its cluster holds."""
        shares: Floats = (self._masses if self.codes is None else self._masses[self.codes]) / self.size
        return shares

    @cached_property
    def _sizes(self) -> Floats:
        return self.totals(np.ones(self.events))

    @cached_property
    def _others(self) -> Floats:
        """For each row, the other events of its cluster."""
        others: Floats = (self._sizes - 1)[self.codes]
        return others

    @cached_property
    def _masses(self) -> Floats:
        return self._sizes if self.weight is None else self.totals(self.weight)

    @cached_property
    def count(self) -> int:
        if self.codes is None:
            return self.size
        return int(np.count_nonzero(self._sizes)) if self._copies is None else round(self._copies.sum())

    @cached_property
    def freedom(self) -> int:
        """Degrees of freedom: Kish's effective number of clusters, less one."""
        if (self.codes is None and self.weight is None) or self.count < 2:
            return self.count - 1
        return max(round(self.size**2 / self.over_clusters(self._masses**2)) - 1, 1)

    @cached_property
    def unevenness(self) -> float:
        """How many times unequal weights multiply the variance of a mean (Kish)."""
        return 1.0 if self.weight is None else self.mean(self.weight)

    def caps(self, equals: int) -> Floats | None:
        """A factor for each event, such that no cluster outweighs the `equals`-th largest. None if all are 1."""
        if (self.codes is None and self.weight is None) or min(self.count, self.events) < equals:
            return None
        masses = self._masses
        if (cap := np.partition(masses, -equals)[-equals]) == masses.max():
            return None
        factors: Floats = np.minimum(cap / (masses if self.codes is None else masses[self.codes]), 1.0)
        return factors

    def design_effect(self, residuals: Floats, variances: Floats | None = None) -> float:
        """How many times the variance of the residuals' sum exceeds that of independent events; at least 1.

        As a ratio of two sums of squares it stays meaningful in a sample where no longshot won. Given each
        event's `variances`, large clusters that had no upset are taken to hang together as the others did.
        Both come weighed.
        """
        if self.codes is None:
            return 1.0
        alone = self.dot(residuals, residuals)
        if not alone > 0:
            return self.size / self.count
        excess = max(self.squared_totals(residuals) / alone - 1, 0.0)
        if variances is not None and excess and variances.any():
            seen = self.dot(self._others, residuals**2) / alone
            due = self.dot(self._others, variances) / self.sum(variances)
            excess *= max(due / seen, 1.0) if seen else 1.0
        return 1 + excess
