"""Cells as results: the position of the outcome that won."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile

import numpy as np

from oddsaudit.errors import InputError, Reading
from oddsaudit.inputs.names import MISSING, listed, name_key, shown, value_key
from oddsaudit.inputs.tables.table import Column, Table
from oddsaudit.inputs.values.numbers import numbers, parse_number
from oddsaudit.stats.arrays import Bools, Ints

_ENDINGS = 5  # more different results are names
YES, NO = 0, 1
NOTHING = "none"
"""As the value of `void`: no other result is void."""
NO_RESULT, VOID, _UNKNOWN = -1, -2, -3

_YES = ("yes", "y", "true", "t", "1", "won", "win", "winner", "w")
_NO = ("no", "n", "false", "f", "0", "lost", "lose", "loss", "loser", "l")
_WORDS = dict.fromkeys(_YES, YES) | dict.fromkeys(_NO, NO)
_VOID = "void voided 50-50 50/50 0.5 0,5 push cancel cancelled canceled annulled ambiguous invalid refund"
_UNSETTLED = dict.fromkeys(
    [*MISSING, "open", "pending", "unresolved", "unsettled", "tbd"], NO_RESULT
) | dict.fromkeys(
    [*_VOID.split(), "refunded", "removed", "scratched", "abandoned", "postponed", "mkt", "scalar"], VOID
)
SIDES = (("home", "h", "1"), ("draw", "d", "x", "tie"), ("away", "a", "2"))
"""The usual names of a match's three results."""


def yes_no(column: Column, labels: Sequence[str] = (), unpriced: Callable[[], Bools] | None = None) -> Ints:
    """`YES`, `NO`, `NO_RESULT` or `VOID` for each row.

    Two labels stand for Yes and No. One stands for Yes, and then every other result is No. In the rows
    that `unpriced` marks, an unknown word is no result: files have their own codes for a non-runner.

    >>> from oddsaudit.inputs.tables.open_table import open_table
    >>> yes_no(open_table({"result": [" Won", "FALSE", "", "50-50"]}).column("result")).tolist()
    [0, 1, -1, -2]
    """
    if not labels:
        found = _look_up(column, _WORDS)
        _drop_partial_payouts(column, found)
        if unpriced and (found == _UNKNOWN).any():
            found[(found == _UNKNOWN) & unpriced()] = NO_RESULT
        _refuse_unknown(
            column,
            found,
            "is not a result such as Yes or No, 1 or 0, won or lost, void or empty. "
            "Name the values that mean Yes and No with --labels YES,NO.",
            None,
        )
        return found
    if len(labels) != 1:
        return by_label(column, labels)
    found = _look_up(column, {_key(labels[0]): YES})
    if not (found == YES).any():
        raise InputError(f"No row has the result {labels[0]!r}, which --labels names.", option="labels")
    _ask_about_other_endings(column, labels[0], found == _UNKNOWN)
    return np.where(found == _UNKNOWN, NO, found)


def _drop_partial_payouts(column: Column, found: Ints) -> None:
    """A contract that paid 0.37 was neither Yes nor No. Where most did, the column holds prices."""
    table = column.table
    if ((found == _UNKNOWN) & table.kept).any():
        paid = column.each(lambda cell: min(parse_number(cell), parse_number(cell, ",")))
        partial = (found == _UNKNOWN) & (paid > 0) & (paid < 1)
        if np.count_nonzero(partial & table.kept) < np.count_nonzero((found >= 0) & table.kept):
            table.drop(partial, "paid in part")


def _ask_about_other_endings(column: Column, yes: str, others: Bools) -> None:
    """Beside "did not", a result of "replaced" may be no No. Names, places and the sides of a match are."""
    codes, spellings = column.categories()
    counts = np.bincount(codes[others & column.table.kept & (codes >= 0)], minlength=len(spellings))
    endings = [
        spellings[code]
        for code in np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), _ENDINGS + 1)]
    ]
    if {*map(_key, column.table.void)} & {NOTHING, *map(_key, spellings)} or not 1 < len(endings) <= _ENDINGS:
        return
    if sides([yes, *endings]) or all(
        re.fullmatch(r"\d+(st|nd|rd|th)?", _key(each)) for each in (yes, *endings)
    ):
        return
    raise InputError(
        f"{column.table.name}: beside {shown(yes)}, column {shown(column.name)} has {listed(endings)}. Each may "
        "mean No, or that the question was void. Name the void ones with --void.",
        option="void",
        readings=[
            *(Reading(f"{shown(ending)} is void", {"void": ending}) for ending in reversed(endings)),
            Reading("They all mean No", {"void": NOTHING}),
        ],
    )


