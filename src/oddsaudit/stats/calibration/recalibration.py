"""`recalibrate`: choose a map that corrects forecasts, and judge it on forecasts that it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike

from oddsaudit.errors import InputError
from oddsaudit.records import Estimate, Record, Rows
from oddsaudit.stats import arguments
from oddsaudit.stats.arrays import Bools, Floats, Ints, Seed
from oddsaudit.stats.calibration.maps import Map, Method, edge_of, fit_maps
from oddsaudit.stats.uncertainty.clusters import Clusters
from oddsaudit.stats.uncertainty.folds import folds
from oddsaudit.stats.uncertainty.intervals import mean_interval

METHODS: tuple[Method, ...] = get_args(Method.__value__)
FEWEST = 20  # independent forecasts
_FOLDS = 5
_PAIRS = list(combinations_with_replacement(range(_FOLDS), 2))
_HANDICAP = {
    "none": 0.0,
    "logistic": 1.0,
    "beta": 2.0,
    "isotonic": 2.0,
}  # in total log loss: simpler wins a tie
_SAID = (0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
_PLACES = 9


@dataclass(frozen=True)
class Candidate(Record):
    """A kind of map, with its scores on forecasts that it was not fitted to."""

    method: Method
    brier: float
    log_loss: float


@dataclass(frozen=True)
class Reading(Record):
    said: float
    read: float


@dataclass(frozen=True)
class Recalibration(Record):
    """Call it on new forecasts to correct them."""

    method: Method
    """It is "none" where no map did better than the forecasts as they are."""
    brier: float
    """Of the forecasts as they are."""
    gain: Estimate
    """How much lower the Brier score is after correction, where each map is chosen and fitted on other folds."""
    readings: Rows[Reading]
    """Round forecasts within the range that was seen, and what each becomes."""
    candidates: Rows[Candidate]
    map: Map

    def __call__(self, p: ArrayLike) -> Any:
        """Corrected forecasts in the same shape, never 0 or 1. Rows of (n, K) are scaled to sum to 1."""
        corrected = self.map(arguments.probabilities(p))
        if corrected.ndim == 2:
            corrected /= corrected.sum(axis=1, keepdims=True)
            return np.minimum(corrected, np.nextafter(1, 0))
        return corrected if np.ndim(p) else float(corrected[0])


def recalibrate(
    p: ArrayLike,
    y: ArrayLike,
    *,
    method: Method | None = None,
    cluster: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    rng: Seed = 0,
) -> Recalibration:
    """A map from what a forecaster says to how often it happens.

    Parameters
    ----------
    p, y
        (n,) chances and outcomes of 0 or 1; or (n, K) rows and the column that won, where one map serves all
        columns, and the scores are those of each column as a yes/no forecast.
    method
        "logistic", "beta" (Kull, Silva Filho and Flach 2017) or "isotonic". By default the one with the least log
        loss in five-fold cross-validation, or "none" if the forecasts do best as they are.
    cluster, sample_weight
        Rows with the same label may depend on each other, and stay in one fold; each row's importance.
    rng
        The seed or generator that deals the folds.

    Examples
    --------
    >>> fix = recalibrate([0.9] * 500 + [0.1] * 500, ([1] * 39 + [0] * 11) * 10 + ([0] * 39 + [1] * 11) * 10)
    >>> fix.method, round(fix(0.9), 2), round(fix.gain.value, 3)
    ('logistic', 0.78, 0.014)
    """
    if method is not None:
        arguments.choice(method, METHODS, "method")
    forecast, winner = arguments.forecasts(p, y)
    n, codes = len(forecast), None
    if cluster is not None:
        if np.shape(cluster) != (n,):
            raise InputError(f"cluster needs one label for each of the {n:,} rows of p.", option="cluster")
        codes = np.unique(np.asarray(cluster).astype(str), return_inverse=True)[1]
    clusters = Clusters.of(n, codes, None if sample_weight is None else arguments.weights(sample_weight, n))
    if clusters.count < FEWEST:
        raise InputError(f"A correction needs {FEWEST} or more independent forecasts, not {clusters.count}.")
    won = winner == 1 if forecast.ndim == 1 else (winner[:, None] == np.arange(forecast.shape[1])).ravel()
    if forecast.ndim == 2:
        clusters = clusters.of_claims(np.repeat(np.arange(n), forecast.shape[1]))
    methods = METHODS if method is None else (method,)
    return recalibrated(forecast.ravel(), won, clusters, arguments.generator(rng), methods)


def recalibrated(
    p: Floats, won: Bools, clusters: Clusters, rng: np.random.Generator, methods: Sequence[Method] = METHODS
) -> Recalibration:
    """Nested cross-validation, on the counts of a grid of forecasts."""
    cell, said = _cells(p, clusters)
    brier, edge = clusters.mean(np.square(p - won)), edge_of(said)
    cell, won, fold, clusters = _dealt(cell, won, clusters, rng)
    tally = np.bincount((fold * len(said) + cell) * 2 + won, clusters.mass, _FOLDS * len(said) * 2)
    lost, wins = np.moveaxis(tally.reshape(_FOLDS, -1, 2) / clusters.unevenness, 2, 0)

    trained = np.array([[fold not in pair for fold in range(_FOLDS)] for pair in (*_PAIRS, ())], dtype=float)
    maps = [fit_maps(method, said, trained @ wins, trained @ (wins + lost), edge) for method in methods]
    read = np.array([[each(said) for each in fitted[:-1]] for fitted in maps])
    without = np.empty((_FOLDS, _FOLDS), np.intp)  # which fit left out two folds, or on the diagonal one
    for place, (one, other) in enumerate(_PAIRS):
        without[one, other] = without[other, one] = place
    every = np.arange(_FOLDS)
    # By method, the fold set aside, and the fold scored.
    losses = -(np.log(read) @ wins.T + np.log1p(-read) @ lost.T)[:, without, every]
    own, handicap = losses[:, every, every], np.array([_HANDICAP[method] for method in methods])
    best = int((own.sum(axis=1) + handicap).argmin())
    best_without = (losses.sum(axis=2) - own + handicap[:, None]).argmin(axis=0)

    unseen = read[:, without[every, every]]
    corrected = unseen[best_without, every][fold, cell]
    gains = np.square(said[cell] - won) - np.square(corrected - won)
    briers = (np.square(1 - unseen) * wins + np.square(unseen) * lost).sum(axis=(1, 2))
    chosen, total = maps[best][-1], float((wins + lost).sum())
    shown = np.array([each for each in _SAID if said[0] - 1e-9 <= each <= said[-1] + 1e-9])
    return Recalibration(
        method=methods[best],
        brier=brier,
        gain=mean_interval(np.where(abs(corrected - said[cell]) > 1e-12, gains, 0.0), clusters).estimate,
        readings=Rows(map(Reading, shown.tolist(), chosen(shown).tolist(), strict=True)),
        candidates=Rows(
            map(
                Candidate, methods, (briers / total).tolist(), (own.sum(axis=1) / total).tolist(), strict=True
            )
        ),
        map=chosen,
    )


def _cells(p: Floats, clusters: Clusters) -> tuple[Ints, Floats]:
    """Cells half a point wide, and of two digits within 10% of 0 and 1; and the mean forecast of each."""
    near = np.minimum(p, 1 - p)
    depth = np.floor(near * 200 + 1e-7) + 90 * _PLACES
    tails = np.flatnonzero((near < 0.1 - 1e-12) & (near >= 10.0**-_PLACES))
    places = np.floor(-np.log10(near[tails]) - 1e-9)
    depth[tails] = np.floor(near[tails] * 10 ** (places + 2) + 1e-7) + 90 * (_PLACES - places) + 10
    depth[near < 10.0**-_PLACES] = 0
    cell = np.where(p > 0.5, 2 * (90 * _PLACES + 100) - depth, depth).astype(np.intp)
    counts = np.bincount(cell, clusters.repeats)
    sums = np.bincount(cell, p if clusters.repeats is None else p * clusters.repeats)
    return (np.cumsum(counts > 0) - 1)[cell], sums[counts > 0] / counts[counts > 0]


def _dealt(
    cell: Ints, won: Bools, clusters: Clusters, rng: np.random.Generator
) -> tuple[Ints, Bools, Ints, Clusters]:
    """The rows, each with a fold. Independent forecasts are dealt as counts, so their order cannot matter."""
    if clusters.codes is not None or clusters.weight is not None:
        return cell, won, folds(len(cell), clusters.codes, _FOLDS, rng), clusters
    counts = np.bincount(2 * cell + won, clusters.repeats).astype(np.intp)
    dealt = rng.multinomial(counts, [1 / _FOLDS] * _FOLDS)
    kind, fold = np.nonzero(dealt)
    return kind // 2, kind % 2 == 1, fold, Clusters(len(fold), repeats=dealt[kind, fold].astype(np.float64))
