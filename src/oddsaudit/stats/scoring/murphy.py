"""Murphy's decomposition of the Brier score by price bands."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from oddsaudit.records import Record
from oddsaudit.stats import arguments
from oddsaudit.stats.arrays import Bools, Floats, Ints, ratio
from oddsaudit.stats.calibration.bins import Bins, band_edges, band_index
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.scoring.binary_parts import contract_sets


@dataclass(frozen=True)
class Murphy(Record):
    """score = reliability - resolution + uncertainty + within_variance - within_covariance."""

    score: float
    reliability: float
    """The mean squared gap between a band's mean price and its frequency of wins."""
    resolution: float
    """The variance of the bands' frequencies."""
    uncertainty: float
    """The variance of the outcomes."""
    within_variance: float
    """The variance of prices inside their bands."""
    within_covariance: float
    """Twice the covariance of prices and outcomes inside the bands."""


def murphy(p: ArrayLike, y: ArrayLike, bins: Bins = 10, *, sample_weight: ArrayLike | None = None) -> Murphy:
    """Split the Brier score by bands, adding up exactly (Stephenson, Coelho and Jolliffe 2008).

    Shapes are as for `brier`; with more than two outcomes, the parts of each column are summed. `bins` is a
    count of equal bands, "quantile:COUNT", or edges.

    >>> parts = murphy([0.2, 0.4, 0.6, 0.8], [0, 1, 0, 1], bins=2)
    >>> round(parts.score, 4), round(parts.reliability, 4), round(parts.within_covariance, 4)
    (0.2, 0.04, 0.1)
    """
    given = arguments.numbers(p, "p")
    forecast, outcome, mass = arguments.weighted_forecasts(given, y, sample_weight)
    edges = band_edges(bins, forecast[:, 0] if forecast.shape[1:] == (2,) else forecast)
    if given.dtype.kind == "f":  # in 32 bits, 0.7 is below the 64-bit edge of the same name
        edges = edges.astype(given.dtype).astype(np.float64)
    return murphy_fields(*arguments.as_events(forecast, outcome), edges, labelled=True, mass=mass)


def murphy_fields(
    p: Floats, fields: Fields, winner: Ints, edges: Floats, *, labelled: bool, mass: Floats | None = None
) -> Murphy:
    """`murphy` for flat probabilities: by column where outcomes are labelled, and otherwise pooled."""
    sets = contract_sets(p, fields, winner, "brier", labelled=labelled, mass=mass)
    parts = np.sum([factor * _parts(edges, prices, won, each) for factor, prices, won, each in sets], axis=0)
    return Murphy(*parts.tolist())


def _parts(edges: Floats, p: Floats, won: Bools, mass: Floats | None) -> Floats:
    """From sums by band and result, of the prices' distances from their band's edge."""
    cells = 2 * (len(edges) - 1)
    sums = np.zeros((3, cells))
    for block in arguments.blocks(p):
        prices, times = np.ascontiguousarray(p[block]), None if mass is None else mass[block]
        band = band_index(prices, edges)
        above, cell = prices - edges[band], 2 * band + won[block]
        counted = above if times is None else above * times
        sums += [np.bincount(cell, values, cells) for values in (times, counted, counted * above)]
    by_result = sums.reshape(3, -1, 2) / sums[0].sum()
    (share, distance, squares), (wins, winners_distance, _) = by_result.sum(axis=2), by_result[:, :, 1]
    mean, frequency, base_rate = ratio(distance, share, 0.0), ratio(wins, share, 0.0), wins.sum()
    reliability = share @ np.square(edges[:-1] + mean - frequency)
    resolution, uncertainty = share @ np.square(frequency - base_rate), base_rate * (1 - base_rate)
    variance, covariance = (
        max((squares - mean * distance).sum(), 0.0),
        2 * (winners_distance - mean * wins).sum(),
    )
    score = max(reliability - resolution + uncertainty + variance - covariance, 0.0)
    return np.array([score, reliability, resolution, uncertainty, variance, covariance])
