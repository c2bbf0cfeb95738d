"""Ways to make one forecast of many. `p` has a row for each answer, and `questions` says how many each has."""

import numpy as np

from oddsaudit.stats.arrays import Floats, Ints
from oddsaudit.stats.fields import Fields

SUREST = 0.001  # one forecast of 0 would otherwise make the geometric mean 0
_POWERS = np.exp2(np.linspace(-1, 2, 37))


def mean(p: Floats, questions: Fields) -> Floats:
    means: Floats = np.add.reduceat(p, questions.starts) / questions.sizes[:, None]
    return means


def median(p: Floats, questions: Fields) -> Floats:
    """Each outcome's median, scaled to sum to 1; the mean where every median is 0.

    >>> median(np.array([[0.1, 0.9], [0.25, 0.75], [0.9, 0.1]]), Fields.fixed(1, 3))
    array([[0.25, 0.75]])
    """
    middle = np.empty((len(questions), p.shape[1]))
    for answers, chosen, rows in questions.rectangles():
        ordered = np.sort(p[rows].reshape(-1, answers, p.shape[1]), axis=1)
        middle[chosen] = (ordered[:, (answers - 1) // 2] + ordered[:, answers // 2]) / 2
    if not (some := middle.any(axis=1)).all():
        middle[~some] = mean(p, questions)[~some]
    return _scaled(middle)


def geometric(p: Floats, questions: Fields, outcomes: Ints) -> Floats:
    """The geometric mean of the odds. Columns past a question's number of `outcomes` stay 0."""
    means = np.exp(mean(np.log(np.clip(p, SUREST, 1 - SUREST)), questions))
    return _scaled(means * (np.arange(p.shape[1]) < outcomes[:, None]))


def extremised(pooled: Floats, winner: Ints, fold: Ints) -> tuple[Floats, float]:
    """The odds raised to the power with the least log loss on the other folds; and the best power on all.

    A pull toward 1, worth a few questions, keeps a small sample from an extreme power.
    """
    given = np.log(pooled[np.arange(len(winner)), winner])
    losses = np.array(
        [np.bincount(fold, np.log((pooled**power).sum(axis=1)) - power * given) for power in _POWERS]
    )
    total = losses.sum(axis=1) + np.square(np.log(_POWERS))
    powers = _POWERS[(total[:, None] - losses).argmin(axis=0)]
    return _scaled(pooled ** powers[fold, None]), float(_POWERS[total.argmin()])


def _scaled(values: Floats) -> Floats:
    scaled: Floats = values / values.sum(axis=1, keepdims=True)
    return scaled
