"""The reliability diagram: the curve, its consistency band and the spread of the prices."""

import numpy as np

from oddsaudit.report import theme
from oddsaudit.report.chart import Chart, Spec
from oddsaudit.report.vega_layers import data, layer, number, target
from oddsaudit.report.words.numbers import capital
from oddsaudit.report.words.terms import Terms
from oddsaudit.stats.arrays import Floats
from oddsaudit.stats.calibration.curve import ReliabilityCurve

_BARS = 40
_BAR_HEIGHT = 0.16  # of the chart, for the fullest bar
_DOTS = 12  # so few prices make a poor line
_TAILS = (0.1, 0.01, 0.001, 0.0001)
_NOTES = {
    False: "Right {terms.prices} keep the blue curve inside the grey band 95% of the time at each {terms.price}, so it "
    "strays here and there by chance. The bars show where the {terms.prices} lie.",
    True: "The same on logit scales, which stretch the unlikely and the near-certain. Frequencies of 0 "
    "and 100% lie on the edge.",
}


def diagram(curve: ReliabilityCurve, terms: Terms, *, logit: bool) -> Chart:
    edge = next((tail for tail in _TAILS if tail / 2 <= min(curve.price[0], 1 - curve.price[-1])), _TAILS[-1])

    def placed(p: Floats) -> Floats:
        inside = np.clip(p, edge / 2, 1 - edge / 2)
        return np.log(inside / (1 - inside)) if logit else p

    ends = placed(np.array([0.0, 1.0])).tolist()
    tails = [tail for tail in _TAILS if tail >= edge]
    ticks = sorted([0.5, *tails, *(1 - tail for tail in tails)]) if logit else np.linspace(0, 1, 6)
    axis: Spec = {
        "values": placed(np.array(ticks)).tolist(),
        "format": "%",
        "labelOverlap": True,
        "labelSeparation": 8,
    }
    if logit:
        axis["labelExpr"] = "format(1 / (1 + exp(-datum.value)), '.2~%')"
    scales = {"scale": {"domain": ends, "nice": False, "zero": False}, "axis": axis}
    x, y = number("x", capital(terms.price), **scales), number("y", f"How often it {terms.won}", **scales)

    shown = {"price": curve.price, "fitted": curve.fitted, "low": curve.low, "high": curve.high}
    places = dict(zip(("x", "y", "y0", "y1"), map(placed, shown.values()), strict=True))
    cells = _rows({"count": curve.count} | _rounded(shown, 5) | _rounded(places, 3))
    titles = {
        "price": capital(terms.price),
        "fitted": f"{capital(terms.won)} (fitted)",
        "low": "Band from",
        "high": "Band to",
    }
    tips = [number(key, title, format=".2%") for key, title in titles.items()]
    tips.append(number("count", "Outcomes", format=","))
    bars = {"x": x, "x2": {"field": "x1"}, "y": y, "y2": {"datum": ends[0]}}
    diagonal = layer("line", {"x": x, "y": y}, color=theme.MUTED, strokeWidth=1, strokeDash=[4, 3])
    band = {"x": x, "y": {**y, "field": "y0"}, "y2": {"field": "y1"}}
    layers = [
        {"data": _spread(places["x"], curve, *ends), **layer("rect", bars, color=theme.MUTED, opacity=0.4)},
        layer("area" if len(cells) > 1 else "rule", band, color=theme.SHADE, opacity=0.5),
        {"data": data({"x": end, "y": end} for end in ends), **diagonal},
        layer("line", {"x": x, "y": y}, strokeWidth=2.2, strokeJoin="round"),
        target({"x": x, "y": y}, tips, size=200),
    ]
    if len(cells) <= _DOTS:
        layers.insert(-1, layer("circle", {"x": x, "y": y}, size=60, opacity=1))
    return Chart(
        name="reliability-logit" if logit else "reliability",
        title="The tails, on logit scales" if logit else "Reliability diagram",
        note=_NOTES[logit].format(terms=terms),
        plot={"data": {"values": cells}, "layer": layers},
        half=True,
    )


def _spread(places: Floats, curve: ReliabilityCurve, low: float, high: float) -> Spec:
    """A histogram along the foot. Each cell is spread over its width, or uneven cells would make a comb."""
    edges = np.linspace(low, high, _BARS + 1)
    if len(places) > _BARS:
        bounds = np.concatenate([places[:1], (places[1:] + places[:-1]) / 2, places[-1:]])
        below = np.interp(edges[1:-1], bounds, np.concatenate([[0], curve.count.cumsum()]))
        counts = np.diff(below, prepend=0, append=curve.count.sum())
    else:
        counts = np.histogram(np.clip(places, low, high), edges, weights=curve.count)[0]
    tops, gap = low + counts / counts.max() * _BAR_HEIGHT * (high - low), (high - low) / _BARS / 12
    columns = {"x": edges[:-1] + gap, "x1": edges[1:] - gap, "y": tops}
    return {"values": _rows(_rounded({key: values[counts > 0] for key, values in columns.items()}, 4))}


def _rounded(columns: dict[str, Floats], digits: int) -> dict[str, np.ndarray]:
    return {key: values.round(digits) for key, values in columns.items()}


def _rows(columns: dict[str, np.ndarray]) -> list[dict[str, float]]:
    lists = (values.tolist() for values in columns.values())
    return [dict(zip(columns, row, strict=True)) for row in zip(*lists, strict=True)]
