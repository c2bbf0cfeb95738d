"""Long tables: a row for each question and forecaster."""

from dataclasses import replace

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.keywords import Options, check_source_count, names, one_name
from oddsaudit.inputs.names import listed, name_key
from oddsaudit.inputs.parse import codes, dates
from oddsaudit.inputs.parse.parsed import Draft
from oddsaudit.inputs.roles import guess
from oddsaudit.inputs.tables.table import Table
from oddsaudit.stats.arrays import Ints


def widen(draft: Draft, options: Options) -> None:
    """Make a source of each forecaster, and let the first row of each question stand for it."""
    table = draft.table
    column = table.column(one_name(options, "forecaster", table.has) or "", "forecaster")
    if len(draft.prices) != 1:
        raise InputError("With --forecaster, give one --prob or --odds.", option="forecaster")
    for option in ("on", "by", "cluster", "event"):
        if name_key(column.name) in map(name_key, names(options, option, table.has)):
            raise InputError(f"--{option} cannot name the column of --forecaster.", option=option)
    prices, on = draft.prices.pop(), names(options, "on", table.has)
    check_source_count(len(column.categories()[1]), "forecaster")
    forecaster, question = codes.grouping(column), codes.combined(key(table, name) for name in on)
    table.drop((question < 0) | (forecaster.codes == len(forecaster.names) - 1), "no question or forecaster")
    table.drop(np.isnan(prices.cost.sum(axis=1)), "no price")

    rows, leader = np.arange(len(table)), codes.leaders(question, table)
    earlier = codes.leaders(codes.combined([question, forecaster.codes]), table)
    if (row := table.first(earlier != rows)) is not None:
        raise InputError(
            f"{table.where(row)} repeats the forecaster and the {listed(on)} of {table.where(earlier[row])}. "
            "Remove one, or add the column that tells them apart, such as the date, to --on.",
            option="on",
        )
    if (row := table.first(draft.winner != draft.winner[leader])) is not None:
        raise InputError(
            f"{table.where(row)} has the {listed(on)} of {table.where(leader[row])}, but another result. "
            "Correct it, or add the column that tells them apart to --on.",
            option="on",
        )
    for code in np.unique(forecaster.codes[table.kept]):
        own, cost = table.kept & (forecaster.codes == code), np.full_like(prices.cost, np.nan)
        cost[leader[own]] = prices.cost[own]
        draft.prices.append(replace(prices, name=forecaster.names[code], cost=cost))
    table.kept[leader != rows] = False  # merged, not left out


def key(table: Table, name: str) -> Ints:
    column = table.column(name, "on")
    return codes.of_times(dates.times(column)) if guess.spells_dates(table, name) else column.categories()[0]
