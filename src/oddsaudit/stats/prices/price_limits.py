"""Prices at the end of the scale, which bound a chance and do not state it.

A price of 0.00 is a small chance rounded down. A price at the lowest tick may be a far smaller chance that
cannot be quoted. Taken at face value, either makes a large fair sample look biased.
"""

from dataclasses import dataclass

import numpy as np

from oddsaudit.stats.arrays import Bools, Floats
from oddsaudit.stats.fields import Fields

ROUNDED_ZERO = 0.005  # the most that a price shown as 0.00 can stand for
_TICKS = (0.01, 0.001)
_COARSE_TICKS = (0.25, 0.2, 0.1, 0.05)
_GLANCE = 1000  # prices, among which a fine one nearly always shows
_ENOUGH = 100_000  # prices, to show heaps
_HEAP = 1.3  # times the prices at the next finer step
_HIGHEST_FLOOR = 0.05
_CELLS = 100_000  # from a price of 0 to one of 1
_PILE = 5  # prices at a tick, before it is taken for a floor
_BOUNCE = 2  # ticks by which the floor and a bounce off it can raise a quote
_BOUNCE_REACH = 3.5  # ticks above the floor within which a bouncing quote still meets the floor
_BOUNCED = 0.3  # prices just above the floor, for each one on it
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Extremes:
    """Flat arrays."""

    marked: Bools
    down: Floats
    up: Floats
    """How far below and above its probability each outcome's chance may lie, for this reason alone."""
    cut: float = 0.0
    """The highest price that is marked, where prices bounce across it."""


def coarse_tick(quoted: Floats) -> float:
    """The step of 5 cents or more that prices were rounded to, or 0. Those at the ends may be clipped, as to 0.01.

    It takes three neighbouring steps to show one: a few round prices are just prices.

    >>> coarse_tick(np.array([0.01, 0.1, 0.2, 0.3, 0.9])), coarse_tick(np.array([0.3, 0.5, 0.7]))
    (0.1, 0.0)
    """
    for tick in _COARSE_TICKS:
        if all((_on_steps(part, tick) | _at_ends(part, tick)).all() for part in (quoted[:_GLANCE], quoted)):
            used = np.bincount(np.rint(quoted / tick).astype(np.intp)) > 0
            ends = np.unique(np.minimum(quoted, 1 - quoted)[_at_ends(quoted, tick)].round(6))
            if _three_in_a_row(used) and len(ends) <= 2:
                return tick
    return 0.0


