"""Do the groups differ?"""

import math
from collections.abc import Mapping, Sequence
from functools import partial

from oddsaudit.analyses.groups.gaps import Gap, GroupScores
from oddsaudit.analyses.study import Study
from oddsaudit.report.exhibit import Exhibit
from oddsaudit.report.formats import GAP, PVALUE, SCORE, clipped
from oddsaudit.report.outline import Panel, Question, Sentence
from oddsaudit.report.plots import MOST_LABELS, intervals
from oddsaudit.report.sections.common import EVENTS, GROUP, UNADJUSTED, caveats, estimate, found, ranked, told
from oddsaudit.report.table import Column, Row, Table
from oddsaudit.report.words.numbers import SCORE_NAMES, capital, counted

_GAPS = [
    GROUP,
    Column("against", "Less"),
    Column("total", "Gap", GAP),
    Column("sharpness", "Sharpness", GAP),
    Column("miscalibration", "Miscalibration", GAP),
    Column("pvalue", "Its p, among groups", PVALUE),
    Column("margin", "Margin explains"),
]


def question(study: Study) -> Question:
    tables = study.groups.scores
    panels = {
        column + f": {source.name}" * (len(study.sources) > 1): partial(_panel, study, column, source.name)
        for source in ranked(study)
        for column, table in tables.items()
        if sum(source.name in group for group in table.values()) > 1
    }
    return Question("groups", "Do the groups differ?", panels)


def _panel(study: Study, column: str, source: str) -> Panel:
    groups = {name: group[source] for name, group in study.groups.scores[column].items() if source in group}
    kind = SCORE_NAMES[study.sources[source].main_score]
    rows = _rows(groups)
    largest = "The largest groups come first. " * (len(rows) > MOST_LABELS)
    columns = [GROUP, EVENTS, Column("score", capital(kind), SCORE), Column("expected", "Expected", SCORE)]
    columns.append(Column("excess", "Excess", GAP))
    table = Table(name="groups", title="Scores by group", columns=columns, rows=rows, note=study.groups.text)
    raw = intervals(
        table,
        "group",
        ["score"],
        axis=capital(kind),
        name="groups-raw",
        title="Raw: the score",
        note=f"{largest}More heavy favourites lower it at equal skill.",
        reference=None,
        half=True,
    )
    adjusted = intervals(
        table,
        "group",
        ["excess"],
        axis=f"{capital(kind)} less its expectation",
        name="groups-adjusted",
        title="Adjusted: the excess over what the prices expect",
        note=f"Right prices give 0. {UNADJUSTED}",
        half=True,
    )
    gaps = {gap.group: gap for gap in study.groups.gaps if (gap.column, gap.source) == (column, source)}
    ordered = [gaps[row["group"]] for row in rows if row["group"] in gaps]
    return Panel(
        [_range(rows, ordered, kind), *_tested(study, column, ordered)],
        charts=[raw, adjusted],
        tables=[table],
        folded={
            "Each gap, split into sharpness and miscalibration": _gaps(ordered),
        },
        caveats=caveats([study.sources[source]]),
    )


def _rows(groups: Mapping[str, GroupScores]) -> list[Row]:
    rows: list[Row] = [
        {
            "group": name,
            "n": group.n,
            "score": estimate(score),
            "expected": score.expected,
            "excess": group.excess,
        }
        for name, group in groups.items()
        for score in [group.scores[group.main_score]]
    ]
    if len(rows) > MOST_LABELS:
        return sorted(rows, key=lambda row: -row["n"])
    numbered = all(name[:1].isdigit() for name in groups)  # such as years, whose own order is the best
    return rows if numbered else sorted(rows, key=lambda row: row["score"].value)


def _range(rows: Sequence[Row], gaps: Sequence[Gap], kind: str) -> str:
    low, high = (pick(rows, key=lambda row: row["score"].value) for pick in (min, max))
    text = (
        f"Over {counted(len(rows), 'group')}, the {kind} ran from {SCORE(low['score'].value)} in "
        f"{clipped(low['group'])} to {SCORE(high['score'].value)} in {clipped(high['group'])}. The prices "
        f"themselves expected {SCORE(low['expected'])} and {SCORE(high['expected'])}."
    )
    if len(rows) == 2 and gaps:
        gap = gaps[0]
        text += (
            f" Of the gap of {GAP(gap.total.value)} in {SCORE_NAMES[gap.score]} for {clipped(gap.group)}, "
            f"{GAP(estimate(gap.sharpness))} is sharpness and {GAP(estimate(gap.miscalibration))} miscalibration."
        )
    return f"{text} A lower score does not mean a more efficient market."


def _tested(study: Study, column: str, gaps: Sequence[Gap]) -> list[Sentence]:
    """A column has one finding, on the source that shows a difference most."""
    if all(math.isnan(gap.miscalibration.adjusted_pvalue) for gap in gaps):
        return ["The groups hold too few independent events to test."]
    quiet = "No difference in calibration stands out from luck, once the number of tests is allowed for."
    return told((test for test in found(study, "calibration_gap") if test.group.column == column), quiet)


def _gaps(gaps: Sequence[Gap]) -> list[Exhibit]:
    if not gaps:
        return []
    rows = [
        {
            "group": gap.group,
            "against": gap.against,
            **{part: estimate(getattr(gap, part)) for part in ("total", "sharpness", "miscalibration")},
            "pvalue": gap.miscalibration.adjusted_pvalue,
            "margin": "yes" if gap.margin_explains else None,
        }
        for gap in gaps
    ]
    table = Table(name="gaps", title="Each group less the others", columns=_GAPS, rows=rows)
    axis = f"Gap in {SCORE_NAMES[gaps[0].score]}"
    note = f"Neither part measures efficiency. {UNADJUSTED}"
    return [intervals(table, "group", ["sharpness", "miscalibration"], axis=axis, note=note), table]
