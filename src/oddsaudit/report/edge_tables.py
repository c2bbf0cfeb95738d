"""The tables of backtests and systems, for the terminal, the page and data frames alike."""

__lazy_modules__ = [
    "oddsaudit.analyses.money.breakdown",
    "oddsaudit.analyses.money.strategies",
    "oddsaudit.analyses.systems.results",
]

from collections.abc import Sequence

from oddsaudit.analyses.money.breakdown import Slice
from oddsaudit.analyses.money.strategies import BacktestStudy
from oddsaudit.analyses.money.value_bets import Arbitrage
from oddsaudit.analyses.systems.results import SystemsStudy
from oddsaudit.report.formats import COUNT, PVALUE, RATIO, RETURN, SHARE, Format
from oddsaudit.report.table import Column, Table

UNITS = Format("{:+z,.1f}".format)
BETS, PROFIT, YIELD = (
    Column("bets", "Bets", COUNT),
    Column("profit", "Profit", UNITS),
    Column("yield_", "Yield", RETURN),
)
_EXPECTED, _CLOSING = (
    Column("expected_yield", "Expected", RETURN),
    Column("closing_value", "Closing value", RETURN),
)
_CHANCES = Column("pvalue", "p alone", PVALUE), Column("adjusted_pvalue", "Adjusted p", PVALUE)
_WHERE = Column("belief", "Belief"), Column("at", "At"), Column("min_edge", "Edge over", SHARE)


def strategies(study: BacktestStudy) -> Table:
    rows = [
        vars(each) | {"closing_value": each.closing_line and each.closing_line.value.value}
        for each in study.strategies
    ]
    return Table(
        name="strategies",
        title="Each strategy, at one unit a bet",
        columns=[*_WHERE, BETS, PROFIT, YIELD, _EXPECTED, _CLOSING, *_CHANCES],
        rows=rows,
        note=f"The adjusted p is the chance of so good a result without an edge, as the best of {study.tried:,}. "
        "Closing value is the yield to expect if the closing prices are right.",
    )


def arbitrage(apart: Sequence[Arbitrage]) -> Table:
    return Table(
        name="arbitrage",
        title="Arbitrage, apart: bets in books that sum to less than 1",
        columns=[*_WHERE, BETS, PROFIT, YIELD, Column("sure_yield", "Backing every side", RETURN)],
        rows=list(map(vars, apart)),
    )


def slices(column: str, rows: Sequence[Slice]) -> Table:
    return Table(
        name=f"by-{column}",
        title=f"By {column}",
        columns=[Column("name", "Group"), BETS, PROFIT, YIELD, _EXPECTED, _CLOSING],
        rows=list(map(vars, rows)),
        note="These intervals do not allow for the number of groups: among twenty, one misses by chance.",
    )


def systems(study: SystemsStudy) -> Table:
    return Table(
        name="systems",
        title="Your rule" if study.settings.rule else "The best rules, at one unit a bet",
        columns=[
            *(Column("rule", "Rule"), BETS, Column("mean_odds", "Mean odds", RATIO), PROFIT, YIELD),
            *(Column("expected_yield", "To expect", RETURN), *_CHANCES),
            Column("near_copies", "Near copies", COUNT),
        ],
        rows=[vars(each) | ({"near_copies": None} if study.settings.rule else {}) for each in study.systems],
        note="The yield to expect and the adjusted p allow for all that was tried. The interval does not.",
    )


def holdouts(study: SystemsStudy) -> Table:
    return Table(
        name="holdout",
        title="The picks of a search of the earlier events, on the later ones",
        columns=[
            *(Column("rule", "Rule"), Column("yield_before", "Yield when picked", RETURN)),
            *(Column("bets", "Later bets", COUNT), Column("yield_", "Later yield", RETURN)),
        ],
        rows=[vars(each.holdout) for each in study.systems if each.holdout],
    )
