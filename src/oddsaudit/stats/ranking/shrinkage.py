"""Empirical Bayes: noisy estimates, each drawn toward what is usual for others like it."""

from dataclasses import dataclass

import numpy as np

from oddsaudit.stats.arrays import Floats

_SCALES = 10
_ROUNDS = 25
_PRIOR_COUNT = 0.3  # for each scale, so that a small field rules none of them out


@dataclass(frozen=True, eq=False)
class Shrunk:
    mean: Floats
    variance: Floats
    kept: Floats
    """The share of each estimate that is its own."""
    features: Floats
    solver: Floats
    """Takes the estimates to the coefficients of `features`."""

    def usual(self, values: Floats) -> Floats:
        """The regression's fit to other estimates, such as noise."""
        fitted: Floats = self.features @ (self.solver @ values)
        return fitted


def shrink(values: Floats, noise: Floats, trait: Floats, doubt: Floats) -> Shrunk:
    """The posterior of true values, given estimates with the variances `noise`.

    The prior is centred on a line in a positive `trait`, which is itself known up to the variance `doubt`.
    About that line it is a mixture of normals whose weights are fitted (Stephens's adaptive shrinkage), so
    that a long record that is unlike all others keeps its value.
    """
    features = np.column_stack([np.ones(len(values)), trait - trait.mean()])
    finest = np.sqrt(np.median(noise / trait)) / 8
    widest = max(float(np.abs(values / np.sqrt(trait)).max()), 16 * finest)
    scales = np.square(np.geomspace(finest, widest, _SCALES))[:, None] * trait
    shares, precision = np.full((_SCALES, 1), 1 / _SCALES), 1 / (noise + values.var())
    for _ in range(_ROUNDS):
        weighted = features.T * precision
        solver = np.linalg.pinv(weighted @ features, rcond=1e-10) @ weighted
        line = solver @ values
        gap, prior = values - features @ line, scales + line[1] ** 2 * doubt
        inverse = 1 / (prior + noise)
        exponent = gap * gap * inverse / 2
        belongs = shares * np.sqrt(inverse) * np.exp(exponent.min(axis=0) - exponent)
        belongs /= belongs.sum(axis=0)
        shares = belongs.sum(axis=1, keepdims=True) + _PRIOR_COUNT
        precision = (belongs * inverse).sum(axis=0)
    each = prior * inverse
    kept = (belongs * each).sum(axis=0)
    variance = kept * noise + gap * gap * (belongs * np.square(each - kept)).sum(axis=0)
    return Shrunk(values - (1 - kept) * gap, variance, kept, features, solver)
