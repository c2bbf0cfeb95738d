"""Betfair's three statements: settled bets in any language, bet history, and profit and loss by market."""

import math
import re
from collections import defaultdict
from dataclasses import replace
from functools import cache, partial
from itertools import count

import numpy as np

from oddsaudit.inputs.betting.bets import Bets
from oddsaudit.inputs.betting.details import kind_of_bet
from oddsaudit.inputs.betting.exports.export import Export
from oddsaudit.inputs.betting.headers import matching
from oddsaudit.inputs.betting.kinds import LAY_NOTE
from oddsaudit.inputs.betting.overlap import drop_repeated_rows
from oddsaudit.inputs.betting.plain import read_plain
from oddsaudit.inputs.betting.profits import with_settled
from oddsaudit.inputs.names import value_key
from oddsaudit.inputs.tables.table import Column, Table
from oddsaudit.inputs.tables.table_file import Part
from oddsaudit.inputs.values import codes
from oddsaudit.inputs.values.dates import DAY, parse_time
from oddsaudit.inputs.values.numbers import numbers
from oddsaudit.inputs.values.where import keep_rows
from oddsaudit.options.table import Options
from oddsaudit.stats.arrays import Floats, Ints

_SETTLED = ("Placed", "Settled", "Description", "Type", "Odds", "Stake", "Liability", "Profit/Loss", "Status")
_BET_ID = re.compile(r"Betfair[^|]*\b1:\d+")
_MATCH = re.compile(r"^.+? (?:v|vs|x|@) \S+")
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
    table.load(_SETTLED)
    keep_rows(table, options)
    column = {name: table.column(name) for name in _SETTLED}
    placed = _seconds(column["Placed"])
    every = np.ones(len(table), dtype=bool)
    described = [column[name] for name in ("Description", "Odds", "Stake")]
    has_id = bool(_BET_ID.search(column["Description"].text(0)))
    drop_repeated_rows(table, described, None if has_id else placed, every)
    odds, stake, liability, profit = (numbers(column[name]) for name in _SETTLED[4:8])
    table.drop(np.isnan(profit) | (profit == 0), "void")
    column["Odds"].refuse(~(odds > 1), "is not the odds of a bet.")
    column["Stake"].refuse(~(stake > 0), "is not a stake.")
    lay = (liability > 0) & (column["Type"].each(lambda cell: value_key(cell) == "back") == 0)
    lay |= column["Type"].each(lambda cell: value_key(cell) == "lay") > 0
    odds = np.where(odds > 1, odds, np.nan)
    risk = np.where(lay, np.where(liability > 0, liability, stake * (odds - 1)), stake)
    bets = Bets.plain(np.where(lay, odds / (odds - 1), odds), risk, profit > 0)
    table.notes += [LAY_NOTE] * bool((lay & table.kept).any())
    event, market = _event_and_market(column["Description"], column["Settled"])
    bets = with_settled(bets, profit, every, table)
    return replace(bets, time=placed, cluster=event, market=market, groups=kind_of_bet(lay))


def _event_and_market(description: Column, settled: Column) -> tuple[Ints, Ints]:
    """From "EVENT SELECTION-MARKET | ID". A match is known by its start, and a race by when it was settled."""
    seen: defaultdict[str, int] = defaultdict(count().__next__)

    @cache
    def parts(title: str) -> tuple[int, int, int]:
        text = value_key(title)
        match = _MATCH.match(text)
        return (
            seen[match[0]] if match else -1,
            seen[text.partition(" ")[0]],
            seen[text.rpartition("-")[2].strip()],
        )

    found = np.array([parts(cell.partition("|")[0]) for cell in description.texts()], np.intp)
    match, first, name = found[description.codes].T
    seconds = _seconds(settled)
    # A return match is weeks later.
    when, week = (np.unique(each, return_inverse=True)[1] for each in (seconds, seconds // (7 * DAY)))
    event = codes.combined([np.where(match < 0, first, match), np.where(match < 0, when, week)])
    return event, codes.dense(codes.combined([event, name, when]))


def _seconds(column: Column) -> Floats:
    """Each day and each time of day is read once."""

    @cache
    def parse(text: str) -> float:
        return parse_time(re.sub(r"[^\W\d]{3,}", lambda word: _MONTHS.get(word[0], word[0]), value_key(text)))

    def in_two(cell: str) -> float:
        day, _, clock = cell.partition(" ")
        seconds = parse(day) + parse_time(f"1970-01-01 {clock or '00:00'}")
        return seconds if math.isfinite(seconds) else parse(cell)

    seconds = column.each(in_two)
    return np.where(np.isfinite(seconds), seconds, np.nan)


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
