import dataclasses

import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression

import oddsaudit as oa

GRID = np.linspace(0, 1, 201)


def sample(truth, n=20_000, seed=0):
    rng = np.random.default_rng(seed)
    p = rng.uniform(0.02, 0.98, n)
    return p, rng.random(n) < truth(p)


def overconfident(p):
    return expit(0.6 * logit(p))


@pytest.mark.parametrize(
    ("method", "features"),
    [("logistic", lambda p: logit(p)[:, None]), ("beta", lambda p: np.log([p, 1 - p]).T)],
)
def test_smooth_maps_agree_with_scikit_learn(method, features):
    p, y = sample(lambda p: p**1.5)
    expected = LogisticRegression(alpha=0, tol=1e-8).fit(features(p), y).predict_proba(features(p))[:, 1]
    np.testing.assert_allclose(oa.recalibrate(p, y, method=method)(p), expected, atol=5e-4)


def test_the_isotonic_map_passes_through_the_steps_of_scikit_learn():
    p, y = sample(overconfident)
    said, read = np.array(oa.recalibrate(p.round(2), y, method="isotonic").map.knots[1:-1]).T
    np.testing.assert_allclose(read, IsotonicRegression().fit(p.round(2), y).predict(said), atol=1e-9)


@pytest.mark.parametrize(
    ("truth", "method"),
    [(lambda p: p, "none"), (overconfident, "logistic"), (lambda p: np.where(p < 0.3, 0.1, 0.7), "isotonic")],
)
def test_the_map_that_fits_is_chosen_and_its_gain_is_the_true_one(truth, method):
    p, y = sample(truth)
    fix = oa.recalibrate(p, y)
    assert fix.method == method
    assert fix.gain.value == pytest.approx(np.mean((p - truth(p)) ** 2), rel=0.2, abs=1e-4)


@pytest.mark.parametrize("method", [None, "none", "logistic", "beta", "isotonic"])
@pytest.mark.parametrize(
    ("p", "y"),
    [([0, 1] * 20, [0, 1] * 20), ([0, 1] * 20, [1, 0] * 20), ([0.3] * 40, [0] * 40), (GRID, GRID > 0.5)],
    ids=["perfect", "reversed", "constant", "split"],
)
def test_maps_never_fall_and_never_give_0_or_1(p, y, method):
    read = oa.recalibrate(p, y, method=method)(GRID)
    assert 0 < read.min() <= read.max() < 1
    assert (np.diff(read) >= 0).all()


def test_a_map_that_only_memorises_shows_no_gain_once_copies_are_clustered():
    gains = []
    for seed in range(10):
        p, y, question = np.repeat([*sample(lambda p: p, 30, seed), np.arange(30)], 50, axis=1)
        gains.append(
            [oa.recalibrate(p, y, method="isotonic", cluster=c).gain.value for c in (None, question)]
        )
    as_if_unseen, clustered = np.mean(gains, axis=0)
    assert clustered < 0 < as_if_unseen


def test_the_map_is_frozen_and_does_not_depend_on_the_order_of_the_rows():
    p, y = sample(overconfident, 500)
    fix, again = oa.recalibrate(p, y), oa.recalibrate(p[::-1], y[::-1])
    assert (again(0.9), again.gain.value) == pytest.approx((fix(0.9), fix.gain.value))
    assert isinstance(fix(0.9), float)
    with pytest.raises(dataclasses.FrozenInstanceError):
        fix.map = None


def test_weights_count_as_repeats_in_the_fit():
    p, y = sample(overconfident, 4000)
    weight = np.where(y, 2, 1)
    weighted = oa.recalibrate(p, y, method="logistic", sample_weight=weight)
    repeated = oa.recalibrate(np.repeat(p, weight), np.repeat(y, weight), method="logistic")
    np.testing.assert_allclose(weighted(p), repeated(p), atol=1e-3)


def test_rows_of_several_outcomes_still_sum_to_1():
    rng = np.random.default_rng(0)
    true = rng.dirichlet([3, 3, 3], 5000)
    y, bold = rng.multinomial(1, true).argmax(axis=1), true**2 / (true**2).sum(axis=1, keepdims=True)
    read = oa.recalibrate(bold, y)(bold)
    np.testing.assert_allclose(read.sum(axis=1), 1)
    assert np.abs(read - true).mean() < 0.25 * np.abs(bold - true).mean()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"method": "platt"}, "not a known method"),
        ({"cluster": [1]}, "one label"),
        ({"cluster": [1] * 40}, "20 or more"),
    ],
)
def test_bad_options(options, words):
    with pytest.raises(oa.InputError, match=words):
        oa.recalibrate([0.5] * 40, [0, 1] * 20, **options)
