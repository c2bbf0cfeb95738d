"""What the answers share: findings and figures in everyday words."""

import math
from collections.abc import Iterable

from oddsaudit.analyses.accuracy.miscalibration import BandGap, OutcomeGap, Tilt
from oddsaudit.analyses.accuracy.power import ten_percent_wins
from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.analyses.findings import MIN_CLUSTERS, MISCALIBRATIONS, Finding
from oddsaudit.analyses.study import Study
from oddsaudit.report.words.numbers import counted, percent, roughly
from oddsaudit.report.words.sample import snapshots
from oddsaudit.report.words.terms import Terms, terms_of

_GROSS = 1.5  # the logit slope at which 10% chances win 3.6% of the time
_SMALL = 1.25  # and 6%
_GROSS_GAP, _SMALL_GAP = 0.05, 0.03  # the same sizes for one side of an even market
_PLENTY = (
    1000  # independent events. Where these cannot show a slope, the prices are too alike for one to matter
)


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
        case OutcomeGap(priced=priced, won=won):
            size = f"it was put at {percent(priced)}, and {terms.won} {percent(won)} of the time"
        case BandGap(band=band):
            size = f"they averaged {percent(band.mean_price)}, and {terms.won} {percent(band.frequency)} of the time"
        case _:
            return f"{finding.claim}."
    return f"{finding.claim}: {size}."


def sample(study: Study, source: SourceResult) -> str:
    """The events behind an answer, as a noun phrase."""
    if source.is_snapshots:
        return snapshots(study, source)
    events = counted(source.n, "event") + f" of {source.name}" * (len(study.sources) > 1)
    few_sets = source.clusters < min(source.n, _PLENTY)
    return events + f" (in {counted(source.clusters, 'independent set')})" * few_sets


def is_weak(source: SourceResult) -> bool:
    """Whether even a gross error could have gone unseen."""
    if source.power and source.power.side:
        return source.power.side.detectable_gap > _GROSS_GAP
    slope = source.power.detectable_slope if source.power else math.inf
    return source.clusters < MIN_CLUSTERS or (slope > _GROSS and source.clusters < _PLENTY)


def too_few(study: Study, source: SourceResult) -> str:
    """With how many it would take."""
    power, events = source.power, sample(study, source)
    needs = [] if power is None else [need.events for need in (power.side or power).needs]
    known = needs and source.n < needs[-1] < math.inf
    enough = f"about {roughly(needs[-1])} events like these" if known else "many more"
    if source.clusters < MIN_CLUSTERS:
        return (
            f"Too few to tell from {events}. It takes {MIN_CLUSTERS} for any test, and {enough} to show a "
            "large error."
        )
    return (
        f"Too few to tell: nothing stands out from luck in {events}. It takes {enough} to show a large error."
    )


def holds_up(study: Study, source: SourceResult) -> str:
    """For a sample with no finding: that, and the largest error that it may still hold."""
    power, events, win = source.power, sample(study, source), terms_of(source).win
    if power and power.side:
        gap = power.side.detectable_gap
        is_small, example = gap <= _SMALL_GAP, f"as when 50% chances {win} {percent(0.5 + gap)} of the time"
    elif power and math.isfinite(slope := power.detectable_slope):
        is_small, example = (
            slope <= _SMALL,
            f"as when 10% chances {win} {percent(ten_percent_wins(slope))} of the time",
        )
    else:
        is_small, example = False, "above all in the smallest chances"
    if is_small:
        hidden = f"A small one could still hide, {example}."
        return f"Yes, as far as {events} can tell: no error stands out from luck. {hidden}"
    return f"So far: no error stands out from luck in {events}. A sizeable one could still hide, {example}."


def result(earned: float) -> str:
    """
    >>> result(-0.175), result(0.02)
    ('lost 17.5%', 'made 2.0%')
    """
    return f"{'lost' if earned < 0 else 'made'} {percent(abs(earned))}"
