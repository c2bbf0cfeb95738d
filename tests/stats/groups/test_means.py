import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from oddsaudit import simulate
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.stats.groups.means import Bins, Split, dense
from oddsaudit.stats.uncertainty.clusters import Clusters
from oddsaudit.stats.uncertainty.multiplicity import bonferroni_t

N, GROUPS = 600, 4


def split_of(rng, clustered):
    clusters = Clusters.of(N, rng.integers(90, size=N) if clustered else None)
    return Split(rng.integers(GROUPS, size=N), GROUPS, clusters)


@pytest.mark.parametrize("order", [np.sort, np.asarray])
def test_sums_do_not_depend_on_runs(order):
    rng = np.random.default_rng(1)
    codes, values = order(rng.integers(5, size=N)), rng.normal(size=N)
    assert Bins(codes, 7).sum(values) == pytest.approx([values[codes == code].sum() for code in range(7)])


@pytest.mark.parametrize("scale", [1, 10**12])
def test_dense_keys_match_numpy(scale):
    keys = np.random.default_rng(2).integers(50, size=40) * scale
    np.testing.assert_array_equal(np.hstack(dense(keys)), np.hstack(np.unique(keys, return_inverse=True)))


def test_each_mean_is_what_its_group_gives_alone():
    markets = simulate.ladders(60, rng=3)
    moments = View.of(markets, markets.sources[0]).moments("log_loss")
    codes = np.random.default_rng(3).integers(3, size=len(markets))
    means = Split(codes, 3, moments.clusters).means(moments.observed - moments.expected, moments)
    pvalues = means.pvalues(np.ones(3, bool))
    for code, found in enumerate(means.estimates()):
        alone = moments.take(np.flatnonzero(codes == code)).excess()
        assert vars(found) == pytest.approx(vars(alone.estimate))
        assert pvalues[code] == pytest.approx(min(3 * alone.pvalue, 1))


def test_gap_of_independent_events_has_welchs_error():
    rng = np.random.default_rng(4)
    split = split_of(rng, clustered=False)
    values = rng.normal(split.codes, 1 + split.codes)
    gaps = split.gaps(values)
    for code in range(GROUPS):
        welch = stats.ttest_ind(values[split.codes == code], values[split.codes != code], equal_var=False)
        assert gaps.value[code] / np.sqrt(gaps.variance[code]) == pytest.approx(welch.statistic)


def test_gap_allows_for_clusters_that_span_groups():
    rng = np.random.default_rng(5)
    split = split_of(rng, clustered=True)
    values = 3 * rng.normal(size=90)[split.clusters.codes] + rng.normal(split.codes)
    gaps = split.gaps(values)
    for code in range(GROUPS):
        inside = split.codes == code
        fit = sm.OLS(values, sm.add_constant(inside * 1.0)).fit(
            cov_type="cluster", cov_kwds={"groups": split.clusters.codes, "use_correction": False}
        )
        # Each side's own variance also has the usual count / (count - 1).
        correction = sum(
            np.square(np.bincount(split.clusters.codes[side], fit.resid[side])).sum()
            / side.sum() ** 2
            / (len(set(split.clusters.codes[side])) - 1)
            for side in (inside, ~inside)
        )
        assert gaps.value[code] == pytest.approx(fit.params[1])
        assert gaps.variance[code] == pytest.approx(fit.bse[1] ** 2 + correction)


def test_a_test_needs_clusters_on_both_sides():
    codes = np.repeat([0, 1], 100)
    split = Split(codes, 3, Clusters.of(200, np.where(codes, np.arange(200), np.arange(200) % 5)))
    assert split.count.tolist() == [5, 100, 0]
    assert not split.comparable(6).any()
    assert split.distinct.tolist() == [True, False, False]


def test_equal_values_have_no_gap():
    split = split_of(np.random.default_rng(6), clustered=False)
    assert split.gaps(np.full(N, 0.21)).pvalues(split.distinct).tolist() == [1.0] * GROUPS


@pytest.mark.parametrize("among", [1, 19, 20, 500])
@pytest.mark.parametrize("statistic", [0.3, 2.1, 2.4, 6.0])
def test_bonferroni_t_matches_scipy(statistic, among):
    expected = min(2 * stats.t.sf(statistic, 11) * among, 1)
    assert bonferroni_t(statistic, 11, among) == pytest.approx(expected)
