"""Has the market changed over the years?"""

import math
from collections.abc import Mapping
from functools import partial

from oddsaudit.analyses.groups.trends import Measure, Trend
from oddsaudit.analyses.study import Study
from oddsaudit.records import Estimate
from oddsaudit.report.formats import GAP, PVALUE, SCORE
from oddsaudit.report.outline import Panel, Question, Sentence, each
from oddsaudit.report.plots import intervals
from oddsaudit.report.sections.common import (
    GROUP,
    UNADJUSTED,
    caveats,
    estimate,
    found,
    ranked,
    size_column,
    told,
    unless_too_few,
)
from oddsaudit.report.table import Column, Table
from oddsaudit.report.words.groups import LIMIT
from oddsaudit.report.words.numbers import SCORE_NAMES, capital, counted
from oddsaudit.report.words.terms import terms_of

Trends = Mapping[Measure, Trend]

_NAMES: dict[Measure, str] = {
    "score": "Score",
    "expected": "Expected score",
    "excess": "Excess",
    "gain": "Gain on results",
    "movement": "Movement",
    "standardised": "Movement at equal prices",
}
_MEANINGS: dict[Measure, str] = {
    "score": "Moves with the mix of events",
    "expected": "Sharpness: how lopsided the events looked",
    "excess": "Miscalibration",
    "gain": "How the two prices' trends differ",
    "movement": "Moves with the mix of prices",
    "standardised": "A fall leaves less to learn",
}
_MEASURE, _PER_YEAR = Column("measure", "Measure"), Column("per_year", "Change a year", GAP)


def question(study: Study) -> Question:
    order = {source.name: place for place, source in enumerate(ranked(study))}
    panels: dict[str, dict[Measure, Trend]] = {}
    for trend in sorted(study.trends, key=lambda trend: (order[trend.source], trend.earlier is not None)):
        label = f"{trend.earlier} to {trend.source}" if trend.earlier else trend.source
        panels.setdefault(label, {})[trend.measure] = trend
    subject = "Has the market" if terms_of(study).market else "Have the forecasts"
    return Question(
        "trends", f"{subject} changed over the years?", each(panels.items(), partial(_panel, study))
    )


def _panel(study: Study, trends: Trends) -> Panel:
    observed, expected, adjusted = trends.values()
    periods, kind = _periods(study, trends), capital(SCORE_NAMES[observed.score])
    raw_chart = intervals(
        periods,
        "period",
        [observed.measure, expected.measure],
        axis=f"Gain in {SCORE_NAMES[observed.score]}" if observed.earlier else kind,
        name="years-raw",
        title="Raw: period by period",
        note="These change with the events on offer, even if nothing else does.",
        reference=0.0 if observed.earlier else None,
        layout="joined",
        half=True,
    )
    adjusted_chart = intervals(
        periods,
        "period",
        [adjusted.measure],
        axis=_NAMES[adjusted.measure],
        name="years-adjusted",
        title=f"Adjusted: the {_NAMES[adjusted.measure].lower()}",
        note="On a constant mix of leagues, where there are any. The fitted line may be only luck.",
        line="fitted",
        reference=None if observed.earlier else 0.0,
        layout="across",
        half=True,
    )
    slopes = Table(
        name="trends",
        title=f"Trends in {SCORE_NAMES[observed.score]}",
        columns=[_MEASURE, _PER_YEAR, Column("meaning", "What it shows")],
        rows=[
            {**vars(t), "measure": _NAMES[t.measure], "meaning": _MEANINGS[t.measure]}
            for t in trends.values()
        ],
        note="They are on a constant mix of leagues, where there are any."
        + f" {LIMIT}" * terms_of(study).market,
    )
    panel = Panel(
        _answer(study, trends),
        charts=[raw_chart, adjusted_chart],
        tables=[slopes],
        folded={"Period by period": [periods], "Trends by group": [_groups(trends)]},
        caveats=caveats(study.sources[name] for name in (observed.earlier, observed.source) if name),
    )
    return unless_too_few(panel, study.sources[observed.source])


def _answer(study: Study, trends: Trends) -> list[Sentence]:
    observed, _, adjusted = trends.values()
    measured = (
        f"Over {counted(len(observed.series.period), 'period')}, the {_NAMES[observed.measure].lower()} changed by "
        f"{GAP(observed.per_year)} a year, and the {_NAMES[adjusted.measure].lower()} by {GAP(adjusted.per_year)}."
    )
    if math.isnan(adjusted.adjusted_pvalue):
        return [measured, "There are too few periods or events to tell a trend from one odd period."]
    kinds = (f"{measure}_trend{suffix}" for measure in trends for suffix in ("", "_gap"))
    subject = "what the market learned" if observed.earlier else "calibration"
    quiet = f"No trend in {subject} stands out from luck, once the number of tests is allowed for."
    standing = [finding for finding in found(study, *kinds) if finding.significant]
    own = [f for f in standing if (f.source, f.effect.earlier) == (observed.source, observed.earlier)]
    # Each kind of trend has one finding, on the source that shows it most. The others tell their own trend.
    return [measured, *told(own, adjusted.text if standing else quiet)]


def _periods(study: Study, trends: Trends) -> Table:
    observed, expected, adjusted = trends.values()
    series = adjusted.series
    cells = {
        "period": series.period,
        "n": series.n.tolist(),
        observed.measure: observed.series.raw.tolist(),
        expected.measure: expected.series.raw.tolist(),
        adjusted.measure: list(
            map(
                Estimate, series.constant_mix.tolist(), series.low.tolist(), series.high.tolist(), strict=True
            )
        ),
        "fitted": series.fitted.tolist(),
    }
    measures = [Column(measure, _NAMES[measure], SCORE) for measure in trends]
    return Table(
        name="years",
        title="Period by period",
        columns=[
            Column("period", "Period"),
            size_column(study),
            *measures,
            Column("fitted", "Its trend line", SCORE),
        ],
        rows=[dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)],
        note=f"The {_NAMES[adjusted.measure].lower()} is on a constant mix of leagues; the others are raw.",
    )


def _groups(trends: Trends) -> Table:
    rows = [
        {
            **vars(group),
            "measure": _NAMES[measure],
            "gap": estimate(group.gap),
            "pvalue": group.gap.adjusted_pvalue,
        }
        for measure, trend in reversed(list(trends.items()))
        for group in trend.groups
    ]
    columns = [_MEASURE, Column("column", "By"), GROUP, _PER_YEAR, Column("gap", "Less the others", GAP)]
    columns.append(Column("pvalue", "Its p, among groups", PVALUE))
    return Table(name="trends-by-group", title="Trends by group", columns=columns, rows=rows, note=UNADJUSTED)
