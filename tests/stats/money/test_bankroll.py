import numpy as np
import pytest

from oddsaudit.stats.money.bankroll import max_drawdown, outline, run_bankroll


@pytest.mark.parametrize("longest", [0, 12])
def test_agrees_with_a_ledger_kept_in_money(longest):
    rng = np.random.default_rng(0)
    placed = rng.integers(60, size=300)
    settled = placed + rng.integers(longest + 1, size=300)
    stakes = rng.uniform(0, 0.15, 300)
    payouts = stakes * 2 * (rng.random(300) < 0.5)
    cash, size, worth = 1.0, np.zeros(300), []
    for now in range(settled.max() + 1):
        locked, new = (size * stakes)[settled >= now].sum(), placed == now
        if new.any():
            size[new] = min(cash + locked, max(0.5 * (cash + locked) - locked, 0) / stakes[new].sum())
        cash -= (size * stakes)[new].sum()
        assert cash > 0
        cash += (size * payouts)[settled == now].sum()
        worth.append(cash + (size * stakes)[settled > now].sum())
    assert np.exp(run_bankroll(placed, settled, stakes, payouts, 0.5)[1]) == pytest.approx(worth)


def test_a_fall_from_the_start_is_a_drawdown():
    assert max_drawdown(np.log([0.6, 0.9])) == pytest.approx(0.4)


@pytest.mark.parametrize("length", [1, 399, 400, 401, 100_003])
def test_an_outline_keeps_the_ends_and_the_extremes(length):
    values = np.random.default_rng(0).normal(size=length).cumsum()
    kept = outline(values, 399)
    assert len(kept) <= 399
    assert kept.max() == length - 1
    assert {0, values.argmin(), values.argmax()} <= set(kept)
