"""The same search on the earlier events alone, with its picks tried on the later ones."""

from dataclasses import dataclass

import numpy as np

from oddsaudit.markets import Markets
from oddsaudit.stats.arrays import Bools

EARLIER_SHARE = 2 / 3


@dataclass(frozen=True, eq=False)
class Split:
    earlier: Bools
    later: Bools
    """For each event. One without a date is in neither, nor is a cluster that has events in both."""
    date: str | None
    """The first of the later days. None where the order of the rows stands in for time."""


def split(markets: Markets, offered: Bools) -> Split:
    times = markets.time if markets.time is not None else markets.closed
    dated = times is not None and not np.isnat(times[offered]).all()
    order = np.arange(len(markets), dtype=float)
    if times is not None and dated:
        order = np.where(np.isnat(times), np.nan, times.astype("datetime64[D]").astype(np.int64))
    cut = np.nanquantile(order[offered], EARLIER_SHARE, method="higher")
    earlier, later = order < cut, order >= cut
    if markets.cluster is not None:
        spans = [np.bincount(markets.cluster, side)[markets.cluster] > 0 for side in (earlier, later)]
        earlier, later = earlier & ~spans[1], later & ~spans[0]
    return Split(earlier, later, str(np.datetime64(int(cut), "D")) if dated else None)
