"""Fair markets that look biased at face value, and the words that say why they get no verdict."""

import numpy as np
import pytest
from scipy.optimize import linprog, minimize

import oddsaudit as oa
from oddsaudit import simulate
from oddsaudit.simulate.examples.quoted import place_table
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.prices.leeway import Leeway
from oddsaudit.stats.prices.price_limits import coarse_tick, heaped_tick, price_floor
from validation import worlds


def rng():
    return np.random.default_rng(0)


def audited(table, monitor=False, **options):
    markets = oa.read(table, outcome="outcome", **options) if isinstance(table, dict) else table
    return oa.audit(markets, n_resamples=100, monitor=monitor)


def first(result, kind):
    return next(finding for finding in result.findings if finding.kind == kind)


def test_the_kindest_chances_solve_the_linear_programme():
    fields, draw = Fields(np.array([2, 3, 7, 3])), rng()
    p = draw.random(15)
    p /= fields.spread(fields.sum(p))
    bounds, values = (
        Leeway.of_margin(p, p * fields.spread(np.array([1.05, 1.2, 1.3, 0.97])), fields),
        draw.normal(size=15),
    )
    sums, limits = np.eye(4)[fields.event].T, np.column_stack([bounds.low, bounds.high])
    best = linprog(-values, A_eq=sums, b_eq=np.ones(4), bounds=limits)
    assert bounds.kindest(values, fields) == pytest.approx(best.x)


def test_a_sample_without_its_crash_is_no_verdict():
    table = {
        "price": np.full(3000, 0.045),
        "outcome": np.arange(3000) % 70 == 0,
        "book": np.arange(3000) // 100,
    }
    table["price"] += np.linspace(-0.01, 0.01, 3000)
    result = audited(table, cluster="book")
    assert result.verdict.inefficient is None
    assert "a rare crash that takes a whole cluster" in result.verdict.text
    assert first(result, "slope").text.startswith("Too few clusters to rule out a rare crash")
    assert audited(table, cluster="none").verdict.inefficient


def test_one_night_is_too_few_days_unless_the_user_vouches_for_it():
    table = worlds.shared_days(rng(), 1, 3000, slope=1.5)
    verdict = audited(table).verdict
    assert (verdict.inefficient, verdict.evidence < 2) == (None, True)
    assert "--independent-days" in verdict.text
    assert audited(table, independent_days=True).verdict.inefficient
    assert audited(table, cluster="none").verdict.inefficient


def test_a_margin_on_longshots_is_a_finding_on_the_margin():
    result = audited(worlds.shaded(rng(), 40_000, lambda quoted: quoted**-8))
    assert result.verdict.inefficient is False
    assert first(result, "margin_spread").significant
    assert first(result, "slope").text.startswith("Within the margin")


def test_a_venue_inside_the_other_ones_spread_adds_information_and_no_verdict():
    result = audited(worlds.last_trades(rng(), 40_000), prob=["a", "b"], order="a,b")
    found = {f.verdict_test: f for f in result.findings if f.kind == "information"}
    assert (result.verdict.inefficient, found[None].significant) == (False, True)
    assert found["information"].text.startswith("Within the spread")


@pytest.mark.parametrize("floor", [0.001, 0.01, 0.02, 0.025, 0.05, 1 / 101, 1 / 34])
def test_any_round_floor_is_found(floor):
    price = worlds.floored(rng(), 3000, floor, 1 - floor)["price"]
    assert price_floor(np.r_[price, 1 - price], bouncing=False) == pytest.approx(floor)


def test_prices_that_merely_start_somewhere_have_no_floor():
    price = rng().uniform(0.03, 0.97, 50_000)
    assert price_floor(price, bouncing=False) == price_floor(price.round(2), bouncing=False) == 0


def test_a_wave_is_named_with_its_ranges():
    top = audited(worlds.waved(rng(), 12_000, 2, 0.05)).findings[0]
    assert (top.kind, top.significant) == ("wave", True)
    assert top.effect.cheap_ranges == [(0.05, 0.25), (0.5, 0.75)]
    assert top.points == pytest.approx(100 * 0.05 * 2 / np.pi, abs=1)


