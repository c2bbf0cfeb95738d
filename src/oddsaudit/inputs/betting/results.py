"""How each bet ended."""

import re
from collections.abc import Mapping
from dataclasses import replace
from enum import IntEnum

import numpy as np

from oddsaudit.errors import Reading
from oddsaudit.inputs.betting.bets import where
from oddsaudit.inputs.betting.headers import Headers, plain_name, says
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
_CODES = {r"[01](\.0)?": "1,0", "true|false": "true,false", "y|n": "y,n"}


def endings(column: Column, options: Options, own_words: Mapping[str, Ended]) -> Ints:
    """Each row's `Ended`. `own_words` are patterns for what one layout writes."""
    labels = names(options, "labels")
    labelled = set(map(name_key, (*labels, *column.table.void)))
    words = [*own_words.items(), *_WORDS.items()]

    def ending(cell: str) -> int:
        key = name_key(cell)
        fitting = (end for pattern, end in words if key not in labelled and re.fullmatch(pattern, key))
        return next(fitting, _OTHER)

    cells = column.compact()
    special = np.fromiter(map(ending, cells.texts()), np.int8).take(cells.codes)
    is_special = special != _OTHER
    others = replace(column, table=column.table.fork())
    others.table.drop(is_special, "read already")
    return where(is_special, special, outcomes.yes_no(others, labels).astype(np.int8))


def turned_by_side(headers: Headers, options: Options) -> Bools:
    """The bets on No whose result says how the market ended, and not whether the bet won."""
    column = headers["result"]
    name, either = plain_name(column.name), says(column, "|".join(["yes|no", *_CODES]))
    if not either.any() or "labels" in options or re.search("won|win|correct", name):
        return np.zeros_like(either)
    if not (on_no := headers.say("no", "side", "pick")).any():
        return on_no
    if re.search("resol|market", name):
        return on_no & either
    is_binary = headers.say("yes|no", "side", "pick")[headers.table.kept].all()
    for code, labels in _CODES.items() if is_binary and not headers.all("profit", "returns") else ():
        column.refuse(
            on_no & says(column, code),
            "may say whether this bet on No won, or how its market ended. If it is the market's end, write Yes "
            "and No, or call the column 'resolution'.",
            "labels",
            [Reading("It says whether the bet won", {"labels": labels})],
        )
    return on_no & says(column, "yes|no")


def is_any(ended: Ints, *wanted: Ended) -> Bools:
    found: Bools = np.logical_or.reduce([ended == int(each) for each in wanted])
    return found


def is_result(cell: str) -> bool:
    key = name_key(cell)
    return outcomes.is_yes_or_no(cell) or key in ("push", "void") or any(re.fullmatch(w, key) for w in _WORDS)
