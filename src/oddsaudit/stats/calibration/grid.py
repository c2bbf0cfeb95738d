"""A grid so fine that prices in one cell can be taken for equal."""

from dataclasses import dataclass

import numpy as np

from oddsaudit.stats.arrays import Floats, Ints
from oddsaudit.stats.calibration.bins import band_index

_STEPS = 10_000
_TAIL = 0.01  # nearer than this to 0 or 1, steps shrink tenfold with each decimal place
_PLACES = 15
_ROUNDING = 1e-8  # of a step


@dataclass(frozen=True, eq=False)
class PriceGrid:
    """Cells of four decimal places, and of three significant digits near 0 and 1.

    A price on a line of the grid has a cell of its own, and so have the lowest and the highest: a pile at a
    tick or a floor must stay a pile.

    >>> p = np.array([0.30001, 0.30002, 0.3, 0.00001, 0.00002, 0.9])
    >>> np.unique(PriceGrid.of(p, np.array([0, 1])).cells(p), return_inverse=True)[1].tolist()
    [3, 3, 2, 0, 1, 4]
    """

    low: float
    high: float
    edges: Floats
    """Of the bands whose edges are not lines of the grid. No cell spans one."""

    @classmethod
    def of(cls, p: Floats, edges: Floats) -> PriceGrid:
        off_grid = np.abs(edges * _STEPS - np.rint(edges * _STEPS)) > _ROUNDING
        return cls(float(p.min()), float(p.max()), np.concatenate([[0], edges[off_grid], [1]]))

    def cells(self, p: Floats) -> Ints:
        """They rise with the price."""
        p = np.ascontiguousarray(p)
        steps = p * _STEPS
        tails = np.flatnonzero(np.abs(p - 0.5) > 0.5 - _TAIL + 1e-12)
        near = np.minimum(p[tails], 1 - p[tails]).clip(min=10.0**-_PLACES)
        places = np.floor(-np.log10(near))
        outward = 1000 * places - near * 10 ** (places + 3)
        steps[tails] = np.where(p[tails] > 0.5, _STEPS + outward, -outward)
        # Even on a line, and odd between two.
        cells = (np.floor(steps + _ROUNDING) + np.ceil(steps - _ROUNDING)).astype(np.intp)
        cells += 2000 * _PLACES
        cells += p > self.low
        cells += p == self.high
        return cells if len(self.edges) == 2 else cells + band_index(p, self.edges)
