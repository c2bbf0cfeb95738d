"""Rows that belong together, as codes from 0. A code of -1 means that a row has no value."""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from oddsaudit.errors import InputError
from oddsaudit.inputs import limits
from oddsaudit.inputs.names import shown
from oddsaudit.inputs.tables.table import Column, Table
from oddsaudit.inputs.values.labels import as_typed
from oddsaudit.inputs.values.numbers import HUNDREDTHS, parse_number, read_numbers
from oddsaudit.markets import Grouping
from oddsaudit.stats.arrays import Bools, Floats, Ints, Times
from oddsaudit.stats.groups.round_edges import round_edges

BLANK = "(blank)"
_RANGES = 8
_STRAY = 0.02  # of the cells


def of_columns(table: Table, names: Sequence[str], option: str | None = None) -> Ints:
    return combined(table.column(name, option).identities() for name in names)


def combined(keys: Iterable[Ints]) -> Ints:
    """One code for each combination."""
    codes, *others = keys
    for other in others:
        both = codes.astype(np.int64) * (int(other.max()) + 1)
        both += other
        both[(codes < 0) | (other < 0)] = -1
        codes = _ranks(both)
    return codes


def _ranks(keys: NDArray[np.int64]) -> Ints:
    """Each key's place among the different ones, and -1 for -1. Counting is quicker than sorting."""
    if (largest := int(keys.max(initial=0))) > 4 * len(keys):
        values, places = np.unique(keys, return_inverse=True)
        return places - int(values[0] < 0)
    keys_ = keys.astype(np.intp, copy=False)
    present = np.zeros(largest + 2, dtype=bool)  # the last stands for -1
    present[keys_] = True
    used = np.flatnonzero(present[:-1])
    if len(used) == largest + 1:
        return keys_
    places = np.empty(largest + 2, np.intp)
    places[used], places[-1] = np.arange(len(used)), -1
    return places.take(keys_)


def of_times(times: Times) -> Ints:
    return np.where(np.isnat(times), -1, np.unique(times.astype(np.int64), return_inverse=True)[1])


def dense(codes: Ints) -> Ints:
    """Codes with no gaps. Each row without a value gets one of its own."""
    if (lacking := codes < 0).any():
        codes = np.where(lacking, codes.max() + np.cumsum(lacking), codes)
    return _ranks(codes.astype(np.int64))


def last_of_each(codes: Ints) -> Ints:
    """The last position of each code. A row without a value stands alone."""
    codes = dense(codes)
    last = np.zeros(codes.max() + 1, np.intp)
    np.maximum.at(last, codes, np.arange(len(codes)))
    return last


def leaders(codes: Ints, table: Table) -> Ints:
    """For each row still in, the first such row with its code. Any other row leads itself."""
    leader = np.arange(len(codes))
    rows = np.flatnonzero(table.kept & (codes >= 0))
    first = np.full(codes.max() + 1, len(codes))
    np.minimum.at(first, codes[rows], rows)
    leader[rows] = first[codes[rows]]
    return leader


def drop_repeated_matches(table: Table, match: Ints) -> None:
    """Count a match once where a file repeats it, and refuse files that overlap."""
    leader = leaders(match, table)
    row = table.first(table.part_of[leader] != table.part_of)
    if row is not None:
        raise InputError(
            f"{table.where(row)} is the same match as {table.where(leader[row])}. Give each match once."
        )
    table.drop(leader != np.arange(len(table)), "the same match again")


def grouping(column: Column) -> Grouping:
    """The column's values in their natural order. Rows without one are a group too."""
    codes, names = column.categories()
    numbers = _numbers(column, names)
    if numbers is not None and len(names) > limits.GROUPS:
        return _by_range(numbers)
    if len(names) > limits.GROUPS:
        raise InputError(
            f"Column {shown(column.name)} has {len(names):,} different values, and at most {limits.GROUPS:,} "
            "groups are compared. Group by a coarser column.",
            option=column.option,
        )
    names = as_typed(column, codes, names)
    order = sorted(range(len(names)), key=lambda code: natural(names[code]))
    return Grouping(
        np.argsort([*order, len(names)])[codes], (*(names[code] for code in order), BLANK), numbers
    )


def _numbers(column: Column, names: Sequence[str]) -> Floats | None:
    """None unless the column holds numbers, but for a few stray cells, and they read only one way."""
    if not any(math.isfinite(parse_number(name, mark, HUNDREDTHS)) for name in names[:5] for mark in ".,"):
        return None
    try:
        numbers = read_numbers(column, HUNDREDTHS)
    except InputError:
        return None
    stray = np.isinf(numbers)
    return np.where(stray, np.nan, numbers) if stray.sum() <= _STRAY * np.isfinite(numbers).sum() else None


def _by_range(numbers: Floats) -> Grouping:
    edges = round_edges(numbers, _RANGES)
    written = [np.format_float_positional(edge, trim="-") for edge in edges]
    names = [f"under {written[0]}", *map(" to under ".join, pairwise(written)), f"from {written[-1]}", BLANK]
    codes = np.where(np.isnan(numbers), len(names) - 1, np.searchsorted(edges, numbers, "right"))
    return Grouping(codes, tuple(names), numbers, banded=True)


def by_year(years: Ints, known: Bools, split: bool = False) -> Grouping:
    """Years, or with `split` the seasons that start in them."""
    first, last = int(years[known].min(initial=9999)), int(years[known].max(initial=0))
    names = [f"{year}/{(year + 1) % 100:02}" if split else str(year) for year in range(first, last + 1)]
    return Grouping(np.where(known, years - first, len(names)), (*names, BLANK))


def years_of(times: Times) -> Ints:
    return np.where(np.isnat(times), 0, times.astype("datetime64[Y]").astype(np.int64) + 1970).astype(np.intp)


def natural(name: str) -> list[tuple[int, str]]:
    pieces = re.split(r"([0-9]+)", name.casefold())
    return [(len(piece), piece) if index % 2 else (0, piece) for index, piece in enumerate(pieces)]
