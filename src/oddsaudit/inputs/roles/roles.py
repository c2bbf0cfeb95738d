"""`Roles`: one reading of the tables. It says which column is what, before any is read."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from oddsaudit.inputs.keywords import Spec, names
from oddsaudit.inputs.layouts import Layout
from oddsaudit.inputs.roles.keys import Keys
from oddsaudit.inputs.roles.lines import LineRoles
from oddsaudit.inputs.tables.table import Table
from oddsaudit.options.table import Options

MOMENTS = ("time", "closed", "scheduled")
COLUMN_OPTIONS = (
    "outcome",
    "side",
    "scores",
    "event",
    "cluster",
    "weight",
    "forecaster",
    "by",
    "lead",
    *MOMENTS,
)
"""The keywords that name columns of the main table, apart from the sources."""

WANTED = "wanted"
"""Beside the user's keywords: a layout's sources that a command needs, each with the option that names it, or
with None if it is read only where the files have it."""


@dataclass(frozen=True, eq=False)
class Join:
    table: Table
    on: Sequence[tuple[str, str]]
    """Columns of the main table, each with its partner here."""
    aliases: Mapping[str, str]
    sources: Sequence[Spec]
    shift: float | None = None
    """Hours to add to its times; None to find them."""
    has_results: bool = False
    """If so, the main table borrows its columns, and rows without a partner are left out."""


@dataclass(frozen=True, eq=False)
class Roles:
    table: Table
    options: Options
    """The user's keywords, completed by what was guessed."""
    sources: Sequence[Spec] = ()
    """Those of the main table, apart from a layout's."""
    styles: Mapping[str, str | None] = field(default_factory=dict)
    """The unit or odds format of each source."""
    join: Join | None = None
    layout: Layout | None = None
    layout_sources: Sequence[str] | None = None
    """None stands for the layout's usual ones."""
    required_sources: Collection[str] = ()
    """Those of them that were asked for by name. Any other is dropped if it has no prices."""
    market: str | None = None
    """The column of ids, in a table whose prices come from a history."""
    keys: Keys = field(default_factory=Keys)
    lines: LineRoles | None = None
    possible_lines: Sequence[str] = ()
    """Columns with no role that look like a handicap or a total."""


def named_columns(table: Table, options: Options, sources: Sequence[Spec]) -> list[str]:
    """The columns of the main table that have a role."""
    named = (*COLUMN_OPTIONS, *["on"] * ("forecaster" in options))
    priced = [name for spec in sources for name in spec.every_column]
    priced += filter(table.has, [str(options["winners"])] if "winners" in options else [])
    return priced + [name for option in named for name in names(options, option, table.has)]
