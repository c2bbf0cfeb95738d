"""Do outcomes happen as often as their prices say?"""

import math

from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.analyses.study import Study
from oddsaudit.report.formats import COUNT, FACTOR, POINTS, PVALUE, RATIO, RETURN, SCORE, SHARE
from oddsaudit.report.outline import Panel, Question, Sentence
from oddsaudit.report.reliability import diagram
from oddsaudit.report.sections.common import (
    RAW_PVALUE,
    UNADJUSTED,
    band_rows,
    by_source,
    excuses,
    found,
    told,
)
from oddsaudit.report.table import Column, Table
from oddsaudit.report.words.numbers import counted

BAND_COLUMNS = [
    Column("band", "Price band"),
    Column("n", "Count", COUNT),
    Column("mean_price", "Priced", SHARE),
    Column("frequency", "Won", SHARE),
    Column("gap", "Gap, points", POINTS),
    Column("return_", "Return", RETURN),
    Column("reading", "Reading", usual="within noise"),
]


def question(study: Study) -> Question:
    return Question(
        "calibration", "Do outcomes happen as often as their prices say?", by_source(study, _panel)
    )


def _panel(study: Study, source: SourceResult) -> Panel:
    curve, rows = source.calibration.curve, band_rows(source.bands)
    bands = Table(
        name="bands",
        title="Band by band",
        columns=BAND_COLUMNS,
        rows=rows,
        note="The gap is how often outcomes won, less their price; the return is on equal stakes at the quoted prices. "
        "A reading is of the gap. It allows for how many bands were read, and an interval does not.",
    )
    return Panel(
        _answer(study, source),
        charts=[diagram(curve, logit=False), diagram(curve, logit=True)],
        tables=[bands],
        folded={"Slope, bias and the standard tests": [_fit(source), _bias(source), _misfit(source)]},
    )


def _answer(study: Study, source: SourceResult) -> list[Sentence]:
    tests = found(study, "slope", "bias", "bands", "groups", source=source.name)
    if not tests:
        return ["These prices could not be tested, so the charts only describe them."]
    slope = f"The logit slope is {RATIO(source.calibration.slope)}, where right prices give 1."
    slope *= math.isfinite(source.calibration.slope.value)
    if not any(test.significant for test in tests):
        sample = counted(source.clusters, "event" if source.clusters == source.n else "independent cluster")
        spread = any(finding.significant for finding in found(study, "margin_spread", source=source.name))
        return [
            f"As far as {sample} can tell, they do: no gap stands out from {excuses(source)}, "
            f"once the number of tests is allowed for. {slope}",
            "The fit depends on how the margin is removed, though: see the section on the margin." * spread,
        ]
    # The measurement behind the slope's finding opens the next section.
    tilt = [f"{test.claim}." for test in tests if test.significant and test.kind == "slope"]
    answer = " ".join(["Not in this sample." if source.no_verdict else "No.", *tilt, slope])
    return [answer, *told(test for test in tests if test.kind != "slope")]


def _fit(source: SourceResult) -> Table:
    fit = source.calibration
    rows = [{"term": "Slope", "estimate": fit.slope, "if_right": 1.0}]
    rows += [
        {"term": f"Intercept, {label}", "estimate": value, "if_right": 0.0}
        for label, value in fit.intercepts.items()
    ]
    return Table(
        name="logistic",
        title="Logistic fit of results on prices",
        columns=[
            Column("term", "Term"),
            Column("estimate", "Estimate", FACTOR),
            Column("if_right", "If the prices are right", COUNT),
        ],
        rows=rows,
        note="True logit = intercept + slope times priced logit. Above 1, longshots win less than priced. "
        f"Spiegelhalter's z is {RATIO(fit.spiegelhalter_z)}, with a raw p of {PVALUE(fit.spiegelhalter_pvalue)}.",
    )


def _bias(source: SourceResult) -> Table:
    rows = [{"outcome": label, "bias": bias} for label, bias in source.calibration.bias.items()]
    columns = [Column("outcome", "Outcome"), Column("bias", "Won less priced, points", POINTS)]
    return Table(name="bias", title="Overall bias", columns=columns, rows=rows, note=UNADJUSTED)


def _misfit(source: SourceResult) -> Table:
    fit, curve = source.calibration, source.calibration.curve
    wider = f" Clusters widen the variance behind these and the charts' band {fit.design_effect:.1f} times."
    return Table(
        name="miscalibration",
        title="Miscalibration, beside what right prices would show",
        columns=[
            Column("measure", "Measure"),
            Column("value", "Measured", SCORE),
            Column("null_median", "Median if right", SCORE),
            Column("null_high", "95th percentile if right", SCORE),
            RAW_PVALUE,
        ],
        rows=[
            {"measure": "Of the curve (CORP)", "value": curve.miscalibration, **vars(curve)},
            {"measure": "Of the bands (reliability)", **vars(fit.band_reliability)},
        ],
        note="Both are above 0 even for right prices." + (wider if fit.design_effect >= 1.05 else ""),
    )
