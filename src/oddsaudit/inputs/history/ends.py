"""What horizons count back from, and which markets make a sample that does not look ahead."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from oddsaudit.inputs.history import cutoff
from oddsaudit.inputs.history.durations import DAY, SECOND, in_words
from oddsaudit.stats.arrays import Bools, Floats, Times

_ENOUGH, _MOSTLY = 20, 0.9  # closes, and the share of them at midnight, that show them to be dates

FROM_CLOSE = (
    "These prices are counted back from the actual close, which looks ahead: "
    'a fair "by this date" market closes early only on Yes.'
)
NONE_DUE = (
    "No market was due long enough before the data's cutoff, so the data may hold "
    "those that closed early without their siblings that were still open."
)
NO_COHORT = (
    "The scheduled ends are not known, and too few markets opened long enough before the data's cutoff, "
    "so the data may hold those that closed early without their siblings that were still open."
)
CUT_AT_CLOSE = (
    "Markets that closed early have histories as long as the others, so these seem to be cut to a fixed time "
    "before each actual close. That looks ahead."
)
UNSEEN_CLOSES = (
    "Many histories stop well before the scheduled end, and without the actual close (--closed) "
    "it is not known which markets were still open."
)


@dataclass(frozen=True)
class Ends:
    """When each market ended, in milliseconds."""

    anchor: Floats
    """What horizons count back from; NaN for a market that is left out."""
    closed: Floats
    by_schedule: bool
    left_out: dict[str, Bools]
    no_verdict: str | None
    notes: tuple[str, ...]

    @cached_property
    def until(self) -> Floats:
        """The prices before this moment were made while the market was open.

        A close that is given as a date came at some time on that day. Leaving out the day's prices would leave out
        just those that an early Yes was about to follow.
        """
        known = self.closed[~np.isnan(self.closed)]
        if len(known) < _ENOUGH or np.mean(known % DAY == 0) < _MOSTLY:
            return self.closed
        early = self.closed < self.anchor if self.by_schedule else True
        return np.where(early & (self.closed % DAY == 0), self.closed + DAY, self.closed)


def milliseconds(times: Times | None, count: int) -> Floats:
    if times is None:
        return np.full(count, np.nan)
    return np.where(np.isnat(times), np.nan, times.astype("datetime64[ms]").astype(np.int64))


def as_times(moments: Floats) -> Times:
    return np.ceil(moments / SECOND).astype("datetime64[s]")


def day_of(moment: float) -> str:
    return str(np.datetime64(int(moment // DAY), "D"))


def choose_ends(scheduled: Floats, closed: Floats) -> Ends:
    """Count back from the scheduled end if it can be relied on, and otherwise from the actual close."""
    known = ~np.isnan(scheduled)
    if not known.any():
        return _from_close(closed, "Horizons count back from the actual close: no scheduled end is given.")
    if _known_by_outcome(scheduled, closed):
        return _from_close(
            closed,
            f"Horizons count back from the actual close. {known.sum():,} of {len(known):,} markets have a "
            "scheduled end, but hardly any of them closed early, so having one depends on the outcome.",
        )
    return _from_schedule(scheduled, closed)


def stop_early(ends: Ends, assumed: Bools, first: Floats, last: Floats) -> bool:
    """Whether many histories end well before a close that was only `assumed`."""
    live = ~np.isnan(ends.anchor) & np.isfinite(first)
    silence, life = ends.closed[live] - last[live], ends.closed[live] - first[live]
    early = assumed[live] & (silence > np.maximum(life / 10, 2 * DAY))
    return bool(early.sum() > cutoff.negligible(len(early)))


def cut_at_close(ends: Ends, first: Floats) -> bool:
    """Whether the histories begin a fixed time before the actual close, where that often came early."""
    live = ~np.isnan(ends.anchor) & np.isfinite(first)
    life, early = (ends.closed - first)[live], (ends.closed < ends.anchor - 2 * DAY)[live]
    if np.count_nonzero(early) < _ENOUGH:
        return False
    return bool(np.mean(abs(life[early] - np.quantile(life, 0.95)) < DAY) > 0.3)


def _known_by_outcome(scheduled: Floats, closed: Floats) -> bool:
    """Some venues overwrite the scheduled end of a market that closes early."""
    known = ~np.isnan(scheduled)
    few = cutoff.negligible(int(known.sum()))
    return bool((~known & ~np.isnan(closed)).sum() > few and (closed < scheduled).sum() <= few)


def _from_close(closed: Floats, note: str) -> Ends:
    return Ends(closed, closed, False, {"no time of closing": np.isnan(closed)}, FROM_CLOSE, (note,))


def _from_schedule(scheduled: Floats, actual: Floats) -> Ends:
    known, assumed = ~np.isnan(scheduled), np.isnan(actual)
    closed = np.where(assumed, scheduled, actual)
    collected = cutoff.find_cutoff(closed[known] if assumed.all() else actual[~assumed])
    due = known.copy()
    due[known] = cutoff.due(scheduled[known], closed[known], collected)
    notes = ["Horizons count back from the scheduled end, among the markets then still open."]
    if count := (known & assumed).sum():
        notes.append(f"{count:,} markets have no actual close, and are taken to have closed on schedule.")
    left_out = {"no scheduled end": ~known}
    if not due.any():
        return Ends(scheduled, closed, True, left_out, NONE_DUE, tuple(notes))
    late = known & ~due & (scheduled <= collected)
    left_out["not due before the data's cutoff"] = scheduled > collected
    left_out["due so near the data's cutoff that those resolving late are missing"] = late
    notes.append(f"The data's cutoff is taken to be {day_of(collected)}, from the last closes.")
    if late.any():
        margin = in_words(collected - scheduled[due].max())
        notes.append(f"As some markets resolve late, only those due {margin} or more before it are kept.")
    return Ends(np.where(due, scheduled, np.nan), closed, True, left_out, None, tuple(notes))
