"""Isotonic regression of wins on prices, by pooling adjacent violators."""

import numpy as np
from numpy.typing import NDArray

from oddsaudit.stats.arrays import Bools, Floats, Ints

_MAX_ROUNDS = 40  # real data take about 15; a long rise before a fall takes one round for each step


def sort_contracts(p: Floats, won: Bools) -> tuple[Floats, Bools]:
    """Sort by price, with winners first among equal prices."""
    keys, won = _sorted_keys(p, won)
    keys >>= 1
    return keys.view(np.float64), won


def contract_order(p: Floats, won: Bools) -> Ints:
    """The order of `sort_contracts`, which is slower to find."""
    return np.argsort(_keys(p, won))


def _sorted_keys(p: Floats, won: Bools) -> tuple[NDArray[np.uint64], Bools]:
    keys = _keys(p, won)
    keys.sort()
    return keys, (keys.astype(np.uint8) & 1) == 0


def _keys(p: Floats, won: Bools) -> NDArray[np.uint64]:
    # Floats from 0 up sort as their bits do, and the sign bit's place is free to carry the result.
    keys = p.view(np.uint64) << 1
    keys |= ~won
    return keys


def isotonic_blocks(p: Floats, won: Bools, mass: Floats | None = None) -> tuple[Floats, Floats]:
    """The wins and the count of each step of the best rising fit. Equal prices share a step.

    >>> isotonic_blocks(np.array([0.2, 0.4, 0.6, 0.8]), np.array([False, True, False, True]))
    (array([0., 1., 1.]), array([1., 2., 1.]))
    """
    if mass is None:
        return sorted_blocks(_sorted_keys(p, won)[1], None)
    order = contract_order(p, won)
    return sorted_blocks(won[order], mass[order])


def sorted_blocks(won: Bools, mass: Floats | None) -> tuple[Floats, Floats]:
    """`isotonic_blocks`, for contracts in the order of `sort_contracts`."""
    # A step can begin only where a winner follows a loser, which never happens among equal prices.
    changes = np.flatnonzero(won[1:] != won[:-1]) + 1
    ends = np.concatenate([[0] * (1 if won[0] else 2), changes, [len(won)] * (2 if won[-1] else 1)])
    if mass is not None:
        ends = np.concatenate([[0], np.cumsum(mass)])[ends]
    # Runs of winners and of losers now take turns, so each pair of them is a possible step.
    counts = ends[::2].astype(np.float64)
    wins = np.zeros(len(counts))
    np.cumsum(ends[1::2] - ends[:-1:2], out=wins[1:])
    if mass is not None:  # a step too light to move the running total has no slope
        moved = np.diff(counts, prepend=-1) > 0
        counts, wins = counts[moved], wins[moved]
    corners = _lower_hull(counts, wins)
    steps = np.diff(counts[corners])
    return np.minimum(np.diff(wins[corners]), steps), steps


def isotonic_rows(wins: Floats, counts: Floats) -> Floats:
    """The rising fit to each row of (R, G) wins out of (G,) positive counts, for cells in order of price."""
    # Lifting each row's frequencies above those of the row before makes all of the rows one problem.
    lifted = wins + 2 * np.arange(len(wins))[:, None] * counts
    x, y = np.zeros((2, wins.size + 1))
    np.cumsum(np.tile(counts, len(wins)), out=x[1:])
    np.cumsum(lifted, out=y[1:])
    corners = _lower_hull(x, y)
    frequency = np.add.reduceat(wins.ravel(), corners[:-1]) / np.diff(x[corners])
    return np.repeat(frequency, np.diff(corners)).reshape(wins.shape)


def _lower_hull(x: Floats, y: Floats) -> Ints:
    """The corners of the lower convex hull of cumulative counts and wins, whose slopes are the fit."""
    corners = np.arange(len(x))
    for _ in range(_MAX_ROUNDS):
        slope = (y[1:] - y[:-1]) / (x[1:] - x[:-1])
        convex = np.ones(len(x), dtype=bool)
        np.greater(slope[1:], slope[:-1], out=convex[1:-1])
        kept = convex.nonzero()[0]
        if len(kept) == len(x):
            return corners
        corners, x, y = corners[kept], x[kept], y[kept]
    return corners[_lower_hull_in_one_pass(x.tolist(), y.tolist())]


def _lower_hull_in_one_pass(x: list[float], y: list[float]) -> list[int]:
    def slope(left: int, right: int) -> float:
        return (y[right] - y[left]) / (x[right] - x[left])

    hull = [0]
    for point in range(1, len(x)):
        while len(hull) > 1 and slope(hull[-2], hull[-1]) >= slope(hull[-1], point):
            hull.pop()
        hull.append(point)
    return hull
