"""What could this sample have missed?"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from oddsaudit.analyses.findings import SHARES, VerdictTest
from oddsaudit.analyses.samples.doubts import aimed, leeway, stakes
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.records import Record, Rows, internal
from oddsaudit.stats.arrays import Floats
from oddsaudit.stats.inference import Sample
from oddsaudit.stats.prices.leeway import Leeway
from oddsaudit.stats.uncertainty.clusters import Clusters
from oddsaudit.stats.uncertainty.power import POWER, power_curve
from oddsaudit.stats.uncertainty.tails import normal_quantile

_SLOPES = (1.05, 1.1, 1.25, 1.5)
_GAPS = (0.01, 0.02, 0.05)
_EVEN, _NEARLY_ALL = (
    0.15,
    0.95,
)  # prices within so much of 50%, and the share of them that makes a market even
_SOME = 0.01  # of the events
_CLOSE = 1.05
_STEPS = (_CLOSE, 1.3, 2.0, 4.0, 32.0)  # times the usual critical value


@dataclass(frozen=True)
class Need(Record):
    slope: float
    ten_percent_wins: float
    """How often a yes/no contract priced at 10% wins under that slope."""
    events: float
    """Events like these for an 80% chance to catch it. Infinite if the margin or the spread would explain it."""


@dataclass(frozen=True)
class SideNeed(Record):
    gap: float
    events: float


@dataclass(frozen=True)
class SidePower(Record):
    """Prices near 50%, as in a handicap, say little of a slope. What they can show is that one side is too cheap."""

    detectable_gap: float
    """How often a side wins, less its price: the smallest that the verdict had an 80% chance to catch."""
    needs: Rows[SideNeed]


@dataclass(frozen=True)
class Power(Record):
    detectable_slope: float
    """The smallest true logit slope that the verdict had an 80% chance to catch."""
    text: str = field(default="", kw_only=True)
    needs: Rows[Need]
    side: SidePower | None = None
    """Only where two outcomes are nearly always priced from 35% to 65%."""
    example: float = internal(0.1)
    """A low chance that the sample does hold, to show a slope by."""


@dataclass(frozen=True)
class _Cost:
    """What a margin or a spread takes from a slope."""

    explained: float = 0.0
    """By the steepest reading of the quotes."""
    kept: float = 1.0
    """Of the rest, by a test that passes over some outcomes."""

    @classmethod
    def of(cls, view: View, tested: Floats, gaps: Floats, bounds: Leeway) -> _Cost:
        sample = view.sample
        own = sample.centred(tested)
        counted = sample.counted(own)
        if not (together := float((sample.possible * bounds.level(gaps)) @ counted)) > 1e-12:
            return cls(math.inf)
        squares = float((sample.possible * own) @ counted) * float(
            (sample.possible * gaps) @ sample.counted(gaps)
        )
        return cls(
            float(bounds.kindest(own, sample.fields) @ counted) / together, together / math.sqrt(squares)
        )

    def shown(self, slope: float) -> float:
        return 1 + (slope - 1 - self.explained) * self.kept

    def needed(self, shown: float) -> float:
        return 1 + self.explained + (shown - 1) / self.kept


def power(view: View | None, levels: Mapping[VerdictTest, float]) -> Power | None:
    """`levels` are those of the verdict's tests, where they ran."""
    if view is None:
        return None
    sample, level = view.sample, levels.get("slope", SHARES["slope"])
    side = _side_power(view, levels.get("bias", SHARES["bias"]))
    gaps = sample.centred(sample.log_p)
    values = view.balanced(gaps)
    if (curve := power_curve(sample, values, level=level, least_z=_least_z(view, gaps, level))) is None:
        return Power(math.inf, Rows(), side) if side else None
    # The test aims at the least bias within its reach, so it would be the plain one in a much smaller sample.
    costs = [_Cost()]
    if bounds := leeway(view):
        costs = [_Cost.of(view, each, gaps, bounds) for each in (aimed(view, gaps, bounds), gaps)]
    needs = Rows(
        Need(slope, true_chance(0.1, slope), min(curve.events_needed(cost.shown(slope)) for cost in costs))
        for slope in _SLOPES
    )
    least = costs[0].needed(curve.detectable(sample.clusters.size))
    return Power(least if view.testable else math.inf, needs, side, example=_example(sample))


def _example(sample: Sample) -> float:
    rows, lowest = sample.clusters, sample.fields.reduce(np.minimum, np.where(sample.p > 0, sample.p, 1))
    return next((chance for chance in (0.1, 0.2, 0.3) if rows.mean(lowest < chance + 0.05) >= _SOME), 0.4)


def _side_power(view: View, level: float) -> SidePower | None:
    """By the normal approximation, which is close at even chances."""
    sample, rows = view.sample, view.sample.clusters
    if view.markets.kind == "runners" or sample.fields.width != 2:
        return None
    if rows.mean(np.abs(sample.p[::2] - 0.5) <= _EVEN) < _NEARLY_ALL:
        return None
    gaps = sample.centred(np.resize([1.0, 0.0], len(sample.p)))
    z = max(normal_quantile(1 - level / 2), _least_z(view, gaps, level) if view.testable else 0.0)
    luck = (z + normal_quantile(POWER)) * math.sqrt(sample.null_variance(gaps)) / rows.size
    explained = 0.0
    if bounds := leeway(view):
        explained = float(bounds.kindest(gaps, sample.fields) @ sample.counted(gaps)) / rows.size
    needs = Rows(
        SideNeed(gap, rows.size * (luck / (gap - explained)) ** 2 if gap > explained else math.inf)
        for gap in _GAPS
    )
    return SidePower(luck + explained if view.testable and luck + explained < 0.5 else math.inf, needs)


def _least_z(view: View, gaps: Floats, level: float) -> float:
    """The excess, in standard deviations, at which these events would rule out a crash and a shared shock."""
    sample, luck, values = view.sample, view.markets.shared_luck, view.balanced(gaps)
    if not luck.units or not (variance := sample.null_variance(values)):
        return 0.0
    gain, worst = stakes(sample, values, luck.units)
    drift = sample.fields.sum(sample.possible * sample.weighed(values) * gaps)
    drift /= sample.clusters.sum(drift)
    gain, worst, drift = map(luck.spread, (gain, worst, drift))
    # The luck of any one stratum would count as a bias, or against it.
    rows = Clusters(len(gain), luck.strata, repeats=luck.repeats)
    noise = gain - drift * (rows.totals(gain) / np.maximum(rows.totals(drift), 1e-300))[luck.strata]
    low = normal_quantile(1 - level / 2)

    def suffices(z: float) -> bool:
        return 2 * luck.pvalue(noise + drift * z * math.sqrt(variance), worst) <= level

    for high in [step * low for step in _STEPS]:
        if suffices(high):
            break
        low = high
    else:
        return math.inf
    while high > _CLOSE * low:
        middle = math.sqrt(low * high)
        low, high = (low, middle) if suffices(middle) else (middle, high)
    return math.sqrt(low * high)


def true_chance(price: float, slope: float) -> float:
    """How often a yes/no contract at this price wins under that logit slope."""
    return 1 / (1 + math.pow(1 / price - 1, slope))
