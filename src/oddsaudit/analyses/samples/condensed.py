"""A large sample as a few thousand rows, each of which stands for many equal events.

Events share a row if they have the same quotes, result, groups, cluster and days. A single yes/no price need only
agree to four digits, and a weight to 2%; the row has their mean. Counts and sums of prices stay exact; other figures
move a little, so the scores are taken from the whole sample.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsaudit.analyses.samples.source_view import View
from oddsaudit.inputs.tables.packed import distinct
from oddsaudit.markets import Markets
from oddsaudit.source import Source
from oddsaudit.stats.arguments import blocks
from oddsaudit.stats.arrays import Floats, Ints
from oddsaudit.stats.calibration.bins import Bins, band_edges
from oddsaudit.stats.calibration.grid import PriceGrid
from oddsaudit.stats.groups.means import dense

LEAST_EVENTS = 200_000
_LEAST_GAIN = 2  # events to a row
_STEPS = 32  # of a weight, as it doubles


def condensed(view: View, bins: Bins) -> View:
    """The view itself where it is small, or its events differ in too many ways. No row spans two `bins`."""
    markets, source = view.markets, view.source
    if len(markets) < LEAST_EVENTS or markets.labels is None or source.place_margin is not None:
        return view
    keys = _by_price(markets, source, bins) if _has_one_price(view) else _by_quotes(markets, source)
    for codes in _columns(markets):
        keys = _dense(keys)
        if max(keys.max(), codes.max()) * _LEAST_GAIN > len(keys):
            return view
        keys = _dense(keys.astype(np.int64, copy=False) * (int(codes.max()) + 1) + codes)
    repeats = np.bincount(keys)
    used = np.flatnonzero(repeats)
    if len(used) * _LEAST_GAIN > len(keys):
        return view
    members = np.zeros(len(repeats), np.intp)
    for rows in blocks(keys):
        members[keys[rows]] = np.arange(rows.start, rows.start + len(keys[rows]))
    part = view.take(members[used])
    short = replace(part.markets, repeats=repeats[used] * 1.0)
    if markets.importance is not None:
        short = replace(short, importance=_means(markets.importance, keys, members, repeats)[used])
    if _has_one_price(view):
        price = _means(source.p[::2], keys, members, repeats)[used]
        p = np.column_stack([price, 1 - price]).ravel()
        short = replace(short, sources=(replace(part.source, p=p, quoted=p),))
    return replace(part, markets=short, condensed_from=view)


def _has_one_price(view: View) -> bool:
    """Whether each event is a yes/no contract whose one price says all that the source does."""
    return view.markets.kind == "yes_no" and view.source.book is None and view.source.quoted is view.source.p


def _by_price(markets: Markets, source: Source, bins: Bins) -> Ints:
    price = source.p[::2]
    grid, keys = PriceGrid.of(price, band_edges(bins, price)), np.empty(len(price), np.intp)
    for rows in blocks(price):
        keys[rows] = 2 * grid.cells(price[rows]) + markets.winner[rows]
    return keys


def _by_quotes(markets: Markets, source: Source) -> Ints:
    quotes = [source.quoted, *((source.book.bid, source.book.ask) if source.book else ())]
    if source.margin is None and source.p is not source.quoted:
        quotes.append(source.p)
    return _numbered(np.column_stack([markets.winner, *(each.reshape(len(markets), -1) for each in quotes)]))


def _columns(markets: Markets) -> Iterator[Ints]:
    """Codes from 0 for all else that sets events apart."""
    for name, values in markets.per_event.items():
        if values is not None:
            yield _codes(np.rint(_STEPS * np.log2(values)) if name == "importance" else values)
    yield from (group.codes for group in markets.groups.values())


def _codes(column: NDArray[Any]) -> Ints:
    """A time counts by its day."""
    if column.dtype.kind == "f":
        return _numbered(column[:, None])
    if column.dtype.kind != "M":
        return column.astype(np.intp, copy=False)
    days = column.astype("datetime64[D]").view(np.int64)
    known = ~np.isnat(column)
    return _dense(np.where(known, days - days.min(where=known, initial=0) + 1, 0))


def _numbered(rows: Floats) -> Ints:
    """The same number for equal rows."""
    return distinct(np.ascontiguousarray(rows).view(f"S{rows[0].nbytes}").ravel())[1]


def _dense(keys: NDArray[np.integer]) -> Ints:
    return dense(keys.astype(np.int64, copy=False))[1]


def _means(values: Floats, keys: Ints, members: Ints, repeats: Ints) -> Floats:
    """Each key's mean. It is summed from the value of one member, so ties stay exact."""
    own, offsets = values[members], np.zeros(len(repeats))
    for rows in blocks(keys):
        np.add.at(offsets, keys[rows], values[rows] - own[keys[rows]])
    means: Floats = own + offsets / np.maximum(repeats, 1)
    return means
