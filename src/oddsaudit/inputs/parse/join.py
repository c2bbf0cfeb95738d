"""Matching the rows of a second table, such as a model's forecasts. A match is exact or it is none."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.names import fold, listed, shown
from oddsaudit.inputs.parse import zones
from oddsaudit.inputs.parse.prices import read_prices
from oddsaudit.inputs.parse.unmatched import Key, find_unmatched
from oddsaudit.inputs.parsed import Parsed, Prices
from oddsaudit.inputs.roles import guess
from oddsaudit.inputs.roles.roles import Join
from oddsaudit.inputs.tables.table import Column, Table
from oddsaudit.inputs.values import codes, dates
from oddsaudit.provenance import Joined, Unmatched
from oddsaudit.stats.arrays import Ints


class NoMatchError(InputError):
    """No row found a partner. `unmatched` are the names that may be why."""

    def __init__(self, message: str, unmatched: tuple[Unmatched, ...] = ()) -> None:
        super().__init__(message, option="on")
        self.unmatched = unmatched


@dataclass(frozen=True, eq=False)
class Match:
    other: Table
    """The second table, without the rows that matched nothing."""
    partner: Ints
    """For each row of the first, its row there, or -1."""
    joined: Joined
    unmatched: tuple[Unmatched, ...]


def with_joined(parsed: Parsed, join: Join, styles: Mapping[str, str | None], found: Match) -> Parsed:
    """With the sources of the second table as models, on the rows of the first."""
    models = (
        _aligned(read_prices(found.other, spec, styles[spec.name]), found.partner) for spec in join.sources
    )
    return replace(parsed, prices=(*parsed.prices, *models), joined=found.joined, unmatched=found.unmatched)


def match(table: Table, join: Join) -> Match:
    other, on, size = join.table.fork(), join.on, len(table)
    other.load([right for _, right in on] + [name for spec in join.sources for name in spec.every_column])
    keys, shift = _keys(table, other, join)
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

    unmatched = find_unmatched(keys, table, partner)
    missed = [f"{shown(name.value)} (nearest: {listed(name.nearest) or 'none'})" for name in unmatched]
    more = " and more" * (len(missed) > 3)
    advice = f" It lacks {', '.join(missed[:3])}{more}. Pair names in a file for --aliases." * bool(missed)
    matched = np.count_nonzero(partner >= 0)
    if not matched:
        raise NoMatchError(
            f"No row of {other.name} matches on {listed(map('='.join, on))}.{advice}", unmatched
        )
    moved = f" Its times were moved by {shift:+g} hours, which matches best." * bool(
        shift and join.shift is None
    )
    table.notes.append(
        f"Matched {matched:,} of {np.count_nonzero(table.kept):,} rows to {other.name}, leaving "
        f"{np.count_nonzero(~other.kept):,} of its {len(other):,} unused.{moved}{advice}"
    )
    rows = int(np.count_nonzero(table.kept))
    joined = Joined(other.name, rows, int(matched), int(np.count_nonzero(~other.kept)), shift)
    return Match(other, partner, joined, unmatched)


def _aligned(prices: Prices, partner: Ints) -> Prices:
    moved = prices.moved(lambda values: np.where(partner[:, None] >= 0, values[partner], np.nan))
    return replace(moved, role="model")


def _keys(table: Table, other: Table, join: Join) -> tuple[list[Key], float]:
    """The columns to match, and the hours that were added to the second table's times."""
    keys, clocks = list[Key](), dict[str, zones.Clocks]()
    for left, right in join.on:
        columns = table.column(left, "on"), other.column(right, "on")
        if guess.spells_dates(table, left) or guess.spells_dates(other, right):
            clocks[left] = zones.Clocks(*map(dates.times, columns))
        else:
            keys.append(_named_key(columns, join.aliases))
    shift = join.shift or 0
    if join.shift is not None and not (clocks and abs(shift) <= 24 * 366):
        raise InputError("--shift takes hours, and needs a date among the columns of --on.", option="shift")
    if join.shift is None and clocks:
        rest = (
            codes.combined(key.codes for key in keys) if keys else np.zeros(len(table) + len(other), np.intp)
        )
        own = np.where(table.kept, rest[: len(table)], -1)
        shift = zones.best_shift(next(iter(clocks.values())), own, rest[len(table) :], other.name)
    for name, each in clocks.items():
        keys.append(Key(name, codes.of_times(np.concatenate(each.compared(shift, each.has_times)))))
    return keys, shift


def _named_key(columns: tuple[Column, Column], aliases: Mapping[str, str]) -> Key:
    numbers: dict[str, int] = {}
    spellings: dict[int, str] = {}
    shared = []
    for column in columns:
        own, names = column.categories()
        meanings = (aliases.get(key, key) for key in map(fold, names))
        recoded = [numbers.setdefault(meaning, len(numbers)) for meaning in meanings]
        spellings.update(zip(recoded, names, strict=True))
        shared.append(np.array([*recoded, -1], dtype=np.intp)[own])
    return Key(columns[0].name, np.concatenate(shared), [spellings[code] for code in range(len(numbers))])
