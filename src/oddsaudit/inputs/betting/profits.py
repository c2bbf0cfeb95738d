"""The settled profit, which is the truth where a file has it, and the fees that come off it."""

from dataclasses import replace

import numpy as np

from oddsaudit.errors import InputError, Reading
from oddsaudit.inputs.betting.bets import Bets, where
from oddsaudit.inputs.betting.headers import Headers
from oddsaudit.inputs.names import listed, shown
from oddsaudit.inputs.tables.table import Column, Table
from oddsaudit.inputs.values.numbers import checked, marked, read_numbers
from oddsaudit.inputs.values.where import conditions
from oddsaudit.options.table import Options
from oddsaudit.stats.arrays import Bools, Floats
from oddsaudit.stats.money.fees import Fee

_CURRENCIES = 8  # that are offered
UNITS = ("u",)  # as tipsters write 2.5u


def close(one: Floats, other: Floats) -> Bools:
    """Equal but for the rounding of odds and of money."""
    gap, room = one - other, np.abs(other)
    room *= 0.015
    room += 0.011
    return np.abs(gap, out=gap) <= room


def money(column: Column) -> Floats:
    return checked(
        column, read_numbers(column, UNITS), "is not a number. Correct it, or leave the cell empty."
    )


def unknown(rows: int) -> Floats:
    return np.broadcast_to(np.nan, rows)


def settled_profits(headers: Headers, stake: Floats, odds: Floats, won: Bools, lost: Bools) -> Floats:
    """What the file says that each row made, or NaN. `won` and `lost` mark plain bets, as witnesses."""
    column = headers.get("profit") or headers.get("returns")
    if column is None:
        return unknown(len(stake))
    table, amounts = headers.table, money(column) if "profit" in headers else read_numbers(column, UNITS)
    if (np.isinf(amounts) & table.kept).any():  # a "return" in percent
        return unknown(len(stake))
    won, lost = (rows & table.kept & ~np.isnan(amounts) for rows in (won, lost))
    nothing_back = _most(amounts == 0, lost)
    if "profit" not in headers:
        if _most(close(amounts, -stake), lost):
            table.notes.append(f"Column {shown(column.name)} is the profit, as it has the losses in it.")
            return amounts
        if lost.any() and not nothing_back:  # it is what the bet would have paid
            return unknown(len(stake))
        if _most(_lacks_stake(amounts, stake, odds), won):
            if not lost.any():
                return unknown(len(stake))
            table.notes.append(f"Column {shown(column.name)} is what a win made, without the stake.")
            return np.where(won, amounts, np.nan)
        table.notes.append(f"Profit is {shown(column.name)} less the stake.")
        return amounts - stake
    if not nothing_back and _most(amounts < 0, lost) and not _is_running(amounts, stake, lost):
        return amounts
    if nothing_back and _most(close(amounts, stake * odds), won):
        table.notes.append(f"Column {shown(column.name)} includes the stake, so the stake was taken off it.")
        return amounts - stake
    if np.count_nonzero(lost) < 3:
        return amounts
    row = int((lost & ~close(amounts, -stake)).argmax())
    raise InputError(
        f"{table.where(row)}: this bet lost {stake[row]:g}, but {shown(column.name)} says {amounts[row]:g}, and "
        "most lost bets are like it. Name the column of each bet's own profit, with losses below 0, with "
        "--profit, or go by the odds with --profit none.",
        option="profit",
        readings=[Reading("Go by the odds", {"profit": "none"})],
    )


def _most(marks: Bools, rows: Bools) -> bool:
    return bool(2 * np.count_nonzero(marks & rows) > np.count_nonzero(rows))


def _lacks_stake(amounts: Floats, stake: Floats, odds: Floats) -> Bools:
    """Whether a win paid its winnings alone, less a commission at the most. A return is rarely cut by so much."""
    return (amounts > 0.9 * stake * (odds - 1)) & (amounts < stake * (odds - 0.9))


def _is_running(amounts: Floats, stake: Floats, lost: Bools) -> bool:
    """Whether it is the steps between rows, and not the amounts, that are the stakes lost."""
    if _most(close(amounts, -stake), lost):
        return False
    steps = np.diff(amounts, prepend=0), -np.diff(amounts, append=0)
    return any(_most(close(step, -stake), lost) for step in steps)


def implied_stakes(settled: Floats, odds: Floats, won: Bools, lost: Bools) -> Floats:
    """Level stakes if every loss is the same. Otherwise what each win or loss shows, or else the usual one."""
    losses = -settled[lost & (settled < 0)]
    if len(losses) > 1 and np.ptp(losses) == 0:
        return np.full(len(odds), losses[0])
    implied = np.select([lost, won], [-settled, settled / (odds - 1)], np.nan)
    shown = implied > 0
    usual = float(np.median(implied[shown])) if shown.any() else 1.0
    guessed: Floats = np.fmax(usual, -settled)
    return np.where(shown, implied, guessed)


