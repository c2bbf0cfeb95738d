"""Every analysis that the data allow, joined under one verdict."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from oddsaudit.analyses.accuracy.bands import BandTable
from oddsaudit.analyses.accuracy.bias import bias_findings, one_margin_finding
from oddsaudit.analyses.accuracy.longshots import profit_findings, tail_table
from oddsaudit.analyses.accuracy.shapes import band_findings, wave_findings
from oddsaudit.analyses.accuracy.summary import SourceResult, describe
from oddsaudit.analyses.evidence import Watch, watch
from oddsaudit.analyses.findings import Finding, adjust, borne_out, monitored, sets_verdict
from oddsaudit.analyses.groups.gaps import Groups, by_group
from oddsaudit.analyses.groups.over_time import OverTime, over_time
from oddsaudit.analyses.groups.trends import Trend, trends
from oddsaudit.analyses.money.backtest import Backtest, backtests
from oddsaudit.analyses.money.trades import TradeStudy, trade_study
from oddsaudit.analyses.movement.horizons import Horizons, horizons
from oddsaudit.analyses.movement.learning import Learning, learning
from oddsaudit.analyses.movement.revisions import Revisions, revisions
from oddsaudit.analyses.rivals.bookmakers import Standing, league_table
from oddsaudit.analyses.rivals.comparisons import Comparison, compare
from oddsaudit.analyses.rivals.information import Encompassing, information
from oddsaudit.analyses.samples.condensed import condensed
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.analyses.settings import Settings
from oddsaudit.analyses.verdict import Verdict, verdict
from oddsaudit.markets import Markets
from oddsaudit.parallel import run_all
from oddsaudit.provenance import Provenance
from oddsaudit.records import Record, Rows, internal

_ONLY_WEIGHTED = (
    "This shows only with the weights. A weight such as final volume grows with an upset, so it can make "
    "right prices look wrong."
)


@dataclass(frozen=True)
class Study(Record):
    verdict: Verdict
    findings: Rows[Finding]
    """Ranked: those that set the verdict, other significant ones, then the rest."""
    evidence: Watch | None
    """The e-value over time. None without a sound market source."""
    events: int
    input: Provenance
    settings: Settings
    sources: dict[str, SourceResult]
    comparisons: Rows[Comparison]
    information: Rows[Encompassing]
    backtests: Rows[Backtest]
    league_table: Rows[Standing]
    groups: Groups
    learning: Rows[Learning]
    trends: Rows[Trend]
    over_time: OverTime | None
    horizons: Horizons | None
    revisions: Revisions | None
    trades: TradeStudy | None
    grouped_by: tuple[str, ...] = internal()
    """The groupings that the user asked for."""
    lead: str | None = internal()

    def to_dict(self) -> dict[str, Any]:
        exported = super().to_dict()
        exported["input"] = {"events": exported.pop("events"), **exported["input"]}
        exported["group_gaps"] = exported["groups"]
        exported["groups"] = exported["group_gaps"].pop("scores")
        return exported


class Evidence:
    """The analyses that yield findings. They come first, as readings and power depend on the adjustment."""

    comparisons: Rows[Comparison]
    information: Rows[Encompassing]
    backtests: Rows[Backtest]
    groups: Groups
    learning: Rows[Learning]
    trends: Rows[Trend]
    revisions: Revisions | None
    trades: TradeStudy | None

    def __init__(self, markets: Markets, settings: Settings) -> None:
        views = _views(markets)
        # Snapshots are other events than the markets, so nothing is compared with them.
        self.views = views + (_views(markets.snapshots) if markets.snapshots else [])
        preparing = [partial(_prepared, view, settings) for view in self.views]
        self.condensed = run_all("Removing the margins", preparing, size=_size(markets))
        """What the analyses of one source run on."""
        self.of_markets = self.condensed[: len(views)]
        jobs: list[Callable[[], tuple[Any, list[Finding]]]] = [
            *(partial(_single_source, view, settings) for view in self.condensed),
            partial(compare, views),
            partial(information, views),
            partial(backtests, markets, views, settings),
            partial(by_group, markets, self.of_markets),
            partial(learning, markets, views),
            partial(trends, markets, self.of_markets),
            partial(revisions, markets),
            partial(trade_study, markets, settings),
        ]
        results, found = zip(*run_all("Testing the prices", jobs, size=_size(markets)), strict=True)
        self.tails: Sequence[BandTable] = results[: len(self.views)]
        self.comparisons, self.information, self.backtests, *rest = results[len(self.views) :]
        self.groups, self.learning, self.trends, self.revisions, self.trades = rest
        self.findings = adjust(chain.from_iterable(found))
        if markets.importance is not None and any(map(sets_verdict, self.findings)):
            snapshots = markets.snapshots and replace(markets.snapshots, importance=None)
            unweighted = Evidence(replace(markets, importance=None, snapshots=snapshots), settings)
            self.findings = borne_out(self.findings, unweighted.findings, _ONLY_WEIGHTED)


def _views(markets: Markets) -> list[View]:
    return [View.of(markets, source) for source in markets.sources if markets.covered(source).any()]


def _prepared(view: View, settings: Settings) -> View:
    short = condensed(view, settings.bins)
    _ = short.readings  # now, or each job that runs beside the first to ask would work them out too
    return short


def _single_source(view: View, settings: Settings) -> tuple[BandTable, list[Finding]]:
    table = tail_table(view, settings)
    gaps = [*bias_findings(view.tested), *band_findings(view, table), *wave_findings(view.tested)]
    return table, [*one_margin_finding(gaps), *profit_findings(view, table)]


def _size(markets: Markets) -> int:
    return int(markets.fields.sizes.sum())


def study(markets: Markets, settings: Settings, rng: np.random.Generator) -> Study:
    evidence = Evidence(markets, settings)
    watched, findings = watch(evidence.condensed, rows_in_order=settings.monitor), evidence.findings
    if settings.monitor and watched and any(finding.verdict_test for finding in findings):
        findings = monitored(findings, watched.finding)
    seeds = rng.integers(2**62, size=len(evidence.views), dtype=np.int64)  # so that their order cannot matter
    jobs = [
        partial(describe, view, tails, markets, findings, settings, np.random.default_rng(seed))
        for view, tails, seed in zip(evidence.condensed, evidence.tails, seeds, strict=True)
    ]
    sources = {each.name: each for each in run_all("Scoring and replaying", jobs, size=_size(markets))}
    return Study(
        verdict=verdict(evidence.condensed, findings, watched.value if watched else None),
        findings=findings,
        evidence=watched,
        events=len(markets),
        input=markets.provenance,
        settings=settings,
        sources=sources,
        comparisons=evidence.comparisons,
        information=evidence.information,
        backtests=evidence.backtests,
        league_table=league_table(markets, evidence.comparisons, settings.fee),
        groups=evidence.groups,
        learning=evidence.learning,
        trends=evidence.trends,
        over_time=over_time(markets, evidence.of_markets),
        horizons=horizons(markets, evidence.views),
        revisions=evidence.revisions,
        trades=evidence.trades,
        grouped_by=markets.grouped_by,
        lead=markets.lead,
    )
