"""How the times of a joined table line up with the first one's. One is often in UTC, and the other local."""

from dataclasses import dataclass

import numpy as np

from oddsaudit.errors import InputError, Reading
from oddsaudit.stats.arrays import Ints, Times

_ZONES = (*range(-14, 15), 5.5, -5.5, 9.5, -9.5, 10.5, -10.5)
_SAMPLE = 20_000
_CLEAR = 0.05  # of the matches: a lead that a range of dates which ends a day later cannot explain
_STRAYS = 0.02


@dataclass(frozen=True, eq=False)
class Clocks:
    left: Times
    right: Times

    @property
    def has_times(self) -> tuple[bool, bool]:
        left, right = (
            bool((each != each.astype("datetime64[D]"))[~np.isnat(each)].any())
            for each in (self.left, self.right)
        )
        return left, right

    def compared(self, hours: float, timed: tuple[bool, bool]) -> tuple[Times, Times]:
        """Both, with `hours` added to the second. By day, unless both give times."""
        shift = np.timedelta64(round(hours * 3600), "s")
        left, right = (
            (self.left - shift, self.right) if timed == (True, False) else (self.left, self.right + shift)
        )
        unit = "datetime64[s]" if all(timed) else "datetime64[D]"
        return left.astype(unit), right.astype(unit)


def best_shift(clocks: Clocks, left_key: Ints, right_key: Ints, name: str) -> float:
    """The hours to add to the second table. The keys are the other columns of the match, -1 in unused rows."""
    timed = clocks.has_times
    shared = np.intersect1d(left_key[left_key >= 0], right_key)
    shared = shared[:: len(left_key) // _SAMPLE + 1]
    left, right = (
        np.flatnonzero(np.isin(key, shared) & ~np.isnat(times))
        for key, times in ((left_key, clocks.left), (right_key, clocks.right))
    )
    if not len(left) or not len(right):
        return 0
    some = Clocks(clocks.left[left], clocks.right[right])

    def partners(hours: float) -> Ints:
        one, other = (
            (np.searchsorted(shared, key).astype(np.int64) << 36) + times.astype(np.int64)
            for key, times in zip(
                (left_key[left], right_key[right]), some.compared(hours, timed), strict=True
            )
        )
        order = np.argsort(other, kind="stable")
        places = other[order].searchsorted(one)
        nearest: Ints = order.take(places, mode="clip")
        nearest[other[nearest] != one] = -1
        return nearest

    plain = partners(0)
    if all(timed) and 2 * _count(plain) >= min(len(left), len(right)):  # equal to the second is no accident
        return 0
    tried = {hours: partners(hours) for hours in sorted(_ZONES if any(timed) else (0, -24, 24), key=abs)}
    best = max(tried, key=lambda hours: _count(tried[hours]))
    rivals = _by_zone(tried, best) if any(timed) else _by_day(tried, len(right))
    if not rivals:
        return best if any(timed) else 0
    raise InputError(
        f"The dates of {name} can be matched in more than one way, and rows would get different partners. One "
        "table may be in UTC, and the other in local time. Say how many hours to add to its times"
        + (" (-5 from UTC to New York)." if any(timed) else ", or give it times of day, or match on an id."),
        option="shift",
        readings=[
            Reading(
                f"Add {hours:g} hours, and {_count(tried[hours]) / len(left):.0%} of the rows match",
                {"shift": hours},
            )
            for hours in dict.fromkeys([best, *rivals])
        ],
    )


def _by_zone(tried: dict[float, Ints], best: float) -> list[float]:
    """The shifts that match about as many rows, but with other partners. A tie is needed to unseat no shift."""
    most = _count(tried[best])
    least = most - (max(_CLEAR * most, 1) if best else 0)
    rivals: list[float] = []
    for hours, partner in sorted(tried.items(), key=lambda item: -_count(item[1])):
        if _count(partner) >= least and all(_clashes(partner, tried[other]) for other in (best, *rivals)):
            rivals.append(hours)
    return rivals[:3]


def _by_day(tried: dict[float, Ints], right_rows: int) -> list[float]:
    """Without times, only evening games are a day out, and those of a series take each other's partners.

    That leaves a row over at each end of a series, and both have a partner one day away.
    """
    plain, rivals = tried[0], []
    unused = np.ones(right_rows, dtype=bool)
    unused[plain[plain >= 0]] = False
    for hours in (-24, 24):
        moved = tried[hours]
        strays = min(
            np.count_nonzero((plain < 0) & (moved >= 0)), np.count_nonzero(unused[moved[moved >= 0]])
        )
        if _count(moved) > _count(plain) or (
            strays >= max(_STRAYS * _count(plain), 2) and _clashes(plain, moved)
        ):
            rivals += [0.0, hours]
    return rivals


def _count(partner: Ints) -> int:
    return int(np.count_nonzero(partner >= 0))


def _clashes(one: Ints, other: Ints) -> bool:
    return bool(((one != other) & (one >= 0) & (other >= 0)).any())
