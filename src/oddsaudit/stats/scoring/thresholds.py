"""How forecasts serve someone who acts above a threshold: the Murphy diagram and the ROC curve.

They follow Dimitriadis, Gneiting, Jordan and Vogel, "Evaluating probabilistic classifiers: the triptych".
"""

import math
from dataclasses import dataclass

import numpy as np

from oddsaudit.records import Record
from oddsaudit.stats.arrays import Bools, Floats
from oddsaudit.stats.calibration.isotonic import contract_order, sort_contracts, sorted_blocks

THRESHOLDS = np.arange(101) / 100
_POINTS = 100  # at most about so many on a ROC curve
_ROUNDING = 1e-12  # 1 - 0.9 is still on the threshold of 0.1


@dataclass(frozen=True, eq=False)
class MurphyDiagram(Record):
    """The mean elementary score. Its area is the Brier score, and its height at 1/2 the misclassification rate."""

    threshold: Floats
    score: Floats
    base_rate: Floats
    """The same for always forecasting how often the outcome happened."""


@dataclass(frozen=True, eq=False)
class RocCurve(Record):
    auc: float
    """The chance that a winner had a higher forecast than a loser, with a tie as a half."""
    concave_auc: float
    """The same after the best recalibration that keeps the order. That is the curve given here."""
    false_alarm_rate: Floats
    hit_rate: Floats


def threshold_curves(p: Floats, won: Bools, mass: Floats | None = None) -> tuple[MurphyDiagram, RocCurve]:
    """
    >>> murphy, roc = threshold_curves(np.array([0.2, 0.4, 0.6, 0.8]), np.array([False, True, False, True]))
    >>> float(murphy.score[50]), roc.auc, roc.concave_auc
    (0.5, 0.75, 0.875)
    """
    if mass is None:
        p, won = sort_contracts(p, won)
    else:
        order = contract_order(p, won)
        p, won, mass = p[order], won[order], mass[order]
    starts = np.flatnonzero(np.diff(p, prepend=-1.0))
    shares = 1 / len(p) if mass is None else mass / mass.sum()
    wins, losses = (np.add.reduceat(shares * side, starts) for side in (won, ~won))
    rate = wins.sum(keepdims=True)
    naive = _elementary(rate, rate, 1 - rate)
    murphy = MurphyDiagram(THRESHOLDS, _elementary(p[starts], wins, losses), naive)
    return murphy, _roc(wins, losses, *sorted_blocks(won, mass))


def _elementary(levels: Floats, wins: Floats, losses: Floats) -> Floats:
    """A false alarm costs 2t, a miss 2(1 - t), and a forecast of exactly t costs 2t(1 - t)."""
    t = THRESHOLDS
    below, upto = np.searchsorted(levels, t - _ROUNDING), np.searchsorted(levels, t + _ROUNDING)
    won, lost = (np.concatenate([[0.0], np.cumsum(shares)]) for shares in (wins, losses))
    tied = (won + lost)[upto] - (won + lost)[below]
    scores: Floats = 2 * (t * (lost[-1] - lost[upto]) + (1 - t) * won[below] + t * (1 - t) * tied)
    return scores


def _roc(wins: Floats, losses: Floats, won: Floats, count: Floats) -> RocCurve:
    """From the shares at each forecast, and in each step of the rising fit."""
    if not (wins.any() and losses.any()):
        return RocCurve(math.nan, math.nan, np.zeros(0), np.zeros(0))
    hits, alarms = (shares[::-1] / shares.sum() for shares in (won, count - won))
    x, y = (np.minimum(np.concatenate([[0.0], np.cumsum(shares)]), 1.0) for shares in (alarms, hits))
    kept = np.flatnonzero(np.diff(np.floor((x + y) * _POINTS / 2 + 1e-6), prepend=-1.0))
    return RocCurve(_area(wins[::-1], losses[::-1]), _area(hits, alarms), x[kept], y[kept])


def _area(wins: Floats, losses: Floats) -> float:
    """From the highest forecast down."""
    return float(losses @ (np.cumsum(wins) - wins / 2) / (wins.sum() * losses.sum()))
