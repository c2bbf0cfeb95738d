"""The outline of the report on a search of systems, or on a test of one."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from oddsaudit.analyses.systems.results import Luck, SystemsStudy
from oddsaudit.options.edges import SystemsOptions
from oddsaudit.records import Answer
from oddsaudit.report import edge_tables, theme
from oddsaudit.report.chart import Chart
from oddsaudit.report.command import repeat
from oddsaudit.report.outline import TONES, Opening, Page, Panel, Question
from oddsaudit.report.plots import intervals
from oddsaudit.report.sections.provenance import input_question
from oddsaudit.report.table import Column, Table
from oddsaudit.report.vega_layers import X_TICKS, category, data, layer, number
from oddsaudit.report.words import edges
from oddsaudit.report.words import systems as words
from oddsaudit.report.words.numbers import counted, listed


def systems_page(study: SystemsStudy, summary: Sequence[Answer]) -> Page:
    own = bool(study.settings.rule)
    opening = Opening(
        subject=f"{'A system' if own else 'Systems'} at {study.at}, on {counted(study.events, 'event')}",
        tone=TONES[study.verdict.edge],
        headline=edges.HEADLINES[study.verdict.edge],
        detail=words.reason(study),
        caveats=list(words.caveats(study)),
        facts={"Events": f"{study.events:,}", "Rules tried": f"{study.tried:,}"},
    )
    sections = [
        ("rules", "How did your rule do?" if own else "Which rules did best?", _rules, study.systems),
        ("luck", "How good does luck's best rule look?", _luck, study.luck),
        ("holdout", "Did the search's picks hold up later?", _holdout, study.holdout),
        ("test", "How do I test a rule on new data?", _commands, study.systems),
    ]
    questions = [
        Question(name, text, {"": partial(panel, study)}) for name, text, panel, has in sections if has
    ]
    return Page(
        opening=opening,
        summary=summary,
        questions=[*questions, input_question(study.input, study.events)],
        command=repeat("systems", study.input, SystemsOptions, vars(study.settings)),
        input=study.input,
    )


def _rules(study: SystemsStudy) -> Panel:
    table = edge_tables.systems(study)
    scope = (
        f"The search tried {counted(study.tried, 'rule')} on {listed(study.features, 20)}, alone and in pairs or "
        "threes. Rules that are mostly the same bets are folded into the best of them."
    )
    move = "The move is the change in the odds since the earlier price: below 0, they shortened."
    chart = intervals(
        table, "rule", ["yield_", "expected_yield"], axis="Yield", title="Yields, and what to expect"
    )
    answer = [scope * (not study.settings.rule), move * ("move" in study.features)]
    return Panel([words.expectation(study) if study.systems[0].bets else "", *answer], [chart], [table])


def _luck(study: SystemsStudy) -> Panel:
    assert study.luck
    answer = (
        f"The whole search was replayed {len(study.luck.yields)} times with no edge anywhere. The best rule "
        f"looked as good as the real one in {round(study.luck.as_good * len(study.luck.yields))} of them. "
        "The adjusted p, which sets the verdict, is a cautious upper limit on that chance, so it is usually higher."
    )
    return Panel([answer], [_histogram(study.luck, study.systems[0].yield_.value)])


def _histogram(luck: Luck, real: float) -> Chart:
    counts, ends = np.histogram(luck.yields, 20)
    shares, lows, highs = (counts / counts.sum()).tolist(), ends[:-1].tolist(), ends[1:].tolist()
    bars = [
        {"x": low, "x1": high, "share": share} for low, high, share in zip(lows, highs, shares, strict=True)
    ]
    axis = {"tickCount": X_TICKS, "grid": False, "format": "~%"}
    x = number("x", "Yield", scale={"zero": True, "padding": 16, "nice": False}, axis=axis)
    y = number("share", "Share of replays", axis={"format": "~%", "tickCount": 4})
    tips = [number("x", "Yield from", format=".1%"), number("share", "Share of replays", format=".1%")]
    mark = {"data": data([{"x": real, "text": f"The best real rule: {edges.signed(real)}"}])}
    label = {"x": x, "y": {"value": -8}, "text": category("text")}
    layers = [
        layer(
            "rect",
            {"x": x, "x2": {"field": "x1"}, "y": y, "y2": {"datum": 0}, "tooltip": tips},
            color=theme.SHADE,
        ),
        mark | layer("rule", {"x": x}, color=theme.RED, strokeWidth=2.5),
        mark | layer("text", label, align="right", color=theme.RED, fontWeight="bold", fontSize=13),
    ]
    return Chart(
        name="best-by-luck",
        title="The best rule against the best that luck gives",
        note="Rules differ in size and odds, so each replay's best rule is shown as the yield that the real best "
        "rule would need to look as good.",
        plot={"data": data(bars), "height": 200, "layer": layers},
    )


def _holdout(study: SystemsStudy) -> Panel:
    table = edge_tables.holdouts(study)
    chart = intervals(table, "rule", ["yield_before", "yield_"], axis="Yield", title="When picked, and later")
    return Panel([words.held_up(study)], [chart], [table])


def _commands(study: SystemsStudy) -> Panel:
    answer = (
        f"Put matches that this search has not seen in place of {words.NEW_DATA}. If you test several rules on "
        "them, say how many with --tried."
    )
    columns = [Column("rule", "Rule"), Column("command", "Command")]
    return Panel(
        [answer],
        tables=[
            Table(name="commands", title="Commands", columns=columns, rows=list(map(vars, study.systems)))
        ],
    )
