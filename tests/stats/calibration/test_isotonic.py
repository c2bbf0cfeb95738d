import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import isotonic_regression
from sklearn.isotonic import IsotonicRegression

from oddsaudit.stats.calibration.isotonic import isotonic_blocks, isotonic_rows


@pytest.mark.parametrize("decimals", [0, 1, 2, 12])
@pytest.mark.parametrize("n", [1, 7, 5000])
def test_tied_prices_are_pooled_as_in_scikit_learn(decimals, n):
    rng = np.random.default_rng(n)
    p = rng.random(n).round(decimals)
    won = rng.random(n) < 0.2 + 0.6 * p
    wins, counts = isotonic_blocks(p, won)
    expected = IsotonicRegression().fit(p, won).predict(np.sort(p))
    assert_allclose(np.repeat(wins / counts, counts.astype(int)), expected, atol=1e-12)


def test_negative_zero_is_zero():
    wins, counts = isotonic_blocks(np.array([0.0, -0.0, 0.5]), np.array([False, True, True]))
    assert (wins.tolist(), counts.tolist()) == ([1, 1], [2, 1])


def test_rows_are_fitted_apart_as_scipy_fits_them():
    rng = np.random.default_rng(0)
    counts = rng.integers(1, 30, 60).astype(float)
    wins = np.vstack([counts, 0 * counts, rng.binomial(counts.astype(int), np.linspace(0, 1, 60), (50, 60))])
    expected = [isotonic_regression(row / counts, weights=counts).x for row in wins]
    assert_allclose(isotonic_rows(wins, counts), expected, atol=1e-12)


def test_a_long_rise_before_a_fall():
    frequency, counts = np.append(np.linspace(0.1, 1, 50_000), 0), np.append(np.ones(50_000), 30_000)
    expected = isotonic_regression(frequency, weights=counts).x
    assert_allclose(isotonic_rows((frequency * counts)[None], counts)[0], expected, atol=1e-9)
