import numpy as np
import pytest

import oddsaudit as oa
from oddsaudit.inputs.history import attach
from oddsaudit.markets import Markets
from oddsaudit.stats.fields import Fields


@pytest.mark.parametrize(
    ("prices", "kept"),
    [
        ([0.505, 0.495, 0.2, 0.25], [0.2, 0.25]),
        ([0.1, 0.49, 0.51, 0.12], [0.1, 0.12]),
        ([0.45, 0.48, 0.52, 0.56], [0.45, 0.48, 0.52, 0.56]),
        ([0.45, *[0.48] * 6, 0.4], [0.45, 0.48, 0.48, 0.48, 0.48, 0.4]),
    ],
)
def test_which_midpoints_are_forecasts(prices, kept, monkeypatch):
    """Prices come every six hours, and each has its horizon."""
    monkeypatch.setattr(attach, "lingers_at_half", lambda ticks: True)
    closed = np.array(["2024-01-08"], "datetime64[s]")
    hours = 6 * np.arange(len(prices), 0, -1)
    history = {
        "market": ["a"] * len(prices),
        "time": closed - hours.astype("timedelta64[h]"),
        "price": prices,
    }
    one = Markets(Fields.fixed(1, 2), np.array([0]), (), closed=closed)
    markets = attach.attach_history(
        one, ["a"], history, horizon=[f"{each}h" for each in hours], midpoints=True
    )
    assert [source.p[0] for source in markets.sources] == kept


def test_a_quarter_of_the_books_empty_is_no_bias():
    made, rng = oa.simulate.price_paths(3000, days=10), np.random.default_rng(0)
    market, day = np.divmod(np.arange(30_000), 10)
    empty = (market % 4 == 0) & (day >= market % 3)
    made.prices["price"][empty] = rng.choice([0.495, 0.5, 0.505, 0.51], empty.sum())
    markets = oa.read(made.table, history=made.prices)
    assert markets.covered(markets.source("1d")).sum() <= 2250
    assert "stuck near 0.5" in " ".join(markets.provenance.notes)
    assert oa.audit(markets, n_resamples=100).verdict.inefficient is False


@pytest.mark.parametrize("share", [0, 0.1, 1])
def test_midpoints_are_left_out_only_where_they_pile_up(share):
    made = oa.simulate.price_paths(100, days=20)
    made.prices["price"][: int(share * 1980)] = 0.505
    winner = (made.table["outcome"] == "No").astype(np.intp)
    markets = Markets(Fields.fixed(100, 2), winner, (), closed=made.table["closed"])
    found = attach.attach_history(markets, made.table["market"], made.prices, horizon="1d", midpoints=True)
    assert found.covered(found.source("1d")).sum() == pytest.approx(100 - 99 * share, abs=3 * bool(share))
