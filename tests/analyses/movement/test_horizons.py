import numpy as np
import pytest
from sklearn.metrics import brier_score_loss, log_loss

from oddsaudit import audit, read, simulate
from oddsaudit.simulate.paths import price_paths

DAY = 86_400


def compared(made, horizon):
    markets = read(made.table, history=made.prices, horizon=horizon, **made.columns)
    return markets, audit(markets, n_resamples=100).horizons


def by_hand(closed, prices, horizon):
    """Markets a and b, which resolve Yes and No."""
    table = {"market": ["a", "b"], "outcome": ["Yes", "No"], "closed": closed}
    history = dict(zip(("market", "time", "price"), map(list, zip(*prices, strict=True)), strict=True))
    columns = {"market": "market", "time": "time", "prob": "price", "outcome": "outcome", "closed": "closed"}
    return audit(read(table, history=history, horizon=horizon, **columns)).horizons


def test_own_and_shared_scores_are_scikit_learns():
    markets, result = compared(price_paths(400, days=(3, 60)), "1d,30d,7d")
    assert [(row.name, row.seconds) for row in result.rows] == [
        ("30d", 30 * DAY),
        ("7d", 7 * DAY),
        ("1d", DAY),
    ]
    yes, shared = markets.winner == 0, markets.covered(markets.source("30d"))
    assert result.shared == shared.sum() < result.rows[-1].n
    for row in result.rows:
        p = markets.source(row.name).p[::2]
        for scores, kept in ((row.scores, ~np.isnan(p)), (row.shared_scores, shared)):
            assert scores["brier"].value == pytest.approx(brier_score_loss(yes[kept], p[kept]))
            assert scores["log_loss"].value == pytest.approx(log_loss(yes[kept], p[kept]))
            assert scores["brier"].low < scores["brier"].value < scores["brier"].high
        assert f"{row.shared_scores['brier'].value:.4f} at {row.name}" in result.text
    assert result.caveat is None and "closed early" not in result.text


def test_survivors_are_said_to_be_picked_by_outcome():
    _, result = compared(price_paths(400, by_date=True), "1d,30d")
    assert f"{result.rows[0].n - result.shared} had no price later on" in result.text


def test_staleness_by_hand():
    prices = [("a", "2024-01-02", 0.7), ("b", "2024-01-08", 0.2)]
    result = by_hand(["2024-01-11", "2024-01-11"], prices, "2d")
    stale = result.rows[0].staleness
    assert (stale.median, stale.oldest, stale.older_than_horizon.value) == (DAY, 7 * DAY, 0.5)
    assert "7 days" in stale.text and "--max-age" in stale.text
    assert "looks ahead" in result.caveat


def test_horizons_that_share_no_market_are_not_compared():
    table = {"market": ["a", "b"], "outcome": ["Yes", "No"], "closed": ["2024-01-11"] * 2}
    history = {"market": ["a", "b"], "time": ["2024-01-04", "2024-01-10"], "price": [0.7, 0.2]}
    markets = read(table, history=history, market="market", closed="closed", horizon="1d,7d", max_age="1d")
    result = audit(markets).horizons
    assert (result.shared, result.rows[0].shared_scores) == (0, {})
    assert "cannot be compared" in result.text


def test_prices_without_a_history_have_no_horizons():
    assert audit(simulate.contracts([0.2, 0.4])).horizons is None
