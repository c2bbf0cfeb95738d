"""Ranges of a column of numbers, cut where a person would cut them."""

import math

import numpy as np

from oddsaudit.stats.arrays import Floats


def round_edges(values: Floats, bands: int) -> Floats:
    """Rising edges that part the finite values into at most `bands` ranges of about equal counts.

    A range holds its lower edge. Where the values are that few, each gets a range of its own.

    >>> round_edges(np.linspace(1013.7, 1981.2, 500), 4).tolist()
    [1260.0, 1500.0, 1740.0]
    >>> round_edges(np.array([3.0, 1, 1, 1, 1, 2, np.nan]), 4).tolist()
    [2.0, 3.0]
    """
    ordered = np.sort(values[np.isfinite(values)])
    distinct = np.unique(ordered)
    if len(distinct) <= bands:
        return distinct[1:]
    cuts = ordered[(np.arange(1, bands) / bands * len(ordered)).astype(np.intp)]
    marks = np.unique([ordered[0], *np.maximum(cuts, distinct[1]), ordered[-1]])
    rounded = [
        round(float(cut), 1 - math.floor(math.log10(min(cut - below, above - cut) or cut - below)))
        for below, cut, above in zip(marks, marks[1:], [*marks[2:], marks[-1]], strict=False)
        if cut < ordered[-1] or cut <= cuts[-1]
    ]
    edges: Floats = np.unique([edge for edge in rounded if edge > ordered[0]])
    return edges
