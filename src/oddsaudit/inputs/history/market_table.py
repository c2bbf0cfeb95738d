"""A table with one row for each market, whose prices come from a history."""

from dataclasses import replace
from typing import Any

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.history import folder
from oddsaudit.inputs.keywords import Options, known, names, one_name, refuse_any
from oddsaudit.inputs.names import listed
from oddsaudit.inputs.parse import codes
from oddsaudit.inputs.parse import columns as mapping
from oddsaudit.inputs.parse.parsed import Draft
from oddsaudit.inputs.roles import guess
from oddsaudit.inputs.tables.open_table import as_paths
from oddsaudit.inputs.tables.table import Column, Table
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


def draft_of(table: Table, options: Options) -> tuple[Draft, Column]:
    """The markets without prices, and the column of their ids."""
    own = {name: value for name, value in options.items() if name not in ("prob", "time")}
    taken = mapping.guessed(
        table, own, ["market", "closed", "scheduled", *["outcome"] * ("scores" not in own)]
    )
    own |= taken
    for needed in ("market", *["outcome"] * ("scores" not in own)):
        if needed not in own:
            raise InputError(
                f"Name the {needed} column of {table.name} with --{needed}. Its columns are "
                f"{listed(table.header)}.",
                option=needed,
            )
    mapping.note_taken(table, taken)
    name = str(own["market"])
    if not table.has(name) and (usual := guess.column(table, "market")):  # `market` names the history's
        name = usual
        table.notes.append(f"Took {name} for the ids of {table.name}.")
    mapping.load(table, own, [name])
    draft, ids = mapping.read_results(table, own, ()), table.column(name, "market")
    market = ids.categories(fold_case=False)[0]
    table.drop(market < 0, "no market id")
    ids.refuse(
        codes.leaders(market, table) != np.arange(len(table)), "is listed twice. Give one row for each."
    )
    mapping.read_details(draft, own)
    if draft.event is not None:  # contracts stay yes/no, as their prices are not of one moment
        event, draft.event = codes.dense(draft.event), None
        draft.standalone = np.bincount(event)[event] == 1
        draft.cluster = event if draft.cluster is None else draft.cluster
    return draft, ids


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
