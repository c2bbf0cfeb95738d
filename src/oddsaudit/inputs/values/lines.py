"""Cells as handicaps and totals."""

import math
import re

import numpy as np

from oddsaudit.inputs.names import value_key
from oddsaudit.inputs.tables.table import Column
from oddsaudit.inputs.values.numbers import UNREADABLE, checked, read_numbers
from oddsaudit.stats.arrays import Floats

_LEVEL = re.compile(r"pk|p|pick(['\u2019 -]*em)?|even|ev|level|scratch")
_SPLIT = re.compile(r"([+-]?)(\d+(?:\.\d+)?) ?[/,&] ?([+-]?)(\d+(?:\.\d+)?)")
_FRACTION = re.compile(r"([+-]?)(\d*?) ?([13])[/\u2044]([24])")


def lines(column: Column) -> Floats:
    """Each row's line. NaN where there is none."""
    return checked(column, read_lines(column), "is not a line such as -1.5, +3, -0.5/-1 or PK.")


def read_lines(column: Column) -> Floats:
    found = read_numbers(column)
    return np.where(np.isinf(found), column.each(parse_line), found) if np.isinf(found).any() else found


def parse_line(cell: str) -> float:
    """A line that is not a plain number: level, a quarter line as its two halves, or with a fraction.

    >>> [parse_line(cell) for cell in ("PK", "0/-0.5", "-0.5/1", "2.5, 3", "-3½", "o44.5", "1/3")]
    [0.0, -0.25, -0.75, 2.75, -3.5, 44.5, inf]
    """
    text = value_key(re.sub("([½¼¾])", r" \1", cell))
    text = text.replace("½", "1/2").replace("¼", "1/4").replace("¾", "3/4")
    if _LEVEL.fullmatch(text):
        return 0.0
    if total := re.fullmatch(r"(?:o|u|o/u|over|under) ?(\d+(?:\.\d+)?)", text):
        return float(total[1])
    if part := _FRACTION.fullmatch(text):
        size = float(part[2] or 0) + int(part[3]) / int(part[4])
        return -size if part[1] == "-" else size
    if halves := _SPLIT.fullmatch(text):
        first, second = float(halves[1] + halves[2]), float((halves[3] or halves[1]) + halves[4])
        return (first + second) / 2 if math.isclose(abs(first - second), 0.5) else UNREADABLE
    return UNREADABLE
