"""Tail probabilities and quantiles. mpmath is slow to import, so it loads only where it is needed."""

import math
from functools import cache
from statistics import NormalDist

Z95 = NormalDist().inv_cdf(0.975)
_NEARLY_NORMAL = 120  # degrees of freedom from which a normal 95% interval covers 94.8% or more


def normal_quantile(share: float) -> float:
    return NormalDist().inv_cdf(share)


def two_sided(statistic: float, freedom: float = math.inf) -> float:
    """P(|T| >= |statistic|) for Student's t, or for the normal by default."""
    if freedom >= _NEARLY_NORMAL or not math.isfinite(statistic):
        return math.erfc(abs(statistic) / math.sqrt(2))
    import mpmath

    return float(mpmath.fp.betainc(freedom / 2, 0.5, 0, freedom / (freedom + statistic**2), regularized=True))


@cache
def t95(freedom: int) -> float:
    """The multiplier of a 95% interval."""
    if freedom >= _NEARLY_NORMAL:
        return Z95
    if freedom < 1:
        return math.nan
    import mpmath

    def miss(t: float) -> float:
        return math.log(two_sided(float(t), freedom) / 0.05)

    return float(mpmath.findroot(miss, (Z95, Z95 + 3 / freedom), tol=1e-12))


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
    up, down = math.log(share / chance), math.log((1 - share) / (1 - chance))
    tilt = 2 * math.sinh((up - down) / 2)  # the lattice form of the log odds ratio
    deviance = 2 * trials * (share * up + (1 - share) * down)
    return saddlepoint_pvalue(deviance, tilt * math.sqrt(trials * share * (1 - share)))
