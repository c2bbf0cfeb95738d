"""Scores by league, season or any column, and what lies behind the gaps between them.

A score is the one that its own prices expect, plus an excess. So a gap between groups is a gap in sharpness
(lopsided events, or better knowledge) plus a gap in miscalibration. Neither measures efficiency.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from oddsaudit import progress
from oddsaudit.analyses.accuracy.scores import Score
from oddsaudit.analyses.findings import LEVEL, Finding, InGroup
from oddsaudit.analyses.groups.contrasts import (
    Difference,
    differences,
    finite_score,
    gap_pvalues,
    has_leeway,
    margin_range,
    most_extreme,
    rivals,
    splits,
    strongest,
)
from oddsaudit.analyses.groups.price_mix import PriceCounts
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.markets import Markets
from oddsaudit.records import Estimate, Record, Rows
from oddsaudit.stats.arrays import Floats, ratio
from oddsaudit.stats.groups.means import Bins, Split
from oddsaudit.stats.scoring.kernels import event_scores


@dataclass(frozen=True)
class GroupScores(Record):
    """One source in one group."""

    n: int
    scores: dict[str, Score]
    main_score: str
    excess: Estimate
    """The main score less its expectation."""
    above_70: float
    below_20: float
    """The shares of its fair prices, for the outcomes that the band table shows."""
    mean_odds: float | None
    """Decimal, as quoted. None for a forecast."""
    margin: float | None


@dataclass(frozen=True)
class Gap(Record):
    """A group's score less that of `against`. `total` is `sharpness` plus `miscalibration`."""

    column: str
    group: str
    against: str
    source: str
    score: str
    n: int
    total: Difference
    sharpness: Difference
    miscalibration: Difference
    margin_explains: bool
    """The miscalibration gap shows under the chosen margin method but not under others, or only at the
    lowest tick. Its p-value is then that of the reading which best explains it away."""
    text: str = ""


@dataclass(frozen=True)
class Groups(Record):
    scores: dict[str, dict[str, dict[str, GroupScores]]]
    """By column, group and source."""
    gaps: Rows[Gap]
    text: str = ""


def by_group(markets: Markets, views: Sequence[View]) -> tuple[Groups, list[Finding]]:
    """Each source's scores in each group, the gaps, and one finding on miscalibration for each column."""
    scores: dict[str, dict[str, dict[str, GroupScores]]] = {
        column: {name: {} for name in grouping.names} for column, grouping in markets.groups.items()
    }
    gaps: list[Gap] = []
    candidates: dict[str, list[Finding]] = defaultdict(list)
    for done, view in enumerate(views if markets.groups else ()):
        progress.step("Comparing groups", done, len(views))
        counts = PriceCounts.of(view)
        for column, names, split in splits(view.markets.groups, view.sample.clusters):
            for code, record in _scores(view, column, split, counts):
                scores[column][names[code]][view.source.name] = record
            gaps += (found := _gaps(view, column, names, split, len(views)))
            candidates[column] += _finding(view, found)
    scores = {column: {name: s for name, s in table.items() if s} for column, table in scores.items()}
    return Groups(scores, Rows(gaps)), [f for column in candidates.values() for f in strongest(column)]


def _scores(view: View, column: str, split: Split, counts: PriceCounts) -> Iterator[tuple[int, GroupScores]]:
    tables = {name: _score_table(view, name, column, split) for name in view.score_names}
    main = view.moments(view.main_score)
    excess = split.means(main.observed - main.expected, main).estimates()
    mixes = counts.by(split)
    for code in np.flatnonzero(split.n).tolist():
        scores = {name: table[code] for name, table in tables.items()}
        yield code, GroupScores(int(split.rows[code]), scores, view.main_score, excess[code], *mixes[code])


def _score_table(view: View, score: str, column: str, split: Split) -> list[Score]:
    """`Score.of` each group."""
    moments, worst = view.moments(score), view.worst(score)
    found = split.means(moments.observed, moments)
    if view.condensed_from:
        whole = view.whole.markets
        each = event_scores(view.whole.source.p, whole.fields, whole.winner, score)
        sums = Bins(whole.groups[column].codes, split.size, weighted=whole.clusters).sum(each)
        found = replace(found, value=ratio(sums, split.n))
    effects = split.design_effects(moments.observed - moments.expected, moments.variance)
    null_sd = ratio(np.sqrt(split.sum(moments.clusters.weigh(moments.variance)) * effects), split.n)
    means, expected = found.estimates(), split.mean(moments.expected)
    return [
        Score.within(mean, worst, *null)
        for mean, *null in zip(means, expected.tolist(), null_sd.tolist(), strict=True)
    ]


def _gaps(view: View, column: str, names: Sequence[str], split: Split, sources: int) -> list[Gap]:
    if not split.distinct.any():
        return []
    score, against, source = finite_score(view), rivals(names, split.n), view.source.name
    moments = view.moments(score)
    excess = split.gaps(moments.observed - moments.expected, moments)
    plain = robust = gap_pvalues(excess, split, sources)
    if has_leeway(view) and (plain <= LEVEL).any():
        least = replace(excess, value=_least_gaps(view, score, split))
        robust = np.where(plain <= LEVEL, gap_pvalues(least, split, sources), plain)
    totals, sharpness = (
        differences(part.estimates(), gap_pvalues(part, split, sources))
        for part in (split.gaps(moments.observed, moments), split.gaps(moments.expected))
    )
    miscalibration = differences(excess.estimates(), robust)
    gaps = []
    for code in np.flatnonzero(split.distinct).tolist():
        who = column, names[code], against[code], source, score
        parts = totals[code], sharpness[code], miscalibration[code]
        explained = bool(plain[code] <= LEVEL < robust[code])
        gaps.append(Gap(*who, int(split.rows[code]), *parts, explained))
    return gaps


def _least_gaps(view: View, score: str, split: Split) -> Floats:
    """The gaps nearest to 0 that any way of spreading the margin leaves."""
    middle, leeway = margin_range(view, score)
    gaps, slack = split.mean(middle) - split.rest_mean(middle), split.mean(leeway) + split.rest_mean(leeway)
    least: Floats = np.clip(0.0, gaps - slack, gaps + slack)
    return least


def _finding(view: View, gaps: Sequence[Gap]) -> list[Finding]:
    """Sharpness is no finding: perfectly priced leagues differ in it."""
    gap = most_extreme(gaps, lambda gap: gap.miscalibration)
    if gap is None:
        return []
    about, pvalue = InGroup(gap.column, gap.group), gap.miscalibration.adjusted_pvalue
    return [view.finding("calibration_gap", about=about, effect=gap, raw_pvalue=pvalue)]
