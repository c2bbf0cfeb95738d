"""The seven ways to take the margin out of a book.

Each takes `q`, the inverse odds with one COLUMN for each book, so that a sum over outcomes adds whole rows.
A book that a method cannot solve comes back with NaN or a negative number in it.
"""

from collections.abc import Callable

import numpy as np

from oddsaudit.stats.arrays import Floats

_TOLERANCE = 1e-12
_MAX_STEPS = 100

type Step = Callable[[Floats], tuple[Floats, Floats, Floats]]
"""From a guess to: its probabilities, each book's error, and a better guess."""


def _solve(step: Step, guess: Floats) -> Floats:
    """Improve all books at once. A solved book stays put, so equal odds give exactly equal probabilities."""
    for _ in range(_MAX_STEPS):
        p, error, better = step(guess)
        unsolved = np.abs(error) > _TOLERANCE
        if not unsolved.any():
            break
        guess = better if unsolved.all() else np.where(unsolved, better, guess)
    if not np.abs(error).max() <= _TOLERANCE:
        p[:, ~(np.abs(error) <= _TOLERANCE)] = np.nan
    return p


def proportional(q: Floats) -> Floats:
    p: Floats = q / q.sum(axis=0)
    return p


def additive(q: Floats) -> Floats:
    p: Floats = q - (q.sum(axis=0) - 1) / len(q)
    return p


def balanced_book(q: Floats) -> Floats:
    z = (q.sum(axis=0) - 1) / (len(q) - 1)
    p: Floats = (q - z) / (1 - z)
    return p


def power(q: Floats) -> Floats:
    """p = q ** k. The log of the sum is convex in k, so Newton's steps converge from anywhere."""
    log_q = np.log(q)

    def step(k: Floats) -> tuple[Floats, Floats, Floats]:
        p = np.exp(k * log_q)
        total = p.sum(axis=0)
        error = np.log(total)
        return p, error, k - error * total / np.einsum("ij,ij->j", p, log_q)

    # At k = 1 no exponential is needed, so the first step can afford the second derivative (Halley's method).
    total, weighted = q.sum(axis=0), q * log_q
    mean = weighted.sum(axis=0) / total
    newton = np.log(total) / mean
    bend = newton * (np.einsum("ij,ij->j", weighted, log_q) / (total * mean) - mean)
    guess = 1 - newton / (1 - np.clip(bend, -0.5, 0.5) / 2)
    for _ in range(2):  # nearly every book needs these, so none is checked yet
        guess = step(guess)[2]
    return _solve(step, guess)


def odds_ratio(q: Floats) -> Floats:
    """p = 1 / (1 + c * (1 - q) / q). Newton's steps on 1 / sum, which is concave in c, keeping c positive."""
    against = (1 - q) / q

    def step(c: Floats) -> tuple[Floats, Floats, Floats]:
        p = 1 / (1 + c * against)
        total = p.sum(axis=0)
        better = c * (1 + (total - 1) * total / (p * (1 - p)).sum(axis=0))
        return p, total - 1, np.maximum(better, c / 10)

    return _solve(step, np.ones(q.shape[1]))


def shin(q: Floats) -> Floats:
    """(1 - z) p² + z p = q² / sum(q). Newton's steps on 2 (1 - z) (sum(p) - 1), which is convex in z."""
    total, extra = q.sum(axis=0), len(q) - 2
    a = q * q
    a *= 2 / total
    floor = a * (2 - a)

    def roots(z: Floats) -> tuple[Floats, Floats, Floats]:
        """The square roots in the formula for p, their slopes in z, and the step in z."""
        slope = z - a
        root = slope * slope
        root += floor
        slope /= np.sqrt(root, out=root)
        return root, slope, (2 + extra * z - root.sum(axis=0)) / (slope.sum(axis=0) - extra)

    def step(z: Floats) -> tuple[Floats, Floats, Floats]:
        root, slope, move = roots(z)
        # Following the slopes leaves an error under move² / root, so a small move need not be checked by another.
        error = move * move / (root.min(axis=0) * np.maximum(1 - z, 0.01))
        slope *= move
        root += slope
        root -= (better := z + move)
        return root, error, better

    rising = np.sqrt(total)
    guess = 2 * (rising - 1) / (rising + extra)
    root, slope, move = roots(guess)
    bend = move * ((1 - slope * slope) / root).sum(axis=0) / (slope.sum(axis=0) - extra)
    return proportional(_solve(step, guess + move / (1 + np.clip(bend, -0.5, 0.5) / 2)))  # Halley's step


def jensen_shannon(q: Floats) -> Floats:
    """Each p is at the same Jensen-Shannon distance from its q. Newton's steps on the p themselves."""
    margin = q.sum(axis=0) - 1

    def inside(p: Floats, better: Floats) -> Floats:
        # Where a longshot cannot give up its share of the margin, its p dwindles and the book is abandoned.
        better = np.clip(better, p / 30, 1 - (1 - p) / 30)
        better[better < 1e-14 * q] = np.nan
        return better

    def step(p: Floats) -> tuple[Floats, Floats, Floats]:
        distance, reach = _signed_distance(p, q)
        at_zero = p + distance * reach
        move = at_zero - reach * ((at_zero.sum(axis=0) - 1) / reach.sum(axis=0)) - p
        better = inside(p, p + move)
        # A Newton step squares the relative error, so a small move need not be checked by another.
        return better, (move * move / (p * (1 - p))).max(axis=0), better

    # For a small margin the distance is |q - p| / sqrt(8 m (1 - m)), where m is midway between p and q.
    guess = q
    for _ in range(2):
        middle = (guess + q) / 2
        guess = inside(q, q - margin * proportional(np.sqrt(middle * (1 - middle))))
    return _solve(step, guess)


def _signed_distance(p: Floats, q: Floats) -> tuple[Floats, Floats]:
    """The Jensen-Shannon distance between two coins, with the sign of q - p, and -dp / d(distance)."""
    half = (q - p) / 2 + 1e-100  # keeps 0 / 0 out of a fair book
    middle = p + half
    heads, tails = half / middle, half / (1 - middle)
    # Written with arctanh and log1p, nothing cancels when p is close to q.
    odd = np.arctanh(heads) + np.arctanh(tails)
    even_heads, even_tails = np.log1p(-heads * heads) / 2, np.log1p(-tails * tails) / 2
    divergence = half * odd + middle * even_heads + (1 - middle) * even_tails
    distance = np.copysign(np.sqrt(divergence), half)
    return distance, 4 * distance / (odd - even_heads + even_tails)


SOLVERS: dict[str, Callable[[Floats], Floats]] = {
    method.__name__: method
    for method in (proportional, additive, power, shin, odds_ratio, balanced_book, jensen_shannon)
}
