"""A table with one row for each market, whose prices come from a history."""

from dataclasses import replace
from typing import Any

from oddsaudit.errors import InputError
from oddsaudit.inputs.history import folder
from oddsaudit.inputs.keywords import Options, known, names, one_name, refuse_any
from oddsaudit.inputs.tables.open_table import as_paths
from oddsaudit.inputs.tables.table import Column
from oddsaudit.markets import Markets
from oddsaudit.stats.arrays import Ints

ONLY_WITH_HISTORY = ("market", "horizon", "max_age", "candle", "volume", "min_volume", "engine", "master")
_FOR_DOWNLOADS = ("by", "horizon", "max_age", "min_volume", "engine", "master")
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


def attach(markets: Markets, ids: Column, rows: Ints, options: Options) -> Markets:
    _require_duckdb()
    from oddsaudit.inputs.history.attach import attach_history

    market, spellings = ids.categories(fold_case=False)
    passed = {name: options[name] for name in _PASSED_ON if name in options}
    passed |= {name: one_name(options, name, lambda _: True) for name in ("prob", "time", "unit")}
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
