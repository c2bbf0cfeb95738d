"""Finding rows that ask the same question, where the user named no cluster."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from oddsaudit.inputs import limits
from oddsaudit.inputs.checks import shared_luck
from oddsaudit.inputs.names import listed, name_key
from oddsaudit.inputs.parse import codes
from oddsaudit.inputs.parse.parsed import Draft
from oddsaudit.inputs.roles import guess
from oddsaudit.inputs.tables.table import Table
from oddsaudit.markets import Markets
from oddsaudit.stats.arrays import Bools, Ints

_CONTEST = "event|race|match|game|fixture"
_THING = f"(?:win)?(?:question|market|contract|condition|token|{_CONTEST})"
_ID = re.compile(rf"{_THING}(?:id|key|slug|ticker)")
_SUFFIX = "(?:name|title|text)?"
_NAME = re.compile(rf"{_THING}{_SUFFIX}|id|title|slug|ticker")
_NUMBERED = re.compile(rf".*(?:id|key|code|number|no|ref|{_THING}|asset|symbol|name|candidate|runner)")
_RESULT = re.compile(r".*(?:scores?|goals|result|outcome|winner|payout)")
_TEAMS = (("hometeam", "awayteam"), ("home", "away"), ("team1", "team2"))
_MANY = 20  # values; a column with fewer may be of tournaments
_SPREAD = 0.15


def candidates(table: Table) -> list[str]:
    """The columns whose names say that they may identify a question."""
    return [name for name in table.header if _ID.fullmatch(name_key(name)) or _NAME.fullmatch(name_key(name))]


def possible_keys(table: Table, used: Sequence[str]) -> list[str]:
    """The unused columns of text or ids, going by their first cells."""
    passed = set(map(name_key, used))
    for part in table.parts:  # a name that two columns have cannot be read
        passed |= {key for key, count in Counter(part.keys).items() if count > 1}
    return [name for name in table.header if name_key(name) not in passed and _holds_labels(table, name)]


def _holds_labels(table: Table, name: str) -> bool:
    cells = [cell for cell in map(str.strip, table.sample(name)) if cell]
    if not cells or _RESULT.fullmatch(name_key(name)) or all(cell[0] in "[{" for cell in cells):
        return False
    if guess.holds_numbers(table, [name]):
        return bool(_NUMBERED.fullmatch(name_key(name))) or all(re.fullmatch(r"\d{14,}", c) for c in cells)
    return not guess.spells_dates(table, name)


def teams(table: Table) -> tuple[str, ...]:
    """The columns that name the two sides of a match."""
    for pair in _TEAMS:
        if all(part.has(name) for part in table.parts for name in pair) and not guess.holds_numbers(
            table, pair
        ):
            return pair
    return ()


def drop_repeated_matches(draft: Draft) -> None:
    """Rows with the same teams, time and prices. With other prices, they are snapshots of one match."""
    if draft.time is not None and len(draft.prices[0].columns) > 1 and (pair := teams(draft.table)):
        cost = sum(np.nan_to_num(prices.cost[:, 0]) for prices in draft.prices)
        keys = [codes.of_times(draft.time), codes.of_columns(draft.table, pair)]
        codes.drop_repeated_matches(
            draft.table, codes.combined([*keys, np.unique(cost, return_inverse=True)[1]])
        )


def clustered(markets: Markets, table: Table, rows: Ints, identity: Sequence[str] = ()) -> Markets:
    """Cluster by the coarsest key that shows repeated questions, and say so.

    `rows` are the events' rows in the table, and `identity` the columns that tell the events apart.
    """
    named = candidates(table)
    columns = map(table.optional, dict.fromkeys([*named, *table.possible_keys]))
    keys = {column.name: column.categories()[0][rows] for column in columns if column.may_repeat()}
    repeated = {n: key for n, key in keys.items() if n in named and _is_one_question(markets, n, key)}
    lasting = [name for name in identity if not _is_time(table, name)]
    if 0 < len(lasting) < len(identity):
        key = codes.of_columns(table, lasting)[rows]
        repeated |= {listed(lasting): key} if _mostly(key, _one_result(markets, key)) else {}
    if markets.time is not None and markets.labels and (pair := teams(table)):
        day = codes.of_times(markets.time.astype("datetime64[D]"))
        key = codes.combined([day, codes.of_columns(table, pair)[rows]])
        repeated |= {"teams and day": key} if _mostly(key, np.ones(key.max() + 1, dtype=bool)) else {}
    coarsest = min(repeated, key=lambda name: codes.dense(repeated[name]).max(), default=None)
    keys |= repeated
    if name := shared_luck.question_key(markets, keys, coarsest):
        table.notes.append(f"Rows with the same {name} count as one cluster. Name another with --cluster.")
        return replace(markets, cluster=codes.dense(keys[name]))
    if (pairs := _both_sides(markets)) is not None:
        table.notes.append("The rows are the two sides of each contract, and a pair counts as one cluster.")
        return replace(markets, cluster=pairs)
    return markets


def _is_time(table: Table, name: str) -> bool:
    return guess.spells_dates(table, name) or name_key(name) == name_key(guess.column(table, "time") or "")


def _is_one_question(markets: Markets, name: str, key: Ints) -> bool:
    """Whether events that share a value are one question, and not merely of one category."""
    known = key >= 0
    sizes = np.bincount(key[known])
    if not (sizes > 1).any():
        return False
    is_contest = np.count_nonzero(sizes) >= _MANY and re.fullmatch(
        f"(?:{_CONTEST}|question){_SUFFIX}", name_key(name)
    )
    if markets.labels and (is_contest or _ID.fullmatch(name_key(name))):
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
        if (
            np.mean((winner[first] != winner[second]) & (abs(price[first] + price[second] - 1) < _SPREAD))
            >= 0.95
        ):
            pairs = np.empty(size, np.intp)
            pairs[first] = pairs[second] = np.arange(half)
            return pairs
    return None
