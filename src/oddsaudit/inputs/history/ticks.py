"""A history as rows of (id, t, p, v) inside an engine."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsaudit.errors import InputError
from oddsaudit.inputs.history.columns import Request
from oddsaudit.inputs.history.durations import SECOND
from oddsaudit.inputs.history.engine import DuckDB, Engine, Kind
from oddsaudit.inputs.names import MISSING, shown, tidy
from oddsaudit.inputs.tables.table import Table, choice
from oddsaudit.inputs.values.dates import parse_time, read_seconds
from oddsaudit.inputs.values.numbers import UNITS, checked, numbers, probabilities
from oddsaudit.stats.arrays import Bools, Floats, Ints

_SAMPLE_ROWS = 2000
_NUMERIC = ("integer", "single", "number")
_PLAIN_NUMBER = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?")
_PLAIN_TIME = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d(?::\d\d)?)?)?")
_PLAIN_ID = re.compile(r"[\w:/-]+", re.ASCII)
_LATEST = 7_258_118_400_000_000  # the year 2200, in microseconds
_OF_TRADES = ("taker", "trade_id", "token")
_SIDES = {"yes": 1, "no": 0, "y": 1, "n": 0, "buy": 1, "sell": 0, "b": 1, "s": 0, "1": 1, "0": 0, "-1": 0}
_VALID = {
    "prob": "price between 0 and 1",
    "time": f"micros between 0 and {_LATEST}",
    "volume": "v between 0 and 1e18",
}
_PROBLEMS = {
    "prob": "is not a probability.",
    "time": "is not a time. Write it like 2024-01-31 18:30:00.",
    "volume": "is not a volume: it must be a number, 0 or more.",
}


@dataclass(frozen=True)
class Ticks:
    engine: Engine
    sql: str
    """Selects `id`; `t`, in milliseconds rounded up; the price `p`; and the volume `v`. A bad or empty cell
    makes `t` or `p` null. For trades: `side`, 1 where the taker bought and 0 where they sold; the trade's id
    `fill`; and `token`, the name of an outcome."""
    keys: NDArray[Any]
    """The values of `id` that belong to a market."""
    events: Ints
    """The market of each key."""
    roles: frozenset[str]
    """The kinds of column that the history has."""
    notes: tuple[str, ...]
    checks: tuple[tuple[str, str, str], ...] = ()
    """For each column that may hold a bad cell: its name, SQL that finds one, and what is wrong with it."""
    names_outcomes: bool = False
    """The taker's side is given as Yes or No, and not as buy or sell."""
    flipped: Bools | None = None
    """The keys whose rows are trades in No, at No's price."""
    midpoints: bool = False
    """A price of exactly a half stands for an empty book."""

    def refuse_bad_cells(self) -> None:
        """Raise for a cell that is bad, not just empty. The engines do not number rows, so its market is named."""
        for name, sql, problem in self.checks:
            if len((found := self.engine.query(sql))["cell"]):
                raise InputError(
                    f"The history, column {shown(name)}, market {shown(found['market'][0])}: "
                    f"{shown(found['cell'][0])} {problem}",
                    option="history",
                )


