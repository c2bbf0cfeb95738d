"""One source on the events that it prices, with what several analyses of it share."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from oddsaudit.analyses.findings import MIN_CLUSTERS, Finding, Kind, VerdictTest
from oddsaudit.analyses.samples.offered import Offered
from oddsaudit.markets import Markets
from oddsaudit.source import Source
from oddsaudit.stats.arrays import Bools, Floats, Ints
from oddsaudit.stats.inference import Moments, Sample, Test
from oddsaudit.stats.prices.margins import METHODS, fair_probabilities
from oddsaudit.stats.prices.price_limits import (
    Extremes,
    bounces_off,
    coarse_floor,
    coarse_tick,
    extremes,
    heaped_tick,
    price_floor,
)
from oddsaudit.stats.scoring.kernels import SCORES, possible_scores


@dataclass(frozen=True, eq=False)
class View:
    markets: Markets
    """Only this source, and only its events."""
    events: Ints
    """Where those events stand in the whole set, in rising order."""
    condensed_from: View | None = None
    row: Ints | None = None
    """The row that stands for each of that view's events."""
    cut: float = 0.0
    """Prices up to this were left out, though they bounce across it."""
    tick: float = 0.0
    """The step of 5 cents or more that all or some of a market's prices were rounded to, if any."""
    _moments: dict[str, Moments] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, markets: Markets, source: Source) -> View:
        own = markets.shared(source)
        (source,) = own.sources
        events = np.flatnonzero(markets.covered(markets.source(source.name)))
        if source.place_margin is not None:
            return cls(own, events)
        tick = coarse_tick(source.quoted) if source.offered_at is not None and source.book is None else 0.0
        if not tick and source.offered_at == "one_price":  # odds such as 2, 4 and 5 are heaps of another kind
            tick = heaped_tick(source.quoted)
        return cls(own, events, tick=tick)

    def take(self, positions: Ints) -> View:
        """Some of this view's events, by their rising positions in it."""
        if len(positions) == len(self.events):
            return self
        return View(self.markets.take(positions), self.events[positions], cut=self.cut, tick=self.tick)

    @property
    def source(self) -> Source:
        return self.markets.sources[0]

    @property
    def whole(self) -> View:
        """With a row for each event."""
        return self.condensed_from or self

    @cached_property
    def sample(self) -> Sample:
        markets = self.markets
        return Sample(markets.fields, self.source.p, markets.winner, markets.clusters)

    @cached_property
    def methods(self) -> dict[str, Floats]:
        """Flat probabilities by each margin method, NaN where it has no answer. Empty without a margin."""
        source, fields = self.source, self.markets.fields
        if source.place_margin is not None:
            return dict(source.place_margin.methods)
        return {
            method: source.p if method == source.margin else fair_probabilities(source.quoted, fields, method)
            for method in (METHODS if source.margin else ())
        }

    @cached_property
    def mean_book(self) -> float:
        """What the quotes of an event sum to, on average."""
        rows = self.sample.clusters
        return rows.sum(self.markets.fields.sum(self.source.quoted)) / rows.size

    @cached_property
    def offered(self) -> Offered:
        """At the quotes, before any fee."""
        return Offered.of(self.markets, self.source)

    @cached_property
    def bare(self) -> View:
        """Without the groups, so that parts of it are quick to take."""
        markets = replace(self.markets, groups={}, teams=(), league=None, lead=None, period=None)
        return View(markets, self.events, cut=self.cut, tick=self.tick)

    @cached_property
    def extremes(self) -> Extremes | None:
        source = self.source
        traded = source.offered_at is not None
        floor = price_floor(self.whole.source.quoted, bouncing=source.bouncing) if traded else 0.0
        if self.tick:
            floor = max(floor, coarse_floor(self.whole.source.quoted, self.tick))
        trades = source.offered_at == "one_price" and bounces_off(self.whole.source.quoted, floor)
        return extremes(
            source.p,
            source.quoted,
            self.markets.fields,
            floor=floor,
            bouncing=source.bouncing or trades,
            tick=self.tick,
        )

    @cached_property
    def clear(self) -> Bools:
        """The events with no price at an end of the scale."""
        if self.extremes is None:
            return np.ones(len(self.events), dtype=bool)
        return ~self.markets.fields.reduce(np.logical_or, self.extremes.marked)

    @cached_property
    def tested(self) -> View | None:
        """The events and chances given that no outcome at an end of the scale won. None if nothing is left."""
        if self.extremes is None:
            return self
        fields, kept = self.markets.fields, ~self.extremes.marked
        if self.markets.suspect is not None:  # their prices are in doubt, and a test must count them all
            kept = kept | fields.spread(self.markets.suspect)
        events = np.flatnonzero(kept[self.sample.winners] & (fields.sum(kept.astype(float)) > 1))
        if not len(events):
            return None
        part, kept = self.take(events), kept[fields.take(events)[1]]
        fields, p = part.markets.fields, part.source.p * kept
        markets = replace(part.markets, sources=(replace(part.source, p=p / fields.spread(fields.sum(p))),))
        return View(markets, part.events, cut=self.extremes.cut, tick=self.tick)

    def balanced(self, values: Floats) -> Floats:
        """Flat values, scaled down in the largest clusters, so that a few of them cannot drown the rest."""
        weights = self.sample.clusters.caps(MIN_CLUSTERS)
        return values if weights is None else values * self.markets.fields.spread(weights)

    @property
    def testable(self) -> bool:
        return self.sample.clusters.count >= MIN_CLUSTERS

    @property
    def score_names(self) -> list[str]:
        return [score for score in SCORES if score != "rps" or self.markets.ordered]

    @property
    def main_score(self) -> str:
        """The score that people quote for this kind of market."""
        if self.markets.fields.width == 2:
            return "brier"
        return "rps" if self.markets.ordered else "log_loss"

    def worst(self, score: str) -> float:
        """The highest value that a score can take."""
        return {"log_loss": np.inf, "brier": 1.0 if self.markets.fields.width == 2 else 2.0}.get(score, 1.0)

    def possible_scores(self, score: str) -> Floats:
        return possible_scores(self.source.p, self.markets.fields, score)

    def moments(self, score: str) -> Moments:
        if score not in self._moments:
            self._moments[score] = self.sample.moments(self.possible_scores(score))
        return self._moments[score]

    @cached_property
    def readings(self) -> list[Floats]:
        """Each way to read the quotes as probabilities. Where a method has no answer, the chosen one stands."""
        chosen = self.sample.possible
        return [np.where(np.isnan(p), chosen, p) if np.isnan(p).any() else p for p in self.methods.values()]

    def robust_pvalue(self, values: Floats, test: Test) -> float:
        """The p-value of `sample.test(values)` under the margin method that best explains it away."""
        if not self.readings:
            return test.pvalue
        excesses = np.array([self.sample.excess(values, p) for p in self.readings])
        if excesses.min() <= 0 <= excesses.max():
            return 1.0
        kindest = self.readings[int(np.abs(excesses).argmin())]
        return max(test.pvalue, replace(self.sample, p=kindest).test(values).pvalue)

    def finding(self, kind: Kind, verdict_test: VerdictTest | None = None, **details: Any) -> Finding:
        """A finding on this source. It may set the verdict only for a market whose sample is sound."""
        source = self.source
        counts = source.role == "market" and source.no_verdict is None
        test = verdict_test if counts else None
        return Finding(source.name, kind, verdict_test=test, caveat=source.no_verdict, **details)
