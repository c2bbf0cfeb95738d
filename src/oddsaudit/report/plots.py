"""The chart that most sections use: a table's estimates, with their intervals."""

import math
import textwrap
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any, Literal

from oddsaudit.records import Estimate
from oddsaudit.report import theme
from oddsaudit.report.chart import Chart, Spec
from oddsaudit.report.table import Column, Row, Table
from oddsaudit.report.vega_layers import X_TICKS, category, data, guide, layer, number, target

Layout = Literal["down", "across", "joined"]

MOST_LABELS = 100
_MOST_LETTERS = 10_000  # in all the labels of a chart, which are never cut
_TALL = 20  # rows, past which the foot of a chart is out of sight
_BESIDE = 20  # letters: longer labels stand above their points, as the side of a phone has no room for them
_LINE, _LINE_HEIGHT = 40, 15  # letters and pixels
_RETURN_TICKS = (-1, -0.5, -0.2, -0.1, 0, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 100)
_IN_ORDER = {"field": "order", "op": "min"}


def intervals(
    table: Table,
    label: str,
    values: Sequence[str],
    *,
    axis: str,
    name: str = "",
    title: str = "",
    note: str = "",
    split: str | None = None,
    line: str | None = None,
    reference: float | None = 0.0,
    layout: Layout = "down",
    half: bool = False,
    stretched: bool = False,
) -> Chart:
    """The columns `values` of a table as points with intervals, against the column `label`.

    Each of `values` is a series; or there is one, and each text in the column `split` is a series. Labels run
    down the side, or across the foot, where the points may be joined. The column `line` is drawn as a line.
    A `stretched` scale, for returns, is finer near 0.
    """
    columns = {column.key: column for column in (*table.columns, *table.filled)}
    drawn = [column for column in table.filled if column.key in values] or [columns[values[0]]]
    named = [columns[key] for key in (label, split, "n") if key in columns]
    rows, partial = _first(table.rows, label, split)
    points = [
        {**_point(row, named, column, split), "order": order} | ({"line": row[line]} if line else {})
        for order, row in enumerate(rows)
        for column in drawn
    ]
    tips = [category(f"tip{place}", column.title) for place, column in enumerate(named)]
    tips += [category("series", "Figure")] * (len(drawn) > 1)
    tips.append(category("text", drawn[0].title if len(drawn) == 1 else "Value"))
    points = points if _finite(point["value"] for point in points) else []
    domain, cut = _domain(points, reference)
    measure = _measure(axis, drawn[0], domain, layout)
    if stretched and domain[1] - domain[0] > 0.5:
        measure["scale"] |= {"type": "symlog", "constant": 0.1, "domain": [max(domain[0], -1.1), domain[1]]}
        ticks = [tick for tick in _RETURN_TICKS if domain[0] <= tick <= domain[1]]
        measure["axis"] |= {"values": ticks, "tickCount": 50, "labelOverlap": False}
        note += " The scale is stretched near 0."
    if layout == "down" and len(rows) > _TALL:
        measure["axis"]["orient"] = "top"
    above = layout == "down" and any(len(point["tip0"]) > _BESIDE for point in points)
    plot = _dots(points, _labels(points, named[0].title, layout, above=above), measure, tips, layout)
    if above:
        plot = _labelled_above(plot)
    if reference is not None:
        plot["layer"].insert(0, guide("x" if layout == "down" else "y", reference))
    notes = " ".join(filter(None, (note, "An interval that reaches the edge runs past it." * cut, partial)))
    return Chart(name=name or table.name, title=title or table.title, note=notes, plot=plot, half=half)


def _first(rows: Sequence[Row], label: str, split: str | None) -> tuple[list[Row], str]:
    """The rows that fit, and words to say so if those are not all."""
    first = list(dict.fromkeys(row[label] for row in rows))[:MOST_LABELS]
    letters = accumulate(map(len, first), initial=0)
    labels = {text for text, before in zip(first, letters, strict=False) if before < _MOST_LETTERS}
    series = set(list(dict.fromkeys(row.get(split or "") for row in rows))[: len(theme.SERIES)])
    shown = [row for row in rows if row[label] in labels and row.get(split or "") in series]
    return shown, f"Only the first {len(shown):,} of {len(rows):,} are drawn." * (len(shown) < len(rows))


def _point(row: Row, named: Sequence[Column], column: Column, split: str | None) -> dict[str, Any]:
    cell = row.get(column.key)
    if not isinstance(cell, Estimate):
        cell = Estimate(math.nan if cell is None else cell, math.nan, math.nan)
    tips = {f"tip{place}": other.text(row) for place, other in enumerate(named)}
    return {**tips, "series": tips["tip1"] if split else column.title, "text": column.text(row), **vars(cell)}


