"""When each bet was made, and the groups that it belongs to."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.betting.bets import where
from oddsaudit.inputs.betting.headers import Headers
from oddsaudit.inputs.names import name_key, shown
from oddsaudit.inputs.tables.table import Column, Table
from oddsaudit.inputs.values import codes
from oddsaudit.inputs.values.dates import as_times, parse_time, read_seconds
from oddsaudit.inputs.values.numbers import checked, parse_number
from oddsaudit.markets import Grouping
from oddsaudit.stats.arrays import Bools, Floats

ODDS, KIND = "odds", "kind of bet"
_PERIODS = {"month": "M", "year": "Y"}
_MOST_UNASKED = 40  # groups of a column that nobody named


def times_of(column: Column, named: bool) -> Floats | None:
    """Seconds since 1970. The record can do without them, so only a column that was `named` is refused."""
    try:
        seconds = read_seconds(column)
    except InputError as error:
        if named:
            raise
        column.table.notes.append(f"The dates were not used. {error}")
        return None
    if named:
        seconds = checked(column, seconds, "is not a date. Write it like 2024-01-31 or 2024-01-31 18:30.")
    known = np.isfinite(seconds)
    if 2 * np.count_nonzero(known) <= len(known):
        column.table.notes.append(f"Most of {shown(column.name)} is not dates, so the rows' order was used.")
        return None
    return where(~known, np.nan, seconds)


def usual_groups(headers: Headers) -> dict[str, Grouping]:
    """By sport, league, bookmaker and type, where the file has them."""
    columns = headers.all("sport", "league", "bookmaker", "kind")
    counts = (len(replace(each, codes=each.codes[:0]).categories()[1]) for each in columns)
    return {
        each.name: codes.grouping(each)
        for each, count in zip(columns, counts, strict=True)
        if 1 < count <= _MOST_UNASKED
    }


def kind_of_bet(*marks: Bools) -> dict[str, Grouping]:
    """From the marks of lays, and then of each-way bets and parlays."""
    if not any(each.any() for each in marks):
        return {}
    kinds = np.select(marks, range(1, len(marks) + 1), 0)
    return {KIND: Grouping(kinds, ("single", "lay", "each way", "parlay"))}


def asked_groups(table: Table, asked: Sequence[str], time: Floats | None) -> dict[str, Grouping]:
    """Many dates go by month. "month" and "year" need no column, and the odds always go by range."""
    found = {}
    for name in asked:
        if name_key(name) == ODDS:
            continue
        if table.has(name):
            found[name] = _grouping(table.column(name, "by"))
        elif name_key(name) in _PERIODS and time is not None:
            found[name] = _by_period(time, _PERIODS[name_key(name)])
        elif name != KIND:
            table.require(name, "by")
    return found


def _grouping(column: Column) -> Grouping:
    values = column.categories()[1]
    dated = all(math.isinf(parse_number(each)) and math.isfinite(parse_time(each)) for each in values[:5])
    return (
        _by_period(read_seconds(column), "M")
        if dated and len(values) > _MOST_UNASKED
        else codes.grouping(column)
    )


def _by_period(seconds: Floats, unit: str) -> Grouping:
    periods, places = np.unique(as_times(seconds).astype(f"datetime64[{unit}]"), return_inverse=True)
    return Grouping(places, tuple(name.replace("NaT", codes.BLANK) for name in periods.astype(str).tolist()))
