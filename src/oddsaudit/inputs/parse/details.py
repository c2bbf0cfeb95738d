"""What a row says besides its prices and result: times, groups and clusters."""

from dataclasses import replace

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.keywords import names, one_name
from oddsaudit.inputs.names import did_you_mean, name_key, shown
from oddsaudit.inputs.parsed import Parsed
from oddsaudit.inputs.values import codes, dates
from oddsaudit.options.table import Options
from oddsaudit.stats.arrays import Times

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
    if cluster := names(options, "cluster", table.has):
        parsed = replace(parsed, cluster=codes.of_columns(table, cluster, "cluster"), cluster_given=True)
    return _with_groups(parsed, names(options, "by", table.has))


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
