"""What backtests and systems say alike."""

import math

from oddsaudit.analyses.findings import MIN_CLUSTERS
from oddsaudit.analyses.money.edge import Allowance, EdgeVerdict
from oddsaudit.analyses.money.value_bets import Arbitrage
from oddsaudit.records import Estimate
from oddsaudit.report.words.numbers import counted, percent
from oddsaudit.stats.prices.leeway import HALF_SPREAD

AVAILABILITY = (
    "Past prices may not have been available at any size. Bookmakers limit winners, and a quote in a file may "
    "have stood for only a moment."
)
ONE_PRICE = "The file has one price and no spread, so these yields are at that price, before any spread."
BOUNCE = (
    f"Only a profit beyond a spread of {100 * HALF_SPREAD:g} points each way counts toward an edge, as a "
    "last trade may lie on either side of it."
)
_ALLOWANCES: dict[Allowance, str] = {
    "spread": "the spread",
    "days": "good and bad days on which many bets win or lose together",
    "clusters": "related bets that win or lose together",
}
HEADLINES = {True: "An edge that luck does not explain", False: "No edge found", None: "No verdict"}


def signed(share: float) -> str:
    return percent(share, signed=True)


def ranged_yield(earned: Estimate) -> str:
    return f"{signed(earned.value)} ({signed(earned.low)} to {signed(earned.high)})"


def units(profit: float) -> str:
    return f"{'won' if profit >= 0 else 'lost'} {abs(profit):,.1f} units"


def how_often(chance: float) -> str:
    """
    >>> how_often(0.62), how_often(0.004), how_often(1e-9), how_often(1.0)
    ('62 times in 100', '1 time in 250', 'less than once in 10,000 times', 'nearly every time')
    """
    if chance < 1e-4:
        return "less than once in 10,000 times"
    if chance < 0.02:
        return f"1 time in {round(1 / chance, 1 - math.floor(math.log10(1 / chance))):,.0f}"
    return f"{100 * chance:.0f} times in 100" if chance < 0.985 else "nearly every time"


def against_luck(verdict: EdgeVerdict, tried: int) -> str:
    """How often luck does as well, and what makes that more often than the yield's interval suggests."""
    tries = f" at its best of {tried:,} tries" * (tried > 1)
    odds = "could easily do as well" if verdict.pvalue > 0.5 else f"does as well {how_often(verdict.pvalue)}"
    allowed = " and ".join(_ALLOWANCES[name] for name in verdict.allowances)
    return f"Luck alone{tries} {odds}{f', allowing for {allowed}' * bool(allowed)}."


def undecided(verdict: EdgeVerdict) -> str:
    """Why there is no verdict."""
    if verdict.shortage == "days":
        return "The bets fall on too few days to tell an edge from one lucky day."
    if verdict.shortage == "bets":
        return f"There are too few bets to tell an edge from luck: it takes {MIN_CLUSTERS} independent ones or more."
    return f"The profit is beyond luck, but the sample itself may cause it. {verdict.caveat}"


def arbitrage(apart: Arbitrage) -> str:
    return (
        f"Left apart: {counted(apart.bets, 'bet')} in books that sum to less than 1, which returned "
        f"{signed(apart.yield_.value)}. That is arbitrage, and needs no belief; those odds may never have stood "
        "together."
    )
