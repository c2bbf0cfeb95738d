"""The pieces that chart specifications are made of."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from oddsaudit.report import theme
from oddsaudit.report.chart import Spec

X_TICKS = {"expr": "max(3, width / 120)"}


def data(rows: Iterable[Mapping[str, Any]]) -> Spec:
    """Inline data, to seven digits. A number that is not finite is left undrawn."""
    return {"values": [{key: _short(cell) for key, cell in row.items()} for row in rows]}


def number(field: str, title: str | None = None, **more: Any) -> Spec:
    return {"field": field, "type": "quantitative", "title": title, **more}


def category(field: str, title: str | None = None, **more: Any) -> Spec:
    """Categories keep the order of the data."""
    return {"field": field, "type": "nominal", "title": title, "sort": None, **more}


def date_axis(field: str, axis: Spec) -> Spec:
    return {"field": field, "type": "temporal", "title": None, "scale": {"type": "utc"}, "axis": axis}


def layer(mark: str, encoding: Spec, **style: Any) -> Spec:
    return {"mark": {"type": mark, **style}, "encoding": encoding}


def target(place: Spec, tips: list[Spec], size: int = 500) -> Spec:
    """Unseen points that carry the tooltips, and are large enough for a finger."""
    return layer("circle", {**place, "tooltip": tips}, size=size, opacity=0, clip=True)


def guide(channel: str, value: float) -> Spec:
    """A dashed line at the value that right prices would give."""
    rule = layer("rule", {channel: {"datum": value}}, color=theme.MUTED, strokeDash=[4, 3], aria=False)
    return {"data": {"values": [{}]}, **rule}


def realised_and_expected(x: Spec, y: Spec, expected: str, tips: list[Spec]) -> list[Spec]:
    """A course over time, beside the one that a belief expected, which is in the field `expected`."""
    real = {"x": x, "y": y, "color": {"datum": "Realised", "scale": {"range": [theme.BLUE, theme.RED]}}}
    hoped = {"x": x, "y": {**y, "field": expected}, "color": {"datum": "What the belief expected"}}
    return [
        guide("y", 0),
        layer("line", real, strokeJoin="round"),
        layer("line", hoped, strokeDash=[6, 3], strokeWidth=1.5),
        target({"x": x, "y": y}, tips),
    ]


def _short(cell: Any) -> Any:
    if not isinstance(cell, float):
        return cell
    return float(f"{cell:.7g}") if math.isfinite(cell) else None
