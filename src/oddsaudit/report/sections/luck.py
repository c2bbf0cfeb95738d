"""How much of the score was luck?"""

import math

from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.analyses.study import Study
from oddsaudit.report import theme
from oddsaudit.report.chart import Chart
from oddsaudit.report.formats import SCORE, SHARE
from oddsaudit.report.outline import Panel, Question
from oddsaudit.report.sections.common import by_source
from oddsaudit.report.table import Column, Table
from oddsaudit.report.vega_layers import X_TICKS, category, data, layer, number
from oddsaudit.report.words.numbers import SCORE_NAMES, capital
from oddsaudit.report.words.terms import terms_of

_COLUMNS = [
    Column("kind", "Score"),
    Column("observed", "Real", SCORE),
    Column("expected", "Expected", SCORE),
    Column("null_sd", "Luck (sd)", SCORE),
    Column("percentile", "Histories that scored better", SHARE),
]


def question(study: Study) -> Question:
    return Question("luck", "How much of the score was luck?", by_source(study, _panel))


def _panel(study: Study, source: SourceResult) -> Panel:
    name, prices = source.main_score, terms_of(source).prices
    score, luck = source.scores[name], source.luck[name]
    rows = [
        {"kind": capital(SCORE_NAMES[kind]), **vars(source.scores[kind]), **vars(replayed)}
        for kind, replayed in source.luck.items()
    ]
    table = Table(
        name="luck",
        title="Real and expected scores",
        columns=_COLUMNS,
        rows=rows,
        note="A score under its expectation means that the likelier outcomes happened even more often than "
        f"stated. It does not mean that the {prices} are better.",
    )
    answer = (
        f"If the {prices} were right, the {SCORE_NAMES[name]} would be {SCORE(score.expected)}, give or take "
        f"{SCORE(score.null_sd)}. The real one was {SCORE(score.value)}, and {SHARE(luck.percentile)} of the "
        f"histories that these {prices} could have produced score better."
    )
    how = (
        f"{study.settings.n_resamples:,} histories, each with one result drawn for every event."
        if luck.method == "replay"
        else "The sample is large, so the distribution is drawn from its exact mean and spread."
    )
    return Panel(
        [answer],
        [_histogram(source, f"{how} This is a description: the verdict has its own tests.")],
        [table],
    )


def _histogram(source: SourceResult, note: str) -> Chart:
    name = source.main_score
    luck, real = source.luck[name], source.luck[name].observed
    centres = luck.centres.tolist()
    half = 0.45 * (centres[1] - centres[0])
    bars = [
        {"x": centre - half, "x1": centre + half, "share": share, "text": SCORE(centre)}
        for centre, share in zip(centres, luck.shares.tolist(), strict=True)
    ]
    axis = {"tickCount": X_TICKS, "grid": False, "labelFlush": False}
    title = f"{capital(SCORE_NAMES[name])} (lower is better)"
    x = number("x", title, scale={"zero": False, "padding": 16, "nice": False}, axis=axis)
    y = number("share", "Share of histories", axis={"format": "~%", "tickCount": 4})
    tips = [category("text", "Score"), number("share", "Share of histories", format=".1%")]
    shape = {"x": x, "x2": {"field": "x1"}, "y": y, "y2": {"datum": 0}, "tooltip": tips}
    layers = [layer("rect", shape, color=theme.SHADE, aria=False)]
    if math.isfinite(real):
        mark = {"data": data([{"x": real, "text": f"Real: {SCORE(real)}"}])}
        align = "right" if real > centres[len(centres) // 2] else "left"
        words = {"x": x, "y": {"value": -8}, "text": category("text")}
        layers.append(mark | layer("rule", {"x": x}, color=theme.RED, strokeWidth=2.5))
        layers.append(
            mark | layer("text", words, align=align, color=theme.RED, fontWeight="bold", fontSize=13)
        )
    plot = {"data": data(bars), "height": 200, "layer": layers}
    return Chart(
        name="luck",
        title=f"The scores that right {terms_of(source).prices} would have had",
        note=note,
        plot=plot,
    )
