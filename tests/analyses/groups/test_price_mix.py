import pytest

import oddsaudit as oa


def test_each_group_has_its_shares_of_high_and_low_prices_and_its_mean_odds():
    table = {"h": [1.25, 2.5, 2], "d": [6, 3.2, 4], "a": [12, 3, 4], "r": list("HDA"), "g": list("xxy")}
    markets = oa.read(table, odds="b=h,d,a", outcome="r", labels="H,D,A", by="g", margin="proportional")
    x, y = (group["b"] for group in oa.audit(markets, n_resamples=100).groups.scores["g"].values())
    assert (x.above_70, x.below_20, x.mean_odds) == pytest.approx((1 / 6, 2 / 6, 27.95 / 6))
    assert (y.above_70, y.below_20, y.mean_odds, y.margin) == pytest.approx((0, 0, 10 / 3, 0))


def test_a_price_on_the_edge_is_not_beyond_it_and_a_forecast_has_no_odds():
    table = {"p": [0.7, 0.2, 0.71, 0.1], "y": [1, 0, 1, 0], "g": list("xxyy")}
    markets = oa.read(table, prob="p", outcome="y", by="g", model="p")
    x, y = (group["p"] for group in oa.audit(markets, n_resamples=100).groups.scores["g"].values())
    assert [(g.above_70, g.below_20, g.mean_odds) for g in (x, y)] == [(0, 0, None), (0.5, 0.5, None)]
