"""From a source's bids and asks to the middle that is scored."""

from dataclasses import replace

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.parsed import Parsed, Prices
from oddsaudit.inputs.shape.events import Shape
from oddsaudit.inputs.shape.fair import Faults, fair_source
from oddsaudit.options.table import Options
from oddsaudit.source import Source
from oddsaudit.stats.arrays import Bools, Floats
from oddsaudit.stats.prices.book import Book

MAX_SPREAD = 0.2
_ROUNDING = 1e-9


def widest_spread(parsed: Parsed, options: Options) -> float:
    given = options.get("max_spread", MAX_SPREAD)
    if not isinstance(given, int | float) or not 0 <= given <= 1:
        raise InputError("--max-spread runs from 0 to 1. For 5 cents, give 0.05.", option="max_spread")
    if "max_spread" in options and all(prices.bid is None for prices in parsed.prices):
        raise InputError("--max-spread needs --bid and --ask, or --lay.", option="max_spread")
    return given


def unusable(bid: Floats, ask: Floats, max_spread: float, *, needs_bid: bool = True) -> Faults:
    """By reason, the quotes whose middle is no price. Venues show an empty side as 0, as 1 or as a blank."""
    empty = ~((ask > 0) & (ask < 1))
    if needs_bid:
        empty |= ~(bid > 0)
    spread = np.where(empty, 0.0, ask - np.nan_to_num(bid))
    return {
        "an empty book": empty & ~(np.isnan(bid) & np.isnan(ask)),
        "a bid above the ask": spread < -_ROUNDING,
        f"a spread over {max_spread:g}": spread > max_spread + _ROUNDING,
    }


def book_source(
    parsed: Parsed, shape: Shape, prices: Prices, bid: Floats, margin: str | None, max_spread: float
) -> tuple[Source, Faults]:
    """As `fair_source`. One outsider of several that nobody lays does not empty the book: its bid is 0."""
    alone = parsed.event is None and len(prices.columns) == 1
    faults = unusable(bid, prices.cost, max_spread, needs_bid=alone)
    left_out = np.logical_or.reduce([*faults.values(), np.isnan(prices.cost)])
    bid, ask = (np.where(left_out, np.nan, side) for side in (np.nan_to_num(bid), prices.cost))
    middle = np.round((bid + ask) / 2, 12)  # so that 0.29 and 0.31 fall in the band of 0.3
    scored = middle if prices.scored is None else np.where(left_out, np.nan, prices.scored)
    source, other_faults = fair_source(parsed, shape, replace(prices, cost=scored), margin)
    # The quotes for No mirror those for Yes, so there the bid and the ask change places.
    one, other = (shape.flat(replace(prices, cost=side), parsed.swapped) for side in (bid, ask))
    unpriced = np.isnan(source.p)
    one[unpriced] = other[unpriced] = np.nan
    book = Book(np.minimum(one, other), np.maximum(one, other))
    by_event = {reason: _events(shape, rows.any(axis=1)) for reason, rows in faults.items()}
    return replace(source, book=book), by_event | other_faults


def _events(shape: Shape, rows: Bools) -> Bools:
    if shape.runners is None:
        return rows[shape.rows]
    return shape.fields.reduce(np.logical_or, rows[shape.runners])
