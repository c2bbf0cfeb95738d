"""Long tables: a row for each question and forecaster."""

import shlex
from dataclasses import replace

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.keywords import check_source_count, names, one_name
from oddsaudit.inputs.names import listed, name_key
from oddsaudit.inputs.parsed import Parsed
from oddsaudit.inputs.roles import guess
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.values import codes, dates
from oddsaudit.options.table import Options
from oddsaudit.stats.arrays import Ints


def widen(parsed: Parsed, options: Options) -> Parsed:
    """Make a source of each forecaster, and let the first row of each question stand for it."""
    table = parsed.table
    column = table.column(one_name(options, "forecaster", table.has) or "", "forecaster")
    if len(parsed.prices) != 1:
        raise InputError("With --forecaster, give one --prob or --odds.", option="forecaster")
    for option in ("on", "by", "cluster", "event"):
        if name_key(column.name) in map(name_key, names(options, option, table.has)):
            raise InputError(f"--{option} cannot name the column of --forecaster.", option=option)
    prices, on = parsed.prices[0], names(options, "on", table.has)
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
    if (row := table.first(parsed.winner != parsed.winner[leader])) is not None:
        raise InputError(
            f"{table.where(row)} has the {listed(on)} of {table.where(leader[row])}, but another result. "
            "Correct it, or add the column that tells them apart to --on.",
            option="on",
        )
    sources = []
    for code in np.unique(forecaster.codes[table.kept]):
        own, cost = table.kept & (forecaster.codes == code), np.full_like(prices.cost, np.nan)
        cost[leader[own]] = prices.cost[own]
        sources.append(replace(prices, name=forecaster.names[code], cost=cost))
    table.kept[leader != rows] = False  # merged, not left out
    return replace(parsed, prices=tuple(sources))


def note_pooled(table: Table, options: Options) -> None:
    name = guess.column(table, "forecaster")
    if name and name not in names(options, "by", table.has) and len(set(table.sample(name))) > 1:
        table.notes.append(
            f"Rows of every {name} are pooled. To compare them, add --forecaster {shlex.quote(name)} and, with "
            "--on, the columns that identify a question."
        )


def key(table: Table, name: str) -> Ints:
    column = table.column(name, "on")
    return codes.of_times(dates.times(column)) if guess.spells_dates(table, name) else column.categories()[0]
