"""Value bets and systems in Football-Data's files, against figures from a separate implementation."""

import numpy as np
import pytest

import oddsaudit as oa
from oddsaudit.analyses.systems.features import features
from oddsaudit.analyses.systems.study import Menu
from oddsaudit.stats.money.rule_grid import Grid
from oddsaudit.stats.money.rule_search import Search, upper_tail

VALUE_BETS = {
    ("bet365", 0): (13_667, 0.021303),
    ("bet365", 0.02): (4203, 0.022455),
    ("interwetten", 0): (9190, 0.045746),
    ("interwetten", 0.02): (3948, 0.064397),
    ("william_hill", 0): (10_474, 0.011015),
    ("william_hill", 0.02): (2847, 0.036319),
}


@pytest.fixture(scope="module")
def football(data):
    return oa.read(data / "football-data")


def test_value_bets_by_pinnacle(football):
    """The reference figures count arbitrage among the bets. The bookmakers were not read beforehand."""
    found = oa.backtest(football, belief="pinnacle", at="bet365,interwetten,william_hill", min_edge=[0, "2%"])
    for key, (bets, earned) in VALUE_BETS.items():
        parts = [part for part in (*found.strategies, *found.arbitrage) if (part.at, part.min_edge) == key]
        assert sum(part.bets for part in parts) == bets
        assert sum(part.profit for part in parts) / bets == pytest.approx(earned, abs=5e-7)
    best = found.strategies[0]
    assert (found.verdict.edge, best.at, best.closing_line.significant) == (True, "interwetten", True)


def test_no_system_beats_pinnacles_close(football):
    found = oa.systems(football)
    assert (found.at, found.verdict.edge) == ("pinnacle_close", False)
    assert found.tried > 2000
    assert found.systems[0].pvalue < 0.001
    assert found.verdict.pvalue > 0.5
    assert 0.3 < found.luck.as_good < 0.9


def test_the_best_rule_of_league_side_and_odds_is_as_luck_would_have_it(football):
    """The reference's 2,285 rules give z = 3.0 and no edge. Its ranges of odds are not known, and move the z."""
    source = football.source("pinnacle_close")
    menu = Menu.of(football, source, None)
    found = {each.name: each for each in features(football, source, menu.outcomes, ["league"])}
    grid = Grid.of([found[name].axis for name in ("side", "odds", "league")])
    search = Search.of(grid, dict.fromkeys([(0,), (0, 1), (0, 2), (0, 1, 2)], 1.0), menu.ledger.offers)
    best = max(each.z.max() for each in search.families)
    luck = search.luck(np.random.default_rng(0), adjusted=False)
    odds = (1 / source.quoted[::3]).round(9)
    league = football.groups["league"]
    spanish = (league.codes == league.names.index("SP1")) & (odds >= 1.25) & (odds < 1.5)
    profit = (odds * (football.winner == 0) - 1)[spanish].sum()
    assert search.tried == pytest.approx(2285, rel=0.1)
    assert best == pytest.approx(profit / np.sqrt((odds - 1)[spanish].sum()), rel=1e-3)
    assert np.mean(luck <= upper_tail(best)) > 0.05


def test_tennis_players_are_in_no_order_to_bet_on(data):
    assert "side" not in oa.systems(oa.read(data / "tennis/2016.xlsx")).features
