"""From a `Parsed` to `Markets`."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.names import listed
from oddsaudit.inputs.parsed import Parsed, Prices
from oddsaudit.inputs.shape.events import Shape, shape_of
from oddsaudit.inputs.shape.fair import Faults
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.values import codes
from oddsaudit.markets import Grouping, Markets
from oddsaudit.provenance import Provenance
from oddsaudit.source import Source
from oddsaudit.stats.arrays import Bools, Floats, Ints
from oddsaudit.stats.fields import pick


def build(parsed: Parsed, price: Callable[[Shape, Prices], tuple[Source, Faults]]) -> tuple[Markets, Ints]:
    """The events that some source covers, and the first row of each. With no sources, every event."""
    table = parsed.table
    _require_rows(table)
    shape = shape_of(parsed)
    made = [price(shape, prices) for prices in parsed.prices]
    covered = np.full(len(shape.rows), not made)
    for source, _ in made:
        covered |= ~np.isnan(shape.fields.firsts(source.p))
    gaps: dict[str, dict[str, int]] = {}
    for source, faults in made:
        for reason, events in faults.items():
            _drop(table, shape, events & ~covered, reason)
            if count := np.count_nonzero(events & covered):
                gaps.setdefault(source.name, {})[reason] = int(count)
                table.notes.append(f"{source.name} is left out of {count:,} events: {reason}.")
    _drop(table, shape, ~covered, "no price")
    _require_rows(table)
    markets = _markets(parsed, shape, tuple(source for source, _ in made))
    if markets.importance is not None:
        _drop(table, shape, markets.importance == 0, "a weight of 0, or none")
        _require_rows(table)
        covered &= markets.importance > 0
    rows = shape.rows
    if not covered.all():
        markets, rows = markets.take(np.flatnonzero(covered)), rows[covered]
    for source, prices in zip(markets.sources, parsed.prices, strict=True):
        if not markets.covered(source).any():
            raise InputError(
                f"{table.name}: {source.name} has no usable price for any settled event.",
                option=prices.option,
            )
    groups = {name: _in_use(group) for name, group in markets.groups.items()}
    cluster = None if markets.cluster is None else codes.dense(markets.cluster)
    period = markets.period
    if period and codes.BLANK in groups[period].names:  # it would pass for the latest period
        table.notes.append(
            f"Some events have no {period}, so there are no trends. Fill in or remove those rows."
        )
        period = None
    return replace(
        markets, groups=groups, cluster=cluster, period=period, provenance=Provenance(gaps=gaps)
    ).checked(), rows


def _markets(parsed: Parsed, shape: Shape, sources: tuple[Source, ...]) -> Markets:
    rows = shape.rows
    return Markets(
        shape.fields,
        shape.winner,
        sources,
        labels=parsed.labels if parsed.event is None else None,
        ordered=parsed.ordered,
        standalone=shape.lone
        if shape.lone is not None and shape.lone.any()
        else pick(parsed.standalone, rows),
        cluster=pick(parsed.cluster, rows),
        groups={name: group.take(rows) for name, group in parsed.groups.items()},
        teams=tuple(team.take(rows) for team in parsed.teams),
        cluster_given=parsed.cluster_given,
        importance=None if parsed.importance is None else _importance(parsed.importance, shape, parsed.table),
        grouped_by=parsed.grouped_by,
        league=parsed.league,
        lead=parsed.lead,
        period=parsed.period,
        time=pick(parsed.time, rows),
        closed=pick(parsed.closed, rows),
        scheduled=pick(parsed.scheduled, rows),
    )


def _importance(weights: Floats, shape: Shape, table: Table) -> Floats:
    """An event's weight is the one that its rows share, or else the sum of theirs."""
    first = weights[shape.rows]
    if (
        shape.runners is None
        or shape.lone is None
        or (weights[shape.runners] == shape.fields.spread(first)).all()
    ):
        return first
    table.notes.append("The rows of an event differ in weight, so the event weighs their sum.")
    return np.where(shape.lone, first, shape.fields.sum(weights[shape.runners]))


def _drop(table: Table, shape: Shape, events: Bools, reason: str) -> None:
    rows = np.zeros(len(table), dtype=bool)
    rows[shape.rows[events] if shape.runners is None else shape.runners[shape.fields.spread(events)]] = True
    table.drop(rows, reason)


def _require_rows(table: Table) -> None:
    if not table.kept.any():
        reasons = listed(f"{count:,} {reason}" for reason, count in table.dropped.items())
        raise InputError(f"{table.name} has no row with both a price and a result. Left out: {reasons}.")


def _in_use(group: Grouping) -> Grouping:
    used = np.flatnonzero(np.bincount(group.codes))
    return replace(group, codes=codes.dense(group.codes), names=tuple(group.names[code] for code in used))
