"""`read`: from files and frames to `Markets`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

from oddsaudit import progress
from oddsaudit.errors import InputError
from oddsaudit.inputs.checks import dependence, lookahead, sanity
from oddsaudit.inputs.history import market_table
from oddsaudit.inputs.keywords import explaining_lists, names
from oddsaudit.inputs.parse.parsed import Draft
from oddsaudit.inputs.roles import choose
from oddsaudit.inputs.shape.build import build
from oddsaudit.inputs.shape.fair import DEFAULT_MARGIN
from oddsaudit.inputs.tables.open_table import as_paths, is_workbook, open_table
from oddsaudit.inputs.tables.table import choice
from oddsaudit.markets import Markets, Provenance, SimulatedColumns
from oddsaudit.options.read import ReadOptions
from oddsaudit.options.table import Options, given, refuse_any, takes
from oddsaudit.options.values import Data
from oddsaudit.stats.arrays import Ints
from oddsaudit.stats.prices.margins import METHODS


@takes(ReadOptions)
def read(data: Data, **keywords: Unpack[ReadOptions]) -> Markets:
    """Read prices and results. Football-Data, Tennis-Data, Fatebook and plain headers need no options.

    Parameters
    ----------
    data
        CSV, Parquet or Excel files, folders of them, a download, a data frame or a dict of columns.
    **keywords
        The command's flags. One that can be repeated takes a list, and NAME=VALUE may be a dict. Sources are
        earliest first, so the order of `prob` and `odds` matters. A second table may be anything that `data`
        may be, and `aliases` may be a dict.

    Examples
    --------
    >>> read({"price": ["65%", "20%", "90%"], "result": ["Yes", "No", "void"]}).provenance.dropped
    {'void': 1}
    """
    options = given(ReadOptions, keywords, "read")
    if (downloaded := market_table.download(data, options)) is not None:
        return replace(downloaded, provenance=replace(downloaded.provenance, options=options))
    margin = choice(options.get("margin"), METHODS, "margin")
    join, sheet = options.get("join"), options.get("sheet")
    others = [
        path for name in ("join", "aliases", "history") if name in options for path in as_paths(options[name])
    ]
    for_join = join is not None and is_workbook(join) and not is_workbook(data)
    opened = partial(open_table, decimal=options.get("decimal"), date_order=options.get("date_order"))
    table = opened(data, sheet=None if for_join else sheet, skip=others)
    joined = None if join is None else opened(join, sheet=sheet if for_join else None)

    if "history" in options:
        draft, ids = market_table.draft_of(table, options)
        markets, rows = _build(draft, options)
        return market_table.attach(_recorded(markets, draft, data, options, ()), ids, rows, options)
    refuse_any(options, market_table.ONLY_WITH_HISTORY, "is for a price history (--history)")
    with explaining_lists(options):
        draft = choose.draft_of(table, joined, options)
        progress.step("Checking the prices")
        markets, rows = _build(draft, options, margin)
        if "trust" not in options:
            sanity.check(markets, table, rows, scaled="unit" in options or "odds" in options)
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