def interpreted(engine: DuckDB, table: Table, request: Request, ids: Sequence[str]) -> Ticks:
    """Ticks from any table, whose cells are read as those of every other table are."""
    names = request.columns(table.header)
    table.load(names.values())
    column = {role: table.column(name, role) for role, name in names.items()}
    price = probabilities(column["prob"], request.unit)
    table.drop(np.isnan(price), "no price")
    time = np.zeros(len(table))
    if "time" in column:
        time = checked(column["time"], read_seconds(column["time"]), _PROBLEMS["time"])
        column["time"].refuse(~(abs(time) < _LATEST / 1e6), _PROBLEMS["time"])
    time = np.ceil(np.round(np.where(table.kept, time, 0) * SECOND, 3))
    volume = np.nan_to_num(numbers(column["volume"])) if "volume" in column else np.zeros(len(time))
    if "volume" in column:
        column["volume"].refuse(volume < 0, _PROBLEMS["volume"])
    codes, spellings = column["market"].categories(fold_case=False)
    delay, notes = request.delay(table.header, codes[table.kept], time[table.kept])
    frame = {"id": codes, "t": time.astype(np.int64) + delay, "p": np.nan_to_num(price, nan=-1), "v": volume}
    cell = {}
    for role in (role for role in _OF_TRADES if role in column):
        found, texts = column[role].categories(fold_case=False)
        cell[role], frame[role] = f"c{len(frame)}", np.array([*texts, ""], object)[found]
    engine.open_frame(frame)
    sql = f"select c0 as id, c1 as t, nullif(c2, -1) as p, c3 as v, {_of_trades(cell)} from {{history}}"
    keys, events = _match(spellings, ids)
    sides = frame.get("taker", ())[:_SAMPLE_ROWS]
    return Ticks(engine, sql, keys, events, frozenset(names), (_taken(names), *notes), (), _yes_or_no(sides))


def in_place(engine: Engine, request: Request, ids: Sequence[str]) -> Ticks | None:
    """Ticks that stay in the engine, or None if the first rows have cells that need `interpreted`."""
    header, kinds = zip(*engine.columns(), strict=True)
    names = request.columns(header)
    cell = {role: f"c{header.index(name)}" for role, name in names.items()}
    kind = {role: kinds[header.index(name)] for role, name in names.items()}
    texts = ", ".join(f"{_text(column)} as {role}" for role, column in cell.items())
    head = engine.query(f"select {texts} from {{history}} limit {_SAMPLE_ROWS}")
    micros = _microseconds(engine, cell["time"], kind["time"], head["time"]) if "time" in cell else "0"
    amounts = [role for role in ("prob", "volume") if role in cell]
    plain = (kind[role] in _NUMERIC or _all(_PLAIN_NUMBER, head[role]) for role in amounts)
    if micros is None or not all(plain) or (request.decimal and kind["prob"] == "text"):
        return None
    markets = np.unique(head["market"], return_inverse=True)[1]
    delay, notes = request.delay(
        header, markets, np.array([parse_time(text) for text in head.get("time", ())]) * SECOND
    )

    percent = choice(request.unit, UNITS, "unit") == "percent"
    id_, keys, events = _identity(engine, cell["market"], kind["market"], head["market"], ids)
    cells = f"""(select *, {id_} as id, {micros} as micros, {_blank(cell["prob"], kind["prob"])} as blank,
        {_number(cell["prob"], kind["prob"])}{" / 100" * percent} as price,
        {_volume(cell["volume"], kind["volume"]) if "volume" in cell else "0"} as v from {{history}})"""
    sql = f"""select id, v, {_of_trades(cell)},
        (case when {_VALID["time"]} then micros end + {999 + 1000 * delay}) {engine.whole_division} 1000 as t,
        case when {_VALID["prob"]} and {_VALID["volume"]} then price end as p from {cells}"""
    checks = tuple(
        (
            names[role],
            f"select {_text('id')} as market, {_text(cell[role])} as cell from {cells} "
            f"where not blank and not coalesce({test}, false) limit 1",
            _PROBLEMS[role]
            + " For percentages or cents, add --unit percent." * (role == "prob" and not percent),
        )
        for role, test in _VALID.items()
        if role in cell
    )
    notes = [request.venue_note or _taken(names), *notes]
    return Ticks(
        engine, sql, keys, events, frozenset(names), (*notes,), checks, _yes_or_no(head.get("taker", ()))
    )


def _of_trades(cell: Mapping[str, str]) -> str:
    taker, fill, token = (f"cast({cell.get(role, 'null')} as string)" for role in _OF_TRADES)
    exact = " ".join(f"when '{word}' then {side}" for word, side in _SIDES.items())
    side = f"case {taker} when 'yes' then 1 when 'no' then 0 else case lower(trim({taker})) {exact} end end"
    return f"{side} as side, nullif({fill}, '') as fill, lower(trim(coalesce({token}, ''))) as token"


