import itertools

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.discrete.conditional_models import ConditionalLogit
from statsmodels.stats.proportion import proportion_confint

from oddsaudit import simulate
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.stats.calibration.logistic import fit_logit
from oddsaudit.stats.calibration.prelec import fit_prelec
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.inference import Sample
from oddsaudit.stats.uncertainty import tails
from oddsaudit.stats.uncertainty.clusters import Clusters
from oddsaudit.stats.uncertainty.intervals import mean_interval, share_interval, wilson


def binary(p, y, cluster=None):
    p = np.asarray(p, dtype=float)
    flat = np.column_stack([p, 1 - p]).ravel()
    return Sample(
        Fields.fixed(len(p), 2), flat, 1 - np.asarray(y, dtype=np.intp), Clusters.of(len(p), cluster)
    )


def yes(n):
    return np.tile([1.0, 0.0], n)


def drawn(n, seed=0):
    rng = np.random.default_rng(seed)
    p = rng.uniform(0.03, 0.97, n)
    return p, rng.random(n) < p**1.2


@pytest.mark.parametrize("freedom", [1, 2, 5, 19, 100])
def test_tails_match_scipy(freedom):
    assert tails.t95(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=1e-6)
    assert tails.two_sided(2.5, freedom) == pytest.approx(2 * stats.t.sf(2.5, freedom))


def test_strong_evidence_does_not_round_to_zero():
    assert tails.two_sided(20) == pytest.approx(2 * stats.norm.sf(20), rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("wins", "trials", "chance"),
    [(1, 100, 0.0002), (5, 100, 0.01), (0, 500, 0.01), (70, 100, 0.5), (90, 100, 0.99)],
)
def test_tails_of_equal_prices_are_binomial(wins, trials, chance):
    exact = 2 * min(stats.binom.cdf(wins, trials, chance), stats.binom.sf(wins - 1, trials, chance))
    assert tails.binomial_pvalue(wins, trials, chance) == pytest.approx(exact, rel=0.15)
    # The general test ignores that the counts lie on a lattice, which can only raise its p-value.
    general = binary([chance] * trials, np.arange(trials) < wins).test(yes(trials)).pvalue
    assert exact <= general <= 3.5 * exact


def test_moments_equal_those_of_every_possible_history():
    fields, p = Fields(np.array([2, 3, 4])), np.array([0.9, 0.1, 0.2, 0.5, 0.3, 0.1, 0.0, 0.6, 0.3])
    values = np.array([1.0, 4, 2, 0, 7, 3, np.inf, 1, 5])
    moments = Sample(fields, p, np.array([0, 1, 2]), Clusters(3)).moments(values)
    histories = [list(h) for h in itertools.product((0, 1), (2, 3, 4), (5, 7, 8))]
    truth = stats.rv_discrete(values=(range(len(histories)), [p[h].prod() for h in histories]))
    sums = np.array([values[h].sum() for h in histories])
    mean = truth.pk @ sums
    assert moments.expected.sum() == pytest.approx(mean)
    assert (3 * moments.null_sd) ** 2 == pytest.approx(truth.pk @ (sums - mean) ** 2)
    assert (moments.rise - moments.fall).sum() == pytest.approx(truth.pk @ (sums - mean) ** 3)


def test_the_slope_test_is_the_logistic_score_test():
    p, y = drawn(3000)
    logit, sample = np.log(p / (1 - p)), binary(p, y)
    model = sm.GLM(y.astype(float), logit, family=sm.families.Binomial())
    chi2 = model.score([1.0])[0] ** 2 / -model.hessian([1.0])[0, 0]
    assert sample.test(sample.log_p).statistic ** 2 == pytest.approx(chi2)


def test_one_winner_priced_at_zero_is_no_proof_but_many_are():
    p, y = drawn(2000)
    y = np.random.default_rng(1).random(2000) < p

    def pvalue(upsets):
        sample = binary(np.r_[p, np.zeros(upsets)], np.r_[y, np.ones(upsets)])
        return sample.test(sample.log_p).pvalue

    assert pvalue(1) > 0.01 > 1e-6 > pvalue(40)


def test_copies_of_each_event_add_no_evidence():
    p, y = drawn(300)
    once, copied = binary(p, y), binary(np.repeat(p, 8), np.repeat(y, 8), np.repeat(np.arange(300), 8))
    assert copied.test(copied.log_p).design_effect == pytest.approx(8)
    assert copied.test(copied.log_p).pvalue == pytest.approx(once.test(once.log_p).pvalue, rel=1e-3)
    assert copied.moments(yes(2400)).excess().estimate.high == pytest.approx(
        once.moments(yes(300)).excess().estimate.high
    )


