"""A wide table, with a row for each forecaster and a column for each question, as a row for each forecast."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsaudit.errors import InputError
from oddsaudit.inputs.keywords import pairs
from oddsaudit.inputs.names import MISSING, fold, listed, tidy
from oddsaudit.inputs.tables.cells import Cells
from oddsaudit.inputs.tables.header import Header
from oddsaudit.inputs.tables.stage import Tables
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.tables.table_file import SAMPLE_ROWS, Batch, Part
from oddsaudit.options.table import Options
from oddsaudit.stats.arrays import Bools

_FORECAST = "forecast"


def stacked(tables: Tables, options: Options) -> tuple[Tables, Options]:
    """Unchanged, unless the headers of the first table are questions that the joined one gives results for."""
    wide, results = tables.main, tables.joined
    if results is None or "forecaster" not in options:
        return tables, options
    on = pairs(options, "on", lambda name: wide.has(name) or results.has(name))
    if len(on) > 1 or (on and wide.has(on[0][0])):
        return tables, options
    if on:
        results.require(on[0][1], "on")
    headers = {tables.aliases.get(key := fold(tidy(name)), key): name for name in wide.header}

    def questions(column: str) -> list[str]:
        asked = set(map(fold, results.optional(column).categories()[1]))
        return [name for key, name in headers.items() if key in asked]

    key = on[0][1] if on else max(results.header, key=lambda column: len(questions(column)))
    if not (asked := questions(key)):
        raise InputError(
            f"No column of {wide.name} is named after a question in {results.name}. If it has a row for each "
            "forecast, name its column of questions with --on. If it has a column for each question, give those "
            "columns the names that the results have.",
            option="on",
        )
    wide.require(options["forecaster"], "forecaster")
    part = _Stacked(wide, asked, key)
    table = Table([part], files=wide.files, decimal=wide.decimal, date_order=wide.date_order)
    table.void = wide.void
    table.notes = [*wide.notes, f"Read {len(asked):,} columns as questions, and a cell as a forecast."]
    if others := [name for name in part.kept if name != options["forecaster"]]:
        table.notes.append(f"These are not among the results, so they are not scored: {listed(others)}.")
    kind = "odds" if "odds_format" in options else "prob"
    return replace(tables, main=table), {**options, "on": [key], kind: _FORECAST}


class _Stacked(Part):
    def __init__(self, wide: Table, asked: Sequence[str], key: str) -> None:
        taken = {*asked, *(name for name in wide.header if fold(name) in (_FORECAST, fold(key)))}
        self.wide, self.asked, self.kept = wide, asked, [name for name in wide.header if name not in taken]
        super().__init__(wide.name, Header([[_FORECAST, key, *self.kept]]))
        self.decimal_commas = wide.parts[0].decimal_commas
        wide.load(asked)
        self._columns = [wide.optional(name) for name in asked]
        self._rows = [np.flatnonzero(wide.kept & _is_filled(column)) for column in self._columns]

    @cached_property
    def sample(self) -> Sequence[Sequence[str]]:
        place = next((place for place, rows in enumerate(self._rows) if len(rows)), 0)
        rows = self._rows[place][:SAMPLE_ROWS].tolist()
        others = [self.wide.sample(name) for name in self.kept]
        forecasts = map(self._columns[place].text, rows)
        return [
            (cell, self.asked[place], *(cells[row % len(cells)] for cells in others))
            for row, cell in zip(rows, forecasts, strict=True)
        ]

    def batches(self, positions: Sequence[int]) -> Iterator[Batch]:
        self.wide.load(self.kept[at - 2] for at in positions if at > 1)
        others = {at: _as_objects(self.wide.optional(self.kept[at - 2])) for at in positions if at > 1}
        for place, (column, rows) in enumerate(zip(self._columns, self._rows, strict=True)):
            own: dict[int, Any] = {0: column.at(rows), 1: [self.asked[place]] * len(rows)}
            yield place * len(self.wide) + rows, [own[at] if at < 2 else others[at][rows] for at in positions]

    def place(self, row: int) -> str:
        return f"{self.wide.where(row % len(self.wide))}, question {self.asked[row // len(self.wide)]}"


def _is_filled(cells: Cells) -> Bools:
    if cells.values.dtype.kind == "f":
        filled: Bools = ~np.isnan(cells.values)[cells.codes]
        return filled
    return cells.each(lambda cell: cell.strip().lower() not in MISSING) > 0


def _as_objects(cells: Cells) -> NDArray[Any]:
    texts: NDArray[Any] = np.array(list(cells.texts()), dtype=object)[cells.codes]
    return texts
