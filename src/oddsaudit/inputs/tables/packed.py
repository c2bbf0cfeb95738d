"""Short cells as 64-bit words, so that equal ones are found without making a string of each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from oddsaudit.stats.arrays import Ints

LONGEST = 32  # bytes in a cell
_MASKS = np.array([(1 << 8 * length) - 1 for length in range(9)], np.uint64)
_ODD = 0x9E3779B97F4A7C15  # multiplying by it mixes every bit into the top ones


@dataclass(frozen=True, eq=False)
class Packed:
    """(W, n): the UTF-8 bytes of n cells, eight to a word, padded with zeros.

    >>> (cells,) = pack(b"Yes,No,Yes,", np.array([[0, 4, 7]]), np.array([[3, 2, 3]]))
    >>> texts, codes = cells.distinct()
    >>> texts, codes.tolist()
    (['Yes', 'No'], [0, 1, 0])
    """

    words: NDArray[np.uint64]

    def __len__(self) -> int:
        return len(self.words[0])

    def __iter__(self) -> Iterator[str]:
        texts, places = self.distinct()
        return map(texts.__getitem__, places.tolist())

    @classmethod
    def joined(cls, pieces: Sequence[Packed]) -> Packed:
        words = np.zeros((max(len(piece.words) for piece in pieces), sum(map(len, pieces))), np.uint64)
        first = 0
        for piece in pieces:
            words[: len(piece.words), first : first + len(piece)] = piece.words
            first += len(piece)
        return cls(words)

    def distinct(self) -> tuple[list[str], Ints]:
        """The different cells in order of appearance, and each row's place among them."""
        first = _first_equal(self.words)
        rows = np.flatnonzero(first == np.arange(len(first)))
        place = np.empty(len(first), np.intp)
        place[rows] = np.arange(len(rows))
        cells = np.ascontiguousarray(self.words[:, rows].T).view(f"S{8 * len(self.words)}").ravel()
        return b"\0".join(cells.tolist()).decode().split("\0"), place.take(first)


def pack(raw: bytes, starts: Ints, lengths: Ints) -> list[Packed | list[str]]:
    """The columns of cells at these (columns, rows) places. One with a long cell comes as strings."""
    eights = np.ndarray(
        len(raw) + LONGEST, "<u8", raw + bytes(LONGEST + 7), strides=(1,)
    )  # from each byte on
    heads = eights[starts] & _MASKS.take(lengths, mode="clip")

    def column(at: int, longest: int) -> Packed | list[str]:
        if longest <= 8:
            return Packed(heads[at : at + 1].copy())
        if longest > LONGEST:
            places = zip(starts[at].tolist(), (starts[at] + lengths[at]).tolist(), strict=True)
            return [raw[start:end].decode() for start, end in places]
        skipped = np.arange(0, longest, 8)[:, None]
        return Packed(eights[starts[at] + skipped] & _MASKS.take(lengths[at] - skipped, mode="clip"))

    return [column(at, longest) for at, longest in enumerate(lengths.max(axis=1).tolist())]


def _first_equal(words: NDArray[np.uint64]) -> Ints:
    """For each cell, the first one that equals it. Cells that lose their slot in the hash table try again."""
    first = np.empty(words.shape[1], np.intp)
    rows = np.arange(len(first))
    for attempt in count(1):
        bits, factor = len(rows).bit_length() + 1, np.uint64(pow(_ODD, attempt, 1 << 64))
        hashes = words[0] * factor
        for word in words[1:]:
            hashes = (hashes ^ (hashes >> 32) ^ word) * factor
        slots = (hashes >> 64 - bits).astype(np.intp)
        table = np.empty(1 << bits, np.intp)
        table[slots[::-1]] = np.arange(len(rows) - 1, -1, -1)  # the last to be written stays
        found = table.take(slots)
        first[rows] = rows.take(found)
        others = np.flatnonzero((words.take(found, axis=1) != words).any(axis=0))
        if not len(others):
            break
        rows, words = rows[others], words[:, others]
    return first
