"""Fatebook's CSV export: one row for each update of a forecast."""

from collections.abc import Iterator, Sequence

import numpy as np

from oddsaudit.inputs.keywords import Options, check_source_count
from oddsaudit.inputs.parsed import Parsed, Prices
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.tables.table_file import Part
from oddsaudit.inputs.values import codes, dates, outcomes
from oddsaudit.inputs.values.numbers import probabilities

_FORECAST, _TITLE, _AUTHOR = "Forecast (scale = 0-1)", "Question title", "Forecast created by"
_MADE, _ASKED, _DUE = "Forecast created at", "Question created at", "Question resolve by"
_OPTION, _RESULT, _RESOLVED = "Multiple choice option", "Resolution", "Resolved at"


def fits(part: Part) -> bool:
    return part.has(_FORECAST) and part.has(_TITLE)


def sources(table: Table, options: Options) -> list[str]:
    """Each forecaster is a source, as an export holds other people's forecasts on shared questions too."""
    authors = codes.grouping(table.optional(_AUTHOR))
    return [_name(authors.names[code]) for code in np.flatnonzero(np.bincount(authors.codes))]


def read(table: Table, options: Options, names: Sequence[str] | None) -> Parsed:
    for part in table.parts:  # the spellings before multiple choice was added
        part.alias(_RESULT, _RESULT, "Question resolution")
        part.alias(_RESOLVED, _RESOLVED, "Question resolved at")
    table.load([_FORECAST, _TITLE, _AUTHOR, _MADE, _ASKED, _DUE, _OPTION, _RESULT, _RESOLVED])
    winner = outcomes.yes_no(table.column(_RESULT))
    outcomes.drop_unsettled(table, winner)
    time, closed, scheduled = (dates.times(table.optional(name)) for name in (_MADE, _RESOLVED, _DUE))
    table.drop(time > closed, "forecast made after the resolution")
    asked = table.optional(_ASKED).categories()[0] + 1  # a title may be used again for a new question
    table.notes.append("The updates and options of one question count as one cluster.")
    return Parsed(
        table,
        winner,
        cluster=codes.combined([table.column(_TITLE).categories()[0], asked]),
        standalone=table.optional(_OPTION).categories()[0] < 0,
        prices=tuple(_forecasts(table, options, names)),
        time=time,
        closed=closed,
        scheduled=scheduled,
    )


def _forecasts(table: Table, options: Options, names: Sequence[str] | None) -> Iterator[Prices]:
    forecast, authors = probabilities(table.column(_FORECAST)), codes.grouping(table.optional(_AUTHOR))
    chosen = sources(table, options) if names is None else names
    check_source_count(len(chosen), "source")
    for name in chosen:
        own = authors.codes == list(map(_name, authors.names)).index(name)
        if names is not None or (own & table.kept).any():
            yield Prices(name, np.where(own, forecast, np.nan)[:, None], "prob", (_FORECAST,))


def _name(author: str) -> str:
    return "forecast" if author == codes.BLANK else author
