"""The answers that a backtest and a search of systems open with."""

from collections.abc import Iterator

from oddsaudit.analyses.money.edge import EdgeVerdict
from oddsaudit.analyses.money.strategies import BacktestStudy, ValueStrategy
from oddsaudit.analyses.systems.results import SystemsStudy
from oddsaudit.records import Answer
from oddsaudit.report.summary.plain import result
from oddsaudit.report.words import edges, strategies, systems
from oddsaudit.report.words.numbers import counted

_EDGE = "Is there an edge?"
_PLACED = Answer(
    "Could I have placed these bets?",
    edges.AVAILABILITY,
)


def of_backtest(study: BacktestStudy) -> Iterator[Answer]:
    best = study.strategies[0]
    if best.bets:
        bets = f"backing {strategies.where(best)} where {best.belief} saw value"
        made = f"{bets} {result(best.yield_.value)} on {counted(best.bets, 'bet')}"
        yield Answer(_EDGE, _judged(study.verdict, made, best.profit, study.tried))
        yield Answer("What would it have made?", f"One unit a bet {edges.units(best.profit)}{_fees(best)}.")
        yield Answer("Did the bets beat the closing price?", _closing(best))
        yield Answer("Has it faded?", _fading(best))
    else:
        yield Answer(_EDGE, f"None to test. {strategies.reason(study)}")
    if study.arbitrage:
        yield Answer("Was any of it arbitrage?", _arbitrage(study))
    elif not best.bets:
        yield Answer("What next?", "Try a lower --min-edge, a wider range of odds, or other bookmakers.")
    yield _PLACED


def of_systems(study: SystemsStudy) -> Iterator[Answer]:
    if not study.systems or not (best := study.systems[0]).bets:
        yield Answer(_EDGE, f"None to test. {systems.reason(study)}")
        yield Answer("What next?", "Bring more events, or test a wider rule.")
        yield _PLACED
        return
    made = f"{'your' if study.settings.rule else 'the best'} rule ({best.rule}) {result(best.yield_.value)}"
    yield Answer(
        _EDGE, _judged(study.verdict, f"{made} on {counted(best.bets, 'bet')}", best.profit, study.tried)
    )
    yield Answer("What should I expect of it?", systems.expectation(study))
    if picks := study.holdout:
        later = picks.yield_
        held = "Perhaps, if not by how the events were picked" if study.verdict.caveat else "Yes"
        lead = held if later.low > 0 else "Not clearly" if later.value > 0 else "No"
        made = result(later.value) if picks.bets else "found no bet"
        yield Answer(
            "Did the search's picks hold up later?",
            f"{lead}: the rules that did best on the earlier events {made} on the later ones.",
        )
    if not study.settings.rule:
        advice = f"Run its command, below, with events that this search has not seen in place of {systems.NEW_DATA}."
        yield Answer("How do I test it?", advice)
    yield _PLACED


def _judged(verdict: EdgeVerdict, made: str, profit: float, tried: int) -> str:
    if verdict.shortage:
        return f"Too few to tell: {made}. {edges.undecided(verdict)}"
    if verdict.edge is None:
        return f"These data cannot say: {made}, but the way that the events were picked may cause that."
    if profit <= 0:
        return f"No: {made}."
    search = f" in {tried:,} tries" * (tried > 1)
    if verdict.edge:
        return f"Yes: {made}, more than luck explains{search}."
    return (
        f"{'None found' if verdict.pvalue > 0.5 else 'Not proven'}: {made}, which luck can explain{search}."
    )


def _fees(played: ValueStrategy) -> str:
    return " after fees" * played.placed.value.after_fees


def _closing(played: ValueStrategy) -> str:
    if (line := played.closing_line) is None:
        return strategies.NO_CLOSE
    lead, worth = strategies.beat_the_close(line), edges.signed(line.value.value)
    doubt = ", but that may be due to how the margin is removed, or to luck" * (lead == "Perhaps")
    return f"{lead}: if the closing prices are right, each bet was worth {worth}{doubt}."


def _fading(played: ValueStrategy) -> str:
    if (halves := played.fading) is None:
        return strategies.UNDATED
    lead, closing = strategies.faded(halves), strategies.closing_change(halves)
    change, verb = (halves.change.value, "returned") if closing is None else (closing, "was worth")
    luck = ", which luck can explain" * (lead == "Not clearly")
    size = f"{100 * abs(change):.1f} points {'more' if change > 0 else 'less'}"
    return f"{lead}: the later half of the bets {verb} {size} than the earlier half{luck}."


def _arbitrage(study: BacktestStudy) -> str:
    best = study.strategies[0]
    own = next(
        (each for each in study.arbitrage if (each.at, each.min_edge) == (best.at, best.min_edge)), None
    )
    if own is None:
        return "Not in that strategy. What the others had is shown apart."
    return (
        f"Yes: another {counted(own.bets, 'bet')} {result(own.yield_.value)} where backing every side would have won. "
        "They are left out above, as those odds may never have stood together."
    )
