import math
from dataclasses import astuple

import numpy as np
import pandas as pd
import pytest
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import roc_auc_score

import oddsaudit as oa
from oddsaudit.stats.scoring.thresholds import threshold_curves

# Table 2 of Dimitriadis, Gneiting, Jordan and Vogel: the score, miscalibration and discrimination.
PUBLISHED = {
    "NOAA": [(0.144, 0.006, 0.073), (0.449, 0.027, 0.191), (0.205, 0.004, 0.102)],
    "SIDC": [(0.172, 0.014, 0.053), (0.515, 0.036, 0.135), (0.263, 0.038, 0.078)],
    "ASSA": [(0.184, 0.007, 0.035), (math.inf, math.inf, 0.085), (0.273, 0.006, 0.036)],
    "MCSTAT": [(0.193, 0.034, 0.052), (0.587, 0.101, 0.128), (0.275, 0.042, 0.071)],
}
UNCERTAINTY = {"brier": 0.211, "log_loss": 0.614, "misclassification": 0.303}


@pytest.mark.parametrize("name", PUBLISHED)
def test_the_published_table_of_solar_flares(data, name):
    days = pd.read_csv(data / "flares" / "C1_flares.csv")
    audited = oa.audit(oa.read(days, prob=name, outcome="y", model=name), n_resamples=100).sources[name]
    for (score, uncertainty), parts in zip(UNCERTAINTY.items(), PUBLISHED[name], strict=True):
        for found in oa.decompose(days[name], days["y"], score), audited.calibration.corp[score]:
            assert astuple(found) == pytest.approx((*parts, uncertainty), abs=5e-4)
    assert audited.calibration.murphy_diagram.score[50] == pytest.approx(PUBLISHED[name][2][0], abs=5e-4)


@pytest.mark.parametrize(("digits", "weighted"), [(1, False), (1, True), (9, False), (9, True)])
def test_the_curves_agree_with_their_definitions_and_with_scikit_learn(digits, weighted):
    rng = np.random.default_rng(digits)
    p = rng.random(5000).round(digits)
    won, mass = rng.random(5000) < p**1.5, rng.exponential(size=5000) if weighted else None
    murphy, roc = threshold_curves(p, won, mass)
    for t, score in zip(murphy.threshold, murphy.score, strict=True):
        each = 2 * np.where(p == t, t * (1 - t), t * ((p > t) & ~won) + (1 - t) * ((p < t) & won))
        assert score == pytest.approx(np.average(each, weights=mass), abs=1e-12)
    area = np.trapezoid(murphy.score, murphy.threshold)
    assert area == pytest.approx(oa.brier(p, won, sample_weight=mass), abs=1e-3)
    fitted = IsotonicRegression().fit_transform(p, won, sample_weight=mass)
    areas = [roc_auc_score(won, each, sample_weight=mass) for each in (p, fitted)]
    assert [roc.auc, roc.concave_auc] == pytest.approx(areas)
    assert np.trapezoid(roc.hit_rate, roc.false_alarm_rate) == pytest.approx(roc.concave_auc, abs=1e-3)
    assert [*roc.hit_rate[[0, -1]], *roc.false_alarm_rate[[0, -1]]] == pytest.approx([0, 1, 0, 1])


def test_with_one_result_there_is_no_roc_curve():
    assert math.isnan(threshold_curves(np.array([0.2, 0.6]), np.array([True, True]))[1].auc)


def test_misclassification_is_for_two_outcomes():
    with pytest.raises(oa.InputError, match="two outcomes"):
        oa.decompose([[0.5, 0.3, 0.2]], [0], "misclassification")
