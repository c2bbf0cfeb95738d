"""`Markets`: the one data type that every reader makes and every analysis takes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.records import Record
from oddsaudit.stats.arrays import Bools, Floats, Ints, Times
from oddsaudit.stats.fields import Fields

YES_NO = ("Yes", "No")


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
    no_verdict: str | None = None
    """A sentence on why this sample may not set the verdict, such as looking ahead."""
    age: Floats | None = None
    """For each event, how many seconds old the price was at the moment asked for."""
    bouncing: bool = False
    """The prices are quotes from a history, which bounce between bid and ask."""


@dataclass(frozen=True, eq=False)
class Grouping:
    """A name for each event, stored as an index into `names`."""

    codes: Ints
    names: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Paths:
    """Prices of the first outcome, thinned to one for each time step, sorted by event and then time.

    Each is the first price of its step, quoted strictly before the close. Unlike the last one, it is picked
    without knowing what follows, so fair prices stay a martingale. That holds only with each event's final
    move, from its last point to the payout (1 if `Markets.winner` is 0, else 0), which is not stored:
    without it, a market that closes early on Yes seems only ever to fall.
    """

    event: Ints
    time: Times
    """The end of the step. The price was known by then. An event may close during its last step."""
    price: Floats
    step: int
    """Seconds in a step. Steps without a new price are absent."""
    trusted: Bools | None = None
    """The points whose next move may count toward the verdict, as their sample does not look ahead.
    An event's points are all trusted or none are. None means all."""
    no_verdict: str | None = None
    """A sentence on why no point is trusted; None if any is."""


@dataclass(frozen=True)
class Unmatched(Record):
    """A name that the joined table does not have."""

    column: str
    value: str
    rows: int
    nearest: tuple[str, ...]
    """The joined table's likeliest names for it. They are never used unless `aliases` says so."""


@dataclass(frozen=True)
class Provenance(Record):
    """Where the data came from, and what was done to them."""

    files: tuple[str, ...] = ()
    """Every file that was read. No output may overwrite one."""
    paths: tuple[str, ...] = ()
    """The files and folders as the user named them."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The keywords that `read` was given."""
    dropped: Mapping[str, int] = field(default_factory=dict)
    """Rows left out, by reason."""
    notes: tuple[str, ...] = ()
    """Sentences on what was taken for what."""
    simulated: bool = False
    unmatched: tuple[Unmatched, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Markets:
    """Settled events, each with two or more outcomes of which one won, and named sources of prices.

    Make one with `oddsaudit.read` or `oddsaudit.simulate`. Arrays have one element for each event, unless
    they are called flat (see `Fields`). Times are `datetime64[s]` in UTC, NaT where unknown.
    """

    fields: Fields
    winner: Ints
    """The winning outcome's position in its event, from 0."""
    sources: tuple[Source, ...]
    labels: tuple[str, ...] | None = None
    """What each position means, such as H, D, A or `YES_NO`. None for runners, whose order means nothing."""
    ordered: bool = False
    standalone: Bools | None = None
    """For yes/no contracts: False inside a multi-outcome event. Among runners, True marks a (Yes, No) pair."""
    cluster: Ints | None = None
    """Events with the same code, from 0, may depend on each other in any way."""
    groups: Mapping[str, Grouping] = field(default_factory=dict)
    league: str | None = None
    """The grouping whose mix is held constant in trends."""
    period: str | None = None
    """The grouping, with names in time order, over which trends run: the season or the year."""
    time: Times | None = None
    """When the event took place, or when the forecast was made."""
    closed: Times | None = None
    scheduled: Times | None = None
    fee_rate: Floats | None = None
    fee_exponent: Floats | None = None
    """The venue's own taker fee for a share: rate * (p * (1 - p)) ** exponent."""
    paths: Paths | None = None
    snapshots: Markets | None = None
    """Prices at calendar times, clustered by market: a sample that does not look ahead."""
    provenance: Provenance = field(default_factory=Provenance)

    def __post_init__(self) -> None:
        if not len(self.fields):
            raise InputError("There is no event with both a price and a result.")
        sizes = self.fields.sizes
        if len(self.winner) != len(sizes) or ((self.winner < 0) | (self.winner >= sizes)).any():
            raise InputError("Each event needs one winner among its outcomes.")
        if len({source.name for source in self.sources}) < len(self.sources):
            raise InputError("Two sources have the same name. Name each one: NAME=COLUMN.")
        outcomes = sizes.sum()
        if any(len(source.p) != outcomes for source in self.sources):
            raise InputError("Each source needs one probability for each outcome.")

    def __len__(self) -> int:
        return len(self.fields)

    def __repr__(self) -> str:
        return f"<Markets: {len(self):,} events; sources {', '.join(source.name for source in self.sources)}>"

    def source(self, name: str) -> Source:
        return {source.name: source for source in self.sources}[name]

    def covered(self, source: Source) -> Bools:
        """The events that a source prices."""
        return ~np.isnan(source.p[self.fields.starts])

    def shared(self, *sources: Source) -> Markets:
        """These sources alone, on the events that all of them price. There must be one."""
        alone = replace(self, sources=sources, paths=None, snapshots=None)
        covered = np.logical_and.reduce([self.covered(source) for source in sources])
        return alone if covered.all() else alone.take(np.flatnonzero(covered))

    def take(self, events: Ints) -> Markets:
        """The chosen events, without price paths or snapshots."""
        fields, outcomes = self.fields.take(events)

        def pick[A: np.ndarray[Any, Any]](values: A | None) -> A | None:
            return None if values is None else values[events]

        return replace(
            self,
            fields=fields,
            winner=self.winner[events],
            sources=tuple(
                replace(source, p=source.p[outcomes], quoted=source.quoted[outcomes], age=pick(source.age))
                for source in self.sources
            ),
            standalone=pick(self.standalone),
            cluster=pick(self.cluster),
            groups={name: Grouping(group.codes[events], group.names) for name, group in self.groups.items()},
            time=pick(self.time),
            closed=pick(self.closed),
            scheduled=pick(self.scheduled),
            fee_rate=pick(self.fee_rate),
            fee_exponent=pick(self.fee_exponent),
            paths=None,
            snapshots=None,
        )


class SimulatedColumns(dict[str, Any]):
    """A dict of columns whose markets `read` labels as simulated."""


def yes_no_source(name: str, price: Floats, **details: Any) -> Source:
    """A source of yes/no contracts from the price of Yes. Yes is outcome 0."""
    both = np.column_stack([price, 1 - price]).ravel()
    return Source(name, both, both, **details)
