"""`read`: from files and frames to `Markets`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Unpack

from oddsaudit.errors import InputError
from oddsaudit.inputs import rereading
from oddsaudit.inputs.checks.stage import checked
from oddsaudit.inputs.history import market_table
from oddsaudit.inputs.keywords import explaining_lists
from oddsaudit.inputs.parse.stage import parse
from oddsaudit.inputs.roles.roles import WANTED
from oddsaudit.inputs.roles.stage import choose_roles
from oddsaudit.inputs.shape.stage import shape
from oddsaudit.inputs.tables.open_table import as_paths
from oddsaudit.inputs.tables.stacked import stacked
from oddsaudit.markets import Markets, SimulatedColumns
from oddsaudit.options.read import ReadOptions
from oddsaudit.options.table import Options, given, refuse_any, takes
from oddsaudit.options.values import Data
from oddsaudit.provenance import Provenance


@takes(ReadOptions)
def read(data: Data, **keywords: Unpack[ReadOptions]) -> Markets:
    """Read prices and results. Football-Data, Tennis-Data, Fatebook and plain headers need no options.

    Parameters
    ----------
    data
        CSV, Parquet or Excel files, folders of them, a download, a data frame or a dict of columns.
    **keywords
        The command's flags. One that can be repeated takes a list, and NAME=VALUE may be a dict. The order
        of `prob` and `odds` says nothing about time: `order` does. A second table may be anything that
        `data` may be, and `aliases` may be a dict.

    Examples
    --------
    >>> read({"price": ["65%", "20%", "90%"], "result": ["Yes", "No", "void"]}).provenance.dropped
    {'void': 1}
    """
    return read_given(data, given(ReadOptions, keywords, "read"))


def read_given(data: Data, options: Options, wanted: Mapping[str, str | None] | None = None) -> Markets:
    """`read`, with its options checked. See `WANTED` for the last argument."""
    if (downloaded := market_table.download(data, options)) is not None:
        return _counted(replace(downloaded, provenance=replace(downloaded.provenance, options=options)))
    asked = options
    tables, options = stacked(*market_table.open_apart(data, asked))
    if "history" not in options:
        refuse_any(options, market_table.ONLY_WITH_HISTORY, "is for a price history (--history)")
    with explaining_lists(options):
        try:
            roles = choose_roles(tables, {**options, WANTED: wanted} if wanted else options)
        except InputError as error:
            raise rereading.narrowed(error, tables, options) from None
        try:
            parsed = parse(roles)
            shaped = checked(shape(parsed, roles), roles)
        except InputError as error:
            raise rereading.with_readings(error, tables, roles, options) from None
    rereading.refuse_if_misread(shaped.markets, tables, roles, options)
    every = shaped.markets.forecasts
    provenance = Provenance(
        files=tables.files,
        paths=tuple(map(str, as_paths(data))),
        options=_recorded(asked),
        pooled=len(every.names) if every and every.pooled else 0,
        dropped=shaped.table.dropped,
        notes=tuple(shaped.table.notes),
        simulated=isinstance(data, SimulatedColumns),
        unmatched=parsed.unmatched,
        joined=parsed.joined,
        gaps=shaped.markets.provenance.gaps,
    )
    markets = replace(shaped.markets, provenance=provenance)
    if roles.market:
        return _counted(
            market_table.attach(
                markets, shaped.table.column(roles.market), shaped.rows, options, roles.layout
            )
        )
    return _counted(markets, len(shaped.table) - sum(provenance.dropped.values()))


def _counted(markets: Markets, rows_used: int | None = None) -> Markets:
    """With counts that add up: rows read, used and left out, and each source's events. By default a row is an event."""
    origin, gaps = markets.provenance, {}
    for source in markets.sources:
        known = dict(origin.gaps.get(source.name, {}))
        if rest := len(markets) - int(markets.covered(source).sum()) - sum(known.values()):
            known["no price at this horizon" if source.horizon is not None else "no price"] = rest
        gaps[source.name] = known
    used = len(markets) if rows_used is None else rows_used
    read, gaps = used + sum(origin.dropped.values()), {name: each for name, each in gaps.items() if each}
    return replace(markets, provenance=replace(origin, rows_read=read, rows_used=used, gaps=gaps))


def _recorded(options: Options) -> Options:
    recorded = dict(options)
    for name in recorded.keys() & {"join", "history", "aliases"}:
        paths = list(map(str, as_paths(recorded[name])))
        recorded[name] = paths[0] if len(paths) == 1 else paths or "(data in memory)"
    return recorded
