"""Text files with commas, semicolons, tabs or pipes between the cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from oddsaudit.errors import InputError
from oddsaudit.inputs import limits
from oddsaudit.inputs.tables.header import Header, find_header
from oddsaudit.inputs.tables.quoting import Splitter
from oddsaudit.inputs.tables.table_file import FILLER, SAMPLE_ROWS, Batch, Part, is_totals
from oddsaudit.stats.arrays import Ints

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SEPARATORS = ",;\t|"
_BLOCK = 100_000  # characters: few enough to stay in the cache, and for no cell to be too long
_WIDE = re.compile(r"[^,;\t|\n]{0,40}(?:[,;\t|][^,;\t|\n]{1,40}){9}")


class TextFile(Part):
    def __init__(self, name: str, text: str, header_row: int | None = None) -> None:
        self.name, self.text = name, text
        is_plain = _WIDE.match(text) and not header_row  # ten filled cells are no title
        self.separator, header = self._sniff(
            self._head(6 if is_plain else 2 * SAMPLE_ROWS + (header_row or 0)), header_row
        )
        super().__init__(name, header)
        last = self.text[-10_000:].rstrip(FILLER + _SEPARATORS + "\n").rpartition("\n")[2]
        label = last.partition(self.separator)[0]
        self.ends_with_totals = is_totals(label) and self.text.count(f"\n{label}{self.separator}") <= 1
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
        if '"' in self.text:  # a quoted cell may span lines
            yield from self._parsed(self._blocks(), 1, positions, skip=self.header_row)
            return
        first_row = self.header_row + 1
        for index, text in enumerate(self._blocks()):
            block = text if index else "".join(text.split("\n", self.header_row)[self.header_row :])
            raw = np.frombuffer(block.encode(), np.uint8)
            breaks = raw == ord("\n")
            rows, ends = np.count_nonzero(breaks), np.flatnonzero(breaks | (raw == ord(self.separator)))
            if block and len(ends) == rows * len(self.header) and self._is_regular(block, raw, ends):
                yield np.arange(first_row, first_row + rows), self._split(block, raw, ends, positions)
            else:
                yield from self._parsed([block], first_row, positions)
            first_row += int(rows)

    def _is_regular(self, block: str, raw: NDArray[np.uint8], ends: Ints) -> bool:
        """Whether every line has a cell under each name, and none is empty or the header again.

        `ends` are the places, in the block's bytes `raw`, of the separator or line end after each cell.
        """
        lasts = ends[len(self.header) - 1 :: len(self.header)]
        is_even = (raw[lasts] == ord("\n")).all()
        if (
            not is_even
            or len(block) > limits.CELL_LENGTH
            or self.separator.join(map(str.strip, self._heading[:3])) in block
        ):
            return False
        filler = (FILLER + self.separator).encode()
        firsts = raw[np.append(0, lasts[:-1] + 1)].tobytes()
        may_be_empty = len(firsts.translate(None, filler)) < len(firsts)
        return not may_be_empty or b"\n\n" not in b"\n" + raw.tobytes().translate(None, filler)

    def _split(
        self, block: str, raw: NDArray[np.uint8], ends: Ints, positions: Sequence[int]
    ) -> list[list[str]]:
        """Several times faster than `csv`, which makes a list of each row and a string of each cell."""
        width = len(self.header)
        if width > 2 * len(positions):  # cut out the cells that are wanted, and make strings of those alone
            wanted = (np.arange(0, len(ends), width)[:, None] + positions).ravel()
            starts = np.where(wanted > 0, ends[wanted - 1] + 1, 0)
            lengths = ends[wanted] + 1 - starts
            offsets = np.repeat(starts + lengths - lengths.cumsum(), lengths)
            block = raw[offsets + np.arange(len(offsets))].tobytes().decode()
            width, positions = len(positions), range(len(positions))
        cells = block[:-1].replace("\n", self.separator).split(self.separator)
        return [cells[at::width] for at in positions]

    def _parsed(
        self, blocks: Iterable[str], first_row: int, positions: Sequence[int], skip: int = 0
    ) -> Iterator[Batch]:
        try:
            for rows in Splitter(blocks, self.separator):
                above = max(skip + 1 - first_row, 0)
                if rows[above:]:
                    yield self.pick(rows[above:], first_row + above, positions)
                first_row += len(rows)
        except csv.Error as error:
            raise self._malformed(error, first_row) from None

    def _malformed(self, error: csv.Error, row: int) -> InputError:
        if "limit" in str(error):
            problem = f"a cell is longer than {limits.CELL_LENGTH:,} characters, or a quote is never closed."
        else:
            problem = 'a quote is out of place. Put quotes around the whole cell, and double any " inside it.'
        return InputError(f"{self.name}, row {row}: {problem}")

    def _blocks(self) -> Iterator[str]:
        """The text in pieces that end with a line."""
        start = 0
        while start < len(self.text):
            end = self.text.find("\n", start + _BLOCK) + 1 or len(self.text)
            if end - start > limits.LINE_LENGTH + _BLOCK:
                raise InputError(f"{self.name} has a line longer than {limits.LINE_LENGTH:,} characters.")
            block = self.text[start:end].removesuffix("\n") + "\n"
            yield re.sub(r'" +(?=[,;|\t\n])', '"', block) if '"' in block else block  # padding after quotes
            start = end

    def _head(self, lines: int) -> str:
        return "".join(line + "\n" for line in next(self._blocks()).split("\n", lines)[:-1])

    def _sniff(self, head: str, chosen: int | None) -> tuple[str, Header]:
        """The separator that makes the most rows as wide as the header, and the header."""
        readings = []
        for separator in filter(head.__contains__, _SEPARATORS):
            rows = _first_rows(head, separator, SAMPLE_ROWS + (chosen or 0))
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
    if text[:100].lstrip().startswith(("<!", "<?", "<html")):
        raise InputError(f"{name} holds a web page or other markup, not a table.")
    text = text.replace("\0", "") if "\0" in text else text  # the padding of fixed-width exports
    return io.IncrementalNewlineDecoder(None, True).decode(text.lstrip("\ufeff"), True)
