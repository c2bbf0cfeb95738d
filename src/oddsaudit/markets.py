"""`Markets`: the one data type that every reader makes and every analysis takes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from oddsaudit.errors import InputError
from oddsaudit.forecasts import Forecasts
from oddsaudit.provenance import Provenance
from oddsaudit.source import Source
from oddsaudit.stats.arrays import Bools, Floats, Ints, Times
from oddsaudit.stats.fields import Fields, pick
from oddsaudit.stats.uncertainty.clusters import Clusters
from oddsaudit.stats.uncertainty.shared_luck import SharedLuck, day_numbers, ends_of_runs

YES_NO = ("Yes", "No")


_PER_EVENT = (
    *("standalone", "cluster", "suspect", "settled", "importance", "repeats", "line", "places"),
    *("time", "closed", "scheduled", "fee_rate", "fee_exponent"),
)
"""The optional arrays of `Markets` that have one element for each event."""


@dataclass(frozen=True, eq=False)
class Grouping:
    """A name for each event, stored as an index into `names`."""

    codes: Ints
    names: tuple[str, ...]
    numbers: Floats | None = None
    """Each event's value, where the column holds numbers."""
    banded: bool = False
    """The numbers are too many to be groups, so the names are ranges of them."""

    def take(self, events: Ints) -> Grouping:
        return replace(self, codes=self.codes[events], numbers=pick(self.numbers, events))


@dataclass(frozen=True, eq=False)
class Calendar:
    """When the events of a condensed sample were settled: an entry for each day and row, in order of day."""

    row: Ints
    time: Times
    repeats: Floats

    def take(self, rows: Ints, among: int) -> Calendar:
        place = np.full(among, -1)
        place[rows] = np.arange(len(rows))
        kept = np.flatnonzero((place >= 0)[self.row])
        return Calendar(place[self.row[kept]], self.time[kept], self.repeats[kept])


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
    blurred: bool = False
    """Many steps hold several prices with one stamp. Their middle lags the market, which looks like momentum."""


