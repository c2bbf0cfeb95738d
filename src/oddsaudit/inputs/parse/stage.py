"""The third stage of `read`: load the columns in one pass, and turn their cells into values."""

from dataclasses import replace

import numpy as np

from oddsaudit.errors import InputError, Reading
from oddsaudit.inputs.keywords import names
from oddsaudit.inputs.parse.details import group_column, with_details
from oddsaudit.inputs.parse.join import match, with_joined
from oddsaudit.inputs.parse.lines import with_lines
from oddsaudit.inputs.parse.prices import check_widths, read_prices
from oddsaudit.inputs.parse.results import read_results, with_order
from oddsaudit.inputs.parse.status import drop_unplayed
from oddsaudit.inputs.parsed import Parsed
from oddsaudit.inputs.roles.roles import Roles, named_columns
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.values import codes, outcomes, where
from oddsaudit.stats.arrays import Bools


def parse(roles: Roles) -> Parsed:
    table, options = roles.table.fork(), roles.options
    asked = where.conditions(options, table.has)
    if not roles.layout:
        table.load([*_needed(roles), *(condition.column for condition in asked)])
    paired = match(table, roles.join) if roles.join and roles.join.has_results else None
    if paired:
        table.borrow(paired.other, paired.partner)
        table.drop(paired.partner < 0, "no match in the joined table")
    later = [condition for condition in asked if not table.has(condition.column)]
    unfiltered = table.fork()
    where.keep_rows(table, {"where": [str(condition) for condition in asked if condition not in later]})
    if roles.layout:
        parsed = roles.layout.read(table, options, roles.layout_sources)
        table = parsed.table
        table.load(name for spec in roles.sources for name in spec.every_column)
    else:
        unchosen = unfiltered.kept & ~table.kept
        parsed = read_results(table, roles)
        drop_unplayed(parsed, roles)
        _check_whole_events(parsed, roles, unchosen)
    if roles.market:
        _check_ids(table, roles.market)
    check_widths(parsed, [*roles.sources, *(roles.join.sources if roles.join else ())])
    parsed = with_order(parsed, options)
    prices = sorted(parsed.prices, key=lambda each: each.stage)
    for stage, spec in enumerate(roles.sources, prices[-1].stage + 1 if prices else 0):
        prices.append(replace(read_prices(table, spec, roles.styles[spec.name]), stage=stage))
    parsed = replace(parsed, prices=tuple(prices))
    if roles.join:
        parsed = with_joined(parsed, roles.join, roles.styles, paired or match(table, roles.join))
    parsed = with_details(with_lines(parsed, roles.lines), options)
    for condition in later:
        where.keep(group_column(parsed, condition.column), condition)
    if roles.layout and (asked or roles.layout_sources):  # a source may have priced only other rows
        used = (
            each
            for each in parsed.prices
            if each.option != "source"
            or each.name in roles.required_sources
            or not np.isnan(each.cost.sum(axis=1)[table.kept]).all()
        )
        return replace(parsed, prices=tuple(used) or parsed.prices)
    return parsed


def _needed(roles: Roles) -> list[str]:
    keys = () if "cluster" in roles.options else (*roles.keys.teams, *roles.keys.named, *roles.keys.possible)
    return [
        *named_columns(roles.table, roles.options, roles.sources),
        *filter(None, [roles.market]),
        *keys,
        *(roles.lines.needed if roles.lines else roles.possible_lines),
        *roles.keys.status,
    ]


def _check_whole_events(parsed: Parsed, roles: Roles, unchosen: Bools) -> None:
    """An event that loses its winner would be left out, and the losses of its other runners with it."""
    if parsed.event is None or not unchosen.any():
        return
    table, event = parsed.table, names(roles.options, "event", parsed.table.has)
    is_split = np.isin(parsed.event, parsed.event[table.kept])
    if (lost := unchosen & is_split & _won(parsed)).any():
        raise InputError(
            f"--where leaves out the winner at {table.where(int(lost.argmax()))}, but keeps others of its event. "
            "Only the events won by the rest would count, which flatters them. With --event, choose whole "
            "events. To bet on some runners at the whole field's prices, use oddsaudit systems --rule.",
            option="where",
            readings=[
                Reading(
                    "Take the chosen rows one by one, each at its own price",
                    {"event": None, "cluster": roles.options.get("cluster", ",".join(event))},
                )
            ]
            * (parsed.placings is None),
        )


def _won(parsed: Parsed) -> Bools:
    placings = parsed.placings
    if placings is None or placings.position is None:
        return parsed.winner == outcomes.YES
    return placings.position < (np.inf if placings.places is None else placings.places + 1)


def _check_ids(table: Table, name: str) -> None:
    ids = table.column(name, "market")
    market = ids.categories(fold_case=False)[0]
    table.drop(market < 0, "no market id")
    ids.refuse(
        codes.leaders(market, table) != np.arange(len(table)), "is listed twice. Give one row for each."
    )
