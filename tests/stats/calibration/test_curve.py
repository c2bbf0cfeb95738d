import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import binom
from sklearn.isotonic import IsotonicRegression

import oddsaudit as oa
from oddsaudit.stats.calibration.curve import CELLS, reliability_curve


def test_few_prices_give_the_exact_curve_and_miscalibration():
    rng = np.random.default_rng(0)
    p = rng.integers(0, 101, 3000) / 100
    won = rng.random(3000) < p**1.3
    curve = reliability_curve(p, won)
    assert_array_equal([curve.price, curve.count], np.unique(p, return_counts=True))
    assert_allclose(curve.fitted, IsotonicRegression().fit(p, won).predict(curve.price), atol=1e-12)
    assert curve.miscalibration == pytest.approx(oa.decompose(p, won).miscalibration)
    assert curve.null_median < curve.null_high < curve.miscalibration
    assert curve.pvalue == 1 / 1001


def test_many_prices_share_a_grid_that_is_finer_in_the_tails():
    p = np.random.default_rng(1).beta(0.5, 0.5, 50_000)
    curve = reliability_curve(p, p > 0.5, n_resamples=20)
    gaps = np.diff(curve.price)
    assert (len(curve.price), curve.count.sum()) == (CELLS, 50_000)
    assert 0 < max(gaps[0], gaps[-1]) < gaps[CELLS // 2] / 20


@pytest.mark.parametrize("price", [0.002, 0.4])
@pytest.mark.parametrize("clump", [1, 8])
def test_one_price_has_the_binomial_band_of_its_independent_clumps(price, clump):
    bands = oa.consistency_bands([price] * 1000 * clump, 20_000, design_effect=clump)
    assert_allclose(np.r_[bands.low, bands.high] * 1000, binom.ppf([0.025, 0.975], 1000, price), atol=1.01)


MIXES = {
    "even": lambda rng: rng.random(1500),
    "longshots": lambda rng: 10 ** rng.uniform(-3.3, -1, 400),
    "fifty": lambda rng: rng.random(50),
}


@pytest.mark.parametrize("mix", MIXES)
@pytest.mark.parametrize("copies", [1, 5])
def test_true_prices_are_rarely_rejected_and_the_bands_cover_their_curve(mix, copies):
    rng, samples = np.random.default_rng(2), 300
    p, rejected, inside = MIXES[mix](rng), [], []
    for _ in range(samples):
        contracts = np.repeat(p, copies), np.repeat(rng.random(len(p)) < p, copies)
        curve = reliability_curve(*contracts, design_effect=copies, n_resamples=199, rng=rng)
        rejected.append(curve.pvalue <= 0.05)
        inside.append(np.mean((curve.low <= curve.fitted) & (curve.fitted <= curve.high)))
    assert binom.ppf(0.001, samples, 0.05) <= sum(rejected) <= binom.ppf(0.999, samples, 0.05)
    assert 0.935 < np.mean(inside) < (0.97 if mix == "even" else 1)


def test_a_tie_with_the_null_counts_against_the_finding():
    assert reliability_curve(np.full(7, 0.001), np.zeros(7, dtype=bool)).pvalue == 1
    assert reliability_curve(np.array([0.0, 1.0]), np.array([False, True])).pvalue == 1


def test_row_order_and_shape_do_not_matter_and_the_seed_does():
    p = np.random.default_rng(3).dirichlet(np.ones(3), 200)
    bands = oa.consistency_bands(p, 100)
    assert_array_equal(bands.high, oa.consistency_bands(p.ravel()[::-1], 100).high)
    assert (bands.high != oa.consistency_bands(p, 100, rng=1).high).any()


@pytest.mark.parametrize(
    "options",
    [
        {"n_resamples": 0},
        {"n_resamples": 1e3},
        {"n_resamples": 10**9},
        {"design_effect": np.nan},
        {"rng": -1},
    ],
)
def test_refusals(options):
    with pytest.raises(oa.InputError) as error:
        oa.consistency_bands([0.5], **options)
    assert error.value.option in options


def test_two_columns_give_the_bands_of_the_chance_that_y_is_one():
    assert oa.consistency_bands([[0.8, 0.2], [0.7, 0.3]]).price.tolist() == [0.2, 0.3]