def by_label(column: Column, labels: Sequence[str]) -> Ints:
    """The position of each row's result among the labels, or `NO_RESULT` or `VOID`."""
    found = _look_up(column, {_key(label): position for position, label in enumerate(labels)})
    _refuse_unknown(
        column,
        found,
        f"is not one of the outcomes {listed(labels)}. Correct it, or give the value that goes with each "
        "price column, in order, with --labels.",
        "labels",
    )
    return found


def by_column(column: Column, prices: Sequence[str]) -> tuple[Ints, tuple[str, ...]]:
    """Winners and labels, where the results name the price columns: whole, in part, or by their position."""
    parts = distinctive(prices)
    attempts = [
        {_key(word): at for at, pair in enumerate(zip(prices, parts, strict=True)) for word in pair},
        _synonyms(parts),
    ]
    if len(prices) > 2 and (_look_up(column, {"0": 0}) == 0).any():  # with two columns, 1 may be either
        attempts.append({str(at): at for at in range(len(prices))})
    readings = [_look_up(column, meanings) for meanings in attempts]
    found = min(readings, key=lambda reading: np.count_nonzero((reading == _UNKNOWN) & column.table.kept))
    _refuse_unknown(
        column,
        found,
        f"does not name one of the {len(prices)} price columns {listed(prices)}. Correct it, or give the "
        "value that goes with each column, in order, with --labels.",
        "labels",
    )
    if found is not readings[0] and found is not readings[1]:
        column.table.notes.append(f"Results were taken as positions from 0 among {listed(prices)}.")
    return found, parts


def by_team(column: Column, teams: Sequence[Column], outcomes: int) -> Ints:
    """First, second, or first, draw, second, where the result is the name of the side that won."""
    found = _look_up(column, dict.fromkeys(SIDES[1], 1 if outcomes == 3 else VOID))
    codes: dict[str, int] = {}
    result, first, second = (
        each.each(lambda cell: codes.setdefault(_key(cell), len(codes))) for each in (column, *teams)
    )
    found = np.select(
        [found == NO_RESULT, result == first, result == second], [found, 0, outcomes - 1], found
    )
    column.refuse(found == _UNKNOWN, "is neither of this row's teams. Spell it as they are spelt.")
    return found


def by_side(result: Column, side: Column) -> Ints:
    """`YES` where the result is the side that was priced. Yes and 1, or H and home, are one side.

    >>> from oddsaudit.inputs.tables.open_table import open_table
    >>> table = open_table({"pick": ["Yes", "No", "Leeds", "Leeds"], "result": [0, 0, "leeds", "void"]})
    >>> by_side(table.column("result"), table.column("pick")).tolist()
    [1, 0, 0, -2]
    """
    unsettled, codes = _look_up(result, {}), dict[str, int]()
    side.table.drop(_look_up(side, {}) == NO_RESULT, "no side")
    words = {_key(cell) for column in (result, side) for cell in column.compact().texts()} - _UNSETTLED.keys()
    of_match = {word: place[0] for place in SIDES for word in place}
    same = (
        of_match
        if words <= of_match.keys()
        else {word: _YES[0] if word in _YES else _NO[0] for word in _WORDS}
    )
    won, priced = (
        column.each(lambda cell: codes.setdefault(same.get(_key(cell), _key(cell)), len(codes)))
        for column in (result, side)
    )
    settled = (unsettled == _UNKNOWN) & result.table.kept
    answers = [code for word, code in codes.items() if word in _WORDS]
    if np.isin(won[settled], answers).all():
        side.refuse(
            settled & ~np.isin(priced, answers),
            f"is not written as the results in {shown(result.name)} are. If they say whether this side "
            "won, leave --side out.",
        )
    return np.where(unsettled == _UNKNOWN, np.where(won == priced, YES, NO), unsettled)


