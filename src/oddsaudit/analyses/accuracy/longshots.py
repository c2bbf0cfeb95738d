"""Are longshots overpriced, and did any band pay?"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from oddsaudit.analyses.accuracy.bands import Band, BandTable, Returns
from oddsaudit.analyses.accuracy.ranges import ChosenBand, Ends, chosen_bands, ends
from oddsaudit.analyses.findings import LEVEL, Doubt, Finding, Tested
from oddsaudit.analyses.samples.doubts import Question, bounces, price_doubt, tested
from oddsaudit.analyses.samples.shown_outcomes import ShownOutcomes
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.analyses.settings import Settings
from oddsaudit.records import UNDEFINED, Estimate, Record, Rows
from oddsaudit.source import OfferedAt
from oddsaudit.stats.calibration.prelec import fit_prelec
from oddsaudit.stats.money.fees import Fee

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
    ends: Ends | None
    chosen: Rows[ChosenBand]
    """The ranges of `band`, for all contracts and for each kind."""


@dataclass(frozen=True)
class BandProfit:
    """What equal stakes on one band of prices made."""

    from_: float
    to: float
    against: bool
    bets: int
    earned: float
    without_largest_win: float
    offered_at: OfferedAt | None
    after_fees: bool


def tail_table(view: View, settings: Settings) -> BandTable:
    offers = ShownOutcomes.of(view, both_sides=True)
    return BandTable(offers, TAIL_EDGES, floor=settings.price_floor, fee=settings.fee)


def longshots(view: View, table: BandTable, settings: Settings) -> Longshots:
    offers, freedom = ShownOutcomes.of(view), view.sample.clusters.freedom
    alpha, beta = fit_prelec(
        offers.p, offers.won, offers.rows.mass, variance=offers.variance, freedom=freedom
    )
    kinds = Rows(
        ContractKind(
            name,
            part.sample.clusters.size,
            linear_slope(ShownOutcomes.of(part)),
            tail_table(part, settings).rows(),
        )
        for name, part in _kinds(view)
    )
    fee = Fee.parse(settings.fee).name if settings.fee else "each market's own fee" if table.net else None
    both_ends = ends(table.offers, settings) if view.source.offered_at else None
    chosen = Rows(chosen_bands([("all", view.whole), *_kinds(view.whole)] if settings.band else [], settings))
    return Longshots(
        linear_slope(offers), alpha, beta, settings.price_floor, fee, table.rows(), kinds, both_ends, chosen
    )


def linear_slope(offers: ShownOutcomes) -> Estimate:
    """Least squares with an intercept for each outcome, and each event as one observation."""
    sample, spread = offers.view.sample, offers.flat(offers.about_mean(offers.p))
    if (squares := float(sample.counted(spread) @ spread)) < 1e-12:
        return UNDEFINED
    return sample.moments(spread * (sample.clusters.size / squares)).excess().estimate


def _kinds(view: View) -> Iterator[tuple[str, View]]:
    markets, clusters = view.markets, view.sample.clusters
    if markets.standalone is not None:
        alone, names = markets.standalone, ("stand-alone", "in a multi-outcome event")
    elif markets.kind == "yes_no" and clusters.codes is not None and markets.cluster_given:
        alone, names = (
            np.bincount(clusters.codes, clusters.repeats)[clusters.codes] == 1,
            ("stand-alone", "sharing a cluster"),
        )
    else:
        return
    if alone.any() and not alone.all():
        for name, chosen in zip(names, (alone, ~alone), strict=True):
            yield name, view.take(np.flatnonzero(chosen))


def _earned(side: Returns, band: int) -> float:
    return side.ledgers[band].profit / side.ledgers[band].staked


def profit_findings(view: View, table: BandTable) -> list[Finding]:
    """The band most likely to have paid."""
    if not view.testable or view.source.role != "market":
        return []
    # Elsewhere a bet against an outcome is only bets on the others.
    opposable = table.offers.one_sided or view.source.book is not None
    sides = (table.net or table.gross)[: 1 + opposable]
    bets = [
        (side, band) for side in sides for band, ledger in enumerate(side.ledgers) if ledger.bets >= _MIN_BETS
    ]
    if not bets:
        return []
    side, band = min(bets, key=lambda bet: (table.profit_pvalue(*bet), -_earned(*bet)))
    profit = BandProfit(
        from_=float(table.edges[band]),
        to=float(table.edges[band + 1]),
        against=side.against,
        bets=side.ledgers[band].bets,
        earned=_earned(side, band),
        without_largest_win=side.ledgers[band].without_largest_win,
        offered_at=view.source.offered_at,
        after_fees=bool(table.net),
    )
    test = _doubted_profit(view, side, band, table.profit_pvalue(side, band))
    return [
        view.finding(
            "profit", effect=profit, raw_pvalue=test.pvalue, tested=test, among=len(bets), money=profit.earned
        )
    ]


def _doubted_profit(view: View, side: Returns, band: int, plain: float) -> Tested:
    """A last trade or a rounded price was not on offer as it stands, so the band must win beyond what it hides."""
    if not plain < 1:
        return Tested(plain)
    markets, offers = view.markets, side.ledgers[band].offers
    raised: dict[Doubt, float] = {}
    if plain <= LEVEL and (view.tick or bounces(view)):
        marks, doubt = np.zeros(len(view.source.p)), price_doubt(view)
        marks[side.outcomes[band]] = 1.0
        gap = tested(view, Question(marks, beyond_spread=True), toward=-1 if side.against else 1, sides=1)
        raised[doubt] = gap.raised.get(doubt, gap.plain) if gap else 1.0
    event, luck = markets.fields.event[side.outcomes[band]], markets.shared_luck
    gain, worst = (
        luck.spread(np.bincount(event, each, len(markets))) for each in (offers.profits, offers.at_risk)
    )
    raised["crash"], raised["days"] = luck.crash_pvalue(gain, worst), luck.shock_pvalue(gain, worst)
    return Tested(plain, raised)