@pytest.mark.parametrize(
    ("options", "inefficient", "words"),
    [
        ({"share": 0.01}, False, "not proof"),
        ({"share": 0.01, "slope": 1.6}, True, "whatever the 40 markets that closed early did"),
        ({"share": 0.08, "slope": 1.2}, None, "320 markets closed early"),
    ],
)
def test_a_few_early_closes_leave_the_verdict_that_holds_either_way(options, inefficient, words):
    verdict = audited(worlds.few_early(rng(), 4000, **options)).verdict
    assert verdict.inefficient is inefficient
    assert words in verdict.text


def test_a_finding_on_bias_gives_the_figures_of_the_rows_that_it_tested():
    table = worlds.floored(rng(), 4000, 0.001, 0.999)
    inside = abs(table["price"] - 0.5) < 0.499 - 1e-9
    gap = first(audited(table), "bias")
    assert f"in {inside.sum():,} events tested" in gap.text
    assert (gap.effect.priced, gap.effect.won) == pytest.approx(
        (table["price"][inside].mean(), table["outcome"][inside].mean())
    )


def test_within_noise_is_never_said_of_a_finding_that_is_significant_alone():
    findings = [
        f
        for slope in np.linspace(1.0, 1.3, 16)
        for f in audited(worlds.shared_days(rng(), 300, 10, slope=slope)).findings
    ]
    alone = [f for f in findings if f.pvalue <= 0.05 and not f.significant]
    assert alone
    assert not any("within noise" in f.text.lower() for f in alone)


def test_a_band_of_last_trades_must_pay_beyond_the_spread():
    fair = audited(worlds.last_trades(rng(), 20_000, "a", prices=worlds.between(0.5, 0.5)), prob="a")
    assert (fair.verdict.inefficient, first(fair, "profit").significant) == (False, False)
    assert fair.verdict.money.startswith("Within the spread")
    assert "the spread can explain that" in fair.summary[-1].answer
    biased = audited(worlds.last_trades(rng(), 20_000, "a", slope=1.5), prob="a")
    assert biased.verdict.money.startswith("A band paid")


@pytest.mark.parametrize(("tick", "lowest"), [(0.05, 0), (0.1, 0), (0.1, 0.01), (0.05, 0.05), (0.1, 0.1)])
def test_coarse_rounding_is_no_bias_and_hides_no_gross_one(tick, lowest):
    fair = audited(worlds.rounded(rng(), 40_000, tick, worlds.log_uniform, lowest=lowest))
    assert (fair.verdict.inefficient, first(fair, "profit").significant) == (False, False)
    assert audited(worlds.rounded(rng(), 5000, tick, worlds.ANY, lowest=lowest, slope=2)).verdict.inefficient


@pytest.mark.parametrize(("tick", "share"), [(0.05, 0.5), (0.1, 0.2), (0.2, 0.3)])
def test_coarse_prices_among_fine_ones_are_no_bias(tick, share):
    table = worlds.rounded(rng(), 40_000, tick, worlds.log_uniform, share=share)
    assert heaped_tick(np.r_[table["price"], 1 - table["price"]]) == tick
    assert audited(table).verdict.inefficient is False
    assert audited(worlds.rounded(rng(), 5000, tick, worlds.ANY, share=share, slope=1.6)).verdict.inefficient


def test_the_best_bet_grows_by_the_distance_to_the_nearest_chances_within_the_margin():
    quoted, believed = np.array([0.5, 0.3, 0.15, 0.1]), np.array([0.62, 0.29, 0.06, 0.03])
    fields = Fields.fixed(1, 4)
    nearest = minimize(
        lambda p: believed @ np.log(believed / p),
        quoted / 1.05,
        bounds=[(1e-6, each) for each in quoted],
        constraints={"type": "eq", "fun": lambda p: p.sum() - 1},
        tol=1e-12,
    )
    wealth = Leeway.of_margin(quoted / 1.05, quoted, fields).best_bet(believed, fields)
    assert believed @ wealth == pytest.approx(nearest.fun)


