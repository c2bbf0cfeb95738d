"""The CORP reliability curve, and where it would lie if the prices were true."""

import math
from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from oddsaudit.errors import InputError
from oddsaudit.records import Record
from oddsaudit.stats import arguments
from oddsaudit.stats.arrays import Bools, Floats, Ints, Seed
from oddsaudit.stats.calibration.isotonic import contract_order, isotonic_rows, sort_contracts
from oddsaudit.stats.uncertainty.binomial import binomial_draws
from oddsaudit.stats.uncertainty.clusters import Clusters

CELLS = 200
_TAIL = 0.025


@dataclass(frozen=True)
class ConsistencyBands(Record):
    """At each price, the range that holds the reliability curve of true prices 95% of the time."""

    price: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True)
class ReliabilityCurve(Record):
    """The curve and its consistency bands, cell by cell, and the test of its distance from the diagonal."""

    price: Floats
    """The mean price in the cell."""
    count: Ints
    fitted: Floats
    """The frequency of wins, made to rise with the price."""
    low: Floats
    high: Floats
    miscalibration: float
    """The Brier miscalibration of the results, with each price replaced by that of its cell."""
    null_median: float
    null_high: float
    """The miscalibration that true prices exceed 5% of the time."""
    pvalue: float


def consistency_bands(
    p: ArrayLike, n_resamples: int = 1000, *, design_effect: float = 1.0, rng: Seed = 0
) -> ConsistencyBands:
    """Pointwise 95% bands for the reliability curve of true prices (Dimitriadis, Gneiting and Jordan 2021).

    `p` is (n,) or (n, K): of two columns the second is used, and more are pooled. Results are drawn from the
    prices, and a rising curve is fitted to each draw. More than 200 distinct prices are gathered into at most
    200 cells, narrower toward 0 and 1. `design_effect` multiplies the variance of the wins, for contracts
    that move together.

    >>> bands = consistency_bands([0.2] * 400 + [0.8] * 400)
    >>> bands.price, bands.low.round(2), bands.high.round(2)
    (array([0.2, 0.8]), array([0.16, 0.76]), array([0.24, 0.84]))
    """
    given = arguments.probabilities(p)
    prices = np.sort(given[:, 1] if given.shape[1:] == (2,) else given, axis=None)
    _, price, count = _grid(prices, None, design_effect)
    fitted, _ = _resample(price, count, np.full(len(price), design_effect), n_resamples, rng)
    return ConsistencyBands(price, *_band(fitted))


