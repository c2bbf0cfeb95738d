"""Evidence against the prices that may be watched: the wealth of bettors who stake against them.

Some back favourites or longshots, some one outcome, and some one band of prices. Each pays the worst price that the
quotes may stand for, so that right prices give none of them an edge.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Literal

import numpy as np

from oddsaudit.analyses.accuracy.bias import indicator, tested_labels
from oddsaudit.analyses.findings import Finding
from oddsaudit.analyses.samples.doubts import bounce_of, bounces, leeway, worst_by_result
from oddsaudit.analyses.samples.shown_outcomes import ShownOutcomes
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.parallel import run_all
from oddsaudit.records import Record, Rows, internal
from oddsaudit.stats.arrays import Floats, Times
from oddsaudit.stats.calibration.bins import band_index
from oddsaudit.stats.uncertainty.evidence import THRESHOLD, Risk, Rounds, Wealth, mixture
from oddsaudit.stats.uncertainty.shared_luck import ends_of_runs

type Plan = Literal["slope", "outcome", "band"]

_SHARES: dict[Plan, float] = {"slope": 0.7, "outcome": 0.15, "band": 0.15}
_LASTING: dict[Plan, float] = {"slope": 0.15, "outcome": 1.0, "band": 1.0}
"""The share of a bad day's shock that each is ready to meet all week."""
_CRASH_STAKES: dict[Plan, float] = {"slope": 1.45, "outcome": 1.0, "band": 1.0}
_STAKES = (1 / 25, 1 / 10, 1 / 4, 5 / 8)
_EDGES = np.array([0, 0.1, 0.35, 0.65, 0.9, 1])
_SHOCK = 1.8  # to the log odds of the first outcome, on a bad day
_UPSETS = 0.6  # the logit slope on a bad day, where outcomes have no names


@dataclass(frozen=True)
class Bet:
    plan: Plan
    backs: bool
    """The favourites, the outcome or the band; or else it opposes them."""
    label: str = ""
    band: tuple[float, float] = (0.0, 1.0)


@dataclass(frozen=True)
class EvidencePoint(Record):
    events: int
    """How many were settled by then."""
    date: str | None
    evidence: float


@dataclass(frozen=True)
class Watch(Record):
    """The mean wealth of the bettors against every sound market source."""

    value: float
    peak: float
    path: Rows[EvidencePoint]
    """Without dates it is only the last point, unless the rows are in time order and were not condensed."""
    source: str
    """Against which the most was won."""
    best: Bet = internal()

    @property
    def finding(self) -> Finding:
        """One over an e-value is a p-value that holds however often it is looked at."""
        pvalue, significant = min(1 / self.value, 1.0), self.value >= THRESHOLD
        return Finding(
            self.source,
            "evidence",
            effect=self,
            raw_pvalue=pvalue,
            adjusted_pvalue=pvalue,
            significant=significant,
        )


def _favoured(p: Floats) -> Floats:
    """Much like ln p, but no upset ruins its backer. At a stake of a quarter it is the best bet on a slope of 1.25."""
    values: Floats = 4 * np.sqrt(np.sqrt(p))
    return values


