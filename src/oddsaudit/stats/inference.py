"""What the prices themselves expect, and how surprising the results are if the prices are right.

Every statistic here is a sum over events of a value that depends on the winner: a score, an indicator or a
log price. The prices give its exact distribution, so nothing rests on the upsets that happened to occur.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from oddsaudit.stats.arrays import Bools, Floats, Ints
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.prices.price_limits import ROUNDED_ZERO
from oddsaudit.stats.uncertainty.clusters import Clusters
from oddsaudit.stats.uncertainty.intervals import Mean, mean_interval
from oddsaudit.stats.uncertainty.tails import saddlepoint_pvalue, two_sided

_SAFE_EXPONENT = 200  # exp of less can neither overflow nor vanish


@dataclass(frozen=True)
class Test:
    """A sum of values, set against the distribution that the prices give it."""

    excess: float
    """The sum less its expectation."""
    null_sd: float
    """Its standard deviation, widened by the design effect."""
    design_effect: float
    pvalue: float
    """Two-sided."""
    tilt: float
    """The s for which probabilities in proportion to p * exp(s * value) would expect the corrected sum."""

    @property
    def statistic(self) -> float:
        return self.excess / self.null_sd if self.null_sd else 0.0


@dataclass(frozen=True, eq=False)
class Moments:
    """For each event: the value that occurred, and the moments that the prices give it."""

    observed: Floats
    expected: Floats
    variance: Floats
    fall: Floats
    rise: Floats
    """The third moment's parts below and above the expectation, both positive."""
    clusters: Clusters

    def take(self, events: Ints) -> Moments:
        arrays = self.observed, self.expected, self.variance, self.fall, self.rise
        observed, expected, variance, fall, rise = (values[events] for values in arrays)
        return Moments(observed, expected, variance, fall, rise, self.clusters.take(events))

    @cached_property
    def design_effect(self) -> float:
        residuals = self.clusters.weigh(self.observed - self.expected)
        finite = np.where(np.isfinite(residuals), residuals, 0.0)
        return self.clusters.design_effect(finite, self.clusters.weigh(self.variance, 2))

    @cached_property
    def total_variance(self) -> float:
        """Of the weighted sum, if the events are independent."""
        return self.clusters.sum(self.clusters.weigh(self.variance, 2))

    @property
    def jumps(self) -> tuple[float, float] | None:
        """The typical size of a downward and of an upward surprise in that sum."""
        if not self.total_variance:
            return None
        fall, rise = (self.clusters.sum(self.clusters.weigh(part, 3)) for part in (self.fall, self.rise))
        return fall / self.total_variance, rise / self.total_variance

    @property
    def null_sd(self) -> float:
        """The standard deviation of the mean, if the prices are right."""
        return math.sqrt(self.total_variance * self.design_effect) / self.clusters.size

    def mean(self) -> Mean:
        """The mean value, over events like these."""
        return self._interval(self.observed)

    def excess(self) -> Mean:
        """The mean of the value less its expectation."""
        return self._interval(self.observed - self.expected)

    def _interval(self, values: Floats) -> Mean:
        return mean_interval(values, self.clusters, jumps=self.jumps, design_effect=self.design_effect)


