import math

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from scipy.stats import entropy
from sklearn import metrics

import oddsaudit as oa
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.scoring.kernels import SCORES, divergence, event_scores, expectation, possible_scores

each_score = pytest.mark.parametrize("score", SCORES)


def by_definition(p, winner, score):
    won = np.arange(len(p)) == winner
    return {
        "brier": np.sum((p - won) ** 2),
        "log_loss": -math.log(p[winner]),
        "rps": np.sum(np.cumsum(p - won)[:-1] ** 2) / (len(p) - 1),
        "spherical": 1 - p[winner] / np.linalg.norm(p),
    }[score]


@pytest.mark.parametrize(
    ("p", "scores", "expected"),
    [
        ([0.211, 0.245, 0.544], [0.45923, 0.17023, 0.12623], 0.20727),
        ([0.45, 0.27, 0.28], [0.19045, 0.14045, 0.36045], 0.22455),
        ([0.7, 0.2, 0.1], [0.05, 0.25, 0.65], 0.15),
    ],
)
def test_pinnacles_worked_examples(p, scores, expected):
    found = oa.rps([p] * 3, [0, 1, 2], per_event=True)
    assert_allclose(found, scores, atol=1e-5)
    assert found @ p == pytest.approx(expected, abs=1e-5)


def test_a_row_that_misses_one_by_rounding_is_scored_as_given():
    found = oa.rps([[0.357, 0.287, 0.357]] * 3, [0, 1, 2], per_event=True)
    assert_allclose(found, [0.270, 0.127, 0.271], atol=5e-4)


def test_a_wrong_belief_costs_its_divergence():
    truth, belief, fields = np.array([0.6, 0.25, 0.15]), np.array([0.7, 0.2, 0.1]), Fields.fixed(1, 3)
    assert expectation(truth, possible_scores(belief, fields, "rps"), fields) == pytest.approx([0.19])
    assert divergence(truth, belief, fields, "rps") == pytest.approx([(0.1**2 + 0.05**2) / 2])


@pytest.mark.parametrize("n", [5, 80_001])
def test_against_scikit_learn(n):
    rng = np.random.default_rng(0)
    p, y = rng.random(n), np.arange(n) % 2
    assert oa.brier(p, y) == pytest.approx(metrics.brier_score_loss(y, p), rel=1e-12)
    assert oa.log_loss(p, y) == pytest.approx(metrics.log_loss(y, p), rel=1e-12)
    p, y = rng.dirichlet(np.ones(4), n), np.arange(n) % 4
    assert oa.brier(p, y) == pytest.approx(metrics.brier_score_loss(y, p), rel=1e-12)
    assert oa.log_loss(p, y) == pytest.approx(metrics.log_loss(y, p), rel=1e-12)


@each_score
@pytest.mark.parametrize("sizes", [[3] * 9, [40] * 3, [2, 7, 3, 2, 40, 7]])
def test_every_route_gives_the_definition(score, sizes):
    rng, fields = np.random.default_rng(1), Fields(np.array(sizes))
    events, winner = [rng.dirichlet(np.ones(size)) for size in sizes], rng.integers(0, sizes)
    expected = np.array([by_definition(p, k, score) for p in events for k in range(len(p))])
    flat, happened = np.concatenate(events), expected[fields.starts + winner]
    assert_allclose(possible_scores(flat, fields, score), expected)
    assert_allclose(event_scores(flat, fields, winner, score), happened)
    if fields.width:
        assert_allclose(getattr(oa, score)(np.asfortranarray(events), winner, per_event=True), happened)


@each_score
def test_one_column_and_two_columns_agree(score):
    rng, function = np.random.default_rng(2), getattr(oa, score)
    p, y = rng.random(50), rng.integers(0, 2, 50)
    both, fields = np.column_stack([1 - p, p]), Fields.fixed(50, 2)
    each = function(p, y, per_event=True)
    assert_allclose(function(both, y, per_event=True), each)
    assert_allclose(possible_scores(both.ravel(), fields, score)[fields.starts + y], each)
    assert function(p[::-1], y[::-1]) == pytest.approx(each.mean())


