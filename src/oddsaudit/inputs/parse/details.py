"""What a row says besides its prices and result: times, groups, clusters and weights."""

from dataclasses import replace

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.keywords import is_independent, names, one_name
from oddsaudit.inputs.names import did_you_mean, name_key, shown
from oddsaudit.inputs.parsed import Parsed
from oddsaudit.inputs.tables.cells import TEXT
from oddsaudit.inputs.tables.table import Column
from oddsaudit.inputs.values import codes, dates, numbers
from oddsaudit.options.table import Options
from oddsaudit.stats.arrays import Floats, Times

_PERIODS = ("season", "year")


def with_details(parsed: Parsed, options: Options) -> Parsed:
    table = parsed.table

    def moment(role: str, known: Times | None) -> Times | None:
        name = one_name(options, role, table.has)
        return dates.times(table.column(name, role, everywhere=False)) if name else known

    parsed = replace(
        parsed,
        time=moment("time", parsed.time),
        closed=moment("closed", parsed.closed),
        scheduled=moment("scheduled", parsed.scheduled),
    )
    if is_independent(options, table.has):
        parsed = replace(parsed, cluster=None, cluster_given=True)
    elif cluster := names(options, "cluster", table.has):
        parsed = replace(parsed, cluster=codes.of_columns(table, cluster, "cluster"), cluster_given=True)
    if weight := one_name(options, "weight", table.has):
        parsed = replace(parsed, importance=_weights(table.column(weight, "weight")))
    if lead := one_name(options, "lead", table.has):
        parsed = _with_lead(parsed, lead, names(options, "on", table.has) if "forecaster" in options else [])
    return _with_groups(parsed, names(options, "by", table.has))


def _with_lead(parsed: Parsed, lead: str, on: list[str]) -> Parsed:
    """`on` identifies a question in a long table. Its forecasts at all leads share one result."""
    table, leads = parsed.table, codes.grouping(parsed.table.column(lead, "lead"))
    if len(np.unique(leads.codes[table.kept])) < 2:
        return parsed
    if (question := [name for name in on if name_key(name) != name_key(lead)]) and not parsed.cluster_given:
        parsed = replace(parsed, cluster=codes.of_columns(table, question, "on"))
    return replace(parsed, groups={**parsed.groups, lead: leads}, lead=lead)


def _weights(column: Column) -> Floats:
    """0 for none. Such events are left out once their rows are known."""
    weights = numbers.numbers(column)
    column.refuse(weights < 0, "is below 0, and a weight cannot be.")
    return np.nan_to_num(weights)


def group_column(parsed: Parsed, name: str) -> Column:
    """For `where`: a group that was worked out, such as the season, as if the table had it."""
    group = next((group for title, group in parsed.groups.items() if name_key(title) == name_key(name)), None)
    if group is None:
        return parsed.table.column(name, "where")
    return Column(np.array(group.names, TEXT), group.codes, parsed.table, name, "where")


def _with_groups(parsed: Parsed, by: list[str]) -> Parsed:
    table, groups = parsed.table, dict(parsed.groups)
    built_in = [*groups, *["year"] * (parsed.time is not None)]
    for name in by:
        if not table.has(name) and name not in built_in and (hint := did_you_mean(name, built_in)):
            raise InputError(f"{table.name} has no column {shown(name)} for --by.{hint}", option="by")
        if table.has(name) or name not in built_in:
            groups[name] = codes.grouping(table.column(name, "by"))
    league = parsed.league or next((name for name in by if name_key(name) == "league"), None)
    period = parsed.period or next(
        (name for name in by if name in groups and name_key(name) in _PERIODS), None
    )
    if parsed.time is not None and (period is None or ("year" in by and "year" not in groups)):
        groups["year"] = codes.by_year(codes.years_of(parsed.time), ~np.isnat(parsed.time))
        period = period or "year"
    return replace(parsed, groups=groups, grouped_by=tuple(by), league=league, period=period)
