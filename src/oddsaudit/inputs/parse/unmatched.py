"""The names that kept rows of a join apart, each with its likeliest partners."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from oddsaudit.inputs.names import nearest, value_key
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.values import codes
from oddsaudit.provenance import Unmatched
from oddsaudit.stats.arrays import Ints

_REPORTED = 200  # names that did not match
_COMPARED = 2_000  # spellings that they are compared with
_SHORTLIST = 4


@dataclass(frozen=True, eq=False)
class Key:
    """A pair of columns in shared codes: the first table's rows, then the second's."""

    column: str
    codes: Ints
    names: Sequence[str] = ()


def find_unmatched(keys: Sequence[Key], table: Table, partner: Ints) -> tuple[Unmatched, ...]:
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
    spellings = _Spellings(spare)
    return tuple(
        Unmatched(
            column_of[name],
            name,
            names[name],
            tuple([near for near, _ in votes[name].most_common(2)] or spellings.nearest(name)),
        )
        for name in ranked
    )


class _Spellings:
    """Comparing two long names letter by letter is slow, so only those that share most triples of letters are."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = list(names)
        triples = list(map(_triples, self._names))
        self._sizes = np.array(list(map(len, triples)))
        holders: defaultdict[str, list[int]] = defaultdict(list)
        for at, own in enumerate(triples):
            for triple in own:
                holders[triple].append(at)
        self._holders = {triple: np.array(places) for triple, places in holders.items()}

    def nearest(self, name: str) -> list[str]:
        own = _triples(name)
        if not (places := [self._holders[triple] for triple in own & self._holders.keys()]):
            return []
        likeness = np.bincount(np.concatenate(places), minlength=len(self._names)) / (self._sizes + len(own))
        return nearest(name, (self._names[at] for at in np.argsort(-likeness, kind="stable")[:_SHORTLIST]), 2)


def _triples(name: str) -> set[str]:
    text = f"  {value_key(name[:200])} "
    return {text[at : at + 3] for at in range(len(text) - 2)}
