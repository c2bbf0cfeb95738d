"""Which of a file's first rows name its columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from oddsaudit.inputs.names import MISSING, tidy

type Rows = Sequence[Sequence[str]]

_NUMBER_OR_DATE = re.compile(r"[\W\d_]*\d[\W\dTZeE]*")
_UNNAMED = re.compile(r"^(?:Unnamed: \d+_level_\d+|[-:=]+)$")  # as pandas fills a gap; a rule


@dataclass(frozen=True)
class Header:
    levels: Rows
    """One row of names, or several that are read downwards, as pandas writes them."""
    end: int = 0
    """The number of its last row, counting from 1."""

    @property
    def names(self) -> list[str]:
        if len(self.levels) == 1:
            return [cell.strip() for cell in self.levels[0]]
        return [" ".join(filter(None, cells)) for cells in zip(*self.levels, strict=True)]


def find_header(rows: Rows, chosen: int | None = None) -> Header | None:
    """The row with the most different words, unless it is a note above the real one. `chosen` counts from 1.

    >>> find_header([["Prices", ""], [], ["price", "result"], ["0.6", "Yes"]]).end
    3
    >>> find_header([["odds", "odds", "result"], ["home", "away", ""], ["1.5", "2.6", "home"]]).names
    ['odds home', 'odds away', 'result']
    """
    if chosen is not None:
        named = chosen <= len(rows) and sum(map(bool, rows[chosen - 1])) > 1
        return Header([rows[chosen - 1]], chosen) if named else None
    if (at := _wordiest(rows)) is None:
        return None
    if at == 0 and len(rows) > 1 and _is_data_of(rows[1], rows[0]):
        return Header([rows[0]], 1)
    stacked = _stacked(rows, at - 1) or _stacked(rows, at)
    at = next((below for below in range(at, len(rows)) if _heads_the_data(rows, at, below)), at)
    return stacked or Header([rows[at]], at + 1)


def kind_of(cell: str) -> str | None:
    if cell.strip().lower() in MISSING or not cell.strip(" -:="):
        return None
    if cell[:1].isalpha() or not _NUMBER_OR_DATE.fullmatch(tidy(cell[:100])):
        return "word"
    return "whole" if cell.strip().isdecimal() else "number"


def _wordiest(rows: Rows) -> int | None:
    """A title has fewer cells than the header, and a row of data has a number in at least one."""
    found, best = None, (0, False)
    for index, row in enumerate(rows):
        joins_next = index + 1 < len(rows) and any(rows[index + 1])
        is_comment = "".join(row[:1]).startswith("# ") and not (
            joins_next and _is_data_of(rows[index + 1], row) and found is None
        )
        if is_comment or (len(row), joins_next) <= best:
            continue
        if (words := _count_words(tuple(row)), joins_next) > best and words:
            found, best = index, (words, joins_next)
    return found


@lru_cache(maxsize=64)  # the files of a folder share their header
def _count_words(row: tuple[str, ...]) -> int:
    kinds = list(filter(None, map(kind_of, set(row))))
    return kinds.count("word") if len(kinds) > 1 else 0


def _has_number(row: Sequence[str]) -> bool:
    return any(kind_of(cell) in ("whole", "number") for cell in row)


def _filled(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def _is_data_of(row: Sequence[str], names: Sequence[str]) -> bool:
    return _has_number(row) and 2 * _filled(row) > _filled(names)


def _heads_the_data(rows: Rows, first: int, at: int) -> bool:
    """Whether a row has a new word over each cell of the data, and only notes lie between `first` and it."""
    row, below = rows[at], list(filter(any, rows[at + 1 :]))
    if not below or _filled(row) < 2 or not _is_data_of(below[0], row):
        return False
    if at == first:
        return True
    if _has_number(row) or any(
        _has_number(note) and _filled(note) >= _filled(row) for note in rows[first + 1 : at]
    ):
        return False
    names = [*row, *[""] * len(below[0])]
    is_whole = all(kind_of(name) for name, cell in zip(names[1:], below[0][1:], strict=False) if cell)
    return is_whole and not any(
        name and name == cell for each in below for name, cell in zip(row, each, strict=False)
    )


def _stacked(rows: Rows, at: int) -> Header | None:
    """Two rows of names, and perhaps a third that names the index."""
    if at < 0 or len(rows) < at + 3 or len({len(row) for row in rows[at : at + 3]}) > 1:
        return None
    upper, lower = ([_UNNAMED.sub("", cell.strip()) for cell in row] for row in rows[at : at + 2])
    names_index = bool(rows[at + 2][0]) and not any(rows[at + 2][1:])
    data = list(filter(any, rows[at + 2 + names_index :]))
    if not data or not any(upper[1:]) or _filled(lower) < 2 or _has_number(upper) or not _has_number(data[0]):
        return None
    if any(name and name == cell for row in data for name, cell in zip(lower[1:], row[1:], strict=False)):
        return None
    if _has_number([name for name in lower if name not in ("1", "2")]):  # as in 1, X, 2
        return None
    spans = any(one and one == other for one, other in pairwise(upper))
    merged = len(set(filter(None, lower))) < _filled(lower) or not all(lower[1:])
    if not all(upper[1:]) and merged:  # a workbook writes a merged cell's name once
        for place in range(1, len(upper)):
            upper[place] = upper[place] or upper[place - 1]
    elif not (spans or names_index or not (upper[0] or lower[0])):
        return None
    if names_index:
        upper[0], lower[0] = "", rows[at + 2][0]
    header = Header([upper, lower], at + 2 + names_index)
    return header if len(set(header.names)) == len(upper) else None
