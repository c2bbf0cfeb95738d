"""What could this sample have missed?"""

import math
from dataclasses import dataclass

from oddsaudit.analyses.samples.source_view import View
from oddsaudit.analyses.wording import percent
from oddsaudit.records import Record, Rows
from oddsaudit.stats.uncertainty.power import POWER, power_curve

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
    text: str
    needs: Rows[Need]


def power(view: View | None, level: float) -> Power | None:
    if view is None or not view.testable:
        return None
    sample = view.sample
    gaps = sample.centred(sample.log_p)
    if (curve := power_curve(sample, view.balanced(gaps), level=level)) is None:
        return None
    # A slope has to clear the steepest margin method before it counts.
    explained = max([float(p @ gaps) for p in view.readings] + [0.0]) / float((sample.possible * gaps) @ gaps)
    needs = Rows(
        Need(slope, _ten_percent(slope), curve.events_needed(slope - explained)) for slope in _SLOPES
    )
    slope = curve.detectable(len(view.markets)) + explained
    if math.isinf(slope):
        text = (
            "This sample is too small to show that longshots are overpriced, even if none of them ever won."
        )
    else:
        text = (
            f"The smallest bias that this sample had an {POWER:.0%} chance to catch is a logit slope of {slope:.2f}: "
            f"10% prices that win {percent(_ten_percent(slope))} of the time."
        )
    smaller = [need for need in needs if need.slope < slope and math.isfinite(need.events)]
    if smaller:
        need = smaller[-1]
        events = round(need.events, 1 - int(math.log10(need.events)))
        text += (
            f" To catch a smaller one, at which they win {percent(need.ten_percent_wins)}, would take about "
            f"{events:,.0f} events."
        )
    return Power(slope, text, needs)


def _ten_percent(slope: float) -> float:
    return 1 / (1 + math.pow(9, slope))
