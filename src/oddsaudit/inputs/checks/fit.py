"""A rough measure of how far results stray from their prices, for choosing among readings. It is no test."""

from dataclasses import dataclass

import numpy as np

from oddsaudit.inputs.checks.sanity import independent_events
from oddsaudit.markets import Markets
from oddsaudit.source import Source

_BANDS = 10
_FEWEST = 10  # events; with fewer, some other reading always fits
_FAR = 0.015  # nats an event: prices near a half that are 9 points out. Real markets stay under 0.005.
_FAR_SCORE = 0.1  # nats an event


@dataclass(frozen=True)
class Fit:
    events: int
    excess: float
    """The deviance of the bands of price, less what luck gives on average."""
    luck: float
    """Its standard deviation under fair prices."""
    log_score: float
    """The mean log of the winner's price."""
    shortfall: float
    """What the prices expect of that mean, less what it was. This shows a misreading in fewer events."""
    surprise: float
    """The shortfall in standard deviations."""
    varies: bool

    @property
    def is_far(self) -> bool:
        in_bands = self.excess > max(2 * _FAR * self.events, 3 * self.luck)
        return self.events >= _FEWEST and (in_bands or self._is_surprising)

    @property
    def is_ordinary(self) -> bool:
        in_bands = self.excess < max(_FAR * self.events, 3 * self.luck)
        return self.events > 0 and in_bands and not self._is_surprising

    @property
    def _is_surprising(self) -> bool:
        return abs(self.shortfall) > _FAR_SCORE and abs(self.surprise) > 2.3

    def is_clearly_better(self, other: Fit) -> bool:
        return other.excess - self.excess > 10 or other.surprise**2 - self.surprise**2 > 4


def fit(markets: Markets, source: Source) -> Fit:
    events = independent_events(markets, source)
    if not len(events):
        return Fit(0, 0, 0, -np.inf, 0, 0, False)
    fields, outcomes = markets.fields.take(events)
    p, won = np.clip(source.p[outcomes], 1e-4, 1 - 1e-4), np.zeros(len(outcomes))
    won[fields.starts + markets.winner[events]] = 1
    log_score, band = float(np.log(p) @ won / len(events)), (p * _BANDS).astype(np.intp)
    means, squares = fields.sum(p * np.log(p)), fields.sum(p * np.log(p) ** 2)
    shortfall = float(means.mean()) - log_score
    surprise = shortfall * len(events) / max(float((squares - means**2).sum()), 1e-9) ** 0.5
    if markets.labels and len(markets.labels) == 2:
        p, won, band = p[::2], won[::2], band[::2]
    elif markets.labels:
        band += _BANDS * (np.arange(len(p)) % len(markets.labels))
    count, expected, wins = (
        np.bincount(band, values)[np.bincount(band) > 0] for values in (np.ones(len(p)), p, won)
    )
    seen, due = np.append(wins, count - wins), np.append(expected, count - expected)
    deviance = 2 * float(seen @ np.log(np.maximum(seen, 1e-12) / due))
    return Fit(
        len(events),
        deviance - len(count),
        (2 * len(count)) ** 0.5,
        log_score,
        shortfall,
        surprise,
        bool(np.ptp(p) > 0),
    )
