"""When each bet was made, and the groups that it belongs to."""

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.betting.headers import Headers
from oddsaudit.inputs.names import shown
from oddsaudit.inputs.tables.table import Column
from oddsaudit.inputs.values import codes
from oddsaudit.inputs.values.dates import read_seconds
from oddsaudit.inputs.values.numbers import checked
from oddsaudit.markets import Grouping
from oddsaudit.stats.arrays import Bools, Floats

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
    return np.where(known, seconds, np.nan)


def usual_groups(headers: Headers) -> dict[str, Grouping]:
    """By sport, league, bookmaker and type, where the file has them."""
    columns = headers.all("sport", "league", "bookmaker", "kind")
    return {
        each.name: codes.grouping(each) for each in columns if 1 < len(each.categories()[1]) <= _MOST_UNASKED
    }


def kind_of_bet(*marks: Bools) -> dict[str, Grouping]:
    """From the marks of lays, and then of each-way bets and parlays."""
    if not any(each.any() for each in marks):
        return {}
    kinds = np.select(marks, range(1, len(marks) + 1), 0)
    return {"kind of bet": Grouping(kinds, ("single", "lay", "each way", "parlay"))}
