"""What bands of prices and backtests made, in words."""

import math
from dataclasses import replace

from oddsaudit.analyses.accuracy.longshots import BandProfit
from oddsaudit.analyses.findings import Finding
from oddsaudit.analyses.money.backtest import Backtest
from oddsaudit.analyses.money.staking import Strategy
from oddsaudit.report.words.edges import arbitrage, ranged_yield
from oddsaudit.report.words.numbers import capital, counted, multiple, percent, price_range
from oddsaudit.report.words.said import Said


def band_profit(finding: Finding) -> Said:
    band: BandProfit = finding.effect
    cost = {"book": ["the spread"], "one_price": []}.get(band.offered_at or "", ["the margin"])
    costs = " and ".join(cost + ["fees"] * band.after_fees)
    before = " and ".join(["any spread"] * (not cost) + ["fees"] * (not costs))
    when = ", ".join(f"{word} {what}" for word, what in (("after", costs), ("before", before)) if what)
    return Said(
        f"A band paid {when}",
        f"the best case of {counted(finding.among, 'band')}, {'betting against' if band.against else 'backing'} "
        f"outcomes priced at {price_range(band.from_, band.to)}, returned {percent(band.earned, signed=True)} on "
        f"{counted(band.bets, 'bet')} ({percent(band.without_largest_win, signed=True)} without the largest win).",
    )


def backtest(finding: Finding) -> Said:
    row: Backtest = finding.effect
    assert row.strategy
    return Said(f"{row.beliefs} beats the odds of {row.odds}", _staked(row, row.strategy))


def worded_backtest(row: Backtest) -> Backtest:
    if row.hindsight:
        text = _hindsight(row)
    elif row.strategy is None:
        text = f"By {row.beliefs}, nothing was worth a bet at the odds of {row.odds}.{_asides(row)}"
    else:
        text = capital(_staked(row, row.strategy))
    return replace(row, text=text)


def _hindsight(row: Backtest) -> str:
    text = f"Hindsight, not a strategy: {row.beliefs} was not known when {row.odds} was on offer."
    if not math.isfinite(row.fair_growth.value + row.kl_divergence):
        return text
    made, expected = (percent(rate, signed=True) for rate in (row.fair_growth.value, row.kl_divergence))
    return (
        f"{text} Knowing it would have grown a bankroll by {made} an event at fair prices and full Kelly "
        f"stakes, against {expected} expected."
    )


def _staked(row: Backtest, played: Strategy) -> str:
    earned = played.return_on_stakes
    interval = f" ({percent(earned.low, signed=True)} to {percent(earned.high, signed=True)})"
    fall = "over 99.9%" if played.max_drawdown > 0.999 else percent(played.max_drawdown)
    order = "" if played.in_time_order else " With no dates, the bets follow the order of the rows."
    timing = (
        "" if row.time_known else f" This assumes that {row.beliefs} was known when those odds were on offer."
    )
    return (
        f"staking {played.kelly_fraction:g} of Kelly by {row.beliefs} at the odds of {row.odds}"
        f"{' after fees' * played.after_fees}, {counted(played.bets, 'bet')} returned "
        f"{percent(earned.value, signed=True)}{interval * (played.clusters > 1)} on stakes, against "
        f"{percent(played.expected_return, signed=True)} expected; the bankroll went from 1 to "
        f"{multiple(played.final_bankroll)}, with a largest fall of {fall}.{order}{timing}{_asides(row)}"
    )


def _asides(row: Backtest) -> str:
    line, said = row.closing_line, []
    if line:
        said.append(f"At the prices of {row.close}, its closing line value was {ranged_yield(line.value)}.")
    if row.arbitrage:
        said.append(arbitrage(row.arbitrage))
    return "".join(f" {sentence}" for sentence in said)
