"""Who wins, takers or makers, and at which prices?"""

from collections.abc import Sequence

from oddsaudit.analyses.money.trades import Buyers, TradeStudy
from oddsaudit.analyses.study import Study
from oddsaudit.report.chart import Chart
from oddsaudit.report.formats import COUNT, RETURN, SHARE
from oddsaudit.report.outline import Panel, Question, Statement
from oddsaudit.report.plots import intervals
from oddsaudit.report.sections.common import GROUP, UNADJUSTED, found, statement
from oddsaudit.report.table import Column, Table
from oddsaudit.report.words.numbers import counted, price_range
from oddsaudit.report.words.trades import BUYERS, trades_left_out

_ROLES: list[Buyers] = ["takers", "makers"]
_WHO = Column("buyers", "Who")
_FIGURES = [
    Column("trades", "Trades", COUNT),
    Column("contracts", "Contracts", COUNT),
    Column("mean_price", "Mean price", SHARE),
    Column("frequency", "Won", SHARE),
    Column("profit", "Profit", COUNT),
    Column("return_", "Return", RETURN),
    Column("return_after_fees", "After fees", RETURN),
]


def question(study: Study) -> Question:
    trades = study.trades
    panels = {"": lambda: _panel(study, trades)} if trades else {}
    return Question("trades", "Who wins, takers or makers?", panels)


def _panel(study: Study, trades: TradeStudy) -> Panel:
    rows = [{"buyers": BUYERS[kind], **vars(position)} for kind, position in trades.buyers.items()]
    totals = Table(name="trades", title="What each kind of buyer made", columns=[_WHO, *_FIGURES], rows=rows)
    roles = _by_price(trades, "trades-roles", "Takers and makers, by the price paid", _ROLES)
    sides = _by_price(trades, "trades-sides", "Yes and No, by the price paid", ["yes", "no"])
    crossed: list[Buyers] = ["takers_yes", "takers_no", "makers_yes", "makers_no"]
    folded = {
        "The figures by price": [
            _by_price(trades, "trades-calibration", "All contracts, by the price paid", ["all"]),
            roles,
            sides,
            _by_price(trades, "trades-roles-sides", "Each role on each side, by the price paid", crossed),
        ]
    }
    if trades.groups:
        rows = [
            {"column": each.column, "group": each.group, "buyers": BUYERS[kind], **vars(getattr(each, kind))}
            for each in trades.groups
            for kind in _ROLES
        ]
        columns = [Column("column", "By"), GROUP, _WHO, *_FIGURES]
        folded["By group"] = [
            Table(name="trades-groups", title="Takers and makers, by group", columns=columns, rows=rows)
        ]
    tests = map(statement, found(study, "takers", "yes_buyers", "traded_band"))
    subset = (
        f"The tests rest on the {counted(trades.tested_markets, 'market')} that cannot have been picked by their "
        "outcome. The tables hold every market."
    ) * (trades.tested_markets < trades.markets)
    answer: list[str | Statement] = [trades.text, *tests, subset, trades_left_out(trades)]
    return Panel(
        answer, [_chart(roles), _chart(sides)], [totals], folded, [trades.caveat] if trades.caveat else []
    )


def _by_price(trades: TradeStudy, name: str, title: str, kinds: Sequence[Buyers]) -> Table:
    bands = sorted(
        ((band, kind) for kind in kinds for band in trades.bands[kind]), key=lambda pair: pair[0].from_
    )
    rows = [
        {"band": price_range(band.from_, band.to), "buyers": BUYERS[kind], **vars(band)}
        for band, kind in bands
    ]
    return Table(name=name, title=title, columns=[Column("band", "Price paid"), _WHO, *_FIGURES], rows=rows)


def _chart(table: Table) -> Chart:
    axis = "Return, before fees"
    return intervals(
        table, "band", ["return_"], axis=axis, split="buyers", note=UNADJUSTED, half=True, stretched=True
    )
