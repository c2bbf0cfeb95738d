"""What the comparisons of groups, prices and periods share."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from oddsaudit.analyses.findings import MIN_CLUSTERS, Finding
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.markets import Grouping
from oddsaudit.records import Estimate, Record
from oddsaudit.stats.arrays import Floats
from oddsaudit.stats.groups.means import Means, Split
from oddsaudit.stats.groups.panel import Slopes
from oddsaudit.stats.uncertainty.clusters import Clusters

REST = "the rest"


@dataclass(frozen=True)
class Difference(Record):
    """A group less the others, with its 95% interval."""

    value: float
    low: float
    high: float
    adjusted_pvalue: float
    """Multiplied by the number of groups and sources in its column. NaN with too few clusters for a test."""


def differences(estimates: Sequence[Estimate], pvalues: Floats) -> list[Difference]:
    return [Difference(e.value, e.low, e.high, p) for e, p in zip(estimates, pvalues.tolist(), strict=True)]


def splits(
    groups: Mapping[str, Grouping], clusters: Clusters
) -> Iterator[tuple[str, tuple[str, ...], Split]]:
    """Each column, the names of its groups, and the events split by it."""
    for column, grouping in groups.items():
        yield column, grouping.names, Split(grouping.codes, len(grouping.names), clusters)


def rivals(names: Sequence[str], counts: Floats) -> list[str]:
    """What each group is set against: the other one of two, or else the rest."""
    present = np.flatnonzero(counts).tolist()
    if len(present) != 2:
        return [REST] * len(names)
    return [names[present[0] if code == present[1] else present[1]] for code in range(len(names))]


def finite_score(view: View) -> str:
    """The main score, or the Brier score where a winner priced at 0 makes that infinite."""
    return view.main_score if np.isfinite(view.moments(view.main_score).observed).all() else "brier"


def has_leeway(view: View) -> bool:
    return bool(view.methods) or view.extremes is not None


def margin_range(view: View, score: str) -> tuple[Floats, Floats]:
    """Each event's excess under the margin methods: the middle of its range, and half of its width.

    A book may spread its margin one way in one league or year, and another way in the next. Prices at
    an end of the scale (`View.extremes`) count as right.
    """
    values = view.possible_scores(score)
    values = np.where(np.isfinite(values), values, 0.0)
    expected = np.array([view.markets.fields.sum(p * values) for p in view.readings or [view.source.p]])
    low, high = expected.min(axis=0), expected.max(axis=0)
    clear = view.clear
    return (view.moments(score).observed - (low + high) / 2) * clear, (high - low) / 2 * clear


def most_extreme[T](rows: Iterable[T], gap: Callable[[T], Difference]) -> T | None:
    """The row with the least p-value; among equals, the one whose gap is largest for its interval."""

    def rank(row: T) -> tuple[float, float]:
        found = gap(row)
        # Rounded, so that the first of two groups always speaks for the gap that they share.
        return found.adjusted_pvalue, round(-abs(found.value) / (found.high - found.low or 1.0), 6)

    return min((row for row in rows if not math.isnan(gap(row).adjusted_pvalue)), key=rank, default=None)


def strongest(findings: Iterable[Finding]) -> list[Finding]:
    """One finding for many answers to one question, whose p-values already allow for their number."""
    tested = (finding for finding in findings if not math.isnan(finding.pvalue))
    return sorted(tested, key=lambda finding: finding.pvalue)[:1]


def gap_pvalues(gaps: Means | Slopes, split: Split, sources: int) -> Floats:
    """Adjusted for the gaps of every source. Two groups have one gap, seen from either side."""
    pvalues = gaps.pvalues(split.distinct & split.comparable(MIN_CLUSTERS), sources)
    if np.count_nonzero(split.n) == 2:
        pvalues[:] = pvalues[split.distinct]
    return pvalues
