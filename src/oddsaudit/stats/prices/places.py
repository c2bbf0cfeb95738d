"""Markets with several winners: chances that sum to the number of places."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from oddsaudit.stats.arrays import Floats, Ints

_STEPS = 60
_TOLERANCE = 1e-11
_SURE = 1 - 1e-9

type _Curve = Callable[[Floats, Floats], tuple[Floats, Floats]]
"""From the quotes and a shift: the chances, which fall as the shift rises, and how fast they fall."""


@dataclass(frozen=True, eq=False)
class PlaceMargin:
    """What a runner's own price cannot tell, as the margin lies on its whole field."""

    field: Ints
    """For each runner: a code that its field shares."""
    book_sum: Floats
    """For each runner: the sum of its field's prices, over the number of places."""
    methods: Mapping[str, Floats]
    """Flat probabilities by each margin method, NaN where it has no answer."""

    def take(self, events: Ints, outcomes: Ints) -> PlaceMargin:
        methods = {name: p[outcomes] for name, p in self.methods.items()}
        return PlaceMargin(self.field[events], self.book_sum[events], methods)


def both_sides(yes: Floats, no: Floats) -> Floats:
    """Flat values of runners as yes/no contracts."""
    return np.column_stack([yes, no]).ravel()


def _power(q: Floats, shift: Floats) -> tuple[Floats, Floats]:
    log_p = np.log(q) * np.exp(shift)
    p = np.exp(log_p)
    return p, -p * log_p


def _odds_ratio(q: Floats, shift: Floats) -> tuple[Floats, Floats]:
    p = q / (q + (1 - q) * np.exp(shift))
    return p, p * (1 - p)


def _proportional(q: Floats, shift: Floats) -> tuple[Floats, Floats]:
    p = q * np.exp(-shift)
    return p, p


def _additive(q: Floats, shift: Floats) -> tuple[Floats, Floats]:
    return q - shift, np.ones(len(q))


_CURVES: dict[str, _Curve] = {
    "proportional": _proportional,
    "additive": _additive,
    "power": _power,
    "odds_ratio": _odds_ratio,
}
PLACE_METHODS = tuple(_CURVES)
"""The other methods are models of a book with one winner."""


def place_chances(quoted: Floats, field: Ints, places: Floats, method: str) -> Floats:
    """Each runner's chance. `field` is its code from 0, and `places` has one element for each code.

    NaN throughout a field with a missing price, or where the method needs a chance outside 0 to 1.

    >>> place_chances(np.array([0.9, 0.6, 0.6, 0.3]), np.zeros(4, int), np.array([2.0]), "additive")
    array([0.8, 0.5, 0.5, 0.2])
    """
    quoted, shift = np.clip(quoted, 1e-15, _SURE), np.zeros(len(places))
    low, high = np.full(len(places), -np.inf), np.full(len(places), np.inf)
    with np.errstate(all="ignore"):
        for _ in range(_STEPS):  # Newton's steps, bounded, inside a shrinking bracket
            p, fall = _CURVES[method](quoted, shift[field])
            excess = np.bincount(field, p, len(places)) - places
            unsolved = np.abs(excess) > _TOLERANCE
            if not unsolved.any():
                break
            low, high = np.where(excess > 0, shift, low), np.where(excess > 0, high, shift)
            better = shift + np.clip(excess / np.bincount(field, fall, len(places)), -1, 1)
            better = np.where((low < better) & (better < high), better, (low + high) / 2)
            shift = np.where(unsolved, better, shift)
    outside = np.bincount(field, (p < 0) | (p > 1), len(places)) > 0
    return np.where((outside | ~(np.abs(excess) <= _TOLERANCE))[field], np.nan, p)


def shares_by_position(position: Floats, field: Ints, places: Floats) -> Floats:
    """The share of a stake that wins. Runners who tie divide the places that are left. Infinity is unplaced.

    >>> shares_by_position(np.array([1, 2, 2, np.inf]), np.zeros(4, int), np.array([2.0]))
    array([1. , 0.5, 0.5, 0. ])
    """
    order = np.lexsort((position, field))
    ranked, of = position[order], field[order]
    tie = np.cumsum(np.append(True, (of[1:] != of[:-1]) | (ranked[1:] != ranked[:-1]))) - 1
    ahead = np.searchsorted(tie, tie) - np.searchsorted(of, of)
    shares = np.empty(len(order))
    shares[order] = np.clip((places[of] - ahead) / np.bincount(tie)[tie], 0, 1) * np.isfinite(ranked)
    return shares
