"""Several forecasts of one question by one forecaster are one answer, weighted by how long each stood."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from oddsaudit.stats.arrays import Floats, Ints
from oddsaudit.stats.fields import Fields

_BLOCK = 250_000  # updates swept at a time, to bound the memory


@dataclass(frozen=True, eq=False)
class Updates:
    """One element for each update, in order of question, forecaster and time. Times are in seconds.

    >>> updates = Updates(Fields(np.array([2])), np.array([0]), np.array([0.0, 9]), np.array([9.0, 10]))
    >>> updates.mean(np.array([0.2, 0.7]))
    array([0.25])
    """

    answers: Fields
    """How many updates each answer has."""
    question: Ints
    """Of each answer."""
    start: Floats | None = None
    end: Floats | None = None

    def mean(self, values: Floats) -> Floats:
        """For each answer. Updates count alike where times are unknown, or where none stood for any time."""
        if self.answers.width == 1:
            return values
        weights = np.ones(len(values))
        if self.start is not None and self.end is not None:
            stood = self.end - self.start
            weights = np.where(self.answers.spread(self.answers.sum(stood)) > 0, stood, 1.0)
        return self.answers.sum(weights * values) / self.answers.sum(weights)

    def against_peers(self, scores: Floats) -> Floats:
        """Each answer's score, less what it gained by standing only when the question was easier.

        An update is set against the others that stood at the same moments. Where all stand for the whole
        time, or an answer had no such company, this is `mean`.
        """
        plain = self.mean(scores)
        if self.start is None or self.end is None:
            return plain
        question = self.answers.spread(self.question)
        cuts = np.unique([*np.searchsorted(question, question[::_BLOCK]), len(question)])
        lead, company = np.empty((2, len(scores)))
        for block in (slice(*ends) for ends in pairwise(cuts)):
            lead[block], company[block] = _sweep(
                question[block], self.start[block], self.end[block], scores[block]
            )
        lead, company = self.answers.sum(lead), self.answers.sum(company)
        sizes = np.bincount(self.question)[self.question]
        usual = np.bincount(self.question, plain)[self.question] / sizes
        return np.where(company > 0, usual + lead / np.maximum(company, 1e-9) * (1 - 1 / sizes), plain)


def _sweep(question: Ints, start: Floats, end: Floats, scores: Floats) -> tuple[Floats, Floats]:
    """For each update: its lead over the mean of the others, summed over time, and the time with others."""
    times = np.concatenate([start, end]).astype(np.int64)
    times -= times.min()
    offsets = np.tile(question - question[0], 2).astype(np.int64) * (int(times.max()) + 1)
    moments, place = np.unique(offsets + times, return_inverse=True)
    first, last = place[: len(start)], place[len(start) :]

    def standing(values: Floats) -> Floats:
        changes = np.bincount(first, values, len(moments)) - np.bincount(last, values, len(moments))
        return np.cumsum(changes)[:-1]

    others, total = standing(np.ones(len(start))) - 1, standing(scores)
    shared = np.diff(moments) * (others > 0.5).astype(np.float64)

    def over_time(values: Floats | float) -> Floats:
        running = np.concatenate([[0.0], np.cumsum(values * shared)])
        stood: Floats = running[last] - running[first]
        return stood

    each, company = 1 / np.maximum(others, 1), over_time(1.0)
    return scores * (company + over_time(each)) - over_time(total * each), company
