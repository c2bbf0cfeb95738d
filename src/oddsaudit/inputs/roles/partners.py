"""The columns on which two tables probably match. It is only ever a suggestion, for a form."""

from oddsaudit.inputs.names import fold, name_key
from oddsaudit.inputs.roles import guess
from oddsaudit.inputs.tables.header import kind_of
from oddsaudit.inputs.tables.table import Table

_MOST = 30  # columns of each table
_FEW = 3  # different values, as of a result
_SHARED = 0.3


def likely_keys(table: Table, other: Table) -> list[tuple[str, str]]:
    """Pairs of columns: one id if there is one, and otherwise the date and the names that both tables have."""
    dates = [[name for name in each.header if guess.spells_dates(each, name)] for each in (table, other)]
    left, right = _values(table, dates[0]), _values(other, dates[1])
    scores = {(a, b): _likeness(a, b, left[a], right[b]) for a in left for b in right}
    pairs: list[tuple[str, str]] = []
    for a, b in sorted(scores, key=lambda pair: -scores[pair]):
        if scores[a, b] >= _SHARED and not any(a == x or b == y for x, y in pairs):
            pairs.append((a, b))
    if ids := [
        (a, b) for a, b in pairs if len(right[b]) == len(other) and len(left[a] & right[b]) > len(other) / 2
    ]:
        return ids[:1]
    pairs = sorted(
        (pair for pair in pairs if len(right[pair[1]]) > _FEW), key=lambda pair: table.header.index(pair[0])
    )
    alike = [(a, b) for a in dates[0] for b in dates[1] if name_key(a) == name_key(b)]
    return (alike or list(zip(*dates, strict=False)))[:1] + pairs


def _values(table: Table, dates: list[str]) -> dict[str, set[str]]:
    """The different values in each column of words or whole numbers."""
    kinds = {
        name: set(map(kind_of, table.sample(name))) - {None} for name in table.header if name not in dates
    }
    names = [
        name
        for name, found in kinds.items()
        if "word" in found or (found == {"whole"} and "id" in name_key(name))
    ]
    table.load(names[:_MOST])
    return {name: set(map(fold, table.optional(name).categories()[1])) for name in names[:_MOST]}


def _likeness(one: str, other: str, values: set[str], others: set[str]) -> float:
    """Home and away teams have the same values, so the columns' names count too."""
    short, long = sorted(map(name_key, (one, other)), key=len)
    named = short == long or (len(short) > 2 and short in long)
    return len(values & others) / max(min(len(values), len(others)), 1) + 0.5 * named
