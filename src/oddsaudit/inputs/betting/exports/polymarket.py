"""Polymarket's account history: a row for each movement of cash. The movements on one market are one bet."""

from dataclasses import replace

import numpy as np

from oddsaudit.inputs.betting.bets import Bets
from oddsaudit.inputs.betting.exports.export import Export, has
from oddsaudit.inputs.betting.headers import says
from oddsaudit.inputs.betting.overlap import drop_repeated_rows
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.values import codes
from oddsaudit.inputs.values.dates import read_seconds
from oddsaudit.inputs.values.numbers import numbers
from oddsaudit.inputs.values.where import keep_rows
from oddsaudit.options.table import Options
from oddsaudit.stats.arrays import Bools, Floats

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
    tokens = np.nan_to_num(tokens) * np.where(
        says(action, "split|merge"), 2, 1
    )  # a dollar makes one of each side
    market = codes.dense(table.column("slug" if table.has("slug") else "marketName").categories()[0])
    moving = table.kept.copy()

    def total(amounts: Floats | Bools, rows: Bools) -> Floats:
        return np.bincount(market, np.where(rows & moving, amounts, 0))[market].astype(float)

    stake, bought, sold = total(cash, buy), total(tokens, buy), total(tokens, sell)
    redeemed, returned = total(cash, redeem), total(cash, sell | redeem)
    by_time = np.argsort(np.where(moving, time, np.inf), kind="stable")
    first = np.zeros(len(table), dtype=bool)
    first[by_time[np.unique(market[by_time], return_index=True)[1]]] = True
    earlier = (stake == 0) | (sold + redeemed > (1 + 5 * _DUST) * bought)
    if flow := float((returned - stake)[earlier & first & moving].sum()):
        table.notes.append(
            f"Markets with shares that were bought before this history starts brought in {flow:,.2f}. That is not in "
            "the profit, as their cost is unknown."
        )
    table.drop(earlier, "bought before the history starts")
    table.drop(~first, "a further trade on the same market")
    keep_rows(table, options)  # whole markets, by their first trade
    sold_out = sold >= (1 - _DUST) * bought
    if (unclaimed := table.kept & ~sold_out & (total(redeem, redeem) == 0)).any():
        table.notes.append(
            f"In {np.count_nonzero(unclaimed):,} of the markets, with stakes of {stake[unclaimed].sum():,.2f}, shares "
            "were neither sold nor redeemed. They count as lost, as the history shows a loser like an open bet. If "
            "some are open or unclaimed, your profit is higher."
        )
    odds = np.maximum(bought / np.where(stake > 0, stake, np.nan), 1.001)
    both_sides = (redeemed > 0) & (redeemed < (1 - 5 * _DUST) * bought)
    return replace(
        Bets.plain(odds, stake, (redeemed > 0) & (returned > stake)),
        profit=returned - stake,
        cashed=(sold > 0) | both_sides,
        time=np.where(np.isfinite(time), time, np.nan),
    )


EXPORT = Export("Polymarket history", has(*_COLUMNS), _read, after_fees=True)
