"""The CORP decomposition, which needs no bands."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from oddsaudit.records import Record
from oddsaudit.stats import arguments
from oddsaudit.stats.arrays import Floats, Ints
from oddsaudit.stats.calibration.isotonic import isotonic_blocks
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.scoring.binary_parts import contract_sets
from oddsaudit.stats.scoring.kernels import SCORES, Score, block_mean, mean_event_score, observed_scores


@dataclass(frozen=True)
class Decomposition(Record):
    """score = miscalibration - discrimination + uncertainty."""

    score: float
    miscalibration: float
    """What the best recalibration that keeps the order of the prices would have saved."""
    discrimination: float
    """By how much the recalibrated prices beat the base rate."""
    uncertainty: float
    """The score of the base rate."""


def decompose(
    p: ArrayLike,
    y: ArrayLike,
    score: Score | Literal["misclassification"] = "brier",
    *,
    sample_weight: ArrayLike | None = None,
) -> Decomposition:
    """Split a mean score by isotonic regression (Dimitriadis, Gneiting and Jordan 2021).

    Shapes and `sample_weight` are as for `brier`. With more than two outcomes, "brier" sums the parts of each
    column, and "rps" averages those of each threshold; "log_loss", "spherical" and "misclassification" (the
    share of events on which the likelier side lost) are for two outcomes only.

    >>> print(decompose([0.2, 0.4, 0.6, 0.8], [0, 1, 0, 1]))
    score           0.2
    miscalibration  0.075
    discrimination  0.125
    uncertainty     0.25
    """
    arguments.choice(score, (*SCORES, "misclassification"), "score")
    forecast, outcome, mass = arguments.weighted_forecasts(p, y, sample_weight)
    if forecast.ndim == 2:
        return decompose_fields(*arguments.as_events(forecast, outcome), [score], labelled=True, mass=mass)[
            score
        ]
    steps = isotonic_blocks(forecast, outcome == 1, mass)
    return _decomposition(block_mean(forecast, outcome, score, mass), *_references(*steps, score))


def decompose_fields(
    p: Floats,
    fields: Fields,
    winner: Ints,
    scores: Sequence[str],
    *,
    labelled: bool,
    mass: Floats | None = None,
) -> dict[str, Decomposition]:
    """`decompose` for flat probabilities: by column or threshold where labelled, and otherwise pooled."""
    parts, steps = {}, None
    for score in scores:
        if steps is None or fields.width != 2:  # with two outcomes, one fit serves every score
            sets = contract_sets(p, fields, winner, score, labelled=labelled, mass=mass)
            steps = [(factor, isotonic_blocks(prices, won, each)) for factor, prices, won, each in sets]
        references = np.sum([factor * _references(*fit, score) for factor, fit in steps], axis=0)
        parts[score] = _decomposition(mean_event_score(p, fields, winner, score, mass), *references)
    return parts


def _references(wins: Floats, counts: Floats, score: str) -> Floats:
    """The mean scores of the recalibrated prices, and of the base rate, from the steps of the rising fit."""
    frequency = np.append(wins / counts, wins.sum() / counts.sum())
    # The outcome that never happened is not scored: its log loss would be infinite.
    if_yes, if_no = (
        observed_scores(frequency, happened, score) for happened in (frequency > 0, frequency == 1)
    )
    each = frequency * if_yes + (1 - frequency) * if_no
    return np.array([counts @ each[:-1] / counts.sum(), each[-1]])


def _decomposition(actual: float, recalibrated: float, uncertainty: float) -> Decomposition:
    recalibrated, uncertainty = float(recalibrated), float(uncertainty)
    return Decomposition(
        actual, max(actual - recalibrated, 0.0), max(uncertainty - recalibrated, 0.0), uncertainty
    )
