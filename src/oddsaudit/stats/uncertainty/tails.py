"""Tail probabilities and quantiles."""

import math
from functools import cache
from statistics import NormalDist

import numpy as np

Z95 = NormalDist().inv_cdf(0.975)
_NEARLY_NORMAL = 120  # degrees of freedom from which a normal 95% interval covers 94.8% or more
_TERMS = np.arange(1200.0)


def normal_quantile(share: float) -> float:
    return NormalDist().inv_cdf(share)


def two_sided(statistic: float, freedom: float = math.inf) -> float:
    """P(|T| >= |statistic|) for Student's t, or for the normal by default."""
    if freedom >= _NEARLY_NORMAL or not math.isfinite(statistic):
        return math.erfc(abs(statistic) / math.sqrt(2))
    # An incomplete beta function by its series (DLMF 8.17.8), from the side where that converges quickly.
    t, half = abs(statistic), freedom / 2
    share, edge = freedom / (freedom + t * t), t * _density(t, freedom)
    first, x = (half, share) if t >= 2 else (0.5, 1 - share)
    series = 1 + float(np.cumprod((half + 0.5 + _TERMS) / (first + 1 + _TERMS) * x).sum())
    return edge * series / half if t >= 2 else 1 - 2 * edge * series


def _density(t: float, freedom: float) -> float:
    peak = math.exp(math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2)) / math.sqrt(freedom * math.pi)
    return peak * math.pow(1 + t * t / freedom, -(freedom + 1) / 2)


@cache
def t95(freedom: int) -> float:
    """The multiplier of a 95% interval."""
    if freedom >= _NEARLY_NORMAL:
        return Z95
    if freedom < 1:
        return math.nan
    t = Z95
    while (step := (two_sided(t, freedom) - 0.05) / (2 * _density(t, freedom))) > 1e-12:
        t += step  # the tail is convex, so Newton's steps never overshoot
    return t


def saddlepoint_pvalue(deviance: float, wald: float) -> float:
    """Two-sided p-value by Barndorff-Nielsen's r*, from twice the log likelihood ratio and Wald's z."""
    root = math.sqrt(max(deviance, 0.0))
    if root < 1e-3 or wald == 0:
        return two_sided(root)
    return two_sided(max(root + math.log(abs(wald) / root) / root, 0.0))


def binomial_pvalue(wins: float, trials: float, chance: float) -> float:
    """Twice the nearer binomial tail. The counts may be effective ones, and so fractional."""
    gap = wins - trials * chance
    if abs(gap) <= 0.5:
        return 1.0
    chance = min(max(chance, 1e-12), 1 - 1e-12)
    share = (wins - math.copysign(0.5, gap)) / trials
    up, down = math.log1p((share - chance) / chance), math.log1p((chance - share) / (1 - chance))
    tilt = 2 * math.sinh((up - down) / 2)  # the lattice form of the log odds ratio
    deviance = 2 * trials * (share * up + (1 - share) * down)
    return saddlepoint_pvalue(deviance, tilt * math.sqrt(trials * share * (1 - share)))
