"""Books that sum to less than 1. Betting into one needs no belief, so such bets are always shown apart."""

import numpy as np

from oddsaudit.stats.arrays import Bools, Floats
from oddsaudit.stats.fields import Fields

_ROUNDING = 0.01  # how far from 1 rounding can take a book that has no margin
_NEARLY_ALL = 0.99


def arbitrage_books(cost: Floats, fields: Fields) -> Bools:
    """The events whose every outcome could be bought for less than 1 in all, from flat costs.

    >>> arbitrage_books(1 / np.array([2.1, 2.1, 1.9, 1.9, 3.0, np.nan]), Fields.fixed(3, 2)).tolist()
    [True, False, False]
    """
    totals = fields.sum(cost)
    whole = totals[~np.isnan(totals)]
    only_rounded = np.count_nonzero(abs(whole - 1) < _ROUNDING) >= _NEARLY_ALL * len(whole)
    return totals < 1 - (_ROUNDING if only_rounded else 1e-9)
