"""A table as values. Every array has one element, or one line, for each of its rows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from oddsaudit.inputs import limits
from oddsaudit.inputs.tables.table import Table
from oddsaudit.markets import YES_NO, Grouping
from oddsaudit.provenance import Joined, Unmatched
from oddsaudit.stats.arrays import Bools, Floats, Ints, Times


@dataclass(frozen=True, eq=False)
class Prices:
    name: str
    cost: Floats
    """(rows, columns): the price, or 1 / decimal odds. NaN where there is none."""
    option: str
    """The keyword that named it: prob, odds or source."""
    columns: tuple[str, ...]
    role: Literal["market", "model"] = "market"
    stage: int = 0
    no_verdict: str | None = None

    bid: Floats | None = None
    """Shaped like `cost`, which is then the ask: the bid, or 1 / lay odds."""
    scored: Floats | None = None
    """With a bid: the price to score, where that is not the middle."""
    line: Floats | None = None
    """The handicap or total that each row's prices are on."""
    is_forecast: bool = False

    def moved(self, move: Callable[[Floats], Floats]) -> Prices:
        """With every array rearranged alike."""
        bid, scored, line = (
            None if each is None else move(each) for each in (self.bid, self.scored, self.line)
        )
        return replace(self, cost=move(self.cost), bid=bid, scored=scored, line=line)

    @property
    def is_odds(self) -> bool:
        return self.option != "prob"


@dataclass(frozen=True, eq=False)
class Entrants:
    """In a table with a row for each forecast: whose it is, and of which question. -1 stands for none."""

    who: Ints
    names: Sequence[str]
    question: Ints
    on: str
    """What identifies a question, in words."""
    until: Times | None = None
    """When each forecast was replaced or withdrawn."""
    benchmarks: frozenset[str] = frozenset()
    """The names that are not forecasters but there to be beaten."""
    most_sources: int = limits.SOURCES
    """With more forecasters than this, the crowd takes their place among the sources."""


@dataclass(frozen=True, eq=False)
class Scores:
    """What bets on a line are settled on."""

    kind: Literal["handicap", "total"]
    value: Floats
    """The first side's lead, or the sum of the scores."""


@dataclass(frozen=True, eq=False)
class Placings:
    """For events with several winners."""

    places: Floats | None
    """How many of each row's event win. None leaves it to the sum of the book."""
    position: Floats | None
    """Where each row finished, infinite if unplaced. None where the results say only who won."""


@dataclass(frozen=True, eq=False)
class Parsed:
    table: Table
    winner: Ints
    labels: tuple[str, ...] = YES_NO
    ordered: bool = False
    prices: tuple[Prices, ...] = ()
    swapped: Bools | None = None
    """The rows whose two outcomes change places in the end, as the file's order gives the result away."""
    scores: Scores | None = None
    placings: Placings | None = None
    event: Ints | None = None
    entrants: Entrants | None = None
    cluster: Ints | None = None
    cluster_given: bool = False
    importance: Floats | None = None
    standalone: Bools | None = None
    groups: Mapping[str, Grouping] = field(default_factory=dict)
    grouped_by: tuple[str, ...] = ()
    teams: tuple[Grouping, ...] = ()
    league: str | None = None
    lead: str | None = None
    period: str | None = None
    time: Times | None = None
    closed: Times | None = None
    scheduled: Times | None = None
    joined: Joined | None = None
    unmatched: tuple[Unmatched, ...] = ()