def _domain(points: Sequence[Row], reference: float | None) -> tuple[list[float], bool]:
    """Room for every point, but not for an interval so wide that it would flatten the rest."""
    values = _finite(point.get(key) for point in points for key in ("value", "line"))
    values = values + _finite([reference]) or [0.0]
    ends = _finite(point[end] for point in points for end in ("low", "high")) + values
    widths = sorted(_finite(point["high"] - point["low"] for point in points)) or [0.0]
    reach = max((max(values) - min(values)) / 2, 3 * widths[len(widths) // 2])
    low, high = max(min(ends), min(values) - reach), min(max(ends), max(values) + reach)
    margin = 0.05 * (high - low) or 0.05 * abs(high) or 0.01
    return [low - margin, high + margin], bool(min(ends) < low - margin or max(ends) > high + margin)


def _measure(title: str, column: Column, domain: list[float], layout: Layout) -> Spec:
    axis: Spec = {"tickCount": X_TICKS if layout == "down" else 6, "labelSeparation": 8, "labelOverlap": True}
    axis["grid"] = True  # the reference line's layer would turn it off
    if column.format and column.format.axis:
        axis["format"] = column.format.axis
    return number(
        "value", title, scale={"domain": domain, "clamp": True, "nice": False, "zero": False}, axis=axis
    )


def _labels(points: Sequence[Row], title: str, layout: Layout, *, above: bool) -> Spec:
    labels = {point["tip0"] for point in points}
    if above:
        return category("tip0", axis=None, sort=_IN_ORDER)
    if layout == "down":
        axis = {"labelLimit": 0, "labelColor": theme.INK, "grid": len(labels) > 8, "gridOpacity": 0.6}
        return category("tip0", axis=axis, sort=_IN_ORDER)
    # Labels slant once they would touch. The expression holds only a number.
    tight = f"width < {7 * len(labels) * (max(map(len, labels), default=0) + 1)}"
    axis = {
        "labelAngle": {"expr": f"{tight} ? -50 : 0"},
        "labelAlign": {"expr": f"{tight} ? 'right' : 'center'"},
        "labelBaseline": {"expr": f"{tight} ? 'middle' : 'top'"},
        "labelOverlap": len(labels) > 16,
        "labelLimit": 0,
    }
    return category("tip0", title, axis=axis, sort=_IN_ORDER)


def _dots(points: Sequence[Row], place: Spec, measure: Spec, tips: list[Spec], layout: Layout) -> Spec:
    along, up = ("y", "x") if layout == "down" else ("x", "y")
    labels, series = (
        len({point["tip0"] for point in points}),
        list(dict.fromkeys(p["series"] for p in points)),
    )
    has_intervals = bool(_finite(point["low"] for point in points))
    shared: Spec = {along: place, up: measure}
    shapes: Spec = {}
    if len(series) > 1:
        shapes["shape"] = shared["color"] = _legend(series, layout)
        if has_intervals:
            shared[f"{along}Offset"] = category("series", scale={"domain": series, "paddingOuter": 0.6})
    layers = [layer("line", shared, strokeWidth=1.2, opacity=0.4, aria=False)] * (layout == "joined")
    if any("line" in point for point in points):
        trend = {along: place, up: {**measure, "field": "line"}}
        layers.append(layer("line", trend, color=theme.RED, strokeWidth=2, aria=False))
    if has_intervals:
        whiskers = {up: {**measure, "field": "low"}, f"{up}2": {"field": "high"}}
        layers.append(layer("rule", shared | whiskers, strokeWidth=2, opacity=0.7, aria=False))
    layers.append(layer("point", shared | shapes, filled=True, size=56, opacity=1, aria=False))
    layers.append(target({key: shared[key] for key in shared if key != "color"}, tips))
    pitch = 12 + 10 * len(series) + 10 * (labels <= 8)
    return {
        "data": data(points),
        "height": max(labels, 1) * pitch if layout == "down" else 260,
        "layer": layers,
    }


def _labelled_above(plot: Spec) -> Spec:
    """Each label whole, on as many lines as it needs. The rows grow to hold them."""
    firsts = {point["tip0"]: point for point in reversed(plot["data"]["values"])}
    for label, point in firsts.items():
        point["lines"] = textwrap.wrap(label, _LINE)
    pitch, room = plot["height"] / len(firsts), _LINE_HEIGHT * max(len(p["lines"]) for p in firsts.values())
    gap = room / (pitch + room)
    band = {"type": "band", "paddingInner": gap, "paddingOuter": gap / 2, "align": 1}
    place = category("tip0", axis=None, sort=_IN_ORDER, scale=band, bandPosition=0)
    words = {"y": place, "x": {"value": 0}, "text": category("lines")}
    rise = {"expr": f"{_LINE_HEIGHT} * (1 - length(datum.lines))"}
    labels = layer("text", words, align="left", baseline="bottom", lineHeight=_LINE_HEIGHT, dy=rise)
    layers = [{"transform": [{"filter": "isValid(datum.lines)"}], **labels}, *plot["layer"]]
    return {**plot, "height": round(len(firsts) * (pitch + room)), "layer": layers}


def _legend(series: list[str], layout: Layout) -> Spec:
    """At the foot of a chart that may stand beside another, so that the two line up."""
    columns = {"expr": f"width < {sum(7 * len(name) + 20 for name in series) - 100} ? 1 : {len(series)}"}
    legend = {"columns": columns, "orient": "top" if layout == "down" else "bottom"}
    return category("series", scale={"domain": series}, legend=legend)


def _finite(numbers: Iterable[float | None]) -> list[float]:
    return [value for value in numbers if value is not None and math.isfinite(value)]
