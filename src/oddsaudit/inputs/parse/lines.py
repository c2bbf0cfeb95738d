"""Scores and lines, for bets on a handicap or a total."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.names import flag, listed
from oddsaudit.inputs.parsed import Parsed, Prices, Scores
from oddsaudit.inputs.roles.lines import LineKind, LineRoles
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.values import outcomes
from oddsaudit.inputs.values.lines import lines
from oddsaudit.inputs.values.numbers import numbers

_TOTALS = {2: ("Over", "Under"), 3: ("Over", "Exactly", "Under")}


def on_lines(parsed: Parsed, kind: LineKind, scores: Sequence[str], columns: Sequence[str]) -> Parsed:
    """A tie is no void here. `winner` is that of the match, until each line is settled."""
    first, second = (numbers(parsed.table.column(name, "scores")) for name in scores)
    if kind == "total" and len(columns) > 1:
        if re.match("under|u$|<", outcomes.distinctive(columns)[0], re.IGNORECASE):
            raise InputError(
                f"With --total, the price columns are over and then under, not {listed(columns)}.",
                option="total",
            )
        parsed = replace(parsed, labels=_TOTALS[len(columns)])
    score = first + second if kind == "total" else first - second
    winner = np.where(parsed.winner == outcomes.VOID, 1, parsed.winner)
    return replace(parsed, winner=winner, scores=Scores(kind, score))


def with_lines(parsed: Parsed, roles: LineRoles | None) -> Parsed:
    """With a line for each source that has none from its layout."""
    own = [prices.name for prices in parsed.prices if prices.line is None]
    if parsed.scores is not None and own and (roles is None or roles.kind != parsed.scores.kind):
        raise InputError(
            f"Name the column of the line that {own[0]} is on: --handicap COLUMN.", option="handicap"
        )
    if roles is None:
        return parsed
    if parsed.scores is None or not own:
        raise InputError(
            f"{flag(roles.kind)} is for prices of your own, with --scores. For Football-Data's, use --bet "
            "asian_handicap or --bet over_under.",
            option=roles.kind,
        )
    prices = (_with_line(parsed.table, each, roles) if each.name in own else each for each in parsed.prices)
    return replace(parsed, prices=tuple(prices))


def _with_line(table: Table, prices: Prices, roles: LineRoles) -> Prices:
    named = roles.columns[prices.name]
    if named.fixed is None:
        line = named.sign * lines(table.column(named.name, roles.kind, everywhere=False))
    else:
        line = np.full(len(table), named.fixed)
    problems = {
        "is not a total. For a handicap, use --handicap.": (line < 0) & (roles.kind == "total"),
        "is not a whole number, so the middle of three outcomes could not win.": (np.nan_to_num(line) % 1 > 0)
        & (len(prices.columns) == 3),
    }
    for problem, rows in problems.items():
        if (row := table.first(rows)) is not None:
            raise InputError(f"{table.where(row)}: the line {line[row]:g} {problem}", option=roles.kind)
    cost = np.where(np.isnan(line)[:, None], np.nan, prices.cost)
    return replace(prices, cost=cost, line=line + 0.0)  # no minus zero
