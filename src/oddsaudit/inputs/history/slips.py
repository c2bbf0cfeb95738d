"""Histories that would give plausible nonsense: on another scale, or with two contracts under one id."""

from collections.abc import Sequence

import numpy as np

from oddsaudit.errors import InputError, Reading
from oddsaudit.inputs.checks.sanity import are_fractions
from oddsaudit.inputs.history.reduction import Summary
from oddsaudit.inputs.names import shown
from oddsaudit.markets import Paths
from oddsaudit.source import Source
from oddsaudit.stats.arrays import Bools, Floats, Ints

_APART = 0.1  # prices of one moment
_LEAP = 0.25  # prices in turn; no spread is this wide for long
_FEWEST = 8
_IN_STEP = 0.25  # a step of the path, over the range of one stamp's prices; a random walk has about 0.5


def check_scale(sources: Sequence[Source], won: Bools) -> None:
    """For a history that was read as percentages."""
    for source in sources:
        price = source.p[::2]
        if are_fractions(price, won):
            is_whole = np.nanmax(price) <= 0.01
            raise InputError(
                f"With --unit percent, {np.count_nonzero(won & (price <= 0.01)):,} winners had a price of 1% or less "
                f"at {source.name}. The history seems to "
                + (
                    "be on another scale, from 0 to 1." if is_whole else "mix units. Write its prices in one."
                ),
                option="unit",
                readings=[Reading("Its prices run from 0 to 1", {"unit": None})] * bool(is_whole),
            )


def check_one_contract(summary: Summary, paths: Paths, ids: Sequence[str]) -> None:
    """Refuse prices that are far apart at each moment, or that keep leaping from one level to another."""
    seen = np.count_nonzero(summary.gaps >= 0, axis=1)
    split = (seen > 1) & (np.count_nonzero(summary.gaps > _APART, axis=1) == seen)
    is_split = split.sum() > 0.02 * np.count_nonzero(seen > 1) and not _moves_as_far(summary, paths, split)
    suspects = np.flatnonzero(split) if is_split else _leaping(paths)
    if not len(suspects):
        suspects = _off_their_paths(summary, paths)
    if len(suspects):
        raise InputError(
            f"The history seems to hold two contracts under one id: {len(np.unique(suspects)):,} market(s), such as "
            f"{shown(ids[suspects[0]])}, have two prices far apart, at once or in turn. Keep only the rows for Yes, "
            "or name with --market the column that tells the contracts apart. If the rows are trades, and a column "
            "'outcome' says Yes or No, name the taker's side with --taker.",
            option="market",
        )


def _moves_as_far(summary: Summary, paths: Paths, split: Bools) -> bool:
    """Where stamps are dates, a day's prices lie apart because one contract moved, as it does between days."""
    event = paths.event[1:]
    own = (event == paths.event[:-1]) & split[event]
    if not own.any():
        return False
    return bool(np.sqrt(np.mean(np.diff(paths.price)[own] ** 2)) > _IN_STEP * np.nanmean(summary.gaps[split]))


def _leaping(paths: Paths) -> Ints:
    """The markets whose paths go there, back and there again, if far more do than chance allows."""
    price, whole = paths.price, paths.event[:-3] == paths.event[3:]
    back = _returns(price[:-2], price[1:-1], price[2:])
    twice = whole & back[:-1] & back[1:]
    return paths.event[:-3][twice & (twice.sum() >= max(_FEWEST, 0.03 * whole.sum()))]


def _off_their_paths(summary: Summary, paths: Paths) -> Ints:
    """Where Yes is always stamped just before No, each step's first price is one's and its last the other's."""
    events, horizon = np.nonzero(np.isfinite(summary.quoted_at))
    if len(paths.event) < 2:
        return events[:0]
    places = (paths.event.astype(np.int64) << 34) + paths.time.astype(np.int64)
    moments = np.ceil(summary.quoted_at[events, horizon] / 1000).astype(np.int64)
    step = np.minimum(np.searchsorted(places, (events.astype(np.int64) << 34) + moments), len(places) - 2)
    inside = (paths.event[step] == events) & (paths.event[step + 1] == events)
    off = inside & _returns(paths.price[step], summary.price[events, horizon], paths.price[step + 1])
    return events[off & (off.sum() >= max(_FEWEST, inside.sum() / 4))]


def _returns(before: Floats, middle: Floats, after: Floats) -> Bools:
    leap = abs(middle - before)
    is_empty_book = (abs(before - 0.5) < 0.02) | (abs(middle - 0.5) < 0.02)
    return (leap > _LEAP) & (abs(after - before) < leap / 3) & ~is_empty_book
