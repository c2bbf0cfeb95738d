"""Cells as numbers and probabilities.

Here and in the other parsers, a function on one cell gives NaN for no value and `UNREADABLE` for a wrong one.
"""

import math
import re
from functools import partial

import numpy as np

from oddsaudit.errors import Reading
from oddsaudit.inputs.names import MISSING, value_key
from oddsaudit.inputs.tables import packed
from oddsaudit.inputs.tables.cells import Cells
from oddsaudit.inputs.tables.table import Column, choice
from oddsaudit.stats.arrays import Bools, Floats

UNREADABLE = math.inf
UNITS = ("probability", "percent")

_CURRENCY = r"[$€£¥]|usdc?|eur|gbp|aud"
_DECORATED = re.compile(rf"([+-]?) ?(?:{_CURRENCY})? ?([+-]?)([\d.,' ]+(?:e[+-]?\d+)?) ?(?:{_CURRENCY})?")
_PLAIN = re.compile(r"[0-9.eE+ -]*")
_POWERS = np.array([10**power for power in range(16)], float)
HUNDREDTHS = ("%", "¢", "c")
_DIGITS = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}([{other}' ])\d{{3}}(?:\1\d{{3}})*)(?:[{mark}]\d*)?(?:e[+-]?\d+)?"
    )
    for mark, other in (".,", ",.")
}


def numbers(column: Column) -> Floats:
    """Plain numbers or sums of money, with either decimal mark. NaN where there is none."""
    return checked(column, read_numbers(column), "is not a number. Correct it, or leave the cell empty.")


def probabilities(column: Column, unit: str | None = None) -> Floats:
    """Probabilities from 0.65, "0,65", "65%", "65¢" or "$0.65", or with `unit="percent"` from a bare 65."""
    found = read_numbers(column, suffixes=HUNDREDTHS)
    found = checked(column, found, "is not a probability. Correct it, or leave the cell empty.")
    hundredths = marked(column, "%¢cC\uff05")
    if choice(unit, UNITS, "unit") == "percent":
        hundredths |= ~marked(column, "$€£")
    else:
        large = (found > 1) & (found <= 100) & ~hundredths
        if np.count_nonzero((found > 0) & (found < 1) & ~hundredths) > np.count_nonzero(large) / 3:
            column.refuse(
                large,
                "is not a probability from 0 to 1, as many other cells are, so the column seems to mix units. "
                "Correct it. If all are percentages or cents, add --unit percent.",
                None if 10 * np.count_nonzero(large) < len(large) else "unit",  # a slip is the cell's fault
            )
        column.refuse(
            large,
            "is not a probability from 0 to 1. For percentages or cents, add --unit percent. "
            "For odds, use --odds in place of --prob.",
            "unit",
        )
    np.divide(found, 100, out=found, where=hundredths)
    column.refuse((found < 0) | (found > 1), "is not a probability. For odds, use --odds in place of --prob.")
    return found


def marked(cells: Cells, signs: str) -> Bools:
    """The rows whose text holds any of these characters."""
    found = np.zeros(len(cells.values), dtype=bool)
    start = 0
    if cells.is_packed:
        pieces = (piece.tobytes() for piece in packed.in_pieces(cells.values))
        signs = "".join({sign for piece in pieces for sign in signs if sign.encode() in piece})
    for batch in cells.batches() if cells.is_text and signs else ():
        for sign in filter("".join(batch).__contains__, signs):
            found[start : start + len(batch)] |= [sign in cell for cell in batch]
        start += len(batch)
    return cells.spread(found)


def checked(column: Column, found: Floats, problem: str) -> Floats:
    """Refuse an unreadable cell, unless its row has been left out."""
    unreadable = np.isinf(found)
    column.refuse(unreadable, problem)
    return np.where(unreadable, np.nan, found) if unreadable.any() else found


def read_numbers(column: Column, suffixes: tuple[str, ...] = ()) -> Floats:
    """Each row's number, NaN or `UNREADABLE`. Only a cell that reads both ways, such as 1,234, raises."""
    if column.values.dtype.kind in "fiu":
        return np.asarray(column.values[column.codes], dtype=float)
    table = column.table
    point = _with_point(column, suffixes)
    expected = table.decimal == "comma" or any(part.decimal_commas for part in table.parts)
    if not expected and not marked(column, ",").any():
        return point
    comma = column.each(partial(parse_number, mark=",", suffixes=suffixes))
    found, unsure = settle(column, point, comma, None if table.decimal is None else table.decimal == "point")
    column.refuse(
        unsure,
        "reads two ways. Name the decimal mark: --decimal point or --decimal comma.",
        "decimal",
        [Reading(f"A decimal {mark}", {"decimal": mark}) for mark in ("point", "comma")],
    )
    return found


