"""95% intervals that keep their width where a rare outcome happened not to occur."""

import math
from dataclasses import dataclass

import numpy as np

from oddsaudit.records import Estimate
from oddsaudit.stats.arrays import Bools, Floats
from oddsaudit.stats.uncertainty.clusters import Clusters
from oddsaudit.stats.uncertainty.tails import Z95, normal_quantile, t95, two_sided

_FEW = 5.000001  # up to this many wins, which may be sums of weights, Wilson's inner limit is too close
_Z90 = normal_quantile(0.95)


@dataclass(frozen=True)
class Mean:
    estimate: Estimate
    standard_error: float
    statistic: float
    freedom: float = math.inf

    @property
    def pvalue(self) -> float:
        """Against a true mean of 0. It is under 5% just when the interval excludes 0."""
        return two_sided(self.statistic, self.freedom)

    def widened(self, variance: float) -> Mean:
        """With another source of error."""
        if not variance:
            return self
        value, arm = self.estimate.value, t95(int(min(self.freedom, 1e6))) * math.sqrt(variance)
        low, high = (math.hypot(end - value, arm) for end in (self.estimate.low, self.estimate.high))
        statistic = value / math.hypot(value / self.statistic, math.sqrt(variance)) if self.statistic else 0.0
        error = math.hypot(self.standard_error, math.sqrt(variance))
        return Mean(Estimate(value, value - low, value + high), error, statistic, self.freedom)


def mean_interval(
    values: Floats,
    clusters: Clusters | None = None,
    *,
    jumps: tuple[float, float] | None = None,
    design_effect: float | None = None,
) -> Mean:
    """The mean of one value for each event, with a cluster-robust score interval.

    A true mean that is higher by d would take more upward surprises, and so add `d * jump / n` to the
    variance; Wilson's interval makes the same allowance. `jumps` is the typical size of a (downward, upward)
    surprise. Take it from the prices where they give one (`Moments`): the sample may hold no surprise.
    """
    clusters = clusters or Clusters(len(values))
    n = clusters.size
    mean = clusters.mean(values) if n else math.nan
    if clusters.count < 2 or not math.isfinite(mean):
        return Mean(Estimate(mean, math.nan, math.nan), math.nan, math.nan)
    residuals = clusters.weigh(values - mean)
    if clusters.weight is None:
        variance = clusters.squared_totals(residuals) / n**2 * clusters.count / (clusters.count - 1)
    else:  # a heavy row pulls the mean toward itself, so its residual is taken from the mean of the others
        variance = clusters.squared_totals(residuals / np.maximum(1 - clusters.share_of_own(), 1e-12)) / n**2
    effect = design_effect or clusters.design_effect(residuals)
    fall, rise = (jump * effect / n for jump in jumps or observed_jumps(residuals, clusters.repeats))
    t = t95(clusters.freedom)

    def arm(growth: float) -> float:
        shift = t * t * growth / 2
        return shift + math.sqrt(t * t * variance + shift * shift)

    at_zero = variance + abs(mean) * (fall if mean > 0 else rise)
    statistic = mean / math.sqrt(at_zero) if at_zero else (math.inf if mean else 0.0)
    estimate = Estimate(mean, mean - arm(fall), mean + arm(rise))
    return Mean(estimate, math.sqrt(variance), statistic, clusters.freedom)


def ratio_interval(
    amounts: Floats,
    stake: Floats,
    clusters: Clusters,
    *,
    jumps: tuple[float, float] | None = None,
    design_effect: float | None = None,
) -> Mean:
    """The ratio of two sums, as the mean of its linear approximation. `jumps` are in the unit of the amounts."""
    staked = clusters.sum(stake)
    ratio, typical = clusters.sum(amounts) / staked, staked / clusters.size
    linear = stake * -ratio
    linear += amounts
    linear /= typical
    linear += ratio
    jumps = jumps and (jumps[0] / typical, jumps[1] / typical)
    return mean_interval(linear, clusters, jumps=jumps, design_effect=design_effect)


def observed_jumps(residuals: Floats, repeats: Floats | None = None) -> tuple[float, float]:
    squares = residuals * residuals if repeats is None else residuals * residuals * repeats
    total = float(squares.sum()) or 1.0
    signed, absolute = float(squares @ residuals), float(squares @ np.abs(residuals))
    return max(absolute - signed, 0) / 2 / total, max(absolute + signed, 0) / 2 / total


def wilson(wins: float, trials: float) -> Estimate:
    """Wilson's interval, with the Poisson limit beside a count of five or fewer (Brown, Cai and DasGupta).

    >>> print(wilson(0, 1))
    0 (0 to 0.7935)
    """
    if not trials > 0:
        return Estimate(math.nan, math.nan, math.nan)
    return Estimate(wins / trials, _lower_limit(wins, trials), 1 - _lower_limit(trials - wins, trials))


def _lower_limit(wins: float, trials: float) -> float:
    if wins <= 0:
        return 0.0
    spread = Z95 * math.sqrt(max(wins * (1 - wins / trials), 0) + Z95**2 / 4)
    limit = (wins + Z95**2 / 2 - spread) / (trials + Z95**2)
    if wins > _FEW or trials < 2 * wins:
        return limit
    # Wilson and Hilferty's cube-root form, which takes the fractional counts that weights and clusters give.
    poisson = wins * max(1 - 1 / (9 * wins) - _Z90 / (3 * math.sqrt(wins)), 0) ** 3
    return min(limit, poisson / trials)


def share_interval(hits: Bools | Floats, clusters: Clusters | None = None) -> Estimate:
    """The share of events that are hits: Wilson's interval on the effective sample size."""
    clusters = clusters or Clusters(len(hits))
    n, total = clusters.size, clusters.total(hits)
    if (clusters.codes is None and clusters.weight is None) or not n:
        return wilson(total, n)
    if clusters.count < 2:
        return Estimate(total / n, math.nan, math.nan)
    effect = clusters.design_effect(clusters.weigh(hits.astype(float) - total / n)) * clusters.unevenness
    effect *= (t95(clusters.freedom) / Z95) ** 2
    return wilson(total / effect, n / effect)
