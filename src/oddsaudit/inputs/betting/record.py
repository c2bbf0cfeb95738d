"""A betting record: one row for each bet."""

import re
import shlex
from dataclasses import dataclass
from typing import Any

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.betting.closing import closing_chances
from oddsaudit.inputs.keywords import Options, names, one_name, refuse_any
from oddsaudit.inputs.names import flag, listed, name_key
from oddsaudit.inputs.tables.open_table import as_paths, open_table
from oddsaudit.inputs.tables.table import Column, Table
from oddsaudit.inputs.values import codes, outcomes
from oddsaudit.inputs.values.numbers import numbers, probabilities
from oddsaudit.inputs.values.odds import decimal_odds
from oddsaudit.markets import Provenance
from oddsaudit.stats.arrays import Bools, Floats, Ints

_CLOSE = r"clos(e|ing)(odds|price|line)?"
_PLAIN = {  # patterns for a whole name, in lower case and without separators or units, best first
    "odds": (
        r"(decimal|fractional|american|bet|my)?odds(taken)?|takenodds",
        r"price(taken)?|taken|moneyline",
    ),
    "stake": (r"stakes?|staked|stakeamount", r"wager(ed)?|risk(ed)?|bet(size|amount)|amount|units?|size"),
    "result": (r"(bet)?result", r"outcome|won|win|w/l|winloss|win/loss", r"status|settlement"),
    "profit": (r"(net)?profit(/?loss)?|p[n&/]?l",),
    "closing": (rf"{_CLOSE}(pick)?",),
    "cluster": (r"cluster", r"(match|fixture|game|race|event)id", r"match|fixture|game|event"),
}
_OTHER_CLOSES = rf"{_CLOSE}(other|opp|opponent|opposite|against)\d?|(other|opp|opponent|opposite){_CLOSE}\d?"
_KIND_OF_BET = r"side|(bet|bid)?type|back/?lay"
_HALF_WON, _HALF_LOST, _CASHED_OUT = 1, 2, 3
_PARTIAL = {
    _HALF_WON: r"hw|(half|1[/\u2044]2)w(on|in)|w(on|in)half",
    _HALF_LOST: r"hl|(half|1[/\u2044]2)los[est]|los[est]half",
    _CASHED_OUT: r"cash(ed)?out",
}


@dataclass(frozen=True, eq=False)
class Bets:
    """Settled bets. Of a half win or half loss, only the half that was settled is here."""

    odds: Floats
    """Decimal."""
    stake: Floats
    won: Bools
    cashed: Floats
    """The profit of a bet that was cashed out; NaN for the others."""
    closing: Floats | None
    """The pick's chance at the close, with the margin removed; NaN where it is unknown."""
    cluster: Ints | None
    provenance: Provenance


def read_bets(data: Any, options: Options) -> Bets:
    """`options` are the keywords of `audit_bets` that were given.

    >>> rows = {"Odds": ["5/2", "-200", "2.1"], "Stake": [10, 4, 5], "Result": ["W", "half lost", "push"]}
    >>> bets = read_bets(rows, {})
    >>> bets.odds, bets.stake, bets.provenance.dropped
    (array([3.5, 1.5]), array([10.,  2.]), {'void': 1})
    """
    table = open_table(data, sheet=options.get("sheet"), decimal=options.get("decimal"))
    chosen = _columns(table, options)
    table.load(name for group in chosen.values() for name in group)
    column = {role: table.column(group[0], role) for role, group in chosen.items()}
    won, partial = _results(column["result"], names(options, "labels"))
    _refuse_other_kinds(table)
    stake = _stakes(table, column.get("stake"))
    price = column.get("odds") or column["prob"]
    odds = _odds(price, options)
    price.refuse(
        ~(odds > 1), "is not the odds of a bet. Fill it in: leaving the bet out would change the yield."
    )
    if not table.kept.any():
        raise InputError(f"{table.name} has no bet that was won or lost.", option="result")
    cashed = _cash_outs(column["result"], column.get("profit"), partial == _CASHED_OUT, stake, odds)
    stake = _halved(table, stake, (partial == _HALF_WON) | (partial == _HALF_LOST))
    if "profit" in column:
        _compare_profits(
            column["profit"], np.where(np.isnan(cashed), stake * (odds * won - 1), cashed), stake
        )
    closes = [_odds(table.column(name, "closing"), options) for name in chosen.get("closing", ())]
    closing = closing_chances(column.get("closing"), closes, options)
    kept = table.kept
    cluster = (
        codes.dense(codes.of_columns(table, chosen["cluster"], "cluster")[kept])
        if "cluster" in chosen
        else None
    )
    provenance = Provenance(
        table.files, tuple(map(str, as_paths(data))), dict(options), table.dropped, tuple(table.notes)
    )
    return Bets(
        odds[kept],
        stake[kept],
        won[kept],
        cashed[kept],
        None if closing is None else closing[kept],
        cluster,
        provenance,
    )


