"""Rules, and what a search of them found, in words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from oddsaudit.analyses.systems.results import System, SystemsStudy
from oddsaudit.analyses.systems.rules import Term
from oddsaudit.inputs.names import name_key
from oddsaudit.inputs.values.where import conditions
from oddsaudit.options.edges import SystemsOptions
from oddsaudit.options.table import Options
from oddsaudit.records import Rows
from oddsaudit.report.command import repeat
from oddsaudit.report.words import edges
from oddsaudit.report.words.edges import ranged_yield, signed
from oddsaudit.report.words.numbers import counted, listed

NEW_DATA = "NEW_DATA"
_SIDES = {"H": "home", "D": "draw", "A": "away", "X": "draw"}
_SIGNS = {"=": "is", "!=": "is not", ">=": "from", ">": "over", "<": "under", "<=": "up to"}


def worded(study: SystemsStudy) -> SystemsStudy:
    study = replace(study, systems=Rows(_worded_system(study, system) for system in study.systems))
    text = f"{edges.HEADLINES[study.verdict.edge]}. {reason(study)}"
    return replace(study, verdict=replace(study.verdict, text=text))


def rule(terms: Sequence[Term]) -> str:
    """
    >>> rule([Term("side", "=", "D", "side"), Term("odds", ">=", "3", "odds"), Term("odds", "<", "4", "odds")])
    'side is D (draw), odds from 3 to under 4'
    """
    clauses = []
    for column, same in groupby(terms, lambda term: term.column):
        own = list(same)
        joint = " to " if [term.sign for term in own] == [">=", "<"] else " and "
        clauses.append(f"{column} {joint.join(map(_clause, own))}")
    return ", ".join(clauses)


def _clause(term: Term) -> str:
    gloss = _SIDES.get(term.value.upper()) if term.kind == "side" else None
    return f"{_SIGNS[term.sign]} {term.value}" + f" ({gloss})" * bool(gloss)


def _worded_system(study: SystemsStudy, system: System) -> System:
    origin = replace(study.input, paths=(NEW_DATA,), options=_timeless(study.input.options), simulated=False)
    settings = {"at": study.at, "rule": list(system.conditions), "fee": study.settings.fee}
    return replace(
        system,
        rule=rule(system.terms),
        holdout=system.holdout and replace(system.holdout, rule=rule(system.holdout.terms)),
        command=repeat("systems", origin, SystemsOptions, settings).text,
    )


def _timeless(reading: Options) -> Options:
    """Without the conditions of `where` on dates, which new data would not meet."""
    times = {"date", "season", "year", *(name_key(str(reading.get(option))) for option in ("time", "closed"))}
    kept = [str(each) for each in conditions(reading, lambda _: False) if name_key(each.column) not in times]
    return {**reading, "where": kept or None}


def reason(study: SystemsStudy) -> str:
    verdict = study.verdict
    if not study.systems or not study.systems[0].bets:
        return "No bet meets the rule." if study.settings.rule else edges.undecided(verdict)
    best = study.systems[0]
    subject = "Your rule" if study.settings.rule else f"The best of {counted(study.tried, 'rule')}"
    made = (
        f"{subject} at {study.at} ({best.rule}) returned {signed(best.yield_.value)} on "
        f"{counted(best.bets, 'bet')}."
    )
    if verdict.edge is None:
        return f"{made} {edges.undecided(verdict)}"
    return made if best.profit <= 0 else f"{made} {edges.against_luck(verdict, study.tried)}"


def expectation(study: SystemsStudy) -> str:
    if study.verdict.caveat:
        return "That cannot be said, as the way that these events were picked can make a rule look good."
    allowance = "luck" if study.tried == 1 else "your other tries" if study.settings.rule else "the search"
    return f"About {signed(study.systems[0].expected_yield)} a bet, after allowing for {allowance}."


def held_up(study: SystemsStudy) -> str:
    picks, first = study.holdout, study.systems[0].holdout
    assert picks and first
    later = f"from {picks.from_} on" if picks.from_ else "on the last third of the rows"
    own = "the same rule" if first.same_rule else first.rule
    return (
        f"A search of the earlier events alone picked {counted(picks.rules, 'rule')} that had returned "
        f"{signed(picks.yield_before)}; {later} they returned {ranged_yield(picks.yield_)}. Its best pick "
        f"({own}) went from {signed(first.yield_before)} to {signed(first.yield_.value)}, on "
        f"{counted(first.bets, 'bet')}."
    )


def caveats(study: SystemsStudy) -> Iterator[str]:
    terms = study.systems[0].terms if study.systems else ()
    asked = [term.column for term in terms if term.kind == "column" and term.column in study.own_columns]
    if asked:
        yield f"The rule can be bet only if {listed(list(dict.fromkeys(asked)))} is known before the event."
    if study.one_price:
        yield edges.ONE_PRICE
    if study.bounces:
        yield edges.BOUNCE
    if study.arbitrage_events:
        yield f"Left out as arbitrage: {counted(study.arbitrage_events, 'book')} with a sum under 1."
    if study.verdict.caveat and study.verdict.edge is not None:
        yield study.verdict.caveat
