"""Tests on the totals of days, or of other units, whose rows may share their luck."""

import math
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from oddsaudit.stats.arrays import Floats, Ints
from oddsaudit.stats.uncertainty.tails import saddlepoint_pvalue, two_sided

_LARGE_SHOCK = 3  # standard deviations
_SLOW, _SWINGS = 6, 24  # the slowest swings of the totals, and all that are measured
_CELLS = 1024  # from the first row to the last
_SEEN = 2.75  # standard errors, of the sign that luck is shared
_FEWEST_SWINGS = 3
_MEDIAN_SQUARE = 0.455  # of a standard normal variable
_SPELLS = 6  # of good or bad luck in one swing, before it is taken to be as wide as a slower one


@dataclass(frozen=True, eq=False)
class Periods:
    """Days, or runs of them, in time order. None is empty."""

    totals: Floats
    sizes: Floats
    numbers: Ints
    alone: float
    """The variance of their sum, if their rows shared nothing."""

    @classmethod
    def of(cls, totals: Floats, sizes: Floats, alone: float) -> Periods:
        used = np.flatnonzero(sizes)
        return cls(totals[used], sizes[used], used, alone)

    def in_runs(self, length: int) -> Periods:
        totals, sizes = (np.bincount(self.numbers // length, each) for each in (self.totals, self.sizes))
        return Periods.of(totals.astype(float), sizes.astype(float), self.alone)

    @cached_property
    def count(self) -> float:
        """As periods of equal size (Kish)."""
        return float(self.sizes.sum() ** 2 / (self.sizes @ self.sizes))

    @property
    def pvalue(self) -> float:
        """With one more that lost a typical total, or met a large shock of the kind that these show.

        Where all the totals agree, a typical one is far more than their scatter makes likely, and that stands in.
        """
        own, square = self.alone / len(self.totals), float(np.mean(self.totals**2))
        shared = max(float(np.mean(self._gaps**2)) - own, 0.0)
        typical = min(square, _LARGE_SHOCK**2 * (own + shared))
        return gaffke(self.totals, math.sqrt(max(typical, _LARGE_SHOCK**2 * shared)))

    def slow_pvalue(self, swings: int) -> float:
        """One-sided: a t-test whose variance is that of the slowest swings, which lasting luck widens too."""
        if not len(squares := self._swings[:swings]):
            return 0.5
        # So few may all be small by chance, and luck never adds less to them than to the next ones.
        least = float(np.median(self._swings[:_SLOW])) / _MEDIAN_SQUARE if swings < _SLOW else 0.0
        return self._student(max(float(squares.mean()), least), len(squares))

    def pvalue_beside(self, others: Periods, swings: int) -> float:
        """As `slow_pvalue`, with the luck that the `others` share. It adds the more, the more rows a week holds."""
        squares = others._swings[:swings]
        shared = max(float(squares.mean()) / others.alone - 1, 0.0) * self._density / others._density
        return self._student(self.alone * (1 + shared), len(squares))

    def _student(self, variance: float, freedom: int) -> float:
        total = max(float(self.totals.sum()), 0.0)
        return two_sided(min(total / math.sqrt(variance + 1e-300), 1e6), freedom) / 2

    @property
    def _density(self) -> float:
        """The rows in a typical row's week."""
        weeks = self.in_runs(7).sizes
        return float(weeks @ weeks / weeks.sum())

    @cached_property
    def trusted_swings(self) -> int | None:
        """How many are slow beside a spell of luck. None if no luck is seen to be shared."""
        if self.count < 2 or not self.alone > 0:
            return None
        scatter = self._scatter / self.alone
        slow, every = (self._swings[:count] / self.alone for count in (_SLOW, _SWINGS))
        signs = (scatter, self.count - 1), (slow.mean(), len(slow)), (every.mean(), len(every))
        if max(_chi_z(*sign) for sign in signs) < _SEEN:
            return None
        # A shock that lasts n periods adds n times as much to a slow swing as to the scatter.
        lasts = (slow.mean() - 1) / max(scatter - 1, math.sqrt(2 / self.count))
        return int(np.clip(self.count / max(lasts, 1) / _SPELLS, _FEWEST_SWINGS, _SWINGS))

    def outlasted(self, runs: Periods) -> bool:
        """Whether `runs` of these periods are seen to share more luck than the periods alone do."""
        if runs.count < 2 or not self._scatter > 0:
            return False
        return _chi_z(runs._scatter / max(self._scatter, self.alone), runs.count - 1) > _SEEN

    @property
    def _scatter(self) -> float:
        """The variance of their sum, if they are independent."""
        return float(self._gaps @ self._gaps) * self.count / max(self.count - 1, 1)

    @cached_property
    def _gaps(self) -> Floats:
        """From a steady gain on each row, which is no shock however unequal the periods are."""
        gaps: Floats = self.totals - self.sizes * (self.totals.sum() / self.sizes.sum())
        return gaps

    @cached_property
    def _swings(self) -> Floats:
        """The squared sums along cosines of 1, 2, 3... half waves. Each estimates the variance of the plain sum."""
        places = (self.sizes.cumsum() - self.sizes / 2) / self.sizes.sum()
        gaps = np.bincount((places * _CELLS).astype(np.intp), self._gaps, _CELLS)
        squares: Floats = 2 * (_cosines()[: len(places) - 1] @ gaps) ** 2
        return squares


@cache
def _cosines() -> Floats:
    waves: Floats = np.cos(np.pi * np.outer(np.arange(1, _SWINGS + 1), (np.arange(_CELLS) + 0.5) / _CELLS))
    return waves


def _chi_z(ratio: float, freedom: float) -> float:
    """Of a variance over its expectation, by Wilson and Hilferty's cube root."""
    spread = 2 / 9 / freedom
    return (math.cbrt(ratio) - 1 + spread) / math.sqrt(spread)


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
