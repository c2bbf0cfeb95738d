"""Who answered which question, and the two-way fit of any value on both."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from oddsaudit.stats.arrays import Bools, Floats, Ints
from oddsaudit.stats.fields import Fields

_MOST_STEPS = 5000  # a well-mixed tournament takes under ten, and a chain of groups one for each link


@dataclass(frozen=True, eq=False)
class Design:
    """One element for each answer, in order of question. Every forecaster and question has an answer.

    >>> design = Design(np.array([0, 1, 1, 2]), Fields(np.array([2, 2])))
    >>> np.diff(design.effects(np.array([0.1, 0.2, 0.5, 0.7])))
    array([0.1, 0.2])
    """

    who: Ints
    questions: Fields

    @cached_property
    def answered(self) -> Floats:
        return np.bincount(self.who).astype(np.float64)

    @cached_property
    def information(self) -> Floats:
        """Answers that can be compared: one that stands alone counts for nothing, and one of two for half."""
        return self.total(self.questions.spread(1 - 1 / self.questions.sizes))

    def total(self, values: Floats | Bools) -> Floats:
        """The sum for each forecaster."""
        return np.bincount(self.who, values).astype(np.float64, copy=False)

    def mean(self, values: Floats) -> Floats:
        """The mean for each question."""
        means: Floats = self.questions.sum(values) / self.questions.sizes
        return means

    def centred(self, values: Floats) -> Floats:
        centred: Floats = values - self.questions.spread(self.mean(values))
        return centred

    def effects(self, values: Floats, tolerance: float = 1e-8) -> Floats:
        """The forecasters' effects in the least-squares fit of value = forecaster + question.

        The questions are solved out, and the rest by conjugate gradients. In each linked group the effects
        have a mean of 0, weighted by `information`.
        """
        scale = 1 / np.maximum(self.information, 0.5)
        residual, effects = self.total(self.centred(values)), np.zeros(len(scale))
        direction = residual * scale
        size = float(residual @ direction)
        enough = max(size * tolerance**2, float(values @ values) * 1e-26)  # or all that is left is rounding
        for _ in range(_MOST_STEPS):
            if size <= enough:
                break
            others = self.total(self.questions.spread(self.mean(direction.take(self.who))))
            moved = self.answered * direction - others
            step = size / float(direction @ moved)
            effects += step * direction
            residual -= step * moved
            size, before = float(residual @ (residual * scale)), size
            direction = residual * scale + size / before * direction
        return effects

    def linked(self) -> Ints:
        """For each forecaster, the first of those whom a chain of shared questions reaches."""
        first = np.arange(len(self.answered))
        while True:
            own = first.take(self.who)
            least = self.questions.spread(self.questions.reduce(np.minimum, own))
            if np.array_equal(own, least):
                return first
            np.minimum.at(first, own, least)
            while not np.array_equal(further := first[first], first):
                first = further
