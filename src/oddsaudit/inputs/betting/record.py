"""Reading a betting record: from files to `Bets` in the order in which they were made."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.betting.bets import Bets
from oddsaudit.inputs.betting.details import ODDS, asked_groups, times_of
from oddsaudit.inputs.betting.exports import EXPORTS
from oddsaudit.inputs.betting.exports.export import Export
from oddsaudit.inputs.betting.plain import read_plain
from oddsaudit.inputs.betting.profits import less_fee
from oddsaudit.inputs.keywords import names
from oddsaudit.inputs.names import name_key
from oddsaudit.inputs.tables.open_table import as_paths, open_as_asked
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.values import codes
from oddsaudit.markets import SimulatedColumns
from oddsaudit.memory import reuse_memory
from oddsaudit.options.table import Options
from oddsaudit.provenance import Provenance
from oddsaudit.stats.arrays import Ints
from oddsaudit.stats.money.fees import Fee

_OWN_COLUMNS = ("odds", "prob", "stake", "result", "profit")
"""Whoever names one of these has a reading of their own in mind."""


@dataclass(frozen=True)
class ReadBets:
    bets: Bets
    fee: Fee | None
    """The fee that was taken off."""
    by: tuple[str, ...]
    """The groups that the user asked for."""
    provenance: Provenance


def read_bets(data: Any, options: Options) -> ReadBets:
    """`options` are the keywords of `audit_bets` that were given.

    >>> rows = {"Odds": ["5/2", "-200", "2.1"], "Stake": [10, 4, 5], "Result": ["W", "half lost", "push"]}
    >>> found = read_bets(rows, {})
    >>> found.bets.odds, found.bets.stake, found.provenance.dropped
    (array([3.5, 1.5]), array([10.,  2.]), {'void': 1})
    """
    reuse_memory()
    fee = Fee.parse(options["fee"]) if "fee" in options else None
    table = open_as_asked(data, options)
    export = None if options.keys() & set(_OWN_COLUMNS) else _recognised(table)
    bets = (
        _as_named(export.read(table, options), table, options) if export else read_plain(table, options, {})
    )
    if not table.kept.any():
        raise InputError(f"{table.name} has no bet that was won or lost.", option="result")
    bets, fee = _after_fee(bets, fee, export, table)
    asked = [ODDS if name_key(name) == ODDS else name for name in names(options, "by", table.has)]
    by = asked_groups(table, asked, bets.time)
    bets = replace(
        bets,
        groups=by
        | {name: group for name, group in bets.groups.items() if name_key(name) not in map(name_key, by)},
    )
    if (rows := _in_order(bets, table)) is not None:
        bets = bets.take(rows)
    provenance = Provenance(
        table.files,
        tuple(map(str, as_paths(data))),
        dict(options),
        table.dropped,
        tuple(table.notes),
        isinstance(data, SimulatedColumns),
        rows_read=len(table),
        rows_used=len(bets),
    )
    cluster = None if bets.cluster is None else codes.dense(bets.cluster)
    return ReadBets(replace(bets, cluster=cluster), fee, tuple(asked), provenance)


def _recognised(table: Table) -> Export | None:
    kinds = [next((export for export in EXPORTS if export.fits(part)), None) for part in table.parts]
    for part, kind in zip(table.parts, kinds, strict=True):
        if kind != kinds[0]:
            first, other = (each.name if each else "a table of your own" for each in (kinds[0], kind))
            raise InputError(
                f"{table.parts[0].name} is {first}, but {part.name} is {other}. Give files of one kind."
            )
        if kind:
            kind.prepare(part)
    if kinds[0]:
        table.notes.append(f"Read as {kinds[0].name}.")
    return kinds[0]


def _as_named(bets: Bets, table: Table, options: Options) -> Bets:
    """The user's own clusters and times come before an export's."""
    if given := names(options, "cluster", table.has):
        bets = replace(bets, cluster=None if given == ["none"] else codes.of_columns(table, given, "cluster"))
    if "time" in options:
        bets = replace(bets, time=times_of(table.column(options["time"], "time"), named=True))
    return bets


def _after_fee(bets: Bets, fee: Fee | None, export: Export | None, table: Table) -> tuple[Bets, Fee | None]:
    is_gross = bool(export and export.before_commission)
    if fee is None:
        table.notes += ["These profits are before commission. Give your rate, such as --fee 2%."] * is_gross
        return bets, None
    net = None if export and export.after_fees else less_fee(bets, fee, table, surely_due=is_gross)
    if net is None:
        table.notes.append("--fee was not charged, as the settled profits have had fees taken off already.")
        return bets, None
    return net, fee


def _in_order(bets: Bets, table: Table) -> Ints | None:
    """The rows that are in, earliest first; None if that is all of them as they stand.

    Rows of one date keep the direction of their file, and a row with no time stays by the one before it.
    """
    rows = np.flatnonzero(table.kept)
    time = bets.time if bets.time is None or len(rows) == len(table) else bets.time.take(rows)
    if time is not None and not (time[1:] >= time[:-1]).all():
        known = ~np.isnan(time)
        time = time[np.maximum.accumulate(np.where(known, np.arange(len(time)), known.argmax()))]
        direction = -1 if np.sign(np.diff(time)).sum() < 0 else 1
        return rows[::direction][np.argsort(time[::direction], kind="stable")]
    return None if len(rows) == len(table) else rows
