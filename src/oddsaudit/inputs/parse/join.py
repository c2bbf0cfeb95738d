"""Matching the rows of a second table, such as a model's forecasts. A match is exact or it is none."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.names import fold, listed, nearest, shown
from oddsaudit.inputs.parse.prices import read_prices
from oddsaudit.inputs.parsed import Parsed, Prices
from oddsaudit.inputs.roles import guess
from oddsaudit.inputs.roles.roles import Join
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.values import codes, dates
from oddsaudit.markets import Unmatched
from oddsaudit.stats.arrays import Ints

_REPORTED = 200  # names that did not match
_COMPARED = 2_000  # spellings that they are compared with


@dataclass(frozen=True, eq=False)
class _Key:
    """A pair of columns in shared codes: the first table's rows, then the second's."""

    column: str
    codes: Ints
    names: Sequence[str] = ()


def with_joined(parsed: Parsed, join: Join, styles: Mapping[str, str | None]) -> Parsed:
    """With the sources of the second table as models, on the rows of the first."""
    other = join.table.fork()
    other.load([right for _, right in join.on] + [name for spec in join.sources for name in spec.columns])
    partner, unmatched = _match(parsed.table, other, join.on, join.aliases)
    models = (_aligned(read_prices(other, spec, styles[spec.name]), partner) for spec in join.sources)
    return replace(parsed, prices=(*parsed.prices, *models), unmatched=unmatched)


def _match(
    table: Table, other: Table, on: Sequence[tuple[str, str]], aliases: Mapping[str, str]
) -> tuple[Ints, tuple[Unmatched, ...]]:
    """For each row, the row of `other` with the same keys, or -1. The rest of `other` is left out."""
    size = len(table)
    keys = [_key(table, other, left, right, aliases) for left, right in on]
    both = codes.combined(key.codes for key in keys)
    left, right = np.where(table.kept, both[:size], -1), both[size:]
    other.kept[:] = np.isin(right, left[left >= 0])
    leader = codes.leaders(right, other)
    if (row := other.first(leader != np.arange(len(other)))) is not None:
        raise InputError(
            f"{other.where(row)} has the same {listed(name for _, name in on)} as {other.where(leader[row])}. "
            "Remove one, or add the column that tells them apart to --on.",
            option="on",
        )
    row_of = np.full(both.max() + 2, -1)
    row_of[right[other.kept]] = np.flatnonzero(other.kept)
    partner: Ints = row_of[left]

    unmatched = _unmatched(keys, table, partner)
    missed = [f"{shown(name.value)} (nearest: {listed(name.nearest) or 'none'})" for name in unmatched]
    more = " and more" * (len(missed) > 3)
    advice = f" It lacks {', '.join(missed[:3])}{more}. Pair names in a file for --aliases." * bool(missed)
    matched = np.count_nonzero(partner >= 0)
    if not matched:
        raise InputError(
            f"No row of {other.name} matches on {listed(map('='.join, on))}.{advice}", option="on"
        )
    table.notes.append(
        f"Matched {matched:,} of {np.count_nonzero(table.kept):,} rows to {other.name}, leaving "
        f"{np.count_nonzero(~other.kept):,} of its {len(other):,} unused.{advice}"
    )
    return partner, unmatched


def _aligned(prices: Prices, partner: Ints) -> Prices:
    return replace(prices, cost=np.where(partner[:, None] >= 0, prices.cost[partner], np.nan), role="model")


def _key(table: Table, other: Table, left: str, right: str, aliases: Mapping[str, str]) -> _Key:
    columns = table.column(left, "on"), other.column(right, "on")
    if guess.spells_dates(table, left) or guess.spells_dates(other, right):
        moments = [dates.times(column) for column in columns]
        by_day = any((each == each.astype("datetime64[D]"))[~np.isnat(each)].all() for each in moments)
        return _Key(
            left, codes.of_times(np.concatenate(moments).astype(f"datetime64[{'D' if by_day else 's'}]"))
        )
    numbers: dict[str, int] = {}
    spellings: dict[int, str] = {}
    shared = []
    for column in columns:
        own, names = column.categories()
        meanings = (aliases.get(key, key) for key in map(fold, names))
        recoded = [numbers.setdefault(meaning, len(numbers)) for meaning in meanings]
        spellings.update(zip(recoded, names, strict=True))
        shared.append(np.array([*recoded, -1], dtype=np.intp)[own])
    return _Key(left, np.concatenate(shared), [spellings[code] for code in range(len(numbers))])


def _unmatched(keys: Sequence[_Key], table: Table, partner: Ints) -> tuple[Unmatched, ...]:
    """Names that only the first table has, those with the best evidence for an alias first."""
    size = len(table)
    counts: Counter[tuple[str, str]] = Counter()
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    spare: dict[str, None] = {}
    for key in keys:
        if not key.names:
            continue
        left, right = key.codes[:size], key.codes[size:]
        absent = table.kept & (partner < 0) & (left >= 0) & ~np.isin(left, right)
        strange = (right >= 0) & ~np.isin(right, left)
        rows = np.bincount(left[absent])
        for code in np.argsort(-rows, kind="stable")[: min(_COMPARED, np.count_nonzero(rows))].tolist():
            counts[key.column, key.names[code]] = int(rows[code])
        spare |= dict.fromkeys(key.names[code] for code in np.unique(right[strange])[:_COMPARED].tolist())
        others = [each.codes for each in keys if each is not key]
        if len(others) > 1:  # rows that agree on all else, such as the date and the opponent, show the alias
            rest = codes.combined(others)
            seen = np.full(rest.max() + 2, -1)
            seen[rest[size:][strange]] = right[strange]
            seen[-1] = -1
            voters = absent & (seen[rest[:size]] >= 0)
            for (one, other), times in Counter(
                zip(left[voters], seen[rest[:size]][voters], strict=True)
            ).items():
                votes[key.names[one]][key.names[other]] += times
    names: Counter[str] = Counter()
    column_of: dict[str, str] = {}
    for (column, name), times in counts.items():
        names[name] += times
        column_of.setdefault(name, column)
    ranked = sorted(names, key=lambda name: (-votes[name].total(), -names[name], name))[:_REPORTED]
    return tuple(
        Unmatched(
            column_of[name],
            name,
            names[name],
            tuple([near for near, _ in votes[name].most_common(2)] or nearest(name, spare, 2)),
        )
        for name in ranked
    )
