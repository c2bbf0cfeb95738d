"""Each allowance for the number of tests, held to the factor that it must apply."""

from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

import oddsaudit as oa
from oddsaudit import simulate
from oddsaudit.analyses.findings import SHARES
from oddsaudit.markets import Grouping
from oddsaudit.simulate.leagues import leagues
from oddsaudit.simulate.paths import price_paths
from oddsaudit.stats.groups.means import Split
from oddsaudit.stats.groups.panel import Slopes
from oddsaudit.stats.uncertainty.clusters import Clusters

SEASONS = np.arange(10)[:, None]


def audited(markets):
    return oa.audit(markets, n_resamples=100)


def first(result, kind):
    return next(finding for finding in result.findings if finding.kind == kind)


def assert_times(adjusted, raw, factor):
    assert 0 < adjusted < 1
    assert factor > 1
    assert adjusted / raw == pytest.approx(factor)


def biased(slope=1.5, n=3000):
    return simulate.contracts(np.random.default_rng(0).uniform(0.02, 0.98, n), slope=slope, rng=1)


@cache
def changing():
    slope, learning = (
        np.hstack([0.8 + 0.08 * SEASONS, 1 + 0 * SEASONS]),
        0.006 * np.array([0.85, 1]) ** SEASONS,
    )
    return leagues(500, slope=slope, learning=learning, rng=0)


@cache
def rivals():
    return audited(simulate.market_and_models(1500, models=3, insight=0.3, rng=0))


def test_the_verdicts_findings_split_the_level_by_their_shares():
    counting = [finding for finding in rivals().findings if finding.verdict_test]
    counts = Counter(finding.verdict_test for finding in counting)
    assert counts["information"] == 3
    for finding in counting:
        factor = counts[finding.verdict_test] * sum(map(SHARES.get, counts)) / SHARES[finding.verdict_test]
        assert finding.adjusted_pvalue == pytest.approx(min(finding.pvalue * factor, 1), rel=1e-9, abs=0)


def test_the_other_findings_are_one_family():
    others = [finding for finding in rivals().findings if not finding.verdict_test]
    expected = multipletests([finding.pvalue for finding in others], method="holm")[1]
    assert [finding.adjusted_pvalue for finding in others] == pytest.approx(expected, rel=1e-9, abs=0)


def test_the_pairs_under_one_score_are_one_family():
    rows = [row for row in rivals().comparisons if row.score == "brier"]
    assert len(rows) == 6
    expected = multipletests([row.pvalue for row in rows], method="holm")[1]
    assert [row.adjusted_pvalue for row in rows] == pytest.approx(expected, rel=1e-9, abs=0)


def test_the_most_extreme_band_is_one_of_all_that_hold_prices():
    result = audited(biased())
    finding, filled = (
        first(result, "bands"),
        [band for band in result.sources["price"].longshots.bands if band.n],
    )
    assert_times(finding.pvalue, finding.raw_pvalue, len(filled))


def test_the_best_paying_band_is_one_of_every_band_and_side():
    finding = first(audited(biased()), "profit")
    assert_times(finding.pvalue, finding.raw_pvalue, 2 * 10)


def test_a_band_is_read_only_if_it_stands_out_among_all_that_are_shown():
    source = audited(biased(1.4)).sources["price"]
    shown = [band for band in (*source.bands, *source.longshots.bands) if band.n]
    read = [band.reading.endswith("priced") for band in shown]
    assert read == [band.pvalue * len(shown) <= 0.05 for band in shown]
    assert 0 < sum(read) < sum(band.pvalue <= 0.05 for band in shown)


def test_the_most_extreme_group_is_one_of_all_groups():
    markets = replace(biased(), groups={"kind": Grouping(np.arange(3000) % 5, tuple("abcde"))})
    finding = first(audited(markets), "groups")
    alone = audited(markets.take(np.arange("abcde".index(finding.about.name), 3000, 5)))
    assert_times(finding.pvalue, first(alone, "slope").pvalue, 5)


def test_a_badly_spread_margin_is_one_sign_among_the_sources_tests():
    result = audited(simulate.matches(40_000, margin="proportional", overround=0.08))
    finding = first(result, "margin_spread")
    assert finding.among >= len([each for each in result.findings if each.verdict_test])
    assert_times(finding.pvalue, finding.raw_pvalue, finding.among)


def test_the_strongest_rule_and_drift_are_each_one_of_all():
    made = price_paths(300, days=30, reaction=1.5, bounce=0.02, rng=0)
    result = audited(oa.read(made.table, history=made.prices, **made.columns))
    for kind, rows in (("revisions", result.revisions.rules), ("drift", result.revisions.drift)):
        assert_times(first(result, kind).pvalue, min(row.pvalue for row in rows), len(rows))


def test_means_allow_for_their_groups_and_families():
    values = np.random.default_rng(0).normal(0.5, 1, 300)
    means = Split(np.arange(300) % 3, 3, Clusters(300)).means(values)
    only = np.array([True, False, False])
    assert_times(means.pvalues(np.ones(3, dtype=bool), 2)[0], means.pvalues(only)[0], 6)


@pytest.mark.parametrize(
    ("error", "sampling", "raw"), [(0.2, 1e-4, 2 * stats.t.sf(5, 8)), (0.01, 0.0625, 2 * stats.norm.sf(4))]
)
def test_slopes_allow_for_their_groups_and_families_under_either_error(error, sampling, raw):
    without = np.full((3, 10), 1 + error / np.sqrt(10))
    slopes = Slopes(np.ones(3), without, np.full(3, sampling), np.full(3, 10), np.zeros(3))
    assert_times(slopes.pvalues(np.ones(3, dtype=bool), 2)[0], raw, 6)


@cache
def once_and_twice():
    """The same prices, and then with a copy of each under another bookmaker's name."""
    markets = changing()
    early, late = markets.sources
    copies = replace(early, name="copy"), replace(late, name="copy_close", close_of="copy")
    return audited(markets), audited(replace(markets, sources=(early, late, *copies)))


@pytest.mark.parametrize(
    "kind",
    ["calibration_gap", "movement_gap", "excess_trend", "standardised_trend", "standardised_trend_gap"],
)
def test_gaps_and_trends_allow_for_the_number_of_sources(kind):
    once, twice = (first(result, kind).pvalue for result in once_and_twice())
    assert_times(twice, once, 2)


def test_a_gap_in_trends_allows_for_the_number_of_columns():
    markets = changing()
    doubled = replace(markets, groups={**markets.groups, "country": markets.groups["league"]})
    once, twice = (
        first(result, "standardised_trend_gap") for result in (once_and_twice()[0], audited(doubled))
    )
    assert_times(twice.pvalue, once.pvalue, 2)
