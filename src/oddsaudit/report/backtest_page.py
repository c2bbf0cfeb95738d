"""The outline of a backtest's report."""

from collections.abc import Sequence
from functools import partial

from oddsaudit.analyses.money.strategies import BacktestStudy, ValueStrategy
from oddsaudit.options.edges import BacktestOptions
from oddsaudit.records import Answer
from oddsaudit.report import edge_tables
from oddsaudit.report.chart import Chart
from oddsaudit.report.command import repeat
from oddsaudit.report.outline import TONES, Opening, Page, Panel, Question, each
from oddsaudit.report.plots import intervals
from oddsaudit.report.sections.backtests import bankroll
from oddsaudit.report.sections.provenance import input_question
from oddsaudit.report.table import Column, Table
from oddsaudit.report.vega_layers import X_TICKS, data, date_axis, number, realised_and_expected
from oddsaudit.report.words import edges
from oddsaudit.report.words import strategies as words
from oddsaudit.report.words.numbers import counted


def backtest_page(study: BacktestStudy, summary: Sequence[Answer]) -> Page:
    best = study.strategies[0]
    played = [(words.label(one), one) for one in study.strategies if one.bets]
    opening = Opening(
        subject=f"Backtest of {best.belief} on {counted(study.events, 'event')}",
        tone=TONES[study.verdict.edge],
        headline=words.headline(study),
        detail=words.reason(study),
        caveats=list(words.caveats(study)),
        facts={
            "Bets": f"{best.bets:,}",
            "Yield": edges.signed(best.yield_.value),
            "Tried": f"{study.tried:,}",
        },
    )
    apart = {"": partial(_arbitrage, study)} if study.arbitrage else {}
    return Page(
        opening=opening,
        summary=summary,
        questions=[
            Question("strategies", "Which strategy did best?", {"": partial(_strategies, study)}),
            Question("bankroll", "How did the money go?", each(played, _money)),
            Question("where", "Where was the profit, and has it faded?", each(played, _groups)),
            Question("arbitrage", "How much was arbitrage?", apart),
            input_question(study.input, study.events),
        ],
        command=repeat("backtest", study.input, BacktestOptions, vars(study.settings)),
        input=study.input,
        only_label=played[0][0] if len(study.strategies) == len(played) == 1 else None,
    )


def _strategies(study: BacktestStudy) -> Panel:
    table = edge_tables.strategies(study)
    rows = [
        row | {"label": words.label(one)}
        for row, one in zip(map(dict, table.rows), study.strategies, strict=True)
    ]
    labelled = Table(
        name="yields", title="Yields", columns=[Column("label", "Strategy"), *table.columns], rows=rows
    )
    chart = intervals(labelled, "label", ["yield_", "expected_yield", "closing_value"], axis="Yield")
    return Panel([words.reason(study)], [chart], [table])


def _money(played: ValueStrategy) -> Panel:
    charts = [_profit(played), *([bankroll(played.kelly)] if played.kelly else [])]
    return Panel(
        [words.money(played), f"Did the bets beat the closing price? {words.closing(played)}"], charts
    )


def _groups(played: ValueStrategy) -> Panel:
    tables = {column: edge_tables.slices(column, rows) for column, rows in played.groups.items()}
    charts = [
        intervals(table, "name", ["yield_", "closing_value"], axis="Yield", name=f"yield-{table.name}")
        for table in tables.values()
    ]
    folded = {f"The figures by {column}": [table] for column, table in tables.items()}
    return Panel([f"Has it faded? {words.fading(played)}"], charts, folded=folded)


def _arbitrage(study: BacktestStudy) -> Panel:
    answer = (
        "Where a book sums to less than 1, backing every outcome wins whatever one believes. Such odds are often "
        "errors, or never stood together, so these bets count in no figure above."
    )
    return Panel([answer], tables=[edge_tables.arbitrage(study.arbitrage)])


def _profit(played: ValueStrategy) -> Chart:
    curve = played.progress
    dates = [""] * len(curve.bets) if curve.date is None else curve.date.astype(str).tolist()
    columns = curve.bets.tolist(), dates, curve.profit.tolist(), curve.expected_profit.tolist()
    rows = [
        dict(zip(("bets", "date", "real", "hoped"), row, strict=True)) for row in zip(*columns, strict=True)
    ]
    x = number("bets", "Bets settled", axis={"tickCount": X_TICKS, "tickMinStep": 1}, scale={"nice": False})
    if curve.date is not None:
        x = date_axis("date", {"tickCount": X_TICKS})
    y = number("real", "Profit, in units")
    tips = [number("bets", "Bets", format=","), number("real", "Profit", format="+,.1f")]
    layers = realised_and_expected(x, y, "hoped", tips)
    plot = {"data": data(rows), "height": 260, "layer": layers}
    return Chart(name="profit", title="Profit at one unit a bet", plot=plot)
