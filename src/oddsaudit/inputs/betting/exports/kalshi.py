"""Kalshi's account transactions: a row for each lot that was sold or settled."""

from dataclasses import replace

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.betting.bets import Bets, where
from oddsaudit.inputs.betting.exports import texts
from oddsaudit.inputs.betting.exports.export import Export, has
from oddsaudit.inputs.betting.headers import says
from oddsaudit.inputs.betting.overlap import drop_repeated_rows
from oddsaudit.inputs.betting.profits import unknown
from oddsaudit.inputs.tables.collector import rewritten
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
    dollars, cents = (_optional(table, f"{name}_{unit}") for unit in ("dollars", "cents"))
    return where(~np.isnan(dollars), dollars, cents / 100)


def _optional(table: Table, name: str) -> Floats:
    return numbers(table.optional(name)) if table.has(name) else unknown(len(table))


def _event_of(tickers: texts.Texts) -> texts.Texts:
    return texts.part(tickers, 0, texts.find(tickers, "-", start=texts.find(tickers, "-") + 1))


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
    written = np.fmax(*(_optional(table, name) for name in ("quantity", "quantity_fp")))
    # The quantity loses its fraction, which the profit still shows.
    implied = _dollars(table, "realized_pnl_without_fees") / np.where(exit_ != entry, exit_ - entry, np.nan)
    contracts = np.where((implied > written) & (implied < written + 1.5), implied, np.fmax(written, 0))
    price = np.clip(entry, _LEAST_PRICE, 1 - _LEAST_PRICE)
    cost = np.maximum(contracts * price, _LEAST_PRICE)
    fees = _dollars(table, "open_fees")
    stake = np.maximum(cost + where(np.isnan(fees), 0, fees), -profit)
    paying = np.maximum(cost / price / stake, 1 + _LEAST_PRICE)
    table.notes.append(
        "Amounts are in dollars, after fees. A lot that was sold before the end counts as cashed out."
    )
    ticker = table.column("market_ticker")
    event = rewritten(ticker, _event_of) if ticker.is_text else ticker
    return replace(
        Bets.plain(1 / price, stake, exit_ >= 1),
        paying=paying,
        profit=profit,
        cashed=(exit_ > 0) & (exit_ < 1),
        time=where(np.isinf(opened), np.nan, opened),
        cluster=event.identities(),
    )


def _refuse_activity(table: Table, options: Options) -> Bets:
    raise InputError(
        f"{table.name} is Kalshi's recent activity, whose profits are gross payouts. Download the account's "
        "transactions, which have a row for each lot with its price and its profit."
    )


ACTIVITY = Export(
    "Kalshi activity", has("Market_Ticker", "Profit_In_Dollars", "Original_Date"), _refuse_activity
)
EXPORT = Export("Kalshi account", _fits, _read, after_fees=True)
