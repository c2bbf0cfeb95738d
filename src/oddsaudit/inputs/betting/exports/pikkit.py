"""Pikkit's transactions: a row for each slip."""

import re
from dataclasses import replace
from itertools import chain

import numpy as np

from oddsaudit.inputs.betting.bets import Bets
from oddsaudit.inputs.betting.exports.export import Export, has
from oddsaudit.inputs.betting.plain import read_plain
from oddsaudit.inputs.betting.related import linked
from oddsaudit.inputs.betting.results import Ended
from oddsaudit.inputs.names import value_key
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.values import codes
from oddsaudit.inputs.values.dates import DAY, read_seconds
from oddsaudit.options.table import Options
from oddsaudit.stats.arrays import Ints

_COLUMNS = {
    "odds": ["odds"],
    "stake": ["amount"],
    "result": ["status"],
    "profit": ["profit"],
    "closing": ["closing_line"],
    "time": ["time_placed_iso"],
    "bet_id": ["bet_id"],
    "pick": ["bet_info"],
    "line": [],
}
_ALSO_READ = ("time_settled_iso", "sportsbook", "type", "sports", "leagues")
_NIGHT = 10 * 3600  # an American evening's games are settled by 10:00 UTC
_HOME = re.compile(r" (?:@|at|vs?\.?) .*?(\S+)$")


def _read(table: Table, options: Options) -> Bets:
    table.load([*chain(*_COLUMNS.values()), *_ALSO_READ])
    bets = read_plain(
        table, {"odds_format": "decimal", **options}, _COLUMNS, words={"placed": Ended.OPEN}, trusted=True
    )
    # A profitable cash-out shows its return in place of the odds taken, which were longer.
    hidden = bets.cashed & (bets.profit > 0)
    if hidden.any() and (others := table.kept & ~hidden).any():
        usual = np.median(bets.odds[others])
        odds, paying = (np.where(hidden, np.maximum(each, usual), each) for each in (bets.odds, bets.paying))
        closing = bets.closing and replace(bets.closing, chance=np.where(hidden, np.nan, bets.closing.chance))
        bets = replace(bets, odds=odds, paying=paying, closing=closing)
    return replace(bets, cluster=_games(table))


def _games(table: Table) -> Ints:
    """Slips with a leg on one game. The description of a leg ends with the home team, spelt as its book likes."""
    info = table.optional("bet_info")
    seen: dict[str, int] = {}
    legs = [
        [
            seen.setdefault(home[1] if (home := _HOME.search(leg)) else leg, len(seen))
            for leg in text.split(" | ")
            if leg
        ]
        for text in map(value_key, info.texts())
    ]
    slips = [legs[code] for code in info.codes.tolist()]
    rows = np.repeat(np.arange(len(slips)), list(map(len, slips)))
    if not len(rows):
        return np.arange(len(slips))
    day = np.unique((read_seconds(table.optional("time_settled_iso")) - _NIGHT) // DAY, return_inverse=True)[
        1
    ]
    game = codes.combined([np.array([leg for slip in slips for leg in slip], np.intp), day[rows]])
    return linked([np.where(table.kept[rows], game, -1)], [rows], len(slips))


EXPORT = Export(
    "Pikkit", has("bet_id", "sportsbook", "status", "odds", "amount", "profit", "time_placed_iso"), _read
)
