"""Codes for the values of a column that may hold a million different ids."""

import numpy as np

from oddsaudit.inputs.tables.table import Column
from oddsaudit.stats.arrays import Ints

_MANY = 10_000


def identities(column: Column) -> Ints:
    """As `Column.categories`, but numbers are compared as such, with no Python object for each."""
    if len(column.values) < _MANY or column.values.dtype.kind not in "Tfiu":
        return column.categories()[0]
    try:
        numbers = column.values.astype(np.int64) if column.is_text else column.values
    except ValueError, OverflowError:
        return column.categories()[0]
    order = np.argsort(numbers, kind="stable")  # quick on ids that rise
    ordered, codes = numbers[order], np.empty(len(numbers), np.intp)
    codes[order] = np.append(0, np.cumsum(ordered[1:] != ordered[:-1]))
    codes[np.isnan(numbers)] = -1
    return codes[column.codes]


def may_repeat(column: Column) -> bool:
    if not (column.is_text and column.text(0).isdigit()):
        return column.may_repeat()
    codes = identities(column)
    return bool((np.bincount(codes[codes >= 0]) > 1).any())