class _Bettors:
    """Against one source."""

    def __init__(self, view: View) -> None:
        markets, luck = view.markets, view.markets.shared_luck
        self.view, self.sample, self.fields = view, view.sample, markets.fields
        self.day, self.dated, self.spread = None, None, luck.spread
        if luck.day is not None and luck.days:
            self.dated = np.ones(len(markets), dtype=bool)
            self.dated[luck.spread(np.arange(len(markets)))[luck.day < 0]] = False
            self.day = ends_of_runs(np.where(luck.day >= 0, luck.day, luck.day.max()), luck.spell)
        favourite = luck.favourite
        if favourite is not None and markets.suspect is not None:  # their prices must not lower their stakes
            favourite = favourite * luck.spread(~markets.suspect)
        self.rounds = Rounds.of(
            len(luck.spread(markets.winner)),
            cluster=luck.cluster,
            day=self.day,
            repeats=luck.repeats,
            favourite=favourite,
        )
        found = list(self._bets())
        plans = [bet.plan for bet, _ in found]
        self.wealth = mixture((_SHARES[bet.plan] / plans.count(bet.plan), wealth) for bet, wealth in found)
        self.best = max(found, key=lambda each: each[1].log_path[-1])[0]

    def _bets(self) -> Iterator[tuple[Bet, Wealth]]:
        view, offers = self.view, ShownOutcomes.of(self.view)
        ask = self._asks(beyond_spread=False)
        far_ask = self._asks(beyond_spread=True) if bounces(view) else ask
        bounce = self.fields.sum(bounce_of(view.source.p, _favoured)) if bounces(view) else 0.0
        yield from self._both_ways(Bet("slope", True), _favoured(view.source.p), ask, bounce)
        for label in tested_labels(view):
            yield from self._both_ways(Bet("outcome", True, label), indicator(view, label), ask)
        band = band_index(offers.p, _EDGES)
        for at in range(len(_EDGES) - 1):
            bet = Bet("band", True, band=(float(_EDGES[at]), float(_EDGES[at + 1])))
            yield from self._both_ways(bet, offers.flat((band == at).astype(float)), far_ask)

    def _asks(self, *, beyond_spread: bool) -> Floats:
        bounds = leeway(self.view, beyond_spread=beyond_spread)
        return self.view.source.p if bounds is None else bounds.high

    def _both_ways(
        self, bet: Bet, values: Floats, ask: Floats, bounce: Floats | float = 0.0
    ) -> Iterator[tuple[Bet, Wealth]]:
        """Claims that pay the flat `values` less their least, bought at the `ask`; and the mirror of that."""
        fields, p, markets = self.fields, self.view.source.p, self.view.markets
        if self.dated is not None and not self.dated.all():  # a row without a date has no place in time
            values, bounce = values * fields.spread(self.dated), bounce * self.dated
        least, most = fields.reduce(np.minimum, values), fields.reduce(np.maximum, values)
        asked, over, paid = fields.sum(ask * values), fields.sum(ask) - 1, values[self.sample.winners]
        if self.day is not None:
            mean = fields.sum(p * values)
            deviation = self.spread(np.sqrt(np.maximum(fields.sum(p * values * values) - mean * mean, 0)))
            shifts = [fields.sum(shocked * values) - mean for shocked in self._shocked]
        for sign, floor in ((1, least), (-1, -most)):
            cost = sign * asked - floor * over + np.maximum(sign * bounce, 0)
            gain, worst = sign * paid - cost, np.maximum(cost - floor, 0)
            if markets.suspect is not None:
                lost = worst_by_result(self.view, sign * values - fields.spread(cost))
                gain, worst = np.where(markets.suspect, -lost, gain), np.where(markets.suspect, lost, worst)
            if markets.settled is not None:
                gain = gain * markets.settled
            risk = None
            if self.day is not None:
                shocks = [self.spread(-sign * each) for each in shifts]
                risk = Risk(deviation, shocks, _LASTING[bet.plan], _CRASH_STAKES[bet.plan])
            yield (
                replace(bet, backs=sign > 0),
                self.rounds.bet(self.spread(gain), self.spread(worst), _STAKES, risk),
            )

    @cached_property
    def _shocked(self) -> list[Floats]:
        """The flat chances on each kind of bad day."""
        sample, labels = self.sample, self.view.markets.labels
        if labels is None:
            return [sample.tilted(sample.log_p, _UPSETS - 1)[0]]
        first = indicator(self.view, labels[0])
        return [sample.tilted(first, shift)[0] for shift in (_SHOCK, -_SHOCK)]

    @property
    def dates(self) -> Times | None:
        """Of the checkpoints."""
        times, days = self.view.markets.settled_on, self.rounds.days
        if times is None or days is None:
            return None
        dates: Times = np.nanmin(times).astype("datetime64[D]") + days.astype("timedelta64[D]")
        return dates


def watch(views: Sequence[View], *, rows_in_order: bool = False) -> Watch | None:
    """None without a sound market source. Importance plays no part, as a weight may depend on the result."""
    sound = [view for view in views if view.source.role == "market" and view.source.no_verdict is None]
    tested = sorted(filter(None, (view.tested for view in sound)), key=lambda view: view.source.name)
    if not tested:
        return None
    size = max(len(view.source.p) for view in tested)
    every = run_all("Weighing the evidence", [partial(_Bettors, view) for view in tested], size=size)
    fullest = max(every, key=lambda bettors: bettors.rounds.rows[-1])
    wealth = mixture((1.0, _at_checkpoints(fullest, bettors)) for bettors in every)
    counts, dates = np.rint(fullest.rounds.rows).astype(np.int64).tolist(), fullest.dates
    names = [None] * len(counts) if dates is None else list(map(str, dates))
    path = list(map(EvidencePoint, counts, names, wealth.path.tolist(), strict=True))
    if dates is None and not (rows_in_order and all(each.view.markets.repeats is None for each in every)):
        path = path[-1:]
    richest = max(every, key=lambda bettors: bettors.wealth.log_path[-1])
    peak = max(point.evidence for point in path)
    return Watch(wealth.value, peak, Rows(path), richest.view.source.name, best=richest.best)


def _at_checkpoints(clock: _Bettors, bettors: _Bettors) -> Wealth:
    """Their wealth as it stood at each of another source's checkpoints, and at the end."""
    theirs, wanted = bettors.dates, clock.dates
    if theirs is None or wanted is None:
        theirs, wanted = (each.rounds.rows / each.rounds.rows[-1] for each in (bettors, clock))
    reached = np.searchsorted(theirs, wanted, side="right")
    reached[-1] = len(theirs)
    return Wealth(np.append(0.0, bettors.wealth.log_path)[reached])
