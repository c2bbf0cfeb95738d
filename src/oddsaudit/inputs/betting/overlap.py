"""Exports that overlap: each bet counts once."""

import re
from collections.abc import Sequence

import numpy as np

from oddsaudit.inputs.betting.headers import Headers
from oddsaudit.inputs.betting.related import naming_columns
from oddsaudit.inputs.tables.table import Column, Table
from oddsaudit.inputs.values import codes
from oddsaudit.inputs.values.numbers import parse_number
from oddsaudit.stats.arrays import Bools, Floats, Ints

_REASON = "the same bet again"
_NUMBER = re.compile(r"[-+$£€]{0,2}(\d+[.,]\d+|\d{1,9})")


def drop_repeated_bets(headers: Headers, time: Floats | None, ended: Ints, legs: Bools | None) -> None:
    """By the bet's id where there is one, and otherwise by all that describes it."""
    table, ids = headers.table, headers.get("bet_id")
    if len(table.parts) == 1 and not headers.ids_repeat:
        return
    ids = ids or headers.get("row_id")
    labels = [*map(table.optional, naming_columns(table)), *headers.all("pick", "market")]
    labels = [column for column in labels if all(part.has(column.name) for part in table.parts)]
    described = [*headers.all("odds", "stake", "side", "kind", "bookmaker"), *labels]
    numbered = np.zeros(len(table), dtype=bool)
    if ids is not None:
        key = _key([ids, *described], time)
        numbered = ids.identities() >= 0
        once = numbered & ("bet_id" in headers) & ~(np.False_ if legs is None else legs)
        again, last = _repeats(table, np.where(numbered, key, -1), once)
        if (
            not again.any() or np.mean(ended[again] == ended[last[again]]) >= 0.8
        ):  # or else each file counts from 1
            table.drop(again, _REASON)
    if time is not None or any(
        2 * (column.identities().max() + 1) > len(table) / len(table.parts) for column in labels
    ):
        drop_repeated_rows(table, described, time, ~numbered, ended - ended.min())


def drop_repeated_rows(
    table: Table, columns: Sequence[Column], time: Floats | None, rows: Bools, *keys: Ints
) -> None:
    """Rows with no id. Equal rows within a file are separate fills, so only another file can repeat them."""
    if len(table.parts) == 1 or not rows.any():
        return
    again, last = _repeats(table, np.where(rows, _key(columns, time, *keys), -1), np.zeros_like(rows))
    if time is not None:
        part = table.part_of
        for earlier, later in np.unique([part[again], part[last[again]]], axis=1).T.tolist():
            mine, theirs = (table.kept & ~np.isnan(time) & (part == each) for each in (earlier, later))
            if mine.any() and theirs.any() and not _covers(time, mine, theirs, again, last):
                again &= ~((part == earlier) & (part[last] == later))
    table.drop(again, _REASON)


def _covers(time: Floats, mine: Bools, theirs: Bools, again: Bools, last: Ints) -> bool:
    """Whether one file holds nearly all of the other's rows from the days that they share, as chance would not."""
    inside = (time > max(time[mine].min(), time[theirs].min())) & (
        time < min(time[mine].max(), time[theirs].max())
    )
    matched = again.copy()
    matched[last[again]] = True
    return any(matched[inside & rows].sum() >= 0.9 * (inside & rows).sum() for rows in (mine, theirs))


def _repeats(table: Table, key: Ints, once: Bools) -> tuple[Bools, Ints]:
    """The rows that a later one repeats, and that row. The n-th of a file's equal rows pairs with another's n-th."""
    key = np.where(table.kept, key, -1)
    in_file = codes.combined([key, table.part_of])
    order = np.argsort(in_file, kind="stable")
    rank = np.empty(len(key), np.intp)
    rank[order] = np.arange(len(key)) - np.searchsorted(in_file[order], in_file[order])
    same = codes.dense(codes.combined([key, np.where(once, 0, rank)]))
    last = codes.last_of_each(same)[same]
    return last != np.arange(len(key)), last


def _key(columns: Sequence[Column], time: Floats | None, *others: Ints) -> Ints:
    keys = [*map(_values, columns), *others]
    if time is not None:
        keys.append(np.unique(time // 60, return_inverse=True)[1])  # a spreadsheet drops the seconds
    return codes.combined(keys)


def _values(column: Column) -> Ints:
    """Equal for 2.0 and £2.00, as a spreadsheet may have saved one of the files again."""
    if column.is_packed and not _NUMBER.fullmatch(column.text(0).strip() or "0"):
        return column.identities() + 1
    found, names = column.categories()
    seen: dict[object, int] = {}
    spellings = (parse_number(name.replace(",", ".")) if _NUMBER.fullmatch(name) else name for name in names)
    return np.array([*(seen.setdefault(each, len(seen) + 1) for each in spellings), 0], np.intp)[found]
