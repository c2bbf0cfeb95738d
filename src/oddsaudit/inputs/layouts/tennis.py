"""Tennis-Data.co.uk: one row for each match, with the winner and the winner's odds first."""

import zlib
from collections.abc import Sequence

import numpy as np

from oddsaudit.inputs.keywords import Options
from oddsaudit.inputs.layouts.books import Books
from oddsaudit.inputs.names import value_key
from oddsaudit.inputs.parsed import Parsed
from oddsaudit.inputs.tables.table import Column, Table
from oddsaudit.inputs.tables.table_file import Part
from oddsaudit.inputs.values import codes, dates
from oddsaudit.stats.arrays import Bools

PLAYERS = ("Player 1", "Player 2")
"""In a shuffled order, which means nothing."""
_PREFIXES = {  # from the site's notes.txt
    "pinnacle": "PS",
    "average": "Avg",
    "max": "Max",
    "bet365": "B365",
    "betfair_exchange": "BFE",
    "bwin": "B&W",
    "centrebet": "CB",
    "expekt": "EX",
    "gamebookers": "GB",
    "interwetten": "IW",
    "ladbrokes": "LB",
    "sportingbet": "SB",
    "stan_james": "SJ",
    "unibet": "UB",
}
KNOWN_AFTER = (
    "Winner",
    "Loser",
    *(side + fact for side in "WL" for fact in ("Rank", "Pts", "sets", *"12345")),
)


def fits(part: Part) -> bool:
    return all(map(part.has, ("Winner", "Loser", "Date"))) and any(
        part.has(prefix + "W") for prefix in _PREFIXES.values()
    )


def sources(table: Table, options: Options) -> list[str]:
    return _books(table).available()


def read(table: Table, options: Options, names: Sequence[str] | None) -> Parsed:
    books = _books(table)
    table.load(["Date", "Winner", "Loser", "Comment", *books.prepare(names)])
    players = table.column("Winner"), table.column("Loser")
    keys = [player.categories()[0] for player in players]
    table.drop((keys[0] < 0) | (keys[1] < 0), "no result")
    unfinished = table.optional("Comment").each(
        lambda cell: value_key(cell).rstrip(".") not in ("completed", "")
    )
    table.drop(unfinished > 0, "void (retired, walkover or disqualified)")
    time = dates.times(table.column("Date"))
    codes.drop_repeated_matches(table, codes.combined([codes.of_times(time), *keys]))
    prices = tuple(books.read(names, stale=np.zeros(len(table), dtype=bool)))
    table.notes.append("The players were put in an order that does not depend on who won.")
    winner, labels = np.zeros(len(table), np.intp), PLAYERS
    return Parsed(table, winner, labels, prices=prices, swapped=_shuffle(*players), time=time)


def _books(table: Table) -> Books:
    return Books(table, 2, list(_PREFIXES), lambda _, name: [[_PREFIXES[name] + side for side in "WL"]])


def _shuffle(winner: Column, loser: Column) -> Bools:
    """A coin toss that depends on the two names alone, and would fall the other way had the loser won."""
    first, second = (name.each(lambda cell: zlib.crc32(value_key(cell).encode())) for name in (winner, loser))
    return np.asarray((first < second) ^ ((first + second) % 2 == 1))
