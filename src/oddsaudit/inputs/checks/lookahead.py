"""Whether a table with one price for each row was sampled with knowledge of what came later.

A market on "will it happen by June" closes early only on Yes. So fair prices look biased if their moment
depends on the actual close (shortly before it, or partway through the market's life), and in a download that
holds the early closers without their siblings that are still open.
"""

from dataclasses import replace

import numpy as np

from oddsaudit.inputs.values import codes
from oddsaudit.markets import Markets
from oddsaudit.stats.arrays import Bools, Ints, Times

_GRACE = np.timedelta64(1, "D")
_NEGLIGIBLE = 0.005  # of the rows
_BOUNDED = 0.1  # up to this share of suspect rows, a verdict may hold whatever they did
_FEW = 24  # leads or dates
_SHARED = 10  # rows for each of them, on average


def marked(markets: Markets) -> Markets:
    """The markets, with the rows that may look ahead as `suspect`; a source with too many has `no_verdict`."""
    if markets.closed is None or markets.scheduled is None:
        return markets
    sources, suspect = [], np.zeros(len(markets), dtype=bool)
    for source in markets.sources:
        own = markets.covered(source)
        time = None if markets.time is None else markets.time[own]
        cluster = None if markets.cluster is None else markets.cluster[own]
        rows, why = _suspects(time, markets.closed[own], markets.scheduled[own], cluster)
        if np.count_nonzero(rows) > _BOUNDED * len(rows):
            source = replace(source, no_verdict=source.no_verdict or why)
        else:
            suspect[own] |= rows
        sources.append(source)
    return replace(markets, sources=tuple(sources), suspect=suspect if suspect.any() else None)


def _suspects(time: Times | None, closed: Times, scheduled: Times, cluster: Ints | None) -> tuple[Bools, str]:
    """The rows that may be here, at these prices, because of their results, and a sentence on why."""
    early = closed < scheduled - _GRACE
    if not early.any():
        return early, ""
    start = f"{early.sum():,} of {len(early):,} prices are of markets that closed before their scheduled end"
    if time is None or not _independent_of_close(time, closed, scheduled, cluster):
        return early, (
            f"{start}, and the data do not show that the prices were taken without regard to the close. "
            "When a market closes depends on its result, so fair prices can look too high or too low."
        )
    not_due = scheduled > closed[~np.isnat(closed)].max() + _GRACE
    return not_due, (
        f"{start}, and {not_due.sum():,} were not yet due when the data end. Those are here only because "
        "they closed early, which depends on the result, so fair prices can look too high or too low."
    )


def _independent_of_close(time: Times, closed: Times, scheduled: Times, cluster: Ints | None) -> bool:
    """Whether the prices follow a timetable of leads on the scheduled end, or one of calendar dates."""
    early = closed < scheduled - _GRACE
    if not (time <= closed)[early].all():
        return False
    known = ~(np.isnat(time) | np.isnat(closed) | np.isnat(scheduled))
    moments, early = np.stack([time, closed, scheduled])[:, known], early[known]
    clocks = (-((moments[2] - moments) // _GRACE), moments.astype("datetime64[D]").astype(np.int64))
    to_close = len(np.unique((moments[1] - moments[0])[early] // _GRACE))
    market = None if cluster is None else codes.combined([cluster[known], codes.of_times(moments[1])])
    return to_close > 1 and any(
        2 * to_close > len(np.unique(days[0, early])) and _is_timetable(days, market) for days in clocks
    )


def _is_timetable(days: Ints, market: Ints | None) -> bool:
    """`days` holds the day of each price, close and scheduled end, as three rows on one clock.

    Shared days are not enough: picking one of those on which a market was still open looks ahead too. So
    either no early close took a day away from a market, or markets are priced on each day until they close.
    """
    priced, closed, end = days
    timetable, turn = np.unique(priced, return_inverse=True)
    had, planned = (np.searchsorted(timetable, last, side="right") for last in (closed, end))
    is_few = len(timetable) <= min(_FEW, max(len(priced) // _SHARED, 1))
    if is_few and np.mean(had < planned) <= _NEGLIGIBLE:
        return True
    stays_open = turn + 1 < np.searchsorted(timetable, np.minimum(closed, end))
    if market is None or not stays_open.any():
        return False
    visit = market.astype(np.int64) * len(timetable) + turn
    return bool(np.isin(visit[stays_open] + 1, visit).mean() >= 0.9)
