"""Histories drawn from the prices themselves: what luck alone does to a score."""

import numpy as np
from numpy.typing import ArrayLike

from oddsaudit import progress
from oddsaudit.stats import arguments
from oddsaudit.stats.arrays import Floats, Seed
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.scoring.kernels import Score, possible_scores

_WORDS = 2.0**32  # a draw is one of this many whole numbers


def simulate_scores(p: ArrayLike, score: Score = "rps", n_resamples: int = 1000, rng: Seed = 0) -> Floats:
    """The mean score in each of `n_resamples` histories, with one winner drawn from `p` for each event.

    `p` is (n,) chances of Yes or (n, K) rows. Events are drawn independently.

    >>> scores = simulate_scores([[0.7, 0.2, 0.1]] * 500)
    >>> scores.shape, round(float(scores.mean()), 2)
    ((1000,), 0.15)
    """
    rows = arguments.chances(p)
    flat, fields = rows.ravel(), Fields.fixed(*rows.shape)
    means: Floats = replay(
        possible_scores(flat, fields, score)[None], flat, fields, n_resamples=n_resamples, rng=rng
    )[0]
    return means


def replay(values: Floats, p: Floats, fields: Fields, *, n_resamples: int = 1000, rng: Seed = 0) -> Floats:
    """(S, n_resamples) means, over events, of the (S, flat) `values` of winners drawn from flat `p`.

    All S rows share the same winners. An outcome with no chance never wins, so its value may be infinite.
    """
    arguments.resamples(n_resamples)
    # The fastest of numpy's generators, and one whose raw words are known to fill 64 bits.
    bits = np.random.SFC64(arguments.generator(rng).integers(2**63, size=4, dtype=np.uint64))
    values = np.where(p > 0, values, 0.0)
    infinite = np.isposinf(values)
    if infinite.any():  # count these wins in rows of their own
        means = replay(
            np.vstack([np.where(infinite, 0, values), infinite]), p, fields, n_resamples=n_resamples, rng=rng
        )
        return np.where(means[len(values) :] > 0, np.inf, means[: len(values)])
    totals = np.zeros((len(values), n_resamples))
    with np.errstate():  # restores the buffer size on the way out
        np.setbufsize(256)  # numpy copies rows shorter than its buffer, which triples the cost of comparing
        for width, _, outcomes in fields.rectangles():
            chosen = values[:, outcomes].reshape(len(values), -1, width)
            totals += _totals(chosen, p[outcomes].reshape(-1, width), n_resamples, bits)
    return totals / len(fields)


def _totals(values: Floats, p: Floats, n_resamples: int, bits: np.random.BitGenerator) -> Floats:
    """Each event starts at its first outcome's value, and takes a step for each threshold its draw passes."""
    below = np.cumsum(p, axis=1)
    limits = np.rint(below[:, :-1] / below[:, -1:] * _WORDS)
    steps = np.where(limits < _WORDS, np.diff(values, axis=2), 0.0)
    thresholds = np.minimum(limits, _WORDS - 1).astype(np.uint32)[:, :, None]
    totals = np.repeat(values[:, :, 0].sum(axis=1)[:, None], n_resamples, axis=1)
    rows = max(1, 4 * arguments.BLOCK // (n_resamples * limits.shape[1]))
    for first in range(0, len(p), rows):
        if first % (256 * rows) == 0:
            progress.step("Replaying history", first, len(p))
        block = thresholds[first : first + rows]
        size = len(block) * n_resamples
        words = bits.random_raw((size + 1) // 2).view(np.uint32)[:size]
        passed = words.reshape(len(block), 1, n_resamples) >= block
        passed_steps = passed.reshape(-1, n_resamples).astype(np.float64)
        totals += steps[:, first : first + rows].reshape(len(values), -1) @ passed_steps
    return totals
