import itertools
import json

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.power import NormalIndPower

import oddsaudit as oa
from oddsaudit.betting import audit_bets
from oddsaudit.errors import InputError


def record(odds, won, stake=1, **more):
    odds, stake, won = np.broadcast_arrays(odds, stake, won)
    return {"odds": odds, "stake": stake, "result": np.where(won, "won", "lost"), **more}


def one(**columns):
    return {name: [cell] for name, cell in ({"odds": 1.95, "stake": 10, "result": "won"} | columns).items()}


def test_level_stakes_give_the_binomial_tail():
    found = audit_bets(record(1.91, np.arange(1000) < 550))
    assert found.yield_.value == pytest.approx(0.55 * 1.91 - 1)
    assert found.chance.method == "exact"
    assert found.chance.pvalue == pytest.approx(stats.binom.sf(549, 1000, 1 / 1.91))
    wilson = stats.binomtest(550, 1000).proportion_ci(method="wilson")
    assert (found.yield_.low, found.yield_.high) == pytest.approx(np.array(wilson) * 1.91 - 1, abs=0.003)


def test_mixed_bets_agree_with_listing_every_history():
    rng = np.random.default_rng(0)
    odds, stake, won = rng.uniform(1.2, 8, 12), rng.uniform(1, 50, 12), rng.random(12) < 0.4
    histories = np.array(list(itertools.product([0, 1], repeat=12)))
    chances = np.where(histories, 1 / odds, 1 - 1 / odds).prod(axis=1)
    oracle = chances[histories @ (odds * stake) >= won @ (odds * stake) - 1e-9].sum()
    assert audit_bets(record(odds, won, stake)).chance.pvalue == pytest.approx(oracle)


@pytest.mark.parametrize(("n", "method"), [(2000, "simulated"), (20_000, "saddlepoint")])
def test_long_records_agree_with_the_normal_limit(n, method):
    rng = np.random.default_rng(0)
    odds = rng.uniform(1.8, 2.2, n)
    found = audit_bets(record(odds, rng.random(n) < 1 / odds))
    assert found.chance.method == method
    assert found.chance.pvalue == pytest.approx(
        stats.norm.sf(found.profit / np.sqrt(sum(odds - 1))), abs=0.015
    )


@pytest.mark.parametrize(("matches", "wins"), [(10, 7), (200, 112)])
def test_a_bet_repeated_is_no_more_evidence(matches, wins):
    match = np.repeat(np.arange(matches), 5)
    found = audit_bets(record(2, match < wins, match=match))
    assert found.clusters == matches
    assert found.chance.pvalue == pytest.approx(stats.binom.sf(wins - 1, matches, 0.5), abs=0.01)


def test_longshots_that_all_lost_leave_room_for_an_edge():
    found = audit_bets(record(101, [False] * 50), odds_format="decimal")
    assert (found.yield_.value, found.yield_.low, found.chance.pvalue) == pytest.approx((-1, -1, 1))
    assert found.yield_.high > 0


def test_bets_needed_agree_with_statsmodels():
    needed = {row.edge: row.bets for row in audit_bets(record(2, [True, False])).bets_needed}
    oracle = NormalIndPower().solve_power(0.05, alpha=0.05, power=0.8, ratio=0, alternative="larger")
    assert needed[0.05] == pytest.approx(oracle, abs=1)


def test_every_kind_of_result():
    results = [" WON", "l", "void", "Push", "half won", "Half-Loss", "", "pending"]
    found = audit_bets({"Odds": ["5/2", "evens", "+130", "-150", "+130", "-150", "", ""], "Result": results})
    assert (found.n, found.won, found.staked) == (4, 2, 3)
    assert found.profit == pytest.approx(2.5 - 1 + 0.65 - 0.5)
    assert found.input.dropped == {"no result": 2, "void": 2}


