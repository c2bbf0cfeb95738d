"""Compare groups at equal prices: take out of a value all that the price alone would predict."""

from dataclasses import dataclass

import numpy as np

from oddsaudit.stats.arrays import Floats, ratio
from oddsaudit.stats.groups.means import ROUNDING, Bins

_BANDS = 10
_PER_BAND = 100
_LEAST_OVERLAP = 0.02


@dataclass(frozen=True, eq=False)
class PriceMix:
    """Least squares on an index of the price, with a line of its own in each of up to ten quantile bands.

    >>> from oddsaudit.stats.uncertainty.clusters import Clusters
    >>> index = np.array([0.1, 0.2, 0.3])
    >>> PriceMix.of(index, Bins.one(Clusters(3))).residuals(5 * index + [0, 3, 0]).round(6)
    array([-1.,  2., -1.])
    """

    bands: Bins
    slope: Floats
    """The index, centred and of unit length in each band; 0 in a band where it does not vary."""

    @classmethod
    def of(cls, index: Floats, strata: Bins) -> PriceMix:
        """Each stratum gets its own lines, in fewer bands where it is small."""
        decile = np.zeros(len(index), dtype=np.intp)
        for edge in np.sort(index)[np.arange(1, _BANDS) * len(index) // _BANDS]:
            decile += index >= edge
        counts = np.clip(strata.rows // _PER_BAND, 1, _BANDS).astype(np.intp)
        codes = (np.cumsum(counts) - counts)[strata.codes] + decile * counts[strata.codes] // _BANDS
        bands = Bins(codes, int(counts.sum()), weighted=strata.weighted)
        centred = index - bands.mean(index)[codes]
        lengths = np.sqrt(bands.sum(centred * centred))
        varies = lengths > ROUNDING * np.sqrt(bands.n)
        return cls(bands, centred / np.where(varies, lengths, np.inf)[codes])

    def residuals(self, values: Floats) -> Floats:
        bands = self.bands
        fitted = bands.mean(values)[bands.codes] + self.slope * bands.sum(self.slope * values)[bands.codes]
        return values - fitted

    def overlap(self, groups: Bins) -> Floats:
        """1 - R² of being in each group on the price: 1 where the mixes are alike, NaN where they never meet.

        A gap in `residuals`, divided by this, is the group's coefficient in the regression of the values on
        the group and the price together (the Frisch-Waugh-Lovell theorem).
        """
        bands, n = self.bands, groups.n
        cells = Bins(
            groups.codes * bands.size + bands.codes, groups.size * bands.size, weighted=bands.weighted
        )
        counts, slopes = (sums.reshape(groups.size, -1) for sums in (cells.n, cells.sum(self.slope)))
        explained = (ratio(counts**2, bands.n, 0.0) + slopes**2).sum(axis=1)
        overlap = ratio(n - explained, n - n * n / n.sum())
        return np.where(overlap >= _LEAST_OVERLAP, overlap, np.nan)
