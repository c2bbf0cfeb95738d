"""Are prices a martingale: can their revisions be predicted from the prices so far?"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from oddsaudit import progress
from oddsaudit.analyses.findings import MIN_CLUSTERS, Finding
from oddsaudit.analyses.movement import revision_tables as tables
from oddsaudit.analyses.movement.momentum import TrendRule, strongest_rule, trend_rules
from oddsaudit.markets import Markets, Paths
from oddsaudit.records import Record, Rows
from oddsaudit.stats.arrays import Bools, Ints
from oddsaudit.stats.groups.means import dense
from oddsaudit.stats.paths import martingale
from oddsaudit.stats.paths.moves import Gain, Moves

SOURCE = "history"
"""What the findings on revisions give as their source."""
STRIDES = (1, 3, 7)
_LAGGING = (
    "Each price is an average, or the middle of several, which smooths the moves and looks like momentum."
)


@dataclass(frozen=True)
class Revisions(Record):
    step: int
    """Seconds between the prices, at their closest."""
    markets: int
    clusters: int
    n: int
    """Revisions, each market's final move to its payout among them."""
    text: str = field(default="", kw_only=True)
    caveat: str | None
    """Why the tables, which use every market, may be biased."""
    tested_markets: int
    """The markets behind `rules`: those not picked by their outcome, or all if there are too few of those."""
    no_verdict: str | None
    """Why `rules` may not set the verdict."""
    rules: Rows[TrendRule]
    bounce: tables.Bounce
    autocorrelations: Rows[tables.Autocorrelation]
    variance_ratios: Rows[tables.VarianceRatio]
    drift: Rows[tables.Drift]
    excess_movement: tables.ExcessMovement
    earlier_prices: Rows[tables.EarlierPrice]


def revisions(markets: Markets) -> tuple[Revisions | None, list[Finding]]:
    """The tables and findings on `markets.paths`. None without paths in enough clusters."""
    paths = markets.paths
    if paths is None:
        return None, []
    moves = Moves(
        paths.event, paths.price, (markets.winner == 0).astype(float), markets.cluster, _turns(markets, paths)
    )
    if moves.where(moves.index > 0).clusters.count < MIN_CLUSTERS:
        return None, []
    progress.step("Testing the revisions")
    tested, no_verdict = _tested(moves, paths)
    rules, net = (
        trend_rules(tested, blurred=paths.blurred),
        martingale.excess_movement(moves, net_of_bounce=True),
    )
    intervals = _intervals(moves, paths)
    result = Revisions(
        step=paths.step,
        markets=len(moves.starts),
        clusters=moves.clusters.count,
        n=len(moves.price),
        caveat=no_verdict
        or (_LAGGING if paths.blurred else None)
        or _untrusted(len(moves.starts) - len(tested.starts)),
        tested_markets=len(tested.starts),
        no_verdict=no_verdict,
        rules=rules,
        bounce=tables.Bounce(martingale.half_spread(moves)),
        autocorrelations=Rows(tables.autocorrelations(moves, intervals)),
        variance_ratios=Rows(tables.variance_ratios(moves, intervals)),
        drift=Rows(tables.drifts(moves)),
        excess_movement=tables.excess_movement(moves, net),
        earlier_prices=Rows(tables.earlier_prices(moves)),
    )
    return result, [*_rule_findings(result), *_table_findings(result, net)]


def _turns(markets: Markets, paths: Paths) -> Ints | None:
    """Each point's place among the steps that hold a price."""
    return dense(paths.time.astype(np.int64) // paths.step)[1] if markets.days_shared else None


def _intervals(moves: Moves, paths: Paths) -> dict[int, Bools]:
    """The first point of each longer calendar step, by its seconds, where that leaves any point out."""
    number = paths.time.astype(np.int64) // paths.step
    kept = {stride: moves.changes(number // stride) for stride in STRIDES}
    return {stride * paths.step: first for stride, first in kept.items() if stride == 1 or not first.all()}


def _tested(moves: Moves, paths: Paths) -> tuple[Moves, str | None]:
    """The moves that the rules are tested on, and the reason if they may not set the verdict."""
    if paths.trusted is None or paths.no_verdict:
        return moves, paths.no_verdict
    trusted = moves.where(paths.trusted)
    if trusted.clusters.count >= MIN_CLUSTERS:
        return trusted, None
    return moves, "Too few markets had time to close either way before the data's cutoff."


def _untrusted(markets: int) -> str | None:
    if not markets:
        return None
    return (
        f"This includes {markets:,} market{'s' * (markets > 1)} that opened too near the data's cutoff: "
        "those that closed early are there without their siblings that were still open."
    )


def _rule_findings(result: Revisions) -> Iterator[Finding]:
    """The strongest rule may set the verdict. A reversal at the very next price never does."""
    if not result.rules:
        return
    rule = strongest_rule(result.rules)
    yield Finding(
        SOURCE,
        "revisions",
        effect=rule,
        raw_pvalue=rule.pvalue,
        among=len(result.rules),
        verdict_test=None if result.no_verdict else "revisions",
        points=100 * rule.gain.value,
        money=rule.money,
        caveat=result.no_verdict,
    )


def _table_findings(result: Revisions, net: Gain) -> Iterator[Finding]:
    if net.clusters >= MIN_CLUSTERS:
        yield Finding(
            SOURCE,
            "movement",
            effect=result.excess_movement,
            raw_pvalue=net.pvalue,
            points=100 * net.per_share.value,
            money=net.money,
            caveat=result.caveat,
        )
    if result.drift:
        band = min(result.drift, key=lambda band: band.pvalue)
        yield Finding(
            SOURCE,
            "drift",
            effect=band,
            raw_pvalue=band.pvalue,
            among=len(result.drift),
            points=100 * band.drift.value,
            money=band.money,
            caveat=result.caveat,
        )
