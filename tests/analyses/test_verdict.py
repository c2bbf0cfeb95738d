import json
import math
from dataclasses import FrozenInstanceError, replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from statsmodels.stats.multitest import multipletests

import oddsaudit as oa
from oddsaudit import simulate
from oddsaudit.analyses.findings import LEVEL, SHARES, Finding, adjust, levels
from oddsaudit.markets import Grouping


def biased(slope=1.6, n=3000, seed=0):
    return simulate.contracts(np.random.default_rng(seed).uniform(0.01, 0.99, n), slope=slope, rng=seed + 1)


def with_source(markets, **changes):
    return replace(markets, sources=(replace(markets.sources[0], **changes),))


def test_the_shares_spend_five_points_and_the_slope_has_two():
    assert sum(SHARES.values()) == pytest.approx(0.05)
    assert SHARES["slope"] >= 0.02


@given(st.lists(st.sampled_from([*SHARES, None]), min_size=1).filter(any))
def test_any_mix_of_findings_spends_exactly_five_points(tests):
    findings = [Finding("s", "slope", test, effect=None, raw_pvalue=0.5) for test in tests]
    assert sum(levels(findings)[test] for test in tests if test) == pytest.approx(LEVEL)


@given(st.lists(st.floats(0, 1), min_size=1, max_size=12))
@settings(max_examples=20)
def test_other_findings_are_adjusted_by_holm(pvalues):
    adjusted = adjust(Finding("s", "drift", effect=None, raw_pvalue=p) for p in pvalues)
    assert [f.adjusted_pvalue for f in adjusted] == pytest.approx(
        sorted(multipletests(pvalues, method="holm")[1])
    )


@pytest.mark.parametrize(("slope", "word", "sign"), [(1.6, "overpriced", -1), (0.6, "underpriced", 1)])
def test_a_strong_bias_is_named_with_its_direction_and_size(slope, word, sign):
    result = oa.audit(biased(slope))
    top, source = result.findings[0], result.sources["price"]
    assert result.verdict.inefficient is True
    assert top.text.startswith(f"Longshots are {word}")
    assert np.sign(top.points) == np.sign(top.money) == sign
    assert source.bands[1].reading == word
    assert source.calibration.slope.low < slope < source.calibration.slope.high


def test_bands_are_not_read_where_the_source_shows_nothing():
    for seed in range(30):
        result = oa.audit(biased(1.0, 300, 2 * seed), n_resamples=100)
        if not result.verdict.inefficient:
            assert {band.reading for band in result.sources["price"].bands} == {"within noise"}
            assert "smallest bias" in result.verdict.text


def test_the_verdict_ignores_bands_seed_and_row_order():
    markets = biased(1.1)
    shuffled = markets.take(np.random.default_rng(0).permutation(len(markets)))
    pvalue = oa.audit(markets).verdict.pvalue
    assert oa.audit(shuffled, bins="quantile:7", rng=5).verdict.pvalue == pytest.approx(pvalue)


def test_few_clusters_allow_no_verdict():
    result = oa.audit(simulate.snapshots([0.2] * 10, days=300, slope=3))
    assert result.verdict.inefficient is None
    assert "10 independent clusters" in result.verdict.text


@pytest.mark.parametrize("changes", [{"role": "model"}, {"no_verdict": "It looks ahead."}])
def test_models_and_unsound_samples_give_findings_but_no_verdict(changes):
    result = oa.audit(with_source(biased(), **changes))
    assert result.verdict.inefficient is None
    assert result.findings[0].significant


def test_a_gap_that_a_margin_method_removes_is_not_a_verdict():
    result = oa.audit(simulate.matches(60_000, margin=("proportional", "shin"), overround=0.08))
    assert result.verdict.inefficient is False
    assert [f.kind for f in result.findings if f.significant] == ["margin_spread"]


def test_a_bias_beyond_every_margin_method_is_a_verdict():
    assert oa.audit(simulate.matches(8000, slope=1.3)).verdict.inefficient


def test_the_true_margin_method_fits_best():
    fits = (
        oa.audit(simulate.matches(60_000, margin="proportional", overround=0.08)).sources["odds"].margins.fits
    )
    assert fits[0].method == "proportional"
    assert fits[-1].behind_best.low > 0


def test_opposite_biases_in_two_groups_are_found():
    up, down = biased(1.5), biased(0.7)
    markets = simulate.contracts(np.tile(up.sources[0].p[::2], 2))
    groups = {"kind": Grouping(np.repeat([0, 1], 3000), ("up", "down"))}
    result = oa.audit(replace(markets, winner=np.r_[up.winner, down.winner], groups=groups))
    assert result.findings[0].kind == "groups"
    assert result.verdict.inefficient


