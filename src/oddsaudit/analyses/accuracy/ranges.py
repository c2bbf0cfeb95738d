"""Returns in ranges of prices that are not bands of a table: longshots against favourites, and the user's own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from oddsaudit.analyses.accuracy.bands import Band, BandTable
from oddsaudit.analyses.findings import MIN_CLUSTERS
from oddsaudit.analyses.samples.shown_outcomes import ShownOutcomes
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.analyses.settings import Settings
from oddsaudit.records import Record

_LONGSHOTS = (0.1, 0.2, 0.35)
_FAVOURITE = 0.5


@dataclass(frozen=True)
class Ends(Record):
    """The ranges depend on the prices alone, so no choice among them can flatter a result."""

    longshots: Band
    """Under 10%; or under 20% or 35%, where it takes that to expect enough winners."""
    favourites: Band
    """From 50%; or all that are not longshots, where few are that short."""


@dataclass(frozen=True)
class ChosenBand(Record):
    contracts: str
    """The name of a kind of contract, or else `all`."""
    band: Band


def ends(offers: ShownOutcomes, settings: Settings) -> Ends | None:
    """None where there are too few of either to bet on."""
    p, rows = offers.p, offers.rows
    cheap = next((cut for cut in _LONGSHOTS if rows.sum(p * (p < cut)) >= MIN_CLUSTERS), _LONGSHOTS[-1])
    dear = _FAVOURITE if rows.sum(p >= _FAVOURITE) >= MIN_CLUSTERS else cheap
    table = _table(offers, [cheap, dear], settings)
    longshots, favourites = table.row(0), table.row(table.claims.bands - 1)
    if any(
        band.n < MIN_CLUSTERS or band.return_ is None or np.isnan(band.return_.value)
        for band in (longshots, favourites)
    ):
        return None
    return Ends(longshots, favourites)


def chosen_bands(kinds: Sequence[tuple[str, View]], settings: Settings) -> Iterator[ChosenBand]:
    for low, high in settings.ranges:
        for name, view in kinds:
            table = _table(ShownOutcomes.of(view, both_sides=True), [low, high], settings)
            yield ChosenBand(name, table.row(int(low > 0)))


def _table(offers: ShownOutcomes, cuts: Sequence[float], settings: Settings) -> BandTable:
    """With no floor on the price, like the band table."""
    return BandTable(offers, np.unique([0.0, *cuts, 1.0]), fee=settings.fee)
