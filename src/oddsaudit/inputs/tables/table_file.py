"""What a text file, a sheet and a frame have in common: a header, and columns that are read on request."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain, compress, repeat, zip_longest
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsaudit.errors import InputError
from oddsaudit.inputs import limits
from oddsaudit.inputs.names import listed, name_key, shown
from oddsaudit.inputs.tables.header import Header, kind_of
from oddsaudit.inputs.tables.packed import Packed
from oddsaudit.stats.arrays import Ints

SAMPLE_ROWS = 50
COMMENTS = ("# ", "##", "// ")
INDEX = "index"
"""The name of a first column that has none, as a data frame's index is written."""
FILLER = " \t\u00a0-`\x1a"
"""A row that holds nothing else is empty, or a rule or a fence. Old programs end a file with \\x1a."""

Batch = tuple[Ints, Sequence[Sequence[object] | NDArray[Any] | Packed]]
"""The file's own numbers for some rows, and the cells of each column asked for."""


class Part(ABC):
    """One file, or one frame, of a table."""

    decimal_commas = False
    """Whether the first rows show decimal commas, so that 1.234 may be a thousand and more."""

    ends_with_totals = False
    """Whether the last row sums the others, as people add in a spreadsheet."""

    mend: Callable[[list[str]], list[str]] | None = None
    """A layout's repair of a row of the wrong width, where its program writes separators without quotes."""

    lacks_first = False
    """Whether the header has a cell in front that the rows do not have."""

    def __init__(self, name: str, header: Header) -> None:
        self.name, self.header, self.header_row = name, header.names, header.end
        if len(self.header) > limits.COLUMNS:
            raise InputError(f"{name} has more than {limits.COLUMNS:,} columns. Keep only those you need.")
        if self.header[:1] == [""] and INDEX not in map(name_key, self.header):
            self.header[0] = INDEX
        self.keys = list(map(name_key, self.header))
        self._known = frozenset(self.keys) - {""}
        self.aliases: dict[str, int] = {}
        if len(header.levels) > 1:  # a name at one level is enough, where only one column has it
            counts = Counter(chain.from_iterable(header.levels))
            own = {cell: at for level in header.levels for at, cell in enumerate(level) if counts[cell] == 1}
            self.aliases = {cell: at for cell, at in own.items() if cell and not self.has(cell)}
        self._heading = header.levels[0]
        self._long_rows: set[int] = set()

    @property
    @abstractmethod
    def sample(self) -> Sequence[Sequence[str]]:
        """The first rows, as text."""

    @abstractmethod
    def batches(self, positions: Sequence[int]) -> Iterator[Batch]:
        """These columns of every row that is not empty."""

    def top(self, count: int) -> Sequence[Sequence[str]]:
        """The file's first rows as they stand, from its first line; none where any row cannot be the header."""
        return ()

    def start(self, share: float) -> Part:
        """About this share of the rows from the top, or all of them."""
        return self

    def place(self, row: int) -> str:
        return f"{self.name}, row {row}"

    def notes(self) -> list[str]:
        """What was passed over, once the rows have been read."""
        rows = listed(map(str, sorted(self._long_rows)), 5)
        return [f"{self.name}: cells past the last column were passed over in row {rows}."] * bool(rows)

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
        if self.lacks_first:
            rows = [["", *row] for row in rows]
        for index in np.flatnonzero(np.fromiter(map(len, rows), np.intp, len(rows)) != width).tolist():
            row = rows[index] = self.mend(rows[index]) if self.mend else rows[index]
            if row and row[0].startswith(COMMENTS):
                row.clear()
            if surplus := "".join(row[width:]).strip():
                self._long_rows.add(first_row + index)
            if surplus and not self._is_aligned(row):
                raise InputError(
                    f"{self.name}, row {first_row + index}: there are {len(row)} cells under {width} column "
                    f"names, ending in {shown(surplus)}. Put quotes around any cell that holds the separator."
                )
            row += [""] * (width - len(row))
        firsts = list(map(str.strip, map(itemgetter(0), rows), repeat(FILLER)))
        used = np.ones(len(rows), dtype=bool)
        if not all(firsts) or self._heading[0].strip() in firsts:
            nothing = {"", "".join(map(str.strip, self._heading)).strip(FILLER)}
            used[:] = [text.strip(FILLER) not in nothing for text in map("".join, rows)]
            rows = list(compress(rows, used))
        return first_row + np.flatnonzero(used), [list(map(itemgetter(at), rows)) for at in positions]

    def _is_aligned(self, row: Sequence[str]) -> bool:
        """Whether a long row has the usual kind of value under each name. A separator in a cell shifts them."""
        pairs = zip(row, self._usual_kinds, strict=False)
        return bool(self._usual_kinds) and all(
            not usual or kind_of(cell) in {*usual, None} for cell, usual in pairs
        )

    @cached_property
    def _usual_kinds(self) -> list[set[str]]:
        regular = (row for row in self.sample if not any(row[len(self.header) :]))
        return [set(filter(None, map(kind_of, cells))) for cells in zip_longest(*regular, fillvalue="")]


def is_totals(cell: str) -> bool:
    return cell.strip(' ":').lower() in ("total", "totals", "grand total", "sum", "average", "mean")
