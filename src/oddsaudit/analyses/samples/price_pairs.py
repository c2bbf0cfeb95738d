"""Which earlier and later prices belong together, and how each event's price moved between them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import starmap
from typing import Any

from oddsaudit.analyses.findings import Finding, Kind
from oddsaudit.analyses.samples.pairs import Side, pairs
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.markets import Grouping, Markets
from oddsaudit.source import Source
from oddsaudit.stats.arrays import Floats
from oddsaudit.stats.groups.means import Bins
from oddsaudit.stats.groups.standardise import PriceMix
from oddsaudit.stats.inference import Moments
from oddsaudit.stats.scoring.kernels import possible_scores


@dataclass(frozen=True, eq=False)
class Move:
    """Two prices of the same events."""

    earlier: View
    later: Side
    score: str
    gains: Floats
    """Flat: the earlier price's score less the later one's, if that outcome wins."""
    index: Floats
    """The score that the earlier price expects: how open each event looked before the move."""

    @classmethod
    def of(cls, earlier: View, later: View) -> Move | None:
        """None if they share no event."""
        pair = next(pairs([earlier, later], "Measuring what the market learned", most=2), None)
        if pair is None:
            return None
        before, after, score = pair.a.sample, pair.b.sample, later.main_score
        if score == "log_loss" and not (before.p.all() and after.p.all()):
            score = "brier"  # a price of 0 can make a gain in log loss infinite
        gains = possible_scores(before.p, after.fields, score) - possible_scores(after.p, after.fields, score)
        return cls(earlier, pair.b, score, gains, earlier.moments(score).expected[pair.a.events])

    @cached_property
    def groups(self) -> dict[str, Grouping]:
        groups = self.later.view.markets.groups
        return {name: Grouping(group.codes[self.later.events], group.names) for name, group in groups.items()}

    @cached_property
    def moments(self) -> Moments:
        """`observed` is the gain on results. `expected` is the movement: the two prices' divergence."""
        return self.later.sample.moments(self.gains)

    @cached_property
    def mix(self) -> PriceMix:
        return PriceMix.of(self.index, Bins.one(self.later.sample.clusters))

    @cached_property
    def unusual(self) -> Floats:
        """The movement, less what is usual at that earlier price."""
        return self.mix.residuals(self.moments.expected)

    @property
    def names(self) -> tuple[str, str]:
        return self.earlier.source.name, self.later.name

    def finding(self, kind: Kind, **details: Any) -> Finding:
        caveat = self.later.source.no_verdict or self.earlier.source.no_verdict
        return Finding(self.later.name, kind, caveat=caveat, **details)


def _successive(sources: Sequence[Source]) -> Iterator[tuple[Source, Source]]:
    """A source goes with its close. Any other market goes with the next stage, if that has just one source."""
    prices = {source.name: source for source in sources if source.role == "market"}
    stages = defaultdict(list)
    for source in prices.values():
        stages[source.stage].append(source)
    closes = {source.close_of: source for source in prices.values()}
    for name, source in prices.items():
        close = closes.get(name)
        if close and close.is_later_than(source):
            yield source, close
        elif source.close_of is None:
            following = stages[min((stage for stage in stages if stage > source.stage), default=source.stage)]
            if len(following) == 1 and following[0].is_later_than(source):
                yield source, following[0]


def earlier_price(markets: Markets, source: Source) -> Source | None:
    """The price from which this one moved, if there is just one."""
    found = [earlier for earlier, later in _successive(markets.sources) if later is source]
    own = [earlier for earlier in found if earlier.name == source.close_of] or found
    return own[0] if len(own) == 1 else None


def successive(markets: Markets, views: Sequence[View]) -> list[tuple[View, View]]:
    """The views to make each `Move` of. A move is large, so callers make one at a time."""
    named = {view.source.name: view for view in views}
    priced = [source for source in markets.sources if source.name in named]
    return [(named[earlier.name], named[later.name]) for earlier, later in _successive(priced)]


def moves(steps: Sequence[tuple[View, View]]) -> Iterator[Move]:
    return filter(None, starmap(Move.of, steps))
