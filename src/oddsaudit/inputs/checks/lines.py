"""Odds on a line that would be settled without it, or with its sign turned."""

import math
import re
from collections.abc import Iterator, Mapping

import numpy as np

from oddsaudit.errors import InputError, Reading
from oddsaudit.inputs.keywords import names
from oddsaudit.inputs.names import flag, listed, shown
from oddsaudit.inputs.roles.lines import LineRoles, named_for_a_line
from oddsaudit.inputs.roles.roles import Roles
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.values.lines import read_lines
from oddsaudit.inputs.values.numbers import numbers
from oddsaudit.markets import Markets
from oddsaudit.source import Source
from oddsaudit.stats.arrays import Floats, Ints
from oddsaudit.stats.money.lines import cover

_AS_IT_IS = Reading("The data are right as they are", {"trust": True})
_SURE = 3.5  # standard deviations
_STRONG = 0.15  # a correlation of surprises with the line that no market's bias comes near
_NEAR_EVEN = 0.06
_FEW, _MANY = 10, 50
_OVER = re.compile("(?<![a-z])over|total", re.IGNORECASE)


def check_lines(markets: Markets, table: Table, rows: Ints, roles: Roles) -> None:
    if markets.kind == "runners" or markets.places is not None or roles.layout:
        return
    if roles.lines is None and not roles.possible_lines and "scores" not in roles.options:
        return
    for source in markets.sources:
        events = np.flatnonzero(markets.priced(source))
        if roles.lines is None:
            _check_no_line(markets, source, events, table, rows[events], roles)
        elif roles.lines.kind == "handicap" and markets.line is not None:
            lead = _scores(table, roles, rows[events], "handicap")
            _check_sign(source, _lean(markets, source, events), lead, markets.line[events], roles.lines)


def _lean(markets: Markets, source: Source, events: Ints) -> Floats:
    """The first outcome's chance less the last one's."""
    first = markets.fields.starts[events]
    return source.p[first] - source.p[first + markets.fields.sizes[events] - 1]


def _scores(table: Table, roles: Roles, rows: Ints, kind: str) -> Floats:
    first, second = (numbers(table.column(name))[rows] for name in names(roles.options, "scores", table.has))
    return first + second if kind == "total" else first - second


def _misfit(covered: Floats, lean: Floats, along: Floats) -> float:
    """In standard deviations, how far the first side's surprises go with `along`."""
    stakes = np.abs(covered) * along
    variance = float(stakes**2 @ (1 - lean**2))
    return abs(float(stakes @ (np.sign(covered) - lean))) / math.sqrt(variance) if variance > 0 else 0.0


def _check_sign(source: Source, lean: Floats, lead: Floats, line: Floats, roles: LineRoles) -> None:
    """With the wrong sign the favourite gets the points, and covers far more often than its price says."""
    given, turned = (_misfit(cover(lead, sign * line), lean, np.sign(line)) for sign in (1, -1))
    if given > _SURE and turned < given / 2 and (column := roles.columns.get(source.name)):
        spelt = {name: each.text(turned=each == column) for name, each in roles.columns.items()}
        one = len(set(spelt.values())) == 1
        other = spelt[source.name] if one else [f"{name}={text}" for name, text in spelt.items()]
        raise InputError(
            f"The handicap {shown(column.name)} seems to have the wrong sign: the prices of {source.name} fit the "
            "results only with it turned. It is added to the first side's score, so it is negative where that "
            "side is the favourite.",
            option="handicap",
            readings=[Reading("With the sign turned", {"handicap": other}), _AS_IT_IS],
        )


def _check_no_line(
    markets: Markets, source: Source, events: Ints, table: Table, rows: Ints, roles: Roles
) -> None:
    """Odds to win follow the spread, and leave no surprise that it foretells. Odds on the spread do neither."""
    spec = next((spec for spec in roles.sources if spec.name == source.name), None)
    if spec is None or not len(events):
        return
    lean, by_scores = _lean(markets, source, events), "scores" in roles.options
    last = markets.fields.sizes[events] - 1
    result = (markets.winner[events] == 0) * 1.0 - (markets.winner[events] == last)
    lines = {name: read_lines(table.optional(name))[rows] for name in roles.possible_lines}
    ways = sorted(_ways(table, roles, rows, lines)) if by_scores else []
    suspected = by_scores and named_for_a_line(spec.columns)
    if spec.kind == "odds" and source.role == "market":
        suspected |= any(_foretells(line, result, lean) for line in lines.values()) and bool(
            ways or not by_scores
        )
        suspected |= any(_ignores(lean, lines[name]) for *_, name in ways)
        suspected |= by_scores and "where" not in roles.options and _always_even(lean, last)
    if not suspected:
        return
    kinds = ["total"] if any(map(_OVER.search, spec.columns)) else ["handicap", "total"]
    best = [next((way for way in ways if way[1] == kind), None) for kind in kinds]
    readings = [
        Reading(f"On the {kind} {shown(name)}", {kind: mark + name})
        for _, kind, mark, name in filter(None, best)
    ]
    raise InputError(
        f"The prices in {listed(spec.columns)} seem to be on a handicap or a total, but would be settled on who "
        f"won. {'Add' if by_scores else 'In place of --outcome, give --scores and'} "
        f"{' or '.join(map(flag, kinds))}.",
        option=kinds[0],
        readings=[*readings, _AS_IT_IS],
    )


def _foretells(line: Floats, result: Floats, lean: Floats) -> bool:
    known = np.isfinite(line)
    if np.count_nonzero(known) < _FEW:
        return False
    line, result, lean = line[known], result[known], lean[known]
    misfit = max(_misfit(result, lean, along) for along in (line, line - line.mean()))
    return misfit > max(_SURE + 1, _STRONG * math.sqrt(len(line)))


def _always_even(lean: Floats, last: Ints) -> bool:
    """Only a line makes every two-way match a toss-up, whether or not the table shows it."""
    return len(lean) >= _MANY and bool((last == 1).all() and np.mean(np.abs(lean) < 2 * _NEAR_EVEN) > 0.97)


def _ignores(lean: Floats, line: Floats) -> bool:
    """Whether the prices stay near even whatever the line is. It needs no results, so it tells in a few rows."""
    lean, line = lean[np.isfinite(line)], line[np.isfinite(line)]
    if len(line) < _FEW or not np.ptp(line) or np.mean(np.abs(lean) < 2 * _NEAR_EVEN) < 0.9:
        return False
    return float(np.ptp(lean)) == 0 or abs(float(np.corrcoef(lean, line)[0, 1])) < 0.7


def _ways(
    table: Table, roles: Roles, rows: Ints, lines: Mapping[str, Floats]
) -> Iterator[tuple[float, str, str, str]]:
    """Each way in which a column could be the line: its mean squared miss, its kind, its sign and its name."""
    for name, line in lines.items():
        known = np.isfinite(line)
        misses = {
            (kind, mark): (_scores(table, roles, rows, kind) + sign * line)[known]
            for kind, sign, mark in (("handicap", 1, ""), ("handicap", -1, "-"), ("total", -1, ""))
        }
        if all(miss.any() for miss in misses.values()):  # a column that equals the score is a result
            for (kind, mark), miss in misses.items():
                if abs(miss.mean()) < miss.std() and (kind == "handicap" or (line[known] > 0).all()):
                    yield float(np.mean(miss**2)), kind, mark, name
