import numpy as np
import pytest

import oddsaudit as oa
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.scoring.kernels import event_scores
from oddsaudit.stats.scoring.murphy import murphy_fields


def total(parts):
    within = parts.within_variance - parts.within_covariance
    return parts.reliability - parts.resolution + parts.uncertainty + within


def test_the_published_polymarket_table():
    counts = [2433, 106, 73, 39, 36, 41, 36, 59, 66, 347]
    prices = [0.0086, 0.1432, 0.2548, 0.3415, 0.4450, 0.5522, 0.6542, 0.7511, 0.8506, 0.9801]
    wins = [9, 12, 16, 9, 16, 30, 31, 51, 57, 342]
    y = np.concatenate([np.arange(count) < won for count, won in zip(counts, wins, strict=True)])
    parts = oa.murphy(np.repeat(prices, counts), y)
    found = (parts.reliability, parts.resolution, parts.uncertainty, parts.within_variance)
    assert found == pytest.approx((0.001349, 0.121031, 0.145717, 0), abs=1e-6)


@pytest.mark.parametrize("bins", [1, 10, 200, "quantile:7", "0,.01,.5,1"])
@pytest.mark.parametrize("width", [2, 3, 6])
def test_the_parts_add_up_to_the_brier_score(bins, width):
    rng = np.random.default_rng(width)
    p, y = rng.dirichlet(np.ones(width), 300).round(2), rng.integers(0, width, 300)
    parts = oa.murphy(p, y, bins)
    assert (parts.score, total(parts)) == pytest.approx((oa.brier(p, y),) * 2, abs=1e-14)


@pytest.mark.parametrize("sizes", [[2], [5], [2, 3, 9]])
def test_runners_add_up_and_their_order_does_not_matter(sizes):
    rng, edges = np.random.default_rng(0), np.arange(11) / 10
    fields = Fields(rng.choice(sizes, 200))
    p, winner = (
        np.concatenate([rng.dirichlet(np.ones(n)) for n in fields.sizes]),
        rng.integers(0, fields.sizes),
    )
    parts = murphy_fields(p, fields, winner, edges, labelled=False)
    assert total(parts) == pytest.approx(event_scores(p, fields, winner, "brier").mean(), abs=1e-14)
    winner_first = p[np.lexsort((~fields.won(winner), fields.event))]
    reordered = murphy_fields(winner_first, fields, 0 * winner, edges, labelled=False)
    assert reordered.to_dict() == pytest.approx(parts.to_dict())


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_price_on_an_edge_starts_the_band(dtype):
    assert oa.murphy(np.array([0.65, 0.7], dtype=dtype), [0, 1]).resolution == 0.25


def test_two_columns_are_banded_by_the_chance_that_y_is_one():
    p, y = np.array([0.2, 0.25, 0.3, 0.7]), [0, 1, 0, 1]
    assert oa.murphy(np.column_stack([1 - p, p]), y) == oa.murphy(p, y)
