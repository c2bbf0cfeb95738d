"""Has the market changed over the years? Trends on a constant mix of leagues, with the period as the unit."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

import numpy as np

from oddsaudit import progress
from oddsaudit.analyses.findings import LEVEL, MIN_CLUSTERS, Finding, InGroup, Kind
from oddsaudit.analyses.groups.contrasts import (
    Difference,
    differences,
    finite_score,
    gap_pvalues,
    has_leeway,
    margin_range,
    most_extreme,
    rivals,
    strongest,
)
from oddsaudit.analyses.groups.timeline import Series, Timeline, period_years
from oddsaudit.analyses.samples.price_pairs import Move, moves, successive
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.markets import Markets
from oddsaudit.records import Estimate, Record, Rows, internal
from oddsaudit.stats.arrays import Bools, Floats
from oddsaudit.stats.groups.panel import Slopes
from oddsaudit.stats.groups.standardise import PriceMix
from oddsaudit.stats.inference import Moments
from oddsaudit.stats.uncertainty.clusters import Clusters

Measure = Literal["score", "expected", "excess", "gain", "movement", "standardised"]

# Trends in the other measures arise in a perfectly priced market whose fixtures change, so are no findings.
_TESTED: dict[Measure, tuple[Kind, Kind]] = {
    "excess": ("excess_trend", "excess_trend_gap"),
    "gain": ("gain_trend", "gain_trend_gap"),
    "standardised": ("standardised_trend", "standardised_trend_gap"),
}


@dataclass(frozen=True)
class GroupTrend(Record):
    column: str
    group: str
    per_year: Estimate
    against: str
    gap: Difference
    """This group's trend less that of `against`."""


@dataclass(frozen=True)
class Trend(Record):
    source: str
    earlier: str | None
    """The earlier price, for the gain and the movement."""
    score: str
    measure: Measure
    per_year: Estimate
    """On a constant mix of leagues. It has no interval with under three periods."""
    adjusted_pvalue: float
    """Multiplied by the number of sources, or of pairs of prices."""
    margin_explains: bool
    """A trend in the excess shows under the chosen margin method, but not under every one."""
    text: str = field(default="", kw_only=True)
    series: Series
    groups: Rows[GroupTrend]
    has_leagues: bool = internal()


@dataclass(frozen=True, eq=False)
class _Quantity:
    """A value for each event, with its variance."""

    measure: Measure
    values: Floats
    variances: Floats
    margin_range: Callable[[], tuple[Floats, Floats]] | None = None
    """The middle of each value's range over the margin methods, and its leeway, where those matter."""


@dataclass(frozen=True, eq=False)
class _Subject:
    """A source, or a pair of prices: one of `among`."""

    source: str
    earlier: str | None
    score: str
    timeline: Timeline
    among: int
    finding: Callable[..., Finding]


def trends(markets: Markets, views: Sequence[View]) -> tuple[Rows[Trend], list[Finding]]:
    """Three trends for each source and three for each pair of prices; none without two periods.

    For each of the excess, the gain and the standardised movement there is one finding on its trend, and one
    on whether that differs between groups.
    """
    if markets.period is None or np.ptp(markets.groups[markets.period].codes) == 0:
        return Rows(), []
    rows, candidates = [], defaultdict(list)
    for subject, quantities in _subjects(markets, markets.period, views):
        progress.step("Fitting trends")
        for quantity in quantities if len(subject.timeline.present) > 1 else ():
            rows.append(trend := _trend(subject, quantity))
            for finding in _findings(subject, trend) if trend.measure in _TESTED else ():
                candidates[finding.kind].append(finding)
    return Rows(rows), [finding for kind in candidates.values() for finding in strongest(kind)]


def _subjects(
    markets: Markets, period: str, views: Sequence[View]
) -> Iterator[tuple[_Subject, Iterator[_Quantity]]]:
    axes, steps = (
        (markets.league, period, period_years(markets, period)),
        successive(markets, [view.whole for view in views]),
    )
    for view in views:
        timeline, score = Timeline(view.markets.groups, view.sample.clusters, *axes), finite_score(view)
        subject = _Subject(view.source.name, None, score, timeline, len(views), view.finding)
        yield subject, _of_source(view, score)
    for move in moves(steps):
        timeline, (earlier, later) = Timeline(move.groups, move.moments.clusters, *axes), move.names
        yield (
            _Subject(later, earlier, move.score, timeline, len(steps), move.finding),
            _of_move(move, timeline),
        )


