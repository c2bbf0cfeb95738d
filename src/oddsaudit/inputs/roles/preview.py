"""A first look at a table, for a form that lets the user confirm its columns."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from oddsaudit.inputs import layouts
from oddsaudit.inputs.roles import guess, offers
from oddsaudit.inputs.roles.books import book_options, plain_book
from oddsaudit.inputs.roles.roles import MOMENTS
from oddsaudit.inputs.tables.open_table import open_table
from oddsaudit.inputs.tables.table import Table
from oddsaudit.records import Record


@dataclass(frozen=True)
class Description(Record):
    files: tuple[str, ...]
    columns: tuple[str, ...]
    """The first file's columns, then those that only later files have."""
    rows: tuple[tuple[str, ...], ...]
    """The first file's first rows, with a cell for each of `columns`."""
    header_row: int
    """The number of the row that names the columns; 0 where a file has no such row."""
    layout: str | None
    """The name of a known layout."""
    sources: tuple[str, ...]
    """What `source` may name in that layout."""
    bets: tuple[str, ...]
    """What `bet` may name."""
    options: Mapping[str, str]
    """Suggested keywords for `read`: those that every reading shares. A known layout needs none."""
    complete: bool
    """Whether `read` would take just these by itself. If not, they go by the cells, and need confirming."""


def describe(
    data: Any,
    *,
    sheet: str | None = None,
    header_row: int | None = None,
    bet: str | None = None,
    rows: int = 8,
) -> Description:
    """Look at the first rows of what `read` would be given.

    >>> describe({"Price": [0.6, 0.3], "Result": ["Yes", "No"], "Note": ["", ""]}).options
    {'prob': 'Price', 'outcome': 'Result'}
    """
    return described(open_table(data, sheet=sheet, header_row=header_row), bet, rows)


def described(table: Table, bet: str | None, rows: int) -> Description:
    first, layout = table.parts[0], layouts.recognise(table)
    places = [first.header.index(name) if name in first.header else None for name in table.header]
    options: dict[str, str] = {}
    complete = True
    if layout is None:
        spec = guess.source(table) or plain_book(table)
        options = book_options(spec) if spec else {}
        results = guess.result_readings(table, len(spec.columns) if spec else 1)
        options |= results[0] if len(results) == 1 else {}
        complete = spec is not None and len(results) == 1 and len(results[0]) == 1
        one, *others = offers.completed(table, options) or [{}]
        options |= {
            key: value for key, value in one.items() if all(each.get(key) == value for each in others)
        }
        options |= guess.open_roles(table, options, MOMENTS)
    return Description(
        files=table.files,
        columns=tuple(table.header),
        rows=tuple(
            tuple(row[at] if at is not None and at < len(row) else "" for at in places)
            for row in first.sample[:rows]
        ),
        header_row=first.header_row,
        layout=layout.name if layout else None,
        sources=tuple(layout.sources(table, {"bet": bet})) if layout else (),
        bets=tuple(layout.options.get("bet", ())) if layout else (),
        options=options,
        complete=complete,
    )
