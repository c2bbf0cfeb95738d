"""Events laid out by period and league, for any value whose trend is wanted."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from oddsaudit.analyses.groups.contrasts import splits
from oddsaudit.markets import Grouping, Markets
from oddsaudit.records import Record
from oddsaudit.stats.arrays import Floats, Ints, ratio
from oddsaudit.stats.groups.means import Bins, Split
from oddsaudit.stats.groups.panel import Panel, Slopes
from oddsaudit.stats.uncertainty.clusters import Clusters
from oddsaudit.stats.uncertainty.tails import Z95

MOST_GROUPS = 50  # a column with more gets no trend for each group
_YEAR = 365.2425 * 86400


@dataclass(frozen=True, eq=False)
class Series(Record):
    """One value for each period that has events."""

    period: tuple[str, ...]
    year: Floats
    """The period's mean date, such as 2020.04; without dates, its position."""
    n: Ints
    raw: Floats
    constant_mix: Floats
    low: Floats
    high: Floats
    """Around `constant_mix`: 1.96 standard errors of the period's own events."""
    fitted: Floats
    """The trend line."""


def period_years(markets: Markets, column: str) -> Floats:
    """Each period's mean date in years, so that a missing season leaves a gap; else 0, 1, 2..."""
    periods = markets.groups[column]
    bins = Bins(periods.codes, len(periods.names))
    for dates in (markets.time, markets.closed, markets.scheduled):
        if dates is not None:
            known = ~np.isnat(dates)
            seconds = ratio(bins.sum(np.where(known, dates.astype(float), 0.0)), bins.sum(known * 1.0))
            if np.isfinite(seconds[bins.n > 0]).all():
                return 1970 + np.where(bins.n > 0, seconds, np.nanmean(seconds)) / _YEAR
    return np.arange(float(bins.size))


@dataclass(frozen=True, eq=False)
class Timeline:
    groups: Mapping[str, Grouping]
    clusters: Clusters
    league: str | None
    period: str
    years: Floats

    @cached_property
    def _together(self) -> Bins:
        return Bins.one(self.clusters)

    @cached_property
    def leagues(self) -> Bins:
        if self.league is None:
            return self._together
        return Bins(
            self.groups[self.league].codes, len(self.groups[self.league].names), weighted=self.clusters
        )

    def _panel(self, groups: Bins) -> Panel:
        return Panel.of(self.groups[self.period].codes, self.years, self.leagues.codes, groups)

    @cached_property
    def _whole(self) -> Panel:
        return self._panel(self._together)

    @cached_property
    def present(self) -> Ints:
        """The periods that have events."""
        return np.flatnonzero(self._whole.n.sum(axis=0))

    @cached_property
    def columns(self) -> dict[str, tuple[tuple[str, ...], Split, Panel]]:
        """The groupings whose trends can be compared."""
        return {
            column: (names, split, self._panel(split))
            for column, names, split in splits(self.groups, self.clusters)
            if column != self.period and 2 <= np.count_nonzero(split.n) <= MOST_GROUPS
        }

    def slope(self, values: Floats, variances: Floats, leeway: Floats | None = None) -> Slopes:
        """The one slope of all events."""
        return self._whole.slopes(values, variances, leeway)[0]

    def series(self, values: Floats, variances: Floats, slope: float) -> Series:
        panel, present = self._whole, self.present
        n, sums, noise = (
            t.sum(axis=0)[present] for t in (panel.n, panel.table(values), panel.noise(variances))
        )
        names, years = self.groups[self.period].names, self.years[present]
        level, arm = panel.constant_mix(values)[present], Z95 * np.sqrt(noise) / n
        fitted = sums.sum() / n.sum() + slope * (years - np.average(years, weights=n))
        periods = tuple(names[code] for code in present)
        events = np.bincount(self.groups[self.period].codes, self.clusters.repeats)[present].astype(np.intp)
        return Series(periods, years, events, sums / n, level, level - arm, level + arm, fitted)
