"""Trades as Kalshi and Polymarket's chain record them, rewritten inside the engine under plain names."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from oddsaudit.inputs.history.columns import Request
from oddsaudit.inputs.history.engine import DuckDB, Engine, Kind
from oddsaudit.inputs.layouts import kalshi, polymarket
from oddsaudit.inputs.names import name_key
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.values.dates import read_seconds
from oddsaudit.inputs.values.numbers import checked, numbers

_EXCHANGES = (
    "0x4bfb41d5b3570defd03c39a9a4d8de6bd8b8982e",
    "0xc5d563a36ae78145c45a50134d48a1215220f80a",
    "0xe111180000d2663c0091e4f400237545b87b996b",
    "0xe2222d279d744050d28e00520010520000310f59",
)
_BLOCKS = 1000
"""A block's time is interpolated within a run of this many."""


class Cells:
    """SQL for the history's columns by any spelling of their names."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._known: dict[str, tuple[str, Kind]] = {
            name_key(name): (f"c{at}", kind) for at, (name, kind) in enumerate(engine.columns())
        }

    def has(self, name: str) -> bool:
        return name_key(name) in self._known

    def raw(self, *names: str) -> str:
        return next((self._known[name_key(name)][0] for name in names if self.has(name)), "null")

    def text(self, *names: str) -> str:
        """The first of these that is filled in."""
        return _first(
            [f"nullif(cast({self.raw(name)} as string), '')" for name in names if self.has(name)], "string"
        )

    def number(self, *names: str) -> str:
        """The same, with -1 for text that is no number, so that it is refused."""
        return _first(
            [self._number(*self._known[name_key(name)]) for name in names if self.has(name)], "double"
        )

    def seconds(self, name: str) -> str:
        if not self.has(name):
            return "cast(null as double)"
        column, kind = self._known[name_key(name)]
        if kind not in self.engine.microseconds:
            return f"cast({column} as double)"
        parsed = f"{self.engine.microseconds[kind].format(column)} / 1e6"
        return f"coalesce(try_cast({column} as double), {parsed})" if kind == "text" else parsed

    def some(self, condition: str, among: str = "true") -> bool:
        """Whether it holds for any of the first rows."""
        head = f"select * from {{history}} where {among} limit 2000"
        return bool(
            self.engine.query(f"select count(*) as n from ({head}) as head where {condition}")["n"][0]
        )

    def _number(self, column: str, kind: Kind) -> str:
        if kind == "text":
            return f"coalesce(try_cast({column} as double), case when trim({column}) <> '' then -1 end)"
        return f"round(cast({column} as double), 7)" if kind == "single" else f"cast({column} as double)"


def _first(choices: Sequence[str], type_: str) -> str:
    return f"coalesce({', '.join(choices)})" if choices else f"cast(null as {type_})"


def _kalshi(cells: Cells) -> str | None:
    """Prices were whole cents until March 2026, and then dollars. A folder may hold both."""
    cents, other = cells.number("yes_price"), cells.number("no_price")
    if cells.some(f"{cents} > 0 and {cents} < 1"):
        return None  # someone has converted them
    # A much-copied collector stored 29, 57 and 58 cents one low, so that the two prices sum to 99.
    cents = f"case when {cents} + {other} = 99 and {cents} in (28, 56, 57) then {cents} + 1 else {cents} end"
    cells.engine.rewrite(f"""
        select {cells.raw("ticker", "market_ticker")} as market, {cells.raw("created_time")} as time,
            coalesce({cells.number("yes_price_dollars")}, {cents} / 100) as price,
            {cells.number("count_fp", "count")} as size,
            {cells.text("taker_outcome_side", "taker_side")} as taker_side, {cells.text("trade_id")} as trade_id
        from {{history}}""")
    return "The history is read as Kalshi's trades."


def _polymarket(cells: Cells) -> str:
    """A match is a row for each resting order, and a summary in which the exchange stands for the taker."""
    given, got = cells.text("maker_asset_id"), cells.text("taker_asset_id")
    paid, received = (cells.number(f"{side}_amount", f"{side}_amount_filled") for side in ("maker", "taker"))
    summary = f"coalesce(lower({cells.text('taker')}) in {_EXCHANGES}, false)"
    resting = cells.some(f"not {summary}", among=f"{given} is not null")
    cash, tokens = (
        f"case when {given} = '0' then {a} else {b} end" for a, b in ((paid, received), (received, paid))
    )
    sides = ("sell", "buy") if resting else ("buy", "sell")
    time, join, blocks = _times(cells, f"{given} is not null")
    cells.engine.rewrite(
        f"""select case when {given} = '0' then {got} else {given} end as token_id, {time}
            round({cash} / nullif({tokens}, 0), 6) as price, {tokens} / 1e6 as size,
            case when {given} = '0' then '{sides[0]}' else '{sides[1]}' end as taker_side,
            {cells.text("transaction_hash")} || ' ' || {cells.text("log_index")} as trade_id
        from {{history}} {join} where {given} is not null and {"not" * resting} {summary}""",
        blocks,
    )
    kept = "resting orders' rows, without the summary of each match" if resting else "summary of each match"
    return f"The history is read as Polymarket's fills, from the {kept}."


def _times(cells: Cells, is_fill: str) -> tuple[str, str, dict[str, np.ndarray] | None]:
    """SQL for a fill's time, its join, and the table to join. Rows that are no fills give blocks' times."""
    own, block = cells.seconds("timestamp"), cells.number("block_number")
    if cells.some(f"{own} is not null", among=is_fill):
        return f"{cells.raw('timestamp')} as time,", "", None
    if not (cells.has("timestamp") and cells.has("block_number")):
        return "", "", None
    found = cells.engine.query(f"""
        select fill, min(block) as low, max(block) as high,
            coalesce(min(time), 0) as early, coalesce(max(time), 0) as late
        from (select {is_fill} as fill, {block} as block, {own} as time from {{history}}) as cells
        where block is not null and (fill or time is not null) group by fill, floor(block / {_BLOCKS})""")
    fill = found["fill"].astype(bool)
    known, time = (
        np.sort(np.append(found[a][~fill], found[b][~fill])) for a, b in (("low", "high"), ("early", "late"))
    )
    if not len(known) or found["low"][fill].min() < known[0] or found["high"][fill].max() > known[-1]:
        return "", "", None
    low, high = found["low"][fill], found["high"][fill]
    start, end = np.interp(low, known, time), np.interp(high, known, time)
    table = {
        "run": low // _BLOCKS,
        "low": low,
        "start": start,
        "pace": (end - start) / np.maximum(high - low, 1),
    }
    return (
        f"round(start + pace * ({block} - low)) as time,",
        f"left join {{spine}} on run = floor({block} / {_BLOCKS})",
        table,
    )


@dataclass(frozen=True)
class Form:
    fits: Callable[[Callable[[str], bool]], bool]
    rewrite: Callable[[Cells], str | None]
    numbers: Sequence[str]
    texts: Sequence[str]
    time: str


_FORMS = (
    Form(
        kalshi.is_trades,
        _kalshi,
        ("yes_price", "no_price", "yes_price_dollars", "count", "count_fp"),
        ("ticker", "market_ticker", "taker_side", "taker_outcome_side", "trade_id"),
        "created_time",
    ),
    Form(
        polymarket.is_fills,
        _polymarket,
        ("maker_amount", "taker_amount", "maker_amount_filled", "taker_amount_filled", "block_number"),
        ("maker_asset_id", "taker_asset_id", "taker", "transaction_hash", "log_index"),
        "timestamp",
    ),
)


def form_of(has: Callable[[str], bool], request: Request) -> Form | None:
    """Columns that the user names are read as named."""
    if request.prob or request.unit or request.volume or request.taker or request.trade_id:
        return None
    return next((form for form in _FORMS if form.fits(has)), None)


def rewritten(engine: Engine, request: Request) -> Request:
    """Rewrite the engine's history if it is a venue's, and say how to read it then."""
    cells = Cells(engine)
    if (form := form_of(cells.has, request)) and (note := form.rewrite(cells)):
        return replace(request, market=None, time=None, decimal=None, venue_note=note)
    return request


def load(engine: DuckDB, table: Table, form: Form) -> None:
    """Give the engine a venue's columns from a table that it cannot read by itself."""
    table.load(filter(table.has, [*form.numbers, *form.texts, form.time]))
    columns = {name: numbers(table.optional(name)) for name in form.numbers if table.has(name)}
    if table.has(form.time):
        time = table.optional(form.time)
        columns[form.time] = checked(time, read_seconds(time), "is not a time.")
    for name in filter(table.has, form.texts):
        codes, spellings = table.optional(name).categories(fold_case=False)
        columns[name] = np.array([*spellings, ""], object)[codes]
    engine.open_frame({name: values[table.kept] for name, values in columns.items()})
