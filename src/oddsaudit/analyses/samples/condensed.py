"""A large sample of yes/no contracts as a few thousand rows, each of which stands for many equal events.

Events share a row if they have the same result, groups, cluster and days, and prices that agree to four
digits. The row has their mean price. Counts and sums of prices stay exact; other figures move by about a
part in ten million, so the scores are taken from the whole sample.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsaudit.analyses.samples.source_view import View
from oddsaudit.markets import Markets
from oddsaudit.stats.arguments import blocks
from oddsaudit.stats.arrays import Floats, Ints
from oddsaudit.stats.calibration.bins import Bins, band_edges
from oddsaudit.stats.calibration.grid import PriceGrid
from oddsaudit.stats.groups.means import dense

LEAST_EVENTS = 200_000
_LEAST_GAIN = 2  # events to a row


def condensed(view: View, bins: Bins) -> View:
    """The view itself where it is small, or its events differ in too many ways. No row spans two `bins`."""
    markets, source = view.markets, view.source
    columns = list(_columns(markets))
    if len(markets) < LEAST_EVENTS or not _has_one_price(view) or any(c.dtype.kind == "f" for c in columns):
        return view
    price = source.p[::2]
    grid = PriceGrid.of(price, band_edges(bins, price))
    keys = np.empty(len(price), np.intp)
    for rows in blocks(price):
        keys[rows] = 2 * grid.cells(price[rows]) + markets.winner[rows]
    for column in columns:
        keys, codes = dense(keys.astype(np.int64, copy=False))[1], _codes(column)
        if max(keys.max(), codes.max()) * _LEAST_GAIN > len(keys):
            return view
        keys = dense(keys.astype(np.int64, copy=False) * (int(codes.max()) + 1) + codes)[1]
    repeats = np.bincount(keys)
    used = np.flatnonzero(repeats)
    if len(used) * _LEAST_GAIN > len(keys):
        return view
    members, means = _members_and_means(keys, price, repeats)
    part, p = markets.take(members[used]), np.column_stack([means[used], 1 - means[used]]).ravel()
    part = replace(part, sources=(replace(part.sources[0], p=p, quoted=p),), repeats=repeats[used] * 1.0)
    return View(part, view.events[members[used]], {}, condensed_from=view, tick=view.tick)


def _has_one_price(view: View) -> bool:
    """Whether each event is a yes/no contract whose one price says all that the source does."""
    source = view.source
    arrays = (value for value in vars(source).values() if isinstance(value, np.ndarray))
    plain = view.markets.kind == "yes_no" and source.book is None and source.place_margin is None
    return plain and all(array is source.p for array in arrays)


def _columns(markets: Markets) -> Iterator[NDArray[Any]]:
    yield from (values for values in markets.per_event.values() if values is not None)
    yield from (group.codes for group in markets.groups.values())


def _codes(column: NDArray[Any]) -> Ints:
    """From 0. A time counts by its day."""
    if column.dtype.kind != "M":
        return column.astype(np.intp, copy=False)
    days = column.astype("datetime64[D]").view(np.int64)
    known = ~np.isnat(column)
    return dense(np.where(known, days - days.min(where=known, initial=0) + 1, 0))[1]


def _members_and_means(keys: Ints, price: Floats, repeats: Ints) -> tuple[Ints, Floats]:
    """One event of each key, and the key's mean price. It is summed from that event's, so ties stay exact."""
    members, offsets = np.zeros(len(repeats), np.intp), np.zeros(len(repeats))
    for rows in blocks(keys):
        members[keys[rows]] = np.arange(rows.start, rows.start + len(keys[rows]))
    own = price[members]
    for rows in blocks(keys):
        gaps = price[rows] - own[keys[rows]]
        np.add.at(offsets, keys[rows], gaps)
    return members, own + offsets / np.maximum(repeats, 1)
