"""A first look at the user's tables: their first rows, and a suggestion for the task and its fields."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from oddsaudit.inputs.betting.exports import EXPORTS
from oddsaudit.inputs.betting.headers import matching
from oddsaudit.inputs.roles.partners import likely_keys
from oddsaudit.inputs.roles.preview import Description, described
from oddsaudit.inputs.tables.stage import Tables, open_tables
from oddsaudit.inputs.tables.table import Table
from oddsaudit.options.table import Options
from oddsaudit.report.formats import clipped
from oddsaudit.web import form
from oddsaudit.web.fields import FIELDS

SHOWN_BY = ("sheet", "header_row", "bet", "join")
"""The fields on which the preview depends."""

_ROWS, _COLUMNS, _HEADER_ROWS = 5, 200, 15
_CONTESTS = ("Metaculus", "ForecastBench")
_STAKE = r"(total|unit)?stakes?|staked|wager(ed)?|risk(ed)?|bet(size|amount)"
_FORECASTER = r"(forecaster|participant|player|user|expert)(name|id)?"
_QUESTION = r"question(id|title|text)?|qid"


@dataclass(frozen=True)
class Preview:
    tables: Tables
    found: Description

    @classmethod
    def of(cls, paths: Sequence[str], options: Options) -> Preview:
        tables = open_tables(paths, options)
        return cls(tables, described(tables.main, options.get("bet"), _ROWS))

    def is_column(self, name: str) -> bool:
        return any(table.has(name) for table in (self.tables.main, self.tables.joined) if table is not None)

    def guesses(self) -> dict[str, Any]:
        """By keyword: the values that the column names suggest for `read`."""
        return form.values_of(self.found.options, FIELDS["audit"], self.is_column)

    def reply(self) -> dict[str, Any]:
        main, joined, found = self.tables.main, self.tables.joined, self.found
        contest = {
            name: next(iter(matching(main.header, pattern)), None)
            for name, pattern in (("forecaster", _FORECASTER), ("on", _QUESTION))
        }
        suggested = form.by_key(self.guesses(), FIELDS["audit"])
        if not found.layout:
            suggested |= form.by_key(form.values_of(contest, FIELDS["rank"], self.is_column), FIELDS["rank"])
        if "pinnacle" in found.sources and joined is None:
            suggested |= form.by_key({"belief": "pinnacle"}, FIELDS["backtest"])
        pairs = likely_keys(main, joined) if joined is not None else []
        export = next((each.name for each in EXPORTS if each.fits(main.parts[0])), None)
        is_record = export or (matching(main.header, _STAKE) and not found.layout)
        is_contest = found.layout in _CONTESTS or (all(contest.values()) and not found.layout)
        return {
            "tables": [
                _table(found),
                *([_table(described(joined, None, _ROWS))] if joined is not None else []),
            ],
            "layout": found.layout,
            "sources": found.sources,
            "bets": bool(found.bets),
            "choices": {"header_row": _header_rows(main)},
            "headerRow": found.header_row,
            "task": "bets" if is_record else "rank" if is_contest else "audit",
            "suggested": suggested,
            "on": ",".join(left if left == right else f"{left}={right}" for left, right in pairs),
            "advice": _advice(found),
            "recordAdvice": f"This is {export}, so its columns need no setting."
            if export
            else _RECORD_ADVICE,
        }


_RECORD_ADVICE = (
    "One row for each bet. Columns with usual names are found by themselves: choose only the others."
)


def _table(found: Description) -> dict[str, Any]:
    name, more = found.files[0], len(found.files) - 1
    caption = f"The first rows of {name}" + (f", one of {more + 1:,} files" if more else "")
    if len(found.columns) > _COLUMNS:
        caption += f" ({_COLUMNS} of {len(found.columns):,} columns)"
    rows = [[clipped(cell, 60) for cell in row[:_COLUMNS]] for row in (found.columns, *found.rows)]
    return {"name": name, "caption": caption, "columns": found.columns, "rows": rows}


def _header_rows(table: Table) -> list[tuple[str, str]]:
    """Each row that could name the columns: its number, and how it begins."""
    first = table.parts[0]
    rows = enumerate(first.top(max(_HEADER_ROWS, first.header_row + 5)), 1)
    return [
        (str(at), f"row {at}: {clipped(', '.join(row[:8]), 50)}")
        for at, row in rows
        if sum(map(bool, row)) > 1
    ]


def _advice(found: Description) -> str:
    if found.layout:
        return f"This is the {found.layout} layout, so its columns need no setting."
    if found.complete:
        return "These were taken from the column names. Change any that are wrong."
    return "The column names do not settle this. Check any guess below, and choose the prices and the result."
