"""The chances that a set of quotes may stand for, and the choice among them that is kindest to the quotes."""

from dataclasses import dataclass, replace

import numpy as np

from oddsaudit.stats.arrays import Floats, Ints
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.prices.places import both_sides

HALF_SPREAD = 0.02
"""How far a trade is taken to lie from the fair price, where the file gives no spread."""
_BOUNCED_UP = 0.6  # of those prices; over a half, as chances grow commoner toward 0
_LEAST = 0.1  # of its price; no margin or spread is taken to hide more of a chance than the rest
_ROUNDS = 3  # each stake leaves less money, at which more outcomes are worth backing
_TINY = 1e-12


@dataclass(frozen=True, eq=False)
class Leeway:
    """Flat bounds on each outcome's chance. The chances of an event also sum to 1."""

    low: Floats
    high: Floats

    @classmethod
    def of_margin(cls, p: Floats, quoted: Floats, fields: Fields) -> Leeway:
        """Any way to spread the margin that leaves no outcome at better than fair odds.

        A book that sums to less than 1 leaves none at worse than fair odds.
        """
        return cls(*_within_margin(p, quoted, fields.spread(fields.sum(quoted) - 1)))

    @classmethod
    def around(cls, p: Floats, half_spread: Floats | float) -> Leeway:
        return cls(
            np.maximum(p - half_spread, _LEAST * p), np.where(p > 0, np.minimum(p + half_spread, 1), 0)
        )

    @classmethod
    def above_cut(cls, p: Floats, cut: float) -> Leeway:
        """For yes/no trades, once those up to `cut` are left out. Just above it, only the upward bounces remain."""
        near = np.minimum(p, 1 - p) <= cut + 2 * HALF_SPREAD
        drop = near * np.sign(0.5 - p) * min(_BOUNCED_UP * HALF_SPREAD, cut / 2)
        return cls(np.minimum(p - drop, p), np.maximum(p - drop, p))

    def __or__(self, other: Leeway) -> Leeway:
        return replace(self, low=np.fmin(self.low, other.low), high=np.fmax(self.high, other.high))

    def kindest(self, values: Floats, fields: Fields) -> Floats:
        """The flat chances within the bounds that expect the most of the winners' `values`.

        >>> book = Leeway.of_margin(np.array([0.8, 0.2]), np.array([0.83, 0.22]), Fields.fixed(1, 2))
        >>> book.kindest(np.array([1.0, 0]), Fields.fixed(1, 2))
        array([0.83, 0.17])
        """
        return self._filled(values, fields, 1.0)

    def level(self, values: Floats) -> Floats:
        """Flat values along which the chances can tilt, and keep every sum that they must."""
        return values

    def best_bet(self, chances: Floats, fields: Fields) -> Floats:
        """The flat log wealth of a Kelly bettor who believes the flat `chances`, and pays the upper bounds.

        Its sum over the winners is the most powerful test of those chances against all that lie within the bounds.

        >>> book = Leeway.of_margin(np.array([0.55, 0.45]), np.array([0.6, 0.5]), Fields.fixed(1, 2))
        >>> np.exp(book.best_bet(np.array([0.75, 0.25]), Fields.fixed(1, 2)))
        array([1.25 , 0.625])
        """
        worth, kept = chances / np.maximum(self.high, _TINY), np.ones(len(chances))
        for _ in range(_ROUNDS):
            backed = worth > kept
            lost, unspent = (
                np.maximum(1 - fields.sum(each * backed), _TINY) for each in (chances, self.high)
            )
            kept = np.minimum(fields.spread(lost / unspent), kept)
        return np.log(np.maximum(worth, kept))

    def _filled(self, values: Floats, fields: Fields, totals: Floats | float) -> Floats:
        room, left = self.high - self.low, fields.spread(totals - fields.sum(self.low))
        unspent = np.maximum(left - fields.ahead(room, values), 0)
        chances: Floats = self.low + np.minimum(unspent, room)
        return chances


@dataclass(frozen=True, eq=False)
class PlaceLeeway(Leeway):
    """For runners as yes/no contracts. The chances of a field also sum to its places."""

    p: Floats
    field: Ints
    """A code for each runner."""

    @classmethod
    def of_fields(cls, p: Floats, quoted: Floats, field: Ints) -> PlaceLeeway:
        """As `of_margin`, with the margin of each runner's field."""
        low, high = _within_margin(p[::2], quoted[::2], np.bincount(field, (quoted - p)[::2])[field])
        high = np.minimum(high, 1 - _LEAST * p[1::2])
        return cls(both_sides(low, 1 - high), both_sides(high, 1 - low), p, field)

    def level(self, values: Floats) -> Floats:
        variances, rises = self.p[::2] * self.p[1::2], values[::2] - values[1::2]
        means = np.bincount(self.field, variances * rises) / np.maximum(
            np.bincount(self.field, variances), _TINY
        )
        return both_sides(values[::2] - means[self.field], values[1::2])

    def kindest(self, values: Floats, fields: Fields) -> Floats:
        """
        >>> p, quoted = np.array([0.8, 0.2, 0.7, 0.3, 0.5, 0.5]), np.array([0.85, 0.15, 0.75, 0.25, 0.6, 0.4])
        >>> PlaceLeeway.of_fields(p, quoted, np.zeros(3, int)).kindest(np.log(p), Fields.fixed(3, 2))[::2]
        array([0.85, 0.75, 0.4 ])
        """
        order, sizes = np.argsort(self.field, kind="stable"), np.bincount(self.field)
        runners, first, yes = Fields(sizes[sizes > 0]), 2 * order, np.empty(len(order))
        yes[order] = Leeway(self.low[first], self.high[first])._filled(
            values[first] - values[first + 1], runners, runners.sum(self.p[first])
        )
        return both_sides(yes, 1 - yes)


def _within_margin(p: Floats, quoted: Floats, over: Floats) -> tuple[Floats, Floats]:
    low = np.maximum(quoted - np.maximum(over, 0), _LEAST * p)
    return np.minimum(low, p), np.maximum(quoted - np.minimum(over, 0), p)


def bounce_reach(p: Floats) -> Floats:
    """How far a trade at each price may have bounced. Spreads narrow toward 0 and 1."""
    return np.minimum(np.minimum(p, 1 - p) / 2, HALF_SPREAD)


def unbounced(cost: Floats) -> Floats:
    """Costs at which level stakes gain nothing from bounce: a cheap trade pays more than a dear one loses.

    >>> unbounced(np.array([0.01, 0.1, 0.5])).round(4)
    array([0.03  , 0.104 , 0.5008])
    """
    raised = cost + np.minimum(HALF_SPREAD**2 / cost, HALF_SPREAD)
    return np.minimum(raised, 1.0)
