"""Finding rows that ask the same question, where the user named no cluster."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs import limits
from oddsaudit.inputs.checks import shared_luck
from oddsaudit.inputs.keywords import names
from oddsaudit.inputs.names import listed, name_key
from oddsaudit.inputs.roles import guess
from oddsaudit.inputs.roles.keys import CONTEST, ID
from oddsaudit.inputs.roles.roles import Roles
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.values import codes
from oddsaudit.markets import Markets
from oddsaudit.stats.arrays import Bools, Ints

_MANY = 20  # values; a column with fewer may be of tournaments
_TOP = 50_000
_SPREAD = 0.15
_NEARLY_ALL = 0.95


def clustered(markets: Markets, table: Table, rows: Ints, roles: Roles) -> Markets:
    """Cluster by the coarsest key that shows repeated questions, and say so.

    `rows` are the events' rows in the table.
    """
    named, options = roles.keys.named, roles.options
    identity = names(
        options, "event" if "event" in options or "forecaster" not in options else "on", table.has
    )
    plain = _promising(markets, table, rows, roles.keys.plain)
    keys, spellings = _coded(table, [*named, *roles.keys.possible, *plain], rows)
    repeated = {n: key for n, key in keys.items() if n in named and _is_one_question(markets, n, key)}
    lasting = [name for name in identity if not _is_time(table, name)]
    if 0 < len(lasting) < len(identity):
        key = codes.of_columns(table, lasting)[rows]
        repeated |= {listed(lasting): key} if _mostly(key, _one_result(markets, key)) else {}
    if markets.time is not None and markets.labels and (pair := roles.keys.teams):
        day = codes.of_times(markets.time.astype("datetime64[D]"))
        key = codes.combined([day, codes.of_columns(table, pair)[rows]])
        repeated |= {"teams and day": key} if _mostly(key, np.ones(key.max() + 1, dtype=bool)) else {}
    coarsest = min(repeated, key=lambda name: codes.dense(repeated[name]).max(), default=None)
    keys |= repeated
    if name := shared_luck.question_key(markets, keys, coarsest, spellings, plain):
        table.notes.append(f"Rows with the same {name} count as one cluster. Name another with --cluster.")
        return replace(markets, cluster=codes.dense(keys[name]))
    if (pairs := _both_sides(markets)) is not None:
        table.notes.append("The rows are the two sides of each contract, and a pair counts as one cluster.")
        return replace(markets, cluster=pairs)
    return markets


def _coded(table: Table, wanted: Sequence[str], rows: Ints) -> tuple[dict[str, Ints], dict[str, list[str]]]:
    """Those of these columns that may repeat: the code of each of these rows, and what the codes spell."""
    table.load(wanted)
    columns = map(table.optional, dict.fromkeys(wanted))
    coded = {column.name: column.categories() for column in columns if column.may_repeat()}
    return {name: each[0][rows] for name, each in coded.items()}, {
        name: each[1] for name, each in coded.items()
    }


def _promising(markets: Markets, table: Table, rows: Ints, plain: Sequence[str]) -> Sequence[str]:
    """Few columns of numbers are keys, so in a large table only those that pass on its first rows are read."""
    if not plain or len(table) <= _TOP:
        return plain
    top = table.start(_TOP)
    try:
        top.load(own := list(filter(top.has, plain)))
    except InputError:  # it was cut inside a quoted cell
        return plain
    events = np.flatnonzero(rows < len(top))
    if len(events) < _TOP // 100:
        return plain
    some, (keys, spellings) = markets.take(events), _coded(top, own, rows[events])
    passed = [
        name for name in keys if shared_luck.question_key(some, {name: keys[name]}, None, spellings, plain)
    ]
    return passed + [name for name in plain if name not in own]


def _is_time(table: Table, name: str) -> bool:
    return guess.spells_dates(table, name) or name_key(name) == name_key(guess.column(table, "time") or "")


def _is_one_question(markets: Markets, name: str, key: Ints) -> bool:
    """Whether events that share a value are one question, and not merely of one category."""
    known = key >= 0
    sizes = np.bincount(key[known])
    if not (sizes > 1).any():
        return False
    is_contest = np.count_nonzero(sizes) >= _MANY and CONTEST.fullmatch(name_key(name))
    if markets.labels and (is_contest or ID.fullmatch(name_key(name))):
        return True
    alike = _one_result(markets, key)
    if (
        markets.kind == "yes_no" and markets.sources
    ):  # the sides of a contract cost what they pay between them
        wins = np.bincount(key[known], markets.winner[known] == 0)
        cost = np.bincount(key[known], markets.sources[0].quoted[::2][known])
        alike |= ((wins == 1) | (2 * wins == sizes)) & (abs(cost - wins) < _SPREAD * wins) & (len(sizes) > 4)
    return _mostly(key, alike)


def _one_result(markets: Markets, key: Ints) -> Bools:
    """For each value of the key, whether its events have the same outcomes and the same winner."""
    known = key >= 0
    result = (markets.winner + (limits.OUTCOMES * markets.fields.sizes))[known]
    last = np.zeros(key.max() + 1, np.intp)
    last[key[known]] = result
    differs = np.bincount(key[known], result != last[key[known]]) > 0
    is_telling = markets.kind != "runners" or markets.winner.any()  # not if each winner is listed first
    return ~differs & is_telling


def _mostly(key: Ints, alike: Bools) -> bool:
    """Whether some values of the key repeat, and most of those are `alike`."""
    shared = np.bincount(key[key >= 0]) > 1
    return bool(shared.any() and alike[shared].mean() >= 0.8)


def _both_sides(markets: Markets) -> Ints | None:
    """Pairs of events, where nearly every one has its opposite in the next row, or in the other half."""
    size, half = len(markets), len(markets) // 2
    if size < 40 or size % 2 or markets.kind != "yes_no" or not markets.sources:
        return None
    price, winner = markets.sources[0].quoted[::2], markets.winner
    for first, second in ((np.s_[::2], np.s_[1::2]), (np.s_[:half], np.s_[half:])):
        opposite = winner[first] != winner[second]
        if (
            opposite.mean() >= _NEARLY_ALL
            and np.mean(opposite & (abs(price[first] + price[second] - 1) < _SPREAD)) >= _NEARLY_ALL
        ):
            pairs = np.empty(size, np.intp)
            pairs[first] = pairs[second] = np.arange(half)
            return pairs
    return None
