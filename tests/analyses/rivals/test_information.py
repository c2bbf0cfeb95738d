from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import minimize_scalar
from scipy.special import expit, logit
from scipy.stats import norm
from sklearn.metrics import log_loss

from oddsaudit import simulate
from oddsaudit.analyses.rivals.information import information
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.report.words.rivals import worded_encompassing
from oddsaudit.simulate.rivals import market_and_models, open_and_close, with_margin, with_model


def weigh(markets):
    rows, findings = information([View.of(markets, source) for source in markets.sources])
    return {(row.source, row.base): row for row in rows}, findings


def changed(markets, name, **details):
    sources = (replace(source, **details) if source.name == name else source for source in markets.sources)
    return replace(markets, sources=tuple(sources))


def logits(markets):
    return 1 - markets.winner, *(logit(source.p[::2]) for source in markets.sources)


def test_the_weights_agree_with_statsmodels():
    markets = market_and_models(2000, insight=0.3)
    won, market, model = logits(markets)
    oracle = sm.Logit(won, sm.add_constant(np.column_stack([market, model]))).fit(disp=0)
    row = weigh(markets)[0]["model", "market"]
    for at, weight in enumerate((row.base_weight, row.source_weight), 1):
        assert (weight.value, weight.low, weight.high) == pytest.approx(
            (oracle.params[at], *oracle.conf_int()[at]), abs=1e-4
        )


@pytest.mark.parametrize("insight", [0.05, 0.1])
def test_the_score_test_agrees_with_statsmodels_where_the_market_is_calibrated(insight):
    markets = market_and_models(20_000, insight=insight)
    won, market, model = logits(markets)
    fit = sm.GLM(won, sm.add_constant(market), family=sm.families.Binomial()).fit()
    oracle = np.sign(fit.resid_response @ model) * np.sqrt(
        fit.score_test(exog_extra=model[:, None])[0].item()
    )
    assert norm.isf(weigh(markets)[0]["model", "market"].pvalue) == pytest.approx(oracle, rel=0.03, abs=0.03)


def test_the_blend_is_fitted_on_the_past_and_judged_on_the_future():
    markets = market_and_models(2000, insight=0.3)
    shuffled = markets.take(np.random.default_rng(0).permutation(2000))
    won, market, model = logits(markets)

    def mixed(weight):
        return expit((1 - weight) * market + weight * model)

    best = minimize_scalar(lambda w: log_loss(won[:1000], mixed(w)[:1000]), bounds=(0, 1)).x
    blend = weigh(shuffled)[0]["model", "market"].blend
    assert (blend.split, blend.fitted_on, blend.judged_on) == ("time", 1000, 1000)
    assert blend.weight == pytest.approx(best, abs=1e-4)
    assert blend.blend_score == pytest.approx(np.mean((mixed(best) - won)[1000:] ** 2), abs=1e-6)
    assert blend.gain.value == pytest.approx(blend.base_score - blend.blend_score)


def test_what_spans_the_split_is_in_neither_half():
    markets = market_and_models(1000, insight=0.3)
    cluster, closed = np.arange(1000), markets.time.copy()
    cluster[-100:] = cluster[:100]
    closed[100:150] = closed[-1]
    blend = weigh(replace(markets, cluster=cluster, closed=closed))[0]["model", "market"].blend
    assert (blend.split, blend.fitted_on, blend.judged_on) == ("time", 350, 400)


def test_without_dates_whole_clusters_are_held_out_and_it_says_so():
    row = weigh(with_model(simulate.ladders(200), insight=0.3))[0]["model", "price"]
    assert (row.blend.split, row.blend.fitted_on, row.blend.judged_on) == ("random", 700, 700)
    assert "not in time order" in worded_encompassing(row).text


def test_only_a_source_available_no_later_may_set_the_verdict():
    markets = with_model(open_and_close(300))

    def counting(markets):
        rows, findings = weigh(markets)
        allowed = {pair for pair, row in rows.items() if row.may_set_verdict}
        assert len(allowed) == sum(finding.verdict_test == "information" for finding in findings)
        return allowed

    assert counting(markets) == {("open", "close"), ("model", "close")}
    assert len(counting(changed(markets, "close", stage=0))) == 4
    assert counting(changed(markets, "open", no_verdict="Looks ahead.")) == {("model", "close")}
    assert counting(changed(markets, "close", no_verdict="Looks ahead.")) == set()


def test_a_model_that_is_wrong_on_purpose_adds_nothing():
    row = weigh(market_and_models(3000, insight=-0.5))[0]["model", "market"]
    assert row.source_weight.high < 0
    assert row.pvalue > 0.99


@pytest.mark.parametrize("slope", [1, 2])
def test_a_copy_of_the_market_adds_nothing_even_where_it_corrects_the_slope(slope):
    markets = simulate.contracts(np.linspace(0.05, 0.95, 2000), slope=2)
    row = weigh(with_model(markets, noise=0, slope=slope))[0]["model", "price"]
    assert row.pvalue == 1
    assert "cannot be told apart" in worded_encompassing(row).text


def test_knowing_how_the_margin_is_spread_is_not_information():
    truth = open_and_close(100_000)
    truth = replace(truth, sources=truth.sources[:1])
    overround = np.repeat(np.tile([0.0, 0.3], 50_000), 3)
    odds = with_margin(truth, "proportional", overround=overround).sources[0]
    markets = replace(truth, sources=(odds, replace(truth.sources[0], name="model", role="model")))
    assert weigh(changed(markets, "open", margin=None))[0]["model", "open"].pvalue < 1e-4
    assert weigh(markets)[0]["model", "open"].pvalue > 0.01


def test_too_few_clusters_give_nothing():
    assert weigh(with_model(simulate.ladders(19))) == ({}, [])


@pytest.mark.parametrize(("overreaction", "counts"), [(0.6, False), (-0.6, True)])
def test_between_horizons_only_momentum_counts_as_bounce_looks_like_overreaction(overreaction, counts):
    markets = open_and_close(5000, overreaction=overreaction)
    assert weigh(markets)[0]["open", "close"].pvalue < 1e-4
    aged = changed(markets, "close", bouncing=True)
    assert (weigh(aged)[0]["open", "close"].pvalue < 0.05) == counts
