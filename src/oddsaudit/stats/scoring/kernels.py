"""The arithmetic of the scores, on forecasts that are already checked."""

import math
from collections.abc import Iterable
from functools import reduce
from itertools import accumulate
from typing import Literal, get_args

import numpy as np

from oddsaudit.stats import arguments
from oddsaudit.stats.arrays import Bools, Floats, Ints
from oddsaudit.stats.fields import Fields

type Score = Literal["brier", "log_loss", "rps", "spherical"]
SCORES: tuple[Score, ...] = get_args(Score.__value__)
_BITS_OF_ONE = np.float64(1).view(np.int64)


def observed_scores(p: Floats, y: Ints | Bools, score: str) -> Floats:
    """The scores of checked (n,) or (n, K) forecasts, without the work of scoring what did not happen."""
    if score == "log_loss":
        return surprise(_given(p, y))
    if score == "misclassification":  # of two outcomes. Even chances are half wrong
        wrong: Floats = (1 - np.sign(_given(p, y) - 0.5)) / 2
        return wrong
    if _by_threshold(p, score):
        errors = _threshold_errors(p, y)
        scores: Floats = reduce(np.add, map(np.square, errors)) / len(errors)
        return scores
    p = arguments.as_rows(p)
    return _from_squares(_given(p, y), (p * p) @ np.ones(p.shape[1]), score)


def possible_scores(p: Floats, fields: Fields, score: str) -> Floats:
    """Flat: the event's score if that outcome wins."""
    arguments.choice(score, SCORES, "score")
    if score == "log_loss":
        return surprise(p)
    if score == "rps" or (score == "brier" and fields.width == 2):
        scores = np.empty(len(p))
        for width, _, outcomes in fields.rectangles():
            scores[outcomes] = _possible_rps(p[outcomes].reshape(-1, width)).ravel()
        return scores
    return _from_squares(p, fields.spread(fields.sum(p * p)), score)


def event_scores(p: Floats, fields: Fields, winner: Ints, score: str) -> Floats:
    """Each event's score, from flat probabilities."""
    arguments.choice(score, SCORES, "score")
    if fields.width:
        rows, scores = p.reshape(-1, fields.width), np.empty(len(fields))
        for block in arguments.blocks(rows):
            scores[block] = observed_scores(rows[block], winner[block], score)
        return scores
    return possible_scores(p, fields, score).take(fields.starts + winner)


def expectation(p: Floats, values: Floats, fields: Fields) -> Floats:
    """Each event's mean of flat `values` when `p` is true. What cannot happen adds 0, even if infinite."""
    return fields.sum(p * np.where(p == 0, 0, values))


def divergence(p: Floats, q: Floats, fields: Fields, score: str) -> Floats:
    """For each event, the expected score of `q` minus that of `p`, when `p` is true."""
    with np.errstate(invalid="ignore"):
        regret = possible_scores(q, fields, score) - possible_scores(p, fields, score)
    return np.maximum(expectation(p, regret, fields), 0)


def mean_event_score(
    p: Floats, fields: Fields, winner: Ints, score: str, mass: Floats | None = None
) -> float:
    """The mean of `event_scores`."""
    if fields.width:
        return block_mean(p.reshape(-1, fields.width), winner, score, mass)
    return float(np.average(event_scores(p, fields, winner, score), weights=mass))


def block_mean(p: Floats, y: Ints, score: str, mass: Floats | None = None) -> float:
    """The mean of `observed_scores`."""
    if mass is not None:
        return float(np.average(observed_scores(p, y, score), weights=mass))
    return mean_score(((p[rows], y[rows]) for rows in arguments.blocks(p)), score)


def mean_score(blocks: Iterable[tuple[Floats, Ints | Bools]], score: str) -> float:
    total, count = 0.0, 0
    for p, y in blocks:
        if score == "log_loss":
            total += _total_surprise(_given(p, y))
        elif _by_threshold(p, score):
            errors = _threshold_errors(p, y)
            total += sum(map(_total_square, errors)) / len(errors)
        else:
            total += float(observed_scores(p, y, score).sum())
        count += len(y)
    return total / count


def _errors(p: Floats, y: Ints | Bools) -> Floats:
    """y - p. Multiplying a whole number's bits takes half as long as converting it."""
    errors: Floats = y.astype(np.float64) if y.itemsize < 8 else (y * _BITS_OF_ONE).view(np.float64)
    errors -= p
    return errors


def _total_square(values: Floats) -> float:
    """In short rows: for a long one the linear algebra library starts threads, which takes longer."""
    rows = values.reshape(math.gcd(len(values), 8), -1)
    return float(np.vecdot(rows, rows).sum())


def _given(p: Floats, y: Ints | Bools) -> Floats:
    """The probability given to what happened."""
    if p.ndim == 1:
        given = _errors(p, 1 - y)
        return np.abs(given, out=given)
    return p.take(np.arange(0, p.size, p.shape[1]) + y)


def _total_surprise(given: Floats) -> float:
    """Logarithms are slow, so take one for each product of eight probabilities, unless that underflows."""
    if len(given) % 8 == 0:
        products = given.reshape(8, -1).prod(axis=0)
        if products.min() > 1e-300:
            given = products
    return float(surprise(given).sum())


def surprise(given: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return 0.0 - np.log(given)  # a plain minus would give -0.0 for a certainty


def _from_squares(given: Floats, squares: Floats, score: str) -> Floats:
    """The Brier or spherical score, from the winner's probability and the sum of all squared ones."""
    if score == "spherical":
        cosine: Floats = given / np.sqrt(squares)
        return 1 - cosine
    return (squares - given * given) + np.square(1 - given)


def _by_threshold(p: Floats, score: str) -> bool:
    """Whether the score is the mean, over thresholds, of a squared error."""
    return score == "rps" or (score == "brier" and p.shape[1:] in ((), (2,)))


def _threshold_errors(p: Floats, y: Ints | Bools) -> list[Floats]:
    """For each threshold: whether the winner was at or below it, less the chance of that."""
    if p.ndim == 1:
        return [_errors(p, y)]
    return [_errors(below, y <= at) for at, below in enumerate(accumulate(p.T[:-1]))]


def _possible_rps(p: Floats) -> Floats:
    """Thresholds under the winner cost their chance squared, and the rest cost its complement squared."""
    thresholds = p.shape[1] - 1
    below = list(accumulate(p.T[:-1]))  # much faster than np.cumsum along short rows
    scores = np.zeros(p.shape)
    for winner, cost in enumerate(accumulate(np.square(chance) for chance in below), start=1):
        scores[:, winner] = cost
    for place, cost in enumerate(accumulate(np.square(1 - chance) for chance in reversed(below))):
        scores[:, thresholds - 1 - place] += cost
    scores /= thresholds
    return scores
