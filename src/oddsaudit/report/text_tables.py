"""The tables of an audit in the terminal. Each is a few lines; the page has them whole."""

import math
from collections.abc import Iterator, Sequence

from oddsaudit.analyses.accuracy.bands import Band
from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.analyses.findings import MIN_CLUSTERS
from oddsaudit.analyses.money.trades import Buyers
from oddsaudit.analyses.rivals.bookmakers import Standing, like_for_like, yardstick
from oddsaudit.analyses.study import Study
from oddsaudit.printing import printable
from oddsaudit.records import Estimate
from oddsaudit.report.formats import PVALUE
from oddsaudit.report.terminal import columns, paragraph
from oddsaudit.report.words import bookmakers
from oddsaudit.report.words.accuracy import reading
from oddsaudit.report.words.featured import featured
from oddsaudit.report.words.groups import not_better
from oddsaudit.report.words.history import shared_scores
from oddsaudit.report.words.numbers import SCORE_NAMES, capital, counted, listed, percent, price_range
from oddsaudit.report.words.sides import AT, both_ends, every_time
from oddsaudit.report.words.terms import terms_of
from oddsaudit.report.words.trades import BUYERS, trades_left_out

_SOURCES = 10
_GROUPS = 12
_LONG_NAME = 36
_LINES = 8
_LEAD_SOURCES = 5
_FEW_IN_BAND = 10
_TOO_FEW = "too few"


def trades(study: Study) -> Iterator[str]:
    if not (traded := study.trades):
        return
    yield from paragraph(f"{traded.text} {trades_left_out(traded)}")
    kinds: tuple[Buyers, ...] = ("takers", "makers", "yes", "no")
    bands = {kind: {band.from_: band for band in traded.bands[kind]} for kind in kinds}
    rows = [["Price paid", "Contracts", "Priced", "Won", *(BUYERS[kind] for kind in kinds)]]
    for band in traded.bands["all"]:
        own = (bands[kind].get(band.from_) for kind in kinds)
        returns = (percent(each.return_.value, signed=True) if each else "" for each in own)
        shares = percent(band.mean_price), percent(band.frequency.value)
        rows.append([price_range(band.from_, band.to), f"{band.contracts:,.0f}", *shares, *returns])
    yield from columns(rows)
    yield "Returns by volume, before fees. Much of each is luck: the report has their intervals."


def scores(study: Study) -> Iterator[str]:
    sources, terms = list(study.sources.values()), terms_of(study)
    name = sources[0].main_score
    rows = [
        [
            "Source",
            f"{capital(terms.unit)}s",
            f"{SCORE_NAMES[name]} (95% interval)",
            "Expected",
            "Luck (sd)",
            "Logit slope",
        ]
    ]
    for source in sources[:_SOURCES]:
        score = source.scores[name]
        value = _interval(Estimate(score.value, score.low, score.high), ".4f")
        figures = [
            value,
            f"{score.expected:.4f}",
            f"{score.null_sd:.4f}",
            _interval(source.calibration.slope, ".2f"),
        ]
        rows.append([source.name, f"{source.n:,}", *_unless_few(figures, source.clusters)])
    against, alike = _like_for_like(study)
    yield from _named([[*row, cell] for row, cell in zip(rows, alike, strict=False)] if alike else rows)
    if alike:
        yield from paragraph(
            f"The sources' events differ. Like for like is the score less {against}'s, on shared ones."
        )
    if len(sources) > _SOURCES:
        yield f"{counted(len(sources) - _SOURCES, 'more source')} in the report (--html FILE)."
    yield f"Lower is better. Expected is the score if the {terms.prices} were right; then the slope would be 1."
    if (horizons := study.horizons) and horizons.shared and any(r.n > horizons.shared for r in horizons.rows):
        shared = shared_scores(horizons.rows, name, _SOURCES)
        yield from paragraph(
            f"On the {counted(horizons.shared, terms.event)} that all horizons share: {shared}."
        )
    if rash := [f"{source.name} ({source.impossible:,})" for source in sources if source.impossible]:
        yield from paragraph(
            f"Gave no chance to outcomes that happened, so log loss is infinite: {listed(rash)}."
        )


def _like_for_like(study: Study) -> tuple[str, list[str]]:
    """The source to compare with, and a column of gaps to it. No column for the same events, or for horizons."""
    ranked = (row.accuracy.against for row in study.league_table if row.accuracy)
    against = yardstick(study.comparisons, next(ranked, featured(study).name))
    alike = like_for_like(study.comparisons, against)
    counts = {source.n for source in study.sources.values()} | {gap.n for gap in alike.values()}
    if study.horizons or (len(counts) == 1 and len(alike) >= len(study.sources) - 1):
        return against, []
    gaps = map(alike.get, study.sources)
    return against, ["Like for like", *(f"{gap.gap.value:+.4f}" if gap else "" for gap in gaps)]


def league_table(standings: Sequence[Standing]) -> Iterator[str]:
    if not standings:
        return
    rows = [["Bookmaker", "Margin", "Favourites", "Longshots", "Shared", "Score gap"]]
    rows[0] += ["Value bets", "Yield", "Adj. p"]
    for row in standings:
        cells = [row.source, percent(row.margin)]
        cells += [percent(toll.margin) if toll else "" for toll in (row.favourites, row.longshots)]
        cells += [f"{gap.n:,}", f"{gap.gap.value:+.4f}"] if (gap := row.accuracy) else [""] * 2
        if bets := row.beaten:
            cells += [f"{bets.bets:,}", f"{bets.yield_.value:+.1%}", PVALUE(bets.adjusted_pvalue)]
        rows.append(cells + [""] * (len(rows[0]) - len(cells)))
    yield from columns(rows)
    yield from paragraph(f"{bookmakers.legend(standings)} {bookmakers.VALUE_BETS}")


