"""Events of any size in flat arrays, so that each statistic is written once for every shape."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsaudit.stats.arrays import Bools, Floats, Ints

_BLOCK = 1 << 16
_SHORT = 1000  # events, up to which the number of calls matters more than their speed
_NARROW = 4  # up to this width, adding columns beats numpy's own reductions


def pick[T: np.generic](values: NDArray[T] | None, positions: Ints | Bools | slice) -> NDArray[T] | None:
    """Index an array that may be absent."""
    return None if values is None else values[positions]


@dataclass(frozen=True, eq=False)
class Fields:
    """How many outcomes each event has. A flat array lists the outcomes of the first event, then the next.

    >>> Fields(np.array([2, 3])).sum(np.array([1.0, 2, 3, 4, 5]))
    array([ 3., 12.])
    """

    sizes: Ints

    @classmethod
    def fixed(cls, events: int, width: int) -> Fields:
        return cls(np.broadcast_to(np.intp(width), events))

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def width(self) -> int | None:
        """The size of every event, or None where sizes vary."""
        sizes = self.sizes[:1] if self.sizes.strides == (0,) else self.sizes
        return int(sizes[0]) if len(sizes) and sizes.min() == sizes.max() else None

    @cached_property
    def starts(self) -> Ints:
        """The flat position of each event's first outcome."""
        if self.width:
            return np.arange(0, self.outcomes, self.width)
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def outcomes(self) -> int:
        """The length of a flat array."""
        return len(self) * self.width if self.width else int(self.sizes.sum())

    def hold(self, positions: Ints) -> bool:
        """Whether each event has an outcome at its one of these positions."""
        low, high = np.minmax(positions)
        return bool(low >= 0 and (high < self.width if self.width else (positions < self.sizes).all()))

    def starts_of(self, events: Ints) -> Ints:
        return events * self.width if self.width else self.starts[events]

    def firsts(self, flat: NDArray[Any]) -> NDArray[Any]:
        """The value of each event's first outcome."""
        return flat[:: self.width] if self.width else flat[self.starts]

    def blocks(self) -> Iterator[tuple[Fields, slice]]:
        """Runs of events, with their flat places, so that work on millions of them needs little memory."""
        first = 0
        for start in range(0, len(self), _BLOCK):
            block = Fields(self.sizes[start : start + _BLOCK])
            yield block, slice(first, first := first + block.outcomes)

    @cached_property
    def event(self) -> Ints:
        """The event of each outcome."""
        return self.spread(np.arange(len(self)))

    def spread(self, values: NDArray[Any]) -> NDArray[Any]:
        """Repeat each event's value for each of its outcomes."""
        if not (self.width and self.width <= _NARROW and len(values) > _SHORT):
            return np.repeat(values, self.width or self.sizes)
        flat = np.empty(self.outcomes, values.dtype)
        for column in range(self.width):
            flat[column :: self.width] = values
        return flat

    def ahead(self, flat: Floats, rank: Floats) -> Floats:
        """For each outcome, the sum of `flat` over those of its event with a higher `rank`; of equals, the earlier.

        >>> Fields.fixed(1, 3).ahead(np.array([1.0, 2, 4]), np.array([5.0, 7, 5]))
        array([2., 0., 3.])
        """
        sums = np.empty(len(flat))
        for width, _, outcomes in self.rectangles():
            values, ranks = (each[outcomes].reshape(-1, width) for each in (flat, rank))
            found = np.zeros(values.shape)
            if width <= _NARROW:
                for first, second in combinations(range(width), 2):
                    leads = ranks[:, first] >= ranks[:, second]
                    found[:, second] += values[:, first] * leads
                    found[:, first] += values[:, second] * ~leads
            else:
                order = np.argsort(-ranks, axis=1, kind="stable")
                ranked = np.take_along_axis(values, order, axis=1)
                np.put_along_axis(found, order, ranked.cumsum(axis=1) - ranked, axis=1)
            sums[outcomes] = found.ravel()
        return sums

    def reduce(self, operation: np.ufunc, flat: NDArray[Any]) -> NDArray[Any]:
        """Combine each event's outcomes, as with `np.add` or `np.maximum`."""
        if self.width and 2 <= self.width <= _NARROW:
            total: NDArray[Any] = operation(flat[:: self.width], flat[1 :: self.width])
            for column in range(2, self.width):
                operation(total, flat[column :: self.width], out=total)
            return total
        return operation.reduceat(flat, self.starts)

    def sum(self, flat: Floats) -> Floats:
        return self.reduce(np.add, flat)

    def won(self, winner: Ints) -> Bools:
        """Mark each event's winning outcome."""
        marks = np.zeros(self.outcomes, dtype=bool)
        marks[self.starts + winner] = True
        return marks

    def take(self, events: Ints) -> tuple[Fields, Ints]:
        """The chosen events, and the flat positions of their outcomes."""
        if self.width:
            outcomes = np.empty((len(events), self.width), np.intp)
            outcomes[:, 0] = events * self.width
            for column in range(1, self.width):
                np.add(outcomes[:, 0], column, out=outcomes[:, column])
            return Fields.fixed(len(events), self.width), outcomes.ravel()
        chosen = Fields(self.sizes[events])
        offsets = chosen.spread(self.starts[events] - chosen.starts)
        return chosen, offsets + np.arange(len(offsets))

    def rectangles(self) -> Iterator[tuple[int, Ints | slice, Ints | slice]]:
        """Yield (width, events, outcomes) for each size: `flat[outcomes].reshape(-1, width)` is a matrix."""
        if self.width:
            yield self.width, slice(None), slice(None)
            return
        for width in np.flatnonzero(np.bincount(self.sizes)):
            events = np.flatnonzero(self.sizes == width)
            yield int(width), events, self.take(events)[1]
