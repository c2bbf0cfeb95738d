"""The outcomes that tables and curves show, each as a claim that can be bought."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from oddsaudit.analyses.samples.source_view import View
from oddsaudit.stats.arrays import Bools, Floats, Ints
from oddsaudit.stats.calibration.band_counts import BandedClaims
from oddsaudit.stats.calibration.bins import band_index
from oddsaudit.stats.uncertainty.clusters import Clusters


@dataclass(frozen=True, eq=False)
class ShownOutcomes:
    view: View
    shown: Ints | slice
    """Flat positions."""
    p: Floats
    won: Bools
    event: Ints
    _banded: dict[bytes, BandedClaims] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, view: View, *, both_sides: bool = False) -> ShownOutcomes:
        """Every outcome, but only the first of two; `both_sides` adds the second where it has its own quote."""
        markets = view.markets
        fields = markets.fields
        shown: Ints | slice = slice(None)
        if markets.kind == "yes_no" or (markets.kind == "labelled" and fields.width == 2 and not both_sides):
            shown = slice(None, None, 2)
        elif markets.kind == "runners" and markets.standalone is not None:
            shown = np.delete(np.arange(len(view.source.p)), fields.starts[markets.standalone] + 1)
        p = np.ascontiguousarray(view.source.p[shown])
        return cls(view, shown, p, markets.won[shown], fields.event[shown])

    @property
    def one_sided(self) -> bool:
        """Whether betting against an outcome is a bet that is not itself among the offers."""
        return len(self.p) < len(self.view.source.p)

    def about_mean(self, p: Floats) -> Floats:
        """Each offer's price less the mean for its outcome, so that a home or draw bias is no slope."""
        labels, mass = self.view.markets.labels, self.view.sample.clusters.mass
        if labels is None or self.one_sided:
            return p - self.rows.mean(p)
        table = p.reshape(-1, len(labels))
        mass = np.ones(len(table)) if mass is None else mass
        spread: Floats = (table - mass @ table / mass.sum()).ravel()
        return spread

    @cached_property
    def rows(self) -> Clusters:
        """What each offer counts for, and which depend on each other."""
        return self.view.sample.clusters.of_claims(self.event)

    def flat(self, weights: Floats) -> Floats:
        """A value for every outcome: its weight if it is on offer, and otherwise 0."""
        values = np.zeros(len(self.view.source.p))
        values[self.shown] = weights
        return values

    def variance(self, weights: Floats) -> float:
        """Of the weighted sum of wins, if the prices are right."""
        return self.view.sample.null_variance(self.flat(weights))

    def banded(self, edges: Floats) -> BandedClaims:
        if (key := edges.tobytes()) not in self._banded:
            band, clusters = band_index(self.p, edges), self.view.sample.clusters
            self._banded[key] = BandedClaims(self.p, self.won, self.event, band, len(edges) - 1, clusters)
        return self._banded[key]
