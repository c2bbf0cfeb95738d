"""Parlays that have a row for each leg."""

import re
from dataclasses import dataclass

import numpy as np

from oddsaudit.errors import Reading
from oddsaudit.inputs.betting.headers import Headers, plain_name
from oddsaudit.inputs.betting.profits import money
from oddsaudit.inputs.betting.results import Ended, is_any
from oddsaudit.inputs.tables.table import Column
from oddsaudit.inputs.values import codes
from oddsaudit.stats.arrays import Bools, Floats, Ints

_LEG_ODDS = 2.1  # equal odds up to this are the legs' own, as with spreads at -110


@dataclass(frozen=True, eq=False)
class Legs:
    """The first row of each parlay stands for the slip."""

    column: Column
    leader: Ints
    rows: Bools

    @classmethod
    def of(cls, headers: Headers, parlay: Bools) -> Legs | None:
        if not headers.ids_repeat:
            return None
        column, table = headers["bet_id"], headers.table
        if re.match("parlay|acca", plain_name(column.name)) or table.has("leg"):
            parlay = table.kept
        elif "kind" not in headers and "pick" in headers and "stake" in headers:
            parlay = _unmarked_parlays(headers)
        if not parlay.any():
            return None
        leader = codes.leaders(np.where(parlay, column.identities(), -1), table)
        rows = np.bincount(leader)[leader] > 1
        return cls(column, leader, rows) if rows.any() else None

    def _differ(self, values: Floats) -> Bools:
        return _in_slip(self.leader, ~np.isnan(values) & (values != self.amount(values, add=False)))

    def amount(self, values: Floats, *, add: bool = True) -> Floats:
        """A slip's stake or profit: written once, repeated on each leg, or else shared out among them."""
        one: Floats = np.full(len(values), np.nan)
        np.fmax.at(one, self.leader, values)
        if not add:
            return one[self.leader]
        total = np.bincount(self.leader, np.nan_to_num(values), len(values))
        return np.where(self._differ(values), total[self.leader], one[self.leader])

    def settled(self, odds: Floats, ended: Ints, has_profit: bool) -> tuple[Floats, Ints]:
        """Each slip's odds and ending. A void leg counts as odds of 1."""
        rows, void = self.rows, ended == Ended.VOID
        if self._differ(odds)[rows].any() or not (odds[rows] > _LEG_ODDS).any():
            logs = np.bincount(self.leader, np.where(void, 0, np.log(odds)), len(odds))
            odds = np.where(rows, np.where(logs > 0, np.exp(logs), np.nan)[self.leader], odds)
        elif not has_profit:
            self.column.refuse(
                rows,
                "is a parlay with the same odds on every leg, which may be the leg's or the slip's. Add a "
                "column of profits, or give each parlay one row.",
            )
        whole = (Ended.WON, Ended.LOST, Ended.OPEN, Ended.VOID)
        order = (Ended.CASHED_OUT, Ended.LOST, Ended.OPEN, Ended.PART_PAID, Ended.WON)
        ended_as = np.where(is_any(ended, *whole, Ended.CASHED_OUT), ended, Ended.PART_PAID)
        slips = np.select([_in_slip(self.leader, ended_as == each) for each in order], order, Ended.VOID)
        self.column.table.drop(self.leader != np.arange(len(odds)), "a further leg of a parlay")
        return odds, np.where(rows, slips, ended)


def _unmarked_parlays(headers: Headers) -> Bools:
    """Several picks under one id, with one stake among them. With a stake each, they could be singles."""
    table, ids = headers.table, headers["bet_id"]
    leader = codes.leaders(codes.combined([ids.identities(), table.part_of]), table)
    pick = headers["pick"].identities()
    several = _in_slip(leader, pick != pick[leader])
    staked_once = several & _in_slip(leader, np.isnan(money(headers["stake"])) & (pick != pick[leader]))
    ids.refuse(
        several & ~staked_once & (not headers.all("profit", "returns")),
        "is the id of several picks. If they are the legs of a parlay, call the column 'parlay id'.",
        readings=[Reading("Each row is a bet of its own", {"bet_id": "none"})],
    )
    return staked_once


def _in_slip(leader: Ints, marked: Bools) -> Bools:
    """The rows of the slips that have a marked row."""
    return np.bincount(leader, marked, len(marked))[leader] > 0