def by_scores(first: Column, second: Column, outcomes: int) -> Ints:
    """First, second, or with three outcomes first, draw, second. With two, a tie is `VOID`."""
    if void := _named_void(first.table):
        for column in (first, second):
            column.table.drop(column.each(lambda cell: _key(cell) in void) > 0, "void")
    one, other = numbers(first), numbers(second)
    lead, negative = one - other, (one < 0) | (other < 0)
    if not lead[negative].any():  # -1 to -1 holds a place; real scores below 0, as in golf, would differ
        lead[negative] = np.nan
    return np.select(
        [lead > 0, lead < 0, lead == 0], [0, outcomes - 1, 1 if outcomes == 3 else VOID], NO_RESULT
    )


def unsettled(cell: str) -> int:
    """`NO_RESULT` or `VOID` where a cell says so, and otherwise 0."""
    return _UNSETTLED.get(_key(cell), 0)


def drop_unsettled(table: Table, winner: Ints) -> None:
    table.drop(winner == NO_RESULT, "no result")
    table.drop(winner == VOID, "void")


def distinctive(names: Sequence[str]) -> tuple[str, ...]:
    """What is left of column names without the start and the end that they share.

    >>> distinctive(["B365H", "B365D", "B365A"]), distinctive(["home_odds", "away_odds"])
    (('H', 'D', 'A'), ('home', 'away'))
    """
    for stem in ("odds", "prob", "score"):  # run together with the side, as in probtie
        if all(name.lower().startswith(stem) and name[len(stem) :].isalnum() for name in names):
            return tuple(name[len(stem) :] for name in names)
    split = list(map(words, names))
    start = _shared(split)
    end = _shared([each[start:][::-1] for each in split])
    parts = tuple("".join(each[start : len(each) - end]) for each in split)
    return parts if all(parts) and len(set(parts)) == len(parts) else tuple(names)


def words(name: str) -> list[str]:
    return re.findall(r"[A-Z]?[a-z]+|[A-Z](?![a-z])|\d+|[^\W_]+|[<>]", name)


def answer(cell: str) -> int | None:
    """`YES` or `NO`, if the cell says either."""
    return _WORDS.get(_key(cell))


def is_yes_or_no(cell: str) -> bool:
    return answer(cell) is not None


def is_unsettled(cell: str) -> bool:
    return _key(cell) in _UNSETTLED


def _shared(split: list[list[str]]) -> int:
    return len(list(takewhile(lambda each: len(set(each)) == 1, zip(*split, strict=False))))


def sides(labels: Sequence[str]) -> list[int] | None:
    """Each label's place in `SIDES`, if they are the results of a match."""
    found = [at for label in labels for at, side in enumerate(SIDES) if name_key(label) in side]
    return found if len(set(found)) == len(found) == len(labels) else None


def _synonyms(labels: Sequence[str]) -> dict[str, int]:
    if places := sides(labels):
        meanings = {word: at for at, place in enumerate(places) for word in SIDES[place]}
        return (dict.fromkeys(SIDES[1], VOID) if 1 not in places else {}) | meanings
    answers = [_WORDS.get(_key(label)) for label in labels]
    if len(labels) == 2 and set(answers) == {YES, NO}:
        return {word: answers.index(answer) for word, answer in _WORDS.items()}
    return {}


def _key(cell: str) -> str:
    return re.sub(r"^(\d+)[.,]0+$", r"\1", value_key(cell)).removesuffix(".").replace("_", " ")


def _refuse_unknown(column: Column, found: Ints, problem: str, option: str | None) -> None:
    """A rare value is the fault of its cell, or a code for void. `option` is at fault for a common one."""
    table, unknown = column.table, found == _UNKNOWN
    if (row := table.first(unknown)) is None:
        return
    if 4 * np.count_nonzero(unknown & table.kept) > np.count_nonzero((found >= 0) & table.kept):
        column.refuse(unknown, problem, option)
    void = Reading("It means void", {"void": [*table.void, column.text(row).strip()]})
    column.refuse(unknown, f"{problem} If it means void, name it with --void.", readings=[void])


def _named_void(table: Table) -> dict[str, int]:
    return {_key(value): VOID for value in table.void if _key(value) != NOTHING}


def _look_up(column: Column, meanings: Mapping[str, int]) -> Ints:
    known = _UNSETTLED | dict(meanings) | _named_void(column.table)
    cells = column.compact()
    return np.fromiter((known.get(_key(cell), _UNKNOWN) for cell in cells.texts()), np.intp)[cells.codes]
