"""A table with one row for each bet, under headers that say what they hold."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.betting import profits
from oddsaudit.inputs.betting.bets import Bets
from oddsaudit.inputs.betting.closing import closing_chances
from oddsaudit.inputs.betting.details import kind_of_bet, times_of, usual_groups
from oddsaudit.inputs.betting.headers import Headers, choose, plain_name, says
from oddsaudit.inputs.betting.kinds import Kinds, Legs, each_way_stakes, kinds, laid, place_odds
from oddsaudit.inputs.betting.lines import movement
from oddsaudit.inputs.betting.overlap import drop_repeated_bets
from oddsaudit.inputs.betting.prices import Notation, notation
from oddsaudit.inputs.betting.related import naming_columns, with_related
from oddsaudit.inputs.betting.results import Ended, endings, is_any, is_result
from oddsaudit.inputs.names import shown
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.values.numbers import numbers, parse_number, read_numbers
from oddsaudit.inputs.values.where import keep_rows
from oddsaudit.options.table import Options, refuse_any
from oddsaudit.stats.arrays import Floats, Ints


def read_plain(
    table: Table,
    options: Options,
    known: Mapping[str, list[str]],
    *,
    words: Mapping[str, Ended] = {},
    trusted: bool = False,
) -> Bets:
    """One element for each row. An export has `known` columns, and `words` of its own for results.

    A `trusted` one has profits that need no checking, and sets its own clusters.
    """
    headers = choose(table, options, known)
    table.load([*headers.used, *naming_columns(table)])
    _tell_bets_from_totals(headers)
    keep_rows(table, options)
    time = times_of(headers["time"], "time" in options) if "time" in headers else None
    bets = _read_rows(headers, time, options, words, trusted)
    bets = replace(bets, time=time, groups={**usual_groups(headers), **bets.groups})
    if not trusted:
        bets = with_related(bets, headers, options)
    if "commission" in headers:
        refuse_any(
            options, ("fee",), f"would charge twice, as the file has {shown(headers['commission'].name)}"
        )
        bets = profits.less_commission(bets, headers["commission"])
    return bets


def _tell_bets_from_totals(headers: Headers) -> None:
    """A last row that starts with "Total" is a bet on a total if it has odds and a result, and sums nothing."""
    table = headers.table
    for index, part in enumerate(table.parts):
        first, end = np.searchsorted(table.part_of, [index, index + 1]).tolist()
        if end - first < 2 or ("result" in headers and not part.ends_with_totals):
            continue
        is_bet = bool(re.search(r"\d|ev", headers["odds"].text(end - 1).lower()))
        if "result" in headers:
            is_bet &= is_result(headers["result"].text(end - 1))
        if is_bet and part.ends_with_totals and "stake" in headers and end - first > 3:
            stakes = headers["stake"].each(parse_number)[first:end]
            is_bet = not np.isclose(np.nansum(stakes[:-1]), stakes[-1])
        part.ends_with_totals = not is_bet


def _read_rows(
    headers: Headers, time: Floats | None, options: Options, words: Mapping[str, Ended], trusted: bool
) -> Bets:
    table, kind = headers.table, kinds(headers)
    ended = _endings(headers, options, words)
    legs = Legs.of(headers, kind.parlay)
    table.drop((ended == Ended.OPEN) & ~(legs.rows if legs else np.False_), "no result")
    drop_repeated_bets(headers, time, ended, legs.rows if legs else None)
    legs = legs and Legs.of(headers, kind.parlay)
    written, odds = _prices(headers, kind, ended, options, trusted)
    stake = _stakes(headers, written, odds, legs)
    if legs:
        odds, ended = legs.settled(odds, ended, "profit" in headers or "returns" in headers)
        kind = replace(kind, parlay=kind.parlay | legs.rows)
    table.drop(ended == Ended.OPEN, "no result")
    if "result" in headers:
        headers["result"].refuse(
            (ended == Ended.PLACED) & ~kind.each_way & ("profit" not in headers and "returns" not in headers),
            "is not a result, unless the bet is marked each way. Write won, lost, void or open.",
        )
    odds, stake = laid(headers, kind.lay, odds, stake)
    stake, settled = _settled(headers, kind, legs, ended, odds, stake, options, trusted)
    ended = _by_the_money(headers, ended, settled, stake)
    free = kind.free | ((stake == 0) & (settled > 0))
    table.drop((stake == 0) & ~free, "no stake")
    if "stake" in headers:
        headers["stake"].refuse(np.isnan(stake), "is not a stake. Give the amount risked, above 0.")
    odds = _known_odds(headers, odds, stake, settled, ended)
    if not table.kept.any():
        raise InputError(f"{table.name} has no bet that was won or lost.", option="result")
    bets = _by_the_odds(headers, replace(kind, free=free), ended, odds, stake, settled)
    if not trusted:
        _require_possible(headers, bets, settled)
    whole = is_any(ended, Ended.WON, Ended.HALF_WON) & ~kind.each_way & ~free
    bets = profits.with_settled(bets, settled, whole, table)
    return _with_close(
        replace(bets, groups=kind_of_bet(kind.lay, kind.each_way, kind.parlay)),
        headers,
        written,
        kind,
        options,
    )


def _endings(headers: Headers, options: Options, words: Mapping[str, Ended]) -> Ints:
    """Without a column of results, a bet counts as won until its profit is known."""
    if "result" not in headers:
        amounts = read_numbers(headers.get("profit") or headers["returns"])
        return np.where(np.isnan(amounts), Ended.OPEN, np.where(amounts > 0, Ended.WON, Ended.LOST))
    column = headers["result"]
    ended = endings(column, options, words)
    held_no = headers.say("no", "side", "pick")
    if held_no.any() and (turned := held_no & says(column, "yes|no")).any():
        headers.table.notes.append(
            f"{shown(column.name)} is how the market ended, so a bet on No wins on No."
        )
        return np.where(turned, Ended.WON + Ended.LOST - ended, ended)
    return ended


def _prices(
    headers: Headers, kind: Kinds, ended: Ints, options: Options, lenient: bool
) -> tuple[Notation, Floats]:
    of_yes = plain_name(headers["odds"].name).startswith("yes") & headers.say("no", "side", "pick")
    turned = (kind.lay | of_yes) & is_any(ended, Ended.WON, Ended.LOST)
    written = notation(headers["odds"], np.where(turned, Ended.WON + Ended.LOST - ended, ended), options)
    written, is_settled = replace(written, lenient=lenient), headers.table.fork()
    is_settled.drop(is_any(ended, Ended.OPEN, Ended.VOID), "no price is needed")
    odds = written.odds(replace(headers["odds"], table=is_settled))
    return written, np.where(of_yes, odds / (odds - 1), odds) if of_yes.any() else odds


def _stakes(headers: Headers, written: Notation, odds: Floats, legs: Legs | None) -> Floats:
    """NaN where a cell is empty."""
    if "stake" in headers:
        column, stake = headers["stake"], numbers(headers["stake"])
        column.refuse((stake < 0) | (stake >= 1e15), "is not a stake. Give the amount risked, above 0.")
        return legs.amount(stake) if legs else stake
    if written.contracts and "contracts" in headers:
        column, count = headers["contracts"], numbers(headers["contracts"])
        column.refuse(~((count >= 0) & (count < 1e15)), "is not a number of contracts bought.")
        headers.table.notes.append(f"The stake is {shown(column.name)} times the price.")
        return count / odds
    return np.ones(len(odds))


def _settled(
    headers: Headers,
    kind: Kinds,
    legs: Legs | None,
    ended: Ints,
    odds: Floats,
    stake: Floats,
    options: Options,
    trusted: bool,
) -> tuple[Floats, Floats]:
    """The amount risked, and the settled profit or NaN."""
    table = headers.table
    loss = np.full(len(stake), np.nan)
    if "profit" in headers and kind.each_way.any():
        loss = np.where(ended == Ended.LOST, -numbers(headers["profit"]), np.nan)
    stake = each_way_stakes(headers, kind.each_way, stake, loss, options)
    if trusted:
        return stake, numbers(headers["profit"])
    plain = ~kind.free & ~kind.each_way & ~(legs.rows if legs else kind.free)
    won, lost = plain & (ended == Ended.WON), plain & (ended == Ended.LOST)
    settled = profits.settled_profits(headers, np.where(kind.free, 0, stake), odds, won, lost)
    if legs and "profit" in headers:
        settled = legs.amount(settled)
    elif legs and "returns" in headers:
        settled = legs.amount(settled + stake) - stake
    if "stake" in headers or "contracts" in headers:
        profits.require_one_unit(headers, settled, stake, lost & ("result" in headers))
    elif "profit" in headers:
        table.notes.append(
            "No column of stakes was found (--stake), so they were worked out from the profits."
        )
        stake = profits.implied_stakes(settled, odds, won, lost)
    else:
        table.notes.append("No column of stakes was found (--stake), so each bet counts as 1 unit.")
    return stake, settled


_HALVES = (Ended.HALF_WON, Ended.HALF_LOST)


def _by_the_money(headers: Headers, ended: Ints, settled: Floats, stake: Floats) -> Ints:
    """Where the result and the settled profit disagree, the profit is right. Void bets are left out."""
    if not np.isnan(settled).all():
        if "result" not in headers:
            ended = np.select([settled > 0, settled == 0], [Ended.WON, Ended.VOID], Ended.LOST)
        ended = np.where((ended == Ended.WON) & profits.close(settled, -stake), Ended.LOST, ended)
        ended = np.where((ended == Ended.LOST) & (settled > 0), Ended.WON, ended)
        ended = np.where((ended == Ended.VOID) & (np.abs(settled) > 0), Ended.PART_PAID, ended)
    headers.table.drop(ended == Ended.VOID, "void")
    return ended


def _known_odds(headers: Headers, odds: Floats, stake: Floats, settled: Floats, ended: Ints) -> Floats:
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


def _by_the_odds(
    headers: Headers, kind: Kinds, ended: Ints, odds: Floats, stake: Floats, settled: Floats
) -> Bets:
    """Profits from the odds and results, NaN where those cannot tell."""
    table = headers.table
    if ((halves := is_any(ended, *_HALVES)) & table.kept).any():
        table.notes.append("A half win or half loss counts as half the stake, as the other half was void.")
        stake = np.where(halves, stake / 2, stake)
    won, cashed = is_any(ended, Ended.WON, Ended.HALF_WON), ended == Ended.CASHED_OUT
    paid = np.where(is_any(ended, Ended.CASHED_OUT, Ended.PART_PAID, Ended.PLACED), np.nan, odds * won)
    if kind.each_way.any():
        place = place_odds(headers, kind.each_way, odds)
        both = np.select([won, ended == Ended.PLACED], [(odds + place) / 2, place / 2], paid)
        paid = np.where(kind.each_way, both, paid)
        odds = np.where(np.isnan(place), odds, (odds + place) / 2)
    profit = stake * np.where(kind.free, np.maximum(paid - 1, 0), paid - 1)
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
    won |= is_any(ended, Ended.PART_PAID, Ended.PLACED) & (np.where(np.isnan(settled), profit, settled) > 0)
    return Bets(odds=odds, paying=odds, stake=stake, won=won, profit=profit, cashed=cashed, free=kind.free)


def _require_possible(headers: Headers, bets: Bets, settled: Floats) -> None:
    if bets.cashed.any() and "profit" in headers:
        possible = (settled >= -bets.stake * 1.1) & (settled <= bets.stake * (bets.odds - 1) * 1.01)
        headers["profit"].refuse(
            bets.cashed & ~possible,
            "is not a profit that this cash-out could make. Give the return less the stake.",
        )


def _with_close(bets: Bets, headers: Headers, written: Notation, kind: Kinds, options: Options) -> Bets:
    """Closing odds say nothing of a bet on another line, or of one with a place part."""
    closes = [written.odds(column) for column in headers.all("closing")]
    other_bet, points = kind.each_way, None
    if "line" in headers:
        taken, close = headers.all("line")
        points, moved = movement(taken, close, headers.all("pick", "side", "kind", "market"))
        points, other_bet = np.where(kind.lay, -points, points), other_bet | moved
        if closes and (count := np.count_nonzero(moved & headers.table.kept)):
            headers.table.notes.append(
                f"The line moved on {count:,} of the bets. Their closing odds are for another bet, so they count "
                "in points alone."
            )
    if closes:
        closes[0] = np.where(other_bet, np.nan, closes[0])
    return replace(
        bets, closing=closing_chances(headers.get("closing"), closes, kind.lay, options), points=points
    )
