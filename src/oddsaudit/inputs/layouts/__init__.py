"""Files that need no options."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from oddsaudit.inputs.keywords import Options
from oddsaudit.inputs.layouts import fatebook, football, forecastbench, kalshi, metaculus, polymarket, tennis
from oddsaudit.inputs.parsed import Parsed
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.tables.table_file import Part
from oddsaudit.options.table import refuse_any
from oddsaudit.stats.arrays import Ints


@dataclass(frozen=True)
class Layout:
    name: str
    fits: Callable[[Part], bool]
    sources: Callable[[Table, Options], list[str]]
    """The names that `source` may take."""
    read: Callable[[Table, Options, Sequence[str] | None], Parsed]
    """Takes the sources to read, or None for the usual ones."""
    date_order: str | None = None
    options: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The keywords that only this layout takes, with their choices."""
    ids: str | None = None
    """In a venue's table of markets, the column by which a history knows them."""
    other_ids: Callable[[Table, Ints], Iterable[tuple[str, int, bool]]] | None = None
    """For some rows: each further id, the position of its row among them, and whether its prices are No's."""
    midpoints: bool = False
    """The venue's price histories give the middle of the book, even of an empty one."""
    known_after: Sequence[str] = ()
    """Columns that tell how the event went."""


LAYOUTS = (
    Layout(
        "Football-Data",
        football.fits,
        football.sources,
        football.read,
        "dmy",
        {"bet": tuple(football.BETS)},
        known_after=football.KNOWN_AFTER,
    ),
    Layout("Tennis-Data", tennis.fits, tennis.sources, tennis.read, known_after=tennis.KNOWN_AFTER),
    Layout("Kalshi", kalshi.fits, kalshi.sources, kalshi.read, ids=kalshi.IDS, known_after=["result"]),
    Layout(
        "Polymarket",
        polymarket.fits,
        polymarket.sources,
        polymarket.read,
        ids=polymarket.IDS,
        other_ids=polymarket.other_ids,
        midpoints=True,
    ),
    Layout("Fatebook", fatebook.fits, fatebook.sources, fatebook.read),
    Layout("Metaculus", metaculus.fits, metaculus.sources, metaculus.read),
    Layout("ForecastBench", forecastbench.fits, forecastbench.sources, forecastbench.read),
)


def recognise(table: Table) -> Layout | None:
    """The layout of the first file that has one. Reading it refuses a file that lacks its columns."""
    return next((layout for part in table.parts for layout in LAYOUTS if layout.fits(part)), None)


def refuse_options_of_others(layout: Layout | None, options: Options) -> None:
    for other in LAYOUTS:
        foreign = [option for option in other.options if layout is None or option not in layout.options]
        refuse_any(options, foreign, f"is for {other.name} files")
