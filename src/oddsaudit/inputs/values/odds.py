"""Odds in six formats, as decimal odds and back."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from oddsaudit.errors import Reading
from oddsaudit.inputs.names import value_key
from oddsaudit.inputs.tables.table import Column, choice
from oddsaudit.inputs.values.numbers import UNREADABLE, marked, read_numbers
from oddsaudit.options.values import OddsFormat, choices
from oddsaudit.stats.arrays import Bools, Floats

FORMATS = choices(OddsFormat)

_EVENS = {"evens", "even", "evs", "ev", "evn"}
_FRACTION = re.compile(r"(\d{1,9}(?:\.\d{1,9})?) ?(?:[/\u2044-]|to) ?(\d{1,9}) ?(?:f|jf|cf|fav)?")
_RULES = {
    "decimal": "decimal odds, which are above 1. Name another --odds-format, or use --prob.",
    "fractional": "fractional odds, such as 5/2 or evens.",
    "american": "American odds, which are 100 or more, or -100 or less.",
    "hongkong": "Hong Kong odds, which are above 0.",
    "malay": "Malay odds, which lie from -1 to 1.",
    "indonesian": "Indonesian odds, which are 1 or more, or -1 or less.",
}


def decimal_odds(
    columns: Sequence[Column], odds_format: str | None = None, *, lenient: bool = False
) -> Floats:
    """The (rows, columns) decimal odds of one source. NaN where there are none, or a placeholder of 0 or 1.

    With no format, fractions and signed American odds are recognised, and anything else is decimal. With
    `lenient`, a cell that is not odds counts as empty, unless most are like it.

    >>> from oddsaudit.inputs.tables.open_table import open_table
    >>> decimal_odds([open_table({"odds": ["5/2", "evens", "-200", "+130"]}).column("odds")]).ravel()
    array([3.5, 2. , 1.5, 2.3])
    """
    odds_format = choice(odds_format, FORMATS, "odds_format")
    plain = np.column_stack([read_numbers(column) for column in columns])
    fractions = np.column_stack([_fractions(*pair) for pair in zip(columns, plain.T, strict=True)])
    if odds_format is None:
        american = _american_cells(columns, plain, fractions)
        odds = np.where(american, to_decimal(plain, "american"), to_decimal(plain, "decimal"))
    else:
        odds = to_decimal(plain, odds_format)
    if odds_format in (None, "fractional"):
        odds = np.where(np.isfinite(fractions), fractions, odds)
    elif odds_format == "american":
        odds[fractions == 2] = 2  # sportsbooks write +100 as EVEN
    for column, wrong, filled in zip(columns, np.isinf(odds).T, ~np.isnan(odds).T, strict=True):
        if not lenient or 2 * wrong.sum() > filled.sum():
            column.refuse(wrong, f"is not valid as {_RULES[odds_format or 'decimal']}")
    table = columns[0].table
    if (row := table.first(unreadable := np.isinf(np.nansum(odds, axis=1)))) is not None:
        table.notes.append(
            f"Odds that cannot be read count as none, in {np.count_nonzero(unreadable & table.kept):,} row(s). "
            f"The first is {table.where(row)}."
        )
    return np.where(np.isinf(odds), np.nan, odds)


def to_decimal(numbers: Floats, odds_format: str) -> Floats:
    """Decimal odds from the numbers of a format: NaN for a placeholder, `UNREADABLE` out of its range."""
    size = np.abs(numbers)
    valid = {
        "decimal": numbers > 1,
        "fractional": (numbers > 0) & (numbers == np.floor(numbers)),  # 5 stands for 5/1
        "american": size >= 100,
        "hongkong": numbers > 0,
        "malay": size <= 1,
        "indonesian": size >= 1,
    }[odds_format]
    odds = numbers
    if odds_format != "decimal":
        unit = 100 if odds_format == "american" else 1
        with np.errstate(all="ignore"):
            odds = np.where(numbers > 0, (unit + size) / unit, (size + unit) / size)
    blank = np.isnan(numbers) | (numbers == 0) | ((numbers == 1) & (odds_format == "decimal"))
    return np.where(blank, np.nan, np.where(valid & (odds > 1), odds, UNREADABLE))


def spell(odds: float, odds_format: str) -> str:
    """Decimal odds as a format writes them.

    >>> [spell(3.5, name) for name in FORMATS]
    ['3.5', '5/2', '+250', '2.5', '-0.4', '+2.5']
    """
    profit = odds - 1
    if odds_format == "fractional":
        ratio = Fraction(max(profit, 1 / profit)).limit_denominator(100)
        ratio = ratio if profit >= 1 else 1 / ratio
        return f"{ratio.numerator}/{ratio.denominator}"
    signed = profit if profit >= 1 else -1 / profit
    return {
        "decimal": f"{odds:.6g}",
        "american": f"{100 * signed:+.0f}",
        "hongkong": f"{profit:.4g}",
        "malay": f"{profit if profit <= 1 else -1 / profit:.4g}",
        "indonesian": f"{signed:+.4g}",
    }[odds_format]


def _fractions(column: Column, plain: Floats) -> Floats:
    return column.each(_parse_fraction) if np.isinf(plain).any() else np.full(len(plain), math.nan)


def _parse_fraction(cell: str) -> float:
    text = value_key(cell)
    if text in _EVENS:
        return 2.0
    parts = _FRACTION.fullmatch(text)
    if not parts or not float(parts[1]) or not int(parts[2]):
        return math.nan
    return (float(parts[1]) + int(parts[2])) / int(parts[2])


def _american_cells(columns: Sequence[Column], plain: Floats, fractions: Floats) -> Bools:
    """The cells that are surely American odds. A bare number that could be read two ways is refused."""
    usable = np.isfinite(plain) & (plain != 0) & columns[0].table.kept[:, None]
    large: Bools = usable & (np.abs(plain) >= 100)
    signed: Bools = large & (plain < 0)
    if large.any():
        signed |= large & np.column_stack([marked(each, "+") & ~marked(each, "eE") for each in columns])
    only_large = bool((large == usable).all())
    if only_large and signed.any():
        return large
    doubtful = large & ~signed & (only_large or signed.any())
    if (np.isfinite(fractions) & columns[0].table.kept[:, None]).any():
        doubtful |= usable & ~signed & (plain == np.floor(plain))
    elif signed.any() and 10 * signed.sum() < usable.sum():
        return np.zeros_like(signed)  # among decimal odds, -999 is a code for something else
    for column, rows in zip(columns, doubtful.T, strict=True):
        column.refuse(
            rows,
            "could be odds of more than one format. Name it with --odds-format.",
            "odds_format",
            readings=[
                Reading(f"They are {name} odds", {"odds_format": name.lower()})
                for name in ("American", "decimal") * only_large
            ],
        )
    return signed
