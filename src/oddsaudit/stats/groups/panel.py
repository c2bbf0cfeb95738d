"""Trends over periods on a constant mix of strata, such as seasons and leagues.

The slope is least squares with an intercept for each stratum. Its error comes from leaving out one period at
a time, because all events of a period may share a shock, and one odd period is not a trend.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from oddsaudit.records import Estimate
from oddsaudit.stats.arrays import Bools, Floats, Ints, ratio
from oddsaudit.stats.groups.means import ROUNDING, Bins, dense
from oddsaudit.stats.uncertainty.multiplicity import bonferroni, bonferroni_t
from oddsaudit.stats.uncertainty.tails import Z95, t95, two_sided

_FLAT = 1e-6  # a sum of squared years under this is rounding


@dataclass(frozen=True, eq=False)
class Slopes:
    """A slope for each of G groups, over T periods."""

    value: Floats
    without: Floats
    """(G, T): the slope without each period."""
    sampling: Floats
    """The variance that the events' own noise gives. No interval is narrower than it implies."""
    periods: Ints
    """How many periods bear on each slope."""
    slack: Floats
    """How far the slope can move if each value is only known to within its leeway. Tests allow for it."""

    def __sub__(self, other: Slopes) -> Slopes:
        return Slopes(
            self.value - other.value,
            self.without - other.without,
            self.sampling + other.sampling,
            np.minimum(self.periods, other.periods),
            self.slack + other.slack,
        )

    @cached_property
    def error(self) -> Floats:
        """The jackknife's standard error (CR3), not scaled down by (T - 1) / T. NaN with under three periods."""
        squares = np.square(self.without - self.value[:, None]).sum(axis=1)
        return np.sqrt(np.where(self.periods > 2, squares, np.nan))

    def estimates(self) -> list[Estimate]:
        t = np.array([t95(periods - 2) for periods in self.periods.tolist()])
        arm = np.maximum(t * self.error, Z95 * np.sqrt(self.sampling))
        value = self.value
        return list(
            map(Estimate, value.tolist(), (value - arm).tolist(), (value + arm).tolist(), strict=True)
        )

    def pvalues(self, tested: Bools, families: int = 1) -> Floats:
        """Against a slope of 0, times the number tested in this many families. NaN if not tested."""
        tested = tested & np.isfinite(self.error)
        size, among = np.maximum(np.abs(self.value) - self.slack - ROUNDING, 0), int(tested.sum()) * families
        between, within = (size / np.maximum(sd, ROUNDING) for sd in (self.error, np.sqrt(self.sampling)))
        pvalues = np.full(len(size), np.nan)
        for group in np.flatnonzero(tested):
            pvalue = bonferroni(two_sided(float(within[group])), among)
            if pvalue < 1:
                freedom = int(self.periods[group]) - 2
                pvalue = max(pvalue, bonferroni_t(float(between[group]), freedom, among))
            pvalues[group] = pvalue
        return pvalues


@dataclass(frozen=True, eq=False)
class Panel:
    """Events in a table of strata by periods. Each stratum lies in one group.

    >>> period, league = np.array([0, 1, 2, 1, 2, 3]), np.array([0, 0, 0, 1, 1, 1])
    >>> panel = Panel.of(period, np.arange(4.0), league, Bins(np.zeros(6, int), 1))
    >>> panel.slopes(2.0 * period + 50 * league, np.zeros(6))[0].value
    array([2.])
    """

    cells: Bins
    years: Floats
    """When each period was."""
    members: Floats
    """(G, S): 1 where the stratum is in the group."""

    @classmethod
    def of(cls, period: Ints, years: Floats, league: Ints, groups: Bins) -> Panel:
        """A stratum is one league's part of one group."""
        keys, stratum = dense(league.astype(np.int64) * groups.size + groups.codes)
        owner = keys % groups.size
        cells = Bins(stratum * len(years) + period, len(owner) * len(years), weighted=groups.weighted)
        return cls(cells, years - years.mean(), (owner == np.arange(groups.size)[:, None]) * 1.0)

    def table(self, values: Floats) -> Floats:
        return self.cells.sum(values).reshape(-1, len(self.years))

    def noise(self, variances: Floats) -> Floats:
        """The variance of each sum in `table`, from that of each value."""
        return self.table(self.cells.weighted.weigh(variances))

    @cached_property
    def n(self) -> Floats:
        return self.cells.n.reshape(-1, len(self.years))

    @cached_property
    def _offsets(self) -> Floats:
        """(S, T): the years since each stratum's own mean date."""
        offsets: Floats = self.years - (self.n @ self.years / self.n.sum(axis=1))[:, None]
        return offsets

    def _products(self, sums: Floats) -> Floats:
        """(G, 1 + T): the within-stratum products of year and value, in all and without each period."""
        n, offsets = self.n, self._offsets
        products, others = offsets * sums, n.sum(axis=1, keepdims=True) - n
        whole = products.sum(axis=1, keepdims=True)
        recentring = n * offsets * ratio(sums.sum(axis=1, keepdims=True) - sums, others, 0.0)
        by_group: Floats = self.members @ np.hstack([whole, whole - products + recentring])
        return by_group

    def slopes(
        self, values: Floats, variances: Floats, leeway: Floats | None = None
    ) -> tuple[Slopes, Slopes]:
        """The slope per year in each group, and in all events outside it. `variances` are each value's."""
        offsets = self._offsets
        parts = (
            self._products(self.table(values)),
            self._products(self.n * offsets),
            self.members @ (offsets**2 * self.noise(variances)).sum(axis=1),
            self.members @ (self.n * (np.count_nonzero(self.n, axis=1) > 1)[:, None]),
            self.members @ (np.abs(offsets) * (0 if leeway is None else self.table(leeway))).sum(axis=1),
        )
        return _slopes(*parts), _slopes(*(part.sum(axis=0) - part for part in parts))

    def gaps(self, values: Floats, variances: Floats, leeway: Floats | None = None) -> Slopes:
        """Each group's slope less the rest's. A shock that all groups share cancels."""
        own, rest = self.slopes(values, variances, leeway)
        return own - rest

    def constant_mix(self, values: Floats) -> Floats:
        """Each period's mean, less what its mix of strata explains in a fit of stratum plus period."""
        n, sums = self.n, self.table(values)
        shares, counts = n / n.sum(axis=1, keepdims=True), n.sum(axis=0)
        within = sums.sum(axis=0) - sums.sum(axis=1) @ shares
        effects = np.linalg.lstsq(np.diag(counts) - n.T @ shares, within, rcond=1e-10)[0]
        levels: Floats = effects + (sums.sum() - counts @ effects) / counts.sum()
        return np.where(counts > 0, levels, np.nan)


def _slopes(products: Floats, squares: Floats, noise: Floats, informative: Floats, slack: Floats) -> Slopes:
    squares = np.where(squares > _FLAT, squares, 0.0)
    slopes, sampling = ratio(products, squares), ratio(np.maximum(noise, 0), squares[:, 0] ** 2)
    periods = np.count_nonzero(informative, axis=1)
    return Slopes(slopes[:, 0], slopes[:, 1:], sampling, periods, ratio(slack, squares[:, 0]))
