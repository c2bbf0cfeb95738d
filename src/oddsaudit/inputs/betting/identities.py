"""Codes for the values of a column that may hold a million different ids."""

import numpy as np

from oddsaudit.inputs.tables.table import Column
from oddsaudit.stats.arrays import Ints

_MANY = 10_000


def identities(column: Column) -> Ints:
    """As `Column.categories`, but whole numbers are compared as such, with no Python object for each."""
    if not column.is_text or len(column.values) < _MANY:
        return column.categories()[0]
    try:
        numbers = column.values.astype(np.int64)
    except ValueError, OverflowError:
        return column.categories()[0]
    order = np.argsort(numbers, kind="stable")  # quick on ids that rise
    codes = np.empty(len(numbers), np.intp)
    codes[order] = np.cumsum(np.diff(numbers[order], prepend=numbers[order[0]]) != 0)
    return codes[column.codes]


def may_repeat(column: Column) -> bool:
    if column.is_text and not column.text(0).isdigit():
        return column.may_repeat()
    codes = identities(column)
    return bool((np.bincount(codes[codes >= 0]) > 1).any())
