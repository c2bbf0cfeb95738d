import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import chisquare

import oddsaudit as oa
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.scoring.kernels import SCORES
from oddsaudit.stats.uncertainty.replay import replay


@pytest.mark.parametrize("score", SCORES)
def test_histories_have_the_exact_mean_and_spread(score):
    p, draws = np.random.default_rng(0).dirichlet([3, 2, 2], 501), 4001
    values = np.column_stack([getattr(oa, score)(p, [k] * len(p), per_event=True) for k in range(3)])
    means = (p * values).sum(axis=1)
    spread = np.sqrt((p * (values - means[:, None]) ** 2).sum()) / len(p)
    found = oa.simulate_scores(p, score, draws)
    assert found.mean() == pytest.approx(means.mean(), abs=4 * spread / draws**0.5)
    assert found.std() == pytest.approx(spread, rel=4 / (2 * draws) ** 0.5)


@pytest.mark.parametrize("rng", [0, np.random.Generator(np.random.MT19937(0))])
def test_each_event_has_one_winner_drawn_independently_at_its_chance(rng):
    first, second = [0.3, 0.7], [0.1, 0.2, 0.3, 0.4]
    won = 2 * replay(
        np.eye(6), np.array(first + second), Fields(np.array([2, 4])), n_resamples=50_000, rng=rng
    )
    assert_array_equal([won[:2].sum(axis=0), won[2:].sum(axis=0)], 1)
    assert chisquare((won[:2] @ won[2:].T).ravel(), 50_000 * np.outer(first, second).ravel()).pvalue > 0.001


def test_what_cannot_happen_never_does():
    p = [[0, 0.5, 0.5], [0.5, 0, 0.5], [0.5, 0.5, 0], [1, 0, 0], [0, 0, 1]]
    assert_allclose(oa.simulate_scores(p, "log_loss"), 0.6 * np.log(2))


def test_an_infinite_value_spoils_only_the_histories_in_which_it_wins():
    values = np.array([[1, np.inf], [0, 1]])
    spoiled, second_won = replay(values, np.array([0.5, 0.5]), Fields.fixed(1, 2))
    assert_array_equal(spoiled, np.where(second_won, np.inf, 1))


def test_longshots_win_at_their_rate():
    scores = oa.simulate_scores(np.full(20_000, 5e-6), "brier", 2000)
    assert 20_000 * scores.sum() == pytest.approx(200, abs=4 * 200**0.5)


def test_the_default_repeats_and_numpy_is_left_as_it_was():
    buffer = np.getbufsize()
    assert_array_equal(oa.simulate_scores([0.2, 0.7]), oa.simulate_scores([0.2, 0.7]))
    assert (oa.simulate_scores([0.2, 0.7], rng=1) != oa.simulate_scores([0.2, 0.7])).any()
    assert np.getbufsize() == buffer
