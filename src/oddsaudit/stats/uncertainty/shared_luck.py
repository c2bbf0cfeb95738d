"""Luck that many events share: a crash that takes a whole cluster, and a shock to everything settled on one day.

A design effect measures only the shared luck that the sample happened to meet. Gaffke's test also allows for one
more unit, which the sample did not meet, and which went badly.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from oddsaudit.stats.arrays import Bools, Floats, Ints, Times
from oddsaudit.stats.uncertainty.clusters import compact
from oddsaudit.stats.uncertainty.tails import saddlepoint_pvalue, two_sided

MIN_DAYS = 8
"""Fewer can show only a very large bias, so finding nothing in them says nothing."""
_FEWEST = 3  # days that can be set against each other
_SHOCK = 0.09
"""The share of all that could go wrong in a day, that a bad day is taken to cost."""
_SPANS = (7, 28)  # days; a shock may outlast one
_ALWAYS_UNSEEN = 0.2
_MANY = 20  # weeks or months
_FEWEST_PERIODS = 5
_HINT, _CLEAR = 0.5, 2.0  # standard errors, of the sign that luck lasts
_LASTING_LEVEL = 0.02
_NEIGHBOURS = 1.5  # times the variance
_LAGS, _FADING = 7, 0.8
_AFTERMATH = 28  # days in which the stragglers of one great day are settled
LOPSIDED, ALL_LOPSIDED = 0.8, 0.97  # a favourite's chance, and the share of such rows
_LARGE_SHOCK = 3  # standard deviations


def day_numbers(times: Times) -> Ints:
    """Days since the first of them, and -1 where the time is not known."""
    known, days = ~np.isnat(times), times.astype("datetime64[D]").astype(np.int64)
    return np.where(known, days - days[known].min(initial=days.max()), -1).astype(np.intp)


@dataclass(frozen=True, eq=False)
class SharedLuck:
    """Which rows may share their luck. Each array has one element for each row."""

    cluster: Ints | None = None
    """Rows with one code may depend on each other in any way."""
    day: Ints | None = None
    """From `day_numbers`. Rows of one day may share a shock. Those without a day share none."""
    lopsided: Bools | None = None
    """The rows that are all but certain. A day of nothing else shows no sign of its risk until it crashes."""
    repeats: Floats | None = None
    """How many equal rows each stands for."""

    @cached_property
    def days(self) -> int:
        """How many there are. 0 where most rows have none, and then days play no part."""
        return 0 if self.day is None else int(np.count_nonzero(self._day_sizes))

    @cached_property
    def units(self) -> int:
        """The clusters or the days, whichever are more. 0 if no luck is shared."""
        return max(
            self.days, 0 if self._clusters is None else int(np.count_nonzero(np.bincount(self._clusters)))
        )

    @property
    def few_days(self) -> bool:
        return 0 < self.days < MIN_DAYS

    def pvalue(self, gain: Floats, worst: Floats) -> float:
        """One-sided, against gains that are 0 or less on average. `worst` is the most that each row could lose.

        It is meant to raise another test's p-value, and is 0 where no luck is shared.

        >>> no_crash = SharedLuck(cluster=np.arange(3000) // 100)
        >>> no_crash.pvalue(np.full(3000, 0.03), np.full(3000, 0.97))
        0.5
        """
        return max(self.crash_pvalue(gain, worst), self.shock_pvalue(gain, worst))

    def crash_pvalue(self, gain: Floats, worst: Floats) -> float:
        if self._clusters is None:
            return 0.0
        totals, risks = (np.bincount(self._clusters, self._repeated(values)) for values in (gain, worst))
        # Only the part of a crash that goes beyond the worst cluster in the sample is unseen.
        worst_case = float(risks.max())
        return gaffke(totals, max(worst_case + min(float(totals.min()), 0.0), _ALWAYS_UNSEEN * worst_case))

    def shock_pvalue(self, gain: Floats, worst: Floats) -> float:
        if self.days < _FEWEST:
            return 0.5 if self.days else 0.0
        scale = self._day_weights
        totals, risks, sizes = (scale * self._by_day(values) for values in (gain, worst, 1.0 * (gain != 0)))
        if not sizes.any():
            return 0.5
        alone, unseen = float(scale**2 @ self._by_day(gain * gain)), self._shock * float(risks.max())
        return max(_Periods(totals, sizes).pvalues(unseen, alone))

    @cached_property
    def _shock(self) -> float:
        return (
            1.0
            if self.lopsided is not None and np.average(self.lopsided, weights=self.repeats) >= ALL_LOPSIDED
            else _SHOCK
        )

    def _repeated(self, values: Floats) -> Floats:
        return values if self.repeats is None else values * self.repeats

    def _by_day(self, values: Floats) -> Floats:
        return np.bincount(self._slots, self._repeated(values))[1:].astype(float, copy=False)

    @cached_property
    def _clusters(self) -> Ints | None:
        return None if self.cluster is None else compact(self.cluster)

    @cached_property
    def _slots(self) -> Ints:
        """0 for no day. Where one day holds most rows, its stragglers join it, as races that are called late."""
        assert self.day is not None
        slots = self.day + 1
        sizes = np.bincount(slots, self.repeats, minlength=2)[1:]
        if 2 * sizes.max() <= sizes.sum():
            return slots
        great = int(sizes.argmax()) + 1
        return np.where((slots > great) & (slots <= great + _AFTERMATH), great, slots)

    @cached_property
    def _day_sizes(self) -> Floats:
        sizes = np.bincount(self._slots, self.repeats).astype(float)
        return sizes[1:] * bool(2 * sizes[0] <= sizes.sum())

    @cached_property
    def _day_weights(self) -> Floats:
        """So that one crowded day cannot drown the others, none outweighs the eighth largest, or the middle one."""
        sizes, rank = self._day_sizes, min(MIN_DAYS, self.days // 2 + 1)
        cap = np.partition(sizes, -rank)[-rank]
        weights: Floats = np.minimum(cap / np.maximum(sizes, 1), 1.0)
        return weights


@dataclass(frozen=True, eq=False)
class _Periods:
    """Days, or runs of them, in time order."""

    totals: Floats
    sizes: Floats

    def pvalues(self, unseen: float, alone: float) -> Iterator[float]:
        """Of these days; of longer periods while there are many; and of longer ones while luck is seen to last."""
        days = np.arange(len(self.totals))
        longer = (self._gathered(days // span) for span in _SPANS)
        for last in (self._gathered(days), *(each for each in longer if each._count >= _MANY)):
            yield gaffke(last.totals, max(unseen, last._bad_one(alone)))
        before, count = (self.sizes.cumsum() - self.sizes / 2) / self.sizes.sum(), last._count
        while count > _FEWEST_PERIODS and (sign := last._lingering) > _HINT:
            count = max(count // 3, _FEWEST_PERIODS)
            last = self._gathered((before * count).astype(np.intp))
            # So few periods cannot reach far into the tail. On a mere hint they only have to bear the gain out.
            if (pvalue := last._student) > _LASTING_LEVEL or sign > _CLEAR:
                yield pvalue

    def _bad_one(self, alone: float) -> float:
        """A typical total, or a large shock of the kind that they show. `alone` is their variance with none.

        Where all the totals agree, a typical one is far more than their scatter makes likely, and that stands in.
        """
        own, square = alone / len(self.totals), float(np.mean(self.totals**2))
        shared = max(float(np.mean(self._gaps**2)) - own, 0.0)
        typical = min(square, _LARGE_SHOCK**2 * (own + shared))
        return math.sqrt(max(typical, _LARGE_SHOCK**2 * shared))

    def _gathered(self, period: Ints) -> _Periods:
        totals, sizes = (np.bincount(period, values).astype(float) for values in (self.totals, self.sizes))
        return _Periods(totals[sizes > 0], sizes[sizes > 0])

    @property
    def _count(self) -> float:
        """As periods of equal size (Kish)."""
        return float(self.sizes.sum() ** 2 / (self.sizes @ self.sizes))

    @property
    def _gaps(self) -> Floats:
        """From a steady gain on each row, which is no shock however unequal the periods are."""
        gaps: Floats = self.totals - self.sizes * (self.totals.sum() / self.sizes.sum())
        return gaps

    @property
    def _student(self) -> float:
        """One-sided. Neighbours still share some luck, which the periods are too few to measure."""
        count, variance = len(self.totals), float(self._gaps @ self._gaps) * _NEIGHBOURS
        if count < _FEWEST:
            return 0.5
        statistic = max(float(self.totals.sum()), 0.0) / math.sqrt(variance * count / (count - 1) + 1e-300)
        return two_sided(min(statistic, 1e6), count - 1) / 2

    @property
    def _lingering(self) -> float:
        """The z of good periods following good ones, by their correlations at lags that count less and less."""
        gaps, count = self._gaps, self._count
        weights = _FADING ** np.arange(min(int(count) // 5 + 1, _LAGS))
        together = sum(weight * (gaps[lag:] @ gaps[:-lag]) for lag, weight in enumerate(weights, 1))
        correlation = together / max(gaps @ gaps, 1e-300) + weights.sum() / count  # centring lowered each
        return float(correlation / math.sqrt(weights @ weights / count))


def gaffke(totals: Floats, unseen: float) -> float:
    """The chance that `totals` and a loss of `unseen`, under flat Dirichlet weights, average 0 or less.

    The weights are exponential variables, so the tail has a saddlepoint approximation. Its saddlepoint is the
    Kelly stake on these gains. Anything from a half up is given as a half.
    """
    gains = np.append(totals[totals != 0], -unseen)
    if not gains.sum() > 0:
        return 0.5
    if not gains.min() < 0:
        return 0.0
    stake, low, high = 0.0, 0.0, -1 / float(gains.min())
    for _ in range(100):
        returns = gains / (1 + stake * gains)
        slope, curvature = float(returns.sum()), float(returns @ returns)
        if slope * slope < 1e-10 * curvature:
            break
        low, high = (stake, high) if slope > 0 else (low, stake)
        stake += slope / curvature
        if not low < stake < high:
            stake = (low + high) / 2
    return saddlepoint_pvalue(2 * float(np.log1p(stake * gains).sum()), stake * math.sqrt(curvature)) / 2
