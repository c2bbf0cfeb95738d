"""Folds for judging a fit on events that it has not seen."""

import numpy as np

from oddsaudit.stats.arrays import Ints


def folds(events: int, clusters: Ints | None, count: int, rng: np.random.Generator) -> Ints:
    """A random fold for each event. A cluster stays whole, and the folds have equal numbers of them.

    >>> np.bincount(folds(6, np.array([0, 0, 4, 4, 7, 7]), 3, np.random.default_rng(0))).tolist()
    [2, 2, 2]
    """
    if clusters is None:
        return rng.permutation(events) % count
    used = np.bincount(clusters) > 0
    dealt: Ints = rng.permutation(np.count_nonzero(used))[np.cumsum(used) - 1] % count
    return dealt[clusters]
