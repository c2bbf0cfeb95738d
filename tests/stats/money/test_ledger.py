import numpy as np
import pytest
from scipy.stats import binom

from oddsaudit.stats.money.fees import Fee
from oddsaudit.stats.money.ledger import Ledger
from oddsaudit.stats.money.offers import Offers
from oddsaudit.stats.uncertainty.clusters import Clusters


def ledger(odds, won, codes=None, **details):
    clusters = Clusters.of(len(won), None if codes is None else np.array(codes))
    details = {name: np.array(values, float) for name, values in details.items()}
    return Ledger(Offers(1 / np.array(odds, float), np.array(won, bool), clusters, **details))


def test_every_settlement_by_hand():
    """Won, half won, pushed, half lost, lost, and cashed out for 3."""
    found = ledger(
        [2.5] * 6,
        [1, 1, 0, 0, 0, 0],
        stake=[10, 20, 30, 40, 50, 50],
        settled=[1, 0.5, 0, 0.5, 1, 1],
        known_profit=[*[np.nan] * 5, 3],
    )
    assert found.offers.profits.tolist() == [15, 15, 0, -20, -50, 3]
    assert (found.bets, found.staked, found.profit, found.yield_.value) == (6, 200, -37, -0.185)
    assert found.without_largest_win == pytest.approx(-52 / 190)


def test_commission_comes_off_the_winnings():
    offers = ledger([3, 3], [1, 0]).offers.after(Fee.parse("5%"))
    assert offers.profits == pytest.approx([1.9, -1])


@pytest.mark.parametrize(("odds", "n", "wins"), [(2, 100, 60), (50, 200, 9), (1.05, 300, 294)])
def test_the_chance_is_the_binomial_tail(odds, n, wins):
    found, tail = ledger([odds] * n, np.arange(n) < wins), binom.sf(wins - 1, n, 1 / odds)
    assert found.pvalue == pytest.approx(tail, rel=0.08)
    assert found.chance(least_clusters=20) == (pytest.approx(tail), "exact")


def test_pushes_dilute_the_yield_and_are_no_evidence():
    won = np.arange(100) < 60
    plain, pushed = ledger([2] * 100, won), ledger([2] * 200, [*won, *won], settled=[1] * 100 + [0] * 100)
    assert (pushed.yield_.value, pushed.pvalue) == pytest.approx((plain.yield_.value / 2, plain.pvalue))
    assert ledger([2, 2], [1, 0], settled=[0, 0]).pvalue == 1


def test_copies_of_a_bet_in_one_cluster_add_no_evidence():
    won = np.arange(200) < 115
    once, tenfold = ledger([2] * 200, won), ledger([2] * 2000, won.repeat(10), np.arange(2000) // 10)
    assert (tenfold.pvalue, tenfold.yield_.low) == pytest.approx((once.pvalue, once.yield_.low), rel=0.01)


@pytest.mark.parametrize(("low", "high", "n"), [(0.002, 0.02, 150), (0.02, 0.95, 60), (0.95, 0.995, 80)])
def test_the_interval_covers_the_true_yield(low, high, n):
    rng, covered = np.random.default_rng(0), 0
    for _ in range(500):
        cost, stake = rng.uniform(low, high, n), rng.lognormal(0, 0.5, n)
        found = ledger(1 / cost, rng.random(n) < 0.95 * cost, stake=stake).yield_
        covered += found.low <= -0.05 <= found.high
    assert covered >= 0.93 * 500


def test_one_bet_shows_only_what_such_a_bet_can_return():
    found = ledger([4], [0]).yield_
    assert (found.value, found.low, found.high) == (-1, -1, 3)


def test_split_keeps_every_bet_and_has_empty_parts():
    parts = ledger([2, 3, 4, 5], [1, 1, 0, 1]).split(np.array([2, 0, 2, 0]), 4)
    assert [(part.bets, part.profit) for part in parts] == [(2, 6), (0, 0), (2, 0), (0, 0)]
    assert np.isnan(parts[1].yield_.value)


@pytest.mark.parametrize(
    ("chance", "wins"), [(0.5, 25_200), (0.05, 2600), (0.05, 2750), (0.95, 47_650), (0.2, 9900)]
)
def test_the_tail_of_many_bets_is_the_binomial_one(chance, wins):
    n = 50_000
    ledger = Ledger(Offers(np.full(n, chance), np.arange(n) < wins, Clusters(n)))
    assert ledger.pvalue == pytest.approx(binom.sf(wins - 1, n, chance), rel=0.03)
