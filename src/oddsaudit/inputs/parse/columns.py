"""From options to a `Draft`: which column is what."""

import shlex
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.checks import dependence
from oddsaudit.inputs.keywords import Options, Spec, names, one_name
from oddsaudit.inputs.names import did_you_mean, flag, listed, name_key, shown, value_key
from oddsaudit.inputs.parse import codes, dates, outcomes
from oddsaudit.inputs.parse.numbers import probabilities, read_numbers
from oddsaudit.inputs.parse.odds import decimal_odds
from oddsaudit.inputs.parse.parsed import Draft, Prices
from oddsaudit.inputs.roles import guess
from oddsaudit.inputs.tables.table import Column, Table
from oddsaudit.markets import YES_NO
from oddsaudit.stats.arrays import Bools

MOMENTS = ("time", "closed", "scheduled")
_COLUMN_OPTIONS = ("outcome", "scores", "event", "cluster", "forecaster", "by", *MOMENTS)
_REUSED = ("on", "by", "event", "cluster")  # these may name the date column without making it something else
_PERIODS = ("season", "year")


def guessed(table: Table, options: Options, roles: Sequence[str]) -> dict[str, Any]:
    """The columns with plain headers, for those of these roles that the options leave open."""
    found = {role: guess.column(table, role) for role in roles if role not in options}
    named = [value for option, value in options.items() if isinstance(value, str) and option not in _REUSED]
    return {role: name for role, name in found.items() if name and name not in named}


def note_taken(table: Table, taken: Mapping[str, str]) -> None:
    if taken:
        flags = " ".join(f"{flag(role)} {shlex.quote(name)}" for role, name in taken.items())
        table.notes.append(f"Took from the column names: {flags}.")


def load(table: Table, options: Options, others: Sequence[str]) -> None:
    """Read in one pass every column that will be needed."""
    named = [name for option in _COLUMN_OPTIONS for name in names(options, option, table.has)]
    if "forecaster" in options:
        named += names(options, "on", table.has)
    if "cluster" not in options:
        named += dependence.teams(table)
        if "history" not in options:  # their contents are judged against the prices
            table.possible_keys = dependence.possible_keys(table, [*others, *named])
        named += [*dependence.candidates(table), *table.possible_keys]
    table.load([*others, *named])


def read_results(table: Table, options: Options, sources: Sequence[Spec]) -> Draft:
    """Who won in each row, given the sources' columns; yes or no if there are none. Unsettled rows are dropped."""
    columns = max((spec.columns for spec in sources), key=len, default=("",))
    labels, scores = names(options, "labels"), names(options, "scores", table.has)
    if "scores" in options:
        draft = _from_scores(table, scores, columns)
    else:
        result = table.column(one_name(options, "outcome", table.has) or "", "outcome")
        _check_labels(labels, len(columns))
        if any(name_key(result.name) in map(name_key, spec.columns) for spec in sources):
            raise InputError(f"{shown(result.name)} cannot be both a price and the result.", option="outcome")
        if len(columns) == 1:
            draft = Draft(table, outcomes.yes_no(result, labels, partial(_unpriced, table, sources)))
        elif labels:
            check_sides(columns, labels, "labels")
            draft = Draft(table, outcomes.by_label(result, labels), tuple(labels))
        elif teams := _teams_named_by(result, columns):
            draft = Draft(table, outcomes.by_team(result, teams, len(columns)), outcomes.distinctive(columns))
        else:
            draft = Draft(table, *outcomes.by_column(result, columns))
    if [value_key(label) for label in draft.labels] == ["yes", "no"]:
        draft.labels = YES_NO
    draft.ordered |= outcomes.sides(draft.labels) in ([0, 1, 2], [2, 1, 0])
    if "event" in options:
        draft.event = codes.of_columns(table, names(options, "event", table.has), "event")
    outcomes.drop_unsettled(table, draft.winner)
    return draft


def read_prices(table: Table, spec: Spec, style: str | None) -> Prices:
    """One source. `style` is its unit, or its odds format."""
    columns = [table.column(name, spec.kind, everywhere=False) for name in spec.columns]
    if spec.kind == "odds":
        return Prices(spec.name, 1 / decimal_odds(columns, style), "odds", spec.columns)
    cost = np.column_stack([probabilities(column, style) for column in columns])
    return Prices(spec.name, cost, "prob", spec.columns)


