"""How did the score change over time?"""

from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.analyses.study import Study
from oddsaudit.report.formats import SCORE
from oddsaudit.report.outline import Panel, Question
from oddsaudit.report.plots import intervals
from oddsaudit.report.sections.common import UNADJUSTED, by_source, size_column
from oddsaudit.report.table import Column, Table
from oddsaudit.report.words.numbers import SCORE_NAMES, capital
from oddsaudit.report.words.terms import terms_of


def question(study: Study) -> Question:
    """By year, the section on trends shows the same and more."""
    found = study.over_time
    dated = (
        {row.source for row in found.rows} if found and not (found.unit == "year" and study.trends) else set()
    )
    panels = by_source(study, _panel, lambda source: source.name in dated)
    return Question("over-time", "How did the score change over time?", panels)


def _panel(study: Study, source: SourceResult) -> Panel:
    assert study.over_time
    rows, unit = [row for row in study.over_time.rows if row.source == source.name], study.over_time.unit
    kind = capital(SCORE_NAMES[rows[0].main_score])
    table = Table(
        name="over-time",
        title=f"{kind}, {unit} by {unit}",
        columns=[
            Column("period", capital(unit)),
            size_column(source),
            Column("score", kind, SCORE),
            Column("expected", "Expected", SCORE),
        ],
        rows=list(map(vars, rows)),
    )
    chart = intervals(
        table,
        "period",
        ["score", "expected"],
        axis=f"{kind} (lower is better)",
        note=UNADJUSTED,
        reference=None,
        layout="joined",
    )
    answer = (
        f"Each {unit} has its score beside the one that its {terms_of(source).prices} expected. Where both move "
        "together, the events got easier or harder to call. A gap between them is luck, unless it lasts."
    )
    best, worst = (pick(rows, key=lambda row: row.score.value) for pick in (min, max))
    span = f"It ran from {SCORE(best.score.value)} ({best.period}) to {SCORE(worst.score.value)} ({worst.period})."
    return Panel([f"{span} {answer}"], [chart], folded={f"{capital(unit)} by {unit}": [table]})
