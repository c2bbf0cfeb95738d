"""Bets at prices that were really on offer, and how each was settled."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from oddsaudit.stats.arrays import Bools, Floats, Ints
from oddsaudit.stats.fields import pick
from oddsaudit.stats.money.fees import Fee
from oddsaudit.stats.uncertainty.clusters import Clusters


@dataclass(frozen=True, eq=False)
class Offers:
    """One element for each bet. A bet against an outcome is a bet on its opposite.

    A win, a half loss and a push, at decimal odds of 2.5:

    >>> won, settled = np.array([True, False, False]), np.array([1, 0.5, 0])
    >>> Offers(np.full(3, 0.4), won, Clusters(3), settled=settled).profits
    array([ 1.5, -0.5,  0. ])
    """

    cost: Floats
    """Of a claim that pays 1: the price, or 1 / decimal odds."""
    won: Bools
    clusters: Clusters
    """Bets on one event share a cluster."""
    stake: Floats | None = None
    """The amount risked, which for a lay is the liability. None is 1 for each."""
    settled: Floats | None = None
    """The share of the stake that won or lost: 0 for a push, 0.5 for half of one. None is all of it."""
    known_profit: Floats | None = None
    """What the bet really made, as after a cash-out. NaN where that follows from the odds."""

    def __len__(self) -> int:
        return len(self.cost)

    def after(self, fee: Fee | None) -> Offers:
        """The same bets with the fee in their cost. A known profit is taken to be net already."""
        return self if fee is None else replace(self, cost=np.minimum(fee.cost(self.cost), 1.0))

    def take(self, rows: Ints) -> Offers:
        optional = (pick(values, rows) for values in (self.stake, self.settled, self.known_profit))
        return Offers(self.cost[rows], self.won[rows], self.clusters.take(rows), *optional)

    @cached_property
    def stakes(self) -> Floats:
        return np.ones(len(self)) if self.stake is None else self.stake

    @cached_property
    def at_risk(self) -> Floats:
        """The stakes, less what a push gave back."""
        return self.stakes if self.settled is None else self.stakes * self.settled

    @cached_property
    def payouts(self) -> Floats:
        """What the amounts at risk return if they win."""
        return self.at_risk / self.cost

    @cached_property
    def profits(self) -> Floats:
        if (known := self.known_profit) is not None and not np.isnan(known).any():
            return known
        profits: Floats = self.payouts * self.won - self.at_risk
        return profits if known is None else np.where(np.isnan(known), profits, known)