def heaped_tick(quoted: Floats) -> float:
    """As `coarse_tick`, where only some prices were rounded. Most steps then hold far more than those between.

    >>> cents = np.tile(np.arange(1, 100) / 100, 50)
    >>> heaped_tick(cents), heaped_tick(np.append(cents, cents[::3].round(1)))
    (0.0, 0.1)
    """
    cents = 100 * quoted[:: len(quoted) // _ENOUGH | 1]
    counts = np.bincount(np.rint(cents[np.abs(cents - np.rint(cents)) < 1e-4]).astype(np.intp), minlength=101)
    for tick in _COARSE_TICKS:
        step = round(100 * tick)
        at, finer = np.arange(step, 100, step), {20: 10, 5: 1}.get(step, 5)
        between = np.maximum(counts[at - finer], counts[at + finer])
        heaped = counts[at] > _HEAP * between + 2 * np.sqrt(between + _PILE)
        if _three_in_a_row(heaped) and 2 * heaped.sum() > np.count_nonzero(counts[at]):
            return tick
    return 0.0


def rounded(quoted: Floats, tick: float) -> Bools:
    """The prices that may have been rounded, where some were to this `tick`."""
    marks = _on_steps(quoted, _COARSE_TICKS[-1])
    return marks | (marks | _at_ends(quoted, tick)).all()


def _three_in_a_row(marks: Bools) -> bool:
    return bool((marks[:-2] & marks[1:-1] & marks[2:]).any())


def _at_ends(quoted: Floats, tick: float) -> Bools:
    ends: Bools = np.minimum(quoted, 1 - quoted) < min(tick / 2, _HIGHEST_FLOOR) - 1e-6
    return ends


def _on_steps(quoted: Floats, tick: float) -> Bools:
    marks: Bools = np.abs(quoted - tick * np.rint(quoted / tick)) < 1e-6
    return marks


def coarse_floor(quoted: Floats, tick: float) -> float:
    """The `tick`, where no price was rounded down to 0 and they pile up on it instead. Otherwise 0."""
    steps = np.bincount(np.rint(quoted / tick).astype(np.intp), minlength=3)
    return tick if not steps[0] and steps[1] > steps[2] else 0.0


def price_floor(quoted: Floats, *, bouncing: bool) -> float:
    """The price at which traded prices pile up, or 0. A forecaster has no floor: their 1% is meant.

    >>> price_floor(np.repeat([0.02, 0.03, 0.04, 0.5], [90, 30, 20, 50]), bouncing=False)
    0.02
    """
    steps = (1, _BOUNCE) if bouncing else (1,)
    low = quoted[quoted < _HIGHEST_FLOOR + _TICKS[0] + _ROUNDING]
    tick = next((tick for tick in _TICKS for step in steps if _piles_up(low, tick * step)), 0.0)
    other = _other_floor(low)
    return other if other > tick * steps[-1] + _ROUNDING else tick


def _other_floor(low: Floats) -> float:
    """The highest round price, or whole odds, that is commoner than the prices on either side of it."""
    cell = np.rint(low * _CELLS).astype(np.intp)
    counts = np.bincount(cell, minlength=_CELLS // 10)
    upto, at = counts.cumsum(), np.flatnonzero(counts[: round(_HIGHEST_FLOOR * _CELLS) + 1] >= _PILE)
    at = at[at > 0]
    below, above = (
        upto[at - 1] - upto[(at - 1) // 2],
        upto[np.minimum(at * 3 // 2, at + _CELLS // 100)] - upto[at],
    )
    # A price well above the usual ticks, with no other near it, is just a common price.
    piled = (counts[at] > np.maximum(below, above)) & ((above > 0) | (at <= 0.02 * _CELLS))
    for pile in at[piled][::-1]:
        price = float(np.median(low[cell == pile]))
        if any(abs(number - round(number)) < 1e-6 for number in (price * 1000, 1 / price)):
            return round(price, 12)
    return 0.0


def bounces_off(quoted: Floats, floor: float) -> bool:
    """Whether so many prices lie just above a floor of whole cents that they may have bounced off it."""
    if floor < _TICKS[0]:
        return False
    near = quoted[quoted <= floor + _BOUNCE_REACH * _TICKS[0]]
    return bool(
        np.count_nonzero(near > floor + _ROUNDING) > _BOUNCED * np.count_nonzero(near <= floor + _ROUNDING)
    )


def extremes(
    p: Floats, quoted: Floats, fields: Fields, *, floor: float, bouncing: bool, tick: float = 0.0
) -> Extremes | None:
    """None if no price is at an end. `tick` is the `coarse_tick`."""
    if not floor and quoted.all():
        return None
    reach = floor + bouncing * _BOUNCE_REACH * min(floor, _TICKS[0])
    zero, marked = quoted == 0, quoted <= reach + _ROUNDING * bool(floor)
    down = np.where(
        marked, np.minimum(p, max(_BOUNCE * min(floor, _TICKS[0]), floor) if bouncing else p), 0.0
    )
    up = np.where(zero, max(ROUNDED_ZERO, tick / 2), 0.0)
    # What those outcomes may lose, the others of their event may gain, in proportion.
    clear = np.where(marked, 0.0, p)
    share = clear / fields.spread(np.maximum(fields.sum(clear), _ROUNDING))
    lost, gained = (share * fields.spread(fields.sum(slack)) for slack in (up, down))
    return Extremes(marked, down + lost, up + gained, reach * bouncing)


def _piles_up(low: Floats, tick: float) -> bool:
    at, below = np.count_nonzero(np.abs(low - tick) < _ROUNDING), np.count_nonzero(low < tick - _ROUNDING)
    return bool(at > below and at >= _PILE)
