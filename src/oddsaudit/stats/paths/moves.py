"""The revisions of yes/no prices, and the one statistic behind every test of a martingale.

If prices are fair, a position chosen from the prices so far gains nothing on average from the next move.
Autocorrelations, variance ratios, drift and excess movement are all the gains of such positions.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from oddsaudit.records import UNDEFINED, Estimate
from oddsaudit.stats.arrays import Bools, Floats, Ints
from oddsaudit.stats.fields import pick
from oddsaudit.stats.uncertainty.clusters import Clusters
from oddsaudit.stats.uncertainty.intervals import mean_interval
from oddsaudit.stats.uncertainty.shared_luck import SharedLuck


@dataclass(frozen=True)
class Gain:
    """What holding `weights` shares of Yes through each move earned. A negative weight is shares of No."""

    total: Estimate
    pvalue: float
    """Two-sided, against an expected gain of 0."""
    clusters: int
    """The independent units in which a position was held."""
    shares: float
    stake: float
    """What those shares cost."""

    def per(self, scale: float, shift: float = 0.0) -> Estimate:
        """The total over `scale`, plus `shift`."""
        return self.total.scaled(1 / scale, shift) if scale > 0 else UNDEFINED

    @property
    def per_share(self) -> Estimate:
        return self.per(self.shares)

    @property
    def money(self) -> float:
        """The return on the stake of whichever side gained: these positions, or their opposites."""
        stake = self.stake if self.total.value >= 0 else self.shares - self.stake
        return abs(self.total.value) / stake if stake > 0 else math.nan


@dataclass(frozen=True, eq=False)
class Moves:
    """Prices sorted by event and then time. Each moves to the next, and an event's last one to its payout.

    >>> Moves(np.array([0, 0, 1]), np.array([0.5, 0.75, 0.25]), np.array([1.0, 0.0])).move.tolist()
    [0.25, 0.25, -0.25]
    """

    event: Ints
    price: Floats
    payout: Floats
    """1 or 0, by event."""
    cluster: Ints | None = None
    """By event."""
    turn: Ints | None = None
    """The calendar step of each point, from 0. The moves of one step may share their news."""

    def where(self, kept: Bools) -> Moves:
        """Some of the points. They stay a martingale if each is kept or not without knowing what follows."""
        if kept.all():
            return self
        return Moves(self.event[kept], self.price[kept], self.payout, self.cluster, pick(self.turn, kept))

    def changes(self, values: Floats | Ints) -> Bools:
        """Each event's first point, and those at which `values` differs from the point before."""
        changed: Bools = self.index == 0
        changed[1:] |= values[1:] != values[:-1]
        return changed

    @cached_property
    def starts(self) -> Ints:
        return np.flatnonzero(np.diff(self.event, prepend=-1))

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.starts, append=len(self.event))

    @cached_property
    def ends(self) -> Ints:
        return self.starts + self.lengths - 1

    @cached_property
    def index(self) -> Ints:
        """How many points of its event come before each point."""
        return np.arange(len(self.event)) - np.repeat(self.starts, self.lengths)

    @cached_property
    def move(self) -> Floats:
        following = np.roll(self.price, -1)
        following[self.ends] = self.payout[self.event[self.ends]]
        return following - self.price

    @cached_property
    def clusters(self) -> Clusters:
        """Of the events that have a point."""
        codes = None if self.cluster is None else self.cluster[self.event[self.starts]]
        return Clusters.of(len(self.starts), codes)

    def earlier(self, values: Floats, lag: int) -> Floats:
        """The values `lag` points before, and 0 where the event has none."""
        return np.roll(values, lag) * (self.index >= lag)

    def rise(self, window: int) -> Floats:
        """Each price less the one `window` points before, and 0 where the event has none."""
        return np.where(self.index >= window, self.price - np.roll(self.price, window), 0.0)

    def running_total(self, values: Floats) -> Floats:
        """The sum of `values` over each event's points so far."""
        totals = np.cumsum(values)
        return totals - np.repeat(totals[self.starts] - values[self.starts], self.lengths)

    def gain(self, weights: Floats, *, cost: float = 0.0, shared_news: bool = False) -> Gain:
        """The sum of `weights` times the moves, less `cost` a share, with a cluster-robust score interval.

        Any price may jump to 0 or 1. The interval allows for jumps of that size even if the sample has none.
        With `shared_news` the p-value also allows for news that moves many markets at once.
        """
        sizes = np.abs(weights)
        shares = np.add.reduceat(sizes, self.starts)
        held = np.flatnonzero(shares)
        totals = (np.add.reduceat(weights * self.move, self.starts) - cost * shares)[held]
        clusters = self.clusters.take(held)
        mean = mean_interval(totals, clusters, jumps=self._jumps(weights, sizes))
        all_shares = float(shares.sum())
        stake = (all_shares - float(weights.sum())) / 2 + float(weights @ self.price)
        pvalue = mean.pvalue
        if shared_news and self.turn is not None and pvalue < 1:
            gains = math.copysign(1, mean.estimate.value) * (weights * self.move - cost * sizes)
            pvalue = max(pvalue, 2 * SharedLuck(day=self.turn).pvalue(gains, np.zeros(len(gains))))
        return Gain(mean.estimate.scaled(len(held)), pvalue, clusters.count, all_shares, stake)

    @cached_property
    def _settlement(self) -> tuple[Floats, Floats, Floats]:
        """The second, third and absolute third moments of a jump from each price to the payout."""
        variance = self.price * (1 - self.price)
        return variance, variance * (1 - 2 * self.price), variance * (1 - 2 * variance)

    def _jumps(self, weights: Floats, sizes: Floats) -> tuple[float, float] | None:
        second, third, absolute_third = self._settlement
        squares = weights * weights
        if not (variance := float(squares @ second)):
            return None
        signed, absolute = float((squares * weights) @ third), float((squares * sizes) @ absolute_third)
        return max(absolute - signed, 0) / 2 / variance, max(absolute + signed, 0) / 2 / variance
