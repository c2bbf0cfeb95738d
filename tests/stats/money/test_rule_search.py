import numpy as np
import pytest
from scipy.stats import binom, norm

from oddsaudit.stats.groups.round_edges import round_edges
from oddsaudit.stats.money.offers import Offers
from oddsaudit.stats.money.rule_grid import Axis, Grid
from oddsaudit.stats.money.rule_search import MIN_BETS, Search, shrunk, skewed_z, upper_tail
from oddsaudit.stats.uncertainty.clusters import Clusters

PRIORS = {(0,): 1, (1,): 1, (0, 1): 0.2, (1, 2): 0.2, (0, 1, 2): 0.05}


def world(rng, n=3000):
    """The last axis has unknown values."""
    axes = [
        Axis(rng.integers(3, size=n), 3),
        Axis(rng.integers(5, size=n), 5, True),
        Axis(rng.integers(5, size=n), 4, True),
    ]
    cost = rng.uniform(0.2, 0.7, n)
    return axes, Offers(cost, rng.random(n) < cost, Clusters(n))


def picked(axes, spans):
    return np.all([(axes[at].codes >= first) & (axes[at].codes < end) for at, first, end in spans], axis=0)


def test_every_total_is_that_of_a_plain_loop():
    axes, offers = world(np.random.default_rng(0))
    grid = Grid.of(axes)
    for family in grid.families(PRIORS):
        totals = family.totals(grid.by_cell(offers.profits)).ravel()
        looped = [offers.profits[picked(axes, family.spans(rule))].sum() for rule in range(len(totals))]
        assert totals == pytest.approx(looped)


def test_no_rule_of_a_family_is_counted_twice_or_with_too_few_bets():
    axes, offers = world(np.random.default_rng(1), 600)
    axes[1].codes[axes[0].codes == 0] = 2  # this side has one range of odds, which then says nothing more
    for each in Search.of(Grid.of(axes), PRIORS, offers).families:
        masks = [picked(axes, each.family.spans(rule)) for rule in each.rules]
        assert min(mask.sum() for mask in masks) >= MIN_BETS
        assert len({mask.tobytes() for mask in masks}) == len(masks)
        assert len(each.family.places) == 1 or not any((mask == (axes[0].codes == 0)).all() for mask in masks)


def test_the_shares_of_all_rules_sum_to_one():
    axes, offers = world(np.random.default_rng(2))
    search = Search.of(Grid.of(axes), PRIORS, offers)
    assert sum(len(each.rules) / each.among for each in search.families) == pytest.approx(1)


def test_the_rules_shown_share_under_half_their_bets():
    axes, offers = world(np.random.default_rng(3))
    best = Search.of(Grid.of(axes), PRIORS, offers).best(6)
    masks = np.array([picked(axes, each.spans) for each in best], dtype=float)
    shared = masks @ masks.T / np.minimum.outer(masks.sum(1), masks.sum(1))
    assert shared[~np.eye(len(best), dtype=bool)].max() < 0.5
    assert sum(each.copies for each in best) > 0


def test_replays_are_like_real_searches_of_fair_odds():
    rng = np.random.default_rng(4)
    axes, offers = world(rng)
    grid, real = Grid.of(axes), []
    for _ in range(150):
        search = Search.of(grid, PRIORS, Offers(offers.cost, rng.random(3000) < offers.cost, offers.clusters))
        real.append(min(upper_tail(each.z.max()) * each.among for each in search.families))
    assert np.median(np.log(search.luck(rng))) == pytest.approx(np.median(np.log(real)), abs=0.5)


def test_the_skewed_tail_is_near_the_binomial_where_the_normal_is_far_off():
    n, chance, wins = 200, 0.02, 14
    profit, variance = np.array([wins / chance - n]), np.array([n * 49.0])
    exact = binom.sf(wins - 1, n, chance)
    assert 0.5 < norm.sf(skewed_z(profit, variance, variance * 48)[0]) / exact < 2
    assert norm.sf(profit[0] / variance[0] ** 0.5) < exact / 100


def test_a_yield_is_shrunk_more_the_more_was_tried():
    alone, searched = (shrunk(0.1, 0.03, among) for among in (1, 10_000))
    assert 0 < searched < 0.005 < 0.07 < alone < 0.1


@pytest.mark.parametrize(
    "values",
    [
        np.r_[np.zeros(900), np.arange(100)],
        np.r_[np.arange(100), np.full(900, 100)],
        1e-7 * np.arange(50),
        1e9 + np.arange(50.0),
    ],
)
def test_round_edges_leave_no_range_empty(values):
    edges = round_edges(values, 8)
    assert len(edges) and np.bincount(np.searchsorted(edges, values, "right"), minlength=len(edges) + 1).all()
