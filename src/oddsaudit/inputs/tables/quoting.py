"""Rows from delimited text with quotes in it, some of which may be just part of a cell."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

from oddsaudit.inputs import limits
from oddsaudit.inputs.tables.header import kind_of

_OTHER_BYTES = bytes(set(range(256)) - set(b'"\n'))
_BATCH = 1024


class Splitter:
    """Iterates over batches of rows. `blocks` are pieces of text that end with a line. Raises `csv.Error`.

    >>> list(Splitter(['a,b\\n"Big day,1\\n"two\\nlines",2\\n'], ","))
    [[['a', 'b'], ['"Big day', '1'], ['two\\nlines', '2']]]
    """

    def __init__(self, blocks: Iterable[str], separator: str, width: int = 0) -> None:
        self._blocks, self._separator = iter(blocks), separator
        self._reader = partial(csv.reader, delimiter=separator, skipinitialspace=True)
        self._lines: deque[str] = deque()
        self._width = width

    def __iter__(self) -> Iterator[list[list[str]]]:
        for block in self._blocks:
            yield from self.rows_from(block)

    def rows_from(self, block: str) -> Iterator[list[list[str]]]:
        """Those of one block, and of as many more as it takes to close its quotes."""
        lines = block.split("\n")[:-1]
        if (rows := self._one_on_each_line(block, lines)) is not None:
            self._width = len(rows[-1]) if rows else 0
            yield rows
            return
        self._lines.extend(lines)
        while self._lines:
            rows = []
            try:
                while self._lines and len(rows) < _BATCH:
                    rows.append(self._next_row())
                    self._width = len(rows[-1]) or self._width
            except csv.Error:
                yield rows  # so that the faulty row can be numbered
                raise
            yield rows

    def _one_on_each_line(self, block: str, lines: list[str]) -> list[list[str]] | None:
        if b'"' not in block.encode().translate(None, _OTHER_BYTES).replace(b'""', b""):
            with suppress(csv.Error):
                rows = list(self._reader(lines))
                return rows if len(rows) == len(lines) else None
        return None

    def _next_row(self) -> list[str]:
        line = self._lines.popleft()
        row = next(self._reader([line + "\n"]))
        if not row or not row[-1].endswith("\n"):  # no quote is left open
            return row
        lines = self._up_to_closing_quote(line)
        with suppress(csv.Error):
            row, *others = self._reader((each + "\n" for each in lines), strict=True)
            if not others and not self._are_rows(lines):
                return row
        if line.count(self._separator) + 1 != self._width:
            raise csv.Error("a quote is out of place")
        self._lines.extendleft(reversed(lines[1:]))
        return line.split(self._separator)

    def _up_to_closing_quote(self, first: str) -> list[str]:
        lines, length = [first], 0
        while length < limits.CELL_LENGTH:
            if not self._lines:
                self._lines.extend(next(self._blocks, "").split("\n")[:-1])
            if not self._lines:
                break
            lines.append(self._lines.popleft())
            length += len(lines[-1]) + 1
            if lines[-1].count('"') % 2:
                break
        return lines

    def _are_rows(self, lines: list[str]) -> bool:
        """Whether each line is as wide as the table, with a number in the same column."""
        rows = [line.split(self._separator) for line in lines if line]
        return all(len(row) == self._width for row in rows) and any(
            all(kind_of(cell) in ("whole", "number") for cell in column) for column in zip(*rows, strict=True)
        )
