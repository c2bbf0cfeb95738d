"""The terminal summary answers the question that was asked."""

import numpy as np

import oddsaudit as oa
from oddsaudit import simulate


def summary(markets):
    return " ".join(str(oa.audit(markets)).split())


def test_a_model_that_adds_nothing_is_still_answered():
    text = summary(simulate.market_and_models(2000, insight=0.0))
    assert "No clear sign that model adds information to market" in text
    assert "market is more accurate than model" in text


def test_only_groups_that_were_asked_for_get_a_table():
    table = {
        "price": [0.2, 0.6] * 50,
        "result": [0, 1, 0, 0] * 25,
        "kind": ["low", "high"] * 50,
        "date": np.datetime64("2020-12-01") + np.arange(100).astype("m8[D]"),
    }
    assert "Excess" not in summary(oa.read(table))
    text = summary(oa.read(table, by="kind"))
    assert "low 50 0.0400 0.1600 -0.1200" in text
    assert "high 50 0.2600 0.2400 +0.0200" in text


def test_long_names_stay_whole_and_a_tiny_sample_gets_no_figures():
    names = [f"Will the committee change its target range at meeting number {number}" for number in range(3)]
    rng = np.random.default_rng(0)
    price = rng.uniform(0.1, 0.9, 90).round(2)
    table = {"price": price, "result": (rng.random(90) < price) * 1, "topic": names * 30}
    assert all(f"  {name}\n" in str(oa.audit(oa.read(table, by="topic"))) for name in names)
    assert "interval" not in summary(simulate.contracts(price[:12]))
    assert "Priced" not in summary(simulate.contracts(price[:30], rng=1))
