"""Bets that may win and lose together: the fills of one market, and the markets of one match."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from oddsaudit.inputs.betting.bets import Bets
from oddsaudit.inputs.betting.headers import Headers, matching
from oddsaudit.inputs.betting.hidden_keys import agree, hidden_keys, label_columns
from oddsaudit.inputs.keywords import names
from oddsaudit.inputs.names import listed, name_key, value_key
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.values import codes
from oddsaudit.inputs.values.dates import DAY
from oddsaudit.options.table import Options
from oddsaudit.stats.arrays import Bools, Floats, Ints

_ID = "(id|key|slug|ticker)"
_EVENT = rf"cluster|(match|fixture|game|event)({_ID}|name|title)?|race{_ID}"
_MARKET = rf"(market|question|contract|condition|token|asset){_ID}|ticker|slug"
_EITHER = r"(market|question|contract|race)(name|title)?|title"  # or a category, such as "Moneyline"
_CATEGORY = re.compile(
    r"money ?line|ml\b|spread|total|over|under|o/u|handicap|1x2|match (odds|result|winner)|^win(ner)?$|^place$|btts"
    r"|both teams|props?\b|correct score|outright|future|parlay|double chance|draw no bet"
)
_MANY = 20  # values
_MONTH = 30 * DAY


def naming_columns(table: Table) -> list[str]:
    """The columns whose headers say that they may name a match or a market."""
    return matching(table.header, f"{_EVENT}|{_MARKET}|{_EITHER}")


def columns_to_search(headers: Headers) -> list[str]:
    """What `with_related` will read, so that the files are gone through once."""
    table = headers.table
    return naming_columns(table) + (
        [] if matching(table.header, f"{_EVENT}|{_MARKET}") else label_columns(headers)
    )


def with_related(bets: Bets, headers: Headers, keys: Mapping[str, Ints], options: Options) -> Bets:
    """Set `cluster`, and `market` for commission. `keys` are the codes of the `naming_columns`."""
    table, given = headers.table, names(options, "cluster", headers.table.has)
    vouched = [name_key(name) for name in given] == ["none"] and not table.has("none")
    named = {name: key for name, key in keys.items() if _names_one_thing(table, name, key, bets)}
    markets = [key for name, key in named.items() if matching([name], _MARKET)][:1]
    if given and not vouched:
        cluster = codes.of_columns(table, given, "cluster")
        named, markets = {listed(given): cluster}, markets or [cluster, *keys.values()]
    else:
        if not markets and named and _may_pay_commission(headers, options):
            markets = [_meetings(codes.combined(keys.values()), bets.time)]
        named = {} if vouched else named or dict(hidden_keys(headers, bets))
        named = {name: key for name, key in named.items() if _is_shared(key, table.kept)}
        if named:
            table.notes.append(
                f"Bets with the same {' or '.join(named)} may win and lose together, so they count as one piece of "
                "evidence. Name another column with --cluster."
            )
    return replace(
        bets,
        cluster=linked(list(named.values())) if named else None,
        market=codes.dense(codes.combined(markets))
        if markets and _may_pay_commission(headers, options)
        else None,
    )


def _may_pay_commission(headers: Headers, options: Options) -> bool:
    return "fee" in options or "commission" in headers


def linked(keys: Sequence[Ints], rows: Sequence[Ints] | None = None, size: int | None = None) -> Ints:
    """One code for the rows that any key joins, directly or through others. A key may be for some `rows` only.

    >>> linked([np.array([0, 0, 1, -1]), np.array([-1, 5, 5, -1])]).tolist()
    [0, 0, 0, 1]
    """
    if rows is None and len(keys) == 1:
        return codes.dense(keys[0])
    label = np.arange(len(keys[0]) if size is None else size)
    links = [(at[key >= 0], key[key >= 0]) for key, at in zip(keys, rows or [label] * len(keys), strict=True)]
    while True:
        before, label = label, label.copy()
        for at, key in links:
            least = np.full(key.max(initial=0) + 1, len(label))
            np.minimum.at(least, key, label[at])
            np.minimum.at(label, label[at], least[key])
            label = label[label]
        if (label == before).all():
            return codes.dense(label)


def _meetings(name: Ints, time: Floats | None) -> Ints:
    """A name that comes back after a month without a bet is another match, as the same teams meet again."""
    if time is None:
        return name
    order = np.lexsort((time, name))
    is_new = (np.diff(name[order], prepend=-2) != 0) | (np.diff(time[order], prepend=0) > _MONTH)
    meeting = np.empty_like(name)
    meeting[order] = np.cumsum(is_new)
    return np.where(name < 0, -1, meeting)


def _is_shared(key: Ints, kept: Bools) -> bool:
    return bool(np.bincount((key + 1) * kept)[1:].max(initial=0) > 1)


def _names_one_thing(table: Table, name: str, key: Ints, bets: Bets) -> bool:
    if not matching([name], _EITHER):
        return True
    rows = np.flatnonzero(table.kept & (key >= 0))
    values, cells = int(np.count_nonzero(np.bincount(key[rows]))), table.sample(name)
    kinds = sum(len(cell) < 25 and bool(_CATEGORY.search(value_key(cell))) for cell in cells)
    if 2 * kinds <= len(cells) and (values >= _MANY or len(rows) <= 10 * values):
        return True
    return values >= 4 and agree(key[rows], bets, rows)
