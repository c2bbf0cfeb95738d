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
from oddsaudit.report.triptych import murphy_diagram, roc_curve
from oddsaudit.report.words.accuracy import is_weak
from oddsaudit.report.words.doubts import unproven
from oddsaudit.report.words.numbers import capital, counted
from oddsaudit.report.words.terms import Terms, terms_of


def band_columns(terms: Terms) -> list[Column]:
    return [
        Column("band", f"{capital(terms.price)} band"),
        Column("n", "Count", COUNT),
        Column("mean_price", capital(terms.priced), SHARE),
        Column("frequency", capital(terms.won), SHARE),
        Column("gap", "Gap, points", POINTS),
        *[Column("return_", "Return", RETURN)] * terms.market,
        Column("reading", "Reading", usual="within noise"),
    ]


def question(study: Study) -> Question:
    text = f"Do outcomes happen as often as their {terms_of(study).prices} say?"
    return Question("calibration", text, by_source(study, _panel))


def _panel(study: Study, source: SourceResult) -> Panel:
    curve, terms = source.calibration.curve, terms_of(source)
    stakes = "; the return is on equal stakes at the quoted prices" * terms.market
    bands = Table(
        name="bands",
        title="Band by band",
        columns=band_columns(terms),
        rows=band_rows(source.bands, terms),
        note=f"The gap is how often outcomes {terms.won}, less their {terms.price}{stakes}. "
        "A reading is of the gap. It allows for how many bands were read, and an interval does not.",
    )
    return Panel(
        _answer(study, source),
        charts=[
            diagram(curve, terms, logit=False),
            murphy_diagram({source.name: source.calibration.murphy_diagram}),
            roc_curve({source.name: source.calibration.roc}),
        ],
        tables=[bands],
        folded={
            "The reliability diagram near 0% and 100%": [diagram(curve, terms, logit=True)],
            "Slope, bias and the standard tests": [
                _fit(source, terms),
                _bias(source, terms),
                _misfit(source, terms),
            ],
        },
    )


def _answer(study: Study, source: SourceResult) -> list[Sentence]:
    tests = found(study, "slope", "bias", "bands", "wave", "groups", source=source.name)
    terms = terms_of(source)
    if not tests:
        return [f"These {terms.prices} could not be tested, so the charts only describe them."]
    slope = f"The logit slope is {RATIO(source.calibration.slope)}, where right {terms.prices} give 1."
    slope *= math.isfinite(source.calibration.slope.value)
    if not any(test.significant for test in tests):
        sample = counted(
            source.clusters, terms.unit if source.clusters == source.n else "independent cluster"
        )
        spread = any(finding.significant for finding in found(study, "margin_spread", source=source.name))
        said = f"no gap stands out from {excuses(source)}, once the number of tests is allowed for"
        if doubted := unproven(study, source):
            said = f"Not certain: {doubted}"
        elif is_weak(source):
            said = f"Too few to tell: in {sample}, {said}"
        else:
            said = f"As far as {sample} can tell, they do: {said}"
        return [
            f"{said}. {slope}",
            "The fit depends on how the margin is removed, though: see the section on the margin." * spread,
        ]
    # The measurement behind the slope's finding opens the next section.
    tilt = [f"{test.claim}." for test in tests if test.significant and test.kind == "slope"]
    answer = " ".join(["Not in this sample." if source.no_verdict else "No.", *tilt, slope])
    return [answer, *told(test for test in tests if test.kind != "slope")]


def _fit(source: SourceResult, terms: Terms) -> Table:
    fit = source.calibration
    rows = [{"term": "Slope", "estimate": fit.slope, "if_right": 1.0}]
    rows += [
        {"term": f"Intercept, {label}", "estimate": value, "if_right": 0.0}
        for label, value in fit.intercepts.items()
    ]
    return Table(
        name="logistic",
        title=f"Logistic fit of results on {terms.prices}",
        columns=[
            Column("term", "Term"),
            Column("estimate", "Estimate", FACTOR),
            Column("if_right", "If right", COUNT),
        ],
        rows=rows,
        note=f"True logit = intercept + slope times stated logit. Above 1, unlikely outcomes {terms.win} less than "
        f"{terms.priced}. "
        f"Spiegelhalter's z is {RATIO(fit.spiegelhalter_z)}, with a raw p of {PVALUE(fit.spiegelhalter_pvalue)}.",
    )


def _bias(source: SourceResult, terms: Terms) -> Table:
    rows = [{"outcome": label, "bias": bias} for label, bias in source.calibration.bias.items()]
    columns = [
        Column("outcome", "Outcome"),
        Column("bias", f"{capital(terms.won)} less {terms.priced}, points", POINTS),
    ]
    return Table(name="bias", title="Overall bias", columns=columns, rows=rows, note=UNADJUSTED)


def _misfit(source: SourceResult, terms: Terms) -> Table:
    fit, curve = source.calibration, source.calibration.curve
    wider = f" Clusters widen the variance behind these and the charts' band {fit.design_effect:.1f} times."
    return Table(
        name="miscalibration",
        title=f"Miscalibration, beside what right {terms.prices} would show",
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
        note=f"Both are above 0 even for right {terms.prices}."
        + (wider if fit.design_effect >= 1.05 else ""),
    )
