"""Which events an answer rests on, and what was left out, in words."""

from collections.abc import Mapping

from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.analyses.study import Study
from oddsaudit.provenance import Provenance
from oddsaudit.report.words.numbers import counted, listed, percent
from oddsaudit.report.words.terms import PRICES, Terms, terms_of

_FOR_FORECASTS = {
    "no price": "no forecast",
    "no price at this horizon": "no forecast at this horizon",
    "no price before the close": "no forecast before the close",
    "no price history": "no history",
    "a runner of the event has no price": "an outcome of the event has no forecast",
    "prices far from summing to 1": "forecasts far from summing to 1",
}


def snapshots(study: Study, source: SourceResult) -> str:
    markets = study.revisions.tested_markets if study.revisions else source.clusters
    return f"snapshots of {markets:,} of the {counted(study.events, terms_of(study).event)}"


def rests_on(study: Study) -> str:
    """What a reader must know beside the verdict. Empty if it rests on all that was given."""
    sound = [source for source in study.sources.values() if source.no_verdict is None]
    sentences = []
    if len(sound) == 1 and sound[0].is_snapshots:
        sentences.append(f"The verdict rests on {snapshots(study, sound[0])}.")
    if joined := study.input.joined:
        sentences.append(
            f"Of {counted(joined.rows, 'row')}, {joined.matched:,} ({percent(joined.share)}) found a match in the "
            "joined table."
        )
    return " ".join(sentences)


def rows(origin: Provenance, events: int, terms: Terms = PRICES) -> str:
    """One count that adds up.

    >>> rows(Provenance(rows_read=12, rows_used=10, dropped={"void": 2}), 5)
    '12 rows read: 10 used, for 5 events, and 2 left out (void: 2).'
    """
    unused = sum(origin.dropped.values())
    if not origin.rows_read:
        return f"{counted(events, 'event')}." + f" Rows left out: {_reasons(origin.dropped, terms)}." * bool(
            unused
        )
    made = f", for {counted(events, 'event')}" * (events != origin.rows_used and terms.unit != "runner")
    if not unused:
        return f"{counted(origin.rows_read, 'row')} read and used{made}."
    return (
        f"{counted(origin.rows_read, 'row')} read: {origin.rows_used:,} used{made}{',' * bool(made)} and "
        f"{unused:,} left out ({_reasons(origin.dropped, terms)})."
    )


def pushes(source: SourceResult) -> int:
    return source.settlement.pushed if source.settlement else 0


def missing(study: Study) -> dict[str, int]:
    """For each source that lacks some of the events, how many. A push is no score, but is not missing."""
    sources = (source for source in study.sources.values() if not source.is_snapshots)
    lacks = {source.name: study.events - source.n - pushes(source) for source in sources}
    return {name: count for name, count in lacks.items() if count}


def gaps(study: Study) -> str:
    """What lies between the study's count and each source's."""
    sources, unit = list(study.sources.values()), terms_of(study).unit
    sentences = []
    if unit == "runner" and study.events > study.input.rows_used > 0:
        sentences.append(
            "A runner in a dead heat wins with part of its stake and loses with the rest, so the tables count "
            f"{study.events:,}."
        )
    if lacks := [f"{count:,} from {name}" for name, count in missing(study).items()]:
        sentences.append(
            f"Of the {counted(study.events, unit)}, some are missing from a source: {listed(lacks, 6)}."
        )
    if pushed := [source for source in sources if pushes(source)]:
        counts = [
            f"{f'{each.name} has ' * (len(sources) > 1)}{each.n:,} scored and {pushes(each):,} pushed"
            for each in pushed
        ]
        sentences.append(f"A push is a bet, but has no score: {'; '.join(counts[:6])}.")
    return " ".join(sentences)


def why_missing(study: Study, source: str) -> str:
    return _reasons(study.input.gaps.get(source, {}), terms_of(study.sources[source]))


def reason_in(reason: str, terms: Terms) -> str:
    """Reasons for leaving rows out are keys of the JSON, which are the same for forecasts as for prices."""
    return reason if terms.market else _FOR_FORECASTS.get(reason, reason)


def _reasons(counts: Mapping[str, int], terms: Terms) -> str:
    return "; ".join(f"{reason_in(reason, terms)}: {count:,}" for reason, count in counts.items())
