import numpy as np
import pytest

from oddsaudit.stats.money import streaks


@pytest.mark.parametrize("n", [12, 300])
def test_losing_runs_agree_with_simulation(n):
    rng = np.random.default_rng(0)
    losing = rng.uniform(0.3, 0.9, n)
    runs = np.array([streaks.longest_run(lost) for lost in rng.random((4000, n)) < losing])
    for length in np.quantile(runs, [0.2, 0.5, 0.95]).astype(int):
        assert streaks.chance_of_run(losing, length) == pytest.approx(np.mean(runs >= length), abs=0.03)
    assert abs(streaks.run_quantile(losing, 0.5) - np.median(runs)) <= 1


def test_the_longest_run_of_many_coins_is_about_log_two():
    assert streaks.run_quantile(np.full(2**20, 0.5), 0.5) == 19


@pytest.mark.parametrize("n", [200, 5000])
def test_falls_agree_with_simulation_bet_by_bet(n):
    rng = np.random.default_rng(0)
    odds, stake = rng.uniform(1.5, 12, n), rng.lognormal(0, 0.5, n)
    plain = streaks.largest_fall(np.cumsum(stake * (odds * (rng.random((1000, n)) < 1 / odds) - 1), axis=1))
    falls = streaks.replay_profits(stake**2 * (odds - 1), stake**3 * (odds - 1) * (odds - 2), rng)[2]
    assert np.quantile(falls, [0.5, 0.95]) == pytest.approx(np.quantile(plain, [0.5, 0.95]), rel=0.08)
