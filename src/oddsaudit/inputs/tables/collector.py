"""Gathering the cells of a column."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsaudit.inputs.names import cell_text
from oddsaudit.inputs.tables import packed
from oddsaudit.inputs.tables.cells import TEXT, Cells
from oddsaudit.inputs.tables.packed import Packed, Padded
from oddsaudit.stats.arrays import Ints

MANY = 4096  # different texts, from which they are kept as bytes
_BATCH = 1 << 16
_MOST_PADDING = 4  # times the size, where a few long cells would widen all

type _Piece = tuple[range, NDArray[np.integer] | None]
"""Some rows: a stretch of the values, and each row's place in it. None is one row for each."""


class Collector:
    """Gathers one column from batches of rows, and from several files."""

    def __init__(self) -> None:
        self._values: list[NDArray[Any]] = []
        self._pieces: list[_Piece] = []
        self._stored = self._looked_up = 0
        self._few_repeat = False
        self._seen: defaultdict[object, int] = defaultdict(count().__next__)

    def add(self, cells: Sequence[object] | NDArray[Any] | Packed) -> None:
        if isinstance(cells, Packed):
            self._append(cells.cells, cells.places)
        elif isinstance(cells, np.ndarray) and cells.dtype.kind in "fiuM":
            self._append(cells)
        else:
            every = cells.tolist() if isinstance(cells, np.ndarray) else cells
            for start in range(0, len(every), _BATCH):
                self._look_up(every[start : start + _BATCH])

    def add_blanks(self, rows: int) -> None:
        self._add_seen(np.full(rows, self._seen[""]))

    def finish(self) -> Cells:
        self._flush()
        values, merged = _merged(self._values or [np.empty(0, TEXT)])
        self._values.clear()
        rows_in = [len(stretch if places is None else places) for stretch, places in self._pieces]
        codes, first = np.empty(sum(rows_in), np.int32), 0
        for (stretch, places), size in zip(self._pieces, rows_in, strict=True):
            start, stop = stretch.start, stretch.stop
            own = np.arange(start, stop, dtype=np.int32) if merged is None else merged[start:stop]
            codes[first : (first := first + size)] = own if places is None else own.take(places)
        return Cells(values, codes)

    def _look_up(self, cells: Sequence[object]) -> None:
        if self._few_repeat:
            self._append(_as_text(cells))
            return
        try:
            places = np.fromiter(map(self._seen.__getitem__, cells), np.intp, len(cells))
        except TypeError:  # a frame's cell may hold a list
            self._look_up(list(map(cell_text, cells)))
            return
        self._add_seen(places)
        self._looked_up += len(cells)
        if len(self._seen) > _BATCH:  # a large dictionary is slow
            self._few_repeat = len(self._seen) > 0.9 * self._looked_up
            self._flush()

    def _add_seen(self, places: Ints) -> None:
        stretch = range(self._stored, self._stored + len(self._seen))
        self._pieces.append((stretch, places.astype(np.min_scalar_type(len(stretch)))))

    def _append(self, values: NDArray[Any], places: NDArray[np.integer] | None = None) -> None:
        self._flush()
        start = self._stored
        if places is None and self._pieces and self._pieces[-1][1] is None:
            start = self._pieces.pop()[0].start
        self._store(values)
        self._pieces.append((range(start, self._stored), places))

    def _flush(self) -> None:
        if self._seen:
            self._store(_as_text(list(self._seen)))
            self._seen = defaultdict(count().__next__)

    def _store(self, values: NDArray[Any]) -> None:
        self._values.append(values)
        self._stored += len(values)


def rewritten(cells: Cells, change: Callable[[NDArray[Any]], NDArray[Any]]) -> Cells:
    """Text cells after a change to their `values` that makes many of them equal."""
    if not cells.is_packed:
        return Cells(change(cells.values), cells.codes)
    changed = Collector()
    for piece in packed.in_pieces(cells.values):
        changed.add(Packed(change(piece)).reduced())
    found = changed.finish()
    return Cells(found.values, found.codes.take(cells.codes))


def _merged(chunks: list[NDArray[Any]]) -> tuple[NDArray[Any], Ints | None]:
    """The values in one type; and if equal ones were merged, where each of the chunks' values went."""
    kinds = {chunk.dtype.kind for chunk in chunks}
    if len(kinds) == 1 and "S" not in kinds:
        return chunks[0] if len(chunks) == 1 else np.concatenate(chunks), None
    if (cells := _padded(chunks)) is None:
        seen: defaultdict[str, int] = defaultdict(count().__next__)
        places = np.fromiter(map(seen.__getitem__, chain.from_iterable(map(_texts, chunks))), np.intp)
        return np.array(list(seen), TEXT), places
    if len(cells) > _BATCH and len(packed.distinct(cells[:_BATCH])[0]) > 0.98 * _BATCH:
        return cells, None
    rows, places = packed.distinct(cells)
    return cells.take(rows) if len(rows) > MANY else np.array(packed.decoded(cells[rows]), TEXT), places


def _padded(chunks: list[NDArray[Any]]) -> Padded | None:
    padded = (chunk if chunk.dtype.kind == "S" else packed.encoded(_texts(chunk)) for chunk in chunks)
    fitting = [chunk for chunk in padded if chunk is not None]
    if len(fitting) < len(chunks):
        return None
    size = sum(map(len, fitting)) * max(chunk.itemsize for chunk in fitting)
    return np.concatenate(fitting) if size <= _MOST_PADDING * sum(chunk.nbytes for chunk in fitting) else None


def _texts(values: NDArray[Any]) -> list[str]:
    return list(Cells(values, np.empty(0, np.int32)).texts())


def _as_text(cells: Sequence[object]) -> NDArray[Any]:
    texts: Any = cells if set(map(type, cells)) == {str} else list(map(cell_text, cells))
    if len(texts) > MANY and (padded := packed.encoded(texts)) is not None:
        return padded
    try:
        return np.array(texts, TEXT)
    except UnicodeEncodeError:  # a frame can hold bytes that were never decoded
        return np.array([str(text).encode(errors="backslashreplace").decode() for text in texts], TEXT)
