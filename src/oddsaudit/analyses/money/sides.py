"""What one unit on the same side of every event returned, in all and line by line."""

from dataclasses import dataclass, replace

import numpy as np

from oddsaudit.analyses.samples.offered import Offered
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.markets import Markets
from oddsaudit.records import Record, Rows
from oddsaudit.source import Source
from oddsaudit.stats.arrays import Ints
from oddsaudit.stats.money.ledger import Ledger, Tally, rows_by_code


@dataclass(frozen=True)
class Line(Record):
    """The bets on one handicap or total, or on all of them. Wins and losses are the first side's."""

    line: float | None
    n: int
    won: int
    half_won: int
    pushed: int
    half_lost: int
    lost: int
    sides: dict[str, Tally]


class Sides:
    """At the quoted prices, before fees and without weights. Pushes count among the bets."""

    def __init__(self, markets: Markets, source: Source) -> None:
        self.markets, self.offered = markets, Offered.of(replace(markets, importance=None), source)
        self.events = np.flatnonzero(markets.priced(source))

    @classmethod
    def of(cls, markets: Markets, view: View) -> Sides:
        """A view has no pushes, so bets on a line are taken from the whole `markets`."""
        if markets.line is None:
            return cls(view.markets, view.source)
        return cls(markets, markets.source(view.source.name))

    def tallies(self, events: Ints | None = None) -> dict[str, Tally]:
        """By label, without the sides that nobody offered."""
        markets, found = self.markets, {}
        firsts = markets.fields.starts[self.events if events is None else events]
        for position, label in enumerate(markets.labels or ()):
            outcomes = self.offered.on_offer(firsts + position)
            if len(outcomes):
                found[label] = Ledger(self.offered.offers(outcomes)).tally()
                if (
                    markets.places is not None and markets.settled is not None
                ):  # a dead heat's parts are one bet
                    bets = round(markets.settled[markets.fields.event[outcomes]].sum())
                    found[label] = replace(found[label], bets=bets)
        return found

    def settlement(self) -> Line | None:
        """None unless the bets are on lines."""
        return None if self.markets.line is None else self._line(None, self.events)

    def lines(self) -> Rows[Line]:
        if self.markets.line is None:
            return Rows()
        values, codes = np.unique(self.markets.line[self.events], return_inverse=True)
        parts = zip(values.tolist(), rows_by_code(codes, len(values)), strict=True)
        return Rows(self._line(value, self.events[rows]) for value, rows in parts)

    def _line(self, line: float | None, events: Ints) -> Line:
        markets = self.markets
        settled = 1.0 if markets.settled is None else markets.settled[events]
        covered = np.where(markets.winner[events] == 0, settled, -settled)
        won, half_won, pushed, half_lost, lost = (
            int(np.sum(covered == each)) for each in (1, 0.5, 0, -0.5, -1)
        )
        return Line(line, len(events), won, half_won, pushed, half_lost, lost, self.tallies(events))
