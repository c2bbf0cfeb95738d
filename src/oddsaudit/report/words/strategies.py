"""What a backtest found, in words."""

from collections.abc import Iterator
from dataclasses import replace

from oddsaudit.analyses.money.named_sources import is_composite
from oddsaudit.analyses.money.staking import Strategy
from oddsaudit.analyses.money.strategies import BacktestStudy, ValueStrategy
from oddsaudit.records import Answer
from oddsaudit.report.words import edges
from oddsaudit.report.words.edges import how_often, ranged_yield, signed, units
from oddsaudit.report.words.numbers import counted, listed, multiple, percent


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
    tries = f" at its best of {study.tried:,} tries" * (study.tried > 1)
    if best.profit <= 0:
        return f"{made} That was the best of {study.tried:,} tries." if tries else made
    if verdict.pvalue > 0.5:
        return f"{made} Luck alone{tries} could easily do as well."
    return f"{made} Luck alone{tries} does as well {how_often(verdict.pvalue)}."


def answers(study: BacktestStudy) -> Iterator[Answer]:
    best = study.strategies[0]
    yield Answer("Is there an edge?", study.verdict.text)
    if best.bets:
        yield Answer("What would it have made?", money(best))
        yield Answer("Did the bets beat the closing price?", closing(best))
        yield Answer("Has it faded?", fading(best))
    if study.arbitrage:
        own = [apart for apart in study.arbitrage if (apart.at, apart.min_edge) == (best.at, best.min_edge)]
        text = edges.arbitrage(own[0]) if own else "Not in that strategy. What the others had is shown apart."
        yield Answer("Was any of it arbitrage?", text)
    elif not best.bets:
        yield Answer("What next?", "Try a lower --min-edge, a wider range of odds, or other bookmakers.")
    yield Answer("Could I have placed these bets?", " ".join(caveats(study)))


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


def closing(played: ValueStrategy) -> str:
    line = played.closing_line
    if line is None:
        return "That is not known: no later price than these odds was read for these bets."
    worth = f"At the fair prices of {played.close}, {counted(line.n, 'bet')} had a value of {ranged_yield(line.value)}"
    if line.significant:
        return f"Yes. {worth}, which stays above 0 however the margin is spread."
    if line.value.low > 0:
        return f"Perhaps. {worth}, but only {signed(line.least.value)} if the margin lies otherwise."
    return f"{'No' if line.value.value <= 0 else 'Not clearly'}. {worth}."


def fading(played: ValueStrategy) -> str:
    halves = played.fading
    if halves is None:
        return "That cannot be told: it takes dates, and more bets."
    both = (
        f"The first half of the bets ({halves.earlier.name}) returned {signed(halves.earlier.yield_.value)}, and "
        f"the second ({halves.later.name}) {signed(halves.later.yield_.value)}"
    )
    if halves.change.high < 0:
        return f"Yes. {both}."
    if halves.closing_change and halves.closing_change.high < 0:
        before, after = (signed(half.closing_value or 0.0) for half in (halves.earlier, halves.later))
        return f"By the closing prices, yes: the bets' value fell from {before} to {after}. {both}."
    if halves.change.low > 0:
        return f"No, it has grown. {both}."
    return f"Not clearly. {both}: a gap that luck could make."


def caveats(study: BacktestStudy) -> Iterator[str]:
    value = study.strategies[0].placed.value
    yield edges.AVAILABILITY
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
