"""What could this sample have missed?"""

import math
from dataclasses import dataclass, field

from oddsaudit.analyses.samples.source_view import View
from oddsaudit.records import Record, Rows
from oddsaudit.stats.uncertainty.power import power_curve

_SLOPES = (1.05, 1.1, 1.25, 1.5)


@dataclass(frozen=True)
class Need(Record):
    slope: float
    ten_percent_wins: float
    """How often a yes/no contract priced at 10% wins under that slope."""
    events: float
    """Events like these for an 80% chance to catch it. Infinite if a margin method would explain it."""


@dataclass(frozen=True)
class Power(Record):
    detectable_slope: float
    """The smallest true logit slope that the verdict had an 80% chance to catch."""
    text: str = field(default="", kw_only=True)
    needs: Rows[Need]


def power(view: View | None, level: float) -> Power | None:
    if view is None or not view.testable:
        return None
    sample = view.sample
    gaps = sample.centred(sample.log_p)
    if (curve := power_curve(sample, view.balanced(gaps), level=level)) is None:
        return None
    # A slope has to clear the steepest margin method before it counts.
    counted = sample.counted(gaps)
    explained = max([float(p @ counted) for p in view.readings] + [0.0]) / float(
        (sample.possible * gaps) @ counted
    )
    needs = Rows(
        Need(slope, ten_percent_wins(slope), curve.events_needed(slope - explained)) for slope in _SLOPES
    )
    return Power(curve.detectable(sample.clusters.size) + explained, needs)


def ten_percent_wins(slope: float) -> float:
    return 1 / (1 + math.pow(9, slope))
