"""`Bets`: what every reader of a betting record makes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from oddsaudit.inputs.values.dates import DAY
from oddsaudit.markets import Grouping
from oddsaudit.stats.arrays import Bools, Floats, Ints


def where[A: NDArray[Any]](rows: Bools, instead: ArrayLike, usual: A) -> A:
    """`np.where`, with no copy if no row is marked, as most records have no bet of most kinds."""
    if not rows.any():
        return usual
    changed = usual.copy()
    np.copyto(changed, instead, where=rows, casting="unsafe")
    return changed


def day_numbers(seconds: Floats) -> Ints:
    """Days since the first of them, and -1 where the time is not known."""
    days = np.floor(seconds / DAY)
    days -= np.fmin.reduce(days)
    return np.fmax(days, -1, out=days).astype(np.intp)


@dataclass(frozen=True, eq=False)
class Closing:
    """What the close says of each bet. NaN where it says nothing."""

    chance: Floats
    """That the bet wins, with the margin removed."""
    low: Floats
    """The least such chance over the ways of spreading the margin."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Bets:
    """One element for each bet or, while it is being read, for each row of the table.

    Every kind of bet is held as a plain one: a lay is a bet on the other side with the liability as its stake,
    and of a half win or half loss only the half that was settled is here.
    """

    odds: Floats
    """Decimal, as quoted. NaN throughout where the record has none."""
    paying: Floats
    """The odds after what this record's wins lose to commission and deductions, or gain from boosts."""
    stake: Floats
    won: Bools
    profit: Floats
    cashed: Bools
    """Closed early, at a price."""
    free: Bools
    """The stake was not the bettor's."""
    listed_profit: Floats | None = None
    """What the odds and the result alone give, where `profit` comes from the file."""
    time: Floats | None = None
    """Seconds since 1970, or NaN."""
    cluster: Ints | None = None
    """Bets that may win and lose together."""
    market: Ints | None = None
    """Bets whose wins and losses an exchange nets before it takes commission."""
    closing: Closing | None = None
    points: Floats | None = None
    """How far the spread or total moved in the bet's favour by the close."""
    unclaimed: Floats | None = None
    """The most that shares which were never sold or redeemed could still pay. `profit` takes them as lost."""
    groups: Mapping[str, Grouping] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.stake)

    @classmethod
    def plain(cls, odds: Floats, stake: Floats, won: Bools) -> Bets:
        """Back bets that paid what their odds say."""
        none, profit = np.zeros(len(stake), dtype=bool), stake * (odds * won - 1)
        return cls(odds=odds, paying=odds, stake=stake, won=won, profit=profit, cashed=none, free=none)

    def take(self, rows: Ints) -> Bets:
        parts = {each.name: getattr(self, each.name) for each in fields(self)}
        return replace(
            self,
            **{name: part.take(rows) for name, part in parts.items() if isinstance(part, np.ndarray)},
            closing=self.closing and Closing(self.closing.chance[rows], self.closing.low[rows]),
            groups={name: group.take(rows) for name, group in self.groups.items()},
        )
