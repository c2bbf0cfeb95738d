"""Rising maps from a forecast to a corrected one, fitted to counts. None gives 0 or 1."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from oddsaudit.records import Record
from oddsaudit.stats.arrays import Floats
from oddsaudit.stats.calibration.isotonic import isotonic_rows

type Method = Literal["none", "logistic", "beta", "isotonic"]

_SUREST = 1e-9
_PULL = 0.05  # toward no change: too weak to matter, unless the results split perfectly
_PINNED = 1e12
_STEPS = 50


@dataclass(frozen=True)
class Map(Record):
    """Forecasts are first kept `edge` away from 0 and 1.

    Without `knots`, the corrected log odds are a * log(p) - b * log(1 - p) + c. With them, they run straight from
    one (forecast, corrected) pair to the next, in log odds, and are level beyond the ends.
    """

    edge: float
    a: float = 1.0
    b: float = 1.0
    c: float = 0.0
    knots: tuple[tuple[float, float], ...] = ()

    def __call__(self, p: Floats) -> Floats:
        p = np.clip(p, self.edge, 1 - self.edge)
        if self.knots:
            said, read = _logit(np.array(self.knots).T)
            return _chance(np.interp(_logit(p), said, read))
        return _chance(self.a * np.log(p) - self.b * np.log1p(-p) + self.c)


def edge_of(p: Floats) -> float:
    """Where a forecast of 0 is put: at half the least other forecast, and at most 0.5%."""
    near = np.minimum(p, 1 - p)
    return max(float(near.min(where=near > 0, initial=0.01)) / 2, _SUREST)


def fit_maps(method: Method, p: Floats, wins: Floats, counts: Floats, edge: float) -> list[Map]:
    """A map for each row of `wins` and `counts`, whose columns are the forecasts `p` in rising order.

    >>> [fitted] = fit_maps("logistic", np.array([0.1, 0.9]), np.array([[200.0, 800]]), np.full((1, 2), 1e3), 0.005)
    >>> fitted(np.array([0.9])).round(3)
    array([0.8])
    """
    p = np.clip(p, edge, 1 - edge)
    if method == "none":
        return [Map(edge)] * len(wins)
    if method == "isotonic":
        return [_isotonic(p, *row, edge) for row in zip(wins, counts, strict=True)]
    slopes = [np.log(p), -np.log1p(-p)] if method == "beta" else [_logit(p)]
    fitted = _rising_logit(np.array([*slopes, np.ones(len(p))]), wins, counts)
    return [Map(edge, row[0], row[-2], row[-1]) for row in fitted.tolist()]


def _rising_logit(features: Floats, wins: Floats, counts: Floats) -> Floats:
    """Logistic regressions, all at once. The last feature is the constant; a slope below 0 is held at 0."""
    size = len(features)
    products = (features[:, None] * features).reshape(size * size, -1).T
    pull, centre = (
        np.full((len(wins), size), _PULL),
        np.tile(np.arange(size) < size - 1, (len(wins), 1)) * 1.0,
    )
    while True:
        fitted = np.zeros_like(pull)
        for _ in range(_STEPS):
            chance = _chance(fitted @ features)
            gradient = (wins - counts * chance) @ features.T - pull * (fitted - centre)
            information = ((counts * chance * (1 - chance)) @ products).reshape(-1, size, size)
            step = np.linalg.solve(information + pull[:, None] * np.eye(size), gradient[..., None])[..., 0]
            fitted += step
            if np.abs(step).max() < 1e-6:
                break
        falling = (fitted < 0) & (centre > 0)
        if not falling.any():
            return np.where(pull == _PINNED, 0.0, fitted)
        pull[falling], centre[falling] = _PINNED, 0.0


def _isotonic(p: Floats, wins: Floats, counts: Floats, edge: float) -> Map:
    """Through the middle of each step. Half a win at the bottom and half a loss at the top keep it off 0 and 1."""
    seen = counts > 0
    if not seen.any():
        return Map(edge)
    p, wins, counts = p[seen], wins[seen], counts[seen]
    wins[0] += 0.5
    counts[0] += 0.5
    counts[-1] += 0.5
    fitted = isotonic_rows(wins[None], counts)[0]
    steps = np.flatnonzero(np.diff(fitted, prepend=-1) > 0)
    middles = np.add.reduceat(p * counts, steps) / np.add.reduceat(counts, steps)
    return Map(edge, knots=tuple(zip(middles.tolist(), fitted[steps].tolist(), strict=True)))


def _logit(p: Floats) -> Floats:
    logit: Floats = np.log(p) - np.log1p(-p)
    return logit


def _chance(logit: Floats) -> Floats:
    chance: Floats = 1 / (1 + np.exp(-np.clip(logit, -20, 20)))
    return chance