@each_score
def test_the_truth_has_the_best_expected_score(score):
    rng, fields = np.random.default_rng(3), Fields.fixed(2000, 4)
    p, q = rng.dirichlet(np.ones(4), (2, 2000)).reshape(2, -1)
    regret = fields.sum(p * (possible_scores(q, fields, score) - possible_scores(p, fields, score)))
    assert regret.min() > 0
    assert_allclose(divergence(p, q, fields, score), regret)


def test_one_class_certainties_and_tiny_chances():
    assert (oa.brier([0.8, 0.6], [1, 1]), oa.log_loss([0.8, 0.6], [1, 1])) == pytest.approx(
        (0.1, 0.367), abs=1e-4
    )
    assert repr(oa.log_loss(np.ones(1, dtype=np.float32), [1])) == "0.0"
    assert oa.log_loss([0.0, 0.5] * 4, [1] * 8) == math.inf
    assert oa.log_loss([1e-200] * 8, [1] * 8) == pytest.approx(200 * math.log(10))


def test_kl_divergence():
    p, q = np.random.default_rng(4).dirichlet(np.ones(3), (2, 100))
    assert oa.kl_divergence(p, q) == pytest.approx(entropy(p, q, axis=1).mean())
    assert oa.kl_divergence([0.2, 0], [0.5, 0]) == pytest.approx(entropy([0.2, 0.8], [0.5, 0.5]) / 2)
    assert oa.kl_divergence([0.2], [0]) == math.inf
    assert oa.kl_divergence([[0.33] * 3], [[0.335] * 3]) == pytest.approx(0, abs=1e-15)
    with pytest.raises(oa.InputError, match=r"p is \(2,\), q is \(1, 2\)"):
        oa.kl_divergence([0.5, 0.5], [[0.5, 0.5]])


@pytest.mark.parametrize(
    "column", [list, pd.Series, pl.Series, lambda values: pd.Series(values).convert_dtypes()]
)
@pytest.mark.parametrize("y", [[1, 0], [1.0, 0.0], [True, False]])
def test_columns_of_any_kind(column, y):
    assert oa.brier(column([0.8, 0.4]), column(y)) == pytest.approx(0.1)


@each_score
@pytest.mark.parametrize(
    ("p", "y", "message"),
    [
        ([[60, 30, 10]], [0], "p is 60 in row 0, column 0.*percentages"),
        ([[0.5, 0.5], [0.6, 0.6]], [0, 0], "sum of p is 1.2 in row 1"),
        ([[0.6, 0.3, 0.1]], [3], "y is 3 in row 0.*0 to 2"),
        ([0.5, np.nan], [0, 1], "p is nan in row 1"),
        ([0.5, None], [0, 1], "p is nan in row 1"),
        ([0.5, -0.1], [0, 1], "p is -0.1 in row 1"),
        ([0.5, 0.5], [0, np.nan], "y is nan in row 1"),
        ([0.5, 0.5], [0, 0.5], "y is 0.5 in row 1"),
        ([0.5, 0.5], [-1, 1], "y is -1 in row 0"),
        (np.append(np.full(70_000, 0.5), 2), np.zeros(70_001), "p is 2 in row 70000"),
        (np.ma.array([0.5, 0.2], mask=[0, 1]), [0, 1], "row 1.*masked"),
        ([0.6, 0.3, 0.1], [0], r"\(1, K\)"),
        ([[0.5], [0.5]], [0, 1], "two or more"),
        ([[0.5, 0.5], [1.0]], [0, 0], "equal length"),
        ([[0.6, 0.3, 0.1]], ["H"], "only numbers"),
        ([0.5j], [0], "real"),
        ([], [], "empty"),
    ],
)
def test_refusals_name_the_row_and_the_value(score, p, y, message):
    with pytest.raises(oa.InputError, match=message):
        getattr(oa, score)(p, y)


def test_the_score_that_a_forecast_expects_under_another_truth():
    assert oa.expected_score([[0.7, 0.2, 0.1]], [[0.6, 0.25, 0.15]]) == pytest.approx(0.190)
    assert oa.expected_score([[0.211, 0.245, 0.544]]) == pytest.approx(0.20727, abs=1e-5)
    assert oa.expected_score([0.8], [0.5], score="log_loss") == pytest.approx(
        oa.expected_log_loss([0.5], [0.8]).value
    )
    with pytest.raises(oa.InputError):
        oa.expected_score([0.8, 0.2], [0.5])