def test_a_slope_that_only_the_favourites_carry_past_the_margin_is_found():
    table = place_table(2000, slope=1.4, margin=0.12, rng=0)
    markets = oa.read(table, odds="place_odds", outcome="position", event="race", winners="places")
    assert first(audited(markets), "slope").significant


def test_dated_longshots_among_other_prices_may_have_missed_their_crash():
    table = worlds.mixed_crashes(rng(), 30, 100, 0.0)
    table["price"][:3000] += 0.03
    verdict = audited(table).verdict
    assert (verdict.inefficient, verdict.evidence < 20) == (None, True)
    assert audited(table, independent_days=True).verdict.inefficient


def test_a_column_called_cluster_is_one():
    assert oa.read(worlds.crashes(rng(), 30, 100, 0.0, worlds.ANY, "cluster")).clusters.count == 30


def test_prices_in_cents_have_no_coarse_tick():
    assert coarse_tick(rng().random(5000).round(2)) == heaped_tick(rng().random(5000).round(2)) == 0
    assert coarse_tick(np.r_[rng().random(5000).round(1), 0.37]) == 0


def test_a_gap_that_an_unseen_day_could_explain_is_not_called_nothing():
    table = worlds.shared_days(rng(), 30, 130, prices=worlds.between(0.02, 0.15), slope=1.35)
    result = audited(table)
    assert (result.verdict.inefficient, result.verdict.headline) == (None, "There is a gap, but no verdict.")
    assert "--independent-days" in result.verdict.text
    assert "a clear gap" in result.summary[0].answer
    assert [source.bands[0].reading for source in result.sources.values()] == ["unproven"]
    assert audited(table, independent_days=True).verdict.inefficient


def test_a_band_that_paid_is_explained_beside_no_inefficiency():
    price, wins = (
        np.repeat([0.13, 0.27, 0.42], [2000, 2000, 400]),
        np.repeat([260, 500, 203], [2000, 2000, 400]),
    )
    verdict = audited({"price": price, "outcome": np.r_[:2000, :2000, :400] < wins}).verdict
    assert verdict.inefficient is False
    assert verdict.money.startswith("A band paid")
    assert "does not set the verdict" in verdict.money


def test_with_monitor_the_verdict_waits_for_the_evidence():
    seen = set()
    for slope in np.linspace(1.0, 1.3, 16):
        table = worlds.shared_days(rng(), 100, 30, slope=slope)
        once, watched = audited(table), audited(table, monitor=True)
        verdict = watched.verdict
        assert verdict.evidence == once.verdict.evidence == watched.evidence.path[-1].evidence
        assert verdict.inefficient == (verdict.evidence >= 20) == watched.findings[0].significant
        assert verdict.pvalue == pytest.approx(min(1 / verdict.evidence, 1))
        seen.add((once.verdict.inefficient, verdict.inefficient))
    assert seen == {(False, False), (True, False), (True, True)}


def test_the_path_is_the_evidence_that_earlier_audits_gave():
    table = worlds.shared_days(rng(), 70, 30, slope=1.3)
    result = audited(table, monitor=True)
    point = result.evidence.path[34]
    earlier = audited({name: column[: point.events] for name, column in table.items()})
    assert (point.date, point.evidence) == (
        str(table["date"][point.events - 1]),
        pytest.approx(earlier.verdict.evidence),
    )
    assert any(chart.name == "evidence" for chart in result.charts.values())


def test_the_replayed_histogram_is_centred_on_the_expected_score():
    source = oa.audit(simulate.contracts([0.3]), n_resamples=20_000).sources["price"]
    luck = source.luck["brier"]
    assert luck.centres[luck.shares > 0] == pytest.approx([0.09, 0.49], abs=1e-6)
    assert luck.centres @ luck.shares == pytest.approx(source.scores["brier"].expected, abs=0.005)
