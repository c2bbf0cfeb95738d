"""The cells of a column, stored so that a value that repeats is interpreted once."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from oddsaudit.inputs.names import MISSING, cell_text, fold, tidy_all
from oddsaudit.inputs.tables.packed import Packed
from oddsaudit.stats.arrays import Floats, Ints

TEXT = np.dtypes.StringDType()
_BATCH = 1 << 16
_NO_NAME = MISSING - {"na", "none"}  # a region or a category may be called that

Quick = Callable[[list[str]], ArrayLike | None]


@dataclass(frozen=True, eq=False)
class Cells:
    """Row `i` holds `values[codes[i]]`. Values are text, or the numbers or times of a typed file."""

    values: NDArray[Any]
    codes: NDArray[np.int32 | np.intp]

    @property
    def is_text(self) -> bool:
        return self.values.dtype.kind == "T"

    def batches(self) -> Iterator[list[str]]:
        """`values` as text, a few thousand at a time."""
        for start in range(0, len(self.values), 4096):
            batch = self.values[start : start + 4096]
            if batch.dtype.kind == "M":
                batch = np.datetime_as_string(batch, unit="auto")
            yield batch.tolist() if self.is_text else list(map(cell_text, batch.tolist()))

    def texts(self) -> Iterator[str]:
        return chain.from_iterable(self.batches())

    def text(self, row: int) -> str:
        return next(Cells(self.values[self.codes[row : row + 1]], self.codes).texts())

    def compact(self) -> Cells:
        """The same cells, with typed values stored once each."""
        if self.is_text:
            return self
        values, codes = np.unique(self.values, return_inverse=True)
        return Cells(values, codes[self.codes])

    def each(self, parse: Callable[[str], float], quick: Quick = lambda _: None) -> Floats:
        """`parse` of every row's text, called once for each value, unless `quick` can take a whole batch."""
        cells = self.compact()
        parsed = (
            list(map(parse, batch)) if (found := quick(batch)) is None else found for batch in cells.batches()
        )
        return np.concatenate([np.empty(0), *(np.asarray(batch, float) for batch in parsed)])[cells.codes]

    def may_repeat(self) -> bool:
        """False if every row has a value of its own. Far lighter than `categories` on millions of ids."""
        if len(self.values) < len(self.codes):
            return True
        if not self.is_text:
            ordered = np.sort(self.values)
            return bool((ordered[1:] == ordered[:-1]).any())
        keys = map(fold, chain.from_iterable(map(tidy_all, self.batches())))
        return not np.diff(np.sort(np.fromiter(map(hash, keys), np.int64, len(self.values)))).all()

    def categories(self, *, fold_case: bool = True) -> tuple[Ints, list[str]]:
        """Number the different values from 0, with -1 for none, and give the first spelling of each."""
        if self.values.dtype.kind in "iu":
            values, codes = np.unique(self.values, return_inverse=True)
            return codes[self.codes], list(map(str, values.tolist()))
        cells = self.compact()
        spellings = list(chain.from_iterable(map(tidy_all, cells.batches())))
        numbers: defaultdict[str, int] = defaultdict(count().__next__, dict.fromkeys(_NO_NAME, -1))
        keys = map(fold, spellings) if fold_case else spellings
        codes = np.fromiter(map(numbers.__getitem__, keys), np.intp, len(spellings))
        is_first = np.diff(np.maximum.accumulate(codes), prepend=-1) > 0
        return codes[cells.codes], np.array(spellings, dtype=object)[is_first].tolist()


class Collector:
    """Gathers one column from batches of rows, and from several files."""

    def __init__(self) -> None:
        self._values: list[NDArray[Any]] = []
        self._codes: list[NDArray[np.integer] | range] = []
        self._stored = self._looked_up = self._waiting_rows = 0
        self._few_repeat = False
        self._seen: defaultdict[object, int] = defaultdict(count().__next__)
        self._waiting: list[tuple[int, Packed]] = []
        """Packed cells, which are told apart many batches at a time, and their places in `_codes`."""

    def add(self, cells: Sequence[object] | NDArray[Any] | Packed) -> None:
        if isinstance(cells, Packed):
            self._waiting.append((len(self._codes), cells))
            self._codes.append(range(0))
            self._waiting_rows += len(cells)
            if self._waiting_rows > 2 * _BATCH:
                self._unpack()
        elif isinstance(cells, np.ndarray) and cells.dtype.kind in "fiuM":
            self._codes.append(self._appended(cells))
        else:
            every = cells.tolist() if isinstance(cells, np.ndarray) else cells
            batches = (every[start : start + _BATCH] for start in range(0, len(every), _BATCH))
            self._codes += [self._coded(batch, len(batch)) for batch in batches]

    def add_blanks(self, rows: int) -> None:
        self._codes.append(np.full(rows, self._stored + self._seen[""]))

    def finish(self) -> Cells:
        self._unpack()
        self._flush()
        codes, first = np.empty(sum(map(len, self._codes)), np.int32), 0
        for piece in self._codes:
            codes[first : (first := first + len(piece))] = _as_array(piece)
        chunks = self._values or [np.empty(0, TEXT)]
        if len({chunk.dtype.kind for chunk in chunks}) > 1:
            chunks = [np.array(list(Cells(chunk, codes).texts()), TEXT) for chunk in chunks]
        return Cells(chunks[0] if len(chunks) == 1 else np.concatenate(chunks), codes)

    def _unpack(self) -> None:
        if self._waiting:
            texts, places = Packed.joined([cells for _, cells in self._waiting]).distinct()
            known = _as_array(self._coded(texts, len(places)))
            codes, first = known.astype(np.min_scalar_type(known.max())).take(places), 0
            for at, cells in self._waiting:
                self._codes[at] = codes[first : (first := first + len(cells))]
            self._waiting, self._waiting_rows = [], 0

    def _coded(self, cells: Sequence[object], rows: int) -> Ints | range:
        """The places in `values` of cells that stand for so many rows."""
        if self._few_repeat:
            return self._appended(_as_text(cells))
        try:
            codes = np.fromiter(map(self._seen.__getitem__, cells), np.intp, len(cells)) + self._stored
        except TypeError:  # a frame's cell may hold a list
            return self._coded(list(map(cell_text, cells)), rows)
        self._looked_up += rows
        if len(self._seen) > _BATCH:  # a large dictionary is slow
            self._few_repeat = len(self._seen) > 0.9 * self._looked_up
            self._flush()
        return codes

    def _appended(self, values: NDArray[Any]) -> range:
        self._flush()
        self._store(values)
        return range(self._stored - len(values), self._stored)

    def _flush(self) -> None:
        if self._seen:
            self._store(_as_text(list(self._seen)))
            self._seen = defaultdict(count().__next__)

    def _store(self, values: NDArray[Any]) -> None:
        self._values.append(values)
        self._stored += len(values)


def _as_array(codes: NDArray[np.integer] | range) -> NDArray[np.integer]:
    return np.arange(codes.start, codes.stop) if isinstance(codes, range) else codes


def _as_text(cells: Sequence[object]) -> NDArray[Any]:
    texts = cells if set(map(type, cells)) == {str} else list(map(cell_text, cells))
    try:
        return np.array(texts, TEXT)
    except UnicodeEncodeError:  # a frame can hold bytes that were never decoded
        return np.array([str(text).encode(errors="backslashreplace").decode() for text in texts], TEXT)
