"""Are longshots overpriced, and did any band pay?"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from oddsaudit.analyses.accuracy.bands import Band, BandTable
from oddsaudit.analyses.accuracy.bias import robust_findings
from oddsaudit.analyses.findings import Finding
from oddsaudit.analyses.samples.shown_outcomes import ShownOutcomes
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.analyses.settings import Settings
from oddsaudit.analyses.wording import counted, percent, points, price_range
from oddsaudit.records import UNDEFINED, Estimate, Record, Rows
from oddsaudit.stats.calibration.prelec import fit_prelec
from oddsaudit.stats.money.fees import Fee
from oddsaudit.stats.uncertainty.multiplicity import bonferroni

# Fixed, so that no choice of bands can change the verdict.
TAIL_EDGES = np.array([0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.95, 0.98, 0.99, 1])
_MIN_BETS = 10  # in a band, before it is asked whether it paid


@dataclass(frozen=True)
class ContractKind(Record):
    name: str
    n: int
    slope: Estimate
    bands: Rows[Band]


@dataclass(frozen=True)
class Longshots(Record):
    slope: Estimate
    """Of outcome less price on price. Above 0, longshots are overpriced."""
    prelec_alpha: Estimate
    prelec_beta: Estimate
    """Price = exp(-beta * (-ln chance) ** alpha). An alpha under 1 overweights small chances."""
    price_floor: float
    """Claims quoted below it count in frequencies, but not in returns."""
    fee: str | None
    bands: Rows[Band]
    kinds: Rows[ContractKind]
    """Yes/no contracts inside and outside multi-outcome events, where the data have both."""


def tail_table(view: View, settings: Settings) -> BandTable:
    offers = ShownOutcomes.of(view, both_sides=True)
    return BandTable(offers, TAIL_EDGES, floor=settings.price_floor, with_fees=view.costs(settings.fee))


def longshots(view: View, table: BandTable, settings: Settings) -> Longshots:
    offers, freedom = ShownOutcomes.of(view), view.sample.clusters.freedom
    alpha, beta = fit_prelec(offers.p, offers.won, variance=offers.variance, freedom=freedom)
    kinds = Rows(
        ContractKind(
            name, len(part.markets), linear_slope(ShownOutcomes.of(part)), tail_table(part, settings).rows()
        )
        for name, part in _kinds(view)
    )
    fee = Fee.parse(settings.fee).name if settings.fee else "each market's own fee" if table.net else None
    return Longshots(linear_slope(offers), alpha, beta, settings.price_floor, fee, table.rows(), kinds)


def linear_slope(offers: ShownOutcomes) -> Estimate:
    """Least squares with an intercept for each outcome, and each event as one observation."""
    spread = offers.about_mean(offers.p)
    if (squares := float(spread @ spread)) < 1e-12:
        return UNDEFINED
    values = offers.flat(spread * (len(offers.view.markets) / squares))
    return offers.view.sample.moments(values).excess().estimate


def _kinds(view: View) -> Iterator[tuple[str, View]]:
    markets, clusters = view.markets, view.sample.clusters
    if markets.standalone is not None:
        alone, names = markets.standalone, ("stand-alone", "in a multi-outcome event")
    elif markets.kind == "yes_no" and clusters.codes is not None and markets.cluster_given:
        alone, names = np.bincount(clusters.codes)[clusters.codes] == 1, ("stand-alone", "sharing a cluster")
    else:
        return
    if alone.any() and not alone.all():
        for name, chosen in zip(names, (alone, ~alone), strict=True):
            yield name, view.take(np.flatnonzero(chosen))


def band_findings(view: View, table: BandTable) -> list[Finding]:
    """The band furthest from its price, and the one most likely to have paid."""
    if not view.testable:
        return []
    bands, filled = table.rows(), np.flatnonzero(table.claims.count).tolist()
    worst = min(filled, key=lambda band: table.pvalues(band)[::-1])
    band, (plain, robust) = bands[worst], (bonferroni(p, len(filled)) for p in table.pvalues(worst))
    money = None if math.isnan(band.return_.value) else band.return_.value
    worth = "" if money is None else f"; buying them returned {percent(money, signed=True)}"
    prices = price_range(band.from_, band.to)
    findings = robust_findings(
        view,
        "bands",
        plain,
        robust,
        claim=f"Prices of {prices} are too {'low' if band.gap.value > 0 else 'high'}",
        text=f"in {prices}, the most extreme of {counted(len(filled), 'band')}, {counted(band.n, 'outcome')} "
        f"priced at {percent(band.mean_price)} won {percent(band.frequency)} ({points(band.gap.value)}){worth}.",
        points=100 * band.gap.value,
        money=money,
    )
    return findings + (_profit_findings(view, table) if view.source.role == "market" else [])


def _profit_findings(view: View, table: BandTable) -> list[Finding]:
    sides = (table.net or table.gross)[: 1 + table.offers.one_sided]
    bets = [
        (side, band) for side in sides for band in np.flatnonzero(side.claims.count >= _MIN_BETS).tolist()
    ]
    if not bets:
        return []
    side, band = min(bets, key=lambda bet: (table.profit_pvalue(*bet), -bet[0].estimate(bet[1]).value))
    earned, prices = side.estimate(band), price_range(table.edges[band], table.edges[band + 1])
    costs = " and ".join(["the margin"] * bool(view.source.margin) + ["fees"] * bool(table.net))
    finding = view.finding(
        "profit",
        claim=f"A band paid {f'after {costs}' if costs else 'before fees'}",
        text=f"the best case of {counted(len(bets), 'band')}, {'betting against' if side.against else 'backing'} "
        f"outcomes priced at {prices}, returned {percent(earned.value, signed=True)} on "
        f"{counted(int(side.claims.count[band]), 'bet')} "
        f"({percent(side.without_largest_win()[band], signed=True)} without the largest win).",
        pvalue=bonferroni(table.profit_pvalue(side, band), len(bets)),
        money=earned.value,
    )
    return [finding]
