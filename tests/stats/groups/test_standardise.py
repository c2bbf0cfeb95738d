import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from oddsaudit.stats.groups.means import Bins, Split
from oddsaudit.stats.groups.standardise import PriceMix
from oddsaudit.stats.uncertainty.clusters import Clusters

N = 2000


@pytest.fixture
def sample():
    rng = np.random.default_rng(1)
    group = rng.integers(3, size=N)
    index = rng.normal(0.6 * group)
    bands = pd.get_dummies(pd.qcut(index, 10)).to_numpy(float)
    return (
        group,
        index,
        np.sin(index) + 0.2 * group + rng.normal(size=N),
        np.hstack([bands, bands * index[:, None]]),
    )


def test_scaled_gap_is_the_groups_regression_coefficient(sample):
    group, index, values, price = sample
    mix, split = PriceMix.of(index, Bins.one(Clusters(len(index)))), Split(group, 3, Clusters(N))
    gaps = split.gaps(mix.residuals(values)).scaled(1 / mix.overlap(split))
    for code in range(3):
        fit = sm.OLS(values, np.column_stack([group == code, price])).fit(cov_type="HC0")
        assert gaps.value[code] == pytest.approx(fit.params[0])
        assert 0.99 < np.sqrt(gaps.variance[code]) / fit.bse[0] < 1.2


def test_each_stratum_gets_its_own_curve():
    rng = np.random.default_rng(2)
    stratum, index = np.repeat([0, 2], [3000, 50]), rng.normal(size=3050)
    values = np.where(stratum, -index, index) + rng.normal(size=3050)
    residuals = PriceMix.of(index, Bins(stratum, 3)).residuals(values)
    assert residuals[3000:] == pytest.approx(sm.OLS(values[3000:], sm.add_constant(index[3000:])).fit().resid)
    assert np.corrcoef(residuals[:3000], index[:3000])[0, 1] == pytest.approx(0, abs=1e-9)


def test_groups_whose_prices_never_meet_cannot_be_compared():
    group = np.repeat([0, 1], 500)
    assert np.isnan(
        PriceMix.of(np.linspace(0, 0.1, 1000) + group, Bins.one(Clusters(1000))).overlap(Bins(group, 2))
    ).all()


def test_tied_prices_explain_nothing():
    mix, values = PriceMix.of(np.full(1000, 0.21), Bins.one(Clusters(1000))), np.arange(1000.0)
    assert mix.residuals(values) == pytest.approx(values - values.mean())
    assert mix.overlap(Bins(np.repeat([0, 1], [300, 700]), 2)) == pytest.approx([1, 1])
