"""Which tests were made?"""

from collections.abc import Sequence

from oddsaudit.analyses.findings import Finding
from oddsaudit.analyses.study import Study
from oddsaudit.report.formats import PVALUE
from oddsaudit.report.outline import Panel, Question
from oddsaudit.report.sections.common import RAW_PVALUE, SOURCE
from oddsaudit.report.table import Column, Table
from oddsaudit.report.words.numbers import counted

_COLUMNS = [
    SOURCE,
    Column("text", "Finding"),
    RAW_PVALUE,
    Column("adjusted_pvalue", "Adjusted p", PVALUE),
    Column("counts", "Counts toward the verdict"),
]


def question(study: Study) -> Question:
    return Question(
        "findings", "Which tests were made?", {"": lambda: _panel(study)} if study.findings else {}
    )


def _panel(study: Study) -> Panel:
    findings = study.findings
    counting = sum(finding.verdict_test is not None for finding in findings)
    significant = sum(finding.significant for finding in findings)
    answer = (
        f"Of {counted(len(findings), 'test')}, {significant or 'none'} stood out, allowing for their number. "
    )
    if counting:
        answer += (
            f"The verdict rests on {counting:,} of them, which share one 5% chance of a false alarm. "
            "Any others share a second 5%, and cannot set the verdict."
        )
    else:
        answer += "Together they have one 5% chance of a false alarm."
    return Panel([answer], folded={"All tests, strongest first": [_table(findings, counting)]})


def _table(findings: Sequence[Finding], counting: int) -> Table:
    rows = [
        {**vars(f), "counts": "yes" if f.verdict_test else "no: doubtful sample" if f.caveat else "no"}
        for f in findings
    ]
    return Table(
        name="findings", title="All tests", columns=_COLUMNS if counting else _COLUMNS[:-1], rows=rows
    )
