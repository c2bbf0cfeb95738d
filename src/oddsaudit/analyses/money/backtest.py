"""What one source's beliefs would have made at another's odds."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from oddsaudit.analyses.findings import MIN_CLUSTERS, Finding
from oddsaudit.analyses.money.staking import Strategy, strategy
from oddsaudit.analyses.samples.pairs import Pair, pairs
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.analyses.settings import Settings
from oddsaudit.analyses.wording import counted, percent
from oddsaudit.records import Estimate, Record, Rows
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
    text: str


def backtests(views: Sequence[View], settings: Settings) -> tuple[Rows[Backtest], list[Finding]]:
    """Each source's beliefs against each market's odds, with a finding for each that could have been bet.

    Past `ALL_PAIRS_UP_TO` sources, each is paired only with the last market price.

    >>> from oddsaudit.simulate.rivals import open_and_close
    >>> markets = open_and_close(500)
    >>> rows, _ = backtests([View.of(markets, source) for source in markets.sources], Settings())
    >>> [(row.beliefs, row.odds, row.hindsight) for row in rows]
    [('close', 'open', True), ('open', 'close', False)]
    """
    rows, findings = [], []
    for pair in pairs(views, "Backtesting", most=ALL_PAIRS_UP_TO):
        for row in _both_ways(pair, settings):
            rows.append(row)
            if row.strategy and row.strategy.clusters >= MIN_CLUSTERS:
                findings.append(_finding(row, row.strategy))
    return Rows(rows), findings


def _both_ways(pair: Pair, settings: Settings) -> Iterator[Backtest]:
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
            strategy=None if hindsight else strategy(beliefs, odds, settings),
            caveat=pair.caveat,
            text="",
        )
        text = _text(row)
        if row.strategy and beliefs.source.horizon is None:  # only a horizon's time is known
            text += f" This assumes that {row.beliefs} was known when those odds were on offer."
        yield replace(row, text=text)


def _text(row: Backtest) -> str:
    played = row.strategy
    if row.hindsight:
        text = f"Hindsight, not a strategy: {row.beliefs} was not known when {row.odds} was on offer."
        if not math.isfinite(row.fair_growth.value + row.kl_divergence):
            return text
        made, expected = (percent(rate, signed=True) for rate in (row.fair_growth.value, row.kl_divergence))
        return (
            f"{text} Knowing it would have grown a bankroll by {made} an event at fair prices and full Kelly "
            f"stakes, against {expected} expected."
        )
    if played is None:
        return f"By {row.beliefs}, nothing was worth a bet at the odds of {row.odds}."
    earned = played.return_on_stakes
    interval = f" ({percent(earned.low, signed=True)} to {percent(earned.high, signed=True)})"
    fall = "over 99.9%" if played.max_drawdown > 0.999 else percent(played.max_drawdown)
    order = "" if played.in_time_order else " With no dates, the bets follow the order of the rows."
    return (
        f"Staking {played.kelly_fraction:g} of Kelly by {row.beliefs} at the odds of {row.odds}"
        f"{' after fees' * played.after_fees}, {counted(played.bets, 'bet')} returned "
        f"{percent(earned.value, signed=True)}{interval * (played.clusters > 1)} on stakes, against "
        f"{percent(played.expected_return, signed=True)} expected; the bankroll went from 1 to "
        f"{played.final_bankroll:.3g}, with a largest fall of {fall}.{order}"
    )


def _finding(row: Backtest, played: Strategy) -> Finding:
    return Finding(
        row.beliefs,
        "backtest",
        claim=f"{row.beliefs} beats the odds of {row.odds}",
        text="s" + row.text[1:],
        pvalue=played.pvalue,
        money=played.return_on_stakes.value,
        caveat=row.caveat,
        other=row.odds,
    )
