"""What a set of bets made, and how much of that could be luck. Every return in the package comes from here."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from oddsaudit.records import UNDEFINED, Estimate, Record
from oddsaudit.stats.arrays import Floats, Ints, Seed
from oddsaudit.stats.money.offers import Offers
from oddsaudit.stats.money.payout_chance import chance_of_payout, saddlepoint_chance
from oddsaudit.stats.uncertainty.intervals import Mean, mean_interval, ratio_interval


@dataclass(frozen=True)
class Tally(Record):
    bets: int
    profit: float
    return_: Estimate
    """Profit over stakes, pushes included."""


@dataclass(frozen=True, eq=False)
class Ledger:
    """Luck is measured against bets that each break even at their cost."""

    offers: Offers

    def take(self, rows: Ints) -> Ledger:
        return Ledger(self.offers.take(rows))

    def split(self, codes: Ints, count: int) -> list[Ledger]:
        """A ledger for each code from 0 to `count` - 1."""
        return [self.take(rows) for rows in rows_by_code(codes, count)]

    def tally(self) -> Tally:
        return Tally(self.bets, self.profit, self.yield_)

    @property
    def bets(self) -> int:
        return self.offers.clusters.size

    @cached_property
    def staked(self) -> float:
        return self._sum(self.offers.stakes)

    @cached_property
    def profit(self) -> float:
        return self._sum(self.offers.profits)

    @cached_property
    def variances(self) -> Floats:
        """Of each bet's profit."""
        return self.offers.at_risk * self._winnings

    @cached_property
    def null_variance(self) -> float:
        """Of the profit, if the bets are independent."""
        return self._sum(self.variances)

    @cached_property
    def design_effect(self) -> float:
        return self.offers.clusters.design_effect(self.offers.profits)

    @cached_property
    def against_even(self) -> Mean:
        """The yield, with a two-sided test that takes its variance from the results, as hedged bets need."""
        offers, winnings, variance = self.offers, self._winnings, self.null_variance or 1.0
        clusters, variances = offers.clusters, self.variances
        # A bet falls by what it risks with the chance 1 - cost, and otherwise rises by its winnings.
        falls = variances * offers.cost
        jumps = (
            clusters.dot(falls, offers.at_risk) / variance,
            clusters.dot(variances - falls, winnings) / variance,
        )
        if offers.stake is None or not self.staked:
            return mean_interval(offers.profits, clusters, jumps=jumps, design_effect=self.design_effect)
        return ratio_interval(
            offers.profits, offers.stake, clusters, jumps=jumps, design_effect=self.design_effect
        )

    @cached_property
    def yield_(self) -> Estimate:
        """Profit over stakes. The odds say how large a surprise is, as the sample may hold none."""
        if not self.staked:
            return UNDEFINED
        offers, found = self.offers, self.against_even.estimate
        value = self.profit / self.staked
        best = (
            self._sum(offers.payouts if offers.settled is None else offers.stakes / offers.cost) / self.staked
            - 1
        )
        # With one cluster there is no interval, and all that is known is what such bets can return.
        low, high = float(np.fmax(found.low, -1.0)), float(np.fmin(found.high, best))
        return Estimate(value, min(low, value), max(high, value))

    @property
    def without_largest_win(self) -> float:
        """The yield of the other bets."""
        offers = self.offers
        profit, staked = self.profit, self.staked
        if len(offers) and offers.profits[best := offers.profits.argmax()] > 0:
            profit, staked = profit - float(offers.profits[best]), staked - float(offers.stakes[best])
        return profit / staked if staked > 0 else math.nan

    @cached_property
    def pvalue(self) -> float:
        """The chance of this profit or more, by a saddlepoint tail that allows for clusters."""
        if not self.null_variance:
            return 1.0
        offers = self.offers
        return saddlepoint_chance(offers.cost, offers.payouts, self._paid, offers.clusters)

    def chance(self, *, least_clusters: int, rng: Seed = 0) -> tuple[float, str]:
        """As `pvalue`, but exact or simulated where the bets or clusters are few; and the method."""
        offers = self.offers
        if not offers.at_risk.any():
            return 1.0, "exact"
        return chance_of_payout(
            offers.cost, offers.payouts, self._paid, offers.clusters, least_clusters=least_clusters, rng=rng
        )

    @property
    def _winnings(self) -> Floats:
        return self.offers.payouts - self.offers.at_risk

    @property
    def _paid(self) -> Floats:
        return self.offers.at_risk + self.offers.profits

    def _sum(self, values: Floats) -> float:
        return self.offers.clusters.sum(values)


def rows_by_code(codes: Ints, count: int) -> list[Ints]:
    """The rising positions of each code from 0 to `count` - 1."""
    order = np.argsort(codes.astype(np.min_scalar_type(count)), kind="stable")  # narrow codes sort by radix
    return np.split(order, np.cumsum(np.bincount(codes, minlength=count))[:-1])