def test_the_design_effect_survives_a_sample_with_no_winner():
    sample = binary([0.01] * 600, [0] * 600, np.repeat(np.arange(30), 20))
    assert sample.test(yes(600)).design_effect == pytest.approx(20)
    assert sample.moments(yes(600)).excess().estimate.high > 0.1


def test_logistic_fit_matches_statsmodels():
    p, y = drawn(2000)
    sample = binary(p, y)
    fit = fit_logit(sample, np.stack([yes(2000), sample.log_p]))
    oracle = sm.Logit(y.astype(float), sm.add_constant(np.log(p / (1 - p)))).fit(disp=0)
    assert [estimate.value for estimate in fit.coefficients] == pytest.approx(
        oracle.params - [0, 1], abs=1e-6
    )
    assert fit.standard_errors == pytest.approx(oracle.bse, rel=1e-3)


def test_logistic_fit_of_races_matches_the_conditional_logit():
    markets = simulate.races(150, slope=1.3)
    sample = View.of(markets, markets.sources[0]).sample
    won = markets.fields.won(markets.winner).astype(float)
    oracle = ConditionalLogit(won, sample.log_p[:, None], groups=markets.fields.event).fit(
        method="newton", disp=0
    )
    fit = fit_logit(sample, sample.log_p[None])
    assert fit.coefficients[0].value + 1 == pytest.approx(oracle.params[0], abs=1e-5)
    assert fit.standard_errors[0] == pytest.approx(oracle.bse[0], rel=1e-3)


@pytest.mark.parametrize(("p", "y"), [([0.2, 0.3, 0.7, 0.8], [0, 0, 1, 1]), ([0.3] * 4, [0, 1, 0, 1])])
def test_separated_or_constant_prices_have_no_slope(p, y):
    sample = binary(p, y)
    assert fit_logit(sample, np.stack([sample.log_p, yes(4)])) is None


def test_prelec_fit_matches_a_log_log_glm():
    p, y = drawn(5000)
    alpha, beta = fit_prelec(p, y, variance=lambda w: w**2 @ (p * (1 - p)), freedom=4999)
    family = sm.families.Binomial(sm.families.links.LogLog())
    intercept, slope = (
        -sm.GLM(y.astype(float), sm.add_constant(np.log(-np.log(p))), family=family).fit().params
    )
    assert (alpha.value, beta.value) == pytest.approx((1 / slope, np.exp(-intercept / slope)), rel=1e-3)
    assert alpha.low < 1 < alpha.high
    assert beta.low < 1 / 1.2 < beta.high


@pytest.mark.parametrize(("wins", "trials"), [(0, 1), (0, 50), (12, 40), (40, 40)])
def test_wilson_matches_statsmodels(wins, trials):
    found = wilson(wins, trials)
    assert (found.low, found.high) == pytest.approx(
        proportion_confint(wins, trials, method="wilson"), abs=1e-12
    )


def test_wilson_covers_every_small_chance():
    limits = np.array([(wilson(k, 400).low, wilson(k, 400).high) for k in range(401)])
    for chance in np.geomspace(1e-4, 0.5, 400):
        held = (limits[:, 0] <= chance) & (chance <= limits[:, 1])
        assert stats.binom.pmf(np.arange(401), 400, chance) @ held >= 0.93


def test_mean_interval_without_jumps_is_the_t_test():
    values = np.random.default_rng(0).normal(0.3, 1, 30)
    found, oracle = mean_interval(values, jumps=(0, 0)), stats.ttest_1samp(values, 0)
    assert found.pvalue == pytest.approx(oracle.pvalue)
    assert (found.estimate.low, found.estimate.high) == pytest.approx(tuple(oracle.confidence_interval()))


def test_clustered_standard_error_matches_statsmodels():
    rng = np.random.default_rng(0)
    codes = rng.integers(40, size=600) * 100_000
    values = rng.normal(size=600) + np.sin(codes)
    oracle = sm.OLS(values, np.ones(600)).fit(cov_type="cluster", cov_kwds={"groups": codes})
    assert mean_interval(values, Clusters.of(600, codes)).standard_error == pytest.approx(oracle.bse[0])


def test_a_share_of_copies_is_no_more_precise():
    hits = np.arange(500) % 3 == 0
    copied = share_interval(np.repeat(hits, 5), Clusters.of(2500, np.repeat(np.arange(500), 5)))
    assert copied.high == pytest.approx(share_interval(hits).high)
