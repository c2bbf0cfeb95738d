"""Betfair's three statements: settled bets in any language, bet history, and profit and loss by market."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from oddsaudit.inputs.betting.bets import Bets, where
from oddsaudit.inputs.betting.details import kind_of_bet
from oddsaudit.inputs.betting.exports import texts
from oddsaudit.inputs.betting.exports.export import Export
from oddsaudit.inputs.betting.headers import matching, says
from oddsaudit.inputs.betting.kinds import LAY_NOTE
from oddsaudit.inputs.betting.overlap import drop_repeated_rows
from oddsaudit.inputs.betting.plain import asked_columns, read_plain
from oddsaudit.inputs.betting.profits import with_settled
from oddsaudit.inputs.names import value_key
from oddsaudit.inputs.tables.cells import Cells
from oddsaudit.inputs.tables.collector import rewritten
from oddsaudit.inputs.tables.table import Column, Table
from oddsaudit.inputs.tables.table_file import Part
from oddsaudit.inputs.values import codes
from oddsaudit.inputs.values.clocks import set_back
from oddsaudit.inputs.values.dates import DAY, parse_time
from oddsaudit.inputs.values.numbers import numbers
from oddsaudit.inputs.values.where import keep_rows
from oddsaudit.options.table import Options
from oddsaudit.stats.arrays import Floats, Ints

_SETTLED = ("Placed", "Settled", "Description", "Type", "Odds", "Stake", "Liability", "Profit/Loss", "Status")
_BET_ID = re.compile(r"Betfair[^|]*\b1:\d+")
_MONTHS = {  # in Portuguese, Spanish, Italian and German, where they are not as in English
    word: month
    for month, words in {
        "jan": "ene gen",
        "feb": "fev",
        "mar": "mär mrz",
        "apr": "abr",
        "may": "mai mag",
        "jun": "giu",
        "jul": "lug",
        "aug": "ago",
        "sep": "set",
        "oct": "out ott okt",
        "dec": "dez dic",
    }.items()
    for word in words.split()
}


def _is_settled(part: Part) -> bool:
    if len(matching(part.header, "|".join(map(str.lower, _SETTLED)))) == len(_SETTLED):
        return True
    return len(part.header) == len(_SETTLED) and any(
        _BET_ID.search("".join(row[2:3])) for row in part.sample[:3]
    )


def _name_columns(part: Part) -> None:
    """The order of the columns is the same in every language."""
    for position, name in enumerate(_SETTLED):
        own = matching(part.header, name.lower())
        part.aliases[name] = part.header.index(own[0]) if own else position


def _read_settled(table: Table, options: Options) -> Bets:
    """No word is needed: a lay has a liability, and the profit says who won."""
    table.load([*_SETTLED[:-1], *asked_columns(table, options)])
    keep_rows(table, options)
    column = {name: table.column(name) for name in _SETTLED[:-1]}
    jobs: list[Callable[[], Any]] = [
        partial(_titles, column["Description"]),
        lambda: (_seconds(column["Placed"]), _seconds(column["Settled"])),
    ]
    (title, text), (placed, settled) = table.side_by_side(jobs)
    every = np.ones(len(table), dtype=bool)
    described = [column[name] for name in ("Description", "Odds", "Stake")]
    has_id = bool(_BET_ID.search(column["Description"].text(0)))
    drop_repeated_rows(table, described, None if has_id else placed, every)
    odds, stake, liability, profit = (numbers(column[name]) for name in _SETTLED[4:8])
    table.drop(np.isnan(profit) | (profit == 0), "void")
    column["Odds"].refuse(~(odds > 1), "is not the odds of a bet.")
    column["Stake"].refuse(~(stake > 0), "is not a stake.")
    lay = (liability > 0) & ~says(column["Type"], "back")
    lay |= says(column["Type"], "lay")
    odds = where(odds <= 1, np.nan, odds)
    risk = np.where(lay, np.where(liability > 0, liability, stake * (odds - 1)), stake)
    bets = Bets.plain(np.where(lay, odds / (odds - 1), odds), risk, profit > 0)
    table.notes += [LAY_NOTE] * bool((lay & table.kept).any())
    event, market = _event_and_market(title, text, settled, "fee" in options)
    bets = with_settled(bets, profit, every, table)
    return replace(bets, time=placed, cluster=event, market=market, groups=kind_of_bet(lay))


def _titles(description: Column) -> tuple[Cells, texts.Texts]:
    """The descriptions without their ids, and the keys of these."""
    cells = description if description.is_text else Cells(description.value_keys(), description.codes)
    title = rewritten(cells, lambda each: np.strings.rstrip(texts.part(each, 0, texts.find(each, "|"))))
    return title, title.value_keys()


def _event_and_market(
    title: Cells, text: texts.Texts, seconds: Floats, charged: bool
) -> tuple[Ints, Ints | None]:
    """From "EVENT SELECTION-MARKET | ID". A match is known by its start, and a race by when it was settled.

    Markets matter only where commission is `charged`.
    """
    versus = texts.find(text, " v ", " vs ", " x ", " @ ")
    away = texts.find(text, " ", start=versus + 1) + 1
    match = texts.numbered(texts.part(text, 0, texts.find(text, " ", start=away)))
    first = texts.numbered(texts.part(text, 0, texts.find(text, " ")))
    is_match = title.spread(versus < np.strings.str_len(text))
    start = np.where(versus < np.strings.str_len(text), match + first.max() + 1, first).take(title.codes)
    when = np.fmax(seconds - np.fmin.reduce(seconds) + 1, 0).astype(np.intp)
    week = np.fmax(np.floor(seconds / (7 * DAY)), 0).astype(np.intp)  # a return match is weeks later
    event = codes.combined([start, np.where(is_match, week, when)])
    if not charged:
        return event, None
    name = texts.numbered(texts.after_last(text, "-")).take(title.codes)
    return event, codes.dense(codes.combined([event, name, when]))


def _seconds(column: Column) -> Floats:
    def parse(cell: str) -> float:
        return parse_time(re.sub(r"[^\W\d]{3,}", lambda word: _MONTHS.get(word[0], word[0]), value_key(cell)))

    days, later = set_back(column)
    seconds = days.each(parse) + later
    return where(np.isinf(seconds), np.nan, seconds)


def _is_history(part: Part) -> bool:
    return len(matching(part.header, r"market|selection|bidtype|avg\.?oddsmatched|profit/loss")) == 5


def _is_profit_and_loss(part: Part) -> bool:
    return len(matching(part.header, "market|starttime|settleddate|profit/loss")) == len(part.header) == 4


def _read_profit_and_loss(table: Table, options: Options) -> Bets:
    keep_rows(table, options)
    settled = _seconds(table.column("Settled date"))
    column = table.column(matching(table.header, "profit/loss")[0])
    profit, unknown = numbers(column), np.full(len(table), np.nan)
    table.drop(np.isnan(profit), "no result")
    drop_repeated_rows(
        table, [table.column("Market"), table.column("Start time"), column], settled, table.kept
    )
    table.notes.append(
        "Each row is a market, with no stake or odds, and commission may or may not have been taken off. To tell "
        "skill from luck, download the settled bets from Betfair's My Bets page."
    )
    return replace(Bets.plain(unknown, unknown, profit > 0), profit=profit, time=settled)


SETTLED = Export("Betfair settled bets", _is_settled, _read_settled, _name_columns, before_commission=True)
HISTORY = Export("Betfair bet history", _is_history, partial(read_plain, known={}), before_commission=True)
PROFIT_AND_LOSS = Export("Betfair profit and loss", _is_profit_and_loss, _read_profit_and_loss)
