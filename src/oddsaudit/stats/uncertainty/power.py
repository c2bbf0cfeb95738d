"""How large a favourite-longshot bias the slope test would catch."""

import math
from dataclasses import dataclass

import numpy as np

from oddsaudit.stats.arrays import Floats
from oddsaudit.stats.inference import Sample
from oddsaudit.stats.uncertainty.clusters import Clusters
from oddsaudit.stats.uncertainty.tails import normal_quantile

POWER = 0.8
_EVENTS = 2000  # enough quantiles of a sample to stand for its mix of prices
_TILTS = np.geomspace(0.001, 4, 50)


@dataclass(frozen=True, eq=False)
class PowerCurve:
    """For each true logit slope above 1, the events like these that give the test 80% power."""

    slopes: Floats
    events: Floats

    def events_needed(self, slope: float) -> float:
        if not self.slopes[0] <= slope <= self.slopes[-1]:
            return math.inf
        return float(np.exp(np.interp(math.log(slope - 1), np.log(self.slopes - 1), np.log(self.events))))

    def detectable(self, events: int) -> float:
        """The smallest slope that this many events would catch; infinite if none would be."""
        if events < self.events[-1]:
            return math.inf
        return 1 + float(np.exp(np.interp(-math.log(events), -np.log(self.events), np.log(self.slopes - 1))))


def power_curve(sample: Sample, tested: Floats, *, level: float, least_z: float = 0.0) -> PowerCurve | None:
    """For the test of the flat values `tested`: the centred log prices, perhaps weighted by cluster.

    `least_z` is the excess, in standard deviations, that it takes to rule out shared luck.
    None where every outcome of each event has the same price, so that no slope exists.
    """
    gaps = sample.centred(sample.log_p)
    variances = sample.fields.sum(sample.possible * gaps * gaps)
    size, repeats = sample.clusters.size, sample.clusters.repeats
    count, order = min(size, _EVENTS), np.argsort(variances, kind="stable")
    ranks = ((np.arange(count) + 0.5) * (size / count)).astype(np.intp)
    events = order[
        ranks if repeats is None else np.searchsorted(repeats[order].cumsum(), ranks, side="right")
    ]
    if variances[events].sum() < 1e-12:
        return None
    fields, outcomes = sample.fields.take(events)
    small, gaps = (
        Sample(fields, sample.possible[outcomes], sample.winner[events], Clusters(count)),
        gaps[outcomes],
    )
    cumulant, shift, _ = np.array([small.cumulants(gaps, tilt) for tilt in _TILTS]).T / count
    # A sum whose mean is shift[j] lies, in signed-root units for each event, `from_fair[j]` from the prices
    # and `from_true[i, j]` from true slope i. The critical value is where the two stand as the quantiles do.
    from_fair = np.sqrt(2 * np.maximum(_TILTS * shift - cumulant, 1e-300))
    divergence = (_TILTS - _TILTS[:, None]) * shift - cumulant + cumulant[:, None]
    from_true = np.sqrt(2 * np.maximum(divergence, 0))
    z_level, z_power = normal_quantile(1 - level / 2), normal_quantile(POWER)
    first = 3  # the critical value of a smaller tilt lies below the grid
    critical = np.array(
        [
            np.interp(0, (from_fair * z_power - from_true[i] * z_level)[: i + 1], from_fair[: i + 1])
            for i in range(first, len(_TILTS))
        ]
    )
    needed = (z_level / critical) ** 2
    # The test gives away half a jump (see `Sample.test`), which takes a few more events to win back.
    ranges = fields.reduce(np.maximum, gaps) - fields.reduce(np.minimum, gaps)
    jump, variance = np.average(ranges, weights=variances[events]), variances[events].mean()
    needed *= (1 + jump / 2 / ((z_level + z_power) * np.sqrt(needed * variance))) ** 2
    independent, shift = _cluster_cost(sample, tested, z_level, z_power)
    # Ruling out a crash takes an excess of a fixed size, so it costs fewer standard deviations in a larger sample.
    extra, root = (
        max(least_z + z_power - shift, 0.0) / shift,
        np.sqrt(needed * independent / size) * shift / (z_level + z_power),
    )
    return PowerCurve(1 + _TILTS[first:], size * (root + np.sqrt(root * root + 4 * root * extra)) ** 2 / 4)


def _cluster_cost(sample: Sample, tested: Floats, z_level: float, z_power: float) -> tuple[float, float]:
    """How many times more events it takes than if they were independent and equal, and the mean z that it needs."""
    clusters = sample.clusters
    if clusters.codes is None and clusters.weight is None:
        return 1.0, z_level + z_power
    gaps, tested = sample.centred(sample.log_p), sample.weighed(tested)
    weighted = sample.possible * tested
    drifts, variances = sample.fields.sum(weighted * gaps), sample.fields.sum(weighted * tested)
    drift = clusters.sum(drifts)
    effect = clusters.design_effect(tested[sample.winners], variances)
    weighting = (
        clusters.sum(variances) * clusters.sum(sample.fields.sum(sample.possible * gaps * gaps)) / drift**2
    )
    # A real bias moves a cluster's events together, and so passes in part for a design effect.
    shared = 0.0 if clusters.codes is None else clusters.squared_totals(drifts / drift)
    room = max(1 - z_level**2 * shared, 1e-3)
    shift = (z_power + math.sqrt(z_power**2 + room * (z_level**2 - z_power**2))) / room
    return effect * weighting, shift