def _of_source(view: View, score: str) -> Iterator[_Quantity]:
    moments = view.moments(score)
    yield from _observed_and_expected(moments, "score", "expected")
    excess, luck = moments.observed - moments.expected, moments.variance * moments.design_effect
    yield _Quantity("excess", excess, luck, partial(margin_range, view, score) if has_leeway(view) else None)


def _of_move(move: Move, timeline: Timeline) -> Iterator[_Quantity]:
    yield from _observed_and_expected(move.moments, "gain", "movement")
    # Each league is set against its own usual movement at each price, as leagues differ in both.
    movement, leagues = move.moments.expected, timeline.leagues
    standardised = (
        PriceMix.of(move.index, leagues).residuals(movement) + leagues.mean(movement)[leagues.codes]
    )
    yield _Quantity("standardised", standardised, _scatter(standardised, move.moments.clusters))


def _observed_and_expected(moments: Moments, observed: Measure, expected: Measure) -> Iterator[_Quantity]:
    scatter = _scatter(moments.expected, moments.clusters)
    yield _Quantity(observed, moments.observed, scatter + moments.variance * moments.design_effect)
    yield _Quantity(expected, moments.expected, scatter)


def _scatter(values: Floats, clusters: Clusters) -> Floats:
    residuals = values - clusters.mean(values)
    squares: Floats = residuals * residuals * clusters.design_effect(clusters.weigh(residuals))
    return squares


def _tested(
    quantity: _Quantity, fit: Callable[..., Slopes], test: Callable[[Slopes], Floats]
) -> tuple[Slopes, Floats, Bools]:
    """Slopes, their p-values under the margin methods that best explain each away, and where those do."""
    slopes = fit(quantity.values, quantity.variances)
    pvalues = test(slopes)
    shown = pvalues <= LEVEL
    if quantity.margin_range and shown.any():
        middle, leeway = quantity.margin_range()
        pvalues = np.where(shown, np.maximum(pvalues, test(fit(middle, quantity.variances, leeway))), pvalues)
    return slopes, pvalues, shown & (pvalues > LEVEL)


def _trend(subject: _Subject, quantity: _Quantity) -> Trend:
    timeline, measure = subject.timeline, quantity.measure
    testable = np.array([timeline.clusters.count >= MIN_CLUSTERS])
    slope, pvalues, explained = _tested(
        quantity, timeline.slope, lambda s: s.pvalues(testable, subject.among)
    )
    result = slope.estimates()[0], float(pvalues[0]), bool(explained[0])
    series = timeline.series(quantity.values, quantity.variances, result[0].value)
    groups = Rows(group for column in timeline.columns for group in _groups(subject, quantity, column))
    return Trend(
        subject.source,
        subject.earlier,
        subject.score,
        measure,
        *result,
        series,
        groups,
        has_leagues=bool(timeline.league),
    )


def _groups(subject: _Subject, quantity: _Quantity, column: str) -> Iterator[GroupTrend]:
    names, split, panel = subject.timeline.columns[column]
    own, _ = panel.slopes(quantity.values, quantity.variances)
    gaps, pvalues, _ = _tested(quantity, panel.gaps, lambda gaps: gap_pvalues(gaps, split, subject.among))
    columns = names, own.estimates(), rivals(names, split.n), differences(gaps.estimates(), pvalues)
    return (GroupTrend(column, *row) for row in zip(*columns, strict=True) if not math.isnan(row[1].value))


def _findings(subject: _Subject, trend: Trend) -> Iterator[Finding]:
    overall, between_groups = _TESTED[trend.measure]
    yield subject.finding(overall, effect=trend, raw_pvalue=trend.adjusted_pvalue)
    if row := most_extreme(trend.groups, lambda group: group.gap):
        yield subject.finding(
            between_groups,
            about=InGroup(row.column, row.group),
            effect=trend,
            raw_pvalue=row.gap.adjusted_pvalue,
            among=len(subject.timeline.columns),
        )
