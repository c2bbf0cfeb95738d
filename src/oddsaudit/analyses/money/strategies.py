"""Bet one belief at other sources' odds, with every bookmaker and least edge that the user tries."""

import math
from dataclasses import dataclass, replace

import numpy as np

from oddsaudit import progress
from oddsaudit.analyses.money.breakdown import Fading, FlatBets, Progress, Slice
from oddsaudit.analyses.money.edge import LEVEL, EdgeVerdict, allowances, edge_pvalues, edge_verdict, too_few
from oddsaudit.analyses.money.named_sources import bookmakers, closing_source, named
from oddsaudit.analyses.money.staking import Strategy, strategy
from oddsaudit.analyses.money.value_bets import Arbitrage, Placed, ValueBets
from oddsaudit.errors import InputError
from oddsaudit.markets import Markets
from oddsaudit.options.common import ALL
from oddsaudit.provenance import Provenance
from oddsaudit.records import Record, Rows, internal
from oddsaudit.source import Source
from oddsaudit.stats.arrays import Bools
from oddsaudit.stats.money.closing_value import ClosingLine

MOST_STRATEGIES = 500


@dataclass(frozen=True)
class BacktestSettings(Record):
    belief: str
    at: tuple[str, ...] = (ALL,)
    best: bool = False
    min_edge: tuple[float, ...] = (0.0,)
    min_odds: float | None = None
    max_odds: float | None = None
    fee: str | None = None
    kelly_fraction: float = 0.25
    tried: int = 1

    def __post_init__(self) -> None:
        low, high = (1 if self.min_odds is None else self.min_odds), self.max_odds
        rules = {
            "kelly_fraction": (0 < self.kelly_fraction <= 1, "above 0 and at most 1"),
            "min_odds": (1 <= low < math.inf, "decimal odds, from 1"),
            "max_odds": (high is None or high >= low, "decimal odds, and no less than min_odds"),
        }
        for option, (holds, rule) in rules.items():
            if not holds:
                raise InputError(f"{option} is {getattr(self, option)}, and must be {rule}.", option=option)


@dataclass(frozen=True, kw_only=True)
class ValueStrategy(Placed):
    """One unit wherever the belief times the odds, less 1, is above `min_edge`; arbitrage apart."""

    expected_yield: float
    """By the belief."""
    mean_odds: float
    close: str | None
    """The source of the closing prices."""
    closing_line: ClosingLine | None
    pvalue: float
    adjusted_pvalue: float
    significant: bool
    largest_fall: float
    """In units, from an earlier peak."""
    progress: Progress
    kelly: Strategy | None
    """The same bets at fractional Kelly stakes."""
    fading: Fading | None
    groups: dict[str, Rows[Slice]]
    placed: FlatBets = internal()


@dataclass(frozen=True, kw_only=True)
class BacktestStudy(Record):
    verdict: EdgeVerdict
    tried: int
    strategies: Rows[ValueStrategy]
    """Best first."""
    arbitrage: Rows[Arbitrage]
    events: int
    input: Provenance
    settings: BacktestSettings


def backtest_study(markets: Markets, settings: BacktestSettings) -> BacktestStudy:
    belief = named(markets, settings.belief, "belief")
    sources = bookmakers(markets, belief, settings.at)
    menus = [sources] if settings.best else [[source] for source in sources]
    count = len(menus) * len(settings.min_edge)
    if count > MOST_STRATEGIES:
        message = f"That is {count:,} strategies, and at most {MOST_STRATEGIES} are tried. Give fewer edges."
        raise InputError(message, option="min_edge")
    tried = max(count, settings.tried)
    strategies, arbitrage = [], []
    for done, at in enumerate(menus):
        progress.step("Backtesting", done, len(menus))
        value, close = ValueBets.of(markets, belief, at, settings.fee), closing_source(markets, belief, at)
        in_range = _in_range(value, settings)
        for min_edge in settings.min_edge:
            liked = value.above(min_edge) & in_range
            arbitrage.append(value.arbitrage(liked, min_edge))
            strategies.append(_strategy(value, liked & ~value.in_arbitrage, close, min_edge, settings, tried))
    if not any(each.events for each in strategies):
        raise InputError(f"No event has both a price of {belief.name} and odds to bet it at.", option="at")
    strategies.sort(key=lambda each: (np.nan_to_num(each.pvalue, nan=2), -each.bets, each.at, each.min_edge))
    best = strategies[0]
    return BacktestStudy(
        verdict=edge_verdict(
            best.adjusted_pvalue,
            [belief, *best.placed.value.at],
            too_few(markets, best.placed.outcomes),
            allowances(
                markets, best.placed.ledger, tried, best.adjusted_pvalue, spread=best.placed.value.bounces
            ),
        ),
        tried=tried,
        strategies=Rows(strategies),
        arbitrage=Rows(filter(None, arbitrage)),
        events=len(markets),
        input=markets.provenance,
        settings=replace(settings, belief=belief.name, at=tuple(source.name for source in sources)),
    )


def _in_range(value: ValueBets, settings: BacktestSettings) -> Bools:
    odds = (1 / value.quoted).round(9)
    return (odds >= (settings.min_odds or 1)) & (odds <= (settings.max_odds or np.inf))


def _strategy(
    value: ValueBets,
    picks: Bools,
    close: Source | None,
    min_edge: float,
    settings: BacktestSettings,
    tried: int,
) -> ValueStrategy:
    bets = FlatBets(value, np.flatnonzero(picks), close)
    ledger, line = bets.ledger, value.closing_line(bets.outcomes, close)
    pvalue, adjusted = edge_pvalues(value.markets, bets.outcomes, ledger, tried, bounces=value.bounces)
    curve, fall = bets.progress()
    return ValueStrategy(
        **vars(value.placed(ledger, min_edge, value.events)),
        expected_yield=float(bets.expected.mean()) if ledger.bets else math.nan,
        mean_odds=float(np.mean(1 / ledger.offers.cost)) if ledger.bets else math.nan,
        close=close.name if close and line else None,
        closing_line=line and line.among(tried),
        pvalue=pvalue,
        adjusted_pvalue=adjusted,
        significant=adjusted <= LEVEL,
        largest_fall=fall,
        progress=curve,
        kelly=strategy(value, picks, settings.kelly_fraction),
        fading=bets.fading(tried),
        groups=bets.groups(min_edge),
        placed=bets,
    )
