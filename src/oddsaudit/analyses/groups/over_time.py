"""Each source's score by week, month, quarter or year. It describes: the tests of a trend are in `trends`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from oddsaudit.analyses.findings import MIN_CLUSTERS
from oddsaudit.analyses.groups.contrasts import finite_score
from oddsaudit.analyses.samples.condensed import split_rows
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.markets import Markets
from oddsaudit.records import Estimate, Record, Rows
from oddsaudit.stats.arrays import Ints, Times
from oddsaudit.stats.fields import pick
from oddsaudit.stats.groups.means import Split
from oddsaudit.stats.uncertainty.clusters import Clusters

type Unit = Literal["day", "week", "month", "quarter", "year"]

_UNITS: tuple[Unit, ...] = ("day", "week", "month", "quarter", "year")
_MOST_PERIODS = 30
_LONGEST = 200 * 366  # days. Dates that span more hold a placeholder


@dataclass(frozen=True)
class PeriodScore(Record):
    source: str
    period: str
    """Such as 2024-03, 2024 Q1, or the first day of a week."""
    n: int
    main_score: str
    score: Estimate
    expected: float


@dataclass(frozen=True)
class OverTime(Record):
    unit: Unit
    """The shortest that gives few enough periods, with enough events in each."""
    rows: Rows[PeriodScore]


def over_time(markets: Markets, views: Sequence[View]) -> OverTime | None:
    """None without dates, or with too few events for two periods. Undated events are in no period."""
    times = next(
        (each for each in (markets.time, markets.closed, markets.scheduled) if each is not None), None
    )
    if times is None or not (dated := ~np.isnat(times)).any():
        return None
    days = times.view(np.int64) // 86_400
    first = days.min(where=dated, initial=np.iinfo(np.int64).max)
    days = np.where(dated, days - first, -1).astype(np.intp)
    if days.max() > _LONGEST:
        return None
    calendar = (first + np.arange(days.max() + 1)).astype("datetime64[D]")
    used = np.bincount(days[dated]) > 0
    for unit in _UNITS:
        starts = _starts(calendar, unit)
        periods = np.unique(starts[used])
        if len(periods) <= min(_MOST_PERIODS, dated.sum() / MIN_CLUSTERS):
            break
    if not 2 <= len(periods) <= dated.sum() / MIN_CLUSTERS:
        return None
    codes = np.append(np.searchsorted(periods, starts), len(periods))[days]
    names = [_name(start, unit) for start in periods.astype(str).tolist()]
    return OverTime(
        unit, Rows(row for view in views for row in _scores(view, codes[view.whole.events], names))
    )


def _starts(days: Times, unit: Unit) -> Times:
    """The first day of each day's period."""
    if unit == "week":  # from Monday; day 0 was a Thursday
        mondays: Times = days - ((days.view(np.int64) + 3) % 7).astype("timedelta64[D]")
        return mondays
    if unit == "quarter":
        return (
            (days.astype("datetime64[M]").view(np.int64) // 3 * 3).astype("datetime64[M]").astype(days.dtype)
        )
    starts: Times = days.astype(f"datetime64[{unit[0].upper()}]").astype(days.dtype)
    return starts


def _name(start: str, unit: Unit) -> str:
    year, month, _ = start.rsplit("-", 2)
    return {"year": year, "quarter": f"{year} Q{int(month) // 3 + 1}", "month": f"{year}-{month}"}.get(
        unit, start
    )


def _scores(view: View, codes: Ints, names: Sequence[str]) -> Iterator[PeriodScore]:
    moments = view.moments(score := finite_score(view))
    if view.row is not None:
        codes, row, repeats = split_rows(view.row, codes)
        own = moments.clusters
        clusters = Clusters.of(len(row), pick(own.codes, row), pick(own.weight, row), repeats)
        moments = replace(moments.take(row), clusters=clusters)
    split = Split(codes, len(names) + 1, moments.clusters)
    means, expected = split.means(moments.observed, moments).estimates(), split.mean(moments.expected)
    for code in np.flatnonzero(split.n[:-1]).tolist():
        mean = means[code]
        within = Estimate(mean.value, max(mean.low, 0.0), min(mean.high, view.worst(score)))
        yield PeriodScore(
            view.source.name, names[code], int(split.rows[code]), score, within, float(expected[code])
        )
