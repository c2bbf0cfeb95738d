"""Closing line value: the yield to expect if the closing odds are right, however their margin is spread."""

import math
from dataclasses import dataclass, replace

import numpy as np

from oddsaudit.records import Estimate, Record
from oddsaudit.stats.arrays import Floats
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.money.payout_chance import one_sided
from oddsaudit.stats.prices.margins import METHODS, fair_probabilities
from oddsaudit.stats.uncertainty.clusters import Clusters
from oddsaudit.stats.uncertainty.intervals import ratio_interval
from oddsaudit.stats.uncertainty.multiplicity import bonferroni

_LEVEL = 0.05
_LEAST_CLUSTERS = 20  # a few alike values would look certain


@dataclass(frozen=True)
class ClosingLine(Record):
    """The odds taken times the fair closing chance, less 1."""

    n: int
    value: Estimate
    """Weighted by stake, like the yield."""
    least: Estimate
    """The same, with each margin spread in the way that suits the bet least."""
    unweighted: float
    beat: float
    """The share of these bets with a value above 0."""
    pvalue: float
    """One-sided, against a true `least` of 0 or less."""
    significant: bool

    def among(self, tried: int) -> ClosingLine:
        """As the best of this many records."""
        return self.with_pvalue(float(bonferroni(self.pvalue, tried)))

    def with_pvalue(self, pvalue: float) -> ClosingLine:
        return replace(self, pvalue=pvalue, significant=pvalue <= _LEVEL)


def chance_range(quoted: Floats, fields: Fields) -> tuple[Floats, Floats]:
    """Each outcome's least and greatest fair chance over the margin methods, from flat 1 / odds.

    >>> low, high = chance_range(1 / np.array([8.0, 1.08]), Fields.fixed(1, 2))
    >>> low.round(3), high.round(3)
    (array([0.078, 0.881]), array([0.119, 0.922]))
    """
    low, high = np.full((2, len(quoted)), np.nan)
    for method in METHODS:
        chances = fair_probabilities(quoted, fields, method)
        np.fmin(low, chances, out=low)
        np.fmax(high, chances, out=high)
    return low, high


def pick_chances(books: Floats, method: str) -> Floats:
    """(3, n): the first outcome's chance by `method`, then its least and its greatest.

    `books` is (n, K) of 1 / odds, with NaN for an outcome that a book lacks.
    """
    fields, quoted = Fields(np.count_nonzero(~np.isnan(books), axis=1)), books[~np.isnan(books)]
    found = np.array([fair_probabilities(quoted, fields, method), *chance_range(quoted, fields)])
    picks: Floats = found[:, fields.starts]
    return picks


def closing_value(
    odds: Floats, stake: Floats, chance: Floats, low: Floats, clusters: Clusters
) -> ClosingLine | None:
    """`chance` is each pick's fair chance at the close, or NaN; `low` is the least that any method gives it.

    >>> one = np.ones(1)
    >>> round(closing_value(1.95 * one, one, one / 2, one / 2, Clusters(1)).value.value, 3)
    -0.025
    """
    if (lacking := np.isnan(chance)).all():
        return None
    if lacking.any():
        known = np.flatnonzero(~lacking)
        odds, stake, chance, low = odds[known], stake[known], chance[known], low[known]
        clusters = clusters.take(known)
    values = (odds * chance - 1).round(12)
    least = ratio_interval((odds * np.minimum(low, chance) - 1).round(12) * stake, stake, clusters)
    pvalue = one_sided(least.pvalue, least.estimate.value) if clusters.count >= _LEAST_CLUSTERS else math.nan
    return ClosingLine(
        n=len(values),
        value=ratio_interval(values * stake, stake, clusters).estimate,
        least=least.estimate,
        unweighted=float(values.mean()),
        beat=int(np.count_nonzero(values > 0)) / len(values),
        pvalue=pvalue,
        significant=pvalue <= _LEVEL,
    )
