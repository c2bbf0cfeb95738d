"""The usual measures of a martingale. Noise in the quoted price moves them, so none sets the verdict."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from oddsaudit.analyses.findings import MIN_CLUSTERS
from oddsaudit.records import Estimate, Record
from oddsaudit.stats.arrays import Bools
from oddsaudit.stats.calibration.bins import band_index
from oddsaudit.stats.paths import martingale
from oddsaudit.stats.paths.moves import Gain, Moves

LAGS = (1, 2, 3, 5)
EARLIER = (1, 7)
LEVELS = np.array([0, 0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98, 1])


@dataclass(frozen=True)
class Autocorrelation(Record):
    interval: int
    """Seconds in a step. Steps without a price are skipped."""
    lag: int
    pairs: int
    correlation: Estimate
    """With the final move to the payout. Fair prices give 0."""
    before_close: Estimate
    """Without it, as studies often give it. Fair markets that close early on Yes need not give 0."""
    text: str = ""


@dataclass(frozen=True)
class VarianceRatio(Record):
    interval: int
    """Seconds in a long step."""
    ratio: Estimate
    """The summed squared long moves over the short ones. Fair prices give 1, and momentum more."""
    text: str = ""


@dataclass(frozen=True)
class Drift(Record):
    """The mean move in a band. The price before picks the band, so that bounce does not."""

    from_: float
    to: float
    n: int
    mean_price: float
    drift: Estimate
    money: float
    """The return on the stake of the side that gained."""
    pvalue: float
    text: str = ""


@dataclass(frozen=True)
class ExcessMovement(Record):
    movement: float
    """Summed squared revisions, for the average market."""
    uncertainty: float
    """The fall in p(1 - p), for the average market."""
    ratio: Estimate
    """Fair prices give 1."""
    net_of_bounce: Estimate
    text: str = ""


@dataclass(frozen=True)
class EarlierPrice(Record):
    lag: int
    """How many prices earlier."""
    n: int
    weight: Estimate
    """Its weight in the best mix with the latest price. Fair prices give 0; bounce and overreaction more."""
    text: str = ""


@dataclass(frozen=True)
class Bounce(Record):
    half_spread: Estimate
    """Roll's estimate. Overreaction adds to it."""
    text: str = ""


def autocorrelations(moves: Moves, intervals: Mapping[int, Bools]) -> Iterator[Autocorrelation]:
    """`intervals` marks the points that are kept at each spacing, in seconds."""
    for seconds, kept in intervals.items():
        part = moves.where(kept)
        for lag in _testable(part, LAGS):
            whole, before = (martingale.autocorrelation(part, lag, final=final) for final in (True, False))
            yield Autocorrelation(seconds, lag, _count(part, lag), whole, before)


def variance_ratios(moves: Moves, intervals: Mapping[int, Bools]) -> Iterator[VarianceRatio]:
    for seconds, kept in intervals.items():
        if _clusters(moves, ~kept) >= MIN_CLUSTERS:
            yield VarianceRatio(seconds, martingale.variance_ratio(moves, kept))


def drifts(moves: Moves) -> Iterator[Drift]:
    bands = np.where(moves.index > 0, band_index(np.roll(moves.price, 1), LEVELS), -1)
    for band in range(len(LEVELS) - 1):
        gain = moves.gain((bands == band).astype(float))
        if gain.clusters >= MIN_CLUSTERS:
            low, high = LEVELS[band : band + 2].tolist()
            n, drift = round(gain.shares), gain.per_share
            yield Drift(low, high, n, gain.stake / n, drift, gain.money, gain.pvalue)


def excess_movement(moves: Moves, net: Gain) -> ExcessMovement:
    """`net` is the excess net of bounce."""
    uncertainty, markets = martingale.uncertainty(moves), len(moves.starts)
    ratio, net_ratio = (
        martingale.at_least_zero(gain.per(uncertainty, 1.0))
        for gain in (martingale.excess_movement(moves), net)
    )
    return ExcessMovement(martingale.movement(moves) / markets, uncertainty / markets, ratio, net_ratio)


def earlier_prices(moves: Moves) -> Iterator[EarlierPrice]:
    for lag in _testable(moves, EARLIER):
        yield EarlierPrice(lag, _count(moves, lag), martingale.earlier_weight(moves, lag))


def _clusters(moves: Moves, marked: Bools) -> int:
    return moves.clusters.take(np.flatnonzero(np.logical_or.reduceat(marked, moves.starts))).count


def _testable(moves: Moves, lags: tuple[int, ...]) -> list[int]:
    """The lags that enough clusters reach, after a price that moved."""
    changed = moves.rise(1) != 0
    return [
        lag
        for lag in lags
        if _clusters(moves, np.roll(changed, lag - 1) & (moves.index >= lag)) >= MIN_CLUSTERS
    ]


def _count(moves: Moves, lag: int) -> int:
    return int(np.maximum(moves.lengths - lag, 0).sum())