def _columns(table: Table, options: Options) -> dict[str, list[str]]:
    """The columns for each role: as named, or else by their plain headers."""
    for option in ("odds", "prob", "stake", "result", "profit"):
        one_name(options, option, table.has)
    if "prob" in options:
        refuse_any(options, ("odds", "odds_format"), "cannot be used with --prob")
    else:
        refuse_any(options, ("unit",), "applies only to --prob")
    chosen = {role: names(options, role, table.has) for role in (*_PLAIN, "prob") if role in options}
    free = [
        name
        for name in table.header
        if all(name_key(name) != name_key(n) for g in chosen.values() for n in g)
    ]
    guessed = {
        role: found
        for role in _PLAIN
        if role not in chosen
        and not (role == "odds" and "prob" in chosen)
        and (found := _guess(table, free, role))
    }
    if "closing" in guessed:
        guessed["closing"] += _matching(free, _OTHER_CLOSES)
    if guessed:
        taken = " ".join(f"{flag(role)} {shlex.quote(','.join(group))}" for role, group in guessed.items())
        table.notes.append(f"Columns were taken as {taken}.")
    chosen |= guessed
    for role in ("odds" if "prob" not in chosen else "prob", "result"):
        if role not in chosen:
            path = shlex.quote(table.files[0]) if len(table.files) == 1 else "PATH"
            raise InputError(
                f"{table.name}: cannot tell which column holds the {role}. Its columns are "
                f"{listed(table.header, 60)}. Name them:\n"
                f"  oddsaudit bets {path} --odds COLUMN --stake COLUMN --result COLUMN",
                option=role,
            )
    for role, group in chosen.items():
        for name in group:
            table.require(name, role)
    return chosen


def _matching(header: list[str], pattern: str) -> list[str]:
    return [name for name in header if re.fullmatch(pattern, re.sub(r"\(.*\)|[$€£]", "", name_key(name)))]


def _guess(table: Table, header: list[str], role: str) -> list[str]:
    found = next(filter(None, (_matching(header, pattern) for pattern in _PLAIN[role])), [])
    if len(found) > 1:
        raise InputError(
            f"{table.name}: any of {listed(found)} could hold the {role}. Name it with {flag(role)}.",
            option=role,
        )
    return found


def _results(column: Column, labels: list[str]) -> tuple[Bools, Floats]:
    """Which bets won, in whole or half, and which of `_PARTIAL` each is. Void and open bets are left out."""

    def kind(cell: str) -> int:
        return next((code for code, words in _PARTIAL.items() if re.fullmatch(words, name_key(cell))), 0)

    partial = column.each(kind)
    result = outcomes.yes_no(column, labels, lambda: partial > 0)
    result[partial > 0] = np.where(partial == _HALF_WON, outcomes.YES, outcomes.NO)[partial > 0]
    outcomes.drop_unsettled(column.table, result)
    return result == outcomes.YES, partial


def _refuse_other_kinds(table: Table) -> None:
    """Their profit is not the stake times the odds."""
    for name in _matching(table.header, _KIND_OF_BET):
        column = table.optional(name)
        column.refuse(
            column.each(lambda cell: name_key(cell) in ("lay", "eachway", "e/w", "ew", "freebet")) > 0,
            "is not a plain back bet. Write a lay as a bet on the other side, with the liability as its stake; "
            "split an each-way bet into its two parts; leave free bets out.",
        )


def _stakes(table: Table, column: Column | None) -> Floats:
    if column is None:
        table.notes.append("No column of stakes was found (--stake), so each bet counts as 1 unit.")
        return np.ones(len(table))
    stake = numbers(column)
    column.refuse(~((stake >= 0) & (stake < 1e15)), "is not a stake. Give the amount risked, above 0.")
    table.drop(stake == 0, "no stake")
    return stake


def _odds(column: Column, options: Options) -> Floats:
    if "prob" not in options:
        odds = decimal_odds([column], options.get("odds_format"))[:, 0]
    else:
        price = probabilities(column, options.get("unit"))
        odds = 1 / np.where((price > 0) & (price < 1), np.maximum(price, 1e-12), np.nan)
    column.refuse(odds > 1e9, "is odds of over a billion to one. Correct it.")
    return odds


def _cash_outs(result: Column, profit: Column | None, rows: Bools, stake: Floats, odds: Floats) -> Floats:
    """Whether a bet is cashed out depends on how it is going, so such bets cannot be left out."""
    if profit is None or not (rows & result.table.kept).any():
        result.refuse(
            rows, "needs the amount that it made or lost. Name that column with --profit.", "profit"
        )
        return np.full(len(rows), np.nan)
    made = numbers(profit)
    possible = (made >= -stake * 1.01) & (made <= stake * (odds - 1) * 1.01)
    profit.refuse(
        rows & ~possible, "is not a profit that this cash-out could make. Give the return less the stake."
    )
    result.table.notes.append(
        "Cash-outs count at their profit, and are judged as if they had been left to run."
    )
    return np.where(rows, made, np.nan)


def _halved(table: Table, stake: Floats, rows: Bools) -> Floats:
    if (rows & table.kept).any():
        table.notes.append("A half win or half loss counts as half the stake, as the other half was void.")
    return np.where(rows, stake / 2, stake)


def _compare_profits(column: Column, computed: Floats, stake: Floats) -> None:
    table, recorded = column.table, numbers(column)
    differ = table.kept & (np.abs(recorded - computed) > 0.01 * (stake + np.abs(computed)) + 0.01)
    if (row := table.first(differ)) is not None:
        table.notes.append(
            f"In {np.count_nonzero(differ):,} rows, {column.name} is not what the odds, stake and result give "
            f"({table.where(row)}: {recorded[row]:g} against {computed[row]:g}). It was not used for them. "
            "If commission is the cause, give --fee."
        )
