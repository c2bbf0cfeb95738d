"""Do the groups differ?"""

from collections.abc import Mapping, Sequence
from functools import partial

from oddsaudit.analyses.findings import MIN_CLUSTERS
from oddsaudit.analyses.groups.contrasts import most_extreme
from oddsaudit.analyses.groups.gaps import Gap, GroupScores
from oddsaudit.analyses.study import Study
from oddsaudit.report.exhibit import Exhibit
from oddsaudit.report.formats import GAP, PVALUE, RATIO, SCORE, SHARE
from oddsaudit.report.outline import Panel, Question, Sentence
from oddsaudit.report.plots import MOST_LABELS, intervals
from oddsaudit.report.sections.common import (
    GROUP,
    UNADJUSTED,
    caveats,
    estimate,
    ranked,
    size_column,
    told,
    unless_too_few,
)
from oddsaudit.report.table import Column, Row, Table
from oddsaudit.report.words.groups import differences, not_better
from oddsaudit.report.words.numbers import SCORE_NAMES, capital, counted
from oddsaudit.report.words.terms import Terms, terms_of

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
    rows, terms, size = _rows(groups), terms_of(study.sources[source]), size_column(study)
    largest = "The largest groups come first. " * (len(rows) > MOST_LABELS)
    columns = [GROUP, size, Column("score", capital(kind), SCORE), Column("expected", "Expected", SCORE)]
    columns.append(Column("excess", "Excess", GAP))
    table = Table(name="groups", title="Scores by group", columns=columns, rows=rows, note=study.groups.text)
    raw = intervals(
        table,
        "group",
        ["score"],
        axis=capital(kind),
        name="groups-raw",
        title="Raw: the score",
        note=f"{largest}More lopsided events lower it at equal skill.",
        reference=None,
        half=True,
    )
    adjusted = intervals(
        table,
        "group",
        ["excess"],
        axis=f"{capital(kind)} less its expectation",
        name="groups-adjusted",
        title=f"Adjusted: the excess over what the {terms.prices} expect",
        note=f"Right {terms.prices} give 0. {UNADJUSTED}",
        half=True,
    )
    gaps = {gap.group: gap for gap in study.groups.gaps if (gap.column, gap.source) == (column, source)}
    ordered = [gaps[row["group"]] for row in rows if row["group"] in gaps]
    panel = Panel(
        [_range(rows, ordered, kind, terms), *_tested(study, column, source, ordered)],
        charts=[raw, adjusted],
        tables=[table],
        folded={
            f"The mix of {terms.prices} in each group": [_mix(rows, size, terms)],
            "Each gap, split into sharpness and miscalibration": _gaps(ordered, terms),
        },
        caveats=caveats([study.sources[source]]),
    )
    return unless_too_few(panel, study.sources[source])


def _rows(groups: Mapping[str, GroupScores]) -> list[Row]:
    rows: list[Row] = [
        {
            **vars(group),
            "group": name,
            "score": estimate(score),
            "expected": score.expected,
        }
        for name, group in groups.items()
        for score in [group.scores[group.main_score]]
    ]
    if len(rows) > MOST_LABELS:
        return sorted(rows, key=lambda row: -row["n"])
    numbered = all(name[:1].isdigit() for name in groups)  # such as years, whose own order is the best
    return rows if numbered else sorted(rows, key=lambda row: row["score"].value)


def _range(rows: Sequence[Row], gaps: Sequence[Gap], kind: str, terms: Terms) -> str:
    """The extremes among groups that are large enough to mean something."""
    sizeable = [row for row in rows if row["n"] >= MIN_CLUSTERS]
    if len(sizeable) < 2:
        return ""
    low, high = (pick(sizeable, key=lambda row: row["score"].value) for pick in (min, max))
    enough = f" with {MIN_CLUSTERS} events or more" * (len(sizeable) < len(rows))
    text = (
        f"Over {counted(len(sizeable), 'group')}{enough}, the {kind} ran from {SCORE(low['score'].value)} in "
        f"{low['group']} to {SCORE(high['score'].value)} in {high['group']}. The {terms.prices} "
        f"themselves expected {SCORE(low['expected'])} and {SCORE(high['expected'])}."
    )
    if len(rows) == 2 and gaps:
        gap = gaps[0]
        text += (
            f" Of the gap of {GAP(gap.total.value)} in {SCORE_NAMES[gap.score]} for {gap.group}, "
            f"{GAP(estimate(gap.sharpness))} is sharpness and {GAP(estimate(gap.miscalibration))} miscalibration."
        )
    return f"{text} {not_better(terms)}"


def _tested(study: Study, column: str, source: str, gaps: Sequence[Gap]) -> list[Sentence]:
    """A column has one finding, on the source that shows a difference most. Other sources tell their own gap."""
    own = most_extreme(gaps, lambda gap: gap.miscalibration)
    if own is None:
        return [
            f"Too few to tell: a test needs {MIN_CLUSTERS} independent events in a group, and as many outside it."
        ]
    tests = [test for test in differences(study.findings) if test.group.column == column]
    mine = [test for test in tests if test.source == source]
    if any(test.kind == "calibration_gap" for test in tests if test.source != source):
        return told(mine, own.text)
    return told(
        mine, "No difference in calibration stands out from luck, once the number of tests is allowed for."
    )


def _mix(rows: Sequence[Row], size: Column, terms: Terms) -> Table:
    columns = [GROUP, size, Column("above_70", "Above 70%", SHARE), Column("below_20", "Below 20%", SHARE)]
    columns += [Column("mean_odds", "Mean odds", RATIO), Column("margin", "Margin", SHARE)]
    note = f"A group with more {terms.prices} near the ends scores better at equal skill."
    return Table(name="price-mix", title=f"The mix of {terms.prices}", columns=columns, rows=rows, note=note)


def _gaps(gaps: Sequence[Gap], terms: Terms) -> list[Exhibit]:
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
    note = f"Neither part measures {terms.merit}. {UNADJUSTED}"
    return [intervals(table, "group", ["sharpness", "miscalibration"], axis=axis, note=note), table]
