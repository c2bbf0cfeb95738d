"""Lays, free bets, each-way bets and parlays, each turned into a plain bet."""

import math
import re
from dataclasses import dataclass

import numpy as np

from oddsaudit.errors import InputError, Reading
from oddsaudit.inputs.betting.headers import FREE_BET, Headers, plain_name, says
from oddsaudit.inputs.betting.results import Ended, is_any
from oddsaudit.inputs.names import MISSING, name_key, value_key
from oddsaudit.inputs.tables.table import Column, choice
from oddsaudit.inputs.values import codes
from oddsaudit.inputs.values.numbers import UNREADABLE, checked, parse_number, read_numbers
from oddsaudit.options.table import Options
from oddsaudit.stats.arrays import Bools, Floats, Ints

LAY_NOTE = (
    "A lay counts as a bet against its pick, with the liability as its stake. Won means that the lay won."
)
_NO = ("no", "n", "false", "f", "cash", "win", "winonly", "back")
_LEG_ODDS = 2.1  # equal odds up to this are the legs' own, as with spreads at -110
_PARLAY = r".*(parlay|acca|accumulator|multi(ple)?|double|treble|\dfold|sgp|betbuilder|combo).*"


@dataclass(frozen=True, eq=False)
class Kinds:
    lay: Bools
    against: Bools
    """The bet wins where what was priced does not: a lay, or No bought at the price of Yes."""
    free: Bools
    each_way: Bools
    parlay: Bools


def kinds(headers: Headers) -> Kinds:
    worded = ("side", "kind")
    for column in headers.all("side"):
        column.refuse(
            says(column, "sell|sold|short"),
            "is a sale, which closes a bet or opens the opposite one. Give one row for each position, with the "
            "price paid and its profit.",
        )
    lay = headers.say(r"lay(bet|ed)?|laid", *worded) | _ticked(headers, "lay")
    if headers.say("for|against", "side").all():
        lay |= headers.say("against", "side")
    if headers.say("[bl]?", "side").all():
        lay |= headers.say("l", "side")
    priced = plain_name(headers["odds"].name)
    lay |= priced.startswith("lay") and not lay.any()
    free = headers.say(r".*((free|bonus)bet|snr).*|free|bonus", *worded) | headers.say(FREE_BET, "funds")
    return Kinds(
        lay=lay,
        against=lay ^ headers.say("no", "side", "pick") if priced.startswith("yes") else lay,
        free=free | _ticked(headers, "free"),
        each_way=headers.say(r".*(eachway|e/w).*|ew", *worded) | _ticked(headers, "each_way"),
        parlay=headers.say(_PARLAY, "kind"),
    )


def _ticked(headers: Headers, role: str) -> Bools:
    def is_ticked(cell: str) -> bool:
        return value_key(cell) not in MISSING and name_key(cell) not in _NO and parse_number(cell) != 0

    return headers[role].each(is_ticked) > 0 if role in headers else np.zeros(len(headers.table), dtype=bool)


def laid(headers: Headers, lay: Bools, odds: Floats, stake: Floats) -> tuple[Floats, Floats]:
    """The odds and stake of the same bet on the other side. A layer risks the liability to win the stake."""
    if not (lay & headers.table.kept).any():
        return odds, stake
    is_risk = "stake" in headers and re.search("risk|liability", plain_name(headers["stake"].name))
    liability = stake if is_risk else stake * (odds - 1)
    if "liability" in headers and not is_risk:
        given = np.abs(read_numbers(headers["liability"]))
        liability = np.where((given > 0) & np.isfinite(given), given, liability)
    headers.table.notes.append(LAY_NOTE)
    return np.where(lay, odds / (odds - 1), odds), np.where(lay, liability, stake)


def each_way_stakes(headers: Headers, rows: Bools, stake: Floats, lost: Floats, options: Options) -> Floats:
    """The stake on both parts together. `lost` is what each losing bet lost, where the file says."""
    table, meaning = headers.table, choice(options.get("each_way"), ("total", "part"), "each_way")
    if not (rows := rows & table.kept).any():
        return stake
    name = plain_name(headers["stake"].name) if "stake" in headers else "total"
    shown = rows & (lost > 0) & (stake > 0)
    shares = lost[shown] / stake[shown]
    if meaning is None and len(shares):
        meaning = "part" if np.median(shares) > 1.5 else "total"
    meaning = meaning or (
        "total" if re.search("total|risk", name) else "part" if name == "unitstake" else None
    )
    if meaning is None:
        raise InputError(
            f"{table.where(int(rows.argmax()))} is an each-way bet, whose stake can be written in two ways.",
            option="each_way",
            readings=[
                Reading("The stake is for the two parts together", {"each_way": "total"}),
                Reading("The stake is on each part, so the bet cost twice that", {"each_way": "part"}),
            ],
        )
    table.notes.append(
        f"The stake of an each-way bet is {'on each part' if meaning == 'part' else 'for both parts together'}."
    )
    return np.where(rows, 2 * stake, stake) if meaning == "part" else stake


def place_odds(headers: Headers, rows: Bools, odds: Floats) -> Floats:
    """The odds of the place part, from terms such as "1/4" or "1/5 odds, 1-4". NaN without terms."""
    if "place_terms" not in headers or not rows.any():
        return np.full(len(rows), np.nan)
    column = headers["place_terms"]
    share = np.where(rows, column.each(_place_share), np.nan)
    return 1 + (odds - 1) * checked(column, share, "is not a share of the odds, such as 1/4 or 0.2.")


def _place_share(cell: str) -> float:
    if fraction := re.search(r"\b1 ?[/\u2044] ?([1-9])(?!\d)", value_key(cell)):
        return 1 / int(fraction[1])
    share = parse_number(cell.replace(",", "."), suffixes=("%",)) / (100 if "%" in cell else 1)
    if share in (2, 3, 4, 5, 6):  # the fraction's lower half
        return 1 / share
    return share if 0 < share <= 1 or math.isnan(share) else UNREADABLE


@dataclass(frozen=True, eq=False)
class Legs:
    """Parlays that have a row for each leg. The first row of each stands for the slip."""

    column: Column
    leader: Ints
    rows: Bools

    @classmethod
    def of(cls, headers: Headers, parlay: Bools) -> Legs | None:
        column, table = headers.get("bet_id"), headers.table
        if column is None:
            return None
        if re.match("parlay|acca", plain_name(column.name)) or table.has("leg"):
            parlay = table.kept
        if not parlay.any():
            return None
        leader = codes.leaders(np.where(parlay, column.identities(), -1), table)
        rows = np.bincount(leader)[leader] > 1
        return cls(column, leader, rows) if rows.any() else None

    def _any(self, marked: Bools) -> Bools:
        return np.bincount(self.leader, marked, len(marked))[self.leader] > 0

    def _differ(self, values: Floats) -> Bools:
        return self._any(~np.isnan(values) & (values != self.amount(values, add=False)))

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
        slips = np.select([self._any(ended_as == each) for each in order], order, Ended.VOID)
        self.column.table.drop(self.leader != np.arange(len(odds)), "a further leg of a parlay")
        return odds, np.where(rows, slips, ended)
