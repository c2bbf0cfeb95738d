"""The terminal summary: about one screen, with the answer first."""

# Only an audit's own summary needs these.
__lazy_modules__ = [
    "oddsaudit.analyses.accuracy.summary",
    "oddsaudit.analyses.money.trades",
    "oddsaudit.analyses.study",
    "oddsaudit.report.highlights",
    "oddsaudit.report.words.history",
    "oddsaudit.report.words.sides",
    "oddsaudit.report.words.trades",
]

import math
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence

from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.analyses.findings import Finding
from oddsaudit.analyses.money.trades import Buyers
from oddsaudit.analyses.rivals.bookmakers import Standing, like_for_like, yardstick
from oddsaudit.analyses.study import Study
from oddsaudit.printing import printable
from oddsaudit.records import Answer, Estimate
from oddsaudit.report.formats import PVALUE
from oddsaudit.report.highlights import highlights
from oddsaudit.report.words import bookmakers
from oddsaudit.report.words.history import shared_scores
from oddsaudit.report.words.numbers import SCORE_NAMES, counted, percent, price_range
from oddsaudit.report.words.sides import AT, every_time
from oddsaudit.report.words.trades import BUYERS, trades_left_out

_WIDTH = 100
_SOURCES = 8
_GROUPS = 20
_LINES = 8
_QUESTIONS = {
    "comparison": "differences in accuracy",
    "calibration_gap": "gaps in calibration between groups",
    "excess_trend": "a trend in calibration",
    "revisions": "momentum or overreaction",
}


def summary(study: Study) -> str:
    source = featured(study)
    blocks = [
        _answer(study),
        _findings(study),
        _trades(study),
        _league_table(study.league_table),
        _scores(study),
        _groups(study, source),
        _bands(source),
        _sides(source),
        _input(study),
    ]
    return "\n\n".join(filter(None, ("\n".join(block) for block in blocks)))


def answers(summary: Iterable[Answer], *, simulated: bool) -> str:
    """
    >>> print(answers([Answer("Who won?", "Nobody.")], simulated=True))
    SIMULATED DATA.
    Who won?
      Nobody.
    """
    lines = [line for each in summary for line in (*paragraph(each.question), *paragraph(each.answer, "  "))]
    return "\n".join(["SIMULATED DATA."] * (simulated and bool(lines)) + lines)


def paragraph(text: str, bullet: str = "") -> list[str]:
    indent = " " * len(bullet)
    return textwrap.wrap(
        printable(text), _WIDTH, initial_indent=bullet, subsequent_indent=indent, break_on_hyphens=False
    )


def columns(rows: Iterable[Sequence[str]]) -> list[str]:
    """Align the first column left and the rest right."""
    cells = [[printable(cell) for cell in row] for row in rows]
    first, *rest = (max(map(len, column)) for column in zip(*cells, strict=True))
    return [
        "  ".join([row[0].ljust(first), *map(str.rjust, row[1:], rest, strict=True)]).rstrip()
        for row in cells
    ]


def left_out(dropped: Mapping[str, int]) -> str:
    """
    >>> left_out({"no price": 1200, "void": 1})
    'Left out: 1,200 rows (no price); 1 row (void).'
    """
    reasons = "; ".join(f"{counted(count, 'row')} ({reason})" for reason, count in dropped.items())
    return f"Left out: {reasons}." if reasons else ""


def _answer(study: Study) -> Iterator[str]:
    yield from paragraph(("SIMULATED DATA. " if study.input.simulated else "") + study.verdict.text)
    yield from paragraph(study.verdict.money or "")


def _findings(study: Study) -> Iterator[str]:
    shown, more = highlights(study)
    for finding in shown:
        yield from paragraph(_finding(finding, named=len(study.sources) > 1 and not finding.other), "- ")
    told = {finding.kind for finding in study.findings if finding.significant or finding in shown}
    tested = {finding.kind for finding in study.findings} - told
    if quiet := [words for kind, words in _QUESTIONS.items() if kind in tested]:
        yield from paragraph(f"Tested, and within noise: {'; '.join(quiet)}.", "- ")
    if more:
        yield f"  {counted(more, 'more finding')} in the report (--html FILE)."