def reliability_curve(
    p: Floats,
    won: Bools,
    rows: Clusters | None = None,
    *,
    design_effect: float = 1.0,
    coupling: float = 1.0,
    n_resamples: int = 1000,
    rng: Seed = 0,
) -> ReliabilityCurve:
    """The curve of flat yes/no contracts. The results and the draws are treated alike, on one grid.

    `rows` gives the contracts' weights and repeats; their dependence is in `design_effect` and `coupling`.
    """
    won, rows = won.astype(bool, copy=False), rows or Clusters(len(p))
    if rows.mass is None:
        prices, won = sort_contracts(p, won)
    else:
        order = contract_order(p, won)
        prices, won, rows = p[order], won[order], rows.take(order)
    starts, price, mass = _grid(prices, rows.mass, design_effect * rows.unevenness)

    def in_cells(values: Floats | Bools, times: Floats | None) -> Floats:
        return np.add.reduceat(values if times is None else values * times, starts, dtype=np.float64)

    count, clump = mass, np.full(len(mass), design_effect)
    if rows.weight is not None:
        count = in_cells(np.ones(len(p)), rows.repeats)
        clump *= in_cells(rows.weight, rows.mass) / mass
    fitted, observed = _fit(in_cells(won, rows.mass)[None], price, mass)
    null_fitted, null = _resample(price, mass, clump, n_resamples, rng)
    null = sorted_null(null, coupling)
    as_large = int((null >= observed[0] * (1 - 1e-9)).sum())  # ties must not be lost to rounding
    return ReliabilityCurve(
        price,
        count.astype(np.intp),
        fitted[0],
        *_band(null_fitted),
        miscalibration=float(observed[0]),
        null_median=float(null[n_resamples // 2]),
        null_high=float(null[-1 - _rank(2 * _TAIL, n_resamples)]),
        pvalue=(as_large + 1) / (n_resamples + 1),
    )


def sorted_null(draws: Floats, coupling: float) -> Floats:
    """Draws made cell by cell, with their variance raised `coupling` times for cells that move together."""
    widened = draws + (draws - draws.mean()) * (math.sqrt(coupling) - 1)
    return np.sort(np.maximum(widened, draws))  # only the upper tail is tested


def _grid(prices: Floats, mass: Floats | None, design_effect: float) -> tuple[Ints, Floats, Floats]:
    """Where each cell starts among the sorted prices, its mean price, and its count or mass."""
    if not (isinstance(design_effect, Real) and 0 < design_effect < math.inf):
        message = f"design_effect is {design_effect!r}. Give a number above 0."
        raise InputError(message, option="design_effect")
    cuts = np.flatnonzero(prices[1:] > prices[:-1]) + 1
    if len(cuts) >= CELLS:
        # Even steps in arcsin(sqrt(p)) are equally hard to tell apart at every price.
        low, high = np.arcsin(np.sqrt(prices[[0, -1]]))
        edges = np.sin(np.linspace(low, high, CELLS + 1)[1:-1]) ** 2
        cuts = np.searchsorted(prices, edges.round(12))  # so that a price of 0.5 falls alike on every machine
    places = np.concatenate([[0], cuts, [len(prices)]])
    below = places if mass is None else np.concatenate([[0], np.cumsum(mass)])[places]
    kept, sums = [0], below.tolist()
    for at in range(1, len(sums) - 1):  # each cell must hold one independent contract's worth
        if min(sums[at] - sums[kept[-1]], sums[-1] - sums[at]) >= max(design_effect, 1):
            kept.append(at)
    bounds, count = places[[*kept, -1]], np.diff(below[[*kept, -1]]).astype(np.float64)
    means = np.add.reduceat(prices if mass is None else prices * mass, bounds[:-1]) / count
    return bounds[:-1], np.clip(means, prices[bounds[:-1]], prices[bounds[1:] - 1]), count


def _resample(
    price: Floats, count: Floats, clump: Floats, n_resamples: int, rng: Seed
) -> tuple[Floats, Floats]:
    """The (R, G) curves and (R,) miscalibrations of results drawn from the prices."""
    arguments.resamples(n_resamples)
    wins = _draw_wins(price, count, clump, n_resamples, arguments.generator(rng))
    rows = max(1, arguments.BLOCK // len(price))
    fits = [_fit(wins[first : first + rows], price, count) for first in range(0, n_resamples, rows)]
    fitted, miscalibration = zip(*fits, strict=True)
    return np.concatenate(fitted), np.concatenate(miscalibration)


def _draw_wins(
    price: Floats, count: Floats, clump: Floats, n_resamples: int, rng: np.random.Generator
) -> Floats:
    """(R, G) wins. Dependent or heavy contracts win in clumps, sized by cell, which keeps longshots' skew."""
    clumps = np.maximum(count / np.maximum(clump, 1), 1)[:, None]
    trials = np.floor(clumps)
    if (clump > 1).any():
        # Round up or down at random, so that the mean of 1 / trials, and so the variance, is exact.
        trials = trials + (rng.random((len(price), n_resamples)) < (clumps - trials) * (trials + 1) / clumps)
    wins = binomial_draws(trials, price[:, None], n_resamples, rng)
    wins *= count[:, None] / trials
    return np.ascontiguousarray(wins.T)


def _fit(wins: Floats, price: Floats, count: Floats) -> tuple[Floats, Floats]:
    fitted = isotonic_rows(wins, count)
    saved = (price - fitted) * (count * (price + fitted) - 2 * wins)
    return fitted, np.maximum(saved.sum(axis=1) / count.sum(), 0)


def _band(fitted: Floats) -> tuple[Floats, Floats]:
    ordered, rank = np.sort(np.ascontiguousarray(fitted.T)), _rank(_TAIL, len(fitted))
    return ordered[:, rank].copy(), ordered[:, -1 - rank].copy()


def _rank(tail: float, n_resamples: int) -> int:
    """The place, from 0, of the sorted draw that one more draw falls beyond with chance at most `tail`."""
    return max(int(tail * (n_resamples + 1)) - 1, 0)
