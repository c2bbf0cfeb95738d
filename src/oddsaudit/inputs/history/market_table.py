"""A table with one row for each market, whose prices come from a history."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from oddsaudit.errors import InputError
from oddsaudit.inputs.history import folder
from oddsaudit.inputs.keywords import Options, known, names, one_name, refuse_any
from oddsaudit.inputs.layouts import Layout, kalshi, polymarket
from oddsaudit.inputs.tables.open_table import as_paths
from oddsaudit.inputs.tables.stage import Tables, open_tables
from oddsaudit.inputs.tables.table import Column
from oddsaudit.markets import Markets
from oddsaudit.options.read import HistoryOptions, ReadOptions
from oddsaudit.options.table import declared, given
from oddsaudit.stats.arrays import Ints

ONLY_WITH_HISTORY = tuple(name for name in declared(HistoryOptions) if name != "history")
_FOR_DOWNLOADS = ("where", "by", "horizon", "max_age", "min_volume", "engine", "master")
_BUNDLE = ("markets", "trades", "blocks")
_PASSED_ON = (*ONLY_WITH_HISTORY, "decimal", "date_order")


def download(data: Any, options: Options) -> Markets | None:
    """The markets of a folder that `fetch` wrote; None for any other data."""
    paths = as_paths(data)
    if not any(map(folder.is_download, paths)):
        return None
    if len(paths) > 1:
        raise InputError("A download is audited by itself. Give its folder and no other path.")
    refuse_any(
        options, [name for name in options if name not in _FOR_DOWNLOADS], "does not apply to a download"
    )
    _require_duckdb()
    passed = {name: value for name, value in options.items() if name != "by"}
    return folder.read_download(paths[0], by=names(options, "by"), **passed)


def open_apart(data: Any, options: Options) -> tuple[Tables, Options]:
    """Open the tables. A venue's trades that lie beside its markets become the history."""
    paths = as_paths(data)
    if (
        "history" not in options
        and len(paths) == 1
        and all((paths[0] / name).is_dir() for name in _BUNDLE[:2])
    ):
        data, *history = (paths[0] / name for name in _BUNDLE if (paths[0] / name).is_dir())
        return _with_history(data, history, options)  # without opening thousands of files twice
    tables = open_tables(data, options)
    parts = tables.main.parts
    history = [
        Path(part.name) for part in parts if kalshi.is_trades(part.has) or polymarket.is_history(part.has)
    ]
    if "history" in options or not history or not all(map(Path.is_file, history)):
        return tables, options
    if len(history) < len(parts):
        return _with_history(
            [name for name in tables.main.files if Path(name) not in history], history, options
        )
    if not options.keys() & {"outcome", "join"} and not tables.main.has("result"):
        raise InputError(
            f"{tables.main.name} holds trades, without results. Give the venue's table of markets too."
        )
    return tables, options


def _with_history(data: Any, history: list[Path], options: Options) -> tuple[Tables, Options]:
    completed = given(ReadOptions, {**options, "history": history}, "read")
    return open_tables(data, completed), completed


def attach(markets: Markets, ids: Column, rows: Ints, options: Options, layout: Layout | None) -> Markets:
    _require_duckdb()
    from oddsaudit.inputs.history.attach import attach_history

    market, spellings = ids.categories(fold_case=False)
    passed = {name: options[name] for name in _PASSED_ON if name in options}
    passed |= {name: one_name(options, name, lambda _: True) for name in ("prob", "time", "unit")}
    if layout and layout.other_ids:
        passed |= {"other_ids": layout.other_ids(ids.table, rows), "midpoints": layout.midpoints}
    markets = attach_history(
        markets, [spellings[code] for code in market[rows]], options["history"], **passed
    )
    models = known(names(options, "model"), [source.name for source in markets.sources], "model")
    sources = tuple(replace(s, role="model") if s.name in models else s for s in markets.sources)
    return replace(markets, sources=sources)


def _require_duckdb() -> None:
    try:
        import duckdb  # noqa: F401
    except ImportError:
        raise InputError(
            "A price history needs DuckDB, which is not available here. Use the oddsaudit command.",
            option="history",
        ) from None