def _finding(finding: Finding, *, named: bool) -> str:
    pvalue = "under 0.001" if finding.adjusted_pvalue < 0.001 else f"{finding.adjusted_pvalue:.3f}"
    doubt = "; doubtful, as the sample may be selected on its results" if finding.caveat else ""
    return f"{finding.text} ({f'{finding.source}; ' * named}adjusted p {pvalue}{doubt})"


def _trades(study: Study) -> Iterator[str]:
    if not (trades := study.trades):
        return
    yield from paragraph(f"{trades.text} {trades_left_out(trades)}")
    kinds: tuple[Buyers, ...] = ("takers", "makers", "yes", "no")
    bands = {kind: {band.from_: band for band in trades.bands[kind]} for kind in kinds}
    rows = [["Price paid", "Contracts", "Priced", "Won", *(BUYERS[kind] for kind in kinds)]]
    for band in trades.bands["all"]:
        own = (bands[kind].get(band.from_) for kind in kinds)
        returns = (percent(each.return_.value, signed=True) if each else "" for each in own)
        shares = percent(band.mean_price), percent(band.frequency.value)
        rows.append([price_range(band.from_, band.to), f"{band.contracts:,.0f}", *shares, *returns])
    yield from columns(rows)
    yield "Returns by volume, before fees. Much of each is luck: the report has their intervals."


def _scores(study: Study) -> Iterator[str]:
    sources = list(study.sources.values())
    name = sources[0].main_score
    rows = [
        ["Source", "Events", f"{SCORE_NAMES[name]} (95% interval)", "Expected", "Luck (sd)", "Logit slope"]
    ]
    for source in sources[:_SOURCES]:
        score = source.scores[name]
        value = _interval(Estimate(score.value, score.low, score.high), ".4f")
        slope = _interval(source.calibration.slope, ".2f")
        rows.append(
            [source.name, f"{source.n:,}", value, f"{score.expected:.4f}", f"{score.null_sd:.4f}", slope]
        )
    ranked = (row.accuracy.against for row in study.league_table if row.accuracy)
    against = yardstick(study.comparisons, next(ranked, featured(study).name))
    alike = like_for_like(study.comparisons, against)
    counts = {source.n for source in sources} | {gap.n for gap in alike.values()}
    differ = len(counts) > 1 or len(alike) < len(sources) - 1
    if differ:
        gaps = (alike.get(source.name) for source in sources)
        cells = ["Like for like", *(f"{gap.gap.value:+.4f}" if gap else "" for gap in gaps)]
        rows = [[*row, cell] for row, cell in zip(rows, cells, strict=False)]
    yield from columns(rows)
    if differ:
        yield from paragraph(
            f"These scores are on different events. Compare them only like for like: less that of {against}, on "
            "the events that both cover."
        )
    if len(sources) > _SOURCES:
        yield f"{counted(len(sources) - _SOURCES, 'more source')} in the report (--html FILE)."
    yield "Lower is better. Expected is the score if the prices were right; then the slope would be 1."
    if (horizons := study.horizons) and horizons.shared and any(r.n > horizons.shared for r in horizons.rows):
        scores = shared_scores(horizons.rows, name, _SOURCES)
        yield from paragraph(
            f"On the {counted(horizons.shared, 'market')} that all horizons share: {scores}."
        )
    for source in sources:
        if source.impossible:
            yield from paragraph(
                f"{source.name} gave no chance to {counted(source.impossible, 'winner')}: its log loss is infinite."
            )


def featured(study: Study) -> SourceResult:
    """The source behind the verdict; else the latest market price among those with most events."""
    if study.verdict.inefficient and study.findings[0].source in study.sources:
        return study.sources[study.findings[0].source]
    sources = [source for source in study.sources.values() if source.role == "market"] or [
        *study.sources.values()
    ]
    sources = [source for source in sources if source.no_verdict is None] or sources
    most = max(source.n for source in sources)
    return [source for source in sources if source.n >= most / 2][-1]


