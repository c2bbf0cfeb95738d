"""What kind of prices each group has: how many are high or low, and their mean odds and margin."""

from dataclasses import dataclass

import numpy as np

from oddsaudit.analyses.samples.shown_outcomes import ShownOutcomes
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.stats.arrays import Bools, Floats, ratio
from oddsaudit.stats.groups.means import Bins

_HIGH, _LOW = 0.7 + 1e-12, 0.2 - 1e-12  # a price that misses an edge only by rounding is on it


@dataclass(frozen=True, eq=False)
class PriceCounts:
    """For each event, sums over the outcomes that the band table shows."""

    shown: Floats
    high: Floats
    low: Floats
    odds: Floats | None
    quoted: Floats
    """The outcomes that have odds: a price of 0 has none."""
    margin: Floats | None

    @classmethod
    def of(cls, view: View) -> PriceCounts:
        offers, source, events = ShownOutcomes.of(view), view.source, len(view.markets)

        def summed(values: Floats | Bools) -> Floats:
            return values * 1.0 if len(values) == events else np.bincount(offers.event, values, events) * 1.0

        cost = source.quoted[offers.shown]
        odds = np.divide(1, cost, out=np.zeros(len(cost)), where=cost > 0)
        return cls(
            shown=summed(np.ones(len(cost))),
            high=summed(offers.p > _HIGH),
            low=summed(offers.p < _LOW),
            odds=summed(odds) if source.offered_at else None,
            quoted=summed(cost > 0),
            margin=view.markets.fields.sum(source.quoted) - 1 if source.margin else None,
        )

    def by(self, groups: Bins) -> list[tuple[float, float, float | None, float | None]]:
        """For each group: the shares above 70% and below 20%, the mean decimal odds and the mean margin."""
        shown, nothing = groups.sum(self.shown), [None] * groups.size
        high, low = (ratio(groups.sum(counts), shown).tolist() for counts in (self.high, self.low))
        odds = (
            nothing if self.odds is None else ratio(groups.sum(self.odds), groups.sum(self.quoted)).tolist()
        )
        margins = nothing if self.margin is None else groups.mean(self.margin).tolist()
        return list(zip(high, low, odds, margins, strict=True))
