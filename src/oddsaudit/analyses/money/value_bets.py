"""A belief set against the odds on offer. Every backtest starts here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from oddsaudit.analyses.money.arbitrage import arbitrage_books
from oddsaudit.analyses.samples.offered import Offered, offers_on
from oddsaudit.markets import Markets
from oddsaudit.records import Estimate, Record
from oddsaudit.source import Source
from oddsaudit.stats.arrays import Bools, Floats, Ints
from oddsaudit.stats.money.closing_value import ClosingLine, chance_range, closing_value
from oddsaudit.stats.money.ledger import Ledger

_ROUNDING = 1e-9  # an edge of exactly the least one is not above it


@dataclass(frozen=True, kw_only=True)
class Placed(Record):
    """One unit on each of some bets that a belief liked by more than `min_edge`."""

    belief: str
    at: str
    """Several names, with commas between them, stand for the best of their prices."""
    min_edge: float
    events: int
    """Those that the bets were picked from."""
    bets: int
    profit: float
    yield_: Estimate


@dataclass(frozen=True, kw_only=True)
class Arbitrage(Placed):
    """The bets in books that sum to less than 1."""

    sure_yield: float
    """The mean return of backing every outcome of those books, had the odds stood together."""


@dataclass(frozen=True, eq=False)
class ValueBets:
    """Arrays are flat over the whole markets, and NaN where there is no offer."""

    markets: Markets
    belief: Source
    at: Sequence[Source]
    """Each bet takes the best price among these."""
    cost: Floats
    after_fees: bool
    bookmaker: Ints | None
    """Which of `at` has that price. None if there is only one."""

    @classmethod
    def of(cls, markets: Markets, belief: Source, at: Sequence[Source], fee: str | None) -> ValueBets:
        cost, after_fees = _cost(markets, at[0], fee)
        bookmaker = np.zeros(len(cost), np.intp)
        for place, source in enumerate(at[1:], 1):
            cost, before = np.fmin(cost, _cost(markets, source, fee)[0]), cost
            bookmaker[(cost != before) & ~np.isnan(cost)] = place
        return cls(unweighted(markets), belief, at, cost, after_fees, bookmaker if len(at) > 1 else None)

    @cached_property
    def quoted(self) -> Floats:
        """The costs before fees."""
        if not self.after_fees:
            return self.cost
        return reduce(np.fmin, (Offered.of(self.markets, source).back for source in self.at))

    @property
    def name(self) -> str:
        return ",".join(source.name for source in self.at)

    @cached_property
    def edge(self) -> Floats:
        return self.belief.p / self.cost - 1

    @cached_property
    def in_arbitrage(self) -> Bools:
        fields = self.markets.fields
        return fields.spread(arbitrage_books(self.cost, fields))

    @property
    def events(self) -> int:
        """Those with both a belief and an offer."""
        return int(np.count_nonzero(self.markets.fields.reduce(np.logical_or, ~np.isnan(self.edge))))

    @property
    def bounces(self) -> bool:
        """Two last trades differ within the spread, where there is nothing to buy."""
        return self.belief.role == "market" and any(source.offered_at == "one_price" for source in self.at)

    def above(self, min_edge: float) -> Bools:
        return self.edge > min_edge + _ROUNDING

    def ledger(self, outcomes: Ints, stake: Floats | None = None) -> Ledger:
        return Ledger(offers_on(self.markets, outcomes, self.cost[outcomes], stake=stake))

    def placed(self, ledger: Ledger, min_edge: float, events: int) -> Placed:
        return Placed(
            belief=self.belief.name,
            at=self.name,
            min_edge=min_edge,
            events=events,
            bets=ledger.bets,
            profit=ledger.profit,
            yield_=ledger.yield_,
        )

    def arbitrage(self, liked: Bools, min_edge: float) -> Arbitrage | None:
        outcomes = np.flatnonzero(liked & self.in_arbitrage)
        if not len(outcomes):
            return None
        fields, ledger = self.markets.fields, self.ledger(outcomes)
        events = np.unique(fields.event[outcomes])
        sure = float(np.mean(1 / fields.sum(self.cost)[events])) - 1
        return Arbitrage(**vars(self.placed(ledger, min_edge, len(events))), sure_yield=sure)

    def closing_line(self, outcomes: Ints, close: Source | None) -> ClosingLine | None:
        """Of one unit on each of these outcomes, at the last price."""
        if close is None or not len(outcomes):
            return None
        chance = low = close.p[outcomes]
        if close.place_margin:
            low = np.fmin.reduce([p[outcomes] for p in close.place_margin.methods.values()])
        elif close.margin:
            fields = self.markets.fields
            event = fields.event[outcomes]
            books, flat = fields.take(event)
            low = chance_range(close.quoted[flat], books)[0][books.starts + outcomes - fields.starts[event]]
        offers = self.ledger(outcomes).offers
        return closing_value(1 / offers.cost, offers.stakes, chance, low, offers.clusters)


def unweighted(markets: Markets) -> Markets:
    """A bettor stakes the same on each bet, whatever weights the user gave the events."""
    return markets if markets.importance is None else replace(markets, importance=None)


def _cost(markets: Markets, source: Source, fee: str | None) -> tuple[Floats, bool]:
    charged = Offered.after_fees(markets, source, fee)
    return (charged or Offered.of(markets, source)).back, charged is not None
