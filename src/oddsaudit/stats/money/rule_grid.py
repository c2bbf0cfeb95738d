"""Every rule of a few conditions, totalled at once.

Bets that agree on every axis share a cell. A family is the rules on one choice of axes; its totals come from
one count over the cells, however many rules it holds.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsaudit.stats.arrays import Bools, Floats, Ints
from oddsaudit.stats.groups.means import dense

MOST_CELLS = 100_000  # in one family; past this they are too thin to hold a rule
type Spans = tuple[tuple[int, int, int], ...]
"""A rule: for each of its conditions the axis, the first level, and the level after the last."""


@dataclass(frozen=True, eq=False)
class Axis:
    """A condition picks one level or, where they are ordered, a run of them."""

    codes: Ints
    """The level of each bet. `levels` itself stands for unknown, which no condition picks."""
    levels: int
    ordered: bool = False

    @cached_property
    def spans(self) -> tuple[Ints, Ints]:
        """Each condition's first level, and the level after its last."""
        if not self.ordered:
            return np.arange(self.levels), np.arange(self.levels) + 1
        first, end = np.triu_indices(self.levels + 1, 1)
        partial = end - first < self.levels
        return first[partial], end[partial]

    def sums(self, cube: NDArray[Any], along: int) -> NDArray[Any]:
        """From totals by level to totals by condition."""
        if not self.ordered:
            return cube.swapaxes(0, along)[: self.levels].swapaxes(0, along)
        first, end = (ends[:, None] for ends in self.spans)
        levels = np.arange(self.levels + 1)
        within = ((first <= levels) & (levels < end)).astype(cube.dtype)
        before, after = cube.shape[:along], cube.shape[along + 1 :]
        summed: NDArray[Any] = within @ cube.reshape(math.prod(before), len(levels), -1)
        return summed.reshape(*before, -1, *after)


@dataclass(frozen=True, eq=False)
class Family:
    """The rules with one condition on each of some axes. Arrays over rules have a dimension for each."""

    places: tuple[int, ...]
    """Where its axes stand in the grid."""
    axes: tuple[Axis, ...]
    key: Ints
    """Each cell's flat position among the combinations of these axes' levels."""

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(axis.levels + 1 for axis in self.axes)

    def by_level(self, values: Floats) -> Floats:
        return (
            np.bincount(self.key, values, math.prod(self.shape)).reshape(self.shape).astype(float, copy=False)
        )

    def by_rule(self, cube: NDArray[Any], but: int | None = None) -> NDArray[Any]:
        for along, axis in enumerate(self.axes):
            if along != but:
                cube = axis.sums(cube, along)
        return cube

    def totals(self, values: Floats) -> Floats:
        """Each rule's sum of the cells' `values`."""
        return self.by_rule(self.by_level(values))

    def distinct(self, counts: Floats, least: int) -> Bools:
        """The rules with `least` bets, but for those whose very bets a simpler or narrower rule picks too."""
        cube = self.by_level(counts)
        bets = self.by_rule(cube)
        kept: Bools = bets >= least
        for along, axis in enumerate(self.axes):
            others = self.by_rule(cube, but=along)
            kept &= (bets < others.sum(along, keepdims=True)) | (len(self.axes) == 1)
            if axis.ordered:
                first, end = axis.spans
                kept &= (others.take(first, along) > 0) & (others.take(end - 1, along) > 0)
        return kept

    def spans(self, rule: int) -> Spans:
        """The rule at this flat position."""
        conditions = np.unravel_index(rule, [len(axis.spans[0]) for axis in self.axes])
        return tuple(
            (place, int(axis.spans[0][at]), int(axis.spans[1][at]))
            for place, axis, at in zip(self.places, self.axes, conditions, strict=True)
        )


@dataclass(frozen=True, eq=False)
class Grid:
    """
    >>> side, price = Axis(np.array([0, 0, 1, 1]), 2), Axis(np.array([0, 1, 1, 2]), 3, ordered=True)
    >>> grid = Grid.of([side, price])
    >>> (family,) = grid.families([(0, 1)])
    >>> profits = family.totals(grid.by_cell(np.array([1.0, 2, 4, 8])))
    >>> float(profits.max()), family.spans(int(profits.argmax()))
    (12.0, ((0, 1, 2), (1, 1, 3)))
    """

    cell: Ints
    """The cell of each bet."""
    axes: tuple[Axis, ...]
    """With a code for each cell."""

    @classmethod
    def of(cls, axes: Sequence[Axis]) -> Grid:
        keys, size = np.zeros(len(axes[0].codes), np.int64), 1
        for axis in axes:
            if size * (axis.levels + 1) > 4 * len(keys):
                used, places = dense(keys)
                keys, size = places.astype(np.int64), len(used)
            keys, size = keys * (axis.levels + 1) + axis.codes, size * (axis.levels + 1)
        used, cell = dense(keys)
        sample = np.empty(len(used), np.intp)
        sample[cell] = np.arange(len(cell))
        return cls(cell, tuple(Axis(axis.codes[sample], axis.levels, axis.ordered) for axis in axes))

    def by_cell(self, values: Floats | Bools) -> Floats:
        return np.bincount(self.cell, values).astype(float, copy=False)

    def families(self, choices: Iterable[tuple[int, ...]]) -> Iterator[Family]:
        for places in choices:
            axes = tuple(self.axes[place] for place in places)
            shape = [axis.levels + 1 for axis in axes]
            if math.prod(shape) <= MOST_CELLS:
                key = axes[0].codes
                for axis in axes[1:]:
                    key = key * (axis.levels + 1) + axis.codes
                yield Family(places, axes, key)

    def cells(self, rule: Spans) -> Bools:
        picked = np.ones(len(self.axes[0].codes), dtype=bool)
        for place, first, end in rule:
            codes = self.axes[place].codes
            picked &= (codes >= first) & (codes < end)
        return picked
