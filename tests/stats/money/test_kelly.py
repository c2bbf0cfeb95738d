import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import entropy

import oddsaudit as oa
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.money.kelly import kelly_stakes


def test_growth_at_fair_prices_is_the_kl_divergence():
    result = oa.kelly([0.5, 0.3, 0.2], 1 / np.array([0.4, 0.3, 0.3]))
    assert result.growth == pytest.approx(0.0304787540, abs=1e-10)
    assert_allclose(result.stakes, [7 / 30, 0.1, 0])
    for belief, price in np.random.default_rng(0).dirichlet(np.ones(6), (50, 2)):
        assert oa.kelly(belief, 1 / price).growth == pytest.approx(entropy(belief, price))


def test_one_bet_in_full_in_part_and_after_fees():
    result = oa.kelly(0.6, 2.0, fraction=0.25, days=73)
    assert (result.stakes, result.expected_return, result.annual_return) == pytest.approx((0.05, 0.2, 1))
    assert result.growth == pytest.approx(0.6 * np.log(1.05) + 0.4 * np.log(0.95))
    assert oa.kelly(0.6, 2.0, fee="5%").stakes == pytest.approx(0.6 - 0.4 / 0.95)
    assert oa.kelly(0.6, 2.0, fee="kalshi").stakes == pytest.approx((0.6 - 0.5175) / (1 - 0.5175))


@pytest.mark.parametrize(
    ("belief", "odds"), [(0.5, 2), (0.1, 10), (0, 5), ([0.5, 0.5], [1.9, 1.9]), ([1 / 3] * 3, [3] * 3)]
)
def test_no_edge_no_bet(belief, odds):
    result = oa.kelly(belief, odds)
    assert (np.sum(result.stakes), result.growth, result.expected_return) == (0, 0, 0)


def test_a_certainty_and_a_book_under_one_take_the_whole_bankroll():
    assert (oa.kelly(1, 3).stakes, oa.kelly(1, 3).growth) == pytest.approx((1, np.log(3)))
    assert_allclose(oa.kelly([0.5, 0.3, 0.2], [3.2, 3.6, 3.4]).stakes, [0.5, 0.3, 0.2])


def test_stakes_meet_the_conditions_for_a_maximum():
    """Growth is concave: it peaks where no use of money earns more at the margin than those in use."""
    rng = np.random.default_rng(1)
    fields = Fields(rng.choice([2, 3, 8, 40], 3000))
    belief, price = (np.concatenate([rng.dirichlet(np.full(n, 3)) for n in fields.sizes]) for _ in range(2))
    cost = np.minimum(price * fields.spread(rng.uniform(0.9, 1.4, len(fields))), 0.999)
    stakes = kelly_stakes(belief, cost, fields)
    cash = 1 - fields.sum(stakes)
    marginal = belief / (fields.spread(cash) + stakes / cost)
    assert cash.min() > -1e-12
    assert max((marginal / cost).max(), fields.sum(marginal).max()) < 1 + 1e-9
    assert_allclose((marginal / cost)[stakes > 0], 1)
    assert_allclose(fields.sum(marginal)[cash > 1e-9], 1)


def test_what_is_not_priced_or_not_forecast_gets_no_stake():
    belief, cost = np.array([0.6, 0.4, 0.6, 0.4, np.nan, np.nan]), np.array([0.5, np.nan, 0, 1.2, 0.4, 0.4])
    assert_allclose(kelly_stakes(belief, cost, Fields.fixed(3, 2)), [0.2, 0, 0, 0, 0, 0])


@pytest.mark.parametrize(
    ("belief", "odds", "options", "message"),
    [
        (60, 2, {}, "belief is 60"),
        (0.6, 0.5, {}, "odds is 0.5"),
        ([0.6, 0.6], [2, 2], {}, "sum of belief is 1.2"),
        ([0.5, 0.5], [2, 3, 4], {}, "shapes"),
        ([[0.5, 0.5]], [[2, 2]], {}, "one event"),
        (0.6, 2, {"fraction": 25}, "fraction is 25"),
        (0.6, 2, {"days": 0}, "days is 0"),
    ],
)
def test_refusals(belief, odds, options, message):
    with pytest.raises(oa.InputError, match=message):
        oa.kelly(belief, odds, **options)
