"""The two prices of an order book."""

from dataclasses import dataclass

from oddsaudit.stats.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Book:
    """Flat prices of a claim that pays 1. On an exchange the ask is 1 / back odds, and the bid 1 / lay odds."""

    bid: Floats
    """What the claim can be sold for. 0 where nobody bids."""
    ask: Floats
    """What it costs to buy."""

    def take(self, outcomes: Ints) -> Book:
        return Book(self.bid[outcomes], self.ask[outcomes])