@dataclass(frozen=True, eq=False)
class Sample:
    """Flat probabilities and the winners. `values` arguments are flat too: the value if that outcome wins.

    Sums and means over events take the weights and repeats of `clusters`.
    """

    fields: Fields
    p: Floats
    winner: Ints
    clusters: Clusters

    @cached_property
    def winners(self) -> Ints:
        """The flat position of each winner."""
        return self.fields.starts + self.winner

    @cached_property
    def possible(self) -> Floats:
        """`p`, with a winner priced at 0 taken for a rounded small price, so that logarithms are finite."""
        impossible = self.winners[self.p[self.winners] == 0]
        if not len(impossible):
            return self.p
        p = self.p.copy()
        p[impossible] = ROUNDED_ZERO
        p /= self.fields.spread(self.fields.sum(p))
        return p

    @cached_property
    def log_p(self) -> Floats:
        """Finite everywhere; an outcome that cannot win gets 0, and no weight."""
        logs: Floats = self.possible.copy()
        logs[self._impossible] = 1.0
        return np.log(logs, out=logs)

    @cached_property
    def _impossible(self) -> Ints:
        return np.flatnonzero(self.possible <= 0)

    def take(self, events: Ints) -> tuple[Sample, Ints]:
        """The chosen events, and the flat positions of their outcomes."""
        fields, outcomes = self.fields.take(events)
        return Sample(fields, self.p[outcomes], self.winner[events], self.clusters.take(events)), outcomes

    def counted(self, values: Floats | Bools) -> Floats:
        """Flat values times their rows' mass, so that a plain sum of them is the weighted one."""
        mass = self.clusters.mass
        return values.astype(float, copy=False) if mass is None else values * self.fields.spread(mass)

    def weighed(self, values: Floats) -> Floats:
        """Flat values times their events' weights."""
        weight = self.clusters.weight
        return values if weight is None else values * self.fields.spread(weight)

    def excess(self, values: Floats, p: Floats) -> float:
        """The sum of the winners' values, less what the flat probabilities `p` expect."""
        return self.clusters.total(values[self.winners]) - float(p @ self.counted(values))

    def moments(self, values: Floats) -> Moments:
        """Infinite values may stand at outcomes priced at 0."""
        fields, finite = self.fields, values if self.p.all() else np.where(self.p > 0, values, 0.0)
        expected = fields.sum(self.p * finite)
        gaps = finite - fields.spread(expected)
        squares = self.p * gaps
        squares *= gaps
        cubes = np.multiply(gaps, squares, out=gaps)
        rise = fields.sum(np.maximum(cubes, 0))
        fall = np.maximum(rise - fields.sum(cubes), 0)
        return Moments(values[self.winners], expected, fields.sum(squares), fall, rise, self.clusters)

    def centred(self, values: Floats) -> Floats:
        means: Floats = self.fields.spread(self.fields.sum(self.possible * values))
        return np.subtract(values, means, out=means)

    def gaps(self, values: Floats) -> Floats:
        """What each outcome would add to the weighted excess. 0 for one that cannot win."""
        gaps = self.centred(values)
        gaps[self._impossible] = 0.0
        return self.weighed(gaps)

    def null_variance(self, values: Floats) -> float:
        """Of the sum of the winners' values, with the design effect."""
        gaps = self.centred(values)
        squares = float(self.counted(self.possible * gaps) @ self.weighed(gaps))
        return squares * self.clusters.design_effect(self.clusters.weigh(gaps[self.winners]))

    def test(self, values: Floats, *, slack: float = 0.0, continuity: float = 0.5) -> Test:
        """Is the sum of the winners' finite values what the prices expect?

        The tail is a saddlepoint approximation to the exact one, so it holds for a handful of longshots.
        Clusters count as `design_effect` copies of a sample that many times smaller. An excess of up to
        `slack` counts as none.
        """
        gaps = self.gaps(values)
        residuals, squares = gaps[self.winners], self.possible * gaps
        variances = self.fields.sum(np.multiply(squares, gaps, out=squares))
        excess, variance = self.clusters.sum(residuals), self.clusters.sum(variances)
        if variance < 1e-20:
            return Test(0.0, 0.0, 1.0, 1.0, 0.0)
        effect = self.clusters.design_effect(residuals, variances)
        null_sd = math.sqrt(variance * effect)
        ranges = self.fields.reduce(np.maximum, gaps) - self.fields.reduce(np.minimum, gaps)
        jump = self.clusters.dot(ranges, variances) / variance
        # The sum moves in jumps, so its tail starts half a jump early.
        target = math.copysign(max(abs(excess) - slack - jump * effect * continuity, 0.0), excess)
        if target == 0 or jump * effect / null_sd * max(abs(target) / null_sd, 2) < 0.04:
            return Test(excess, null_sd, effect, two_sided(target / null_sd), target / variance)
        sample = self
        if 2 * np.count_nonzero(ranges) < len(ranges):  # as in a test of one band: the rest add nothing
            sample, outcomes = self.take(np.flatnonzero(ranges))
            gaps = gaps[outcomes]
        tilt, (cumulant, _, curvature) = sample._solve(gaps, target, variance, jump)
        pvalue = saddlepoint_pvalue(
            2 * (tilt * target - cumulant) / effect, tilt * math.sqrt(curvature / effect)
        )
        return Test(excess, null_sd, effect, pvalue, tilt)

    def fitted(self, values: Floats) -> tuple[Floats, float]:
        """The tilted probabilities that expect the observed sum, or all but reach it, and their tilt."""
        tilt = replace(self, clusters=self.clusters.as_repeats).test(values, continuity=1e-4).tilt
        return self.tilted(values, tilt)[0], tilt

    def tilted(self, values: Floats, tilt: float) -> tuple[Floats, float]:
        """Probabilities in proportion to p * exp(tilt * values), and the sum of the log normalisers."""
        weights, totals, normaliser = self._tilted(values, tilt)
        weights /= self.fields.spread(totals)
        return weights, normaliser

    def cumulants(self, values: Floats, tilt: float) -> tuple[float, float, float]:
        """The cumulant generating function at `tilt` of the sum of weighed values, and two derivatives."""
        weights, totals, cumulant = self._tilted(values, tilt)
        weights *= values
        means = self.fields.sum(weights) / totals
        weights *= values
        squares = self.fields.sum(weights) / totals
        curvature = self.clusters.sum(squares) - self.clusters.dot(means, means)
        return cumulant, self.clusters.sum(means), max(curvature, 1e-300)

    def _tilted(self, values: Floats, tilt: float) -> tuple[Floats, Floats, float]:
        """`tilted`, before each event is divided by its total; and those totals."""
        exponents, shift = tilt * values, 0.0
        low, high = np.minmax(exponents)
        if not -_SAFE_EXPONENT < low <= high < _SAFE_EXPONENT:
            exponents[self._impossible] = -np.inf
            peaks = self.fields.reduce(np.maximum, exponents)
            exponents -= self.fields.spread(peaks)
            shift = self.clusters.sum(peaks)
        weights: Floats = np.exp(exponents, out=exponents)
        weights *= self.possible
        totals = self.fields.sum(weights)
        return weights, totals, self.clusters.sum(np.log(totals)) + shift

    def _solve(
        self, gaps: Floats, target: float, variance: float, jump: float
    ) -> tuple[float, tuple[float, float, float]]:
        """Newton's method for the saddlepoint, with bounded steps, inside a shrinking bracket."""
        low, high = (0.0, math.inf) if target > 0 else (-math.inf, 0.0)
        tilt, found = 0.0, (0.0, 0.0, variance)
        for _ in range(100):
            reach = 2 / jump + abs(tilt)
            tilt += min(max((target - found[1]) / found[2], -reach), reach)
            if not low < tilt < high:
                tilt = (low + high) / 2
            found = self.cumulants(gaps, tilt)
            if abs(found[1] - target) < 1e-4 * min(abs(target), math.sqrt(found[2])):
                break
            low, high = (tilt, high) if found[1] < target else (low, tilt)
        return tilt, found
