"""What could this sample have missed?"""

import math

from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.analyses.study import Study
from oddsaudit.report import theme
from oddsaudit.report.chart import Chart
from oddsaudit.report.formats import COUNT, POINTS, RATIO, SHARE
from oddsaudit.report.outline import Panel, Question
from oddsaudit.report.sections.common import by_source
from oddsaudit.report.table import Column, Table
from oddsaudit.report.vega_layers import category, data, layer, number
from oddsaudit.report.words.numbers import capital
from oddsaudit.report.words.terms import terms_of


def question(study: Study) -> Question:
    panels = by_source(study, _panel, lambda source: source.power, needs_results=False)
    return Question("power", "What could this sample have missed?", panels)


def _panel(study: Study, source: SourceResult) -> Panel:
    assert source.power is not None
    if side := source.power.side:
        columns = [
            Column("gap", "One side is off by, points", POINTS),
            Column("events", "Events needed", COUNT),
        ]
        table = Table(
            name="power",
            title="Events needed to catch a bias",
            columns=columns,
            rows=list(map(vars, side.needs)),
        )
        return Panel([source.power.text], tables=[table])
    needs, terms = source.power.needs, terms_of(source)
    hidden = " Where it is infinite, some way of removing the margin would explain that bias at any size."
    table = Table(
        name="power",
        title="Events needed to catch a bias",
        columns=[
            Column("slope", "True logit slope", RATIO),
            Column("ten_percent_wins", f"10% {terms.prices} then {terms.win}", SHARE),
            Column("events", f"{capital(terms.unit)}s needed", COUNT),
        ],
        rows=list(map(vars, needs)),
        note=f"For an 80% chance, with {terms.prices} like these."
        + hidden * bool(source.margins and any(math.isinf(n.events) for n in needs)),
    )
    rows = [
        {
            "wins": f"10% is really {SHARE(need.ten_percent_wins)}",
            "events": need.events,
            "text": COUNT(need.events),
        }
        for need in needs
        if 0 < need.events < math.inf
    ]
    return Panel([source.power.text], [_chart(rows, source.n)], [table])


def _chart(rows: list[dict[str, object]], events: int) -> Chart:
    axis = {"format": "~s", "tickCount": 4, "labelOverlap": True}
    x = number("events", "Events, on a log scale", scale={"type": "log", "padding": 12}, axis=axis)
    tips = [category("wins", "Bias"), category("text", "Events needed")]
    needed = {"x": x, "y": category("wins", axis={"labelColor": theme.INK}), "tooltip": tips}
    sample = {"data": data([{"events": events, "text": "This sample"}])}
    words = {"x": x, "y": {"value": -8}, "text": category("text")}
    layers = [
        sample | layer("rule", {"x": x}, color=theme.RED, strokeWidth=2),
        sample | layer("text", words, color=theme.RED, fontWeight="bold"),
        layer("point", needed, filled=True, size=80, opacity=1),
    ]
    return Chart(
        name="power",
        title="Smaller biases need far more events",
        note="A bias whose point lies to the right of the line could well have gone unseen.",
        plot={"data": data(rows), "height": 28 * len(rows), "layer": layers},
    )
