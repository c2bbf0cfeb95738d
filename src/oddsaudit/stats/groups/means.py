"""Means of many groups, and each group's gap to the rest, in a few passes however many groups there are."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from oddsaudit.records import Estimate
from oddsaudit.stats.arrays import Bools, Floats, Ints, ratio
from oddsaudit.stats.inference import Moments
from oddsaudit.stats.uncertainty.clusters import Clusters
from oddsaudit.stats.uncertainty.intervals import observed_jumps
from oddsaudit.stats.uncertainty.multiplicity import bonferroni_t
from oddsaudit.stats.uncertainty.tails import t95

ROUNDING = 1e-12  # a mean this near 0 is what sums of equal numbers leave
_LONG_RUN = 8
_SPARSE = 8


def dense(keys: NDArray[np.int64]) -> tuple[NDArray[np.int64], Ints]:
    """The distinct keys in order, and each key's place among them; without a sort where keys are small."""
    if keys.max() > _SPARSE * len(keys):
        return np.unique(keys, return_inverse=True)
    small = keys.astype(np.intp, copy=False)
    used = np.bincount(small) > 0
    return np.flatnonzero(used).astype(np.int64), (np.cumsum(used) - 1)[small]


@dataclass(frozen=True, eq=False)
class Means:
    """One estimate for each group, with the interval and test of `intervals.mean_interval`."""

    value: Floats
    variance: Floats
    fall: Floats
    rise: Floats
    """How fast the variance grows as the true value moves down or up."""
    freedom: Ints

    def estimates(self) -> list[Estimate]:
        distinct, which = np.unique(self.freedom, return_inverse=True)
        t2 = np.square([t95(freedom) for freedom in distinct.tolist()])[which]
        down, up = (
            shift + np.sqrt(t2 * self.variance + shift * shift)
            for shift in (t2 * self.fall / 2, t2 * self.rise / 2)
        )
        value = self.value
        return list(
            map(Estimate, value.tolist(), (value - down).tolist(), (value + up).tolist(), strict=True)
        )

    def pvalues(self, tested: Bools, families: int = 1) -> Floats:
        """Against a true value of 0, times the number tested in this many families. NaN if not tested."""
        size = np.maximum(np.abs(self.value) - ROUNDING, 0)
        at_zero = self.variance + size * np.where(self.value > 0, self.fall, self.rise)
        statistics = size / np.sqrt(np.maximum(at_zero, ROUNDING**2))
        tested = tested & np.isfinite(statistics)
        pvalues, among = np.full(len(size), np.nan), int(tested.sum()) * families
        pairs = zip(statistics[tested].tolist(), self.freedom[tested].tolist(), strict=True)
        pvalues[tested] = [bonferroni_t(statistic, freedom, among) for statistic, freedom in pairs]
        return pvalues

    def no_surer_than(self, other: Means, where: Bools) -> Means:
        """The larger variance and the fewer degrees of freedom of two accounts of the same estimates."""
        variance = np.where(where, np.maximum(self.variance, other.variance), self.variance)
        freedom = np.where(where, np.minimum(self.freedom, other.freedom), self.freedom)
        return replace(self, variance=variance, freedom=freedom)

    def scaled(self, factor: Floats, shift: float = 0.0) -> Means:
        value, variance = self.value * factor + shift, self.variance * factor**2
        return replace(self, value=value, variance=variance, fall=self.fall * factor, rise=self.rise * factor)


@dataclass(frozen=True, eq=False)
class Bins:
    """Sums by code. Rows that came file by file hold long runs of one code, which add up far faster.

    >>> Bins(np.array([1, 1, 0]), 3).sum(np.array([1.0, 2, 4]))
    array([4., 3., 0.])
    """

    codes: Ints
    size: int
    weighted: Clusters = field(default=Clusters(0), kw_only=True)
    """The weights and repeats of the rows, which every sum takes."""

    @staticmethod
    def one(rows: Clusters) -> Bins:
        """All of these rows together."""
        return Bins(np.zeros(rows.events, dtype=np.intp), 1, weighted=rows)

    @cached_property
    def _runs(self) -> Ints | None:
        starts = np.flatnonzero(np.concatenate([[True], self.codes[1:] != self.codes[:-1]]))
        return starts if _LONG_RUN * len(starts) < len(self.codes) else None

    @cached_property
    def n(self) -> Floats:
        return self.sum(np.ones(len(self.codes)))

    @cached_property
    def rows(self) -> Floats:
        """`n` without the weights."""
        if self.weighted.weight is None:
            return self.n
        return np.bincount(self.codes, self.weighted.repeats, self.size).astype(float)

    def sum(self, values: Floats) -> Floats:
        codes, runs = self.codes, self._runs
        values = values if self.weighted.mass is None else values * self.weighted.mass
        if runs is not None:
            codes, values = codes[runs], np.add.reduceat(values, runs)
        return np.bincount(codes, values, self.size).astype(float, copy=False)

    def mean(self, values: Floats) -> Floats:
        return ratio(self.sum(values), self.n)


