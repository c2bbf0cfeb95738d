"""Can price revisions be predicted?"""

from oddsaudit.analyses.movement.revisions import Revisions
from oddsaudit.analyses.study import Study
from oddsaudit.report.exhibit import Exhibit
from oddsaudit.report.formats import COUNT, DURATION, FACTOR, POINTS, RETURN, SHARE, SLOPE
from oddsaudit.report.outline import Panel, Question
from oddsaudit.report.plots import intervals
from oddsaudit.report.sections.common import RAW_PVALUE, UNADJUSTED, found, strongest, told
from oddsaudit.report.table import Column, Table
from oddsaudit.report.words.numbers import counted, price_range

_RULES = [
    Column("rule", "Follow the last"),
    Column("trades", "Trades", COUNT),
    Column("gain", "Gain a share, points", POINTS),
    Column("money", "Return of the side that gained", RETURN),
    RAW_PVALUE,
]
_CORRELATIONS = [
    Column("lag", "Lag"),
    Column("step", "Prices every"),
    Column("pairs", "Pairs", COUNT),
    Column("correlation", "Correlation", SLOPE),
    Column("before_close", "Without the final move", SLOPE),
]
_DRIFT = [
    Column("band", "Price band"),
    Column("n", "Revisions", COUNT),
    Column("mean_price", "Mean price", SHARE),
    Column("drift", "Drift a step, points", POINTS),
    RAW_PVALUE,
]


def question(study: Study) -> Question:
    revisions = study.revisions
    panels = {"": lambda: _panel(study, revisions)} if revisions else {}
    return Question("revisions", "Can the next move in a price be predicted?", panels)


def _panel(study: Study, revisions: Revisions) -> Panel:
    scope = (
        f"{counted(revisions.n, 'revision')} of {counted(revisions.markets, 'market')} were read, in steps of "
        f"{DURATION(revisions.step)}. {revisions.bounce.text}"
    )
    rules, correlations = _rules(revisions), _correlations(revisions)
    rules_chart = intervals(
        rules,
        "rule",
        ["gain"],
        axis="Gain a share",
        title="What following the trend gained",
        note="Above 0 is momentum. Below 0 is overreaction or, without a wait, bid-ask bounce.",
        layout="across",
        half=True,
    )
    correlations_chart = intervals(
        correlations,
        "lag",
        ["correlation"],
        split="step",
        axis="Correlation",
        note=f"Fair prices give 0, but bounce alone lowers the first lag. {UNADJUSTED}",
        layout="across",
        half=True,
    )
    answer = strongest(
        found(study, "revisions"),
        "No momentum or overreaction stands out from luck",
        "Too few markets moved enough to test for a trend.",
    )
    return Panel(
        [*answer, *told(found(study, "movement", "drift")), scope],
        charts=[rules_chart, correlations_chart],
        tables=[rules],
        folded={
            "Autocorrelations": [correlations],
            "Drift by price level": _drift(revisions),
            "Excess movement, variance ratios and earlier prices": [_ratios(revisions)],
        },
        caveats=[revisions.caveat] if revisions.caveat else [],
    )


def _rules(revisions: Revisions) -> Table:
    return Table(
        name="trend-rules",
        title="Buying Yes after a rise, and No after a fall",
        columns=_RULES,
        rows=[
            {**vars(rule), "rule": counted(rule.window, "move") + f", wait {rule.wait}" * bool(rule.wait)}
            for rule in revisions.rules
        ],
        note=f"On {counted(revisions.tested_markets, 'market')}, before spread and fees. A wait lets a price pass "
        "before buying, so that bounce cannot cause the gain. Without one, the p-value is for momentum only.",
    )


def _correlations(revisions: Revisions) -> Table:
    rows = [
        {**vars(row), "lag": str(row.lag), "step": DURATION(row.interval)}
        for row in revisions.autocorrelations
    ]
    return Table(
        name="autocorrelations", title="Autocorrelation of revisions", columns=_CORRELATIONS, rows=rows
    )


def _drift(revisions: Revisions) -> list[Exhibit]:
    rows = [{**vars(row), "band": price_range(row.from_, row.to)} for row in revisions.drift]
    table = Table(name="drift", title="The mean move from each price level", columns=_DRIFT, rows=rows)
    note = f"Fair prices give 0, though a price at the lowest tick can only rise. {UNADJUSTED}"
    return [intervals(table, "band", ["drift"], axis="Drift a step", note=note, layout="across"), table]


def _ratios(revisions: Revisions) -> Table:
    excess = revisions.excess_movement
    rows = [
        ("Movement over the fall in uncertainty", excess.ratio, 1),
        ("The same, net of bounce", excess.net_of_bounce, 1),
        *((f"Variance ratio at {DURATION(row.interval)}", row.ratio, 1) for row in revisions.variance_ratios),
        *((f"Weight of the price {row.lag} earlier", row.weight, 0) for row in revisions.earlier_prices),
    ]
    return Table(
        name="martingale",
        title="Other signs of predictable prices",
        columns=[
            Column("measure", "Measure"),
            Column("value", "Measured", FACTOR),
            Column("fair", "If fair", COUNT),
        ],
        rows=[{"measure": measure, "value": value, "fair": fair} for measure, value, fair in rows],
        note=f"Bid-ask bounce alone moves most of these. {UNADJUSTED}",
    )
