"""Polymarket's account history: a row for each movement of cash. The movements on one market are one bet."""

from dataclasses import replace

import numpy as np

from oddsaudit.inputs.betting.bets import Bets, where
from oddsaudit.inputs.betting.exports.export import Export, has
from oddsaudit.inputs.betting.headers import says
from oddsaudit.inputs.betting.overlap import drop_repeated_rows
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.values import codes
from oddsaudit.inputs.values.dates import read_seconds
from oddsaudit.inputs.values.numbers import numbers
from oddsaudit.inputs.values.where import keep_rows
from oddsaudit.options.table import Options
from oddsaudit.stats.arrays import Bools, Floats, Ints

_COLUMNS = ("marketName", "action", "usdcAmount", "tokenAmount", "timestamp")
_DUST = 0.02  # the share of the tokens that fees and rounding may leave unaccounted for


def _read(table: Table, options: Options) -> Bets:
    columns = table.header if len(table.parts) > 1 else _COLUMNS
    table.load(columns)
    time, action = read_seconds(table.column("timestamp")), table.column("action")
    drop_repeated_rows(table, list(map(table.optional, columns)), None, table.kept)
    cash, tokens = (np.abs(numbers(table.column(name))) for name in ("usdcAmount", "tokenAmount"))
    buy, sell, redeem = (says(action, words) for words in ("buy|split", "sell|merge", "redeem|claim|lost"))
    if rewards := float(np.nansum(cash[table.kept & says(action, ".*(rebate|reward|yield).*")])):
        table.notes.append(f"Rebates and rewards of {rewards:,.2f} are not bets, and are not in the profit.")
    table.drop(~(buy | sell | redeem), "a deposit, withdrawal or reward")
    table.column("usdcAmount").refuse(np.isnan(cash), "is not an amount.")
    tokens = where(np.isnan(tokens), 0, tokens)
    tokens *= 1 + says(action, "split|merge").view(np.int8)  # a dollar makes one of each side
    time = where(np.isnan(time), np.inf, time)
    buy, sell, redeem = (rows & table.kept for rows in (buy, sell, redeem))
    named = codes.dense(table.column("slug" if table.has("slug") else "marketName").identities())
    market = _reopened(named, time, np.where(buy, tokens, -tokens * sell), redeem)
    stake, bought, sold, redeemed, returned, claims = (
        np.bincount(market, where(np.isnan(amounts), 0, amounts) * rows)
        for amounts, rows in (
            (cash, buy),
            (tokens, buy),
            (tokens, sell),
            (cash, redeem),
            (cash, sell | redeem),
            (np.ones(1), redeem),
        )
    )
    earlier = (stake == 0) | (sold + redeemed > (1 + 5 * _DUST) * bought)
    if flow := float((returned - stake)[earlier].sum()):
        table.notes.append(
            f"Markets with shares that were bought before this history starts brought in {flow:,.2f}. That is not in "
            "the profit, as their cost is unknown."
        )
    table.drop(earlier.take(market), "bought before the history starts")
    table.drop(~_is_first(market, time, table), "a further trade on the same market")
    keep_rows(table, options)  # whole markets, by their first trade
    odds = np.maximum(bought / np.where(stake > 0, stake, np.nan), 1.001)
    both_sides = (redeemed > 0) & (redeemed < (1 - 5 * _DUST) * bought)
    markets = replace(
        Bets.plain(odds, stake, (redeemed > 0) & (returned > stake)),
        profit=returned - stake,
        cashed=(sold > 0) | both_sides,
        unclaimed=np.where((sold < (1 - _DUST) * bought) & (claims == 0), bought - sold, 0),
    )
    return replace(markets.take(market), time=where(np.isinf(time), np.nan, time))


def _reopened(market: Ints, time: Floats, gained: Floats, redeem: Bools) -> Ints:
    """Shares that are bought after a market was redeemed are in another of the same name, such as a rematch."""
    ended = np.full(market.max() + 1, np.nan)
    np.fmax.at(ended, market[redeem], time[redeem])
    if not (later := time > ended.take(market)).any():
        return market
    is_new = (np.bincount(market, gained * later) >= 0) & (np.bincount(market, later & (gained > 0)) > 0)
    return codes.dense(2 * market + (later & is_new.take(market)))


def _is_first(market: Ints, time: Floats, table: Table) -> Bools:
    earliest = np.full(market.max() + 1, np.inf)
    np.minimum.at(earliest, market, where(~table.kept, np.inf, time))
    is_earliest: Bools = time == earliest.take(market)
    is_earliest &= codes.leaders(np.where(is_earliest, market, -1), table) == np.arange(len(market))
    return is_earliest


EXPORT = Export("Polymarket history", has(*_COLUMNS), _read, after_fees=True)
