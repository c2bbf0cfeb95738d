"""Scores by group, learning and trends."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest

import oddsaudit as oa
from oddsaudit import simulate
from oddsaudit.analyses.accuracy.scores import Score
from oddsaudit.analyses.groups.gaps import Groups, by_group
from oddsaudit.analyses.groups.trends import trends
from oddsaudit.analyses.movement.learning import learning
from oddsaudit.analyses.samples.price_pairs import successive
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.markets import Grouping
from oddsaudit.report.words.groups import worded_groups, worded_trend
from oddsaudit.report.words.movement import worded_learning
from oddsaudit.simulate.leagues import leagues, revised
from oddsaudit.source import Source, closed_source, yes_no_source

SEASONS = np.arange(10)[:, None]


def views(markets):
    return [View.of(markets, source) for source in markets.sources]


def run(analysis, markets):
    """The result, and the least p-value of each kind of finding."""
    result, findings = analysis(markets, views(markets))
    for record in result if isinstance(result, tuple) else [result]:
        json.dumps(record.to_dict(), allow_nan=False)
    assert not any(finding.verdict_test for finding in findings)
    return result, {f.kind: f.pvalue for f in sorted(findings, key=lambda finding: -finding.pvalue)}


def measure(rows, name):
    return next(row for row in rows if row.measure == name)


def without(markets, name, events):
    missing = markets.fields.spread(events)
    sources = (replace(s, p=np.where(missing, np.nan, s.p)) if s.name == name else s for s in markets.sources)
    return replace(markets, sources=tuple(sources))


def in_groups(markets, **columns):
    groups = {c: Grouping(codes, tuple(map(str, range(codes.max() + 1)))) for c, codes in columns.items()}
    return replace(markets, groups=groups, period="year" if "year" in groups else None, league=None)


@pytest.fixture(scope="module")
def pinnacle(data):
    markets = oa.read(data / "football-data", margin="proportional", source=["pinnacle", "pinnacle_close"])
    return markets.shared(*markets.sources)


def test_big_and_small_leagues_match_a_separate_implementation(pinnacle):
    groups, _ = run(by_group, pinnacle)
    for size, n, value, expected in (
        ("big", 26_345, 0.1938129, 0.1966747),
        ("small", 51_675, 0.2099094, 0.2113809),
    ):
        found = groups.scores["size"][size]["pinnacle_close"]
        assert found.n == n
        assert (found.scores["rps"].value, found.scores["rps"].expected) == pytest.approx(
            (value, expected), abs=5e-8
        )
    (gap,) = (gap for gap in groups.gaps if (gap.column, gap.source) == ("size", "pinnacle_close"))
    assert (gap.total.value, gap.sharpness.value) == pytest.approx((-0.0161, -0.0147), abs=5e-5)


def test_pinnacles_movement_matches_a_separate_implementation(pinnacle):
    (row,), _ = run(learning, pinnacle)
    assert (row.n, row.agree) == (78_020, True)
    assert (row.gain.value, row.movement.value) == pytest.approx((0.0009030, 0.0008313), abs=5e-8)
    assert (row.movement.high - row.movement.low) / 3.92 == pytest.approx(0.0000055, abs=1e-7)
    by_size = [group.movement.value for group in row.groups if group.column == "size"]
    assert by_size == pytest.approx([0.0007489, 0.0008733], abs=5e-8)


@pytest.mark.parametrize("make", [lambda: simulate.ladders(80), lambda: simulate.races(300)])
def test_a_groups_scores_are_those_of_its_events_alone(make):
    markets = make()
    markets = in_groups(markets, kind=np.arange(len(markets)) % 3)
    groups, _ = run(by_group, markets)
    (alone,) = views(markets.take(np.arange(1, len(markets), 3)))
    for name, score in groups.scores["kind"]["1"]["price"].scores.items():
        assert vars(score) == pytest.approx(vars(Score.of(alone, name)))


def test_a_gap_in_favourites_is_sharpness_and_no_finding():
    groups, found = run(by_group, leagues(5000, seasons=1))
    assert [(gap.group, gap.against) for gap in groups.gaps] == [("L1", "L2")] * 2
    for gap in groups.gaps:
        assert gap.total.value == pytest.approx(gap.sharpness.value + gap.miscalibration.value)
        assert gap.total.high < 0
        assert gap.sharpness.adjusted_pvalue < 1e-9
    assert list(found) == ["calibration_gap"]
    assert found["calibration_gap"] > 0.05


def test_underconfident_prices_score_under_their_expectation():
    groups, found = run(by_group, leagues(4000, seasons=1, spread=0.8, slope=(1, 1.4, 1)))
    gap = min(groups.gaps, key=lambda gap: gap.miscalibration.adjusted_pvalue)
    assert (gap.group, gap.against) == ("L2", "the rest")
    assert "less confident" in worded_groups(Groups({}, [gap])).gaps[0].text
    assert found["calibration_gap"] < 1e-6


def test_a_gap_that_the_margin_method_makes_is_no_finding():
    n = 40_000
    parts = [
        simulate.matches(n, margin=m, overround=0.15, rng=i) for i, m in enumerate(["proportional", "power"])
    ]
    flat = (np.concatenate([getattr(part.sources[0], name) for part in parts]) for name in ("p", "quoted"))
    markets = replace(
        parts[0].take(np.tile(np.arange(n), 2)),
        winner=np.concatenate([part.winner for part in parts]),
        sources=(Source("odds", *flat, margin="power"),),
    )
    groups, found = run(by_group, in_groups(markets, kind=np.repeat([0, 1], n)))
    assert groups.gaps[0].miscalibration.low > 0
    assert groups.gaps[0].margin_explains
    assert found["calibration_gap"] > 0.05

    # Over ten years, the first kind of book gives way to the second.
    steps = np.arange(n) / n
    year = (10 * np.concatenate([1 - np.sqrt(1 - steps), np.sqrt(steps)])).astype(int)
    rows, found = run(trends, in_groups(markets, year=year))
    assert measure(rows, "excess").per_year.high < 0
    assert measure(rows, "excess").margin_explains
    assert found["excess_trend"] > 0.05


def test_a_gap_that_the_lowest_tick_makes_is_no_finding():
    chances = np.repeat([0.001, 0.5], 100_000)
    quotes = yes_no_source("1d", np.maximum(chances, 0.02), bouncing=True)
    markets = replace(simulate.contracts(chances), sources=(quotes,))
    groups, found = run(by_group, in_groups(markets, kind=np.repeat([0, 1], 100_000)))
    assert groups.gaps[0].miscalibration.high < 0
    assert groups.gaps[0].margin_explains
    assert found["calibration_gap"] > 0.05


def test_a_source_is_absent_from_a_group_that_it_does_not_price():
    markets = leagues(100, seasons=1)
    markets = without(markets, "price_close", markets.groups["league"].codes == 1)
    groups, _ = run(by_group, markets)
    assert {name: list(s) for name, s in groups.scores["league"].items()} == {
        "L1": ["price", "price_close"],
        "L2": ["price"],
    }
    (row,), _ = run(learning, markets)
    assert (row.n, row.groups) == (100, ())


def test_too_few_clusters_get_no_test():
    markets = leagues(50, slope=(3, 1), learning=0.002 * 1.4**SEASONS)
    markets = replace(markets, cluster=np.arange(len(markets)) % 19)
    assert [run(analysis, markets)[1] for analysis in (by_group, learning, trends)] == [{}, {}, {}]
    assert run(learning, markets)[0][0].agree is None


def test_a_winner_priced_at_zero_spoils_only_its_own_log_loss():
    markets = simulate.races(200)
    p = markets.sources[0].p.copy()
    p[markets.winner[0]] = 0
    p /= markets.fields.spread(markets.fields.sum(p))
    markets = replace(markets, sources=(Source("early", p, p), replace(markets.sources[0], stage=1)))
    markets = in_groups(markets, year=np.arange(200) % 4)
    groups, _ = run(by_group, markets)
    losses = [group["early"].scores["log_loss"].value for group in groups.scores["year"].values()]
    assert list(map(math.isinf, losses)) == [True, False, False, False]
    assert groups.gaps[0].score == run(learning, markets)[0][0].score == "brier"
    assert all(math.isfinite(row.per_year.low) for row in run(trends, markets)[0])


@pytest.mark.parametrize("price", [0.0, 0.3, 1.0])
@pytest.mark.parametrize("n", [2, 5, 300])
def test_prices_that_are_all_tied_and_never_move(price, n):
    markets = simulate.contracts(np.full(n, price))
    markets = replace(markets, sources=(*markets.sources, yes_no_source("late", np.full(n, price), stage=1)))
    markets = in_groups(markets, year=np.arange(n) % 4, kind=np.arange(n) % 3, row=np.arange(n))
    found = {
        kind: p for analysis in (by_group, learning, trends) for kind, p in run(analysis, markets)[1].items()
    }
    assert all(
        pvalue == 1 for kind, pvalue in found.items() if not kind.startswith(("calibration", "excess"))
    )
    assert run(learning, markets)[0][0].movement.high == 0


def test_row_order_changes_nothing():
    markets = leagues(60, spread=(1, 0.7, 0.5))
    shuffled = markets.take(np.random.default_rng(0).permutation(len(markets)))
    for analysis in by_group, learning, trends:
        assert run(analysis, shuffled)[1] == pytest.approx(run(analysis, markets)[1])


@pytest.mark.parametrize(
    ("stages", "expected"),
    [
        ({"a": 0, "b": 0, "c": 0, "a_close": 1, "b_close": 1}, ["a>a_close", "b>b_close"]),
        ({"a": 0, "a_close": 1, "b": 2, "b_close": 3}, ["a>a_close", "b>b_close"]),
        ({"1d": 2, "30d": 0, "7d": 1}, ["30d>7d", "7d>1d"]),
        ({"a": 0, "b_close": 1}, ["a>b_close"]),
        ({"a": 0, "b": 0}, []),
        ({"a": 0, "model": 1}, []),
    ],
)
def test_which_prices_are_paired(stages, expected):
    markets = simulate.contracts([0.2, 0.6])
    sources = (
        replace(
            markets.sources[0],
            name=name,
            stage=stage,
            close_of=closed_source(name),
            role="model" if name == "model" else "market",
        )
        for name, stage in stages.items()
    )
    markets = replace(markets, sources=tuple(sources))
    assert [f"{a.source.name}>{b.source.name}" for a, b in successive(markets, views(markets))] == expected


def test_prices_with_no_event_in_common_are_not_paired():
    markets = leagues(30, seasons=1)
    first = markets.groups["league"].codes == 0
    assert run(learning, without(without(markets, "price", first), "price_close", ~first)) == ((), {})


def test_movement_in_log_loss_is_the_kl_divergence():
    markets = replace(leagues(200, seasons=1), ordered=False)
    earlier, close = (source.p.reshape(-1, 3) for source in markets.sources)
    (row,), _ = run(learning, markets)
    assert row.movement.value == pytest.approx(oa.kl_divergence(close, earlier))
    assert row.gain.value == pytest.approx(
        oa.log_loss(earlier, markets.winner) - oa.log_loss(close, markets.winner)
    )


def test_standardising_removes_a_gap_that_the_mix_of_prices_makes():
    (row,), found = run(learning, leagues(30_000, seasons=1, spread=(1.3, 0.4)))
    sharp, level = row.groups
    assert sharp.movement.high < 0.9 * level.movement.low
    assert sharp.standardised.value == pytest.approx(level.standardised.value, rel=0.03)
    assert sharp.gap.value == pytest.approx(sharp.standardised.value - level.standardised.value)
    assert found["movement_gap"] > 0.05


def test_a_league_that_learns_more_is_found():
    (row,), found = run(learning, leagues(2000, learning=(0.004, 0.006)))
    first, second = row.groups[:2]
    assert second.standardised.value / first.standardised.value == pytest.approx(1.5, rel=0.05)
    assert "left more" in worded_learning(row).groups[1].text
    assert found["movement_gap"] < 1e-6


def test_one_odd_season_of_one_league_is_no_gap_between_leagues():
    shares = np.full((10, 2), 0.004)
    shares[3, 0] = 0.02
    (row,), _ = run(learning, leagues(1000, learning=shares))
    assert row.groups[0].movement.low > row.groups[1].movement.high
    assert row.groups[0].gap.adjusted_pvalue > 0.05


def test_noise_is_not_quoted_as_learning():
    (row,), found = run(learning, leagues(2000, noise=0.004))
    assert row.agree is False
    assert "does not measure learning" in worded_learning(row).text
    assert not any(group.agree for group in row.groups)
    assert found["agreement"] < 1e-6


def test_few_results_do_not_confirm_learning():
    markets = simulate.contracts(np.full(100, 0.5))
    noisy = revised(markets.sources[0].p, markets.fields, np.full(100, 1e-4), np.random.default_rng(0))
    (row,), _ = run(
        learning, replace(markets, sources=(*markets.sources, Source("b", noisy, noisy, stage=1)))
    )
    assert "too few to show" in worded_learning(row).text


def test_a_changing_mix_of_leagues_moves_only_the_raw_series():
    matches = np.hstack([3000 - 300 * SEASONS, 300 + 300 * SEASONS])
    rows, found = run(trends, leagues(matches, learning=(0.003, 0.006)))
    for name in "expected", "movement":
        series = measure(rows, name).series
        assert np.ptp(series.constant_mix) < 0.25 * (series.raw[-1] - series.raw[0])
    assert found["standardised_trend"] > 0.05


def test_a_changing_mix_of_prices_is_no_trend_in_the_standardised_movement():
    markets = leagues(5000, spread=np.array([0.9, 0.1]) + 0.08 * SEASONS, learning=(0.002, 0.008))
    rows, _ = run(trends, markets)
    raw, standardised = (measure(rows, name) for name in ("movement", "standardised"))
    assert raw.per_year.high < 0
    assert all(
        abs(row.per_year.value) < -0.2 * raw.per_year.value for row in (standardised, *standardised.groups)
    )


def test_a_trend_is_per_year_across_missing_seasons():
    matches = np.where(np.isin(SEASONS, [3, 4, 5]), 0, 4000)
    rows, found = run(trends, leagues(matches, learning=0.008 - 0.0005 * SEASONS))
    trend, expected = measure(rows, "movement"), measure(rows, "expected").series.raw.mean()
    assert trend.series.period == ("2012", "2013", "2014", "2018", "2019", "2020", "2021")
    assert trend.per_year.value == pytest.approx(-0.0005 * expected, rel=0.05)
    assert trend.series.fitted == pytest.approx(trend.series.constant_mix, rel=0.05)
    assert found["standardised_trend"] < 1e-4


def test_the_gains_trend_is_the_gap_between_the_two_prices_trends():
    rows, _ = run(trends, leagues(100))
    earlier, close = (row.per_year.value for row in rows if row.measure == "score")
    assert measure(rows, "gain").per_year.value == pytest.approx(earlier - close)


def test_trends_that_differ_between_leagues_are_found():
    rows, found = run(trends, leagues(1000, learning=0.006 * np.array([0.9, 1]) ** SEASONS))
    falling, steady = measure(rows, "standardised").groups
    assert falling.per_year.high < steady.per_year.low < 0 < steady.per_year.high
    assert found["standardised_trend_gap"] < 1e-4


def test_a_trend_needs_three_periods():
    assert run(trends, leagues(100, seasons=1)) == ((), {})
    rows, found = run(trends, leagues(2000, seasons=2, learning=[[0.002], [0.01]]))
    assert "too few periods" in worded_trend(measure(rows, "movement")).text
    assert found == {}
