"""Bets on one market in a record with no column that names it. Their results give them away."""

import re
from collections.abc import Callable, Iterator

import numpy as np

from oddsaudit.inputs.betting.bets import Bets, day_numbers
from oddsaudit.inputs.betting.headers import Headers, matching, plain_name
from oddsaudit.inputs.names import name_key, value_key
from oddsaudit.inputs.tables.cells import Cells
from oddsaudit.inputs.values import codes
from oddsaudit.stats.arrays import Floats, Ints

_AFTERWARDS = (
    r".*(scores?|goals|result|outcome|winner|payout|returns?|balance|bankroll|profit|position|finish|won)"
)
_BACKED = r"(pick|selection|runner|horse|bet|team|player|market|question|contract)?(name|title|description)?"
_TEAMS = (r"home(team)?|(team|player)(1|a)", r"(away|visitor)(team)?|(team|player)(2|b)|opponent")
_SEARCHED = 50_000  # rows in which a key must show itself
_DRIFT = 0.04  # of the price, from one fill to the next
_RARE = 200  # records, of which one has a value with so many equal results by chance

type _Key = Callable[[Ints], Ints]
"""The codes of some rows."""


def hidden_keys(headers: Headers, bets: Bets) -> Iterator[tuple[str, Ints]]:
    """What bets plainly share results under, with its name: a column, alone or within a day, a time or a price."""
    every, rows = np.arange(len(bets)), np.flatnonzero(headers.table.kept)[:_SEARCHED]
    time = bets.time
    for name, key in _labels(headers):
        if _is_key(seen := key(rows), bets, rows):
            yield name, key(every)
        elif time is not None and _is_key(codes.combined([seen, day_numbers(time[rows])]), bets, rows):
            yield f"{name} and day", codes.combined([key(every), day_numbers(time)])
        elif matching([name], _BACKED) and (_unanimous(seen, bets, rows) >= 0).any():
            yield name, _unanimous(np.where(headers.table.kept, key(every), -1), bets, every)
    if time is not None and _is_key(_moments(time[rows]), bets, rows):
        yield "time", _moments(time)
    for drift, name in ((_DRIFT, "odds or nearly so, in a row,"), (0.0, "odds, in a row,")):
        if _is_key(_runs(bets.odds[rows], drift), bets, rows):
            yield name, _runs(bets.odds, drift)
            return


def _labels(headers: Headers) -> Iterator[tuple[str, _Key]]:
    def of(*names: str) -> _Key:
        return lambda rows: codes.combined(_codes(headers.table.optional(name), rows) for name in names)

    labels = label_columns(headers)
    yield from ((name, of(name)) for name in labels)
    if all(teams := [matching(labels, pattern) for pattern in _TEAMS]):
        yield f"{teams[0][0]} and {teams[1][0]}", of(teams[0][0], teams[1][0])


def _codes(cells: Cells, rows: Ints) -> Ints:
    if len(cells.values) <= len(rows):
        return Cells(cells.values, cells.codes[rows]).identities()
    return Cells(cells.values[cells.codes[rows]], np.arange(len(rows))).identities()


def _moments(time: Floats) -> Ints:
    return np.unique(time, return_inverse=True, equal_nan=False)[1]


def _runs(odds: Floats, drift: float) -> Ints:
    return np.cumsum(~(np.abs(np.diff(1 / odds, prepend=np.nan)) <= drift))


def _unanimous(key: Ints, bets: Bets, rows: Ints) -> Ints:
    """The key, for just those values whose bets are too many to have had one result by chance."""
    slot, won = key + 1, bets.won[rows]
    chance = np.clip(np.nan_to_num(1 / bets.odds[rows], nan=0.5), 0.01, 0.99)
    sizes, wins = np.bincount(slot), np.bincount(slot, won)
    surprise = np.bincount(slot, -np.log(np.where(won, chance, 1 - chance))) * (1 - 1 / np.maximum(sizes, 1))
    is_one = ((wins == 0) | (wins == sizes)) & (surprise > np.log(_RARE * max(int((sizes > 1).sum()), 1)))
    return np.where(is_one[slot], key, -1)


def label_columns(headers: Headers) -> list[str]:
    """The columns of words or whole numbers that were known before the result, going by their first cells."""
    table = headers.table
    others = {
        name
        for role, group in headers.roles.items()
        if role not in ("pick", "market", "row_id")
        for name in group
    }

    def holds_labels(name: str) -> bool:
        cells = [value_key(cell) for cell in table.sample(name) if cell.strip()]
        told = any(re.search(r"\b(won|lost)\b", cell) for cell in cells)
        return (
            bool(cells)
            and not told
            and not any(re.fullmatch(r"[-+$€£]*\d*[.,]\d+%?|-\d+", cell) for cell in cells)
        )

    single = [
        name for name in table.header if all(part.keys.count(name_key(name)) <= 1 for part in table.parts)
    ]
    return [
        n
        for n in single
        if n not in others and not re.fullmatch(_AFTERWARDS, plain_name(n)) and holds_labels(n)
    ]


def _is_key(key: Ints, bets: Bets, rows: Ints) -> bool:
    """Whether most values that repeat have one result, beyond what their odds would bring about."""
    rows, key = rows[key >= 0], key[key >= 0]
    sizes, wins = np.bincount(key), np.bincount(key, bets.won[rows])
    one_result = ((wins == 0) | (wins == sizes))[sizes > 1]
    return len(one_result) >= 5 and float(one_result.mean()) >= 0.6 and agree(key, bets, rows)


def agree(key: Ints, bets: Bets, rows: Ints) -> bool:
    """Whether the surprises of bets with one value go together, by more than three standard errors."""
    surprise = np.nan_to_num(bets.won[rows] - 1 / bets.odds[rows])
    surprise -= surprise.mean()
    totals, squares = np.bincount(key, surprise), np.bincount(key, surprise**2)
    spread = np.sqrt(2 * max(squares @ squares - (surprise**4).sum(), 0))
    return bool(totals @ totals - squares.sum() > 3 * spread + 1e-9)
