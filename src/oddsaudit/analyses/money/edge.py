"""Whether some bets have an edge, once the number of things tried is allowed for."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from oddsaudit.analyses.findings import MIN_CLUSTERS
from oddsaudit.analyses.money.named_sources import is_composite
from oddsaudit.markets import Markets
from oddsaudit.records import Record, internal
from oddsaudit.source import Source
from oddsaudit.stats.arrays import Floats, Ints
from oddsaudit.stats.money.ledger import Ledger
from oddsaudit.stats.prices.leeway import HALF_SPREAD
from oddsaudit.stats.uncertainty.clusters import Clusters
from oddsaudit.stats.uncertainty.multiplicity import bonferroni

LEVEL = 0.05
_CLEAR_SHOCK = 3  # standard errors

type Shortage = Literal["bets", "days"]
type Allowance = Literal["spread", "days", "clusters"]


@dataclass(frozen=True, kw_only=True)
class EdgeVerdict(Record):
    edge: bool | None
    """None where the sample cannot say."""
    text: str = ""
    pvalue: float
    """The chance of so good a best result if nothing that was tried had an edge, at most."""
    shortage: Shortage | None = internal()
    caveat: str | None = internal()
    """Why the sample itself may cause a profit."""
    allowances: tuple[Allowance, ...] = internal()


def edge_verdict(
    pvalue: float, sources: Sequence[Source], shortage: Shortage | None, allowed: tuple[Allowance, ...]
) -> EdgeVerdict:
    caveat = next(filter(None, map(selection, sources)), None)
    shortage = shortage or ("bets" if math.isnan(pvalue) else None)
    edge = None if shortage or (caveat and pvalue <= LEVEL) else pvalue <= LEVEL
    return EdgeVerdict(edge=edge, pvalue=pvalue, shortage=shortage, caveat=caveat, allowances=allowed)


def selection(source: Source) -> str | None:
    """Why a source's sample may pay by itself. A doubt about its fair prices alone leaves its odds real."""
    one_side = source.quoted_as == "odds" and source.margin is None
    return None if one_side or is_composite(source.name) else source.no_verdict


def too_few(markets: Markets, outcomes: Ints) -> Shortage | None:
    """What bets on these flat outcomes lack, if they cannot tell an edge from luck."""
    events = markets.fields.event[outcomes]
    if (
        Clusters.of(len(events), events if markets.cluster is None else markets.cluster[events]).count
        < MIN_CLUSTERS
    ):
        return "bets"
    return "days" if markets.shared_luck.take(events).few_days else None


def edge_pvalues(
    markets: Markets,
    outcomes: Ints,
    ledger: Ledger,
    among: float,
    *,
    bounces: bool = False,
    shared_days: bool = False,
) -> tuple[float, float]:
    """The chance of the ledger's profit without an edge, alone and as the best of `among`. NaN for too few bets.

    Where the price `bounces` within an unknown spread, only the profit beyond `HALF_SPREAD` counts.
    `shared_days` says that the market as a whole shows shocks, which these bets alone may be too few to show.
    """
    if too_few(markets, outcomes):
        return math.nan, math.nan
    if bounces:
        ledger = Ledger(replace(ledger.offers, cost=np.minimum(ledger.offers.cost + HALF_SPREAD, 1.0)))
    pvalue, offers = ledger.pvalue, ledger.offers
    if pvalue >= 0.5:
        return pvalue, bonferroni(pvalue, among)
    luck = markets.shared_luck.take(markets.fields.event[outcomes])
    pvalue = max(pvalue, luck.crash_pvalue(offers.profits, offers.at_risk))
    # The allowance for a bad day is very wide far out in the tail. So it must always hold at the usual level,
    # but is multiplied only where days are seen to share their luck.
    shock = luck.shock_pvalue(offers.profits, offers.at_risk)
    if shared_days or _move_together(luck.day, offers.profits):
        pvalue = max(pvalue, shock)
    return pvalue, max(bonferroni(pvalue, among), shock)


def allowances(
    markets: Markets, ledger: Ledger, among: float, adjusted: float, *, spread: bool
) -> tuple[Allowance, ...]:
    """What `edge_pvalues` allowed for, if that left its p-value far above what the yield's interval suggests."""
    if not ledger.bets or not adjusted > 2 * bonferroni(ledger.pvalue, among):
        return ()
    luck = markets.shared_luck
    made: dict[Allowance, bool] = {
        "spread": spread,
        "days": luck.day is not None,
        "clusters": luck.cluster is not None,
    }
    return tuple(name for name, applies in made.items() if applies)


def shares_days(markets: Markets, source: Source) -> bool:
    """Whether some days are good for one side, or for the favourites, beyond luck."""
    if (day := markets.shared_luck.day) is None:
        return False
    fields, events = markets.fields, markets.covered(source)
    surprise = markets.won - source.p
    favourite = source.p == fields.spread(fields.reduce(np.maximum, source.p))
    sides = [surprise[fields.starts + place] for place in range(min(len(markets.labels or ()), 3))]
    return any(
        _move_together(day[events], each[events]) for each in (*sides, fields.sum(surprise * favourite))
    )


def _move_together(day: Ints | None, results: Floats) -> bool:
    """Whether the surprises of two rows of one day, or of one week, tend to have the same sign."""
    if day is None:
        return False
    dated = day >= 0
    surprises = (results - results.mean())[dated]
    each = surprises * surprises
    for period in (day[dated], day[dated] // 7):
        totals, squares = np.bincount(period, surprises), np.bincount(period, each)
        products, variance = totals @ totals - each.sum(), 2 * (squares @ squares - each @ each)
        if products > _CLEAR_SHOCK * math.sqrt(max(variance, 0)) + 1e-9:
            return True
    return False