def require_one_unit(headers: Headers, settled: Floats, stake: Floats, lost: Bools) -> None:
    rows = lost & headers.table.kept & (settled < 0) & (stake > 0)
    if np.count_nonzero(rows) >= 3 and _most((settled > -0.5 * stake) | (settled < -1.5 * stake), rows):
        share = np.median(-settled[rows] / stake[rows])
        raise InputError(
            f"{headers.table.name}: a lost bet's profit is about {share:.3g} times its stake, so the "
            "two are in different units. Name a pair in one unit with --stake and --profit.",
            option="profit",
        )


def require_one_currency(headers: Headers, options: Options) -> None:
    if (column := headers.get("currency")) is None:
        return
    codes, spellings = column.categories()
    found = [spellings[code] for code in np.unique(codes[headers.table.kept & (codes >= 0)])]
    if len(found) > 1 and "stake" in headers:
        before = list(map(str, conditions(options, headers.table.has)))
        raise InputError(
            f"{headers.table.name} has bets in {listed(found)}, which cannot be added up. Take one currency "
            f"at a time. If the amounts are all in one already, remove the column {shown(column.name)}.",
            option="where",
            readings=[
                Reading(f"The bets in {each}", {"where": [*before, f"{column.name}={each}"]})
                for each in found[:_CURRENCIES]
            ],
        )


def with_settled(bets: Bets, settled: Floats, whole: Bools, table: Table) -> Bets:
    """Take the settled profits, and see how the wins in `whole` paid against their odds."""
    given = ~np.isnan(settled)
    if not given.any():
        return bets
    profit = where(~given, bets.profit, settled)
    wins = np.flatnonzero(table.kept & whole & bets.won & (profit > 0))
    due = float(bets.profit.take(wins).sum())
    share = float(profit.take(wins).sum()) / due if due else 1.0
    listed = where(bets.cashed | np.isnan(bets.profit), profit, bets.profit)
    return replace(bets, profit=profit, listed_profit=listed, paying=1 + (bets.odds - 1) * share)


def less_commission(bets: Bets, column: Column) -> Bets:
    table, charges = column.table, _commission_paid(column, bets)
    if _is_paid_already(bets, charges, table.kept):
        return bets
    table.notes.append(
        f"The charges in {shown(column.name)}, {charges[table.kept].sum():,.2f} in all, were taken off."
    )
    wins = float(np.maximum(bets.profit[table.kept], 0).sum())
    kept_share = max(1 - float(charges[table.kept].sum()) / (wins or np.inf), 1e-9)
    return _charged(bets, charges, 1 + (bets.paying - 1) * kept_share)


def less_fee(bets: Bets, fee: Fee, table: Table, *, surely_due: bool) -> Bets | None:
    """None where the settled profits have had it taken off already."""
    if fee.kind == "commission":
        charges = fee.rate * _net_wins(bets, table.kept)
    else:
        payouts = bets.stake / np.minimum(fee.cost(1 / bets.odds), 1.0)
        charges = np.where(bets.won & ~bets.cashed, bets.stake * bets.odds - payouts, 0)
    if not surely_due and _is_paid_already(bets, charges, table.kept):
        return None
    if fee.kind == "commission":
        where = "each winning bet" if bets.market is None else "each market's net win"
        table.notes.append(f"Commission of {charges[table.kept].sum():,.2f} was charged on {where}.")
    return _charged(bets, charges, 1 / np.minimum(fee.cost(1 / bets.paying), 1 - 1e-12))


def _commission_paid(column: Column, bets: Bets) -> Floats:
    """From a column of amounts, or of percentages of each market's net win."""
    values = np.abs(np.nan_to_num(read_numbers(column, suffixes=("%",)), nan=0, posinf=np.inf))
    column.refuse(np.isinf(values), "is not an amount or a percentage.")
    in_percent = marked(column, "%") | ("%" in column.name)
    is_rate = in_percent | ("rate" in column.name.lower())
    charged = column.table.kept & (values > 0)
    if "comm" in column.name.lower() and len(np.unique(values[charged])) <= 2:
        # An amount would go with the winnings, and be 0 without them.
        is_rate |= bool((charged & ~bets.won).any() or len(np.unique(bets.profit[charged])) > 2)
    rates = np.where(is_rate, np.where(in_percent | (values >= 1), values / 100, values), 0)
    return np.where(is_rate, rates * _net_wins(bets, column.table.kept), values)


def _net_wins(bets: Bets, kept: Bools) -> Floats:
    """Each market's net win, if it has one, shared among its winning bets."""
    profit = np.where(kept, bets.profit, 0)
    wins = np.maximum(profit, 0)
    if bets.market is None:
        return wins
    net, gross = np.bincount(bets.market, profit), np.bincount(bets.market, wins)
    return wins * (np.maximum(net, 0) / np.where(gross > 0, gross, 1))[bets.market]


def _is_paid_already(bets: Bets, charges: Floats, kept: Bools) -> bool:
    """Whether the settled profits fall short of the odds by about these charges, or more."""
    if bets.listed_profit is None:
        return False
    return _most(bets.listed_profit - bets.profit >= charges / 2, kept & (charges > 0))


def _charged(bets: Bets, charges: Floats, paying: Floats) -> Bets:
    listed = None if bets.listed_profit is None else bets.listed_profit - charges
    return replace(bets, profit=bets.profit - charges, listed_profit=listed, paying=paying)