@dataclass(frozen=True, eq=False)
class Split(Bins):
    """Events in groups. A cluster may span groups; its part in one group is a piece.

    >>> split = Split(np.array([0, 0, 1, 1]), 2, Clusters(4))
    >>> split.gaps(np.array([1.0, 3, 6, 8])).value
    array([-5.,  5.])
    """

    clusters: Clusters

    def __post_init__(self) -> None:
        object.__setattr__(self, "weighted", self.clusters)

    @property
    def _plain(self) -> bool:
        """Whether the events are independent and weigh the same, so that no pieces are needed."""
        return self.clusters.codes is None and self.clusters.weight is None

    @cached_property
    def _pieces(self) -> tuple[Bins, Bins, Ints]:
        """Events by piece, pieces by group, and each piece's cluster."""
        if self.clusters.codes is None:  # each of a row's repeats is a piece
            rows, once = np.arange(len(self.codes)), replace(self.clusters, repeats=None)
            copies = replace(self.clusters, weight=None)
            return Bins(rows, len(rows), weighted=once), Bins(self.codes, self.size, weighted=copies), rows
        keys, piece = dense(self.clusters.codes.astype(np.int64) * self.size + self.codes)
        cluster, group = (part.astype(np.intp) for part in np.divmod(keys, self.size))
        return Bins(piece, len(keys), weighted=self.clusters), Bins(group, self.size), cluster

    @cached_property
    def rest(self) -> Floats:
        """`n` of the events outside each group."""
        rest: Floats = self.n.sum() - self.n
        return rest

    @cached_property
    def _sides(self) -> tuple[Floats, Floats, Ints, Ints]:
        """The clusters in each group and in its rest, and the degrees of freedom of both."""
        own, rest, own_squares, rest_squares = self.n, self.rest, self.n, self.rest
        if not self._plain:
            pieces, groups, cluster = self._pieces
            sizes = np.bincount(cluster, pieces.n)
            whole = sizes[cluster]
            own, rest = groups.n, self.clusters.count - groups.sum((pieces.n == whole) * 1.0)
            own_squares = groups.sum(pieces.n**2)
            rest_squares = self.clusters.over_clusters(sizes * sizes) + groups.sum(
                (whole - pieces.n) ** 2 - whole**2
            )
        return own, rest, _freedom(self.n, own_squares, own), _freedom(self.rest, rest_squares, rest)

    @property
    def count(self) -> Floats:
        """The clusters in each group."""
        return self._sides[0]

    def comparable(self, least: int) -> Bools:
        """The groups that have this many clusters on both sides of their gap."""
        return np.minimum(self._sides[0], self._sides[1]) >= least

    @cached_property
    def distinct(self) -> Bools:
        """The groups with a gap of their own: the second of two only mirrors the first."""
        present = (self.n > 0) & (self.rest > 0)
        if np.count_nonzero(present) == 2:
            present[np.flatnonzero(present)[1]] = False
        return present

    def rest_mean(self, values: Floats) -> Floats:
        sums = self.sum(values)
        return ratio(sums.sum() - sums, self.rest)

    def design_effects(self, residuals: Floats, variances: Floats | None = None) -> Floats:
        """`Clusters.design_effect` in each group."""
        if self.clusters.codes is None:
            return np.ones(self.size)
        pieces, groups, _ = self._pieces
        residuals = np.where(np.isfinite(residuals), residuals, 0.0)
        squares = residuals * self.clusters.weigh(residuals)
        alone = self.sum(squares)
        excess = np.maximum(ratio(groups.sum(pieces.sum(residuals) ** 2), alone) - 1, 0)
        if variances is not None:
            others, variances = pieces.rows[pieces.codes] - 1, self.clusters.weigh(variances)
            seen = ratio(self.sum(others * squares), alone)
            excess *= np.fmax(ratio(ratio(self.sum(others * variances), self.sum(variances)), seen), 1)
        return np.where(alone > 0, 1 + excess, ratio(self.rows, self.count))

    @np.errstate(invalid="ignore")  # an infinite score leaves its own group without an interval
    def means(self, values: Floats, moments: Moments | None = None) -> Means:
        """Each group's mean. Give the `moments` of values that depend on the winner."""
        mean = self.mean(values)
        variance = _variance(self._squares(values, mean), self.n, self.count)
        fall, rise = self._growth(values, moments)[0]
        return Means(mean, variance, fall, rise, self._sides[2])

    def gaps(self, values: Floats, moments: Moments | None = None) -> Means:
        """Each group's mean of finite values, less the mean of all other events."""
        count, rest_count, freedom, rest_freedom = self._sides
        centred = values - self.clusters.mean(values)
        mean, rest_mean = self.mean(centred), self.rest_mean(centred)
        squares, products = self._rest_squares(centred, mean, rest_mean)
        variance = (
            _variance(self._squares(centred, mean), self.n, count)
            + _variance(squares, self.rest, rest_count)
            - 2 * ratio(products, self.n * self.rest)
        )
        # The gap falls if the group's mean falls or the rest's rises: allow for whichever adds more.
        own, rest = self._growth(values, moments)
        fall, rise = np.maximum(own, rest[::-1])
        return Means(mean - rest_mean, np.maximum(variance, 0), fall, rise, np.minimum(freedom, rest_freedom))

    def _squares(self, values: Floats, mean: Floats) -> Floats:
        """The squared cluster totals of each group's residuals, summed."""
        if self._plain:
            return self.sum(values * values) - self.n * mean * mean
        pieces, groups, _ = self._pieces
        return groups.sum((pieces.sum(values) - pieces.n * mean[groups.codes]) ** 2)

    def _rest_squares(self, values: Floats, mean: Floats, rest_mean: Floats) -> tuple[Floats, Floats]:
        """`_squares` for the rest, and the summed products of a cluster's totals on the two sides."""
        if self._plain:
            squares = self.sum(values * values)
            return squares.sum() - squares - self.rest * rest_mean**2, np.zeros(self.size)
        pieces, groups, cluster = self._pieces
        parts = pieces.sum(values)
        totals, sizes = np.bincount(cluster, parts), np.bincount(cluster, pieces.n)
        summed = self.clusters.over_clusters
        everywhere = (
            summed(totals**2) - 2 * rest_mean * summed(totals * sizes) + rest_mean**2 * summed(sizes**2)
        )
        centre = rest_mean[groups.codes]
        whole = totals[cluster] - sizes[cluster] * centre
        outside = whole - (parts - pieces.n * centre)
        inside = parts - pieces.n * mean[groups.codes]
        return everywhere + groups.sum(outside**2 - whole**2), groups.sum(inside * outside)

    def _growth(self, values: Floats, moments: Moments | None) -> tuple[Floats, Floats]:
        """For the groups and their rests: the typical surprise, (down, up), over the effective sample size.

        Without `moments` it is taken from all groups together: a small group may hold no large value.
        """
        weigh = self.clusters.weigh
        if moments is None:
            residuals = values - self.clusters.mean(values)
            own = rest = np.array(observed_jumps(weigh(residuals), self.clusters.repeats))[:, None]
        else:
            parts = weigh(moments.variance), weigh(moments.fall, 2), weigh(moments.rise, 2)
            sums = np.array([self.sum(part) for part in parts])
            sides = sums, sums.sum(axis=1, keepdims=True) - sums
            own, rest = (np.nan_to_num(ratio(side[1:], side[0])) for side in sides)
        if self.clusters.codes is not None:
            residuals = residuals if moments is None else moments.observed - moments.expected
            overall = (
                self.clusters.design_effect(weigh(residuals)) if moments is None else moments.design_effect
            )
            effects = self.design_effects(residuals, None if moments is None else moments.variance)
            own, rest = own * effects, rest * overall
        return ratio(own, self.n), ratio(rest, self.rest)


def _variance(squares: Floats, n: Floats, count: Floats) -> Floats:
    return ratio(np.maximum(squares, 0) * count, n * n * (count - 1))


def _freedom(n: Floats, squared_sizes: Floats, count: Floats) -> Ints:
    """`Clusters.freedom`: Kish's effective number of clusters, less one."""
    effective = np.round(ratio(n * n, squared_sizes, 0.0))
    return np.where(count < 2, 0, np.maximum(effective - 1, 1)).astype(np.intp)
