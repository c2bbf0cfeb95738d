"""Proper scores, lower being better, and the divergences that go with them."""

from dataclasses import dataclass
from typing import Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from oddsaudit.errors import InputError
from oddsaudit.records import Record
from oddsaudit.stats import arguments
from oddsaudit.stats.arrays import Floats
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.scoring.kernels import divergence, mean_score, observed_scores, surprise


@overload
def brier(
    p: ArrayLike, y: ArrayLike, *, per_event: Literal[False] = False, sample_weight: ArrayLike | None = None
) -> float: ...
@overload
def brier(p: ArrayLike, y: ArrayLike, *, per_event: Literal[True]) -> Floats: ...
@overload
def brier(
    p: ArrayLike, y: ArrayLike, *, per_event: bool, sample_weight: ArrayLike | None = None
) -> Floats | float: ...
def brier(
    p: ArrayLike, y: ArrayLike, *, per_event: bool = False, sample_weight: ArrayLike | None = None
) -> Floats | float:
    """The mean Brier score (Brier 1950): (p - y)² for two outcomes, and its sum over outcomes for more.

    `p` is (n,), the chance that `y` is 1, or (n, K), with `y` the index of the column that happened.
    `per_event=True` gives the (n,) scores in place of their mean. `sample_weight` is (n,) weights for the mean.

    >>> round(brier([0.8, 0.6], [1, 1]), 4)
    0.1
    """
    return _score(p, y, "brier", per_event, sample_weight)


@overload
def log_loss(
    p: ArrayLike, y: ArrayLike, *, per_event: Literal[False] = False, sample_weight: ArrayLike | None = None
) -> float: ...
@overload
def log_loss(p: ArrayLike, y: ArrayLike, *, per_event: Literal[True]) -> Floats: ...
@overload
def log_loss(
    p: ArrayLike, y: ArrayLike, *, per_event: bool, sample_weight: ArrayLike | None = None
) -> Floats | float: ...
def log_loss(
    p: ArrayLike, y: ArrayLike, *, per_event: bool = False, sample_weight: ArrayLike | None = None
) -> Floats | float:
    """The mean of -ln(the probability given to what happened), never clipped. Shapes as for `brier`.

    >>> round(log_loss([[0.6, 0.3, 0.1]], [0]), 4)
    0.5108
    """
    return _score(p, y, "log_loss", per_event, sample_weight)


@overload
def rps(
    p: ArrayLike, y: ArrayLike, *, per_event: Literal[False] = False, sample_weight: ArrayLike | None = None
) -> float: ...
@overload
def rps(p: ArrayLike, y: ArrayLike, *, per_event: Literal[True]) -> Floats: ...
@overload
def rps(
    p: ArrayLike, y: ArrayLike, *, per_event: bool, sample_weight: ArrayLike | None = None
) -> Floats | float: ...
def rps(
    p: ArrayLike, y: ArrayLike, *, per_event: bool = False, sample_weight: ArrayLike | None = None
) -> Floats | float:
    """The mean ranked probability score (Epstein 1969), for outcomes in order. Shapes as for `brier`.

    It is the mean, over the K - 1 thresholds, of (the chance of being at or below it - whether y was)².

    >>> round(rps([[0.7, 0.2, 0.1]], [1]), 4)
    0.25
    """
    return _score(p, y, "rps", per_event, sample_weight)


@overload
def spherical(
    p: ArrayLike, y: ArrayLike, *, per_event: Literal[False] = False, sample_weight: ArrayLike | None = None
) -> float: ...
@overload
def spherical(p: ArrayLike, y: ArrayLike, *, per_event: Literal[True]) -> Floats: ...
@overload
def spherical(
    p: ArrayLike, y: ArrayLike, *, per_event: bool, sample_weight: ArrayLike | None = None
) -> Floats | float: ...
def spherical(
    p: ArrayLike, y: ArrayLike, *, per_event: bool = False, sample_weight: ArrayLike | None = None
) -> Floats | float:
    """The mean of 1 - (the probability given to what happened) / sqrt(sum(p²)). Shapes as for `brier`.

    >>> round(spherical([0.5], [1]), 4)
    0.2929
    """
    return _score(p, y, "spherical", per_event, sample_weight)


@overload
def kl_divergence(p: ArrayLike, q: ArrayLike, *, per_event: Literal[False] = False) -> float: ...
@overload
def kl_divergence(p: ArrayLike, q: ArrayLike, *, per_event: Literal[True]) -> Floats: ...
@overload
def kl_divergence(p: ArrayLike, q: ArrayLike, *, per_event: bool) -> Floats | float: ...
def kl_divergence(p: ArrayLike, q: ArrayLike, *, per_event: bool = False) -> Floats | float:
    """The mean of sum(p ln(p / q)): the log loss that believing `q` adds when `p` is true.

    Both are (n,) chances of Yes or (n, K) rows, so one match with three outcomes is (1, 3).

    >>> round(kl_divergence([[0.5, 0.3, 0.2]], [[0.4, 0.3, 0.3]]), 6)
    0.030479
    """
    truth, belief = arguments.probabilities(p), arguments.probabilities(q, "q")
    arguments.same_shape(p=truth, q=belief)
    truth, belief = arguments.as_rows(truth), arguments.as_rows(belief)
    fields = Fields.fixed(*truth.shape)
    # A row that misses 1 by rounding could otherwise make the divergence negative.
    truth, belief = (rows.ravel() / fields.spread(fields.sum(rows.ravel())) for rows in (truth, belief))
    each = divergence(truth, belief, fields, "log_loss")
    return each if per_event else float(each.mean())


@dataclass(frozen=True)
class ExpectedLogLoss(Record):
    value: float
    entropy: float
    """What even the truth would score."""
    kl_divergence: float


def expected_log_loss(p: ArrayLike, q: ArrayLike) -> ExpectedLogLoss:
    """The mean log loss that `q` expects when `p` is true: the entropy of `p`, plus `kl_divergence(p, q)`.

    >>> loss = expected_log_loss([0.5], [0.8])
    >>> round(loss.value, 4), round(loss.entropy, 4)  # -(ln 0.8 + ln 0.2) / 2, and ln 2
    (0.9163, 0.6931)
    """
    excess, truth = kl_divergence(p, q), arguments.as_rows(arguments.probabilities(p))
    truth = truth / truth.sum(axis=1, keepdims=True)
    entropy = float((truth * surprise(np.where(truth > 0, truth, 1.0))).sum()) / len(truth)
    return ExpectedLogLoss(entropy + excess, entropy, excess)


def _score(
    p: ArrayLike, y: ArrayLike, score: str, per_event: bool, sample_weight: ArrayLike | None
) -> Floats | float:
    blocks = arguments.forecast_blocks(p, y)
    if sample_weight is None and not per_event:
        return mean_score(blocks, score)
    if sample_weight is not None and per_event:
        raise InputError(
            "sample_weight weighs the mean. Leave it out with per_event.", option="sample_weight"
        )
    each = np.concatenate([observed_scores(*block, score) for block in blocks])
    if sample_weight is None:
        return each
    weight = arguments.weights(sample_weight, len(each))
    each[weight == 0] = 0  # a row that does not count may have an infinite score
    return float(np.average(each, weights=weight))
