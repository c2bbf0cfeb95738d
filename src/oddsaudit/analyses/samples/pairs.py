"""Two sources on the events that both price."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from oddsaudit import progress
from oddsaudit.analyses.findings import MIN_CLUSTERS, InGroup
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.inputs.history.durations import DAY, parse_duration
from oddsaudit.markets import Markets
from oddsaudit.source import Source
from oddsaudit.stats.arrays import Floats, Ints, Times
from oddsaudit.stats.inference import Sample
from oddsaudit.stats.scoring.kernels import event_scores


@dataclass(frozen=True, eq=False)
class Side:
    """One source of a pair. Unlike `View.take`, it copies only what is asked for."""

    view: View
    events: Ints
    """Where the shared events stand in the view."""
    outcomes: Ints | slice
    """The same for their outcomes, in its flat arrays."""
    sample: Sample

    @classmethod
    def of(cls, view: View, events: Ints) -> Side:
        if len(events) == len(view.events):
            return cls(view, events, slice(None), view.sample)
        sample, outcomes = view.sample.take(events)
        return cls(view, events, outcomes, sample)

    @property
    def source(self) -> Source:
        return self.view.source

    @property
    def name(self) -> str:
        return self.source.name

    def scores(self, score: str) -> Floats:
        return event_scores(self.sample.p, self.sample.fields, self.sample.winner, score)

    def days(self) -> tuple[Floats, Floats]:
        return price_days(self.view.markets, self.source, self.events)

    def is_later_than(self, other: Side) -> bool:
        return self.source.is_later_than(other.source)


@dataclass(frozen=True, eq=False)
class Pair:
    a: Side
    b: Side
    lead: InGroup | None = None
    """The one lead that these events have, if they were split by lead."""

    def __len__(self) -> int:
        return len(self.a.events)

    @property
    def directions(self) -> tuple[tuple[Side, Side], tuple[Side, Side]]:
        return (self.a, self.b), (self.b, self.a)

    @property
    def testable(self) -> bool:
        return self.a.sample.clusters.count >= MIN_CLUSTERS

    @property
    def caveat(self) -> str | None:
        return self.a.source.no_verdict or self.b.source.no_verdict


def price_days(markets: Markets, source: Source, events: Ints) -> tuple[Floats, Floats]:
    """The days, since 1970, of each event's price and payout. Either date stands in for the other."""
    time, closed = (_days(times, events) for times in (markets.time, markets.closed))
    time, closed = np.where(np.isnan(time), closed, time), np.where(np.isnan(closed), time, closed)
    if source.horizon is not None:  # it counts back from the event's time
        time -= parse_duration(source.name, "horizon") / DAY
    return np.floor(time), np.floor(np.where(closed > time, closed, time))


def _days(times: Times | None, events: Ints) -> Floats:
    if times is None:
        return np.full(len(events), np.nan)
    shared = times[events]
    return np.where(np.isnat(shared), np.nan, shared.astype(np.int64) / 86_400)


def reference(views: Sequence[View]) -> View:
    """The source to set the others against: the last market price; among equals, the fullest."""

    def rank(view: View) -> tuple[bool, int, int, str]:
        is_market = view.source.role == "market"
        return is_market, view.source.stage * is_market, len(view.events), view.source.name

    return max(views, key=rank)


def pairs(views: Sequence[View], task: str, *, most: int) -> Iterator[Pair]:
    """Every pair that shares an event. Past `most` sources, only those with the `reference`."""
    chosen = list(combinations(views, 2)) if len(views) <= most else _with_reference(views)
    for done, (a, b) in enumerate(chosen):
        progress.step(task, done, len(chosen))
        position = np.full(max(a.events[-1], b.events[-1]) + 1, -1)
        position[b.events] = np.arange(len(b.events))
        in_b = position[a.events]
        if len(in_a := np.flatnonzero(in_b >= 0)):
            yield Pair(Side.of(a, in_a), Side.of(b, in_b[in_a]))


def lead_by_lead(found: Iterable[Pair]) -> Iterator[Pair]:
    """A pair for each lead. One source may be better at short leads and worse at long ones, which a pool hides."""
    for pair in found:
        markets = pair.a.view.markets
        if markets.lead is None:
            yield pair
            continue
        leads = markets.groups[markets.lead]
        codes = leads.codes[pair.a.events]
        for code in np.unique(codes).tolist():
            a, b = (Side.of(side.view, side.events[codes == code]) for side in (pair.a, pair.b))
            yield Pair(a, b, InGroup(markets.lead, leads.names[code]))


def _with_reference(views: Sequence[View]) -> list[tuple[View, View]]:
    centre = reference(views)
    return [(view, centre) for view in views if view is not centre]
