"""What the answers share: findings and figures in everyday words."""

import math
from collections.abc import Iterable

from oddsaudit.analyses.accuracy.miscalibration import BandGap, OutcomeGap, Tilt
from oddsaudit.analyses.accuracy.power import true_chance
from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.analyses.findings import MISCALIBRATIONS, Finding
from oddsaudit.analyses.study import Study
from oddsaudit.report.words.accuracy import GROSS, PLENTY, is_weak
from oddsaudit.report.words.doubts import unproven
from oddsaudit.report.words.numbers import counted, percent, points, roughly
from oddsaudit.report.words.sample import pushes, snapshots
from oddsaudit.report.words.terms import Terms, terms_of

_SMALL = 1.25  # the logit slope at which 10% chances win 6% of the time
_SMALL_GAP = 0.03  # the same size for one side of an even market


def standing(findings: Iterable[Finding], *kinds: str) -> list[Finding]:
    return [finding for finding in findings if finding.significant and finding.kind in kinds]


def faults(study: Study, source: SourceResult) -> list[Finding]:
    """The ways in which a source is shown to be miscalibrated."""
    return [
        finding for finding in standing(study.findings, *MISCALIBRATIONS) if finding.source == source.name
    ]


def fault(finding: Finding, terms: Terms) -> str:
    """A finding's claim, with the one figure that shows its size."""
    match finding.effect:
        case Tilt(priced=priced, fitted=fitted):
            size = f"chances put at {percent(priced)} {terms.win} about {percent(fitted)} of the time"
            return f"{finding.claim}: {size}."
        case OutcomeGap(size=gap) | BandGap(size=gap):
            return f"{finding.claim}, by {points(abs(gap)).removeprefix('+')}."
    return f"{finding.claim}."


def sample(study: Study, source: SourceResult) -> str:
    """The events behind an answer, as a noun phrase."""
    if source.is_snapshots:
        return snapshots(study, source)
    events = counted(source.runners or source.n, terms_of(source).unit)
    asides = [f"and {pushes(source):,} pushed"] * bool(pushes(source))
    asides += [f"in {counted(source.clusters, 'independent set')}"] * (
        source.clusters < min(source.n, PLENTY)
    )
    return events + f" of {source.name}" * (len(study.sources) > 1) + f" ({', '.join(asides)})" * bool(asides)


def too_few(study: Study, source: SourceResult) -> str:
    """With how many it would take."""
    needs = (
        [] if source.power is None else [need.events for need in (source.power.side or source.power).needs]
    )
    enough = "many more"
    if needs and source.n < needs[-1] < math.inf:
        enough = f"about {roughly(needs[-1])} {terms_of(source).unit}s like these"
        if source.is_snapshots:
            enough = f"about {needs[-1] / source.n:,.1f} times as many"
    return f"Too few to tell from {sample(study, source)}. It takes {enough} to show even a large error."


def nothing_found(study: Study, source: SourceResult) -> str:
    """Whether a sample with no finding is enough to trust, by the largest error that it may still hold."""
    power, events, win = source.power, sample(study, source), terms_of(source).win
    if doubted := unproven(study, source):
        return f"Not certain, going by {events}: {doubted}."
    if is_weak(source):
        return too_few(study, source)
    if power and power.side:
        gap = power.side.detectable_gap
        is_small, example = gap <= _SMALL_GAP, f"50% chances that {win} {percent(0.5 + gap)} of the time"
    elif power and (slope := power.detectable_slope) <= GROSS:
        is_small, example = (
            slope <= _SMALL,
            f"{power.example:.0%} chances that {win} {percent(true_chance(power.example, slope))} of the time",
        )
    else:
        return f"Not proven: no error shows in {events}, but their chances are too alike for a full test."
    if is_small:
        return f"Yes: no error shows in {events}. They are enough to catch one such as {example}."
    return f"Only roughly: no error shows in {events}. But they could miss any that is milder than {example}."


def result(earned: float) -> str:
    """
    >>> result(-0.175), result(0.02)
    ('lost 17.5%', 'made 2.0%')
    """
    return f"{'lost' if earned < 0 else 'made'} {percent(abs(earned))}"