def leads(study: Study) -> Iterator[str]:
    """In place of `scores`, which would pool them."""
    names, score = list(study.sources)[:_LEAD_SOURCES], next(iter(study.sources.values())).main_score
    by_lead = study.groups.scores[study.lead or ""]
    rows = [[f"Lead ({study.lead})", *names]]
    for lead, of in list(by_lead.items())[: 2 * _GROUPS]:
        cells = (
            f"{of[name].scores[score].value:.4f} on {of[name].n:,}" if name in of else "" for name in names
        )
        rows.append([lead, *cells])
    yield from columns(rows)
    more = " The report has the rest." * (len(names) < len(study.sources) or len(rows) <= len(by_lead))
    yield from paragraph(f"The {SCORE_NAMES[score]} and the events, lead by lead. Lower is better.{more}")


def groups(study: Study, source: SourceResult) -> Iterator[str]:
    """The largest groups of the first column that the user asked for."""
    column = next(
        (name for name in study.grouped_by if name in study.groups.scores and name != study.lead), None
    )
    if column is None:
        return
    own = {name: of[source.name] for name, of in study.groups.scores[column].items() if source.name in of}
    largest = set(
        sorted(own, key=lambda name: -own[name].n)[: len(own) if len(own) <= 2 * _GROUPS else _GROUPS]
    )
    heads = [
        f"{capital(terms_of(source).unit)}s",
        SCORE_NAMES[source.main_score],
        "Expected",
        "Excess (95% interval)",
    ]
    rows = [[f"{column} ({source.name})", *heads]]
    for name, group in own.items():
        if name in largest:
            score = group.scores[group.main_score]
            figures = [f"{score.value:.4f}", f"{score.expected:.4f}", _interval(group.excess, "+.4f")]
            rows.append([name, f"{group.n:,}", *_unless_few(figures, group.n)])
    if largest:
        yield from _named(rows)
        more = f" {counted(len(own) - len(largest), 'more group')} in the report." * (len(own) > len(largest))
        yield from paragraph(
            f"{not_better(terms_of(source))} Only the excess is miscalibration, and among many intervals about "
            f"one in twenty misses by chance.{more}"
        )


def bands(source: SourceResult) -> list[str]:
    terms, fees = terms_of(source), " after fees" * (source.longshots.fee is not None)
    named = [(price_range(band.from_, band.to), band) for band in source.bands]
    named += [
        (f"{price_range(c.band.from_, c.band.to)} ({c.contracts})", c.band) for c in source.longshots.chosen
    ]
    whose = ", ".join(filter(None, [source.name, source.shown_side]))
    heads = [f"Band ({whose})", "Count", capital(terms.priced), capital(terms.won)]
    rows = [[*heads, *[f"Return{fees} (95% interval)"] * terms.market, "Calibration"]]
    for at, (name, band) in enumerate(named):
        is_chosen = at >= len(source.bands)
        if band.n or is_chosen:
            said = "" if is_chosen else _TOO_FEW if _is_few(band) else reading(band, terms)
            shares = percent(band.mean_price), percent(band.frequency)
            rows.append([name, f"{band.n:,}", *shares, *[_earned(band)] * terms.market, said])
    return columns(rows)


def sides(source: SourceResult) -> Iterator[str]:
    yield from paragraph(
        " ".join(filter(None, [AT[source.offered_at], both_ends(source), every_time(source)]))
    )
    if source.settlement is None:
        return
    rows = [["Line", "Events", "Pushed", *(f"Return on {label}" for label in source.sides)]]
    commonest = sorted(source.lines, key=lambda line: -line.n)[:_LINES]
    for line in sorted(commonest, key=lambda line: line.line or 0):
        returns = (_interval(tally.return_, "+.1%") for tally in line.sides.values())
        rows.append([f"{line.line:g}", f"{line.n:,}", f"{line.pushed:,}", *returns])
    yield from columns(rows)
    if len(source.lines) > _LINES:
        yield f"{counted(len(source.lines) - _LINES, 'more line')} in the report (--html FILE)."


def _named(rows: Sequence[Sequence[str]]) -> list[str]:
    """Long names go last, where they can stay whole without pushing the figures off the screen."""
    if max(len(row[0]) for row in rows) <= _LONG_NAME:
        return columns(rows)
    lines = columns(["", *row[1:]] for row in rows)
    return [
        f"{line:{max(map(len, lines))}}  {printable(row[0])}" for line, row in zip(lines, rows, strict=True)
    ]


def all_few(source: SourceResult) -> bool:
    """Whether no band would have a figure worth reading, and the user asked for none."""
    return all(map(_is_few, source.bands)) and not source.longshots.chosen


def _is_few(band: Band) -> bool:
    return band.n < _FEW_IN_BAND and band.reading == "within noise"


def _earned(band: Band) -> str:
    return "" if _is_few(band) else _interval(band.return_after_fees or band.return_, "+.1%")


def _unless_few(figures: Sequence[str], events: int) -> Sequence[str]:
    return figures if events >= MIN_CLUSTERS else [_TOO_FEW, *[""] * (len(figures) - 1)]


def _interval(estimate: Estimate | None, form: str) -> str:
    if estimate is None or math.isnan(estimate.value):
        return "n/a"
    if math.isnan(estimate.low + estimate.high):
        return f"{estimate.value:{form}}"
    return f"{estimate.value:{form}} ({estimate.low:{form}} to {estimate.high:{form}})"
