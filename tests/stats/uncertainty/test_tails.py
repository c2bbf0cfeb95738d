import numpy as np
import pytest
from scipy import stats

from oddsaudit.stats.uncertainty.binomial import binomial_draws
from oddsaudit.stats.uncertainty.tails import t95, two_sided


@pytest.mark.parametrize("freedom", [0.5, 1, 2, 3.3, 10, 50, 119])
def test_students_tail_is_scipys(freedom):
    statistics = np.array([0, 0.01, -1, 1.999, 2, 2.5, -10, 100])
    ours = [two_sided(each, freedom) for each in statistics.tolist()]
    np.testing.assert_allclose(ours, 2 * stats.t.sf(abs(statistics), freedom), rtol=1e-10)


def test_the_multiplier_of_an_interval_is_scipys():
    freedoms = range(1, 120)
    np.testing.assert_allclose(list(map(t95, freedoms)), stats.t.ppf(0.975, freedoms), rtol=1e-10)


@pytest.mark.parametrize(
    ("trials", "chance"), [(3, 0.5), (40, 0.5), (50, 0.01), (112, 0.9), (100_000, 1e-4), (9, 0)]
)
def test_draws_follow_the_binomial_distribution(trials, chance):
    (draws,) = binomial_draws(
        np.array([[trials]], float), np.array([[chance]]), 400_000, np.random.default_rng(0)
    )
    found = np.cumsum(np.bincount(draws.astype(int))) / len(draws)
    # 0.002 for the expansion, and Kolmogorov's 1-in-1,000 limit for the draws.
    limit = 0.002 + 1.95 / np.sqrt(len(draws))
    assert abs(found - stats.binom.cdf(np.arange(len(found)), trials, chance)).max() < limit
