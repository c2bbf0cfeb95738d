"""Files that need no options."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from oddsaudit.inputs.keywords import Options
from oddsaudit.inputs.layouts import fatebook, football, tennis
from oddsaudit.inputs.parse.parsed import Draft
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.tables.table_file import Part


@dataclass(frozen=True)
class Layout:
    name: str
    fits: Callable[[Part], bool]
    sources: Callable[[Table, Options], list[str]]
    """The names that `source` may take."""
    read: Callable[[Table, Options, Sequence[str] | None], Draft]
    """Takes the sources to read, or None for the usual ones."""
    date_order: str | None = None


FOOTBALL = Layout("Football-Data", football.fits, football.sources, football.read, "dmy")
LAYOUTS = (
    FOOTBALL,
    Layout("Tennis-Data", tennis.fits, tennis.sources, tennis.read),
    Layout("Fatebook", fatebook.fits, fatebook.sources, fatebook.read),
)


def recognise(table: Table) -> Layout | None:
    """The layout of the first file that has one. Reading it refuses a file that lacks its columns."""
    return next((layout for part in table.parts for layout in LAYOUTS if layout.fits(part)), None)
