import json
import math
from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.multitest import multipletests

import oddsaudit as oa
from oddsaudit import simulate
from oddsaudit.analyses.money.backtest import backtests
from oddsaudit.analyses.rivals.comparisons import compare
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.analyses.settings import Settings
from oddsaudit.markets import YES_NO, Markets
from oddsaudit.report.words.rivals import worded_comparison
from oddsaudit.simulate.rivals import market_and_models, open_and_close, with_model
from oddsaudit.source import yes_no_source
from oddsaudit.stats.fields import Fields


def views(markets):
    return [View.of(markets, source) for source in markets.sources]


def contracts(won, **prices):
    sources = tuple(yes_no_source(name, np.array(p, dtype=float)) for name, p in prices.items())
    return Markets(Fields.fixed(len(won), 2), 1 - np.array(won), sources, YES_NO)


def by_score(markets):
    return {row.score: row for row in compare(views(markets))[0]}


def test_pinnacle_before_and_at_the_close(data):
    markets = oa.read(data / "football-data", margin="proportional")
    both = views(markets)
    (row,) = (row for row in compare(both)[0] if row.main)
    assert (row.a, row.b, row.score, row.n) == ("pinnacle", "pinnacle_close", "rps", 78_020)
    assert row.difference.value == pytest.approx(0.0009030, abs=5e-8)
    assert row.standard_error == pytest.approx(0.0000824, abs=5e-8)
    assert row.b_closer == pytest.approx(0.5259, abs=5e-5)
    (hindsight,) = (row for row in backtests(markets, both, Settings())[0] if row.beliefs == "pinnacle_close")
    assert hindsight.fair_growth.value == pytest.approx(0.0029395, abs=5e-8)
    assert hindsight.kl_divergence == pytest.approx(0.0027481, abs=5e-8)


def test_predictit_against_538(data):
    options = {"prob": "prob", "outcome": "winner", "forecaster": "method", "on": "date,race"}
    markets = oa.read(data / "predictit-vs-538" / "compare.csv", cluster="race", **options)
    row = by_score(markets)["brier"]
    assert (row.n, row.clusters) == (8750, 111)
    assert (row.a_score, row.b_score) == pytest.approx((0.1083634, 0.1091053), abs=5e-8)
    assert row.a_closer == pytest.approx(0.309, abs=5e-4)
    assert row.standard_error == pytest.approx(0.0084, abs=5e-5)
    assert by_score(replace(markets, cluster=None))["brier"].standard_error == pytest.approx(0.0011, abs=5e-5)


def test_a_large_sample_agrees_with_the_paired_t_test():
    markets = open_and_close(20_000, news=0.05)
    a, b = (oa.rps(source.p.reshape(-1, 3), markets.winner, per_event=True) for source in markets.sources)
    row, oracle = by_score(markets)["rps"], stats.ttest_rel(a, b)
    assert row.difference.value / row.standard_error == pytest.approx(oracle.statistic)
    limits = row.difference.low, row.difference.high
    assert limits == pytest.approx(oracle.confidence_interval(), abs=0.15 * row.standard_error)


def test_the_clustered_error_agrees_with_statsmodels():
    markets = with_model(simulate.ladders(80))
    a, b = (oa.brier(source.p[::2], 1 - markets.winner, per_event=True) for source in markets.sources)
    oracle = sm.OLS(a - b, np.ones(len(a))).fit(cov_type="cluster", cov_kwds={"groups": markets.cluster})
    assert by_score(markets)["brier"].standard_error == pytest.approx(oracle.bse[0])


def test_only_shared_events_count():
    row = by_score(contracts([1, 1, 0, 0], a=[0.9, 0.8, 0.4, np.nan], b=[np.nan, 0.6, 0.4, 0.9]))["brier"]
    assert (row.n, row.a_closer, row.b_closer) == (2, 0.5, 0)
    assert row.difference.value == pytest.approx((0.04 - 0.16) / 2)
    assert compare(views(contracts([1, 0], a=[0.5, np.nan], b=[np.nan, 0.5]))) == ((), [])


def test_identical_sources_do_not_differ():
    price = np.linspace(0, 1, 40)
    for row in by_score(contracts([1, 0] * 20, a=price, b=price)).values():
        assert (row.difference.value, row.pvalue, row.significant) == (0, 1, False)


def test_longshots_that_all_lost_do_not_prove_the_lower_price_better():
    row = by_score(contracts([0] * 100, low=[0.005] * 100, high=[0.01] * 100))["brier"]
    assert row.a_closer == 1
    assert row.pvalue > 0.3
    assert row.difference.high > 0


def test_an_infinite_log_loss_leaves_the_finding_to_the_brier_score():
    markets = with_model(simulate.races(50))
    p = markets.sources[1].p.copy()
    p[: markets.fields.sizes[0]] = np.arange(markets.fields.sizes[0]) == (markets.winner[0] == 0)
    markets = replace(markets, sources=(markets.sources[0], replace(markets.sources[1], p=p)))
    rows = by_score(markets)
    assert rows["log_loss"].difference.value == -math.inf
    assert "model gave no chance to a winner" in worded_comparison(rows["log_loss"]).text
    assert rows["brier"].main
    exported = json.loads(oa.audit(markets).to_json())["comparisons"]
    assert [row["difference"]["value"] is None for row in exported] == [False, True, False]


def test_pairs_are_adjusted_by_holm_and_never_set_the_verdict():
    rows, findings = compare(views(market_and_models(400, models=4)))
    brier = [row for row in rows if row.score == "brier"]
    assert len(brier) == len(findings) == 10
    oracle = multipletests([row.pvalue for row in brier], method="holm")[1]
    assert [row.adjusted_pvalue for row in brier] == pytest.approx(oracle)
    assert not any(finding.verdict_test for finding in findings)


def test_many_sources_are_each_set_against_the_market_and_the_rows_say_so():
    rows, findings = compare(views(market_and_models(200, models=49)))
    assert len(findings) == 49
    assert all(
        row.b == "market" and "compared only with market" in worded_comparison(row).text for row in rows
    )
