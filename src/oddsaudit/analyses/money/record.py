"""Skill or luck in a betting record."""

import math
from dataclasses import dataclass, field

import numpy as np

from oddsaudit.analyses.findings import LEVEL, MIN_CLUSTERS
from oddsaudit.inputs.betting.record import Bets
from oddsaudit.markets import Provenance
from oddsaudit.records import Estimate, Record, Rows
from oddsaudit.stats.arrays import Floats
from oddsaudit.stats.money.fees import Fee
from oddsaudit.stats.money.payout_chance import chance_of_payout, one_sided
from oddsaudit.stats.uncertainty.clusters import Clusters
from oddsaudit.stats.uncertainty.intervals import Mean, mean_interval
from oddsaudit.stats.uncertainty.power import POWER
from oddsaudit.stats.uncertainty.tails import normal_quantile

_EDGES = (0.01, 0.02, 0.05, 0.1)


@dataclass(frozen=True)
class Chance(Record):
    """How often a bettor with no skill would make this profit or more."""

    pvalue: float
    significant: bool
    method: str
    null: str = ""
    """What "no skill" means."""


@dataclass(frozen=True)
class ClosingLine(Record):
    """The odds taken times the fair closing chance, less 1: the yield to expect if the close is right."""

    n: int
    value: Estimate
    """Weighted by stake, like the yield."""
    unweighted: float
    beat: float
    """The share of these bets with a value above 0."""
    pvalue: float
    """One-sided, against a true value of 0 or less."""
    significant: bool


@dataclass(frozen=True)
class Needed(Record):
    """The bets like these that would show a true yield of `edge` four times in five, at the 5% level."""

    edge: float
    basis: str
    """Where the edge comes from: "round number", "yield so far" or "closing line value"."""
    bets: int


@dataclass(frozen=True)
class BettingRecord(Record):
    text: str = field(default="", kw_only=True)
    n: int
    clusters: int
    won: int
    cashed_out: int
    staked: float
    profit: float
    mean_odds: float
    fee: str | None
    yield_: Estimate
    """Profit over stakes. Void stakes count in neither."""
    chance: Chance
    closing_line: ClosingLine | None
    bets_needed: Rows[Needed]
    input: Provenance


def judge(bets: Bets, fee: Fee | None, rng: np.random.Generator) -> BettingRecord:
    """The yield, its chance under no skill, the closing line value, and the bets that it takes to know."""
    n, stake = len(bets.odds), bets.stake
    cost = 1 / bets.odds if fee is None else np.minimum(fee.cost(1 / bets.odds), 1.0)
    clusters, payouts = Clusters.of(n, bets.cluster), stake * bets.odds if fee is None else stake / cost
    profits = np.where(np.isnan(bets.cashed), payouts * bets.won - stake, bets.cashed)
    staked, profit = float(stake.sum()), float(profits.sum())

    variance = float(stake @ (payouts - stake)) or 1.0  # of the profit, under no skill
    jumps = float((1 - cost) @ stake**3) / variance, float(cost @ (payouts - stake) ** 3) / variance
    effect = clusters.design_effect(profits)
    earned = _per_stake(profits, stake, clusters, jumps=jumps, design_effect=effect).estimate
    earned = Estimate(earned.value, max(earned.low, -1.0), earned.high)
    pvalue, method = chance_of_payout(
        cost, payouts, stake + profits, clusters, least_clusters=MIN_CLUSTERS, rng=rng
    )
    chance = Chance(pvalue, pvalue <= LEVEL, method)
    closing = None if bets.closing is None else _closing_line(bets.closing / cost - 1, stake, clusters)
    return BettingRecord(
        n=n,
        clusters=clusters.count,
        won=int(np.count_nonzero(bets.won)),
        cashed_out=int(np.count_nonzero(~np.isnan(bets.cashed))),
        staked=staked,
        profit=profit,
        mean_odds=float(bets.odds.mean()),
        fee=fee.name if fee else None,
        yield_=earned,
        chance=chance,
        closing_line=closing,
        bets_needed=_needed(variance * effect * n / staked**2, earned, closing),
        input=bets.provenance,
    )


def _per_stake(
    amounts: Floats,
    stake: Floats,
    clusters: Clusters,
    *,
    jumps: tuple[float, float] | None = None,
    design_effect: float | None = None,
) -> Mean:
    """The ratio of two sums, as the mean of its linear approximation. `jumps` are in money."""
    ratio, typical = amounts.sum() / stake.sum(), float(stake.mean())
    jumps = jumps and (jumps[0] / typical, jumps[1] / typical)
    return mean_interval(
        ratio + (amounts - ratio * stake) / typical, clusters, jumps=jumps, design_effect=design_effect
    )


def _closing_line(values: Floats, stake: Floats, clusters: Clusters) -> ClosingLine:
    known = np.flatnonzero(~np.isnan(values))
    values, stake, clusters = values[known].round(12), stake[known], clusters.take(known)
    mean = _per_stake(values * stake, stake, clusters)
    pvalue = one_sided(mean.pvalue, mean.estimate.value)
    if clusters.count < MIN_CLUSTERS:  # a few alike values would look certain
        pvalue = math.nan
    beat = float(np.mean(values > 0))
    return ClosingLine(len(known), mean.estimate, float(values.mean()), beat, pvalue, pvalue <= LEVEL)


def _needed(variance: float, earned: Estimate, closing: ClosingLine | None) -> Rows[Needed]:
    """`variance` is that of one bet's profit over the mean stake, under no skill."""
    edges = [(edge, "round number") for edge in _EDGES] + [(earned.value, "yield so far")]
    if closing:
        edges.append((closing.value.value, "closing line value"))
    spread = (normal_quantile(1 - LEVEL) + normal_quantile(POWER)) ** 2 * variance
    return Rows(Needed(edge, basis, math.ceil(spread / edge**2)) for edge, basis in edges if edge > 1e-4)