def test_draws_that_are_underpriced_in_one_league_are_found():
    markets = simulate.matches(20_000, rng=0)
    league = np.arange(20_000) % 20
    fixed = (league == 7) & (np.random.default_rng(1).random(20_000) < 0.12)
    groups = {"league": Grouping(league, tuple(map(str, range(20))))}
    top = oa.audit(replace(markets, winner=np.where(fixed, 1, markets.winner), groups=groups)).findings[0]
    assert top.significant
    assert top.text.startswith("Outcome D is underpriced in league 7")


def test_threads_change_no_figure(monkeypatch):
    markets = simulate.market_and_models(20_000, models=2)
    results = []
    for cores in (1, 4):
        monkeypatch.setattr("os.cpu_count", lambda cores=cores: cores)
        results.append(oa.audit(markets).to_dict())
    assert results[0] == results[1]


def test_an_interval_stays_within_the_range_of_its_score():
    result = oa.audit(oa.read({"price": [0.99, 0.02, 0.5], "result": [0, 1, 1]}))
    assert result.sources["price"].scores["brier"].high == 1


def test_the_band_table_is_plain_arithmetic():
    markets = biased(n=500)
    p, y = markets.sources[0].p[::2], markets.winner == 0
    source = oa.audit(markets, fee="kalshi").sources["price"]
    for band in source.bands:
        inside = (p >= band.from_) & (p < band.to)
        q, won = p[inside], y[inside]
        assert (band.n, band.mean_price, band.frequency) == pytest.approx((len(q), q.mean(), won.mean()))
        assert band.return_.value == pytest.approx((won / q).mean() - 1)
        assert band.return_no.value == pytest.approx((~won / (1 - q)).mean() - 1)
        assert band.return_after_fees.value == pytest.approx((won / (q + 0.07 * q * (1 - q))).mean() - 1)
        assert band.return_without_largest_win == pytest.approx(np.sort(won / q)[:-1].mean() - 1)
    assert sum(band.reliability for band in source.bands) == pytest.approx(
        source.calibration.murphy.reliability
    )
    assert source.longshots.slope.value == pytest.approx(np.polyfit(p, y - p, 1)[0])
    z = (y - p) @ (1 - 2 * p) / math.sqrt((1 - 2 * p) ** 2 @ (p * (1 - p)))
    assert source.calibration.spiegelhalter_z == pytest.approx(z)


def test_a_band_with_no_winner_has_an_interval_and_empty_bands_stay():
    bands = (
        oa.audit(replace(simulate.contracts([0.05, 0.95]), winner=np.array([1, 0]))).sources["price"].bands
    )
    assert [band.n for band in bands] == [1, 0, 0, 0, 0, 0, 0, 0, 0, 1]
    assert bands[0].gap.high + 0.05 == pytest.approx(0.793, abs=1e-3)


def test_the_price_floor_leaves_cheap_claims_out_of_returns_only():
    lowest = oa.audit(simulate.contracts([0.001] * 30 + [0.5] * 30)).sources["price"].longshots.bands[0]
    assert lowest.n == 30
    assert math.isnan(lowest.return_.value)


def test_contracts_inside_and_outside_events_are_shown_apart():
    kinds = oa.audit(replace(biased(n=300), standalone=np.arange(300) < 100)).sources["price"].longshots.kinds
    assert [(kind.name, kind.n) for kind in kinds] == [
        ("stand-alone", 100),
        ("in a multi-outcome event", 200),
    ]


def test_clusters_widen_the_replay():
    def spread(markets):
        source = oa.audit(markets).sources["price"]
        luck = source.luck["brier"]
        return math.sqrt(luck.shares @ (luck.centres - luck.shares @ luck.centres) ** 2), source.scores[
            "brier"
        ].null_sd

    copied = simulate.snapshots(np.linspace(0.05, 0.95, 200), days=9)
    assert spread(copied)[0] == pytest.approx(spread(copied)[1], rel=0.1)
    assert spread(copied)[1] == pytest.approx(3 * spread(replace(copied, cluster=None))[1])


