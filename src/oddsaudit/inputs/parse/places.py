"""Results and places of events with several winners."""

import math
import re

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.names import shown, value_key
from oddsaudit.inputs.tables.table import Column, Table
from oddsaudit.inputs.values import outcomes
from oddsaudit.inputs.values.numbers import numbers
from oddsaudit.stats.arrays import Floats, Ints

_POSITION = re.compile(r"[t=]?(\d+)(?:\.0+|st|nd|rd|th)?(?: ?(?:=|dh|t))?")
_UNPLACED = {
    "0",
    "dnf",
    "dq",
    "dsq",
    "dis",
    "pu",
    "f",
    "ur",
    "bd",
    "ro",
    "su",
    "rr",
    "ref",
    "cut",
    "mc",
    "ret",
}
_NON_RUNNER = {"nr", "dns", "scr"}


def places_named(table: Table, given: object) -> Floats | None:
    """How many of each row's event win. None for "auto"."""
    text = f"{given:g}" if isinstance(given, float) else str(given).strip()
    if text.lower() == "auto":
        return None
    if text.isdecimal() and int(text):
        return np.full(len(table), float(text))
    if not table.has(text) and re.fullmatch(r"[\d.+-]*", text):
        raise InputError(
            f"--winners {shown(text)} must be a whole number from 1, a column, or auto.", option="winners"
        )
    column = table.column(text, "winners")
    places = numbers(column)
    column.refuse((places < 1) | (places % 1 > 0), "is not a number of winners.")
    return places


def finishing_positions(column: Column) -> tuple[Ints, Floats] | None:
    """Who came first, and the positions, infinite if unplaced. None for results such as won or lost."""
    position = column.each(_position)
    if not ((position > 1) & np.isfinite(position)).any():
        return None
    unsettled = column.each(_unsettled).astype(np.intp)
    column.refuse(
        np.isnan(position) & (unsettled == 0),
        "is not a finishing position such as 3, T3 or DNF. Correct it, or leave a non-runner's cell empty.",
    )
    return np.where(unsettled < 0, unsettled, position > 1), position


def _position(cell: str) -> float:
    key = value_key(cell)
    found = _POSITION.fullmatch(key)
    return math.inf if key in _UNPLACED else (float(found[1]) or math.inf) if found else math.nan


def _unsettled(cell: str) -> int:
    return outcomes.VOID if value_key(cell) in _NON_RUNNER else outcomes.unsettled(cell)
