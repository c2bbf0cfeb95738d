"""Logistic regression for events of any size (the conditional logit)."""

from dataclasses import dataclass, replace

import numpy as np

from oddsaudit.records import Estimate
from oddsaudit.stats.arrays import Floats
from oddsaudit.stats.fields import Fields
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
    clusters, observed = sample.clusters, features[:, sample.winners]
    sample = replace(sample, clusters=clusters.as_repeats)
    totals, likelihood = np.array([clusters.total(row) for row in observed]), 0.0
    at_prices = None
    for _ in range(_STEPS):
        means, information, scale = feature_moments(features, p, fields, clusters.mass)
        if np.linalg.eigvalsh(information)[0] * _SINGULAR <= scale:
            return None
        covariance = np.linalg.inv(information)
        at_prices = observed - means if at_prices is None else at_prices
        step = covariance @ (totals - [clusters.total(row) for row in means])
        if np.abs(step).max() < 1e-4:  # the error left after this step is of the order of its square
            # A fit bends toward a large cluster and hides it; residuals from the prices do not.
            scores = (clusters.weigh(covariance @ each) for each in (observed - means, at_prices))
            effects = [max(map(clusters.design_effect, rows)) for rows in zip(*scores, strict=True)]
            if clusters.mass is not None and clusters.weight is not None:
                covariance @= (
                    feature_moments(features, p, fields, clusters.weigh(clusters.mass))[1] @ covariance
                )
            errors = np.sqrt(np.diag(covariance) * effects).tolist()
            t = t95(clusters.freedom)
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


def feature_moments(
    features: Floats, p: Floats, fields: Fields, mass: Floats | None
) -> tuple[Floats, Floats, float]:
    """Under flat `p`: each event's (m, n) means; their covariances, summed with `mass`; the summed squares."""
    means, moments = np.empty((len(features), len(fields))), np.empty((2, len(features), len(features)))
    spread = None if mass is None else fields.spread(mass)
    for at, feature in enumerate(features):  # dot products, as a matrix product of so few rows is slow
        weighted = feature * p
        means[at] = mean = fields.sum(weighted)
        if mass is not None:
            weighted, mean = weighted * spread, mean * mass
        sums = np.vecdot(features[: at + 1], weighted), np.vecdot(means[: at + 1], mean)
        moments[:, at, : at + 1] = moments[:, : at + 1, at] = sums
    return means, moments[0] - moments[1], float(np.trace(moments[0]))
