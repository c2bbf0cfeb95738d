"""Cells as UTF-8 bytes of one width, padded with zeros, so that millions are handled without a string for each."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, reduce
from itertools import count

import numpy as np
from numpy.typing import NDArray

from oddsaudit.stats.arrays import Bools, Ints

type Padded = NDArray[np.bytes_]
type Bytes = NDArray[np.uint8]
type Words = NDArray[np.uint64]

LONGEST = 128  # bytes in a cell
_TRIED = 1024  # cells
_ODD = 0x9E3779B97F4A7C15  # multiplying by it mixes every bit into the top ones
_CACHED = 1 << 19  # bytes that are worked on at a time


@dataclass(frozen=True, eq=False)
class Packed:
    """Row `i` holds `cells[places[i]]`, or without places, `cells[i]`.

    >>> (column,) = pack(b"Yes,No,Yes,", np.array([[0, 4, 7]]), np.array([[3, 2, 3]]))
    >>> decoded(column.reduced().cells), column.reduced().places.tolist()
    (['Yes', 'No'], [0, 1, 0])
    """

    cells: Padded
    places: NDArray[np.integer] | None = None

    def __iter__(self) -> Iterator[str]:
        return iter(decoded(self.cells if self.places is None else self.cells.take(self.places)))

    def reduced(self) -> Packed:
        """With each different cell once, unless they start like ids."""
        if len(self.cells) > 4 * _TRIED:
            head = self.cells.take(distinct(self.cells[:_TRIED])[0])
            if len(head) == _TRIED:
                return self
            if len(head) < _TRIED // 8 and (known := _looked_up(self.cells, head)) is not None:
                return Packed(head, known)
        rows, places = distinct(self.cells)
        if len(rows) == len(places):
            return self
        return Packed(self.cells.take(rows), places.astype(np.min_scalar_type(len(rows))))


def pack(raw: bytes, starts: Ints, lengths: Ints) -> list[Packed | list[str]]:
    """The columns of cells at these (columns, rows) places. One with a long cell comes as strings."""
    raw += bytes(LONGEST)

    def cut(starts: Ints, lengths: Ints, words: int) -> Padded:
        from_each_byte = np.ndarray(len(raw) - LONGEST + 1, f"S{8 * words}", raw, strides=(1,))
        cells: Padded = from_each_byte[starts.ravel()]
        as_words = _words(cells)
        as_words &= _masks(words).take(lengths.ravel(), axis=0)
        return cells.reshape(starts.shape)

    longest = lengths.max(axis=1)
    short = iter(cut(starts[longest <= 8], lengths[longest <= 8], 1))  # together, as a file may have hundreds

    def column(at: int, size: int) -> Packed | list[str]:
        if size <= LONGEST:
            return Packed(next(short) if size <= 8 else cut(starts[at], lengths[at], -(-size // 8)))
        places = zip(starts[at].tolist(), (starts[at] + lengths[at]).tolist(), strict=True)
        return [raw[start:end].decode() for start, end in places]

    return [column(at, size) for at, size in enumerate(longest.tolist())]


def encoded(texts: list[str]) -> Padded | None:
    """None if there is none, or one is too long or holds a zero."""
    raw = "\0".join([*texts, ""]).encode(errors="backslashreplace")
    ends = np.flatnonzero(np.frombuffer(raw, np.uint8) == 0)
    lengths = np.diff(ends, prepend=-1) - 1
    if not texts or len(ends) != len(texts) or lengths.max() > LONGEST:
        return None
    (column,) = pack(raw, (ends - lengths)[None], lengths[None])
    return column.cells if isinstance(column, Packed) else None


def decoded(cells: Padded) -> list[str]:
    return b"\0".join(cells.tolist()).decode().split("\0") if len(cells) else []


def as_bytes(cells: Padded) -> Bytes:
    """A view with a row for each cell."""
    return cells.view(np.uint8).reshape(len(cells), cells.itemsize)


def in_pieces(cells: Padded) -> Iterator[Padded]:
    step = _CACHED // cells.itemsize
    return (cells[start : start + step] for start in range(0, len(cells) or 1, step))


def distinct(cells: Padded) -> tuple[Ints, Ints]:
    """Where each different cell first appears, and each cell's place among those."""
    first = _first_equal(cells)
    rows = np.flatnonzero(first == np.arange(len(first)))
    place = np.empty(len(first), np.intp)
    place[rows] = np.arange(len(rows))
    return rows, place.take(first)


