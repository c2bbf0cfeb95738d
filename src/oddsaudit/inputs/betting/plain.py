"""A table with one row for each bet, under headers that say what they hold."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from oddsaudit.errors import InputError, Reading
from oddsaudit.inputs.betting import profits, settle
from oddsaudit.inputs.betting.bets import Bets, where
from oddsaudit.inputs.betting.choice import choose
from oddsaudit.inputs.betting.closing import closing_chances
from oddsaudit.inputs.betting.details import kind_of_bet, times_of, usual_groups
from oddsaudit.inputs.betting.headers import Headers, plain_name
from oddsaudit.inputs.betting.kinds import Kinds, each_way_stakes, free_stakes, kinds, laid
from oddsaudit.inputs.betting.legs import Legs
from oddsaudit.inputs.betting.lines import movement
from oddsaudit.inputs.betting.overlap import drop_repeated_bets
from oddsaudit.inputs.betting.prices import Notation, notation
from oddsaudit.inputs.betting.related import columns_to_search, naming_columns, with_related
from oddsaudit.inputs.betting.results import Ended, endings, is_any, is_result, turned_by_side
from oddsaudit.inputs.keywords import names
from oddsaudit.inputs.names import shown
from oddsaudit.inputs.tables.table import Column, Table
from oddsaudit.inputs.values.numbers import numbers, parse_number, read_numbers
from oddsaudit.inputs.values.where import conditions, keep_rows, refuse_hindsight
from oddsaudit.options.table import Options
from oddsaudit.stats.arrays import Bools, Floats, Ints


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
    afterwards = [name for role in ("result", "profit", "returns") for name in headers.roles.get(role, ())]
    refuse_hindsight(options, table.has, afterwards)
    table.load(
        [*headers.used, *asked_columns(table, options), *(() if trusted else columns_to_search(headers))]
    )
    _tell_bets_from_totals(headers)
    keep_rows(table, options)
    profits.require_one_currency(headers, options)
    jobs: list[Callable[[], Any]] = [
        lambda: times_of(headers["time"], "time" in options) if "time" in headers else None,
        lambda: headers.ids_repeat,
        lambda: (
            {} if trusted else {name: table.optional(name).identities() for name in naming_columns(table)}
        ),
    ]
    time, _, keys = table.side_by_side(jobs)
    bets = _read_rows(headers, time, options, words, trusted)
    bets = replace(bets, time=time, groups={**usual_groups(headers), **bets.groups})
    if not trusted:
        bets = with_related(bets, headers, keys, options)
        settle.require_losers(headers, bets)
    if "commission" in headers and "fee" not in options:
        bets = profits.less_commission(bets, headers["commission"])
    return bets


def asked_columns(table: Table, options: Options) -> list[str]:
    """Those that the user groups or chooses by, to be read in the same pass as the rest."""
    asked = [*names(options, "by", table.has), *(each.column for each in conditions(options, table.has))]
    return list(filter(table.has, asked))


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
    table.drop(is_any(ended, Ended.OPEN) & ~(legs.rows if legs else np.False_), "no result")
    drop_repeated_bets(headers, time, ended, legs.rows if legs else None)
    legs = legs and Legs.of(headers, kind.parlay)
    written, odds = _prices(headers, kind, ended, options, trusted)
    stake = _stakes(headers, written, odds, legs, options)
    stake, kind = free_stakes(headers, kind, stake)
    if legs:
        odds, ended = legs.settled(odds, ended, "profit" in headers or "returns" in headers)
        kind = replace(kind, parlay=kind.parlay | legs.rows)
    table.drop(is_any(ended, Ended.OPEN), "no result")
    if "result" in headers:
        headers["result"].refuse(
            is_any(ended, Ended.PLACED)
            & ~kind.each_way
            & ("profit" not in headers and "returns" not in headers),
            "is not a result, unless the bet is marked each way. Write won, lost, void or open.",
        )
    odds, stake = laid(headers, kind.lay, odds, stake)
    stake, settled = _settled(headers, kind, legs, ended, odds, stake, options, trusted)
    if (unstaked := (stake == 0) & (settled < 0)).any():
        stake = np.where(unstaked, -settled, stake)
    ended = settle.by_the_money(headers, ended, settled, stake)
    free = kind.free | ((stake == 0) & (settled > 0))
    table.drop((stake == 0) & ~free, "no stake")
    if "stake" in headers:
        headers["stake"].refuse(np.isnan(stake), "is not a stake. Give the amount risked, above 0.")
    other_bet = kind.each_way | np.isnan(odds) | (legs.rows if legs else np.False_)
    odds = settle.known_odds(headers, odds, stake, settled, ended)
    if not table.kept.any():
        raise InputError(f"{table.name} has no bet that was won or lost.", option="result")
    bets = settle.by_the_odds(headers, replace(kind, free=free), ended, odds, stake, settled)
    if not trusted:
        settle.require_possible(headers, bets, settled)
    whole = is_any(ended, Ended.WON, Ended.HALF_WON) & ~kind.each_way & ~free
    bets = profits.with_settled(bets, settled, whole, table)
    bets = replace(bets, groups=kind_of_bet(kind.lay, kind.each_way, kind.parlay))
    return _with_close(bets, headers, written, kind.against, other_bet, options)


def _endings(headers: Headers, options: Options, words: Mapping[str, Ended]) -> Ints:
    """Without a column of results, a bet counts as won until its profit is known."""
    if "result" not in headers:
        amounts = read_numbers(headers.get("profit") or headers["returns"], profits.UNITS)
        return np.where(np.isnan(amounts), Ended.OPEN, np.where(amounts > 0, Ended.WON, Ended.LOST))
    column = headers["result"]
    ended = endings(column, options, words)
    if (turned := turned_by_side(headers, options)).any():
        headers.table.notes.append(
            f"{shown(column.name)} is how the market ended, so a bet on No wins on No."
        )
        return where(turned, Ended.WON + Ended.LOST - ended, ended)
    return ended


def _prices(
    headers: Headers, kind: Kinds, ended: Ints, options: Options, lenient: bool
) -> tuple[Notation, Floats]:
    of_yes = kind.against & ~kind.lay
    turned = kind.against & is_any(ended, Ended.WON, Ended.LOST)
    written = notation(headers["odds"], where(turned, Ended.WON + Ended.LOST - ended, ended), options)
    written, is_settled = replace(written, lenient=lenient), headers.table.fork()
    is_settled.drop(is_any(ended, Ended.OPEN, Ended.VOID), "no price is needed")
    odds = written.odds(replace(headers["odds"], table=is_settled))
    return written, np.where(of_yes, odds / (odds - 1), odds) if of_yes.any() else odds


def _stakes(headers: Headers, written: Notation, odds: Floats, legs: Legs | None, options: Options) -> Floats:
    """NaN where a cell is empty."""
    if "contracts" in options and not written.contracts:
        raise InputError("--contracts needs the price of a contract (--prob).", option="prob")
    if written.contracts and "stake" in headers and not options.keys() & {"stake", "prob"}:
        _require_money(headers["stake"])
    if "stake" in headers:
        column, stake = headers["stake"], profits.money(headers["stake"])
        column.refuse((stake < 0) | (stake >= 1e15), "is not a stake. Give the amount risked, above 0.")
        return legs.amount(stake) if legs else stake
    if written.contracts and "contracts" in headers:
        column, count = headers["contracts"], numbers(headers["contracts"])
        column.refuse(~((count >= 0) & (count < 1e15)), "is not a number of contracts bought.")
        headers.table.notes.append(f"The stake is {shown(column.name)} times the price.")
        return count / odds
    return np.ones(len(odds))


def _require_money(column: Column) -> None:
    if plain_name(column.name) in ("size", "units"):
        raise InputError(
            f"{column.table.name}: column {shown(column.name)} could hold the money paid, or a number of contracts.",
            option="stake",
            readings=[
                Reading("Money", {"stake": column.name}),
                Reading("Contracts", {"contracts": column.name}),
            ],
        )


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
    loss = profits.unknown(len(stake))
    if "profit" in headers and kind.each_way.any():
        loss = np.where(ended == Ended.LOST, -profits.money(headers["profit"]), np.nan)
    stake = each_way_stakes(headers, kind.each_way, stake, loss, options)
    if trusted:
        return stake, profits.money(headers["profit"])
    plain = ~(kind.free | kind.each_way | kind.lay | (legs.rows if legs else np.False_))
    won, lost = plain & is_any(ended, Ended.WON), plain & is_any(ended, Ended.LOST)
    settled = profits.settled_profits(headers, where(kind.free, 0, stake), odds, won, lost)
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


def _with_close(
    bets: Bets, headers: Headers, written: Notation, against: Bools, other_bet: Bools, options: Options
) -> Bets:
    """`other_bet` marks the rows whose closing odds are not those of the bet, as on one leg of a parlay."""
    closes = [written.odds(column) for column in headers.all("closing")]
    points = None
    if "line" in headers:
        taken, close = headers.all("line")
        points, moved = movement(taken, close, headers.all("pick", "side", "kind", "market"))
        points, other_bet = np.where(against, -points, points), other_bet | moved
        if closes and (count := np.count_nonzero(moved & headers.table.kept)):
            headers.table.notes.append(
                f"The line moved on {count:,} of the bets. Their closing odds are for another bet, so they count "
                "in points alone."
            )
    if closes:
        closes[0] = where(other_bet, np.nan, closes[0])
    return replace(
        bets, closing=closing_chances(headers.get("closing"), closes, against, options), points=points
    )
