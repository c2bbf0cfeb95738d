"""What forecasters who know nothing would have scored on the same events."""

import math
from functools import cache

import numpy as np

from oddsaudit.stats.arrays import Floats, Ints
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.scoring.kernels import expectation, possible_scores


def benchmark_scores(
    fields: Fields, winner: Ints, score: str, *, labelled: bool, mass: Floats | None = None
) -> dict[str, float]:
    """The mean scores of three forecasters.

    `uniform` gives every outcome the same chance. `base_rate` quotes how often each position won in this
    sample, and is NaN where positions mean nothing. `random_guess` is the exact expected score of
    probabilities drawn evenly from all that sum to 1 (a flat Dirichlet distribution).

    >>> scores = benchmark_scores(Fields.fixed(4, 2), np.array([0, 0, 0, 1]), "brier", labelled=True)
    >>> {name: round(value, 4) for name, value in scores.items()}
    {'uniform': 0.25, 'base_rate': 0.1875, 'random_guess': 0.3333}
    """
    kinds, wins = _kinds(fields, winner, mass)
    share = wins / wins.sum()

    def mean(scores: Floats) -> float:
        return float(expectation(share, scores, kinds).sum())

    uniform = possible_scores(kinds.spread(1 / kinds.sizes), kinds, score)
    has_base_rate = labelled and kinds.width is not None
    return {
        "uniform": mean(uniform),
        "base_rate": mean(possible_scores(share, kinds, score)) if has_base_rate else math.nan,
        "random_guess": mean(_guess(uniform, kinds, score)),
    }


def guess_sd(
    fields: Fields, winner: Ints, score: str, *, size: int, squared_mass: Floats | None = None
) -> float:
    """The standard deviation of a random guesser's mean score on these results. NaN for the spherical score.

    `squared_mass` is each row's squared weight times its repeats, among `size` events.

    >>> round(guess_sd(Fields.fixed(1, 2), np.array([0]), "brier", size=1) ** 2, 4)  # 1/5 - 1/9
    0.0889
    """
    kinds, wins = _kinds(fields, winner, squared_mass)
    won = np.flatnonzero(wins)
    event = kinds.event[won]
    cases = zip(kinds.sizes[event].tolist(), (won - kinds.starts[event]).tolist(), strict=True)
    by_threshold = score == "brier" and kinds.width == 2
    variances = [_guess_variance("rps" if by_threshold else score, *case) for case in cases]
    return math.sqrt(wins[won] @ variances) / size


def _kinds(fields: Fields, winner: Ints, mass: Floats | None) -> tuple[Fields, Floats]:
    """One event of each size stands for all of them, with how often each of its outcomes won."""
    kinds = Fields(np.flatnonzero(np.bincount(fields.sizes)))
    start_of_size = np.zeros(kinds.sizes[-1] + 1, dtype=np.intp)
    start_of_size[kinds.sizes] = kinds.starts
    return kinds, np.bincount(start_of_size[fields.sizes] + winner, mass, kinds.sizes.sum()) * 1.0


def _guess_variance(score: str, width: int, winner: int) -> float:
    """A quadratic score is x'Mx, with x independent exponentials over their sum, which has exact moments."""
    if score == "spherical":
        return math.nan
    if score == "log_loss":
        return sum(1 / step**2 for step in range(1, width))
    # For each loser: M's diagonal, its row's sum and its row's sum of squares. The winner's row is 0.
    if score == "brier":
        diagonal, sums, squares = (np.full(width - 1, float(each)) for each in (2, width, width + 2))
    else:  # two outcomes on one side of the winner share the thresholds up to the nearer of them
        sides = winner, width - 1 - winner
        steps = np.concatenate([np.arange(1.0, side + 1) for side in sides])
        beyond = np.repeat(sides, sides) - steps
        diagonal, sums = steps / (width - 1), steps * ((steps + 1) / 2 + beyond) / (width - 1)
        squares = steps * ((steps + 1) * (2 * steps + 1) / 6 + steps * beyond) / (width - 1) ** 2
    mean = diagonal.sum() + sums.sum()
    variance = 6 * diagonal @ diagonal + 2 * squares.sum() + 4 * sums @ sums + 8 * sums @ diagonal
    second, fourth = width * (width + 1), width * (width + 1) * (width + 2) * (width + 3)
    return float((variance + mean**2) / fourth - (mean / second) ** 2)


def _guess(uniform: Floats, kinds: Fields, score: str) -> Floats:
    """A guess averages to the uniform forecast, so a quadratic score is the uniform one plus a variance."""
    size = kinds.sizes.astype(np.float64)
    if score == "log_loss":
        return kinds.spread(np.cumsum(1 / np.arange(1, size[-1]))[kinds.sizes - 2])
    if score == "spherical":
        return kinds.spread(np.array([_spherical_guess(int(width)) for width in size]))
    by_threshold = score == "rps" or kinds.width == 2
    variance: Floats = kinds.spread(1 / (6 * size) if by_threshold else (size - 1) / (size * (size + 1)))
    return uniform + variance


@cache
def _spherical_guess(width: int) -> float:
    """1 - E[x₁ / |x|] for independent exponentials x, which a flat Dirichlet draw is proportional to.

    1 / |x| is 2 / sqrt(π) times the integral of exp(-t² |x|²) over t, which factorises. The trapezoid rule
    on logarithmic grids gives the integrals to about 1e-10.
    """
    step = 0.2
    x, t = np.exp(np.arange(-36, 4, step)), np.exp(np.arange(-26, 10, step))
    weights = np.exp(-np.square(np.outer(t, x)) - x) * x * step
    integrand = (weights @ x) * weights.sum(axis=1) ** (width - 1)
    return 1 - 2 / math.sqrt(math.pi) * step * float(integrand @ t)