def hashes(cells: Padded, attempt: int = 1) -> Words:
    """Equal for equal cells, however they are padded."""

    def of(piece: Padded) -> Words:
        words = _words(piece)
        mixed, factors = words >> 29, _factors(words.shape[1], attempt)
        mixed ^= words
        if len(factors) > 4:  # a product of matrices is slow for short rows
            return np.matvec(mixed, factors)
        found: Words = mixed[:, 0] * factors[0]
        for word, factor in zip(mixed.T[1:], factors[1:], strict=True):
            found += word * factor
        return found

    return of(cells) if cells.nbytes <= _CACHED else np.concatenate(list(map(of, in_pieces(cells))))


def respelt(cells: Padded, spell: Callable[[str], str], *, lower: bool) -> Padded:
    """`spell` of each. It is called only for cells that `tidy` or `fold` might do more to than `lower` them."""
    is_odd = np.concatenate(list(map(_may_be_untidy, in_pieces(cells))))
    if is_odd.any() and ((bare := np.strings.strip(cells, b" ")) != cells).any():
        return respelt(bare, spell, lower=lower)
    odd = np.flatnonzero(is_odd)
    spelt = np.array([spell(cell).encode() for cell in decoded(cells[odd])], np.bytes_)
    found = cells.astype(f"S{max(cells.itemsize, spelt.itemsize, 8)}")
    for piece in map(as_bytes, in_pieces(found)) if lower else ():
        piece |= (piece - ord("A") < 26).view(np.uint8) * np.uint8(ord("a") - ord("A"))
    found[odd] = spelt
    return found


def _may_be_untidy(cells: Padded) -> Bools:
    """Other than printable ASCII, with spaces that are not single and inner, or ending in ".", ".0" or ",0"."""
    width = cells.itemsize + 2
    flat = cells.astype(f"S{width}").view(np.uint8)
    this, next_ = flat[:-2], flat[1:-1]
    is_space = this == ord(" ")
    odd = (this > 126) | (this - 1 < 31) | (is_space & (next_ <= ord(" ")))
    odd |= (this | 2 == ord(".")) & ((next_ == 0) | ((next_ == ord("0")) & (flat[2:] == 0)))
    found: Bools = is_space[::width].copy()
    found[np.flatnonzero(odd) // width] = True
    return found


def _words(cells: Padded) -> Words:
    width = -(-cells.itemsize // 8)
    return cells.astype(f"S{8 * width}", copy=False).view("<u8").reshape(len(cells), width)


@cache
def _masks(words: int) -> Words:
    """For each length, ones in that many bytes."""
    return _words(np.array([b"\xff" * length for length in range(8 * words + 1)]))


@cache
def _factors(words: int, attempt: int) -> Words:
    return np.array([pow(_ODD, attempt * LONGEST + word, 1 << 64) for word in range(words)], np.uint64)


def _slots(cells: Padded, bits: int, attempt: int = 1) -> Ints:
    slots = hashes(cells, attempt)
    slots >>= 64 - bits
    return slots.view(np.int64).astype(np.intp, copy=False)


def _looked_up(cells: Padded, known: Padded) -> NDArray[np.uint8] | None:
    """Each cell's place among a few known ones. None if one is not there, or has lost its slot."""
    table = np.zeros(1 << 16, np.uint8)
    table[_slots(known, 16)] = np.arange(len(known))
    places = table.take(_slots(cells, 16))
    return places if known.take(places).tobytes() == cells.tobytes() else None


def _first_equal(cells: Padded) -> Ints:
    """For each cell, the first one that equals it. Cells that lose their slot in the hash table try again."""
    first = rows = np.arange(len(cells))
    for attempt in count(1):
        bits = len(rows).bit_length() + 1
        slots, table = _slots(cells, bits, attempt), np.empty(1 << bits, np.int32)
        table[slots[::-1].copy()] = np.arange(len(rows) - 1, -1, -1, dtype=np.int32)  # the last written stays
        found = table.take(slots).astype(np.intp)
        if attempt == 1:
            first = found
        else:
            first[rows] = rows.take(found)
        if not len(lost := _differing(_words(cells), found)):
            break
        rows, cells = rows.take(lost), cells.take(lost)
    return first


def _differing(words: Words, others: Ints) -> Ints:
    """The rows that are not equal to the row that `others` names."""
    width, found = words.shape[1], []
    for start in range(0, len(words) or 1, step := _CACHED // 8 // width):
        unequal = words.take(others[start : start + step], axis=0) != words[start : start + step]
        found.append(start + np.flatnonzero(reduce(np.logical_or, unequal.T) if unequal.any() else []))
    return np.concatenate(found)
