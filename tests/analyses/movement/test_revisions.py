import json
from dataclasses import replace

import numpy as np
import pytest

from oddsaudit import audit, read, simulate
from oddsaudit.analyses.movement.revisions import revisions
from oddsaudit.report.words.findings import worded_finding
from oddsaudit.report.words.history import worded_revisions
from oddsaudit.simulate.paths import price_paths
from validation.cases.paths import unreduced


def with_paths(markets, **changes):
    return replace(markets, paths=replace(markets.paths, **changes))


def deciding(findings):
    return [finding for finding in findings if finding.verdict_test]


def test_polymarket_autocorrelations_match_a_separate_implementation(data):
    folder = data / "polymarket"
    columns = {name: name for name in ("market", "time", "outcome", "closed")}
    result, _ = revisions(
        read(folder / "markets.csv", history=folder / "prices.parquet", prob="price", **columns)
    )
    first, second = (row.before_close for row in result.autocorrelations[:2])
    # The reference is approximate, and keeps every row where this keeps one a day.
    assert (first.value, second.value) == pytest.approx((-0.068, -0.023), abs=0.003)
    assert [(each.high - each.low) / 3.92 for each in (first, second)] == pytest.approx(
        [0.006, 0.005], abs=0.001
    )


@pytest.mark.parametrize(("reaction", "word"), [(0.75, "momentum"), (1.3, "overreact")])
def test_a_planted_fault_sets_the_verdict_and_is_named(reaction, word):
    made = price_paths(1000, reaction=reaction, bounce=0.01)
    result = audit(read(made.table, history=made.prices, **made.columns))
    (finding,) = (finding for finding in result.findings if finding.verdict_test == "revisions")
    assert result.verdict.inefficient and finding.significant
    assert word in finding.text and word in result.revisions.text
    assert (finding.points > 0) == (reaction < 1) and finding.money > 0


def test_bounce_shows_in_the_tables_but_not_in_the_verdict():
    result, findings = revisions(unreduced(price_paths(1000, bounce=0.02, tick=0.01)))
    assert result.autocorrelations[0].correlation.high < 0
    assert result.variance_ratios[0].ratio.high < 1 < result.excess_movement.ratio.low
    assert result.earlier_prices[0].weight.low > 0
    assert result.bounce.half_spread.value == pytest.approx(0.02, abs=0.003)
    assert [finding.pvalue > 0.05 for finding in deciding(findings)] == [True]


def test_an_untrusted_sample_gets_its_tables_and_no_say():
    markets = unreduced(price_paths(500, reaction=1.5))
    nobody = np.zeros(len(markets.paths.event), dtype=bool)
    result, findings = revisions(with_paths(markets, trusted=nobody, no_verdict="It looks ahead."))
    assert result.rules == revisions(markets)[0].rules
    assert not deciding(findings)
    assert {finding.caveat for finding in findings} == {"It looks ahead."}


def test_only_trusted_markets_reach_the_verdict():
    fair, wild = (unreduced(price_paths(600, reaction=reaction)) for reaction in (1.0, 2.0))
    trusted = fair.paths.event < 200
    (clean,) = deciding(revisions(with_paths(fair, trusted=trusted))[1])
    mixed = with_paths(fair, trusted=trusted, price=np.where(trusted, fair.paths.price, wild.paths.price))
    result, findings = revisions(mixed)
    assert [finding.to_dict() for finding in deciding(findings)] == [clean.to_dict()]  # NaN is null there
    assert clean.caveat is None
    assert (result.markets, result.tested_markets) == (600, 200)
    assert "400 markets" in result.caveat
    assert not deciding(revisions(with_paths(wild, trusted=fair.paths.event < 19))[1])


def test_too_few_clusters_or_no_paths_give_nothing():
    markets = unreduced(price_paths(400, reaction=2.0))
    assert revisions(replace(markets, cluster=np.arange(400) % 19)) == (None, [])
    assert revisions(unreduced(price_paths(400, days=1))) == (None, [])
    assert revisions(simulate.contracts([0.2, 0.4])) == (None, [])


def test_drift_is_the_mean_move_after_next_in_each_band():
    markets = unreduced(price_paths(400, days=10))
    prices = np.column_stack([markets.paths.price.reshape(400, 10), markets.winner == 0])
    rows = revisions(markets)[0].drift
    assert len(rows) >= 6
    for row in rows:
        moves = np.diff(prices)[:, 1:][(prices[:, :-2] >= row.from_) & (prices[:, :-2] < row.to)]
        assert (row.n, row.drift.value) == pytest.approx((len(moves), moves.mean()))


def test_weekly_prices_get_no_rows_for_steps_that_they_lack():
    markets = unreduced(price_paths(200))
    weekly = np.datetime64("2020-01-01T00:00:00") + np.tile(np.arange(60), 200) * np.timedelta64(7, "D")
    result, _ = revisions(with_paths(markets, time=weekly))
    assert not result.variance_ratios
    assert len({row.interval for row in result.autocorrelations}) == 1


@pytest.mark.parametrize("price", [0.0, 0.3, 1.0])
def test_prices_that_never_move_are_not_tested(price):
    markets = unreduced(price_paths(50))
    result, findings = revisions(with_paths(markets, price=np.full(3000, price)))
    assert not deciding(findings) and not result.autocorrelations
    assert "nan" not in json.dumps(
        [worded_revisions(result).to_dict(), *(worded_finding(f).text for f in findings)], allow_nan=False
    )
