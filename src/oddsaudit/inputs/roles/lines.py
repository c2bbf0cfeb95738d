"""Which column holds the handicap or total of each source, and which columns look like one."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from oddsaudit.errors import InputError
from oddsaudit.inputs.keywords import Spec, known, named_lists
from oddsaudit.inputs.names import flag, listed, name_key, shown
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.values.lines import parse_line
from oddsaudit.inputs.values.numbers import parse_number
from oddsaudit.inputs.values.outcomes import words
from oddsaudit.options.table import Options

type LineKind = Literal["handicap", "total"]
KINDS: tuple[LineKind, ...] = ("handicap", "total")

_LINE = re.compile(
    r"(?!.*(odds|price|prob|money|deadline))(.*(spread|handicap|hcp|hcap|hdp|line|total|overunder).*|ahc?h?|o/?u|points?)"
)
_ON_A_LINE = {"spread", "handicap", "hcp", "hdp", "ah", "ats", "runline", "puckline", "over", "under"}
_FAVOURITE = re.compile(r"(team|home|ishome)?(fav|favou?rite|favou?red)(team)?(id|name)?")
_FEWEST = 20
_TIMING = re.compile(r"open(ing|er)?|clos(e|ing)|early|late|final")


@dataclass(frozen=True)
class LineColumn:
    name: str
    sign: int = 1
    fixed: float | None = None
    """The one line of every row, where a number was given in place of a column."""

    def text(self, *, turned: bool = False) -> str:
        """As the option spells it."""
        sign = -self.sign if turned else self.sign
        return "-" * (sign < 0) + self.name if self.fixed is None else f"{sign * self.fixed:g}"


@dataclass(frozen=True)
class LineRoles:
    kind: LineKind
    columns: Mapping[str, LineColumn]
    """By the name of the source."""

    @property
    def needed(self) -> list[str]:
        return [column.name for column in self.columns.values() if column.fixed is None]


def line_roles(table: Table, options: Options, sources: Sequence[Spec]) -> LineRoles | None:
    """What `handicap` or `total` says. A column with no source's name serves every source without its own."""
    kind = next((kind for kind in KINDS if kind in options), None)
    if kind is None:
        return None
    names, given = [spec.name for spec in sources], {}
    for name, columns in named_lists(options, kind, table.has):
        if len(columns) != 1 or name in given:
            raise InputError(
                f"{flag(kind)} takes one column for each source: COLUMN, or NAME=COLUMN.", option=kind
            )
        given[name] = _line_column(table, kind, columns[0])
    known(filter(None, given), names, kind)
    if "" not in given and (lacking := [name for name in names if name not in given]):
        raise InputError(f"Give the line of {lacking[0]} too: {flag(kind)} {lacking[0]}=COLUMN.", option=kind)
    sharing = [name for name in names if name not in given]
    if len(sharing) > 1 and given[""].fixed is None and not options.get("trust"):
        _check_one_line(table, kind, given[""].name, sharing)
    if kind == "handicap" and not options.get("trust"):
        for column in given.values():
            _check_whose_line(table, column, options)
    return LineRoles(kind, {name: given.get(name) or given[""] for name in names})


def _line_column(table: Table, kind: LineKind, text: str) -> LineColumn:
    if text not in table.header and math.isfinite(number := parse_number(text)):
        return LineColumn(text, fixed=number)
    turned = kind == "handicap" and text.startswith("-") and text not in table.header
    table.require(text[turned:], kind, everywhere=False)
    return LineColumn(text[turned:], -1 if turned else 1)


def _check_one_line(table: Table, kind: LineKind, column: str, sharing: Sequence[str]) -> None:
    """Beside spread_close, a spread_open says that the line moved, and some of these prices are on that."""
    stem = _TIMING.sub("", name_key(column))
    for other in possible_lines(table):
        if _TIMING.sub("", name_key(other)) == stem and table.sample(other) != table.sample(column):
            raise InputError(
                f"{listed(sharing)} would all be settled on {shown(column)}, but {shown(other)} holds other "
                "lines, and odds on another line are another bet. Give each source its line: "
                + " ".join(f"{flag(kind)} {name}=COLUMN" for name in sharing),
                option=kind,
            )


def _check_whose_line(table: Table, column: LineColumn, options: Options) -> None:
    """Many files give the favourite's line, and say in another column who that is."""
    favourite = next((name for name in table.header if _FAVOURITE.fullmatch(name_key(name))), None)
    if favourite is None or column.fixed is not None or "home" not in str(options.get("scores")).lower():
        return
    lines = [line for line in _sampled_lines(table, column.name) if math.isfinite(line) and line]
    if len(lines) >= _FEWEST and len({line > 0 for line in lines}) == 1 < len(set(table.sample(favourite))):
        raise InputError(
            f"{shown(column.name)} keeps one sign, so it seems to be the line of the side in {shown(favourite)}, "
            "and not always the first side's. Give a column that is negative where the first side is the "
            "favourite, and positive where it is not. If this is one, add --trust.",
            option="handicap",
        )


def possible_lines(table: Table) -> list[str]:
    """The columns that are named like a line, and whose first cells are whole, half or quarter points."""

    def holds_lines(name: str) -> bool:
        return all((4 * line).is_integer() for line in _sampled_lines(table, name) if not math.isnan(line))

    return [name for name in table.header if _LINE.fullmatch(name_key(name)) and holds_lines(name)]


def _sampled_lines(table: Table, name: str) -> list[float]:
    return [min(parse_number(cell), parse_number(cell, ","), parse_line(cell)) for cell in table.sample(name)]


def named_for_a_line(columns: Sequence[str]) -> bool:
    """Whether price columns say that they are on a line, as home_spread_odds and over_odds do."""
    return all(_ON_A_LINE & {word.lower() for word in words(name)} for name in columns)
