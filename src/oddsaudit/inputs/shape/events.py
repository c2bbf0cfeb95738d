"""Which rows make which event: one row for each event, or one for each of its outcomes."""

from dataclasses import dataclass

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs import limits
from oddsaudit.inputs.parsed import Parsed, Prices
from oddsaudit.inputs.values import codes, outcomes
from oddsaudit.stats.arguments import blocks
from oddsaudit.stats.arrays import Bools, Floats, Ints
from oddsaudit.stats.fields import Fields


@dataclass(frozen=True, eq=False)
class Shape:
    fields: Fields
    winner: Ints
    rows: Ints
    """The first row of each event."""
    runners: Ints | None = None
    """The row of each outcome, where outcomes have rows. A lone contract's row stands for Yes and for No."""
    lone: Bools | None = None

    def flat(self, prices: Prices, swapped: Bools | None) -> Floats:
        """A source's flat costs, NaN throughout an event that it does not cover whole."""
        if self.runners is not None and self.lone is not None:
            cost: Floats = prices.cost[self.runners, 0]
            no = self.fields.starts[self.lone] + 1
            cost[no] = np.nan if prices.is_odds else 1 - cost[no]
        else:
            cost = self._side_by_side(prices.cost, swapped).ravel()
        if (unpriced := np.isnan(cost)).any():
            cost[self.fields.spread(self.fields.reduce(np.logical_or, unpriced))] = np.nan
        return cost

    def _side_by_side(self, columns: Floats, swapped: Bools | None) -> Floats:
        width = columns.shape[1]
        matrix = np.empty((len(self.rows), max(width, 2)))
        for block in blocks(matrix):
            matrix[block, :width] = columns[self.rows[block]]
        if width == 1:
            np.subtract(1, matrix[:, 0], out=matrix[:, 1])
        return matrix if swapped is None else np.where(swapped[self.rows, None], matrix[:, ::-1], matrix)


def shape_of(parsed: Parsed) -> Shape:
    if parsed.event is not None:
        return _runners(parsed, codes.dense(parsed.event))
    rows = np.flatnonzero(parsed.table.kept)
    winner = parsed.winner if parsed.swapped is None else parsed.winner ^ parsed.swapped
    return Shape(
        Fields.fixed(len(rows), len(parsed.labels)),
        winner if len(rows) == len(winner) else winner[rows],
        rows,
    )


def _runners(parsed: Parsed, event: Ints) -> Shape:
    table, won = parsed.table, parsed.winner == outcomes.YES
    sizes = np.bincount(event[table.kept], minlength=event.max() + 1)
    winners = np.bincount(event[table.kept & won], minlength=len(sizes))
    _check_events(parsed, event, sizes, winners)
    table.drop(((sizes > 1) & (winners == 0))[event], "event with no winner")
    table.drop((winners > 1)[event], "event with several winners")
    _check_constant(parsed, event)

    rows = np.flatnonzero(table.kept)
    rows = rows[np.argsort(event[rows], kind="stable")]
    runners = np.repeat(rows, np.where(sizes[event[rows]] == 1, 2, 1))
    sizes = np.bincount(event[rows])
    sizes = sizes[sizes > 0]
    fields, lone = Fields(np.maximum(sizes, 2)), sizes == 1
    wins = won[runners]
    wins[fields.starts[lone] + 1] ^= True
    return Shape(fields, np.flatnonzero(wins) - fields.starts, runners[fields.starts], runners, lone)


def _check_events(parsed: Parsed, event: Ints, sizes: Ints, winners: Ints) -> None:
    table, several = parsed.table, sizes > 1
    if (row := table.first((sizes > limits.OUTCOMES)[event])) is not None:
        raise InputError(
            f"{table.where(row)}: its event has {sizes[event[row]]:,} rows, and the limit is "
            f"{limits.OUTCOMES:,}. Name the column that identifies one event, or use --by or --cluster.",
            option="event",
        )
    if not several.any():
        raise InputError(
            "No two settled rows share an event. --event needs a row for each outcome, with a result for "
            "the losers too.",
            option="event",
        )
    for wrong, what in ((winners > 1, "several winners"), (several & (winners == 0), "no winner")):
        count = np.count_nonzero(wrong)
        if count > max(2, several.sum() / 5) or count == several.sum():
            raise InputError(
                f"{count:,} of {several.sum():,} events have {what}, the first at "
                f"{table.where(table.first(wrong[event]) or 0)}. An event has each of its outcomes once, and "
                "one wins. For places, add --winners with their number, or auto. For a partial field or "
                "a ladder, use --cluster in place of --event.",
                option="event",
            )


def _check_constant(parsed: Parsed, event: Ints) -> None:
    leader = codes.leaders(event, parsed.table)
    shared = [("by", name, group.codes) for name, group in parsed.groups.items() if name != parsed.period]
    for option, name, values in shared + [
        ("cluster", "cluster", c) for c in [parsed.cluster] if c is not None
    ]:
        if (row := parsed.table.first(values != values[leader])) is not None:
            raise InputError(
                f"{parsed.table.where(row)} is in the event of {parsed.table.where(leader[row])}, but has another "
                f"{name}. With --event, --{option} takes a column that is the same for a whole event.",
                option=option,
            )
