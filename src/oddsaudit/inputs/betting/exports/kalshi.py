"""Kalshi's account transactions: a row for each lot that was sold or settled."""

from dataclasses import replace

import numpy as np

from oddsaudit.inputs.betting.bets import Bets
from oddsaudit.inputs.betting.exports.export import Export
from oddsaudit.inputs.betting.headers import says
from oddsaudit.inputs.betting.overlap import drop_repeated_rows
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.tables.table_file import Part
from oddsaudit.inputs.values.dates import read_seconds
from oddsaudit.inputs.values.numbers import numbers
from oddsaudit.inputs.values.where import keep_rows
from oddsaudit.options.table import Options
from oddsaudit.stats.arrays import Floats

_PROFIT = "realized_pnl_with_fees"
_LEAST_PRICE = 0.005  # a price under a cent is written as 0


def _fits(part: Part) -> bool:
    return part.has("market_ticker") and (part.has(f"{_PROFIT}_cents") or part.has(f"{_PROFIT}_dollars"))


def _dollars(table: Table, name: str) -> Floats:
    """The unit is in the name, which may differ from file to file."""
    dollars, cents = (numbers(table.optional(f"{name}_{unit}")) for unit in ("dollars", "cents"))
    return np.where(np.isnan(dollars), cents / 100, dollars)


def _read(table: Table, options: Options) -> Bets:
    overlap = len(table.parts) > 1
    table.load(name for name in table.header if overlap or not name.startswith("close_"))
    keep_rows(table, options)
    if overlap:
        closed = read_seconds(table.optional("close_timestamp"))
        drop_repeated_rows(table, list(map(table.optional, table.header)), closed, table.kept)
    opened = read_seconds(table.optional("open_timestamp"))
    profit, is_trade = _dollars(table, _PROFIT), says(table.column("type"), "trade")
    if credits := float(np.nansum(profit[table.kept & ~is_trade])):
        table.notes.append(f"Credits of {credits:,.2f} are not bets, and are not in the profit.")
    table.drop(~is_trade, "a credit, not a bet")
    entry, exit_ = _dollars(table, "entry_price"), _dollars(table, "exit_price")
    table.column("market_ticker").refuse(
        np.isnan(profit + entry + exit_), "has no price or no profit in this row."
    )
    written = np.fmax(*(numbers(table.optional(name)) for name in ("quantity", "quantity_fp")))
    # The quantity loses its fraction, which the profit still shows.
    implied = _dollars(table, "realized_pnl_without_fees") / np.where(exit_ != entry, exit_ - entry, np.nan)
    contracts = np.where((implied > written) & (implied < written + 1.5), implied, np.nan_to_num(written))
    price = np.clip(entry, _LEAST_PRICE, 1 - _LEAST_PRICE)
    cost = np.maximum(contracts * price, _LEAST_PRICE)
    stake = np.maximum(cost + np.nan_to_num(_dollars(table, "open_fees")), -profit)
    paying = np.maximum(cost / price / stake, 1 + _LEAST_PRICE)
    table.notes.append(
        "Amounts are in dollars, after fees. A lot that was sold before the end counts as cashed out."
    )
    events: dict[str, int] = {}
    event = table.column("market_ticker").each(
        lambda cell: events.setdefault("-".join(cell.split("-")[:2]), len(events))
    )
    return replace(
        Bets.plain(1 / price, stake, exit_ >= 1),
        paying=paying,
        profit=profit,
        cashed=(exit_ > 0) & (exit_ < 1),
        time=np.where(np.isfinite(opened), opened, np.nan),
        cluster=event.astype(np.intp),
    )


EXPORT = Export("Kalshi account", _fits, _read, after_fees=True)
