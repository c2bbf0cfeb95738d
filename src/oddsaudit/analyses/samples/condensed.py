"""A large sample as a few thousand rows, each of which stands for many equal events.

Events share a row if they have the same quotes, result, groups and cluster. A single yes/no price need only
agree to four digits, and a weight to 2%; the row has their mean. Counts and sums of prices stay exact; other figures
move a little, so the scores are taken from the whole sample. Days would split the rows too finely, so they are kept
apart, in a calendar.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from oddsaudit.analyses.samples.source_view import View
from oddsaudit.inputs.tables.packed import distinct
from oddsaudit.markets import Calendar, Markets
from oddsaudit.source import Source
from oddsaudit.stats.arguments import blocks
from oddsaudit.stats.arrays import Floats, Ints, Times
from oddsaudit.stats.calibration.bins import Bins, band_edges
from oddsaudit.stats.calibration.grid import PriceGrid
from oddsaudit.stats.groups.means import dense
from oddsaudit.stats.uncertainty.shared_luck import day_numbers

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
    row = (np.cumsum(repeats > 0) - 1)[keys]
    calendar = None if markets.settled_on is None else _calendar(markets.settled_on, row)
    short = replace(
        part.markets, repeats=repeats[used] * 1.0, calendar=calendar, time=None, closed=None, scheduled=None
    )
    if markets.importance is not None:
        short = replace(short, importance=_means(markets.importance, keys, members, repeats)[used])
    if _has_one_price(view):
        price = _means(source.p[::2], keys, members, repeats)[used]
        p = np.column_stack([price, 1 - price]).ravel()
        short = replace(short, sources=(replace(part.source, p=p, quoted=p),))
    return replace(part, markets=short, condensed_from=view, row=row)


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
        if values is None or values.dtype.kind == "M":
            continue
        if name == "importance":
            values = np.rint(_STEPS * np.log2(values))
        yield _numbered(values[:, None]) if values.dtype.kind == "f" else values.astype(np.intp, copy=False)
    yield from (group.codes for group in markets.groups.values())
    if markets.settled_on is not None and (undated := np.isnat(markets.settled_on)).any():
        yield undated.astype(np.intp)


def split_rows(row: Ints, codes: Ints) -> tuple[Ints, Ints, Floats]:
    """Rows, split by a code for each of their events: the code, the row and the events of each part, by code."""
    rows = np.int64(row.max()) + 1
    keys = codes * rows
    keys += row
    parts, counts = np.unique(keys, return_counts=True)
    return (parts // rows).astype(np.intp), (parts % rows).astype(np.intp), counts.astype(float)


def _calendar(times: Times, row: Ints) -> Calendar:
    day, row, repeats = split_rows(row, day_numbers(times))
    time = np.nanmin(times).astype("datetime64[D]") + day.astype("timedelta64[D]")
    time[day < 0] = np.datetime64("NaT", "D")
    return Calendar(row, time, repeats)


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
