"""Everything that is said of one source on its own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from oddsaudit.analyses.accuracy.bands import Band, BandTable, read_bands
from oddsaudit.analyses.accuracy.calibration import Calibration, calibration
from oddsaudit.analyses.accuracy.longshots import Longshots, longshots
from oddsaudit.analyses.accuracy.margins import Margins, margins
from oddsaudit.analyses.accuracy.power import Power, power
from oddsaudit.analyses.accuracy.recalibration import recalibration
from oddsaudit.analyses.accuracy.scores import Benchmark, Luck, Score, benchmarks, luck
from oddsaudit.analyses.findings import MISCALIBRATIONS, Finding, levels
from oddsaudit.analyses.money.sides import Line, Sides
from oddsaudit.analyses.samples.shown_outcomes import ShownOutcomes
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.analyses.settings import Settings
from oddsaudit.markets import Markets
from oddsaudit.records import Estimate, Record, Rows, internal
from oddsaudit.source import OfferedAt, Source
from oddsaudit.stats.calibration.bins import band_edges, band_index
from oddsaudit.stats.calibration.recalibration import Recalibration
from oddsaudit.stats.money.ledger import Tally
from oddsaudit.stats.uncertainty.intervals import share_interval

_EXTREMES = np.array([0, 0.1, 0.9, 1])


@dataclass(frozen=True)
class SourceResult(Record):
    name: str
    role: str
    n: int
    clusters: int
    no_verdict: str | None
    main_score: str
    scores: dict[str, Score]
    impossible: int
    """Winners that were priced at 0. One makes the log loss infinite."""
    at_limit: int
    """Events with a price of 0 or at the lowest tick. Such a price is tested only as a bound on its chance."""
    extreme_share: Estimate
    """Of the prices in the band table: those below 10% or from 90%."""
    benchmarks: Rows[Benchmark]
    luck: dict[str, Luck]
    bands: Rows[Band]
    offered_at: OfferedAt | None
    """The prices behind every return. None for a model, which has no returns."""
    sides: dict[str, Tally]
    """By label: one unit on that side of every event, where it was on offer."""
    settlement: Line | None
    lines: Rows[Line]
    """For handicaps and totals: how the bets were settled in all, and on each line."""
    calibration: Calibration
    longshots: Longshots
    margins: Margins | None
    power: Power | None
    recalibration: Recalibration | None
    is_forecast: bool = internal()
    """Nobody could bet at these probabilities."""
    is_snapshots: bool = internal()
    """Its events are the markets' prices on fixed dates, and not the markets themselves."""
    close_of: str | None = internal()
    later_prices: int = internal()
    """How many sources are known to come after it."""
    runners: int | None = internal()
    """In a place market, where `n` counts a runner in a dead heat once for each part of its stake."""
    shown_side: str | None = internal()
    """Of two sides with their own prices, the one that `bands` holds."""


def describe(
    view: View,
    tails: BandTable,
    markets: Markets,
    findings: Sequence[Finding],
    settings: Settings,
    rng: np.random.Generator,
) -> SourceResult:
    """`findings` are the whole audit's, adjusted."""
    sides = Sides.of(markets, view)
    source, offers, clusters = view.source, ShownOutcomes.of(view), view.sample.clusters
    edges = band_edges(settings.bins, view.whole.source.p[offers.shown])
    scores = {name: Score.of(view, name) for name in view.score_names}
    result = SourceResult(
        name=source.name,
        role=source.role,
        n=clusters.size,
        clusters=clusters.count,
        no_verdict=source.no_verdict,
        main_score=view.main_score,
        scores=scores,
        impossible=int(clusters.sum(source.p[view.sample.winners] == 0)),
        at_limit=int(clusters.sum(~view.clear)),
        extreme_share=share_interval(band_index(offers.p, _EXTREMES) != 1, offers.rows),
        benchmarks=benchmarks(view, scores),
        luck=luck(view, scores, n_resamples=settings.n_resamples, rng=rng),
        bands=BandTable(offers, edges, fee=settings.fee).rows(),
        offered_at=source.offered_at,
        sides=sides.tallies(),
        settlement=sides.settlement(),
        lines=sides.lines(),
        calibration=calibration(offers, edges, n_resamples=settings.n_resamples, rng=rng),
        longshots=longshots(view, tails, settings),
        margins=margins(offers),
        power=power(view.tested, levels(findings)),
        is_forecast=source.offered_at is None,
        is_snapshots=source.bouncing and source.horizon is None,
        close_of=source.close_of,
        later_prices=sum(other.is_later_than(source) for other in markets.sources),
        runners=_runners(markets, source),
        shown_side=markets.labels[0]
        if markets.labels and markets.kind == "labelled" and offers.one_sided
        else None,
        recalibration=recalibration(offers, rng),
    )
    own = [f for f in findings if f.source == source.name and f.kind in MISCALIBRATIONS]
    proven = any(f.significant for f in own)
    return _with_readings(result, proven) if proven or any(f.doubt for f in own) else result


def _runners(markets: Markets, source: Source) -> int | None:
    if markets.places is None or markets.kind == "runners":
        return None
    priced = markets.priced(source)
    return round(float(priced.sum() if markets.settled is None else markets.settled[priced].sum()))


def _with_readings(result: SourceResult, proven: bool) -> SourceResult:
    tails = result.longshots
    tables = [result.bands, tails.bands, *(kind.bands for kind in tails.kinds)]
    among = sum(band.n > 0 for table in tables for band in table)
    bands, tail_bands, *by_kind = (read_bands(table, among=among, proven=proven) for table in tables)
    kinds = Rows(replace(kind, bands=table) for kind, table in zip(tails.kinds, by_kind, strict=True))
    return replace(result, bands=bands, longshots=replace(tails, bands=tail_bands, kinds=kinds))
