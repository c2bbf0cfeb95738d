"""From a bet's odds, stake and ending to what it made."""

import math
import re

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.betting import profits
from oddsaudit.inputs.betting.bets import Bets, where
from oddsaudit.inputs.betting.headers import Headers
from oddsaudit.inputs.betting.kinds import Kinds, place_odds
from oddsaudit.inputs.betting.results import Ended, is_any
from oddsaudit.inputs.names import listed
from oddsaudit.stats.arrays import Floats, Ints

_HALVES = (Ended.HALF_WON, Ended.HALF_LOST)
_MAY_HIDE_LOSSES = re.compile("no result|outside")
_UNHEARD_OF = 1e4  # the odds against a record with no loss


def by_the_money(headers: Headers, ended: Ints, settled: Floats, stake: Floats) -> Ints:
    """Where the result and the settled profit disagree, the profit is right. Void bets are left out."""
    if not np.isnan(settled).all():
        if "result" not in headers:
            ended = np.select([settled > 0, settled == 0], [Ended.WON, Ended.VOID], Ended.LOST)
        if (won_less := is_any(ended, Ended.WON) & (settled < 0.02)).any():
            ended = where(won_less & profits.close(settled, -stake), Ended.LOST, ended)
        ended = where(is_any(ended, Ended.LOST) & (settled > 0), Ended.WON, ended)
        ended = where(is_any(ended, Ended.VOID) & ((settled > 0) | (settled < 0)), Ended.PART_PAID, ended)
    headers.table.drop(is_any(ended, Ended.VOID), "void")
    return ended


def known_odds(headers: Headers, odds: Floats, stake: Floats, settled: Floats, ended: Ints) -> Floats:
    """A bet without odds still counts if its profit is known: at what it paid, or else at the usual odds."""
    table = headers.table
    lacking = table.kept & ~(odds > 1)
    headers["odds"].refuse(
        lacking & (np.isnan(settled) | (lacking == table.kept).all()),
        "is not the odds of a bet. Fill it in: leaving the bet out would change the yield.",
    )
    if not lacking.any():
        return odds
    table.notes.append(
        f"Bets with no odds ({np.count_nonzero(lacking):,}) count at their profit, and are judged at what they "
        "paid or at the record's usual odds."
    )
    paid = 1 + settled / np.where(stake > 0, stake, np.nan)
    usual = np.median(odds[table.kept & ~lacking])
    return np.where(lacking, np.where((ended == Ended.WON) & (paid > 1), paid, usual), odds)


def by_the_odds(
    headers: Headers, kind: Kinds, ended: Ints, odds: Floats, stake: Floats, settled: Floats
) -> Bets:
    """Profits from the odds and results, NaN where those cannot tell."""
    table = headers.table
    if ((halves := is_any(ended, *_HALVES)) & table.kept).any():
        table.notes.append("A half win or half loss counts as half the stake, as the other half was void.")
        stake = np.where(halves, stake / 2, stake)
    won, cashed = is_any(ended, Ended.WON, Ended.HALF_WON), is_any(ended, Ended.CASHED_OUT)
    paid = where(is_any(ended, Ended.CASHED_OUT, Ended.PART_PAID, Ended.PLACED), np.nan, odds * won)
    if kind.each_way.any():
        place = place_odds(headers, kind.each_way, odds)
        both = np.select([won, ended == Ended.PLACED], [(odds + place) / 2, place / 2], paid)
        paid = np.where(kind.each_way, both, paid)
        odds = np.where(np.isnan(place), odds, (odds + place) / 2)
    profit = where(kind.free & (paid < 1), 1.0, paid)
    profit -= 1
    profit *= stake
    if (unknown := np.isnan(profit) & np.isnan(settled) & table.kept).any():
        column = headers["result"]
        column.refuse(
            unknown & kind.each_way & ~cashed,
            "is an each-way bet with no place terms. Name their column with --place-terms, or that of the "
            "profit with --profit.",
            "place_terms",
        )
        # Whether a bet is cashed out depends on how it is going, so such bets cannot be left out.
        column.refuse(
            unknown, "needs the amount that it made or lost. Name that column with --profit.", "profit"
        )
    if (in_part := is_any(ended, Ended.PART_PAID, Ended.PLACED)).any():
        won |= in_part & (np.where(np.isnan(settled), profit, settled) > 0)
    return Bets(odds=odds, paying=odds, stake=stake, won=won, profit=profit, cashed=cashed, free=kind.free)


def require_possible(headers: Headers, bets: Bets, settled: Floats) -> None:
    if bets.cashed.any() and "profit" in headers:
        possible = (settled >= -bets.stake * 1.1) & (settled <= bets.stake * (bets.odds - 1) * 1.01)
        headers["profit"].refuse(
            bets.cashed & ~possible,
            "is not a profit that this cash-out could make. Give the return less the stake.",
        )


def require_losers(headers: Headers, bets: Bets) -> None:
    """Where a lost bet's cell is left empty, it looks open, and only the winners would count."""
    table, kept = headers.table, headers.table.kept
    if (kept & ~bets.won).any() or not any(map(_MAY_HIDE_LOSSES.match, table.dropped)):
        return
    rows = np.flatnonzero(kept)
    apart = rows if bets.cluster is None else rows[np.unique(bets.cluster[rows], return_index=True)[1]]
    if np.log(bets.odds[apart]).sum() > math.log(_UNHEARD_OF):
        reasons = listed(f"{count:,} ({reason})" for reason, count in table.dropped.items())
        raise InputError(
            f"{table.name}: all {len(rows):,} bets that would count were won, which their odds all but rule out. "
            f"Rows left out: {reasons}. Keep the lost bets in: give each a result of lost, or a return of 0.",
            option="result",
        )
