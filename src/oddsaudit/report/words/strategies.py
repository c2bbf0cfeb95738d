"""What a backtest found, in words."""

from collections.abc import Iterator
from dataclasses import replace

from oddsaudit.analyses.money.breakdown import Fading
from oddsaudit.analyses.money.edge import LEVEL
from oddsaudit.analyses.money.named_sources import is_composite
from oddsaudit.analyses.money.staking import Strategy
from oddsaudit.analyses.money.strategies import BacktestStudy, ValueStrategy
from oddsaudit.report.formats import PVALUE
from oddsaudit.report.words import edges
from oddsaudit.report.words.edges import ranged_yield, signed, units
from oddsaudit.report.words.numbers import counted, listed, multiple, percent
from oddsaudit.stats.money.closing_value import ClosingLine

NO_CLOSE = "That is not known: no later price than these odds was read for these bets."
UNDATED = "That cannot be told: it takes dates, and more bets."


def worded(study: BacktestStudy) -> BacktestStudy:
    text = f"{headline(study)}. {reason(study)}"
    return replace(study, verdict=replace(study.verdict, text=text))


def headline(study: BacktestStudy) -> str:
    line = study.strategies[0].closing_line
    if study.verdict.edge is False and line and line.significant:
        return "The bets beat the closing price, but the profit proves no edge yet"
    return edges.HEADLINES[study.verdict.edge]


def where(played: ValueStrategy) -> str:
    names = [source.name for source in played.placed.value.at]
    return names[0] if len(names) == 1 else f"the best of {listed(names)}"


def label(played: ValueStrategy) -> str:
    return f"{where(played)}, edge over {100 * played.min_edge:g}%"


def reason(study: BacktestStudy) -> str:
    best, verdict = study.strategies[0], study.verdict
    if not best.bets:
        return f"By {best.belief}, nothing was worth a bet{', outside arbitrage' * bool(study.arbitrage)}."
    made = (
        f"Backing {where(best)} wherever {best.belief} saw an edge over {100 * best.min_edge:g}% returned "
        f"{ranged_yield(best.yield_)} on {counted(best.bets, 'bet')}."
    )
    if verdict.edge is None:
        return f"{made} {edges.undecided(verdict)}"
    if best.profit <= 0:
        return made + f" That was the best of {study.tried:,} tries." * (study.tried > 1)
    narrower = " The range in brackets does not allow for that." * bool(verdict.allowances)
    return f"{made} {edges.against_luck(verdict, study.tried)}{narrower}"


def money(played: ValueStrategy) -> str:
    flat = (
        f"One unit a bet {units(played.profit)}{' after fees' * played.placed.value.after_fees}, where "
        f"{played.belief} expected {played.expected_yield * played.bets:,.1f}; the largest fall was "
        f"{played.largest_fall:,.1f} units."
    )
    return f"{flat} {kelly(played.kelly)}" if played.kelly else flat


def kelly(staked: Strategy) -> str:
    return (
        f"At {staked.kelly_fraction:g} of Kelly, the bankroll went from 1 to {multiple(staked.final_bankroll)}, with a "
        f"largest fall of {largest_fall(staked)}."
    )


def largest_fall(staked: Strategy) -> str:
    return "over 99.9%" if staked.max_drawdown > 0.999 else percent(staked.max_drawdown)


def beat_the_close(line: ClosingLine) -> str:
    if line.significant:
        return "Yes"
    return "Perhaps" if line.value.low > 0 else "No" if line.value.value <= 0 else "Not clearly"


def closing(played: ValueStrategy) -> str:
    if (line := played.closing_line) is None:
        return NO_CLOSE
    text = (
        f"{beat_the_close(line)}. At the fair prices of {played.close}, {counted(line.n, 'bet')} had a value of "
        f"{ranged_yield(line.value)}"
    )
    if line.significant:
        return f"{text}, which stays above 0 however the margin is spread."
    return (
        text
        + f", but only {signed(line.least.value)} if the margin lies otherwise" * (line.value.low > 0)
        + "."
    )


def faded(halves: Fading) -> str:
    """The lead of the answer to "Has it faded?", from the adjusted tests."""
    if halves.adjusted_pvalue <= LEVEL:
        return "Yes" if halves.change.value < 0 else "No, it has grown"
    if (change := closing_change(halves)) is not None:
        return "By the closing prices, " + ("yes" if change < 0 else "it has grown")
    return "Not clearly"


def closing_change(halves: Fading) -> float | None:
    """Where that is clear, and the change in the yield is not."""
    is_clear = halves.closing_adjusted_pvalue is not None and halves.closing_adjusted_pvalue <= LEVEL
    return (
        halves.closing_change.value
        if halves.closing_change and is_clear and halves.adjusted_pvalue > LEVEL
        else None
    )


def fading(played: ValueStrategy) -> str:
    if (halves := played.fading) is None:
        return UNDATED
    text = (
        f"{faded(halves)}. The first half of the bets ({halves.earlier.name}) returned "
        f"{signed(halves.earlier.yield_.value)}, and the second ({halves.later.name}) "
        f"{signed(halves.later.yield_.value)} (adjusted p {PVALUE(halves.adjusted_pvalue)})."
    )
    if halves.closing_adjusted_pvalue is None:
        return text
    before, after = (signed(half.closing_value or 0.0) for half in (halves.earlier, halves.later))
    pvalue = PVALUE(halves.closing_adjusted_pvalue)
    return f"{text} Their closing value went from {before} to {after} (adjusted p {pvalue})."


def caveats(study: BacktestStudy) -> Iterator[str]:
    value = study.strategies[0].placed.value
    if value.belief.horizon is None:
        yield f"This assumes that {value.belief.name} was known when those odds were on offer."
    if any(source.offered_at == "one_price" for source in value.at):
        yield edges.ONE_PRICE
    if value.bounces:
        yield edges.BOUNCE
    for name in filter(is_composite, (source.name for source in value.at)):
        yield f"{name} stands for many bookmakers, and nobody quoted it as one book."
    if study.verdict.caveat and study.verdict.edge is not None:
        yield study.verdict.caveat
