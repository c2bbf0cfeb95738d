"""Who won in each row."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.keywords import Spec, names, one_name
from oddsaudit.inputs.names import flag, listed, name_key, shown, value_key
from oddsaudit.inputs.parse.lines import on_lines
from oddsaudit.inputs.parse.places import finishing_positions, places_named
from oddsaudit.inputs.parsed import Parsed, Placings
from oddsaudit.inputs.roles.roles import Roles
from oddsaudit.inputs.tables.table import Column, Table
from oddsaudit.inputs.values import codes, outcomes
from oddsaudit.inputs.values.numbers import read_numbers
from oddsaudit.markets import YES_NO
from oddsaudit.options.table import Options
from oddsaudit.stats.arrays import Bools


def read_results(table: Table, roles: Roles) -> Parsed:
    """The winner among the sources' columns; yes or no if there are none. Unsettled rows are dropped."""
    options = roles.options
    columns = max((spec.columns for spec in roles.sources), key=len, default=("",))
    if "scores" in options:
        parsed = _from_scores(table, names(options, "scores", table.has), columns)
        if roles.lines:
            parsed = on_lines(parsed, roles.lines.kind, names(options, "scores", table.has), columns)
        elif ties := np.count_nonzero((parsed.winner == outcomes.VOID) & table.kept):
            table.notes.append(
                f"Ties ({ties:,}) are left out as void: with no price on a draw, they are pushes."
            )
    elif "winners" in options:
        parsed = _from_places(table, roles, columns)
    else:
        parsed = _from_outcome(table, roles, columns)
    labels = YES_NO if [value_key(label) for label in parsed.labels] == ["yes", "no"] else parsed.labels
    ordered = parsed.ordered or outcomes.sides(labels) in ([0, 1, 2], [2, 1, 0])
    events = names(options, "event", table.has)
    event = codes.of_columns(table, events, "event") if events else None
    outcomes.drop_unsettled(table, parsed.winner)
    return replace(parsed, labels=labels, ordered=ordered, event=event)


def with_order(parsed: Parsed, options: Options) -> Parsed:
    if options.get("ordered") and len(parsed.labels) < 3:
        raise InputError("--ordered needs three or more price columns.", option="ordered")
    return replace(parsed, ordered=bool(options.get("ordered", parsed.ordered)))


def _from_outcome(table: Table, roles: Roles, columns: Sequence[str]) -> Parsed:
    labels = names(roles.options, "labels")
    result = table.column(one_name(roles.options, "outcome", table.has) or "", "outcome")
    _check_labels(labels, len(columns))
    if any(name_key(result.name) in map(name_key, spec.columns) for spec in roles.sources):
        raise InputError(f"{shown(result.name)} cannot be both a price and the result.", option="outcome")
    if side := one_name(roles.options, "side", table.has):
        if len(columns) > 1 or name_key(side) == name_key(result.name):
            raise InputError("--side goes with one price column, and is not the result.", option="side")
        return Parsed(table, outcomes.by_side(result, table.column(side, "side")))
    if len(columns) == 1:
        return Parsed(table, outcomes.yes_no(result, labels, partial(_unpriced, table, roles.sources)))
    if labels:
        check_sides(columns, labels, "labels")
        return Parsed(table, outcomes.by_label(result, labels), tuple(labels))
    if teams := _teams_named_by(result, roles.keys.teams, columns):
        return Parsed(table, outcomes.by_team(result, teams, len(columns)), outcomes.distinctive(columns))
    return Parsed(table, *outcomes.by_column(result, columns))


def _from_places(table: Table, roles: Roles, columns: Sequence[str]) -> Parsed:
    result = table.column(one_name(roles.options, "outcome", table.has) or "", "outcome")
    found = None if "labels" in roles.options else finishing_positions(result)
    parsed = _from_outcome(table, roles, columns) if found is None else Parsed(table, found[0])
    places = places_named(table, roles.options["winners"])
    return replace(parsed, placings=Placings(places, None if found is None else found[1]))


def check_sides(columns: Sequence[str], others: Sequence[str], option: str) -> None:
    """Refuse two lists whose names put home and away, or the draw, in different places."""
    one, other = (outcomes.sides(outcomes.distinctive(each)) for each in (columns, others))
    if one and other and [side for side in one if side in other] != [side for side in other if side in one]:
        raise InputError(
            f"{listed(columns)} and {listed(others)} ({flag(option)}) list the sides in different orders. "
            "Give both in one order, such as home, draw, away.",
            option=option,
        )


def _from_scores(table: Table, scores: Sequence[str], columns: Sequence[str]) -> Parsed:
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
    return Parsed(table, winner, labels, ordered=len(columns) == 3)


def _teams_named_by(result: Column, pair: Sequence[str], prices: Sequence[str]) -> list[Column]:
    """The two team columns, if the prices are for home and away and the results are mostly teams' names."""
    table = result.table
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
