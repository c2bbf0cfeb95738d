import math

import numpy as np
import pytest

import oddsaudit as oa
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.scoring.benchmarks import benchmark_scores, guess_sd
from oddsaudit.stats.scoring.kernels import SCORES, event_scores


@pytest.mark.parametrize("score", SCORES)
@pytest.mark.parametrize("sizes", [[2], [3], [2, 5, 40]])
def test_uniform_and_random_guess_match_real_forecasters(score, sizes):
    rng = np.random.default_rng(0)
    fields = Fields(rng.choice(sizes, 50_000))
    winner = np.minimum(rng.integers(0, fields.sizes), rng.integers(0, fields.sizes))
    draws = rng.exponential(size=fields.sizes.sum())
    guessed = event_scores(draws / fields.spread(fields.sum(draws)), fields, winner, score)
    uniform = event_scores(fields.spread(1 / fields.sizes), fields, winner, score)
    found = benchmark_scores(fields, winner, score, labelled=False)
    assert found["uniform"] == pytest.approx(uniform.mean())
    assert found["random_guess"] == pytest.approx(guessed.mean(), abs=4 * guessed.std() / 50_000**0.5)
    assert math.isnan(found["base_rate"])


@pytest.mark.parametrize("score", SCORES)
def test_the_base_rate_with_an_outcome_that_never_happened(score):
    winner = np.array([0, 0, 0, 1])
    found = benchmark_scores(Fields.fixed(4, 3), winner, score, labelled=True)
    assert found["base_rate"] == pytest.approx(getattr(oa, score)([[0.75, 0.25, 0]] * 4, winner))


def test_the_spherical_guess_for_two_outcomes_is_the_closed_form():
    found = benchmark_scores(Fields.fixed(1, 2), np.array([0]), "spherical", labelled=True)
    assert found["random_guess"] == pytest.approx(1 - math.asinh(1) / math.sqrt(2), abs=1e-9)


def test_guessing_football_results():
    winner = np.repeat([0, 1, 2], [45, 27, 28])
    found = benchmark_scores(Fields.fixed(100, 3), winner, "rps", labelled=True)
    # A flat Dirichlet guess has an expected RPS of 1/3 on a home or away win, and 1/6 on a draw.
    assert (found["base_rate"], found["random_guess"]) == pytest.approx((0.22455, 0.73 / 3 + 0.27 / 6))


@pytest.mark.parametrize(
    ("score", "width"), [("brier", 2), ("brier", 5), ("rps", 3), ("rps", 6), ("log_loss", 4)]
)
def test_the_spread_of_random_guesses_is_that_of_simulated_ones(score, width):
    rng = np.random.default_rng(0)
    winner, weight = rng.integers(width, size=8), rng.exponential(size=8)
    weight /= weight.mean()
    each = getattr(oa, score)(
        rng.dirichlet(np.ones(width), 8 * 40_000), np.tile(winner, 40_000), per_event=True
    )
    simulated = (each.reshape(-1, 8) @ weight / 8).std()
    exact = guess_sd(Fields.fixed(8, width), winner, score, size=8, squared_mass=weight**2)
    assert exact == pytest.approx(simulated, rel=0.015)
