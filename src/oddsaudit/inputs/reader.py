"""`read`: from files and frames to `Markets`."""

from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import replace
from functools import partial, wraps
from typing import Any

from oddsaudit import progress
from oddsaudit.errors import InputError
from oddsaudit.inputs.checks import dependence, lookahead, sanity
from oddsaudit.inputs.history import market_table
from oddsaudit.inputs.keywords import (
    Names,
    Options,
    PerSource,
    Sources,
    check_together,
    explaining_lists,
    names,
    refuse_any,
)
from oddsaudit.inputs.parse.parsed import Draft
from oddsaudit.inputs.roles import choose
from oddsaudit.inputs.shape.build import build
from oddsaudit.inputs.shape.fair import DEFAULT_MARGIN
from oddsaudit.inputs.tables.open_table import as_paths, is_workbook, open_table
from oddsaudit.inputs.tables.table import choice
from oddsaudit.markets import Markets, Provenance, SimulatedColumns
from oddsaudit.stats.arrays import Ints
from oddsaudit.stats.prices.margins import METHODS

_GIVEN: ContextVar[tuple[str, ...]] = ContextVar("keywords")


def _with_keywords_in_order[**P](function: Callable[P, Markets]) -> Callable[P, Markets]:
    """Sources are earliest first, so it matters whether `prob` or `odds` is given first."""

    @wraps(function)
    def call(*args: P.args, **keywords: P.kwargs) -> Markets:
        token = _GIVEN.set(tuple(keywords))
        try:
            return function(*args, **keywords)
        finally:
            _GIVEN.reset(token)

    return call


@_with_keywords_in_order
def read(
    data: Any,
    *,
    prob: Sources | None = None,
    odds: Sources | None = None,
    model: Names | None = None,
    outcome: str | None = None,
    labels: Names | None = None,
    scores: Names | None = None,
    ordered: bool | None = None,
    unit: PerSource | None = None,
    odds_format: PerSource | None = None,
    margin: str | None = None,
    source: Names | None = None,
    bet: str | None = None,
    event: Names | None = None,
    cluster: Names | None = None,
    forecaster: str | None = None,
    join: Any = None,
    on: Names | Mapping[str, str] | None = None,
    aliases: Any = None,
    time: str | None = None,
    by: Names | None = None,
    closed: str | None = None,
    scheduled: str | None = None,
    history: Any = None,
    market: str | None = None,
    horizon: str | Sequence[str] | None = None,
    max_age: str | None = None,
    candle: str | None = None,
    volume: str | None = None,
    min_volume: float | None = None,
    engine: str | None = None,
    master: str | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
    trust: bool = False,
) -> Markets:
    """Read prices and results. Football-Data, Tennis-Data, Fatebook and plain headers need no options.

    Parameters
    ----------
    data
        CSV, Parquet or Excel files, folders of them, a download, a data frame or a dict of columns.
    prob, odds
        Sources, earliest first: "[NAME=]COL[,COL...]", a list of those, or {NAME: columns}. One column is a
        yes/no contract.
    model
        The sources that are forecasts under test, and not market prices.
    outcome, labels
        The result column, and the value that goes with each price column.
    scores
        In place of `outcome`: two score columns.
    ordered
        Whether the outcomes have an order, so that the ranked probability score applies.
    unit, odds_format
        "percent" for bare 0 to 100; decimal, fractional, american, hongkong, malay or indonesian.
        "NAME=VALUE" sets one source.
    margin
        How a margin is removed; by default "power".
    source, bet
        A known layout's sources, such as "bet365_close"; for Football-Data, "1x2" or "over_under".
    event, cluster
        Rows with the same value are all the outcomes of one event; or may depend on each other in any way.
    forecaster, on
        A long table's column that names the source, and its columns that identify a question.
    join, on, aliases
        A table of models; the columns to match, as "COL" or "LEFT=RIGHT"; other names for the same thing, as
        a file of two columns or a dict.
    time, by
        The date column, and columns to group by.
    closed, scheduled
        The columns of the actual and the scheduled end.
    history, market, horizon, max_age
        Prices over time, whose columns `market`, `time` and `prob` name; leads such as "1d,7d", each of which
        becomes a source; the oldest price to accept.
    candle, volume, min_volume, engine, master
        The length of the history's candles; its volume column; the least volume traded by the time of a
        price; "duckdb" or "spark"; a Spark master URL.
    sheet, decimal, date_order
        A workbook's sheet, or "all"; "point" or "comma"; "dmy" or "mdy". Needed only where a file reads two ways.
    trust
        Skip the checks for swapped columns, prices that know the result, and the like.

    Examples
    --------
    >>> read({"price": ["65%", "20%", "90%"], "result": ["Yes", "No", "void"]}).provenance.dropped
    {'void': 1}
    """
    values = locals()
    options = {
        name: values[name] for name in _GIVEN.get() if name != "data" and _is_given(name, values[name])
    }
    check_together(options)
    if (downloaded := market_table.download(data, options)) is not None:
        return replace(downloaded, provenance=replace(downloaded.provenance, options=options))
    margin = choice(margin, METHODS, "margin")
    others = [path for given in (join, aliases, history) if given is not None for path in as_paths(given)]
    for_join = join is not None and is_workbook(join) and not is_workbook(data)
    opened = partial(open_table, decimal=decimal, date_order=date_order)
    table = opened(data, sheet=None if for_join else sheet, skip=others)
    joined = None if join is None else opened(join, sheet=sheet if for_join else None)

    if history is not None:
        draft, ids = market_table.draft_of(table, options)
        markets, rows = _build(draft, options)
        return market_table.attach(_recorded(markets, draft, data, options, ()), ids, rows, options)
    refuse_any(options, market_table.ONLY_WITH_HISTORY, "is for a price history (--history)")
    with explaining_lists(options):
        draft = choose.draft_of(table, joined, options)
        progress.step("Checking the prices")
        markets, rows = _build(draft, options, margin)
        if not trust:
            sanity.check(markets, table, rows, scaled=unit is not None or odds is not None)
    if margin not in (None, DEFAULT_MARGIN) and not any(each.margin for each in markets.sources):
        raise InputError(
            "--margin does not apply: these prices carry no margin. Leave it out.", option="margin"
        )
    return _recorded(
        lookahead.marked(markets), draft, data, options, joined.files if joined is not None else ()
    )


def _build(draft: Draft, options: Options, margin: str | None = None) -> tuple[Markets, Ints]:
    markets, rows = build(draft, margin)
    if markets.cluster is None and draft.layout is None:
        identity = "event" if "event" in options or "forecaster" not in options else "on"
        markets = dependence.clustered(markets, draft.table, rows, names(options, identity, draft.table.has))
    return markets, rows


def _is_given(name: str, value: Any) -> bool:
    if name == "trust" or isinstance(value, list | tuple):
        return bool(value)
    return value is not None


def _recorded(markets: Markets, draft: Draft, data: Any, options: Options, files: Sequence[str]) -> Markets:
    table, recorded = draft.table, dict(options)
    for name in recorded.keys() & {"join", "history", "aliases"}:
        paths = list(map(str, as_paths(recorded[name])))
        recorded[name] = paths[0] if len(paths) == 1 else paths or "(data in memory)"
    provenance = Provenance(
        files=(*table.files, *files),
        paths=tuple(map(str, as_paths(data))),
        options=recorded,
        dropped=table.dropped,
        notes=tuple(table.notes),
        simulated=isinstance(data, SimulatedColumns),
        unmatched=draft.unmatched,
    )
    return replace(markets, provenance=provenance)
