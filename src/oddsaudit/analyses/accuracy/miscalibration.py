"""The ways in which one source can be miscalibrated: the effects of its findings.

Each has a `size`, which is how often outcomes won less their price, and in `money` what backing them returned
at the prices on offer.
"""

import math
from dataclasses import dataclass

from oddsaudit.analyses.accuracy.bands import Band


@dataclass(frozen=True)
class Tilt:
    """The slope, fitted with no intercept, and what it means for the less likely outcomes of every tested event."""

    events: int
    slope: float
    priced: float
    fitted: float
    money: float | None

    @property
    def overpriced(self) -> bool:
        return self.slope > 1

    @property
    def size(self) -> float:
        return self.fitted - self.priced


@dataclass(frozen=True)
class OutcomeGap:
    label: str
    events: int
    priced: float
    won: float
    money: float | None

    @property
    def size(self) -> float:
        return self.won - self.priced


@dataclass(frozen=True)
class BandGap:
    band: Band
    of: int
    """The number of bands, of which this is the most extreme."""

    @property
    def size(self) -> float:
        return self.band.gap.value

    @property
    def money(self) -> float | None:
        earned = self.band.return_
        return None if earned is None or math.isnan(earned.value) else earned.value


@dataclass(frozen=True)
class Wave:
    """Outcomes that won too often in some ranges of prices, and too seldom in between."""

    cheap_ranges: list[tuple[float, float]]
    cheap: int
    dear: int
    """The numbers of outcomes inside and outside those ranges."""
    size: float
    dear_size: float
    money: None = None


type Miscalibration = Tilt | OutcomeGap | BandGap | Wave


@dataclass(frozen=True)
class MarginSpread:
    """A gap that shows under this margin method, but not under every one."""

    gap: Miscalibration
    method: str | None
