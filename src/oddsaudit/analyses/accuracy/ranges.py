"""Returns in ranges of prices that are not bands of a table: longshots against favourites, and the user's own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from oddsaudit.analyses.accuracy.bands import Band, BandTable
from oddsaudit.analyses.findings import MIN_CLUSTERS
from oddsaudit.analyses.samples.offered import Offered
from oddsaudit.analyses.samples.shown_outcomes import ShownOutcomes
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.analyses.settings import Settings
from oddsaudit.records import Estimate, Record
from oddsaudit.stats.arrays import Bools
from oddsaudit.stats.calibration.bins import band_index
from oddsaudit.stats.money.ledger import Ledger

_LONGSHOTS = (0.1, 0.2, 0.35)
_FAVOURITE = 0.5


@dataclass(frozen=True)
class End(Record):
    from_: float
    to: float
    n: int
    return_: Estimate
    """The profit on equal stakes at the prices on offer."""
    return_after_fees: Estimate | None


@dataclass(frozen=True)
class Ends(Record):
    """The ranges depend on the prices alone, so no choice among them can flatter a result."""

    longshots: End
    """Under 10%; or under 20% or 35%, where it takes that to expect enough winners."""
    favourites: End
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
    place = band_index(p, np.array([0, cheap, dear, 1]))
    longshots, favourites = (
        _end(offers, 0.0, cheap, place == 0, settings),
        _end(offers, dear, 1.0, place == 2, settings),
    )
    return Ends(longshots, favourites) if longshots and favourites else None


def _end(offers: ShownOutcomes, low: float, high: float, inside: Bools, settings: Settings) -> End | None:
    view, count = offers.view, round(offers.rows.sum(inside))
    outcomes = view.offered.on_offer(np.arange(len(view.source.p))[offers.shown][inside])
    if count < MIN_CLUSTERS or not len(outcomes):
        return None
    charged = Offered.after_fees(view.markets, view.source, settings.fee)
    net = Ledger(charged.offers(outcomes)).yield_ if charged else None
    return End(low, high, count, Ledger(view.offered.offers(outcomes)).yield_, net)


def chosen_bands(kinds: Sequence[tuple[str, View]], settings: Settings) -> Iterator[ChosenBand]:
    """With no floor on the price, like the band table."""
    for low, high in settings.ranges:
        for name, view in kinds:
            offers, edges = ShownOutcomes.of(view, both_sides=True), np.unique([0.0, low, high, 1.0])
            yield ChosenBand(name, BandTable(offers, edges, fee=settings.fee).row(int(low > 0)))