def _yes_or_no(sides: Iterable[str]) -> bool:
    return any(side.strip().lower() in ("yes", "no", "y", "n") for side in sides)


def _taken(names: dict[str, str]) -> str:
    return "In the history, " + ", ".join(f"{role} is {shown(name)}" for role, name in names.items()) + "."


def _text(column: str) -> str:
    return f"coalesce(cast({column} as string), '')"


def _number(column: str, kind: Kind) -> str:
    number = f"try_cast({column} as double)"
    # Widened plainly, a single-precision 0.7 would fall into the band below 0.7.
    return f"cast(round({number}, 7) as double)" if kind == "single" else number


def _volume(column: str, kind: Kind) -> str:
    return f"case when {_blank(column, kind)} then 0 else {_number(column, kind)} end"


def _blank(column: str, kind: Kind) -> str:
    if kind in _NUMERIC:
        return f"({column} is null or isnan(cast({column} as double)))"
    return f"(lower(trim({_text(column)})) in ({', '.join(map(repr, sorted(MISSING)))}))"


def _all(pattern: re.Pattern[str], cells: Sequence[str] | NDArray[Any]) -> bool:
    return all(pattern.fullmatch(cell) or cell.lower() in MISSING for cell in cells)


def _microseconds(engine: Engine, column: str, kind: Kind, head: NDArray[Any]) -> str | None:
    """SQL for a typed time, ISO 8601 text, or Unix time in the unit that the first rows show."""
    if kind in ("instant", "local", "date") or (kind == "text" and _all(_PLAIN_TIME, head)):
        return engine.microseconds[kind].format(column)
    if kind == "single" or not _all(_PLAIN_NUMBER, head):
        return None
    values: Floats = np.array([float(cell) for cell in head if _PLAIN_NUMBER.fullmatch(cell)])
    for per_second in (1, 1e3, 1e6, 1e9):
        low, high = 1e8 * per_second, 7e9 * per_second
        if ((values >= low) & (values < high)).all():
            number = _number(column, kind)
            whole = f"cast(floor({number} * {1e6 / per_second:e} + 0.5e0) as bigint)"
            return f"case when {number} between {low:e} and {high:e} then {whole} end"
    return None


def _identity(
    engine: Engine, column: str, kind: Kind, head: NDArray[Any], ids: Sequence[str]
) -> tuple[str, NDArray[Any], Ints]:
    """SQL for a row's id, the ids that belong to a market, and their markets."""
    if kind == "integer" and all(re.fullmatch("0|[1-9][0-9]{0,17}", id_) for id_ in ids):
        return column, np.array(list(map(int, ids)), np.int64), np.arange(len(ids))
    as_text = f"cast({column} as string)"
    if _all(_PLAIN_ID, [*ids, *head]) and set(head[_match(head, ids)[0]]) <= set(ids):
        return as_text, np.array(ids, object), np.arange(len(ids))
    spellings = engine.query(f"select distinct {_text(column)} as id from {{history}}")["id"]
    matched, events = _match(spellings, ids)
    return as_text, spellings[matched], events


def _match(spellings: Sequence[str] | NDArray[Any], ids: Sequence[str]) -> tuple[Ints, Ints]:
    """Which spellings are of a market, and of which. Case counts only if two ids differ in nothing else."""
    tidied = list(map(tidy, ids))
    fold = str.casefold if len(set(map(str.casefold, tidied))) == len(tidied) else str
    position = {fold(id_): event for event, id_ in enumerate(tidied)}
    events = np.array([position.get(fold(tidy(spelling)), -1) for spelling in spellings], np.intp)
    return np.flatnonzero(events >= 0), events[events >= 0]
