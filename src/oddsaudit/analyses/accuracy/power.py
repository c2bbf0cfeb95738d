"""What could this sample have missed?"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from oddsaudit.analyses.findings import SHARES, VerdictTest
from oddsaudit.analyses.samples.doubts import leeway, stakes
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.records import Record, Rows
from oddsaudit.stats.arrays import Floats
from oddsaudit.stats.uncertainty.power import POWER, power_curve
from oddsaudit.stats.uncertainty.tails import normal_quantile

_SLOPES = (1.05, 1.1, 1.25, 1.5)
_GAPS = (0.01, 0.02, 0.05)
_EVEN, _NEARLY_ALL = (
    0.15,
    0.95,
)  # prices within so much of 50%, and the share of them that makes a market even
_HALVINGS = 8
_HOPELESS = 32.0  # times the usual critical value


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
    explained = 0.0
    if bounds := leeway(view):  # a slope has to clear the steepest reading of the quotes before it counts
        counted = sample.counted(gaps)
        explained = float(
            bounds.kindest(gaps, sample.fields) @ counted / ((sample.possible * gaps) @ counted)
        )
    needs = Rows(
        Need(slope, ten_percent_wins(slope), curve.events_needed(slope - explained)) for slope in _SLOPES
    )
    return Power(
        curve.detectable(sample.clusters.size) + explained if view.testable else math.inf, needs, side
    )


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
    noise, low = gain - drift * sample.clusters.sum(gain), normal_quantile(1 - level / 2)

    def suffices(z: float) -> bool:
        return 2 * luck.pvalue(noise + drift * z * math.sqrt(variance), worst) <= level

    if suffices(low):
        return 0.0
    if not suffices(high := _HOPELESS * low):
        return math.inf
    for _ in range(_HALVINGS):
        middle = math.sqrt(low * high)
        low, high = (low, middle) if suffices(middle) else (middle, high)
    return math.sqrt(low * high)


def ten_percent_wins(slope: float) -> float:
    return 1 / (1 + math.pow(9, slope))
