"""The falls and losing runs that luck alone brings to a series of bets."""

import math

import numpy as np

from oddsaudit.stats.arrays import Bools, Floats, Ints

HISTORIES = 1000
_STEPS = 1000  # longer records are replayed in stretches
_RUN_SAMPLE = 1000  # bets that stand for a longer record's odds


def largest_fall(profit: Floats) -> Floats:
    """From a peak of the running profit, the start included, along the last axis.

    >>> float(largest_fall(np.array([-1.0, 4, 1, 5])))
    3.0
    """
    falls: Floats = (np.maximum(np.maximum.accumulate(profit, axis=-1), 0) - profit).max(axis=-1)
    return falls


def replay_profits(variance: Floats, skew: Floats, rng: np.random.Generator) -> tuple[Ints, Floats, Floats]:
    """Running profits of bets with no edge, given each one's variance and third moment.

    Returns the last bet of each step, the (histories, steps) profits, and each history's largest fall. A step
    wins or loses one amount each, which is exact for one bet and has the right three moments for a stretch.
    """
    starts = np.unique(np.arange(_STEPS, dtype=np.int64) * len(variance) // _STEPS).astype(np.intp)
    spread = np.sqrt(np.maximum(np.add.reduceat(variance, starts), 1e-60))
    lean = np.add.reduceat(skew, starts) / spread**3
    chance = np.clip((1 - lean / np.sqrt(4 + lean**2)) / 2, 1e-12, 1 - 1e-12)
    won = rng.random((HISTORIES, len(starts)), dtype=np.float32) < chance
    profits = np.cumsum((won - chance) * (spread / np.sqrt(chance * (1 - chance))), axis=1)
    # Stretches miss about half a step of the peak, and as much of the trough (Siegmund's correction).
    missed = math.sqrt(variance.sum() / len(starts)) - math.sqrt(variance.mean())
    return np.append(starts[1:], len(variance)) - 1, profits, largest_fall(profits) + missed


def longest_run(marks: Bools) -> int:
    """
    >>> longest_run(np.array([True, False, True, True]))
    2
    """
    return int(np.diff(np.flatnonzero(np.concatenate([[True], ~marks, [True]]))).max()) - 1


def chance_of_run(losing: Floats, length: int) -> float:
    """Of at least `length` losses in a row, where bet i loses with chance `losing[i]`.

    Exact for up to 2,000 bets. In a longer record, bets from all along it stand for the rest.
    """
    if length <= 0 or length > len(losing):
        return float(length <= 0)
    sample = losing[:: max(len(losing) // max(_RUN_SAMPLE, 20 * length), 1)]
    logs = np.append(0, np.cumsum(np.log(np.maximum(sample, 1e-12))))
    starts = np.exp(logs[length:] - logs[:-length]) * np.append(1, 1 - sample[:-length])
    seen = [0.0] * (length + 1)  # that a run has ended by each bet
    for start in starts.tolist():  # the first run starts here: after a win, with none before that
        seen.append(seen[-1] + start * (1 - seen[-length - 1]))
    return -math.expm1(math.log1p(-min(seen[-1], 1 - 1e-16)) * (len(losing) - length + 1) / len(starts))


def run_quantile(losing: Floats, share: float) -> int:
    """The length that the longest losing run stays within in this share of histories."""
    low, high = 0, 1
    while chance_of_run(losing, high + 1) > 1 - share:
        low, high = high + 1, 2 * high + 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if chance_of_run(losing, middle + 1) > 1 - share else (low, middle)
    return low
