"""`Source`: one set of prices or forecasts in a `Markets`."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from oddsaudit.stats.arrays import Bools, Floats, Ints
from oddsaudit.stats.fields import pick
from oddsaudit.stats.prices.book import Book
from oddsaudit.stats.prices.places import PlaceMargin

CLOSE = "_close"
EARLY = {"open", "opening", "opener", "early", "earlier", "morning"}
LATE = {"close", "closing", "closed", "final", "late", "later"}
type OfferedAt = Literal["book", "odds", "one_side", "one_price"]
"""A bid and an ask; odds on every outcome; odds on Yes alone; or one price, with a spread that is not known."""


@dataclass(frozen=True, eq=False)
class Source:
    """One set of prices or forecasts. Flat arrays are NaN throughout an event that it does not cover."""

    name: str
    p: Floats
    """Flat fair probabilities, which sum to 1 in each event."""
    quoted: Floats
    """Flat cost of a claim that pays 1: the price as quoted, or 1 / decimal odds."""
    margin: str | None = None
    """The method that turned `quoted` into `p`; None where there was no margin to remove."""
    role: Literal["market", "model"] = "market"
    stage: int = 0
    """Orders market sources in time: lower is earlier, and equal is simultaneous."""
    blurred: bool = False
    """Many prices are the middle of several with one stamp, and so lag the market."""
    unordered: frozenset[str] = frozenset()
    """The market sources that may be earlier or later than this one, whatever their stages."""
    no_verdict: str | None = None
    """A sentence on why this sample may not set the verdict, such as looking ahead."""
    age: Floats | None = None
    """For each event, how many seconds old the price was at the moment asked for."""
    bouncing: bool = False
    """The prices are quotes from a history, which bounce between bid and ask."""
    quoted_as: Literal["prob", "odds"] = "prob"
    close_of: str | None = None
    """The name of the earlier source whose closing price this is. That source may be absent."""
    horizon: float | None = None
    """For a price from a history: how many seconds before the event's end it was asked for."""
    book: Book | None = None
    """The bid and the ask, where both are known. `quoted` then lies between them, as a rule in the middle."""
    place_margin: PlaceMargin | None = None
    """For the runners of events with several winners."""
    is_forecast: bool = False
    """Its column evidently holds a forecast. It gets a verdict as a market does, but nobody could bet at it."""

    def is_later_than(self, other: Source) -> bool:
        """Known only among market prices: a model's time is not."""
        return (
            self.role == other.role == "market"
            and self.stage > other.stage
            and other.name not in self.unordered
        )

    def take(self, events: Ints, outcomes: Ints) -> Source:
        """The chosen events, whose outcomes have these flat positions."""
        p = self.p[outcomes]
        return replace(
            self,
            p=p,
            quoted=p if self.quoted is self.p else self.quoted[outcomes],
            age=pick(self.age, events),
            book=self.book and self.book.take(outcomes),
            place_margin=self.place_margin and self.place_margin.take(events, outcomes),
        )

    def only(self, outcomes: Bools) -> Source:
        """Without a price for any other outcome."""

        def kept(flat: Floats) -> Floats:
            return np.where(outcomes, flat, np.nan)

        book = self.book and Book(kept(self.book.bid), kept(self.book.ask))
        return replace(self, p=kept(self.p), quoted=kept(self.quoted), book=book)

    @property
    def offered_at(self) -> OfferedAt | None:
        """What could be bet at. None for a model or a forecast, whose probabilities are not prices."""
        if self.role == "model" or self.is_forecast:
            return None
        if self.book is not None:
            return "book"
        if self.quoted_as == "prob":
            return "one_price"
        return "odds" if self.margin is not None and self.place_margin is None else "one_side"


def closed_source(name: str) -> str | None:
    """By convention, NAME_close is the closing price of NAME."""
    return name.removesuffix(CLOSE) if name.endswith(CLOSE) else None


def quoter(name: str) -> str:
    """Whose price a source is: its name without the words that say when it was taken.

    >>> quoter("pinnacle_open"), quoter("Pinnacle close"), quoter("early")
    ('pinnacle', 'pinnacle', '')
    """
    return " ".join(word for word in re.findall(r"[^\W_]+", name.lower()) if word not in EARLY | LATE)


def yes_no_source(name: str, price: Floats, **details: Any) -> Source:
    """A source of yes/no contracts from the price of Yes. Yes is outcome 0."""
    both = np.column_stack([price, 1 - price]).ravel()
    return Source(name, both, both, **details)