def read_details(draft: Draft, options: Options) -> None:
    """Times, groups and the clusters that the user named."""
    table = draft.table
    for role in MOMENTS:
        if name := one_name(options, role, table.has):
            setattr(draft, role, dates.times(table.column(name, role, everywhere=False)))
    if "cluster" in options:
        draft.cluster = codes.of_columns(table, names(options, "cluster", table.has), "cluster")
        draft.cluster_given = True
    by = names(options, "by", table.has)
    draft.grouped_by = tuple(by)
    built_in = [*draft.groups, *["year"] * (draft.time is not None)]
    for name in by:
        if not table.has(name) and name not in built_in and (hint := did_you_mean(name, built_in)):
            raise InputError(f"{table.name} has no column {shown(name)} for --by.{hint}", option="by")
        if table.has(name) or name not in built_in:
            draft.groups[name] = codes.grouping(table.column(name, "by"))
    draft.league = draft.league or next((name for name in by if name_key(name) == "league"), None)
    draft.period = draft.period or next(
        (n for n in by if n in draft.groups and name_key(n) in _PERIODS), None
    )
    if draft.time is not None and (draft.period is None or ("year" in by and "year" not in draft.groups)):
        draft.groups["year"] = codes.by_year(codes.years_of(draft.time), ~np.isnat(draft.time))
        draft.period = draft.period or "year"


def check_sides(columns: Sequence[str], others: Sequence[str], option: str) -> None:
    """Refuse two lists whose names put home and away, or the draw, in different places."""
    one, other = (outcomes.sides(outcomes.distinctive(each)) for each in (columns, others))
    if one and other and [side for side in one if side in other] != [side for side in other if side in one]:
        raise InputError(
            f"{listed(columns)} and {listed(others)} ({flag(option)}) list the sides in different orders. "
            "Give both in one order, such as home, draw, away.",
            option=option,
        )


def _from_scores(table: Table, scores: Sequence[str], columns: Sequence[str]) -> Draft:
    if len(scores) != 2 or scores[0] == scores[1] or len(columns) > 3:
        raise InputError(
            "--scores takes two columns, and goes with one, two or three price columns: first, second, or "
            "first, draw, second.",
            option="scores",
        )
    labels = YES_NO if len(columns) == 1 else outcomes.distinctive(columns)
    check_sides(columns, scores, "scores")
    if outcomes.sides(labels) not in (None, [0, 2], [2, 0], [0, 1, 2], [2, 1, 0]):
        raise InputError(
            f"With --scores, the draw goes in the middle, not as in {listed(columns)}.", option="scores"
        )
    first, second = (table.column(name, "scores") for name in scores)
    winner = outcomes.by_scores(first, second, max(2, len(columns)))
    return Draft(table, winner, labels, ordered=len(columns) == 3)


def _teams_named_by(result: Column, prices: Sequence[str]) -> list[Column]:
    """The two team columns, if the prices are for home and away and the results are mostly teams' names."""
    table, pair = result.table, dependence.teams(result.table)
    if not pair or outcomes.sides(outcomes.distinctive(prices)) not in ([0, 2], [0, 1, 2]):
        return []
    rows = zip(*(map(value_key, table.sample(name)) for name in (result.name, *pair)), strict=False)
    named = [won in sides for won, *sides in rows if won]
    return [table.column(name) for name in pair] if 2 * sum(named) > len(named) else []


def _unpriced(table: Table, sources: Sequence[Spec]) -> Bools:
    blank = [np.isnan(read_numbers(table.optional(spec.columns[0]))) for spec in sources]
    return np.asarray(np.any(blank, axis=0))


def _check_labels(labels: Sequence[str], columns: int) -> None:
    allowed = (0, 1, 2) if columns == 1 else (0, columns)
    if len(labels) not in allowed or len(set(map(value_key, labels))) < len(labels):
        raise InputError(
            f"--labels {shown(','.join(labels))} must give a different value for each of the {columns} price "
            "columns. For one column, give the values that mean Yes and No.",
            option="labels",
        )
