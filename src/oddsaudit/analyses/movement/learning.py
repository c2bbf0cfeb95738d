"""What the market learned between two prices: measured on results, and from the movement alone.

If the later price is right given all that the earlier one knew, the expected gain in score equals the
divergence between the two. That needs no results, and is a lower bound on the earlier price's error.
Noise in the later price also moves it, so the movement counts as learning only if the results agree.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from oddsaudit.analyses.findings import LEVEL, MIN_CLUSTERS, Finding, InGroup
from oddsaudit.analyses.groups.contrasts import (
    Difference,
    differences,
    gap_pvalues,
    most_extreme,
    rivals,
    splits,
    strongest,
)
from oddsaudit.analyses.samples.price_pairs import Move, moves, successive
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.markets import Markets
from oddsaudit.records import Estimate, Record, Rows
from oddsaudit.stats.groups.means import Means, Split
from oddsaudit.stats.uncertainty.clusters import Clusters
from oddsaudit.stats.uncertainty.intervals import mean_interval

_LASTING = 5  # periods from which a gap between groups is judged against its own changes


@dataclass(frozen=True)
class GroupLearning(Record):
    """The fields of `Learning`, in one group."""

    column: str
    group: str
    n: int
    gain: Estimate
    movement: Estimate
    agreement_pvalue: float
    """Multiplied by the number of groups tested in the column."""
    agree: bool | None
    """False also where the two disagree over all events."""
    standardised: Estimate
    """The movement on the mix of earlier prices of all groups together."""
    against: str
    gap: Difference
    """The movement less that of `against`, at equal earlier prices."""
    text: str = ""


@dataclass(frozen=True)
class Learning(Record):
    earlier: str
    later: str
    score: str
    n: int
    gain: Estimate
    """The earlier price's score less the later one's, on results."""
    movement: Estimate
    """The mean divergence between the prices: the gain to expect if the later price is right."""
    agreement_pvalue: float
    agree: bool | None
    """Whether results are within noise of the movement. None with too few clusters to test."""
    text: str = field(default="", kw_only=True)
    groups: Rows[GroupLearning]


def learning(markets: Markets, views: Sequence[View]) -> tuple[Rows[Learning], list[Finding]]:
    """One row for each pair of successive prices. Findings: one for each pair, and one for each column."""
    rows, findings, steps = [], [], successive(markets, views)
    gaps: dict[str, list[Finding]] = defaultdict(list)
    for move in moves(steps):
        rows.append(row := _learning(move, len(steps)))
        if row.agree is not None:
            findings.append(move.finding("agreement", effect=row, raw_pvalue=row.agreement_pvalue))
        for column in markets.groups:
            gaps[column] += _gap_finding(move, row, column)
    return Rows(rows), findings + [finding for column in gaps.values() for finding in strongest(column)]


def _learning(move: Move, pairs: int) -> Learning:
    clusters, pvalue = move.later.sample.clusters, _agreement_pvalue(move)
    gain, agree = move.moments.mean().estimate, _agree(pvalue)
    movement = _positive(mean_interval(move.moments.expected, clusters).estimate)
    groups = Rows(
        group
        for column, names, split in splits(move.groups, clusters)
        if split.distinct.any()
        for group in _groups(move, column, names, split, agree, pairs)
    )
    return Learning(*move.names, move.score, clusters.events, gain, movement, pvalue, agree, groups)


def _agreement_pvalue(move: Move) -> float:
    """Is the gain what the later price expects? A gap counts only if it shows under every margin method."""
    later = move.later
    if later.sample.clusters.count < MIN_CLUSTERS:
        return math.nan
    test = later.sample.test(move.gains)
    return (
        test.pvalue if test.pvalue > LEVEL else later.view.take(later.events).robust_pvalue(move.gains, test)
    )


def _agree(pvalue: float) -> bool | None:
    return None if math.isnan(pvalue) else pvalue > LEVEL


def _positive(estimate: Estimate) -> Estimate:
    return Estimate(*(max(number, 0.0) for number in (estimate.value, estimate.low, estimate.high)))


def _groups(
    move: Move, column: str, names: Sequence[str], split: Split, agree_overall: bool | None, pairs: int
) -> Iterator[GroupLearning]:
    moments, against = move.moments, rivals(names, split.n)
    gains = split.means(moments.observed, moments).estimates()
    movements = map(_positive, split.means(moments.expected).estimates())
    pvalues = split.means(moments.observed - moments.expected, moments).pvalues(split.count >= MIN_CLUSTERS)
    levels, gaps = _standardised(move, column, split)
    standardised = map(_positive, levels.estimates())
    contrasts = differences(gaps.estimates(), gap_pvalues(gaps, split, pairs))
    columns = names, split.rows.tolist(), gains, movements, pvalues.tolist(), standardised, against, contrasts
    for name, n, gain, movement, pvalue, level, rival, gap in zip(*columns, strict=True):
        if n:
            agree = agree_overall and _agree(pvalue)
            yield GroupLearning(column, name, int(n), gain, movement, pvalue, agree, level, rival, gap)


def _standardised(move: Move, column: str, split: Split) -> tuple[Means, Means]:
    """Each group's movement at the common mix of prices, and its gap to the rest.

    Movement is so precise that one odd season would make a gap. So a gap must also last across periods,
    where there are enough of them to tell.
    """
    gaps, period = split.gaps(move.unusual), move.later.view.markets.period
    if period not in (None, column):
        by_period = Split(
            split.codes,
            split.size,
            Clusters.of(len(split.codes), move.groups[period].codes, split.clusters.weight),
        )
        gaps = gaps.no_surer_than(by_period.gaps(move.unusual), by_period.comparable(_LASTING))
    stretch = 1 / move.mix.overlap(split)
    return split.means(move.unusual).scaled(stretch, split.clusters.mean(move.moments.expected)), gaps.scaled(
        stretch
    )


def _gap_finding(move: Move, row: Learning, column: str) -> list[Finding]:
    group = most_extreme((group for group in row.groups if group.column == column), lambda group: group.gap)
    if group is None:
        return []
    about = InGroup(column, group.group)
    return [move.finding("movement_gap", about=about, effect=row, raw_pvalue=group.gap.adjusted_pvalue)]
