"""The cells of a column, stored so that a value that repeats is interpreted once."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from oddsaudit.inputs.names import MISSING, cell_text, fold, tidy, tidy_all, value_key
from oddsaudit.inputs.tables import packed
from oddsaudit.stats.arrays import Bools, Floats, Ints

TEXT = np.dtypes.StringDType()
_NO_NAME = MISSING - {"na", "none"}  # a region or a category may be called that

Quick = Callable[[list[str]], ArrayLike | None]


@dataclass(frozen=True, eq=False)
class Cells:
    """Row `i` holds `values[codes[i]]`. Values are text, or the numbers or times of a typed file.

    Thousands of different short texts are held as padded bytes.
    """

    values: NDArray[Any]
    codes: NDArray[np.int32 | np.intp]

    @property
    def is_text(self) -> bool:
        return self.values.dtype.kind in "TS"

    @property
    def is_packed(self) -> bool:
        return self.values.dtype.kind == "S"

    def batches(self) -> Iterator[list[str]]:
        """`values` as text, a few thousand at a time."""
        for start in range(0, len(self.values), 4096):
            batch = self.values[start : start + 4096]
            if batch.dtype.kind == "M":
                batch = np.datetime_as_string(batch, unit="auto")
            if self.is_packed:
                yield packed.decoded(batch)
            else:
                yield batch.tolist() if self.is_text else list(map(cell_text, batch.tolist()))

    def texts(self) -> Iterator[str]:
        return chain.from_iterable(self.batches())

    def text(self, row: int) -> str:
        return next(Cells(self.values[self.codes[row : row + 1]], self.codes).texts())

    def at(self, rows: Ints | slice) -> NDArray[Any] | packed.Packed:
        """These rows' cells, as a `Collector` takes them."""
        cells = self.values[self.codes[rows]]
        return packed.Packed(cells) if self.is_packed else cells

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
        return np.concatenate([np.empty(0), *(np.asarray(batch, float) for batch in parsed)]).take(
            cells.codes
        )

    def matches(self, fits: Callable[[str], object]) -> Bools:
        """The rows whose text `fits`, which is called once for each value."""
        cells = self.compact()
        return cells.spread(np.fromiter(map(fits, cells.texts()), bool, len(cells.values)))

    def spread(self, marked: Bools) -> Bools:
        """The rows that hold a marked value."""
        return marked.take(self.codes) if marked.any() else np.zeros(len(self.codes), dtype=bool)

    def value_keys(self) -> NDArray[Any]:
        """`value_key` of each of `values`, as text or as padded bytes."""
        if self.is_packed:
            return packed.respelt(self.values, value_key, lower=True)
        return np.array(list(map(value_key, self.texts())), TEXT)

    def may_repeat(self) -> bool:
        """False if every row has a value of its own. Far lighter than `identities` on millions of ids."""
        if len(self.values) < len(self.codes):
            return True
        if self.is_packed:
            keys = np.concatenate([packed.hashes(_names(piece)) for piece in packed.in_pieces(self.values)])
        elif self.is_text:
            names = map(fold, chain.from_iterable(map(tidy_all, self.batches())))
            keys = np.fromiter(map(hash, names), np.int64, len(self.values))
        else:
            keys = self.values.copy()
        keys.sort()
        return bool((keys[1:] == keys[:-1]).any())

    def identities(self, *, fold_case: bool = True) -> Ints:
        """The numbers of `categories`, with no Python object for each of a million ids."""
        if self.is_packed:
            return _numbered(_names(self.values, fold_case))[1].take(self.codes)
        if self.values.dtype.kind in "fiu":
            values, codes = np.unique(self.values, return_inverse=True)
            return np.where(np.isnan(values), -1, np.arange(len(values))).take(codes).take(self.codes)
        return self.categories(fold_case=fold_case)[0]

    def categories(self, *, fold_case: bool = True) -> tuple[Ints, list[str]]:
        """Number the different values from 0, with -1 for none, and give the first spelling of each."""
        if self.is_packed:
            firsts, codes = _numbered(_names(self.values, fold_case))
            return codes.take(self.codes), tidy_all(packed.decoded(self.values.take(firsts)))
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


def _names(cells: packed.Padded, fold_case: bool = True) -> packed.Padded:
    return packed.respelt(cells, (lambda cell: fold(tidy(cell))) if fold_case else tidy, lower=fold_case)


def _numbered(names: packed.Padded) -> tuple[Ints, Ints]:
    """As `packed.distinct`, with -1 for no name."""
    firsts, codes = packed.distinct(names)
    short = np.flatnonzero(packed.as_bytes(names)[firsts, max(map(len, _NO_NAME))] == 0)
    is_name = np.ones(len(firsts), dtype=bool)
    is_name[short] = ~np.isin(names[firsts[short]], [name.encode() for name in _NO_NAME])
    if is_name.all():
        return firsts, codes
    return firsts[is_name], np.where(is_name, np.cumsum(is_name) - 1, -1).take(codes)
