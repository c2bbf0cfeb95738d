"""Which column of a betting record holds what."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from oddsaudit.inputs.names import name_key
from oddsaudit.inputs.tables.table import Column, Table
from oddsaudit.stats.arrays import Bools

CLOSE = r"clos(e|ing)"
_UNITS = r"(units?|pts|points)?"
_PROFIT = r"(profit((/|&|and)?loss)?|p[n&/]?l)"
# Patterns for a whole name, in lower case and without separators or units, best first.
NAMED = {  # roles with an option of their name
    "odds": (
        r"(decimal|fractional|american|bet|my)?odds(taken)?|takenodds",
        r"(back|lay)(odds|price)",
        r"usodds|odds(decimal|american)|(avg\.?)?oddsmatched",
        r"price(taken)?|taken|moneyline",
        r"(avg\.?|average|entry|buy|fill|yes)?price(paid|cents|incents)?",
    ),
    "stake": (
        r"totalstake",
        rf"(bet)?(stakes?|staked)(amount|size)?{_UNITS}",
        r"(back|lay)stake",
        r"(wager(ed)?|(at)?risk(ed)?)(amount|size)?|bet(size|amount)|amount",
        r"unitstake|cost",
        r"units?|size",
        r"liability",
    ),
    "contracts": (r"contracts|shares|quantity|qty",),
    "result": (
        r"(bet)?result",
        r"outcome|won|win|w/l|winloss|win/loss",
        r"resolution|(bet)?status|settlement",
    ),
    "profit": (
        rf"net{_PROFIT}{_UNITS}|{_PROFIT}(net|after(comm(ission)?|fees?))",
        rf"(settled|reali[sz]ed|actual)?{_PROFIT}{_UNITS}",
        r"net(win|winnings|result|units)?|units(net|profit)",
    ),
    "closing": (rf"{CLOSE}(odds|price)(pick)?", rf"{CLOSE}(line)?(pick)?"),
    "time": (
        r"(bet|date|time)?placed(at|on|date|time)?|bet(date|time)",
        r"date|datetime|timestamp|created(at)?",
        r"(event|match|game|start|settled|settlement)(date|time|at)|(date|time)?settled|time|day",
    ),
    "side": (r"back(/|or)?lay|bidtype|b/l", r"side"),
    "free": (r"(is)?(free|bonus)(bet)?|(free|bonus)bet(amount|stake|used)",),
    "place_terms": (r"(place|e/?w|eachway)(terms|fraction)|terms",),
    "bet_id": (r"(bet|wager|ticket|slip|parlay|acca)(id|ref|reference|no|number)|receipt",),
}
UNNAMED = {  # roles that are found by their header alone
    "returns": (r"(total)?(returns?|returned|payout|paidout)", r"winnings"),
    "liability": (r"liability",),
    "lay": (r"(is)?lay(bet)?",),
    "currency": (r"currency|ccy",),
    "commission": (r"comm(ission|\.)?(paid|rate)?|fees?",),
    "each_way": (r"(is)?(eachway|e/?w)",),
    "kind": (r"(bet|wager)?(type|kind)",),
    "pick": (r"pick|selection|runner|bet|description|team",),
    "market": (r"market(name|type)?",),
    "sport": (r"sports?",),
    "league": (r"leagues?|competition",),
    "bookmaker": (r"book(maker|ie)?|sportsbook|exchange|venue",),
    "row_id": (r"id|ref|reference|(order|trade|transaction)id",),
}
FREE_BET = r"(free|bonus)bet(\(?snr\)?)?|snr"
_CURRENCY = r"(?<=\w\w)(in)?(usdc?|gbp|eur|aud|cad|nzd|dollars)$"
_BRIEF = 8  # bytes


@dataclass(frozen=True)
class Headers:
    """The names of the columns in each role."""

    table: Table
    roles: Mapping[str, list[str]]

    def __contains__(self, role: str) -> bool:
        return bool(self.roles.get(role))

    def refused(self, role: str) -> bool:
        """Whether the user, or the layout, said that no column has this role."""
        return self.roles.get(role) == []

    def __getitem__(self, role: str) -> Column:
        return self.all(role)[0]

    def get(self, role: str) -> Column | None:
        return next(iter(self.all(role)), None)

    def all(self, *roles: str) -> list[Column]:
        found = ((name, role) for role in roles for name in self.roles.get(role, ()))
        return [
            self.table.optional(name, role if role in (*NAMED, "prob", "line") else None)
            for name, role in found
        ]

    def say(self, pattern: str, *roles: str) -> Bools:
        """The rows in which a cell in one of these roles is these words."""
        found = np.zeros(len(self.table), dtype=bool)
        for column in self.all(*roles):
            found |= (says_briefly if column.name in self.roles.get("pick", ()) else says)(column, pattern)
        return found

    @cached_property
    def ids_repeat(self) -> bool:
        return "bet_id" in self and self["bet_id"].may_repeat()

    @property
    def used(self) -> list[str]:
        return [name for group in self.roles.values() for name in group]


def says(column: Column, pattern: str) -> Bools:
    """The rows whose whole cell, in lower case and without spaces, dashes or underscores, fits."""
    fits = re.compile(pattern).fullmatch
    return column.matches(lambda cell: fits(name_key(cell)))


def says_briefly(column: Column, pattern: str) -> Bools:
    """`says`, for one short word in a column that may hold a million long descriptions."""
    if not column.is_text:
        return says(column, pattern)
    short = np.flatnonzero(np.strings.str_len(np.strings.strip(column.values)) <= _BRIEF)
    fits = np.zeros(len(column.values), dtype=bool)
    fits[short] = says(replace(column, values=column.values[short], codes=np.arange(len(short))), pattern)
    return column.spread(fits)


def plain_name(name: str) -> str:
    return re.sub(_CURRENCY, "", re.sub(r"\(.*\)|[$€£¢%?#]", "", name_key(name)))


def matching(header: Iterable[str], pattern: str) -> list[str]:
    return [name for name in header if re.fullmatch(pattern, plain_name(name))]
