"""The one place that allows for the number of tests. A p-value of NaN marks a test that was not made."""

import math
from collections.abc import Sequence

from oddsaudit.stats.uncertainty.tails import t95, two_sided


def bonferroni(pvalue: float, among: float) -> float:
    """The p-value of one of `among` tests. A test that has a share of the level is one of 1 / share.

    >>> bonferroni(0.01, 4), bonferroni(0.4, 4), bonferroni(math.nan, 4)
    (0.04, 1.0, nan)
    """
    return min(pvalue * among, 1.0)


def bonferroni_t(statistic: float, freedom: int, among: int) -> float:
    """`bonferroni` of Student's two-sided p-value. Its slow tail is skipped where the answer must be 1."""
    if bonferroni(two_sided(statistic), among) == 1 or (
        bonferroni(0.05, among) == 1 and statistic <= t95(freedom)
    ):
        return 1.0
    return bonferroni(two_sided(statistic, freedom), among)


def holm(pvalues: Sequence[float]) -> list[float]:
    """Holm's step-down p-values, in the order given.

    >>> holm([0.04, math.nan, 0.01, 0.03])
    [0.06, nan, 0.03, 0.06]
    """
    made = sorted((pvalue, at) for at, pvalue in enumerate(pvalues) if not math.isnan(pvalue))
    adjusted, highest = [math.nan] * len(pvalues), 0.0
    for done, (pvalue, at) in enumerate(made):
        adjusted[at] = highest = max(highest, bonferroni(pvalue, len(made) - done))
    return adjusted
