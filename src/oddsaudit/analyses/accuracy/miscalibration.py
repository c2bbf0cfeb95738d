"""The ways in which one source can be miscalibrated: the effects of its findings.

Each has a `size`, which is how often outcomes won less their price, and its worth in `money` at the quotes.
"""

import math
from dataclasses import dataclass

from oddsaudit.analyses.accuracy.bands import Band


@dataclass(frozen=True)
class Tilt:
    """What the slope, fitted with no intercept, means for the longshots on both sides of each contract."""

    overpriced: bool
    below: float | None
    """The price under which an outcome counts as a longshot. None where none does, and all outsiders count."""
    priced: float
    fitted: float
    money: float | None

    @property
    def size(self) -> float:
        return self.fitted - self.priced


@dataclass(frozen=True)
class OutcomeGap:
    label: str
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
        return None if math.isnan(self.band.return_.value) else self.band.return_.value


type Miscalibration = Tilt | OutcomeGap | BandGap


@dataclass(frozen=True)
class MarginSpread:
    """A gap that shows under this margin method, but not under every one."""

    gap: Miscalibration
    method: str | None
