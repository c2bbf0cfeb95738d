"""The page of a betting record."""

import math
from collections.abc import Mapping, Sequence

from oddsaudit.analyses.record.course import Curve
from oddsaudit.analyses.record.groups import Group
from oddsaudit.analyses.record.judge import BettingRecord
from oddsaudit.options.bets import BetsOptions
from oddsaudit.records import Answer
from oddsaudit.report import theme
from oddsaudit.report.chart import Chart
from oddsaudit.report.command import repeat_record
from oddsaudit.report.formats import RETURN, clipped
from oddsaudit.report.outline import TONES, Opening, Page, Panel, Question, each
from oddsaudit.report.record import tables
from oddsaudit.report.sections.provenance import reading_tables
from oddsaudit.report.vega_layers import X_TICKS, category, data, date_axis, guide, layer, number, target
from oddsaudit.report.words import record as words
from oddsaudit.report.words.numbers import counted, listed

_MOST_DRAWN = 25  # groups


def record_page(record: BettingRecord, summary: Sequence[Answer], rng: object) -> Page:
    course, judged = record.course, not math.isnan(record.chance.pvalue)
    opening = Opening(
        subject="A betting record",
        tone=TONES[record.chance.significant if judged else None],
        headline=words.headline(record),
        reason=words.skill(record),
        money=words.free_bets(record),
        facts=tables.figures(record),
    )
    panels = {
        ("profit", "How did the profit come?"): course
        and Panel([words.path(course.curve), words.settlement(record)], [_profit(course.curve)]),
        ("luck", "How sure can I be?"): judged
        and Panel([words.evidence(record), words.scope(record)], tables=[tables.needed_table(record)]),
        ("closing", "Did I beat the closing line?"): words.closing(record)
        and Panel([words.closing(record)], tables=[tables.closing_table(record)]),
        ("spells", "Were my bad spells normal?"): course
        and Panel(
            [words.bad_spells(course, sure=not record.undecided)], tables=[tables.spells_table(course)]
        ),
        ("stakes", "Do my stakes fit my edge?"): record.staking
        and Panel([words.stakes(record)], tables=[tables.staking_table(record)]),
    }
    questions = [_question(*key, panel) for key, panel in panels.items() if isinstance(panel, Panel)]
    by_column = ((f"By {clipped(column)}", rows) for column, rows in record.groups.items())
    questions.append(Question("groups", "Where did I do best?", each(by_column, _groups)))
    questions.append(_question("data", "What was left out, and how is this repeated?", _data(record)))
    command = repeat_record(
        "bets", "audit_bets", record.input, BetsOptions, {**record.input.options, "rng": rng}
    )
    return Page(
        opening=opening, summary=summary[2:], questions=questions, command=command, input=record.input
    )


def _question(name: str, text: str, panel: Panel) -> Question:
    return Question(name, text, {"": lambda: panel})


def _profit(curve: Curve) -> Chart:
    series = {
        name: values.tolist() for name, values in vars(curve).items() if values is not None and name != "date"
    }
    if curve.date is not None:
        series["date"] = [
            day.replace("NaT", "") for day in curve.date.astype("datetime64[D]").astype(str).tolist()
        ]
    rows = [dict(zip(series, row, strict=True)) for row in zip(*series.values(), strict=True)]
    start = dict.fromkeys(series, 0) | ({"date": rows[0]["date"]} if "date" in series else {})
    x = number("bets", "Bets", axis={"tickCount": X_TICKS, "tickMinStep": 1}, scale={"nice": False})
    if "date" in series and all(series["date"]) and len(set(series["date"])) >= 10:
        x = date_axis("date", {"tickCount": X_TICKS})
    y = number("profit", "Profit")
    names = ["Your profit", "What luck gives", *["What the closing odds expected"] * ("closing" in series)]
    scale = {"domain": names, "range": [theme.BLUE, theme.SHADE, theme.RED][: len(names)]}

    def drawn(field: str, name: int) -> dict[str, object]:
        return {"x": x, "y": {**y, "field": field}, "color": {"datum": names[name], "scale": scale}}

    tips = [number("bets", "Bets", format=","), number("profit", "Profit", format="+,.2f")]
    tips += [category("day", "Date")] * ("date" in series)
    order = {"order": {"field": "bets", "type": "quantitative"}}
    layers = [layer("area", {**drawn("low", 1), "y2": {"field": "high"}}, opacity=0.35), guide("y", 0)]
    if "closing" in series:
        layers.append(layer("line", drawn("closing", 2) | order, strokeDash=[6, 3], strokeWidth=1.5))
    layers += [layer("line", drawn("profit", 0) | order, strokeJoin="round"), target({"x": x, "y": y}, tips)]
    points = ({**row, "day": row.get("date", "")} for row in (start, *rows))
    return Chart(
        name="profit",
        title="Profit over time",
        note="At any one point, a bettor with no edge is within the band 19 times in 20. Leaving it for a while is "
        "common. Free bets are left out.",
        plot={"data": data(points), "height": 280, "layer": layers},
    )


def _groups(groups: Mapping[str, Group]) -> Panel:
    found = [clipped(name, 40) for name, group in groups.items() if group.significant]
    answer = (
        f"More profit than luck explains: {listed(found)}." if found else "No profit here is beyond luck."
    )
    return Panel(
        [answer], [_yields(groups)] if len(groups) <= _MOST_DRAWN else [], [tables.group_table(groups)]
    )


def _yields(groups: Mapping[str, Group]) -> Chart:
    rows = [
        {"group": name, "n": group.n, "text": RETURN(group.yield_), **vars(group.yield_)}
        for name, group in groups.items()
    ]
    x = number(
        "value",
        "Yield",
        axis={"format": "~%", "tickCount": X_TICKS},
        scale={"domain": _span(groups), "clamp": True},
    )
    y, tips = (
        category("group"),
        [category("group", "Group"), number("n", "Bets", format=","), category("text", "Yield")],
    )
    layers = [
        guide("x", 0),
        layer("rule", {"x": {**x, "field": "low"}, "x2": {"field": "high"}, "y": y}),
        layer("circle", {"x": x, "y": y}, size=60, opacity=1),
        target({"x": x, "y": y}, tips),
    ]
    plot = {"data": data(rows), "height": 30 * len(rows), "layer": layers}
    return Chart(name="yields", title="Yield, with its 95% interval", plot=plot)


def _span(groups: Mapping[str, Group]) -> list[float]:
    """A few longshots have an interval that would flatten the rest."""
    ends = [end for group in groups.values() for end in vars(group.yield_).values() if math.isfinite(end)]
    best = max(group.yield_.value for group in groups.values())
    return [min(*ends, 0.0), max(min(max(ends), 1.0), best, 0.0)]


def _data(record: BettingRecord) -> Panel:
    origin = record.input
    read = f" from {counted(len(origin.files), 'file')}" * bool(origin.files)
    answer = f"The record has {counted(record.n, 'bet')}{read}." + " No row was left out." * (
        not origin.dropped
    )
    return Panel([answer], tables=reading_tables(origin))
