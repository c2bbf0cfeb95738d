from itertools import product

import numpy as np
import pytest

from oddsaudit.stats.uncertainty.evidence import THRESHOLD, Rounds, mixture


def coins(n, chance, seed=0):
    return np.where(np.random.default_rng(seed).random(n) < chance, 1.0, -1.0), np.ones(n)


def test_one_stake_compounds_and_several_are_averaged():
    gain, worst = np.array([1.0, -1, 3]), np.ones(3)
    assert Rounds.of(3).bet(gain, worst, [0.5]).path == pytest.approx([1.5, 0.75, 1.875])
    assert Rounds.of(3).bet(gain, worst, [0.5, 0.1]).value == pytest.approx((1.875 + 1.1 * 0.9 * 1.3) / 2)


@pytest.mark.parametrize("cluster", [None, np.array([0, 1, 0, 0])])
def test_the_expected_wealth_on_fair_bets_is_one(cluster):
    p, total = np.array([0.05, 0.3, 0.5, 0.9]), 0.0
    for won in map(np.array, product([0, 1], repeat=4)):
        wealth = Rounds.of(4, cluster=cluster).bet(won / p - 1, np.ones(4))
        total += np.where(won, p, 1 - p).prod() * wealth.value
    assert total == pytest.approx(1)


def test_a_cluster_that_can_crash_whole_is_one_bet():
    rounds, worst = Rounds.of(100, cluster=np.zeros(100, dtype=np.intp)), np.full(100, 0.97)
    calm, crash = (rounds.bet(np.full(100, gain), worst).value for gain in (0.03, -0.97))
    assert crash > 0
    assert 0.97 * calm + 0.03 * crash == pytest.approx(1)


def test_fair_coins_seldom_ever_reach_the_threshold_and_bent_ones_do():
    def peaks(chance):
        return [Rounds.of(200).bet(*coins(200, chance, seed)).path.max() for seed in range(300)]

    assert np.mean(np.array(peaks(0.5)) >= THRESHOLD) <= 0.05
    assert np.mean(np.array(peaks(0.7)) >= THRESHOLD) > 0.95


@pytest.mark.parametrize("days", [False, True])
def test_the_final_wealth_ignores_the_order_of_the_rows(days):
    (gain, worst), rng = coins(900, 0.6), np.random.default_rng(1)
    cluster, order = rng.integers(0, 400, 900), rng.permutation(900)
    first, second = (
        Rounds.of(900, cluster=cluster[rows], day=cluster[rows] % 70 - 1 if days else None).bet(
            gain[rows], worst
        )
        for rows in (slice(None), order)
    )
    assert first.value == pytest.approx(second.value)


@pytest.mark.parametrize("day", [None, np.arange(60) // 3])
def test_repeats_are_independent_copies(day):
    (gain, worst), repeats = coins(60, 0.6), np.arange(60) % 5 + 1
    whole = Rounds.of(repeats.sum(), day=None if day is None else day.repeat(repeats))
    short = Rounds.of(60, day=day, repeats=repeats.astype(float))
    assert short.rows[-1] == whole.rows[-1]
    assert short.bet(gain, worst).value == pytest.approx(
        whole.bet(gain.repeat(repeats), worst.repeat(repeats)).value
    )


def test_one_day_proves_nothing_and_days_are_settled_in_order():
    assert Rounds.of(500, day=np.zeros(500, dtype=np.intp)).bet(np.ones(500), np.ones(500)).value < 2
    rounds = Rounds.of(4, day=np.array([9, -1, 2, 9]))
    assert (rounds.days.tolist(), rounds.rows.tolist()) == ([2, 9, -1], [1, 3, 4])


def test_a_mixture_is_a_weighted_mean_that_never_overflows():
    rounds, (gain, worst) = Rounds.of(50), coins(50, 0.6)
    up, down = rounds.bet(gain, worst), rounds.bet(-gain, worst)
    assert mixture([(3, up), (1, down)]).value == pytest.approx(0.75 * up.value + 0.25 * down.value)
    assert np.isfinite(Rounds.of(10_000).bet(np.ones(10_000), np.ones(10_000)).value)
