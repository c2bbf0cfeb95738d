"""What a text file, a sheet and a frame have in common: a header, and columns that are read on request."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import compress, repeat
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsaudit.errors import InputError
from oddsaudit.inputs import limits
from oddsaudit.inputs.names import MISSING, name_key, shown, tidy
from oddsaudit.stats.arrays import Ints

SAMPLE_ROWS = 50
FILLER = " \t\u00a0-`\x1a"
"""A row that holds nothing else is empty, or a rule or a fence. Old programs end a file with \\x1a."""

Batch = tuple[Ints, Sequence[Sequence[object] | NDArray[Any]]]
"""The file's own numbers for some rows, and the cells of each column asked for."""

_NUMBER_OR_DATE = re.compile(r"[\W\d_]*\d[\W\dTZeE]*")


class Part(ABC):
    """One file, or one frame, of a table."""

    decimal_commas = False
    """Whether the first rows show decimal commas, so that 1.234 may be a thousand and more."""

    ends_with_totals = False
    """Whether the last row sums the others, as people add in a spreadsheet."""

    def __init__(self, name: str, header: Sequence[str]) -> None:
        if len(header) > limits.COLUMNS:
            raise InputError(f"{name} has more than {limits.COLUMNS:,} columns. Keep only those you need.")
        self.name = name
        self.header = [cell.strip() for cell in header]
        self.keys = list(map(name_key, self.header))
        self._known = frozenset(self.keys) - {""}
        self.aliases: dict[str, int] = {}

    @property
    @abstractmethod
    def sample(self) -> Sequence[Sequence[str]]:
        """The first rows, as text."""

    @abstractmethod
    def batches(self, positions: Sequence[int]) -> Iterator[Batch]:
        """These columns of every row that is not empty."""

    def place(self, row: int) -> str:
        return f"{self.name}, row {row}"

    def has(self, name: str) -> bool:
        return name in self.aliases or name_key(name) in self._known

    def position(self, name: str) -> int | None:
        """Where a column is, by its exact name or else by any spelling of it."""
        if name in self.aliases or not self.has(name):
            return self.aliases.get(name)
        names, wanted = (self.header, name) if name in self.header else (self.keys, name_key(name))
        if names.count(wanted) > 1:
            raise InputError(f"{self.name} has more than one column named {shown(name)}. Rename the others.")
        return names.index(wanted)

    def alias(self, name: str, *choices: str) -> None:
        """Let `name` stand for the first of these columns that this file has."""
        for position in map(self.position, choices):
            if position is not None:
                self.aliases[name] = position
                return

    def pick(self, rows: list[list[str]], first_row: int, positions: Sequence[int]) -> Batch:
        """A batch from whole rows, without empty rows and repeats of the header. Short rows are padded."""
        width = len(self.header)
        for index in np.flatnonzero(np.fromiter(map(len, rows), np.intp, len(rows)) != width).tolist():
            row = rows[index]
            if surplus := "".join(row[width:]).strip():
                raise InputError(
                    f"{self.name}, row {first_row + index}: there are {len(row)} cells under {width} column "
                    f"names, ending in {shown(surplus)}. Put quotes around any cell that holds the separator."
                )
            row += [""] * (width - len(row))
        firsts = list(map(str.strip, map(itemgetter(0), rows), repeat(FILLER)))
        used = np.ones(len(rows), dtype=bool)
        if not all(firsts) or self.header[0] in firsts:
            nothing = {"", "".join(self.header).strip(FILLER)}
            used[:] = [text.strip(FILLER) not in nothing for text in map("".join, rows)]
            rows = list(compress(rows, used))
        return first_row + np.flatnonzero(used), [list(map(itemgetter(at), rows)) for at in positions]


def is_totals(cell: str) -> bool:
    return cell.strip(' ":').lower() in ("total", "totals", "grand total", "sum", "average", "mean")


def find_header(rows: Sequence[Sequence[str]]) -> int | None:
    """Which of the first rows names the columns: the one with the most different words.

    A title has fewer cells than the header, and a row of data has a number in at least one.

    >>> find_header([["Prices", ""], [], ["price", "result"], ["0.6", "Yes"]])
    2
    """
    found, best = None, (0, False)
    for index, row in enumerate(rows):
        joins_next = index + 1 < len(rows) and any(rows[index + 1])
        if (len(row), joins_next) <= best:
            continue
        if (words := _count_words(tuple(row)), joins_next) > best and words:
            found, best = index, (words, joins_next)
    return found


@lru_cache(maxsize=64)  # the files of a folder share their header
def _count_words(row: tuple[str, ...]) -> int:
    cells = {cell for cell in row if cell.strip().lower() not in MISSING}
    return sum(map(_is_word, cells)) if len(cells) > 1 else 0


def _is_word(cell: str) -> bool:
    return cell[:1].isalpha() or not _NUMBER_OR_DATE.fullmatch(tidy(cell[:100]))
