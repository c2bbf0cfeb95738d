"""How a bet on a handicap or a total is settled."""

import numpy as np

from oddsaudit.stats.arrays import Floats


def cover(score: Floats, line: Floats) -> Floats:
    """The share of a stake that wins where `score + line` is above 0, or with a minus sign, that loses.

    A quarter line on a whole score is two half stakes, on the lines a quarter either side.

    >>> cover(np.array([0.0, 0, 0, 1, 1]), np.array([0, -0.25, 0.25, -0.75, -0.5]))
    array([ 0. , -0.5,  0.5,  0.5,  1. ])
    """
    margin = np.round(score + line, 9)
    halved = (np.abs(margin) == 0.25) & (score == np.round(score))
    shares: Floats = np.sign(margin) / (1 + halved)
    return shares
