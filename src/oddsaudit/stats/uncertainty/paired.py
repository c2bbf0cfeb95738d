"""The mean difference between two forecasts' scores on the same events."""

import numpy as np

from oddsaudit.stats.arrays import Floats
from oddsaudit.stats.fields import pick
from oddsaudit.stats.inference import Sample
from oddsaudit.stats.scoring.kernels import possible_scores
from oddsaudit.stats.uncertainty.clusters import Clusters
from oddsaudit.stats.uncertainty.intervals import Mean, mean_interval

_FURTHEST = 3000  # events. Those on which the forecasts differ most make the large jumps, so this errs wide.


class Paired:
    """A Diebold-Mariano test, cluster-robust, that allows for the upsets that the sample happens to lack.

    The size of an upset comes from the mean of the two forecasts. If that were the truth, their expected
    Brier scores would be equal, which is the null.

    >>> from oddsaudit.stats.fields import Fields
    >>> none_won = Sample(Fields.fixed(100, 2), np.tile([0.01, 0.99], 100), np.ones(100, int), Clusters(100))
    >>> paired = Paired(none_won, np.tile([0.02, 0.98], 100))
    >>> round(paired.mean(np.full(100, 0.01**2 - 0.02**2), "brier").pvalue, 2)
    0.22
    """

    def __init__(self, sample: Sample, other: Floats) -> None:
        self._clusters = sample.clusters
        fields, self._a, self._b, winner = sample.fields, sample.p, other, sample.winner
        weight = sample.clusters.weight
        if len(fields) > _FURTHEST:
            distance = sample.clusters.weigh(fields.sum(np.square(sample.p - other)), 2)
            events = np.flatnonzero(distance >= np.partition(distance, -_FURTHEST)[-_FURTHEST])
            fields, outcomes = fields.take(events)
            self._a, self._b, winner = sample.p[outcomes], other[outcomes], winner[events]
            weight = pick(weight, events)
        self._midway = Sample(fields, (self._a + self._b) / 2, winner, Clusters(len(fields), weight=weight))

    def mean(self, differences: Floats, score: str) -> Mean:
        """From each event's score under the sample's probabilities, less its score under the other's."""
        return mean_interval(differences, self._clusters, jumps=self._jumps(score))

    def _jumps(self, score: str) -> tuple[float, float] | None:
        fields = self._midway.fields
        values = gaps(possible_scores(self._a, fields, score), possible_scores(self._b, fields, score))
        return self._midway.moments(np.where(np.isfinite(values), values, 0.0)).jumps


def gaps(a: Floats, b: Floats) -> Floats:
    """a - b, with 0 for scores that are equal but for rounding, or both infinite."""
    with np.errstate(invalid="ignore"):
        difference = a - b
    return np.where(np.abs(difference) > 1e-12, difference, 0.0)
