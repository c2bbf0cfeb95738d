"""What did the market learn between two prices?"""

from collections.abc import Sequence
from functools import partial

from oddsaudit.analyses.findings import Finding
from oddsaudit.analyses.movement.learning import GroupLearning, Learning
from oddsaudit.analyses.study import Study
from oddsaudit.report.exhibit import Exhibit
from oddsaudit.report.formats import GAP, PVALUE, SCORE
from oddsaudit.report.outline import Panel, Question, Sentence, each
from oddsaudit.report.plots import MOST_LABELS, intervals
from oddsaudit.report.sections.common import (
    GROUP,
    UNADJUSTED,
    caveats,
    estimate,
    found,
    size_column,
    told,
    unless_too_few,
)
from oddsaudit.report.table import Column, Row, Table
from oddsaudit.report.words.numbers import SCORE_NAMES

_MEASURES = [
    Column("gain", "On results", SCORE),
    Column("movement", "From the movement", SCORE),
]
_BY_GROUP = [
    *_MEASURES,
    Column("agreement", "They agree"),
    Column("standardised", "At equal prices", SCORE),
    Column("gap", "Less the others", GAP),
    Column("pvalue", "Its p, among groups", PVALUE),
]
_AGREEMENT = {True: "yes", False: "no", None: "untested"}
_FEW = 3  # groups, which then stand beside the whole


def question(study: Study) -> Question:
    rows = ((f"{row.earlier} to {row.later}", row) for row in reversed(study.learning))
    return Question(
        "learning", "What did the market learn between two prices?", each(rows, partial(_panel, study))
    )


def _panel(study: Study, row: Learning) -> Panel:
    columns: dict[str, list[GroupLearning]] = {}
    for group in row.groups:
        columns.setdefault(group.column, []).append(group)
    few = [group for groups in columns.values() if len(groups) <= _FEW for group in groups]
    table = Table(
        name="learning",
        title=f"The later price's gain in {SCORE_NAMES[row.score]}",
        columns=[GROUP, size_column(study), *_MEASURES, Column("agreement", "They agree")],
        rows=[{**vars(row), "group": "All events", "agreement": _AGREEMENT[row.agree]}]
        + [{**_row(group), "group": f"{group.column}: {group.group}"} for group in few],
        note="The movement counts as learning only where the results agree with it.",
    )
    chart = intervals(
        table,
        "group",
        ["gain", "movement"],
        axis=f"Gain in {SCORE_NAMES[row.score]}",
        title="Two measures of what was learned",
        note="The movement needs no results, so its interval is far narrower.",
    )
    panel = Panel(
        [*_answer(study, row), *told(_own(study, "movement_gap", row))],
        charts=[chart],
        tables=[table],
        folded={
            f"By {column}": _by_group(size_column(study), row, groups) for column, groups in columns.items()
        },
        caveats=caveats(study.sources[name] for name in (row.earlier, row.later)),
    )
    return unless_too_few(panel, study.sources[row.earlier], study.sources[row.later])


def _own(study: Study, kind: str, row: Learning) -> list[Finding]:
    """Several earlier prices may lead to one later price."""
    return [
        finding for finding in found(study, kind, source=row.later) if finding.effect.earlier == row.earlier
    ]


def _answer(study: Study, row: Learning) -> list[Sentence]:
    """The row's own text goes by a raw p-value, so where it finds fault, the finding speaks in its place."""
    if row.agree is not False:
        return [row.text]
    doubt = (
        f"The {SCORE_NAMES[row.score]} gained {SCORE(row.gain)} on results, and the movement alone implies "
        f"{SCORE(row.movement)}. Among this many tests, luck can explain that gap."
    )
    caution = "The two are too far apart for the movement to be read as learning."
    return [*told(_own(study, "agreement", row), doubt), caution]


def _row(group: GroupLearning) -> Row:
    gap = {"gap": estimate(group.gap), "pvalue": group.gap.adjusted_pvalue}
    return {**vars(group), **gap, "agreement": _AGREEMENT[group.agree]}


def _by_group(size: Column, row: Learning, groups: Sequence[GroupLearning]) -> list[Exhibit]:
    if len(groups) > MOST_LABELS:
        groups = sorted(groups, key=lambda group: -group.n)
    name = f"learning-{groups[0].column}"
    table = Table(
        name=name, title="Learning by group", columns=[GROUP, size, *_BY_GROUP], rows=list(map(_row, groups))
    )
    chart = intervals(
        table,
        "group",
        ["movement", "standardised"],
        axis=f"Movement in {SCORE_NAMES[row.score]}",
        title="The movement, raw and on a common mix of prices",
        note=UNADJUSTED,
        reference=None,
    )
    return [chart, table]
