"""Price bands. Each is closed on the left, and the last holds 1."""

from collections.abc import Sequence

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.stats.arrays import Floats, Ints

type Bins = int | str | Sequence[float] | Floats

MAX_BANDS = 1000
_ROUNDING = 1e-12  # 1 - 0.9 falls short of 0.1 by less than this
_FEW = 32  # up to this many edges, comparing with each beats a binary search


def band_edges(bins: Bins, p: Floats) -> Floats:
    """Rising edges from 0 to 1, for a count of equal bands, "quantile:COUNT", or the edges themselves.

    Quantile bands hold about equal numbers of the prices `p`; tied prices stay together, so there may be
    fewer. Given edges gain 0 and 1 if they lack them.

    >>> band_edges("0,.1,.5,1", np.array([0.3]))
    array([0. , 0.1, 0.5, 1. ])
    """
    if isinstance(bins, str) and bins.startswith("quantile:"):
        inner = _quantiles(p, _count(_numbers(bins.removeprefix("quantile:"), bins), bins))
    elif (values := _numbers(bins, bins)).ndim == 0:
        count = _count(values, bins)
        inner = np.arange(1, count) / count
    elif values.ndim == 1 and 0 < len(values) <= MAX_BANDS + 1 and _rises_within_unit(values):
        inner = values[values > 0]
    else:
        raise _refusal(bins)
    return np.concatenate([[0.0], inner[inner < 1], [1.0]])


def band_index(p: Floats, edges: Floats) -> Ints:
    """The band of each price, from 0. A price that misses an edge only by rounding counts as on it.

    >>> band_index(np.array([0.3, 1 - 0.9, 1.0]), np.arange(11) / 10).tolist()
    [3, 1, 9]
    """
    inner = edges[1:-1] - np.minimum(_ROUNDING, edges[1:-1] / 1000)
    if len(inner) > _FEW:
        return np.searchsorted(inner, p, side="right")
    index = np.zeros(p.shape, dtype=np.uint8)
    for edge in inner:
        index += (p >= edge).view(np.uint8)
    return index.astype(np.intp)


def _numbers(value: Bins, bins: Bins) -> Floats:
    try:
        return np.array(
            value.split(",") if isinstance(value, str) and "," in value else value, dtype=np.float64
        )
    except TypeError, ValueError, OverflowError:
        raise _refusal(bins) from None


def _count(value: Floats, bins: Bins) -> int:
    if value.ndim or not 1 <= value <= MAX_BANDS or value % 1:
        raise _refusal(bins)
    return int(value)


def _rises_within_unit(edges: Floats) -> bool:
    return bool(edges.min() >= 0 and edges.max() <= 1 and (np.diff(edges) > 0).all())


def _quantiles(p: Floats, count: int) -> Floats:
    prices = np.sort(p[~np.isnan(p)])
    if not len(prices):
        return prices
    edges = prices[(np.arange(count) * float(len(prices)) // count).astype(np.intp)]
    return edges[1:][np.diff(edges) > _ROUNDING]


def _refusal(bins: Bins) -> InputError:
    return InputError(
        f"bins is {bins!r:.60}. Give a count from 1 to {MAX_BANDS}, quantile:COUNT, or rising edges "
        "between 0 and 1, such as 0,.1,.5,1.",
        option="bins",
    )
