"""Thinned price paths, and the calendar snapshots drawn from them."""

from dataclasses import replace

import numpy as np

from oddsaudit.inputs.history import cutoff
from oddsaudit.inputs.history.durations import DAY, HOUR, MINUTE, SECOND, in_words
from oddsaudit.inputs.history.ends import NO_COHORT, Ends, day_of
from oddsaudit.inputs.history.reduction import Summary, thin
from oddsaudit.inputs.history.ticks import Ticks
from oddsaudit.markets import Markets, Paths
from oddsaudit.source import yes_no_source
from oddsaudit.stats.arrays import Bools, Floats, Ints
from oddsaudit.stats.fields import Fields

MAX_POINTS = 2_000_000
MAX_SNAPSHOTS = 100_000

_SHORT_STEPS = (DAY, 6 * HOUR, 3 * HOUR, HOUR, 15 * MINUTE, 5 * MINUTE, MINUTE, 10 * SECOND, SECOND)
_TIED = 0.05  # of the prices at the horizons
_STEPS_IN_A_LIFE = 10
_SNAPSHOTS_IN_A_LIFE = 6


def thin_paths(ticks: Ticks, summary: Summary, ends: Ends, min_volume: float) -> Paths:
    """Each market's first price in each step, from its first trade (or enough volume) to its close."""
    live = ~np.isnan(ends.anchor) & (summary.rows > 0)
    span = np.minimum(summary.last, ends.closed)[live] - summary.first[live]
    step = choose_step(span, summary.rows[live])
    event, number, price, volume = thin(ticks, np.where(live, summary.traded, np.nan), ends.until, step)
    settled = (price == 0) | (price == 1)  # whatever the payout, or the points would be picked by outcome
    kept = _sum_before(event, settled) + settled == 0
    kept &= _sum_before(event, volume) >= min_volume
    time = (number[kept] * (step // SECOND)).astype("datetime64[s]")
    return Paths(event[kept], time, price[kept], step // SECOND, blurred=_is_blurred(summary, step))


def _is_blurred(summary: Summary, step: int) -> bool:
    """Whether different prices often share a stamp, and the stamps are whole steps or hours."""
    stamps = summary.quoted_at[summary.tied]
    if len(stamps) <= _TIED * np.count_nonzero(~np.isnan(summary.price)):
        return False
    return bool(np.mean(stamps % min(step, HOUR) == stamps[0] % min(step, HOUR)) > 0.5)


def choose_step(span: Floats, rows: Floats) -> int:
    """A day; less if the typical market is short and its prices are frequent; more if there are too many.

    >>> choose_step(np.array([12.0 * HOUR]), np.array([1000.0])) == HOUR
    True
    """
    step = DAY
    if (several := rows > 1).any():
        life, gap = np.median(span[several]), np.median(span[several] / (rows[several] - 1))
        for finer in _SHORT_STEPS[1:]:
            if life < _STEPS_IN_A_LIFE * step and finer >= 0.9 * gap:
                step = finer
    while np.minimum(span / step, rows).sum() > MAX_POINTS:
        step = min((longer for longer in _SHORT_STEPS if longer > step), default=2 * step)
    return step


def unselected(summary: Summary, ends: Ends) -> tuple[Bools, str | None, list[str]]:
    """The markets whose paths may set the verdict, the reason if there are none, and notes."""
    live = ~np.isnan(ends.anchor) & (summary.rows > 0)
    if ends.by_schedule:
        return live, ends.no_verdict, []
    collected = cutoff.find_cutoff(ends.closed[~np.isnan(ends.closed)])
    chosen = live.copy()
    chosen[live] = cutoff.opened_in_time(summary.first[live], ends.closed[live], collected)
    if not chosen.any():
        return live, NO_COHORT, []
    note = (
        f"The data's cutoff is taken to be {day_of(collected)}, from the last closes. Going by how long "
        f"markets live, those that opened by {day_of(summary.first[chosen].max())} had time to close either "
        f"way: the snapshots and the verdict rest on these {chosen.sum():,} of {live.sum():,} markets."
    )
    return chosen, None, [note]


def take_snapshots(markets: Markets, paths: Paths) -> Markets | None:
    """The points at every so many calendar steps: the trusted ones, or all if none is."""
    points = np.arange(len(paths.event))
    if paths.trusted is not None and paths.no_verdict is None:
        points = points[paths.trusted]
    if not len(points):
        return None
    wanted = min(MAX_SNAPSHOTS, _SNAPSHOTS_IN_A_LIFE * len(np.unique(paths.event[points])))
    number = paths.time[points].astype(np.int64) // paths.step
    stride = -(-len(points) // wanted)
    phase = number % stride
    # Prices that come weekly may miss a given weekday altogether, so the commonest one is taken.
    points = points[phase == np.bincount(phase).argmax()]
    points = points[:: -(-len(points) // (2 * MAX_SNAPSHOTS))]
    event = paths.event[points]
    cluster = event if markets.cluster is None else markets.cluster[event]
    note = f"Snapshots: the first price of each open market every {in_words(stride * paths.step * SECOND)}."
    return replace(
        replace(markets, sources=()).take(event),
        sources=(
            yes_no_source("snapshots", paths.price[points], no_verdict=paths.no_verdict, bouncing=True),
        ),
        cluster=np.unique(cluster, return_inverse=True)[1],
        time=paths.time[points],
        provenance=replace(markets.provenance, notes=(note,), dropped={}),
    )


def _sum_before(event: Ints, values: Floats | Bools) -> Floats:
    """For each point, the sum over the earlier points of its event."""
    before = np.cumsum(values, dtype=float) - values
    points = Fields(np.bincount(event))
    earlier: Floats = before - before[points.spread(points.starts)]
    return earlier
