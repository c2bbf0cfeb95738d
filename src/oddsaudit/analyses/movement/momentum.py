"""The verdict's test of revisions: would following a trend, or betting against it, have paid?"""

import math
from dataclasses import dataclass

from oddsaudit.analyses.findings import MIN_CLUSTERS
from oddsaudit.records import Estimate, Record, Rows
from oddsaudit.stats.paths import martingale
from oddsaudit.stats.paths.moves import Moves

WINDOWS = (2, 7)


@dataclass(frozen=True)
class TrendRule(Record):
    """Buy a share of Yes after a rise, or of No after a fall, and hold it to the next price."""

    window: int
    """The rise or fall is measured over this many revisions."""
    wait: int
    """Prices let pass before buying. With 1, the signal shares no price with the move that it predicts."""
    trades: int
    clusters: int
    gain: Estimate
    """For each share. Above 0 is momentum; below 0 is overreaction or, without a wait, bounce."""
    money: float
    """The return on the stake of the side that gained, at the quoted prices, before spread and fees."""
    pvalue: float
    """Of a gain that noise in the quoted price cannot produce. Without a wait, only momentum is one."""
    text: str = ""


def trend_rules(moves: Moves, *, blurred: bool = False) -> Rows[TrendRule]:
    """The rules that traded in enough clusters to be tested. `blurred` prices lag, so a rule on them must wait."""
    tried = (
        [] if blurred else [(1, 0, martingale.follow_at_once(moves), martingale.follow_through_pvalue(moves))]
    )
    for window in WINDOWS:
        gain = martingale.follow_trend(moves, window)
        tried.append((window, 1, gain, gain.pvalue))
    return Rows(
        TrendRule(window, wait, round(gain.shares), gain.clusters, gain.per_share, gain.money, pvalue)
        for window, wait, gain, pvalue in tried
        if gain.clusters >= MIN_CLUSTERS and not math.isnan(pvalue)
    )


def strongest_rule(rules: Rows[TrendRule]) -> TrendRule:
    return min(rules, key=lambda rule: rule.pvalue)
