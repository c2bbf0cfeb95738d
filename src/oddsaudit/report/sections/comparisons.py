"""Which source was more accurate?"""

from collections.abc import Iterable

from oddsaudit.analyses.rivals.comparisons import Comparison
from oddsaudit.analyses.study import Study
from oddsaudit.records import Estimate
from oddsaudit.report import theme
from oddsaudit.report.chart import Chart
from oddsaudit.report.formats import GAP, PVALUE, SCORE, SHARE
from oddsaudit.report.outline import Panel, Question
from oddsaudit.report.plots import intervals
from oddsaudit.report.sections.common import (
    RAW_PVALUE,
    UNADJUSTED,
    caveats,
    found,
    size_column,
    strongest,
    unless_too_few,
)
from oddsaudit.report.table import Column, Row, Table
from oddsaudit.report.triptych import murphy_diagram, roc_curve
from oddsaudit.report.words.numbers import SCORE_NAMES, capital
from oddsaudit.report.words.rivals import at_lead
from oddsaudit.report.words.terms import terms_of

_PAIR = Column("pair", "First less second")
_FIGURES = [
    Column("a_score", "First", SCORE),
    Column("b_score", "Second", SCORE),
    Column("difference", "Difference", GAP),
]


def question(study: Study) -> Question:
    panels = {"": lambda: _panel(study)} if study.comparisons else {}
    return Question("comparisons", "Which source was more accurate?", panels)


def _panel(study: Study) -> Panel:
    mains = {row.score for row in study.comparisons if row.main}
    score = mains.pop() if len(mains) == 1 else "brier"  # the one score that is always finite
    name = capital(SCORE_NAMES[score])
    table = Table(
        name="comparisons",
        title=f"{name} on the {terms_of(study).unit}s that both {terms_of(study).priced}",
        columns=[_PAIR, size_column(study), *_FIGURES, Column("a_closer", "First was closer", SHARE)],
        rows=_rows(row for row in study.comparisons if row.score == score),
    )
    every = Table(
        name="comparisons-all",
        title="Paired differences under every score",
        columns=[
            _PAIR,
            Column("kind", "Score"),
            size_column(study),
            *_FIGURES,
            RAW_PVALUE,
            Column("adjusted_pvalue", "Holm p", PVALUE),
        ],
        rows=_rows(study.comparisons),
        note="Holm's p allows for the number of pairs under that score. A finding allows for the other tests too.",
    )
    note = f"Left of 0, the first of the pair was better. {UNADJUSTED}"
    chart = intervals(
        table,
        "pair",
        ["difference"],
        axis=f"{name}, first less second",
        title="Paired differences",
        note=note,
    )
    answer = strongest(
        found(study, "comparison"),
        "Luck can explain the difference",
        "The sources share too few independent events to test.",
    )
    panel = Panel(
        answer, [chart, *_curves(study)], [table], {"Every score": [every]}, caveats(study.sources.values())
    )
    return unless_too_few(panel, max(study.sources.values(), key=lambda source: source.clusters))


def _curves(study: Study) -> list[Chart]:
    """The best few sources in one chart. Only those that cover every event, at one lead, can share one."""
    whole = [source for source in study.sources.values() if source.n == study.events]
    best = sorted(whole, key=lambda source: source.scores["brier"].value)[: len(theme.SERIES)]
    if len(best) < 2 or study.lead:
        return []
    return [
        murphy_diagram({source.name: source.calibration.murphy_diagram for source in best}),
        roc_curve({source.name: source.calibration.roc for source in best}),
    ]


def _rows(comparisons: Iterable[Comparison]) -> list[Row]:
    return [
        {
            **vars(row),
            "pair": f"{row.a} less {row.b}{at_lead(row.lead)}",
            "kind": capital(SCORE_NAMES[row.score]),
            "a_closer": Estimate(row.a_closer, row.a_closer_low, row.a_closer_high),
        }
        for row in sorted(comparisons, key=lambda row: not (row.significant or row.lead))
    ]