def test_an_impossible_winner_is_counted_and_the_rest_is_given():
    markets = simulate.contracts([0.0] + [0.3] * 40)
    result = oa.audit(replace(markets, winner=np.r_[0, markets.winner[1:]]))
    source = json.loads(result.to_json())["sources"]["price"]
    assert source["impossible"] == 1
    assert (source["scores"]["log_loss"]["value"], source["scores"]["log_loss"]["value_reason"]) == (
        None,
        "infinite",
    )
    assert source["scores"]["brier"]["value"] > 0
    assert "log loss is infinite" in str(result)


@given(
    st.lists(
        st.tuples(st.sampled_from([0, 1e-9, 0.01, 0.3, 0.5, 0.99, 1]), st.integers(0, 1)),
        min_size=1,
        max_size=45,
    ),
    st.integers(0, 30),
)
def test_any_table_gives_strict_json_and_a_summary(rows, clusters):
    prices, winner = zip(*rows, strict=True)
    cluster = np.arange(len(rows)) % clusters if clusters else None
    result = oa.audit(
        replace(simulate.contracts(prices), winner=np.array(winner), cluster=cluster), n_resamples=100
    )
    assert json.loads(result.to_json()) == result.to_dict()
    assert "nan" not in str(result)


def test_results_are_frozen_repeat_exactly_and_convert_to_frames():
    result = oa.audit(biased(n=200))
    with pytest.raises(FrozenInstanceError):
        result.events = 0
    assert result.to_json() == oa.audit(biased(n=200)).to_json()
    assert result.to_frame("polars")["score"].to_list() == ["brier", "log_loss", "spherical"]
    assert result.sources["price"].bands.to_frame()["n"].sum() == 200


@pytest.mark.parametrize(
    "option", [{"price_floor": 2}, {"n_resamples": 10**9}, {"fee": "much"}, {"bins": 0}, {"rng": -1}]
)
def test_bad_settings_name_their_option(option):
    with pytest.raises(oa.InputError) as caught:
        oa.audit(biased(n=50), **option)
    assert caught.value.option == next(iter(option))


def test_winners_priced_at_zero_do_not_hide_a_biased_group():
    fair, steep = biased(1.0, 800), biased(1.8, 2000, seed=4)
    markets = simulate.contracts(np.r_[np.zeros(4), fair.sources[0].p[::2], steep.sources[0].p[::2]])
    groups = {"kind": Grouping(np.r_[np.arange(804) % 4, np.full(2000, 4)], tuple("abcde"))}
    markets = replace(markets, winner=np.r_[np.zeros(4, int), fair.winner, steep.winner], groups=groups)
    finding = next(finding for finding in oa.audit(markets).findings if finding.kind == "groups")
    assert finding.text.startswith("Longshots are overpriced in kind e")


def quoted_as(markets, quote):
    """The same results, with each price of Yes as a venue would show it."""
    return replace(markets, sources=simulate.contracts(quote(markets.sources[0].p[::2])).sources)


@pytest.mark.parametrize("quote", [lambda p: p.round(2), lambda p: p.round(2).clip(0.01, 0.99)])
def test_rounding_and_the_lowest_tick_are_not_inefficiency(quote):
    fair = simulate.contracts(np.r_[np.full(6000, 0.002), np.linspace(0.05, 0.95, 500)])
    result = oa.audit(quoted_as(fair, quote))
    assert result.verdict.inefficient is False
    assert "(6,000 events)" in result.verdict.text


@pytest.mark.parametrize(("chance", "quote"), [(0.03, 0.0), (0.04, 0.01), (0.0, 0.03)])
def test_a_gap_beyond_rounding_or_the_tick_is_found(chance, quote):
    truth = simulate.contracts(np.r_[np.full(3000, chance), np.full(10, 0.01), np.linspace(0.05, 0.95, 100)])
    markets = quoted_as(truth, lambda p: np.r_[np.full(3000, quote), p[3000:]])
    assert oa.audit(with_source(markets, name="1d", age=np.zeros(len(markets)))).verdict.inefficient


def test_one_huge_cluster_does_not_hide_a_bias_in_all():
    markets = biased(2.0, 8000)
    cluster = np.where(np.arange(8000) < 4000, 0, np.arange(8000) // 5)
    assert oa.audit(replace(markets, cluster=cluster)).verdict.inefficient


def test_lone_contracts_among_races_are_tested_for_a_yes_bias():
    lone = quoted_as(simulate.contracts(np.linspace(0.2, 0.7, 3000)), lambda p: p + 0.06)
    result = oa.audit(replace(lone, labels=None, standalone=np.ones(3000, dtype=bool)))
    assert result.findings[0].text.startswith("Yes is overpriced")
