"""Spreads and totals: how far a line moved between the bet and the close."""

import math
import re
from collections.abc import Sequence

import numpy as np

from oddsaudit.inputs.names import value_key
from oddsaudit.inputs.tables.table import Column
from oddsaudit.stats.arrays import Bools, Floats

_SIZE = r"(\d+(?:[.,]\d+)?)"
_LINE = re.compile(rf"^([+-]?) ?{_SIZE}$|(?:^|[ (])([+-]|(?:o|u|over|under) ?){_SIZE}\b")
_SIDE = re.compile(r"\b(?:(over)\b|(under)\b|([ou]) ?\d)|^([ou])$")
_LEVEL = ("pk", "pick", "pickem", "pick'em")


def parse_line(cell: str) -> float:
    """A spread or total, alone or within the name of a pick.

    >>> [parse_line(cell) for cell in ("-3", "49ers +6,5", "Over 44.5", "PK", "76ers")]
    [-3.0, 6.5, 44.5, 0.0, nan]
    """
    text = value_key(cell)
    if not (found := _LINE.search(text)):
        return 0.0 if text.rpartition(" ")[2] in _LEVEL else math.nan
    sign, size = found.group(1, 2) if found[2] else found.group(3, 4)
    return float(size.replace(",", ".")) * (-1 if sign == "-" else 1)


def movement(taken: Column, close: Column, words: Sequence[Column]) -> tuple[Floats, Bools]:
    """The points that each bet gained by the close, and whether it may have closed on another line.

    `words` are the columns that may say over or under. A spread is the pick's own.
    """
    line, closed = taken.each(parse_line), close.each(parse_line)
    moved = ~np.isnan(closed) & (line != closed)
    direction, is_total = np.zeros(len(line)), np.full(len(line), "total" in close.name.lower())
    for column in (taken, *words):
        direction = np.where(direction == 0, column.each(_direction), direction)
        is_total |= column.each(lambda cell: bool(re.search("total|o/u|over.under", value_key(cell)))) > 0
    unsaid = (direction == 0) & ~np.isnan(line)
    if np.count_nonzero(unsaid) >= 10 and (line[unsaid] > 0).all():  # some spreads would be negative
        is_total |= unsaid & (taken.each(lambda cell: "+" in cell) == 0)
    gain = np.where(direction != 0, direction * (closed - line), np.where(is_total, np.nan, line - closed))
    return gain + 0.0, moved


def _direction(cell: str) -> float:
    """1 for over, -1 for under, and 0 for neither or both."""
    sides = {found[found.lastindex or 0][0] for found in _SIDE.finditer(value_key(cell))}
    return ("o" in sides) - ("u" in sides)
