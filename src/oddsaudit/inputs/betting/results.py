"""How each bet ended."""

import re
from collections.abc import Mapping
from dataclasses import replace
from enum import IntEnum

import numpy as np

from oddsaudit.inputs.keywords import names
from oddsaudit.inputs.names import name_key
from oddsaudit.inputs.tables.table import Column
from oddsaudit.inputs.values import outcomes
from oddsaudit.options.table import Options
from oddsaudit.stats.arrays import Bools, Ints


class Ended(IntEnum):
    """The first four are the codes of a yes/no result."""

    WON = outcomes.YES
    LOST = outcomes.NO
    OPEN = outcomes.NO_RESULT
    VOID = outcomes.VOID
    HALF_WON = 2
    HALF_LOST = 3
    CASHED_OUT = 4
    PLACED = 5
    """An each-way bet won its place part alone."""
    PART_PAID = 6
    """A dead heat, or a win with a deduction: only the file can say what it paid."""


_WORDS = {
    r"settled(won|win)|[✓✔✅]": Ended.WON,
    r"settledlos[est]|unplaced|[✗✘❌]": Ended.LOST,
    r"settled(push|void)|pushed|voided|tie|nonrunner|n/?r|noaction": Ended.VOID,
    r"hw|(half|1[/\u2044]2)w(on|in)|w(on|in)half": Ended.HALF_WON,
    r"hl|(half|1[/\u2044]2)los[est]|los[est]half": Ended.HALF_LOST,
    r"(settled)?(cash(ed)?out|cashed|sold)": Ended.CASHED_OUT,
    r"placed?": Ended.PLACED,
    r"(w(on|in))?\(?(deadheat|dh|rule4|r4)\)?|part(ial|ly)?(w(on|in)|los[est])?": Ended.PART_PAID,
}
_OTHER = -9


def endings(column: Column, options: Options, own_words: Mapping[str, Ended]) -> Ints:
    """Each row's `Ended`. `own_words` are patterns for what one layout writes."""
    labels = names(options, "labels")
    labelled = set(map(name_key, (*labels, *column.table.void)))
    words = [*own_words.items(), *_WORDS.items()]

    def ending(cell: str) -> int:
        key = name_key(cell)
        fitting = (end for pattern, end in words if key not in labelled and re.fullmatch(pattern, key))
        return next(fitting, _OTHER)

    special = column.each(ending).astype(np.intp)
    is_special = special != _OTHER
    others = replace(column, table=column.table.fork())
    others.table.drop(is_special, "read already")
    return np.where(is_special, special, outcomes.yes_no(others, labels))


def is_any(ended: Ints, *wanted: Ended) -> Bools:
    found: Bools = np.logical_or.reduce([ended == each for each in wanted])
    return found


def is_result(cell: str) -> bool:
    key = name_key(cell)
    return outcomes.is_yes_or_no(cell) or key in ("push", "void") or any(re.fullmatch(w, key) for w in _WORDS)