@dataclass(frozen=True, eq=False)
class Trades:
    """A history of trades, summed: one row for each market, taker's side and cent of price, in order of market."""

    markets: Markets
    """All that `market` counts. Some may have no price at any horizon."""
    market: Ints
    taker_yes: Bools
    price: Floats
    """The mean price of Yes, by volume."""
    contracts: Floats
    fills: Floats
    trusted: Bools
    """The markets that were not picked by their outcome."""
    caveat: str | None
    """Why no market can be trusted so."""
    left_out: Mapping[str, int]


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
    """True for a yes/no contract on its own, whose outcomes are (Yes, No). False for a multi-outcome event,
    or for one of its contracts."""
    cluster: Ints | None = None
    """Events with the same code, from 0, may depend on each other in any way."""
    cluster_given: bool = False
    """The user named the clusters; they were not inferred."""
    days_shared: bool = True
    """Events that settle on one day may share a shock. False where the user vouches that they do not."""
    suspect: Bools | None = None
    """A few rows that may be here, at these prices, because of their results. Tests take them at their worst."""
    settled: Floats | None = None
    """The share of a stake that the event settles, and so its weight: 0.5 for a half win or half loss on a quarter
    line, part of a dead heat, or 0 for a push, whose winner means nothing."""
    importance: Floats | None = None
    """The user's weight for the event, such as its volume, above 0."""
    repeats: Floats | None = None
    """How many equal events the row stands for. Only a condensed sample has it."""
    calendar: Calendar | None = None
    """It stands in for the times of a condensed sample."""
    groups: Mapping[str, Grouping] = field(default_factory=dict)
    grouped_by: tuple[str, ...] = ()
    """The groupings that the user asked for, in their order."""
    teams: tuple[Grouping, ...] = ()
    """Who played, where a layout says so. Only lists of bets use them."""
    league: str | None = None
    """The grouping whose mix is held constant in trends."""
    lead: str | None = None
    """The grouping, with names in rising order, of how far ahead each forecast was made."""
    period: str | None = None
    """The grouping, with names in time order, over which trends run: the season or the year."""
    time: Times | None = None
    """When the event took place, or when the forecast was made."""
    closed: Times | None = None
    scheduled: Times | None = None
    fee_rate: Floats | None = None
    fee_exponent: Floats | None = None
    """The venue's own taker fee for a share: rate * (p * (1 - p)) ** exponent."""
    line: Floats | None = None
    """The handicap or total. A match on which the sources have different lines is an event for each."""
    places: Floats | None = None
    """How many won, where several could. A dead heat is an event for each part of the stake."""
    paths: Paths | None = None
    trades: Trades | None = None
    snapshots: Markets | None = None
    """Prices at calendar times, clustered by market: a sample that does not look ahead."""
    forecasts: Forecasts | None = None
    """Every forecast of a long table whose sources do not tell all: it has updates, or many forecasters."""
    provenance: Provenance = field(default_factory=Provenance)

    def __post_init__(self) -> None:
        if not len(self.fields):
            raise InputError("There is no event with both a price and a result.")
        sizes = self.fields.sizes
        if len(self.winner) != len(sizes) or not self.fields.hold(self.winner):
            raise InputError("Each event needs one winner among its outcomes.")
        if len({source.name for source in self.sources}) < len(self.sources):
            raise InputError("Two sources have the same name. Name each one: NAME=COLUMN.")
        outcomes = self.fields.outcomes
        if any(len(flat) != outcomes for source in self.sources for flat in (source.p, source.quoted)):
            raise InputError("Each source needs one probability for each outcome.")
        per_event = list(self.per_event.items())
        per_event += [(f"The grouping {name}", group.codes) for name, group in self.groups.items()]
        per_event += [(f"The age of {source.name}", source.age) for source in self.sources]
        for name, values in per_event:
            if values is not None and len(values) != len(sizes):
                raise InputError(f"{name} needs one value for each of the {len(sizes):,} events.")
        if self.labels is not None and len(self.labels) != self.fields.width:
            raise InputError("Each event needs one outcome for each label.")
        for grouping in (self.league, self.lead, self.period):
            if grouping is not None and grouping not in self.groups:
                raise InputError(f"There is no grouping {grouping}.")

    def checked(self) -> Markets:
        """These markets, once their values are checked. It reads every price, so only their makers call it."""
        for source, (fields, places) in product(self.sources, self.fields.blocks()):
            p, quoted = source.p[places], source.quoted[places]
            total = fields.sum(p)
            if np.count_nonzero(np.isnan(p)) != fields.sizes[np.isnan(total)].sum():
                raise InputError(f"{source.name} must price all of an event's outcomes or none.")
            if (p < 0).any() or (quoted < 0).any() or (abs(total - 1) > 1e-6).any():
                raise InputError(f"The probabilities of {source.name} must be from 0 to 1, and sum to 1.")
        if self.settled is not None and not ((self.settled >= 0) & (self.settled <= 1)).all():
            raise InputError("The share of a stake that is settled must be from 0 to 1.")
        if self.importance is not None and not (self.importance > 0).all():
            raise InputError("Each weight must be above 0.")
        for name, group in self.groups.items():
            if group.codes.min() < 0 or group.codes.max() >= len(group.names):
                raise InputError(f"Each event needs a name in the grouping {name}.")
        return self

    @property
    def kind(self) -> Literal["yes_no", "labelled", "runners"]:
        """Yes/no contracts; outcomes whose position has a meaning, such as H, D, A; or fields of runners."""
        if self.labels is None:
            return "runners"
        return "yes_no" if self.labels == YES_NO else "labelled"

    @property
    def per_event(self) -> dict[str, NDArray[Any] | None]:
        return {name: getattr(self, name) for name in _PER_EVENT}

    @cached_property
    def clusters(self) -> Clusters:
        """What each row counts for, and which depend on each other."""
        weights = [each for each in (self.settled, self.importance) if each is not None]
        return Clusters.of(
            len(self), self.cluster, np.prod(weights, axis=0) if weights else None, self.repeats
        )

    @cached_property
    def won(self) -> Bools:
        """Flat marks of the winners."""
        return self.fields.won(self.winner)

    @property
    def suspects(self) -> int:
        return 0 if self.suspect is None else round(self.clusters.sum(self.suspect))

    @cached_property
    def settled_on(self) -> Times | None:
        """The best account of when each event's luck fell, where events of one day may share it.

        The scheduled end comes first, as the actual close may depend on the result.
        """
        if self.calendar is not None:
            return self.calendar.time
        known = (times for times in (self.scheduled, self.closed, self.time) if times is not None)
        times = next((times for times in known if 2 * np.isnat(times).sum() <= len(times)), None)
        if times is None or not self.days_shared:
            return None
        if times is self.time and self.cluster is not None:
            # A question that is priced again on each of a few days was not settled on them.
            day, firsts = day_numbers(times), np.zeros(self.cluster.max() + 1, np.intp)
            firsts[self.cluster] = day
            if np.mean(firsts[self.cluster] != day) > 0.25 and SharedLuck(day=day).few_days:
                return None
        return times

    @cached_property
    def shared_luck(self) -> SharedLuck:
        if self.settled_on is None:
            return SharedLuck(self.cluster, repeats=self.repeats)
        if not self.sources:
            return SharedLuck(self.cluster, day_numbers(self.settled_on), repeats=self.repeats)
        fields, p = self.fields, np.nan_to_num(self.sources[0].p)
        surprises = [p[fields.starts + self.winner] - fields.sum(p * p)]  # of the favourites
        if self.labels:
            surprises.append(self.priced(self.sources[0]) * (self.winner == 0) - fields.firsts(p))
        day = day_numbers(self.settled_on)
        if (span := round((self.sources[0].horizon or 0) / 86_400)) > 1:
            # Prices taken a week before their ends face the same week's news.
            day = ends_of_runs(day, span)
        luck = SharedLuck(self.cluster, None, fields.reduce(np.maximum, p), self.repeats, surprises)
        if self.calendar is not None:
            luck = replace(
                luck.take(self.calendar.row), repeats=self.calendar.repeats, origin=self.calendar.row
            )
        return replace(luck, day=day)

    def __len__(self) -> int:
        return len(self.fields)

    def __repr__(self) -> str:
        return f"<Markets: {len(self):,} events; sources {', '.join(source.name for source in self.sources)}>"

    def source(self, name: str) -> Source:
        return {source.name: source for source in self.sources}[name]

    def priced(self, source: Source) -> Bools:
        """The events that a source prices, pushes included."""
        return ~np.isnan(self.fields.firsts(source.p))

    def covered(self, source: Source) -> Bools:
        """The events on which a source can be scored: a push has no result."""
        return self.priced(source) if self.settled is None else self.priced(source) & (self.settled > 0)

    def shared(self, *sources: Source) -> Markets:
        """These sources alone, on the events that all of them price. There must be one."""
        alone = replace(self, sources=sources, paths=None, snapshots=None, forecasts=None)
        covered = np.logical_and.reduce([self.covered(source) for source in sources])
        return alone if covered.all() else alone.take(np.flatnonzero(covered))

    def take(self, events: Ints) -> Markets:
        """The chosen events, without price paths, snapshots or single forecasts."""
        fields, outcomes = self.fields.take(events)
        per_event: dict[str, Any] = {name: pick(values, events) for name, values in self.per_event.items()}
        return replace(
            self,
            fields=fields,
            winner=self.winner[events],
            sources=tuple(source.take(events, outcomes) for source in self.sources),
            groups={name: group.take(events) for name, group in self.groups.items()},
            teams=tuple(team.take(events) for team in self.teams),
            calendar=self.calendar and self.calendar.take(events, len(self)),
            paths=None,
            snapshots=None,
            forecasts=None,
            **per_event,
        )


class SimulatedColumns(dict[str, Any]):
    """A dict of columns whose markets `read` labels as simulated."""