def test_cash_outs_count_at_their_profit():
    assert audit_bets(one(result="Cashed Out", profit=-4)).profit == -4
    n = 20_001
    rows = {"odds": [2] * n, "result": ["cashed out"] * n, "profit": [0.01] * n}
    assert audit_bets(rows).chance.pvalue == pytest.approx(stats.norm.sf(0.01 * n**0.5), abs=0.003)


def test_commission_and_contract_prices():
    assert audit_bets(one(odds=3), fee="5%").profit == pytest.approx(19)
    assert audit_bets({"paid": [25], "result": ["yes"]}, prob="paid", unit="percent").profit == 3


def test_a_profit_column_that_disagrees_is_pointed_out():
    assert "is not what the odds" in " ".join(str(audit_bets(one(profit=19.5))).split())
    assert "is not what the odds" not in " ".join(str(audit_bets(one(profit=9.5))).split())


def test_closing_line_value_has_the_margin_removed():
    assert audit_bets(one(a=1.9, b=1.9), closing="a,b").closing_line.value.value == pytest.approx(-0.025)
    assumed = audit_bets(one(closing=1.9), closing_margin="5.263%")
    assert assumed.closing_line.value.value == pytest.approx(-0.025, abs=1e-5)


def test_the_picks_close_alone_gives_no_value():
    found = audit_bets(one(closing=1.9))
    assert found.closing_line is None
    assert "--closing-margin" in str(found)


def test_two_way_and_three_way_books_mix():
    rows = record(
        [4.5, 1.95, 2], True, [30, 10, 5], a=[4.2, 1.9, None], b=[3.7, None, None], c=[1.95, 1.9, None]
    )
    line = audit_bets(rows, closing="a,b,c", margin="shin").closing_line
    first = 4.5 * oa.remove_margin([4.2, 3.7, 1.95], "shin")[0] - 1
    assert (line.n, line.beat, line.significant) == (2, 0.5, False)
    assert line.value.value == pytest.approx((30 * first - 10 * 0.025) / 40)


def test_closing_line_value_agrees_with_the_t_test():
    close = np.random.default_rng(0).normal(2, 0.1, 5000)
    line = audit_bets(record(2, close > 2, closing=close), closing_margin=0).closing_line
    oracle = stats.ttest_1samp(2 / close - 1, 0).confidence_interval()
    assert (line.value.low, line.value.high) == pytest.approx(oracle, abs=5e-5)


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (one(result="cashed out"), {}, "--profit"),
        (one(result="cashed out", profit=15), {}, "return less the stake"),
        (one(result="placed"), {}, "not a result"),
        (one(result="void"), {}, "no bet that was won or lost"),
        (one(odds="", result="lost"), {}, "would change the yield"),
        (one(odds=0.65), {}, "--prob"),
        (one(stake=-5), {}, "not a stake"),
        (one(stake=""), {}, "not a stake"),
        (one(side="Sell"), {}, "is a sale"),
        (one(), {"tried": 0}, "whole number"),
        (one(), {"bankroll": -5}, "above 0"),
        (one(a=2.6, b=2.6), {"closing": "a,b"}, "the draw too"),
        (one(closing=1.9), {"closing_margin": 5}, "such as 5%"),
        (one(), {"closing_margin": "5%"}, "needs closing odds"),
        (one(), {"stake": "stak"}, "Did you mean 'stake'"),
        (one(**{"decimal odds": 2}), {}, "Name it with --odds"),
        ({"x": [2], "result": ["won"]}, {}, "oddsaudit bets PATH --odds"),
    ],
)
def test_refusals(rows, options, message):
    with pytest.raises(InputError, match=message):
        audit_bets(rows, **options)


def test_one_bet_gives_strict_json_and_a_frame():
    found = audit_bets(one())
    exported = json.loads(found.to_json())
    assert (exported["schema"], exported["yield"]["low"]) == (1, None)
    assert found.to_frame("pandas")["yield"].tolist() == pytest.approx([0.95])
