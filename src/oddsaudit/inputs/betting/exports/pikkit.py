"""Pikkit's transactions: a row for each slip."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain, repeat
from typing import Any

import numpy as np

from oddsaudit.inputs.betting.bets import Bets, day_numbers, where
from oddsaudit.inputs.betting.exports import texts
from oddsaudit.inputs.betting.exports.export import Export, has
from oddsaudit.inputs.betting.plain import asked_columns, read_plain
from oddsaudit.inputs.betting.related import linked
from oddsaudit.inputs.betting.results import Ended
from oddsaudit.inputs.tables.collector import Collector
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.values import codes
from oddsaudit.inputs.values.dates import read_seconds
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
    "side": [],
}
_ALSO_READ = ("time_settled_iso", "sportsbook", "type", "sports", "leagues")
_JOIN = " | "  # between legs
_NIGHT = 10 * 3600  # an American evening's games are settled by 10:00 UTC


def _read(table: Table, options: Options) -> Bets:
    table.load([*chain(*_COLUMNS.values()), *_ALSO_READ, *asked_columns(table, options)])
    asked, words = {"odds_format": "decimal", **options}, {"placed": Ended.OPEN}
    jobs: list[Callable[[], Any]] = [
        partial(read_plain, table, asked, _COLUMNS, words=words, trusted=True),
        partial(_games, table.fork()),
    ]

    found = table.side_by_side(jobs)
    bets: Bets = found[0]
    games, slips = found[1]
    # A profitable cash-out shows its return in place of the odds taken, which were longer.
    hidden = bets.cashed & (bets.profit > 0)
    if hidden.any() and (others := table.kept & ~hidden).any():
        usual = np.median(bets.odds[others])
        odds, paying = (np.where(hidden, np.maximum(each, usual), each) for each in (bets.odds, bets.paying))
        closing = bets.closing and replace(bets.closing, chance=np.where(hidden, np.nan, bets.closing.chance))
        bets = replace(bets, odds=odds, paying=paying, closing=closing)
    games = where(~table.kept.take(slips), -1, games)
    is_singles = np.array_equal(slips, np.arange(len(table)))
    return replace(bets, cluster=linked([games]) if is_singles else linked([games], [slips], len(table)))


def _games(table: Table) -> tuple[Ints, Ints]:
    """Each leg's game and row. Its description ends with the home team, spelt as its book likes."""
    info = table.optional("bet_info")
    collector, counts = Collector(), []
    for slips in info.batches():
        counts.append(np.fromiter(map(str.count, slips, repeat(_JOIN)), np.intp) + 1)
        collector.add(list(chain.from_iterable(map(str.split, slips, repeat(_JOIN)))))
    legs, count = collector.finish(), np.concatenate(counts)
    text = legs.value_keys()
    length = np.strings.str_len(text)
    is_game = texts.find(text, " @ ", " at ", " v ", " vs ", " v. ", " vs. ") < length
    home = np.where(
        length > 0, texts.numbered(np.where(is_game, texts.after_last(text, " "), text)), -1
    ).take(legs.codes)
    sizes = count.take(info.codes)
    rows = np.repeat(np.arange(len(table)), sizes)
    places = np.arange(len(rows)) + (np.cumsum(count).take(info.codes) - np.cumsum(sizes)).take(rows)
    settled = read_seconds(table.optional("time_settled_iso"))
    day = day_numbers(where(np.isinf(settled), np.nan, settled) - _NIGHT) + 1
    return codes.combined([home.take(places), day.take(rows)]), rows


EXPORT = Export(
    "Pikkit", has("bet_id", "sportsbook", "status", "odds", "amount", "profit", "time_placed_iso"), _read
)