def settle(column: Column, one: Floats, other: Floats, take_one: bool | None) -> tuple[Floats, Bools]:
    """Choose between two readings of a column, and mark the rows that remain in doubt.

    A cell that reads both ways follows `take_one`. Failing that, it follows the cells of its own file that
    read one way only, or if there are none, those of the other files.
    """
    found = np.where(np.isinf(one), other, one)
    doubtful = np.isfinite(one) & np.isfinite(other) & (one != other)
    if not doubtful.any():
        return found, doubtful
    if take_one is not None:
        return np.where(doubtful & (not take_one), other, found), np.zeros_like(doubtful)
    part_of, parts = column.table.part_of, len(column.table.parts)
    for_one = np.bincount(part_of[np.isfinite(one) & np.isinf(other)], minlength=parts) > 0
    for_other = np.bincount(part_of[np.isinf(one) & np.isfinite(other)], minlength=parts) > 0
    silent = ~for_one & ~for_other
    for_one[silent], for_other[silent] = for_one.any(), for_other.any()
    return np.where(doubtful & for_other[part_of], other, found), doubtful & (for_one == for_other)[part_of]


def parse_number(cell: str, mark: str = ".", suffixes: tuple[str, ...] = ()) -> float:
    """One cell, given its decimal mark.

    >>> parse_number("$1,234.50"), parse_number("1 234,5", ","), parse_number("n/a"), parse_number("1,5")
    (1234.5, 1234.5, nan, inf)
    """
    if mark == "." and cell.isascii() and cell.replace(".", "", 1).isdigit():
        return float(cell)
    text = value_key(cell)
    if text in MISSING:
        return math.nan
    if text.endswith(suffixes):
        text = text[:-1]
    if text.startswith("(") and text.endswith(")"):  # as accountants write a loss
        text = "-" + text[1:-1]
    parts = _DECORATED.fullmatch(text) if len(text) < 400 else None
    if not parts or (parts[1] and parts[2]) or not _DIGITS[mark].fullmatch(digits := parts[3].strip()):
        return UNREADABLE
    plain = re.sub("[,' ]" if mark == "." else "[.' ]", "", digits).replace(",", ".")
    try:
        return float(parts[1] + parts[2] + plain)
    except ValueError:
        return UNREADABLE


def _with_point(cells: Cells, suffixes: tuple[str, ...]) -> Floats:
    parse = partial(parse_number, suffixes=suffixes)
    if not cells.is_packed:
        return cells.each(parse, _plain_numbers)
    found = short_decimals(cells.values)
    others = np.flatnonzero(np.isnan(found))
    found[others] = Cells(cells.values[others], np.arange(len(others))).each(parse, _plain_numbers)
    return found.take(cells.codes)


def short_decimals(cells: packed.Padded) -> Floats:
    """NaN unless a cell is up to 15 digits, with at most a point and a leading minus. Then it is exact.

    >>> short_decimals(np.array([b"-12.50", b"7", b"1e3", b"1.2.3", b""]))
    array([-12.5,   7. ,   nan,   nan,   nan])
    """

    def of(piece: packed.Padded) -> Floats:
        signs = np.ascontiguousarray(packed.as_bytes(np.strings.strip(piece, b" ")).T)
        number, is_minus = np.zeros(len(piece)), signs[0] == ord("-")
        digits, points, places, filled = np.zeros((4, len(piece)), np.uint8)
        for sign in signs[signs.any(axis=1)]:
            digit = sign - ord("0")
            is_digit = (digit < 10).view(np.uint8)
            number *= 1 + 9 * is_digit
            number += digit * is_digit
            digits += is_digit
            places += is_digit * points
            points += sign == ord(".")
            filled += sign != 0
        is_plain = (digits + points + is_minus == filled) & (points <= 1) & (digits > 0) & (digits <= 15)
        number /= _POWERS.take(places, mode="clip")
        return np.where(is_plain, np.where(is_minus, -number, number), np.nan)

    return np.concatenate(list(map(of, packed.in_pieces(cells))))


def _plain_numbers(cells: list[str]) -> list[float] | None:
    """Python's `float` is many times faster, and agrees with `parse_number` on cells like these."""
    if not _PLAIN.fullmatch("".join(cells)):
        return None
    try:
        return list(map(float, [cell or "nan" for cell in cells] if "" in cells else cells))
    except ValueError:
        return None
