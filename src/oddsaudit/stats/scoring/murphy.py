"""Murphy's decomposition of the Brier score by price bands."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from oddsaudit.records import Record
from oddsaudit.stats import arguments
from oddsaudit.stats.arrays import Bools, Floats, Ints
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


def murphy(p: ArrayLike, y: ArrayLike, bins: Bins = 10) -> Murphy:
    """Split the Brier score by bands, adding up exactly (Stephenson, Coelho and Jolliffe 2008).

    Shapes are as for `brier`; with more than two outcomes, the parts of each column are summed. `bins` is a
    count of equal bands, "quantile:COUNT", or edges.

    >>> parts = murphy([0.2, 0.4, 0.6, 0.8], [0, 1, 0, 1], bins=2)
    >>> round(parts.score, 4), round(parts.reliability, 4), round(parts.within_covariance, 4)
    (0.2, 0.04, 0.1)
    """
    given = arguments.numbers(p, "p")
    forecast, outcome = arguments.forecasts(given, y)
    edges = band_edges(bins, forecast[:, 0] if forecast.shape[1:] == (2,) else forecast)
    if given.dtype.kind == "f":  # in 32 bits, 0.7 is below the 64-bit edge of the same name
        edges = edges.astype(given.dtype).astype(np.float64)
    return murphy_fields(*arguments.as_events(forecast, outcome), edges, labelled=True)


def murphy_fields(p: Floats, fields: Fields, winner: Ints, edges: Floats, *, labelled: bool) -> Murphy:
    """`murphy` for flat probabilities: by column where outcomes are labelled, and otherwise pooled."""
    sets = contract_sets(p, fields, winner, "brier", labelled=labelled)
    parts = np.sum([weight * _parts(prices, won, edges) for weight, prices, won in sets], axis=0)
    return Murphy(*parts.tolist())


def _parts(p: Floats, won: Bools, edges: Floats) -> Floats:
    band, y = band_index(p, edges), won.astype(np.float64)
    count = np.bincount(band)
    price, frequency = (np.bincount(band, values) / np.maximum(count, 1) for values in (p, y))
    base_rate, spread = y.mean(), p - price[band]
    sums = [
        np.square(p - y).sum(),
        count @ np.square(price - frequency),
        count @ np.square(frequency - base_rate),
        len(p) * base_rate * (1 - base_rate),
        np.square(spread).sum(),
        2 * (spread * y).sum(),
    ]
    return np.array(sums) / len(p)
