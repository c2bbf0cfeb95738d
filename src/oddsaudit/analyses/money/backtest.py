"""What one source's beliefs would have made at another's odds."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from oddsaudit.analyses.findings import Finding
from oddsaudit.analyses.money.named_sources import closing_source
from oddsaudit.analyses.money.staking import Strategy, strategy
from oddsaudit.analyses.money.value_bets import Arbitrage, ValueBets
from oddsaudit.analyses.samples.pairs import Pair, pairs
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.analyses.settings import Settings
from oddsaudit.markets import Markets
from oddsaudit.records import Estimate, Record, Rows, internal
from oddsaudit.stats.money.closing_value import ClosingLine
from oddsaudit.stats.uncertainty.paired import Paired, gaps

ALL_PAIRS_UP_TO = 8  # sources


@dataclass(frozen=True)
class Backtest(Record):
    """Growth is in the natural logarithm of the bankroll."""

    beliefs: str
    odds: str
    n: int
    hindsight: bool
    """The beliefs are a later price than the odds, so nobody could have placed these bets."""
    kl_divergence: float
    """The growth for each event that the beliefs expect of full Kelly stakes at the fair prices."""
    fair_growth: Estimate
    """What those stakes made: the log loss of the prices less that of the beliefs."""
    strategy: Strategy | None
    """At the quoted odds, after fees. None in hindsight, and where nothing was worth a bet."""
    caveat: str | None
    """Why the sample itself may cause a profit or a loss."""
    arbitrage: Arbitrage | None = None
    """The bets in books that sum to less than 1, which the strategy leaves out."""
    closing_line: ClosingLine | None = None
    """For a model: of one unit on each outcome in which it saw an edge, at the prices of `close`."""
    close: str | None = None
    text: str = ""
    time_known: bool = internal()
    """Whether the beliefs are known to be no later than the odds: only a horizon's time is."""


def backtests(
    markets: Markets, views: Sequence[View], settings: Settings
) -> tuple[Rows[Backtest], list[Finding]]:
    """Each source's beliefs against each market's odds, with a finding for each that could have been bet.

    Past `ALL_PAIRS_UP_TO` sources, each is paired only with the last market price.

    >>> from oddsaudit.simulate.rivals import open_and_close
    >>> markets = open_and_close(500)
    >>> rows, _ = backtests(markets, [View.of(markets, source) for source in markets.sources], Settings())
    >>> [(row.beliefs, row.odds, row.hindsight) for row in rows]
    [('close', 'open', True), ('open', 'close', False)]
    """
    rows, findings = [], []
    for pair in pairs(views, "Backtesting", most=ALL_PAIRS_UP_TO):
        for row in _both_ways(markets, pair, settings):
            rows.append(row)
            if row.strategy and not math.isnan(row.strategy.pvalue):
                findings.append(_finding(row, row.strategy))
    return Rows(rows), findings


def _both_ways(markets: Markets, pair: Pair, settings: Settings) -> Iterator[Backtest]:
    if pair.a.source.role == pair.b.source.role == "model":
        return
    with np.errstate(divide="ignore", invalid="ignore"):
        log_ratio = np.log(pair.b.sample.p / pair.a.sample.p)
        growths = gaps(pair.a.scores("log_loss"), pair.b.scores("log_loss"))
        growth = Paired(pair.a.sample, pair.b.sample.p).mean(growths, "log_loss").estimate
    for sign, (odds, beliefs) in zip((1, -1), pair.directions, strict=True):
        if odds.source.role != "market":
            continue
        belief, hindsight = beliefs.sample.p, beliefs.is_later_than(odds)
        row = Backtest(
            beliefs=beliefs.name,
            odds=odds.name,
            n=len(pair),
            hindsight=hindsight,
            kl_divergence=max(0.0, sign * float(belief @ np.where(belief > 0, log_ratio, 0.0)) / len(pair)),
            fair_growth=growth.scaled(sign),
            strategy=None,
            caveat=pair.caveat,
            time_known=beliefs.source.horizon is not None,
        )
        yield row if hindsight else _played(row, markets, settings)


def _played(row: Backtest, markets: Markets, settings: Settings) -> Backtest:
    belief, odds = markets.source(row.beliefs), markets.source(row.odds)
    value = ValueBets.of(markets, belief, [odds], settings.fee)
    on_offer = value.quoted >= settings.price_floor
    liked, allowed = value.above(0) & on_offer, on_offer & ~value.in_arbitrage
    close = closing_source(markets, belief, [odds]) if belief.role == "model" else None
    return replace(
        row,
        strategy=strategy(value, allowed, settings.kelly_fraction),
        arbitrage=value.arbitrage(liked, 0.0),
        closing_line=value.closing_line(np.flatnonzero(liked & allowed), close),
        close=close.name if close else None,
    )


def _finding(row: Backtest, played: Strategy) -> Finding:
    return Finding(
        row.beliefs,
        "backtest",
        effect=row,
        raw_pvalue=played.pvalue,
        money=played.return_on_stakes.value,
        caveat=row.caveat,
        other=row.odds,
    )
