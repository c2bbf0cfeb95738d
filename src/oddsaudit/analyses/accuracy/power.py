"""What could this sample have missed?"""

import math
from dataclasses import dataclass, field

from oddsaudit.analyses.samples.doubts import leeway, stakes
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.records import Record, Rows
from oddsaudit.stats.arrays import Floats
from oddsaudit.stats.uncertainty.power import power_curve
from oddsaudit.stats.uncertainty.tails import normal_quantile

_SLOPES = (1.05, 1.1, 1.25, 1.5)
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
class Power(Record):
    detectable_slope: float
    """The smallest true logit slope that the verdict had an 80% chance to catch."""
    text: str = field(default="", kw_only=True)
    needs: Rows[Need]


def power(view: View | None, level: float) -> Power | None:
    if view is None:
        return None
    sample = view.sample
    gaps = sample.centred(sample.log_p)
    values = view.balanced(gaps)
    if (curve := power_curve(sample, values, level=level, least_z=_least_z(view, values, level))) is None:
        return None
    explained = 0.0
    if bounds := leeway(view):  # a slope has to clear the steepest reading of the quotes before it counts
        counted = sample.counted(gaps)
        explained = float(
            bounds.kindest(gaps, sample.fields) @ counted / ((sample.possible * gaps) @ counted)
        )
    needs = Rows(
        Need(slope, ten_percent_wins(slope), curve.events_needed(slope - explained)) for slope in _SLOPES
    )
    return Power(curve.detectable(sample.clusters.size) + explained if view.testable else math.inf, needs)


def _least_z(view: View, values: Floats, level: float) -> float:
    """The excess, in standard deviations, at which these events would rule out a crash and a shared shock."""
    sample, luck = view.sample, view.markets.shared_luck
    if not luck.units or not (variance := sample.null_variance(values)):
        return 0.0
    gain, worst = stakes(sample, values, luck.units)
    drift = sample.fields.sum(sample.possible * sample.weighed(values) * sample.centred(sample.log_p))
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