def _league_table(standings: Sequence[Standing]) -> Iterator[str]:
    if not standings:
        return
    rows = [
        [
            "Bookmaker",
            "Margin",
            "Favourites",
            "Longshots",
            "Shared",
            "Score gap",
            "Value bets",
            "Yield",
            "Adj. p",
        ]
    ]
    for row in standings:
        gap, beaten = row.accuracy, row.beaten
        rows.append(
            [
                *(row.source, percent(row.margin)),
                *(percent(toll.margin) if toll else "" for toll in (row.favourites, row.longshots)),
                *((f"{gap.n:,}", f"{gap.gap.value:+.4f}") if gap else ("", "")),
                *(
                    (f"{beaten.bets:,}", f"{beaten.yield_.value:+.1%}", PVALUE(beaten.adjusted_pvalue))
                    if beaten
                    else ("", "", "")
                ),
            ]
        )
    yield from columns(rows)
    yield from paragraph(f"{bookmakers.legend(standings)} {bookmakers.VALUE_BETS}")


def _groups(study: Study, source: SourceResult) -> Iterator[str]:
    """The largest groups of the first column that the user asked for."""
    column = next((name for name in study.grouped_by if name in study.groups.scores), None)
    if column is None:
        return
    groups = {name: of[source.name] for name, of in study.groups.scores[column].items() if source.name in of}
    largest = sorted(groups, key=lambda name: -groups[name].n)[:_GROUPS]
    rows = [
        [
            f"{column} ({source.name})",
            "Events",
            SCORE_NAMES[source.main_score],
            "Expected",
            "Excess (95% interval)",
        ]
    ]
    for name, group in groups.items():
        if name in largest:
            score = group.scores[group.main_score]
            figures = f"{score.value:.4f}", f"{score.expected:.4f}", _interval(group.excess, "+.4f")
            rows.append([name[:40], f"{group.n:,}", *figures])
    if largest:
        yield from columns(rows)
        more = f" {counted(len(groups) - _GROUPS, 'more group')} in the report." * (len(groups) > _GROUPS)
        yield from paragraph(
            "A lower score is not a more efficient market: only the excess is miscalibration. Among many "
            f"intervals, about one in twenty misses by chance.{more}"
        )


def _bands(source: SourceResult) -> list[str]:
    fees = source.longshots.fee is not None
    rows = [
        [
            f"Band ({source.name})",
            "Count",
            "Priced",
            "Won",
            f"Return{' after fees' * fees} (95% interval)",
            "Calibration",
        ]
    ]
    for band in source.bands:
        if band.n:
            earned = _interval(band.return_after_fees or band.return_, "+.1%")
            shares = percent(band.mean_price), percent(band.frequency)
            rows.append([price_range(band.from_, band.to), f"{band.n:,}", *shares, earned, band.reading])
    return columns(rows)


def _sides(source: SourceResult) -> Iterator[str]:
    yield from paragraph(f"{AT[source.offered_at]} {every_time(source)}".strip())
    if source.settlement is None:
        return
    rows = [["Line", "Events", "Pushed", *(f"Return on {label}" for label in source.sides)]]
    for line in sorted(
        sorted(source.lines, key=lambda line: -line.n)[:_LINES], key=lambda line: line.line or 0
    ):
        returns = (_interval(tally.return_, "+.1%") for tally in line.sides.values())
        rows.append([f"{line.line:g}", f"{line.n:,}", f"{line.pushed:,}", *returns])
    yield from columns(rows)
    if len(source.lines) > _LINES:
        yield f"{counted(len(source.lines) - _LINES, 'more line')} in the report (--html FILE)."


def _input(study: Study) -> Iterator[str]:
    yield from paragraph(f"{counted(study.events, 'event')}. {left_out(study.input.dropped)}")
    for note in study.input.notes:
        yield from paragraph(note)


def _interval(estimate: Estimate | None, form: str) -> str:
    if estimate is None or math.isnan(estimate.value):
        return "n/a"
    if math.isnan(estimate.low + estimate.high):
        return f"{estimate.value:{form}}"
    return f"{estimate.value:{form}} ({estimate.low:{form}} to {estimate.high:{form}})"
