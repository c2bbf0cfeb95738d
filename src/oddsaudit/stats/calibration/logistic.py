"""Logistic regression for events of any size (the conditional logit)."""

from dataclasses import dataclass

import numpy as np

from oddsaudit.records import Estimate
from oddsaudit.stats.arrays import Floats
from oddsaudit.stats.inference import Sample
from oddsaudit.stats.uncertainty.tails import t95

_STEPS = 40
_SINGULAR = 1e10


@dataclass(frozen=True, eq=False)
class Fit:
    coefficients: tuple[Estimate, ...]
    standard_errors: tuple[float, ...]
    p: Floats
    """The fitted flat probabilities."""


def fit_logit(sample: Sample, features: Floats) -> Fit | None:
    """Fit probabilities in proportion to p * exp(b @ features), for features of shape (m, flat).

    b = 0 gives the prices back, so the coefficient of `sample.log_p` is the logit slope less 1. Standard
    errors are widened by each coefficient's design effect. None where no finite, unique fit exists.
    """
    fields, beta, p = sample.fields, np.zeros(len(features)), sample.possible
    observed = features[:, sample.winners]
    totals, likelihood = observed.sum(axis=1), 0.0
    at_prices = None
    for _ in range(_STEPS):
        weighted = features * p
        means = np.array([fields.sum(row) for row in weighted])
        moments = weighted @ features.T
        information = moments - means @ means.T
        if np.linalg.eigvalsh(information)[0] * _SINGULAR <= np.trace(moments):
            return None
        covariance = np.linalg.inv(information)
        at_prices = observed - means if at_prices is None else at_prices
        step = covariance @ (totals - means.sum(axis=1))
        if np.abs(step).max() < 1e-4:  # the error left after this step is of the order of its square
            # A fit bends toward a large cluster and hides it; residuals from the prices do not.
            scores = covariance @ (observed - means), covariance @ at_prices
            effects = [max(map(sample.clusters.design_effect, rows)) for rows in zip(*scores, strict=True)]
            errors = np.sqrt(np.diag(covariance) * effects).tolist()
            t = t95(sample.clusters.freedom)
            estimates = (
                Estimate(b, b - t * e, b + t * e) for b, e in zip((beta + step).tolist(), errors, strict=True)
            )
            return Fit(tuple(estimates), tuple(errors), p)
        for _ in range(_STEPS):
            p, normaliser = sample.tilted((beta + step) @ features, 1.0)
            if (reached := (beta + step) @ totals - normaliser) >= likelihood - 1e-9:
                break
            step /= 2
        beta, likelihood = beta + step, reached
    return None
