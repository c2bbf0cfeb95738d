"""The chance that bets with no edge pay as much as these did."""

import math

import numpy as np

from oddsaudit.stats.arrays import Floats, Seed
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.inference import Sample
from oddsaudit.stats.uncertainty.clusters import Clusters
from oddsaudit.stats.uncertainty.replay import replay
from oddsaudit.stats.uncertainty.tails import saddlepoint_pvalue, two_sided

RESAMPLES = 20_000
_SIMULATED_UP_TO = 10_000  # bets
_MANY = 2000  # bets
_NEGLIGIBLE = 0.005  # a bound on the excess kurtosis of the profit
_EXACT_WORK = 3_000_000  # partial sums
_UNITS = 1e15  # in the sum of all payouts, so that whole numbers are exact as floats


def one_sided(pvalue: float, excess: float) -> float:
    """From a two-sided p-value, that of the test in which only an excess above 0 counts."""
    return pvalue / 2 if excess > 0 else 1 - pvalue / 2


def chance_of_payout(
    chances: Floats, payouts: Floats, paid: Floats, clusters: Clusters, *, least_clusters: int, rng: Seed = 0
) -> tuple[float, str]:
    """The chance that bets which pay `payouts` or nothing return as much as `paid` in all, and the method.

    Clusters count by the design effect. Where under `least_clusters` hold several bets, that cannot be
    measured, so the bets of each are taken to win and lose together.

    >>> chance_of_payout(np.full(3, 0.5), np.full(3, 2.0), np.array([2.0, 2, 0]), Clusters(3), least_clusters=20)
    (0.5, 'exact')
    """
    total = float(paid.sum() - 1e-10 * payouts.sum())  # a tie counts, in spite of rounding
    if clusters.codes is None and len(paid) > _SIMULATED_UP_TO:
        return saddlepoint_chance(chances, payouts, paid, clusters), "saddlepoint"
    codes = np.arange(len(paid)) if clusters.codes is None else clusters.codes
    sizes = np.bincount(codes)
    shared, alone = np.flatnonzero(sizes > 1), (sizes == 1).take(codes)
    if not len(shared) and (exact := _exact(chances, payouts, total)) is not None:
        return exact, "exact"
    if len(shared) >= least_clusters or np.count_nonzero(alone) > _SIMULATED_UP_TO:
        return saddlepoint_chance(chances, payouts, paid, clusters), "saddlepoint"
    rng = np.random.default_rng(rng)
    totals = _apart(chances[alone], payouts[alone], rng) if alone.any() else np.zeros(RESAMPLES)
    for code in shared:
        totals += _together(chances[codes == code], payouts[codes == code], rng)
    return (int(np.count_nonzero(totals >= total)) + 1) / (RESAMPLES + 1), "simulated"


def _flat(*outcomes: Floats) -> Floats:
    return np.column_stack(outcomes).ravel()


def saddlepoint_chance(chances: Floats, payouts: Floats, paid: Floats, clusters: Clusters) -> float:
    """What was paid may be neither the payout nor 0, so it stands as a third outcome of no weight."""
    n = len(paid)
    if n > _MANY and (pvalue := _by_three_moments(chances, payouts, paid, clusters)) is not None:
        return pvalue
    sample = Sample(
        Fields.fixed(n, 3), _flat(chances, 1 - chances, np.full(n, 1e-100)), np.full(n, 2), clusters
    )
    test = sample.test(_flat(payouts, np.zeros(n), paid))
    return one_sided(test.pvalue, test.excess)


def _by_three_moments(chances: Floats, payouts: Floats, paid: Floats, clusters: Clusters) -> float | None:
    """The same tail with no search, from the gamma curve of equal skew. None where the fourth moment matters."""
    expected = chances * payouts
    variances = payouts - expected
    variances *= expected
    variance, sized = clusters.sum(variances), variances * payouts
    if clusters.weight is not None or not variance > 0:
        return None
    effect = 1.0 if clusters.codes is None else clusters.design_effect(paid - expected, variances)
    if clusters.dot(sized, payouts) * effect > _NEGLIGIBLE * variance**2:
        return None
    excess, jump = clusters.sum(paid) - clusters.sum(expected), clusters.sum(sized) / variance
    target = math.copysign(max(abs(excess) - jump * effect / 2, 0.0), excess)
    skew = jump - 2 * clusters.dot(variances, expected) / variance
    z, stretch = target / math.sqrt(variance * effect), max(target * skew / (2 * variance), -0.5)
    if abs(stretch) < 1e-6:
        return one_sided(two_sided(z), excess)
    return one_sided(saddlepoint_pvalue(2 * (stretch - math.log1p(stretch)) * (z / stretch) ** 2, z), excess)


def _exact(chances: Floats, payouts: Floats, paid: float) -> float | None:
    """Convolve bet by bet, pooling equal sums. None where there are too many different ones."""
    unit = float(payouts.sum()) / _UNITS
    sums, weights, work = np.zeros(1), np.ones(1), 0
    for chance, payout in zip(chances, np.rint(payouts / unit), strict=True):
        work += len(sums)
        if work > _EXACT_WORK or len(sums) > _EXACT_WORK // 50:
            return None
        sums, pooled = np.unique(np.concatenate([sums, sums + payout]), return_inverse=True)
        weights = np.bincount(pooled, np.concatenate([weights * (1 - chance), weights * chance])).astype(
            float
        )
    return min(float(weights[sums >= paid / unit].sum()), 1.0)


def _apart(chances: Floats, payouts: Floats, rng: np.random.Generator) -> Floats:
    n = len(payouts)
    values, p = _flat(payouts, np.zeros(n)), _flat(chances, 1 - chances)
    totals: Floats = n * replay(values[None], p, Fields.fixed(n, 2), n_resamples=RESAMPLES, rng=rng)[0]
    return totals


def _together(chances: Floats, payouts: Floats, rng: np.random.Generator) -> Floats:
    """One uniform draw settles all: a bet wins where the draw is under its chance."""
    order = np.argsort(-chances, kind="stable")
    winners = np.searchsorted(-chances[order], -rng.random(RESAMPLES))
    return np.append(0.0, np.cumsum(payouts[order]))[winners]
