from dataclasses import astuple
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from sklearn.isotonic import IsotonicRegression

import oddsaudit as oa
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.scoring.corp import decompose_fields
from oddsaudit.stats.scoring.kernels import SCORES, event_scores


@pytest.mark.parametrize(
    ("forecast", "expected"),
    [
        ("ENS", (0.2661677, 0.0660722, 0.0441153)),
        ("EPC", (0.2342818, 0.0223497, 0.0322788)),
        ("EMOS", (0.2320252, 0.0182829, 0.0304685)),
        ("Logistic", (0.2057462, 0.0170761, 0.0555407)),
    ],
)
def test_rain_in_niamey(data, forecast, expected):
    days = pd.read_csv(next((data / "niamey").glob("*.csv")))
    assert astuple(oa.decompose(days[forecast], days["obs"])) == pytest.approx(
        (*expected, 0.2442108), abs=1e-7
    )


def test_ties_are_pooled_in_any_order():
    assert {oa.decompose([0.5] * 4, y).miscalibration for y in permutations([0, 0, 1, 1])} == {0}


def recalibrated(p, y, function=oa.brier):
    """(score, miscalibration, discrimination, uncertainty) from scikit-learn's isotonic regression."""
    forecasts = (p, IsotonicRegression().fit_transform(p, y), np.full(len(p), y.mean()))
    score, best, base = (function(forecast.clip(0, 1), y) for forecast in forecasts)
    return np.array([score, score - best, base - best, base])


@pytest.mark.parametrize("score", SCORES)
def test_two_outcomes_against_scikit_learn(score):
    rng = np.random.default_rng(0)
    p = rng.integers(1, 100, 2000) / 100
    y = (rng.random(2000) < p**2).astype(int)
    expected = recalibrated(p, y, getattr(oa, score))
    assert astuple(oa.decompose(p, y, score)) == pytest.approx(expected)
    assert astuple(oa.decompose(np.column_stack([1 - p, p]), y, score)) == pytest.approx(expected)


def test_brier_goes_by_column_and_rps_by_threshold():
    rng = np.random.default_rng(1)
    cents, y = rng.multinomial(100, [0.4, 0.3, 0.2, 0.1], 500), rng.integers(0, 4, 500)
    columns = sum(recalibrated(cents[:, k] / 100, y == k) for k in range(4))
    thresholds = sum(recalibrated(cents.cumsum(axis=1)[:, k] / 100, y <= k) for k in range(3)) / 3
    assert astuple(oa.decompose(cents / 100, y)) == pytest.approx(columns)
    assert astuple(oa.decompose(cents / 100, y, "rps")) == pytest.approx(thresholds)


@pytest.mark.parametrize(
    ("sizes", "score"), [([2], "brier"), ([2], "log_loss"), ([5], "brier"), ([2, 9], "brier")]
)
def test_runners_are_pooled_so_a_winner_listed_first_gives_nothing_away(sizes, score):
    rng = np.random.default_rng(2)
    fields, winner = Fields(rng.choice(sizes, 300)), np.zeros(300, dtype=np.intp)
    p = np.concatenate([rng.dirichlet(np.ones(size)) for size in fields.sizes])
    pooled = recalibrated(p, fields.won(winner), getattr(oa, score))
    expected = pooled / pooled[0] * event_scores(p, fields, winner, score).mean()
    assert astuple(decompose_fields(p, fields, winner, [score], labelled=False)[score]) == pytest.approx(
        expected
    )


def test_a_certainty_that_failed_and_a_single_class():
    parts = oa.decompose([0, 0.5, 0.5], [1, 0, 1], "log_loss")
    assert (parts.score, parts.miscalibration, parts.discrimination) == (np.inf, np.inf, 0)
    assert astuple(oa.decompose([0.8, 0.6], [1, 1], "log_loss")) == pytest.approx(
        (0.367, 0.367, 0, 0), abs=1e-4
    )


@pytest.mark.parametrize(
    ("score", "message"), [("log_loss", "only for two outcomes"), ("mse", "not a known")]
)
def test_refusals(score, message):
    with pytest.raises(oa.InputError, match=message):
        oa.decompose([[0.6, 0.3, 0.1]], [0], score)
