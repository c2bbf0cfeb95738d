"""The CORP decomposition, which needs no bands."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from oddsaudit.records import Record
from oddsaudit.stats import arguments
from oddsaudit.stats.arrays import Bools, Floats, Ints
from oddsaudit.stats.calibration.isotonic import isotonic_blocks
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.scoring.binary_parts import contract_sets
from oddsaudit.stats.scoring.scores import SCORES, Score, event_scores, observed_scores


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


def decompose(p: ArrayLike, y: ArrayLike, score: Score = "brier") -> Decomposition:
    """Split a mean score by isotonic regression (Dimitriadis, Gneiting and Jordan 2021).

    Shapes are as for `brier`. With more than two outcomes, "brier" sums the parts of each column, and "rps"
    averages those of each threshold; "log_loss" and "spherical" are for two outcomes only.

    >>> print(decompose([0.2, 0.4, 0.6, 0.8], [0, 1, 0, 1]))
    score           0.2
    miscalibration  0.075
    discrimination  0.125
    uncertainty     0.25
    """
    arguments.choice(score, SCORES, "score")
    forecast, outcome = arguments.forecasts(p, y)
    if forecast.ndim == 2:
        return decompose_fields(*arguments.as_events(forecast, outcome), score, labelled=True)
    actual = float(observed_scores(forecast, outcome, score).mean())
    return _decomposition(actual, *_references(forecast, outcome == 1, score))


def decompose_fields(p: Floats, fields: Fields, winner: Ints, score: str, *, labelled: bool) -> Decomposition:
    """`decompose` for flat probabilities: by column or threshold where labelled, and otherwise pooled."""
    actual = float(event_scores(p, fields, winner, score).mean())
    sets = contract_sets(p, fields, winner, score, labelled=labelled)
    references = [weight * _references(prices, won, score) for weight, prices, won in sets]
    return _decomposition(actual, *np.sum(references, axis=0))


def _references(p: Floats, won: Bools, score: str) -> Floats:
    """The mean scores of the recalibrated prices, and of the base rate."""
    wins, counts = isotonic_blocks(p, won)
    frequency = np.append(wins / counts, wins.sum() / len(p))
    # The outcome that never happened is not scored: its log loss would be infinite.
    if_yes, if_no = (
        observed_scores(frequency, happened, score) for happened in (frequency > 0, frequency == 1)
    )
    each = frequency * if_yes + (1 - frequency) * if_no
    return np.array([counts @ each[:-1] / len(p), each[-1]])


def _decomposition(actual: float, recalibrated: float, uncertainty: float) -> Decomposition:
    recalibrated, uncertainty = float(recalibrated), float(uncertainty)
    return Decomposition(
        actual, max(actual - recalibrated, 0.0), max(uncertainty - recalibrated, 0.0), uncertainty
    )
