"""Answers on one market's own prices."""

from oddsaudit.analyses.accuracy.miscalibration import Tilt
from oddsaudit.analyses.accuracy.ranges import End
from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.analyses.findings import MIN_CLUSTERS, Finding
from oddsaudit.analyses.study import Study
from oddsaudit.analyses.verdict import Obstacle
from oddsaudit.records import Answer
from oddsaudit.report.summary.plain import (
    fault,
    faults,
    nothing_found,
    result,
    sample,
    standing,
    too_few,
)
from oddsaudit.report.words.accuracy import is_weak
from oddsaudit.report.words.doubts import CAUSES, doubted_band
from oddsaudit.report.words.evidence import amount, best_bet
from oddsaudit.report.words.numbers import counted, percent
from oddsaudit.report.words.sides import earned, other_end
from oddsaudit.report.words.terms import PRICES, terms_of
from oddsaudit.stats.uncertainty.evidence import THRESHOLD
from oddsaudit.stats.uncertainty.shared_luck import MIN_DAYS

_TOO_WIDE = 1.0  # an interval for a return that spans a whole stake says nothing


def trust(study: Study, source: SourceResult) -> Answer:
    return Answer("Can I trust these prices?", _trust(study, source))


def _trust(study: Study, source: SourceResult) -> str:
    verdict, events = study.verdict, sample(study, source)
    if verdict.obstacle:
        return undecided(study, source, verdict.obstacle)
    if verdict.inefficient:
        return _wrong(study, events)
    if study.settings.monitor and verdict.evidence is not None:
        return watched(study, source, verdict.evidence)
    return nothing_found(study, source)


def watched(study: Study, source: SourceResult, evidence: float) -> str:
    """For `monitor`, while no fault has shown."""
    lead = "Too few to tell yet" if is_weak(source) else "Yes, so far"
    return (
        f"{lead}: in {sample(study, source)}, the evidence against them is {amount(evidence)} of the {THRESHOLD:g} "
        "that would show a fault. You may check again as often as you like."
    )


def _wrong(study: Study, events: str) -> str:
    top = study.findings[0]
    if top.kind == "information":
        return f"Not fully, going by {events}: {top.other} knows something that {top.source} does not."
    if top.kind == "evidence":
        return f"No, going by {events}: {best_bet(top.effect)} has kept paying, beyond what luck explains."
    if top.kind == "revisions" and study.revisions:
        markets = counted(study.revisions.tested_markets, "market")
        return f"Not fully, going by {markets}: their moves can be predicted."
    return f"No, going by {events}. {fault(top, PRICES)}"


def undecided(study: Study, source: SourceResult, obstacle: Obstacle) -> str:
    match obstacle.kind:
        case "too few":
            return too_few(study, source)
        case "few days":
            return (
                "Too few to tell: the events of one day can share their luck, and these fall on too few days. "
                f"It takes {MIN_DAYS} to show any but a very large error."
            )
        case "shared luck":
            units = "groups of events" if obstacle.clustered else "days"
            return (
                f"Not certain: there is a clear gap in {sample(study, source)}, but luck that whole {units} shared, "
                f"such as a rare run of upsets, could explain it. More {units} would settle it."
            )
        case "nothing to test":
            return "There is nothing to test, as all outcomes have the same chance, or are certain."
        case _:
            return (
                f"These {counted(study.events, terms_of(study).unit)} cannot say, as the way that they were picked "
                "can make right chances look wrong. The detail below says why."
            )


def longshots(study: Study, source: SourceResult) -> Answer:
    return Answer("Do longshots lose more?", on_longshots(study, source))


def on_longshots(study: Study, source: SourceResult) -> str:
    """Both facts: what longshots returned at the quoted prices, and whether their fair prices were right."""
    ends, wrong = source.longshots.ends, faults(study, source)
    tilt = next((finding for finding in wrong if isinstance(finding.effect, Tilt)), None)
    where = f" in {sample(study, source)}" * source.is_snapshots
    if source.clusters < MIN_CLUSTERS:
        return f"Too few to tell from {sample(study, source)}."
    if source.power and source.power.side and not tilt:
        return "There are hardly any here: nearly every price is close to even."
    if ends is None:
        few = f"Too few to tell: {sample(study, source)} hold too few longshots or favourites."
        return fault(tilt, PRICES) if tilt and not source.no_verdict else few
    long, short = earned(ends.longshots), earned(ends.favourites)
    alone = f"longshots {_return(ends.longshots)}{where}"
    returns = f"longshots {result(long.value)}, while {other_end(ends)} {_return(ends.favourites)}{where}"
    if source.no_verdict:
        return f"These data cannot say: {alone}, but the way that they were picked can cause that."
    if tilt:
        overpriced = tilt.effect.overpriced
        if tilt.about or overpriced != (long.value < short.value):  # the returns of all events would mislead
            return (
                f"{'Yes' if overpriced else 'No'}{', in one group' * bool(tilt.about)}. {fault(tilt, PRICES)}"
            )
        often = "less" if overpriced else "more"
        return f"{'Yes' if overpriced else 'No'}: {returns}. Longshots win {often} often than their fair prices say."
    doubted = doubted_band(study, source)
    if source.margins and long.high < short.low:
        hold_up = not (wrong or doubted or is_weak(source))
        fair = "The fair prices hold up; it is the margin" if hold_up else "Much of that is the margin"
        return f"Yes: {returns}. {fair} that falls most heavily on longshots."
    doubts = [f.doubt for f in study.findings if f.kind == "slope" and f.source == source.name]
    if doubted and doubted[0].to <= ends.longshots.to:
        doubts.append(doubted[1])
    if doubt := next((doubt for doubt in doubts if doubt and doubt != "margin"), None):
        return f"Not certain: {alone}, but {CAUSES[doubt]} could explain it."
    if is_weak(source) or not long.high - long.low < _TOO_WIDE:
        return f"Too few to tell: {alone}, but so few win that luck can explain it."
    return f"Not clearly: {alone}, and no steady pattern from longshots to favourites stands out from luck."


def _return(end: End) -> str:
    return result(earned(end).value) + " after fees" * bool(end.return_after_fees)


def takers(study: Study, source: SourceResult) -> Answer | None:
    if study.trades is None:
        return None
    taken, found = study.trades.buyers["takers"].return_.value, standing(study.findings, "takers")
    lead = ("Yes" if taken < 0 else "No, they win") if found else "Not clearly"
    luck = "more than luck explains" if found else "which luck can explain"
    doubt = " The way that these markets were picked can cause some of that." * any(f.caveat for f in found)
    answer = f"{lead}: their money {result(taken)} before fees, {luck}."
    return Answer("Do those who take an offer lose to those who make it?", answer + doubt)


def next_move(study: Study, source: SourceResult) -> Answer | None:
    found = next((finding for finding in study.findings if finding.kind == "revisions"), None)
    if found is None or study.revisions is None:
        return None
    markets = counted(study.revisions.tested_markets, "market")
    if not found.significant:
        answer = f"Not from its trend: in {markets}, neither following a move nor opposing it beat luck."
    elif found.caveat:
        answer = f"Perhaps, but the way that these markets were picked could cause it. {_trend(found)}"
    else:
        answer = f"Yes. {_trend(found)}"
    return Answer("Can the next move of a price be predicted?", answer)


def _trend(found: Finding) -> str:
    habit, side = ("go on", "following") if found.effect.gain.value > 0 else ("be undone", "opposing")
    return f"A move tends to {habit}, and {side} it made {percent(found.effect.money)} a trade before costs."
