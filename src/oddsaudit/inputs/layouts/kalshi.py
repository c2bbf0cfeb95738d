"""Kalshi's table of markets, as its API gives it: one row for each contract, as of the fetch."""

from collections.abc import Callable, Sequence
from functools import reduce

import numpy as np

from oddsaudit.inputs.layouts.contracts import drop_earlier_rows, events_of
from oddsaudit.inputs.parsed import Parsed, Prices
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.tables.table_file import Part
from oddsaudit.inputs.values import dates, outcomes
from oddsaudit.inputs.values.numbers import numbers, probabilities
from oddsaudit.options.table import Options
from oddsaudit.stats.arrays import Floats

IDS = "ticker"

_SOURCES = {"quote": ("yes_ask", "yes_bid"), "last": ("last_price",)}
_SCHEDULED = ("expected_expiration_time", "latest_expiration_time")
_AFTER_THE_CLOSE = (
    "A settled row of Kalshi's table holds the last prices before the close, which may already reflect the "
    "result. Give the trades with --history to test earlier prices."
)


def fits(part: Part) -> bool:
    return all(map(part.has, (IDS, "event_ticker", "result"))) and not is_trades(part.has)


def is_trades(has: Callable[[str], bool]) -> bool:
    needed = [
        ("ticker", "market_ticker"),
        ("created_time",),
        ("yes_price", "yes_price_dollars"),
        ("count", "count_fp"),
        ("taker_side", "taker_outcome_side"),
    ]
    return all(any(map(has, names)) for names in needed)


def sources(table: Table, options: Options) -> list[str]:
    return [
        name
        for name, columns in _SOURCES.items()
        if all(table.has(column) or table.has(f"{column}_dollars") for column in columns)
    ]


def read(table: Table, options: Options, names: Sequence[str] | None) -> Parsed:
    chosen = sources(table, options) if names is None else names
    priced = [column + unit for name in chosen for column in _SOURCES[name] for unit in ("", "_dollars")]
    table.load([IDS, "event_ticker", "result", "close_time", *_SCHEDULED, *priced])
    result = table.column("result")
    kinds, spellings = result.categories()
    table.drop(
        np.array([*(name.lower() == "scalar" for name in spellings), False])[kinds], "settled at a fraction"
    )
    winner = outcomes.yes_no(result)
    outcomes.drop_unsettled(table, winner)
    drop_earlier_rows(table, IDS)
    closed = dates.times(table.optional("close_time"))
    ends = [dates.times(table.optional(name)) for name in _SCHEDULED if table.has(name)]
    prices = [_prices(table, name) for name in chosen]
    return Parsed(
        table,
        winner,
        cluster=events_of(table.optional("event_ticker").categories()[0]),
        prices=tuple(each for each in prices if names is not None or _usable(each, table)),
        closed=closed if table.has("close_time") else None,
        scheduled=reduce(lambda one, other: np.where(np.isnat(one), other, one), ends) if ends else None,
    )


def _prices(table: Table, name: str) -> Prices:
    price, *bid = (_dollars(table, column)[:, None] for column in _SOURCES[name])
    if not bid:
        price[price == 0] = np.nan  # it never traded
    return Prices(
        name, price, "prob", _SOURCES[name], bid=bid[0] if bid else None, no_verdict=_AFTER_THE_CLOSE
    )


def _usable(prices: Prices, table: Table) -> bool:
    """Once a market has settled, its book is mostly empty."""
    quoted = prices.cost > 0 if prices.bid is None else (prices.bid > 0) & (prices.cost < 1)
    return bool(quoted[table.kept].any())


def _dollars(table: Table, name: str) -> Floats:
    """Cents, unless the name says dollars. Cents are whole, so fractions under 1 were converted by someone."""
    column = table.optional(name)
    cents = numbers(column)
    older = probabilities(column, None if ((cents > 0) & (cents < 1)).any() else "percent")
    newer = probabilities(table.optional(f"{name}_dollars"))
    return np.where(np.isnan(newer), older, newer)
