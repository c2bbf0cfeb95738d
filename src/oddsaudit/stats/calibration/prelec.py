"""Prelec's weighting curve: price = exp(-beta * (-ln chance) ** alpha).

ln(-ln chance) is then a straight line in ln(-ln price), which is fitted by maximum likelihood.
"""

import math
from collections.abc import Callable

import numpy as np

from oddsaudit.records import UNDEFINED, Estimate
from oddsaudit.stats.arrays import Bools, Floats
from oddsaudit.stats.uncertainty.tails import t95

_CELLS_PER_UNIT = 500  # prices this close on the line's scale are pooled
_LOOSEST = 0.2  # the largest standard error of the line at which the intervals still hold


def fit_prelec(
    p: Floats, won: Bools, mass: Floats | None = None, *, variance: Callable[[Floats], float], freedom: int
) -> tuple[Estimate, Estimate]:
    """(alpha, beta) for yes/no claims; undefined where the prices are too few or too alike to fix a curve.

    `variance` gives that of the claims' weighted wins if the prices are right, with their dependence.
    """
    inside = (p > 0) & (p < 1)
    hazards = -np.log(np.where(inside, p, 0.5))
    x = np.log(hazards)
    cell = ((x - x.min()) * _CELLS_PER_UNIT).astype(np.intp)
    counted = inside if mass is None else inside * mass
    counts = np.bincount(cell, counted)
    used = counts > 0
    trials, wins = counts[used], np.bincount(cell, won * counted)[used]
    design = np.stack([np.ones(len(trials)), np.bincount(cell, x * counted)[used] / trials])

    def newton(line: Floats) -> tuple[Floats, Floats]:
        hazard = np.exp(np.clip(line @ design, -30, 6))
        chance, against = np.exp(-hazard), -np.expm1(-hazard)
        information = (design * (trials * chance * hazard**2 / against)) @ design.T
        covariance = np.linalg.inv(information + 1e-9 * (1 + np.trace(information)) * np.eye(2))
        return covariance @ (design @ ((trials * chance - wins) * hazard / against)), covariance

    line = np.array([0.0, 1.0])
    step, at_prices = newton(line)
    weights = inside * hazards / np.where(inside, 1 - p, 1.0)
    variances = np.array([variance((row[0] + row[1] * x) * weights) for row in at_prices])
    if np.maximum(variances, np.diag(at_prices)).max() > _LOOSEST**2:
        return UNDEFINED, UNDEFINED
    for _ in range(50):
        line += step / max(1.0, np.abs(step).max())
        step, covariance = newton(line)
        if np.abs(step).max() < 1e-7 and line[1] > _LOOSEST:
            widening = np.sqrt(variances / np.diag(at_prices))
            return _parameters(line, covariance * np.outer(widening, widening), t95(freedom))
    return UNDEFINED, UNDEFINED


def _parameters(line: Floats, covariance: Floats, t: float) -> tuple[Estimate, Estimate]:
    """The delta method, for ln alpha = -ln slope and ln beta = -intercept / slope."""
    intercept, slope = line
    gradient = np.array([[0, -1 / slope], [-1 / slope, intercept / slope**2]])
    margins = t * np.sqrt(np.diag(gradient @ covariance @ gradient.T))
    alpha, beta = (
        Estimate(*np.exp([centre, centre - margin, centre + margin]).tolist())
        for centre, margin in zip((-math.log(slope), -intercept / slope), margins, strict=True)
    )
    # A sample short of upsets gives a steep line that seems too sure, so the slope's own limit is used there.
    flattest = float(slope * (1 - margins[0]))
    return Estimate(alpha.value, alpha.low, 1 / flattest if flattest > 0 else math.inf), beta
