"""Text files with commas, semicolons, tabs or pipes between the cells."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

import numpy as np

from oddsaudit import parallel
from oddsaudit.errors import InputError
from oddsaudit.inputs import limits
from oddsaudit.inputs.tables import decimals
from oddsaudit.inputs.tables.header import Header, find_header
from oddsaudit.inputs.tables.large_text import LargeText, with_plain_breaks
from oddsaudit.inputs.tables.packed import Packed, pack
from oddsaudit.inputs.tables.quoting import Splitter
from oddsaudit.inputs.tables.regular import cell_places
from oddsaudit.inputs.tables.table_file import FILLER, SAMPLE_ROWS, Batch, Part, is_totals
from oddsaudit.memory import reuse_memory
from oddsaudit.stats.arrays import Floats, Ints

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SEPARATORS = ",;\t|"
_BLOCK = 100_000  # characters, few enough to stay in the cache
_LARGE_BLOCK = 2_000_000  # enough for threads to work side by side, and to reduce each column at once
_LEADING_COMMENTS = re.compile(r"\A(?:#.*\n)*")
_WIDE = re.compile(r"[^,;\t|\n]{0,40}(?:[,;\t|][^,;\t|\n]{1,40}){9}")

type _Cut = tuple[str, list[Packed | list[str]] | None, int]
"""A block; and if its lines are regular, its columns and the number of its rows."""


class TextFile(Part):
    def __init__(
        self, name: str, text: str | LargeText, header_row: int | None = None, path: Path | None = None
    ) -> None:
        """`path` is a file that holds just this text."""
        self.name, self.text, self._path = name, text, path
        above = header_row or _LEADING_COMMENTS.findall(text[:_BLOCK])[0].count("\n")
        is_plain = _WIDE.match(text[:1000]) and not above  # ten filled cells are no title
        self.separator, header = self._sniff(
            self._head(6 if is_plain else 2 * SAMPLE_ROWS + above), header_row, above
        )
        super().__init__(name, header)
        last = self.text[-10_000:].rstrip(FILLER + _SEPARATORS + "\n").rpartition("\n")[2]
        label = last.partition(self.separator)[0]
        self.ends_with_totals = is_totals(label) and self._lines_starting(label + self.separator) <= 1
        self.decimal_commas = self.separator != "," and any(
            re.fullmatch(r"[-+]?[\d.]+,\d+", cell.strip()) for row in self.sample for cell in row
        )

    @cached_property
    def sample(self) -> Sequence[Sequence[str]]:
        rows = _first_rows(
            self._head(self.header_row + 2 * SAMPLE_ROWS), self.separator, self.header_row + SAMPLE_ROWS
        )
        return [row for row in rows[self.header_row :] if "".join(row).strip(FILLER)]

    def batches(self, positions: Sequence[int]) -> Iterator[Batch]:
        numbers = self._decimals(positions)
        others = [at for at in positions if at not in numbers]
        for rows, columns in self._text_batches(others or [0]):
            texts = dict(zip(others, columns, strict=False))
            yield (
                rows,
                [numbers[at][rows - self.header_row - 1] if at in numbers else texts[at] for at in positions],
            )

    def top(self, count: int) -> Sequence[Sequence[str]]:
        return _first_rows(self._head(2 * count), self.separator, count)

    def start(self, share: float) -> Part:
        top = copy(self)
        top.text, top._path = self.text[: self.text.find("\n", int(share * len(self.text))) + 1 or None], None
        return top

    def _lines_starting(self, start: str) -> int:
        return sum(("\n" + block).count("\n" + start) for block in self._blocks(self.text))

    def _decimals(self, positions: Sequence[int]) -> dict[int, Floats]:
        """Those of these columns that DuckDB has parsed, with a number for each line below the header."""
        if self._path is None or len(self.text) < decimals.LARGE or self.decimal_commas or self.mend:
            return {}
        rows = _first_rows(self._head(decimals.SAMPLE_ROWS), self.separator, decimals.SAMPLE_ROWS)
        whole = [row for row in rows[self.header_row :] if len(row) == len(self.header)]
        many = [at for at in positions if decimals.are_many([row[at] for row in whole])]
        if not any(len(row[at]) > decimals.SHORT for at in many for row in whole):
            return {}
        found = decimals.parsed(self._path, self.separator, self.header_row, len(self.header), many)
        tail = self.text[-1000:]
        blank = max(len(tail) - len(tail.rstrip("\n")) - 1, 0)
        lines = sum(block.count("\n") for block in self._blocks(self.text)) - blank - self.header_row
        return {
            at: values
            for at, values in found.items()
            if len(values) == lines and decimals.keeps_its_kind(values)
        }

    def _text_batches(self, positions: list[int]) -> Iterator[Batch]:
        *top, rest = (first := next(self._blocks(self.text))).split("\n", self.header_row)
        is_simple = not any(line.count('"') % 2 for line in top)  # each of these lines is a row
        start = self.text.find("\n", _BLOCK) + 1 or len(self.text)
        opening = self._cut(rest, positions) if is_simple else (first, None, 0)
        cuts = chain([opening], self._cuts(start, positions))
        first_row = self.header_row + 1 if is_simple else 1
        splitter = Splitter((block for block, _, _ in cuts), self.separator, len(self.header))
        for block, columns, count in cuts:
            if columns and first_row > self.header_row:
                yield np.arange(first_row, first_row := first_row + count), columns
                continue
            try:
                for rows in splitter.rows_from(block):
                    above = max(self.header_row + 1 - first_row, 0)
                    if rows[above:]:
                        yield self.pick(rows[above:], first_row + above, positions)
                    first_row += len(rows)
            except csv.Error as error:
                raise self._malformed(error, first_row) from None

    def _cuts(self, start: int, positions: list[int]) -> Iterator[_Cut]:
        """A large block with an odd line is cut again in small ones, so that few lines go the slow way."""

        def cut(block: str) -> list[_Cut]:
            _, columns, count = self._cut(block, positions)
            if not columns:
                return [self._cut(small, positions) for small in self._blocks(block)]
            return [
                (block, [each.reduced() if isinstance(each, Packed) else each for each in columns], count)
            ]

        if len(self.text) < 2 * _LARGE_BLOCK:
            return (self._cut(block, positions) for block in self._blocks(self.text, start))
        reuse_memory()
        return chain.from_iterable(parallel.ahead(cut, self._pieces(self.text, start, _LARGE_BLOCK)))

    def _cut(self, block: str, positions: list[int]) -> _Cut:
        """No columns if a row may need mending, hold too long a cell or be the header again."""
        if not block or (self.lacks_first and 0 in positions):
            return block, None, 0
        raw = block.encode()
        own = [at - self.lacks_first for at in positions]
        places = cell_places(raw, self.separator, len(self.header) - self.lacks_first, [0, *own])
        if places is None or np.diff(places[0][0], append=len(raw)).max() > limits.CELL_LENGTH:
            return block, None, 0
        starts, lengths = places
        if self._may_hold_header(raw, starts[0] + lengths[0]):
            return block, None, 0
        return block, pack(raw, starts[1:], lengths[1:]), starts.shape[1]

    def _may_hold_header(self, raw: bytes, ends: Ints) -> bool:
        """`ends` are those of each line's first cell, whose last bytes mostly tell without a search."""
        names, signs = (
            [name.strip().encode() for name in self._heading[self.lacks_first :][:3]],
            np.frombuffer(raw, np.uint8),
        )
        for back, sign in enumerate(names[0][:-4:-1], 1):
            if not len(ends := ends[signs.take(ends - back, mode="clip") == sign]):
                return False
        return self.separator.encode().join(names) in raw.replace(b'"', b"")

    def _malformed(self, error: csv.Error, row: int) -> InputError:
        if "limit" in str(error):
            problem = f"a cell is longer than {limits.CELL_LENGTH:,} characters, or a quote is never closed."
        else:
            problem = 'a quote is out of place. Put quotes around the whole cell, and double any " inside it.'
        return InputError(f"{self.name}, row {row}: {problem}")

    def _blocks(self, text: str | LargeText, start: int = 0) -> Iterator[str]:
        """Small pieces, without padding after quotes."""
        pieces = self._pieces(text, start, _BLOCK)
        return (re.sub(r'" +(?=[,;|\t\n])', '"', piece) if '"' in piece else piece for piece in pieces)

    def _pieces(self, text: str | LargeText, start: int, size: int) -> Iterator[str]:
        """The text in pieces that end with a line."""
        while start < len(text):
            end = text.find("\n", start + size) + 1 or len(text)
            if end - start > limits.LINE_LENGTH + size:
                raise InputError(f"{self.name} has a line longer than {limits.LINE_LENGTH:,} characters.")
            block = text[start:end]
            yield block if block.endswith("\n") else block + "\n"
            start = end

    def _head(self, lines: int) -> str:
        return "".join(line + "\n" for line in next(self._blocks(self.text)).split("\n", lines)[:-1])

    def _sniff(self, head: str, chosen: int | None, above: int) -> tuple[str, Header]:
        """The separator that makes the most rows as wide as the header, and the header."""
        readings = []
        for separator in filter(head.__contains__, _SEPARATORS):
            rows = _first_rows(head, separator, SAMPLE_ROWS + above)
            if header := find_header(rows, chosen):
                width = len(header.levels[0])
                even = sum(len(row) == width for row in rows[header.end - 1 :])
                readings.append(((even, width), separator, header))
        if chosen and not readings:
            raise InputError(f"{self.name}: row {chosen} holds no column names.", option="header_row")
        if not readings:
            raise InputError(
                f"{self.name} holds no table. It needs a row of column names, separated by commas, "
                "semicolons, tabs or pipes, and below it at least a price and a result."
            )
        return max(readings, key=lambda reading: reading[0])[1:]


def _first_rows(text: str, separator: str, most: int) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):  # reported with its row when the columns are read
        rows.extend(islice(chain.from_iterable(Splitter([text], separator)), most))
    return rows


def decode(name: str, content: bytes) -> str:
    from charset_normalizer import from_bytes

    # Tables do not look like prose, so nothing is rejected as messy: the first encoding that fits is right.
    fits = from_bytes(content, steps=1, chunk_size=64, threshold=100, cp_isolation=_ENCODINGS)
    text = str(min(fits, key=lambda fit: _ENCODINGS.index(fit.encoding))) if fits else None
    if text is None or text.count("\0", 0, 1000) > 10:
        raise InputError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV in UTF-8.")
    if not text or text.isspace():
        raise InputError(f"{name} is empty.")
    if text[:100].lstrip().startswith(("<!", "<?", "<html", "<svg")):
        raise InputError(f"{name} holds a web page or other markup, not a table.")
    text = text.replace("\0", "") if "\0" in text else text  # the padding of fixed-width exports
    return with_plain_breaks(text.lstrip("\ufeff"))
