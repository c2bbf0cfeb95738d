"""How has the evidence grown?"""

import math
from collections.abc import Sequence

from oddsaudit.analyses.evidence import EvidencePoint, Watch
from oddsaudit.analyses.study import Study
from oddsaudit.report import theme
from oddsaudit.report.chart import Chart
from oddsaudit.report.outline import Panel, Question
from oddsaudit.report.vega_layers import X_TICKS, category, data, date_axis, guide, layer, number, target
from oddsaudit.report.words.evidence import amount, standing
from oddsaudit.report.words.terms import PRICES, Terms, terms_of
from oddsaudit.stats.uncertainty.evidence import THRESHOLD

_LOWEST, _HIGHEST = 1e-4, 1e6


def question(study: Study) -> Question:
    """Without dates the path follows the order of the rows, which only a user who is watching vouches for."""
    watch = study.evidence
    shown = watch is not None and (study.settings.monitor or watch.path[-1].date is not None)
    panels = {"": lambda: _panel(study, watch)} if watch and shown else {}
    return Question("evidence", "How has the evidence grown?", panels)


def _panel(study: Study, watch: Watch) -> Panel:
    use = (
        "The verdict rests on it."
        if study.settings.monitor
        else "The verdict above is for a single look. If you audit these data again as they grow, use --monitor."
    )
    charts = [evidence_chart(watch.path, terms_of(study))] if len(watch.path) > 1 else []
    return Panel([standing(watch, terms_of(study)), use], charts)


def evidence_chart(path: Sequence[EvidencePoint], terms: Terms = PRICES) -> Chart:
    dated = path[0].date is not None
    rows = [
        {
            "x": point.date or point.events,
            "y": min(max(point.evidence, _LOWEST), _HIGHEST),
            "when": point.date or "",
            "events": f"{point.events:,}",
            "text": amount(point.evidence),
        }
        for point in path
    ]
    heights = [point.evidence for point in path]
    low, high = max(min(*heights, 0.5), _LOWEST), min(max(*heights, 2 * THRESHOLD), _HIGHEST)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    scale = {"type": "log", "domain": [10.0 ** powers[0], 10.0 ** powers[-1]]}
    y = number(
        "y", "Evidence", scale=scale, axis={"values": [10.0**power for power in powers], "format": ",~f"}
    )
    axis = {"tickCount": X_TICKS, "grid": False}
    x = date_axis("x", axis) if dated else number("x", "Events, in the order of the rows", axis=axis)
    tips = [category("when", "Date")] * dated + [category("events", "Events"), category("text", "Evidence")]
    words = {
        "x": {"value": 4},
        "y": {"datum": THRESHOLD},
        "text": {"value": f"{THRESHOLD:g}: significant at 5%"},
    }
    layers = [
        layer("line", {"x": x, "y": y}, strokeWidth=2, aria=False),
        guide("y", THRESHOLD),
        {"data": data([{}])} | layer("text", words, align="left", dy=-8, color=theme.MUTED),
        target({"x": x, "y": y}, tips),
    ]
    cut = " The line is cut off at the edge." * (min(heights) < _LOWEST or max(heights) > _HIGHEST)
    return Chart(
        name="evidence",
        title=f"The evidence against the {terms.prices}",
        note=f"Against right {terms.prices} it tends to fall. Each step on the scale is tenfold.{cut}",
        plot={"data": data(rows), "height": 220, "layer": layers},
    )
