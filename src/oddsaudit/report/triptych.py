"""The two charts that stand beside the reliability diagram: the Murphy diagram and the ROC curve."""

from collections.abc import Mapping, Sequence

from oddsaudit.report import theme
from oddsaudit.report.chart import Chart, Spec
from oddsaudit.report.formats import FACTOR, clipped
from oddsaudit.report.table import Row
from oddsaudit.report.vega_layers import category, data, layer, number, target
from oddsaudit.stats.arrays import Floats
from oddsaudit.stats.scoring.thresholds import MurphyDiagram, RocCurve

_SHARES = {"scale": {"domain": [0, 1]}, "axis": {"format": "%", "values": [0, 0.25, 0.5, 0.75, 1]}}


def murphy_diagram(diagrams: Mapping[str, MurphyDiagram]) -> Chart:
    """Of one source, or of several on the same events."""
    rows = [row for name, each in diagrams.items() for row in _rows(name, each.threshold, each.score)]
    first = next(iter(diagrams.values()))
    x, y = number("x", "Threshold", **_SHARES), number("y", "Mean loss", axis={"tickCount": 5})
    tips = [number("x", "Threshold", format=".0%"), number("y", "Mean loss", format=".4f")]
    return Chart(
        name="murphy-diagram",
        title="Murphy diagram",
        note="The loss of someone who acts above each threshold. Lower is better; the dashed line always gives "
        "the base rate.",
        plot=_lines(rows, _rows("", first.threshold, first.base_rate), x, y, tips, list(diagrams)),
        half=True,
    )


def roc_curve(curves: Mapping[str, RocCurve]) -> Chart:
    rows = [row for name, each in curves.items() for row in _rows(name, each.false_alarm_rate, each.hit_rate)]
    x, y = number("x", "False alarms", **_SHARES), number("y", "Hits", **_SHARES)
    tips = [number("x", "False alarms", format=".1%"), number("y", "Hits", format=".1%")]
    areas = ", ".join(f"{name} " * (len(curves) > 1) + FACTOR(each.auc) for name, each in curves.items())
    return Chart(
        name="roc",
        title="ROC curve",
        note=f"Higher is better; the diagonal has no skill. It is drawn after recalibration. AUC before it: {areas}.",
        plot=_lines(rows, [{"x": end, "y": end} for end in (0, 1)], x, y, tips, list(curves)),
        half=True,
    )


def _rows(name: str, x: Floats, y: Floats) -> list[Row]:
    pairs = zip(x.round(4).tolist(), y.round(5).tolist(), strict=True)
    return [{"x": a, "y": b, "source": clipped(name)} for a, b in pairs]


def _lines(
    rows: Sequence[Row], naive: Sequence[Row], x: Spec, y: Spec, tips: list[Spec], names: list[str]
) -> Spec:
    place: Spec = {"x": x, "y": y}
    colour: Spec = {}
    if len(names) > 1:
        colour["color"] = category(
            "source", legend={"orient": "bottom", "columns": 3 if max(map(len, names)) < 12 else 1}
        )
        tips = [category("source", "Source"), *tips]
    else:
        rows = [{"x": row["x"], "y": row["y"]} for row in rows]
    dashed = layer("line", place, color=theme.MUTED, strokeWidth=1, strokeDash=[4, 3], aria=False)
    layers = [
        {"data": data({"x": row["x"], "y": row["y"]} for row in naive), **dashed},
        layer("line", place | colour, strokeWidth=2, strokeJoin="round"),
        target(place, tips, size=200),
    ]
    return {"data": data(rows), "layer": layers}
