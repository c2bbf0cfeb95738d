"""`where`: conditions that choose the rows to keep."""

import math
import operator
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.keywords import IsColumn, names
from oddsaudit.inputs.names import MISSING, did_you_mean, fold, listed, name_key, shown, tidy
from oddsaudit.inputs.tables.table import Column, Table
from oddsaudit.inputs.values import codes, dates
from oddsaudit.inputs.values.numbers import HUNDREDTHS, marked, parse_number, read_numbers
from oddsaudit.options.table import Options
from oddsaudit.stats.arrays import Bools, Floats

_SIGN = re.compile(r"!=|<>|[<>=]=?")
_SPELLINGS = {"==": "=", "<>": "!="}
_COMPARE: dict[str, Callable[..., Bools]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True)
class Condition:
    column: str
    sign: str
    value: str

    def __str__(self) -> str:
        return f"{self.column}{self.sign}{self.value}"


def keep_rows(table: Table, options: Options) -> None:
    """Leave out, and count, the rows that fail a condition.

    >>> from oddsaudit.inputs.tables.open_table import open_table
    >>> table = open_table({"sport": ["golf", "Tennis", "darts"], "stake": [5, 20, 100]})
    >>> keep_rows(table, {"where": ["sport=tennis,golf", "stake>=10"]})
    >>> table.kept.tolist(), table.dropped
    ([False, True, False], {'outside sport=tennis,golf': 1, 'outside stake>=10': 1})
    """
    if asked := conditions(options, table.has):  # even a load of no columns reads the files
        table.load(condition.column for condition in asked)
    for condition in asked:
        keep(table.column(condition.column, "where", everywhere=False), condition)


def refuse_hindsight(options: Options, is_column: IsColumn, results: Iterable[str]) -> None:
    """Groups that are made by the result always win or lose more than luck explains."""
    known_after = set(map(name_key, results))
    for name in names(options, "by", is_column):
        if name_key(name) in known_after:
            raise InputError(
                f"--by cannot be {shown(name)}, which holds the result. Group by what was known beforehand.",
                option="by",
            )


def conditions(options: Options, is_column: IsColumn) -> list[Condition]:
    given: str | Iterable[str] = options.get("where", ())
    return [parse_condition(str(text), is_column) for text in ([given] if isinstance(given, str) else given)]


def keep(column: Column, condition: Condition) -> None:
    table = column.table
    if condition.sign in _COMPARE:
        passes = _compared(column, condition)
    else:
        passes = _equal(column, condition) == (condition.sign == "=")
    if table.kept.any() and not (passes & table.kept).any():
        raise InputError(
            f"No row of {table.name} is left by --where {shown(str(condition))}.", option="where"
        )
    table.drop(~passes, f"outside {condition}")


def parse_condition(text: str, is_column: IsColumn, option: str = "where") -> Condition:
    """A column's name may hold a sign itself, as B365>2.5 does."""
    splits = [
        Condition(text[: sign.start()].strip(), _SPELLINGS.get(sign[0], sign[0]), text[sign.end() :].strip())
        for sign in _SIGN.finditer(text)
    ]
    if not splits or not splits[0].column:
        raise InputError(
            f"--{option} cannot be {shown(text)}. Write COL=A,B or COL!=A or COL>=X or COL<X, in quotes, so that "
            "the shell leaves < and > alone.",
            option=option,
        )
    return next((split for split in reversed(splits) if is_column(split.column)), splits[0])


def _equal(column: Column, condition: Condition) -> Bools:
    """The rows that hold one of the values. A value that no row holds is probably a slip."""
    rows, spellings = column.categories()
    code_of = {fold(spelling): code for code, spelling in enumerate(spellings)}
    whole = fold(tidy(condition.value)) in code_of
    found = np.zeros(len(rows), dtype=bool)
    for value in map(tidy, [condition.value] if whole else condition.value.split(",")):
        if (code := code_of.get(fold(value))) is None and fold(value) in MISSING:
            found |= rows < 0
            continue
        same = rows == (len(spellings) if code is None else code)
        if (scale := _scale(column, value)) is not None:
            cells, first, last = scale
            same |= (cells >= first) & (cells <= last)
        if not same.any():
            problem = f"No row has {shown(value)} in column {shown(column.name)}."
            problem += did_you_mean(value, spellings[:2000]) or f" It has {listed(spellings, 10)}."
            if condition.sign == "=" and "," not in condition.value:
                raise InputError(problem, option="where")
            column.table.notes.append(problem)
        found |= same
    return found


def _compared(column: Column, condition: Condition) -> Bools:
    """An empty cell fails. A whole day, month or year is on one side of the sign or the other."""
    compare = _COMPARE[condition.sign]
    if (scale := _scale(column, condition.value)) is not None:
        cells, first, last = scale
        column.refuse(np.isinf(cells), f"cannot be compared with {shown(condition.value)}. Correct it.")
        return compare(cells, first if condition.sign in (">=", "<") else last)
    rows, spellings = column.categories()
    if fold(tidy(condition.value)) not in map(fold, spellings):
        raise InputError(
            f"--where {shown(str(condition))} must compare numbers with a number, dates with a date, or text "
            f"with one of the column's values: {listed(spellings, 10)}.",
            option="where",
        )
    bound = codes.natural(tidy(condition.value))
    passes: Bools = np.array([*(compare(codes.natural(name), bound) for name in spellings), False])
    return passes[rows]


def _scale(column: Column, value: str) -> tuple[Floats, float, float] | None:
    """The cells as numbers or times, and the first and last that the value covers. None if they are text."""
    number = _number(value, column.table)
    if math.isfinite(number) and column.values.dtype.kind != "M":
        cells = read_numbers(column, HUNDREDTHS)
        if _mostly_read(cells):
            signed = marked(column, "%¢")
            if value.endswith(HUNDREDTHS) and not signed.any() and np.nanmax(cells) <= 1:
                number /= 100
            elif not value.endswith(HUNDREDTHS) and signed.any() and abs(number) < 1:
                cells = np.where(signed, cells / 100, cells)
            return cells, round(number, 12), round(number, 12)
    if (span := dates.span(value, column.table)) is not None and _mostly_read(
        cells := dates.read_seconds(column)
    ):
        return np.where(np.isinf(cells), np.nan, np.floor(cells)), *span
    return None


def _number(value: str, table: Table) -> float:
    point, comma = (parse_number(value, mark, HUNDREDTHS) for mark in ".,")
    if "," not in value or point == comma or not math.isfinite(point + comma):
        return min(point, comma)
    if table.decimal is None:
        raise InputError(
            f"In --where, {shown(value)} reads two ways. Write {point:.15g} or {comma:g}.", option="where"
        )
    return comma if table.decimal == "comma" else point


def _mostly_read(cells: Floats) -> bool:
    return bool(np.isfinite(cells).sum() > np.isinf(cells).sum())
