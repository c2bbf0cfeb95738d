"""What is claimed of a record, and what is not."""

import json

import numpy as np
import pytest
from scipy import stats

import oddsaudit as oa
from oddsaudit import audit_bets
from oddsaudit.simulate.bettor import betting_record


def record(odds, won, stake=1, **more):
    odds, stake, won = np.broadcast_arrays(odds, stake, won)
    return {"odds": odds, "stake": stake, "result": np.where(won, "won", "lost"), **more}


def evens(n, wins, **more):
    return record(2, np.random.default_rng(0).permutation(n) < wins, **more)


@pytest.mark.parametrize("header", ["market_id", "Ticker", "market", "conditionId", "selection", "x"])
def test_fills_on_one_market_are_one_piece_of_evidence(header):
    market = np.random.default_rng(0).permutation(np.repeat(np.arange(40), 6))
    found = audit_bets(record(2, market < 24, **{header: market + 100}))
    assert found.clusters == 40
    assert found.chance.pvalue == pytest.approx(stats.binom.sf(23, 40, 0.5), abs=0.01)


@pytest.mark.parametrize("header", ["market", "tipster"])
def test_a_category_is_no_market(header):
    assert audit_bets(evens(300, 180, **{header: ["Moneyline", "Spread", "Total"] * 100})).clusters == 300


def test_the_user_may_vouch_for_independence():
    assert audit_bets(evens(60, 30, match=np.arange(60) // 3), cluster="none").clusters == 60


@pytest.mark.parametrize("order", [1, -1])
def test_doubling_after_losses_is_seen_and_is_no_skill(order):
    won, stakes = np.append(np.random.default_rng(0).permutation(399) < 203, True), [1]
    for each in won[:-1]:
        stakes.append(1 if each else 2 * stakes[-1])
    found = audit_bets(record(2, won[::order], stakes[::order]))
    assert (found.profit, found.staking.level_yield, found.staking.chases_losses) == (204, 0.02, True)
    assert found.chance.pvalue == pytest.approx(stats.binom.sf(203, 400, 0.5), abs=0.01)
    assert "raise your stakes after losses" in found.summary[-1].answer


def test_a_profit_that_rests_on_the_stakes_alone_must_be_overwhelming():
    def judged(wins):
        won = np.append(np.arange(100) < wins, np.arange(900) < 495 - wins)
        order = np.random.default_rng(0).permutation(1000)
        return audit_bets(record(2, won[order], np.repeat([100, 1], [100, 900])[order])).chance

    assert judged(61).raw_pvalue < 0.05 < judged(61).pvalue
    assert judged(61).raised_by == ("staking",)
    assert judged(75).significant


def test_one_lucky_day_is_no_skill():
    assert audit_bets(evens(200, 120)).chance.significant
    assert "too few matches or days" in audit_bets(evens(200, 120, date=["2025-05-01"] * 200)).text


def test_monitoring_rests_on_the_evidence():
    modest, strong = (audit_bets(evens(400, wins), monitor=True) for wins in (220, 245))
    assert modest.chance.raw_pvalue < 0.05
    assert (modest.evidence < 20, modest.chance.significant) == (True, False)
    assert (strong.evidence > 20, strong.chance.significant) == (True, True)


def test_the_best_of_several_says_so():
    found = audit_bets(evens(400, 220), tried=10)
    assert found.chance.pvalue == pytest.approx(10 * stats.binom.sf(219, 400, 0.5))
    assert "the best of 10 records" in found.text


def test_groups_add_up_and_allow_for_their_number():
    found = audit_bets(betting_record(600), by="bookmaker", where="sport!=tennis")
    assert list(found.groups) == ["bookmaker", "sport", "odds"]
    assert list(found.groups["sport"]) == ["basketball", "football"]
    tried = sum(map(len, found.groups.values()))
    for groups in found.groups.values():
        assert sum(group.profit for group in groups.values()) == pytest.approx(found.profit)
        assert all(group.adjusted_pvalue == min(tried * group.pvalue, 1) for group in groups.values())


def test_a_group_with_an_edge_is_named():
    rows = record(2, np.tile([1, 1, 1, 0, 1, 1, 0, 0], 50) > 0, tipster=(["good"] * 4 + ["plain"] * 4) * 50)
    found = audit_bets(rows, by="tipster")
    assert [group.significant for group in found.groups["tipster"].values()] == [True, False]
    assert "good (tipster) at +50.0%" in found.summary[4].answer


def test_falls_and_runs_follow_the_dates_and_not_the_rows():
    days = [f"2025-01-0{day}" for day in (1, 5, 2, 3, 4, 6)]
    course = audit_bets(record(3, [True, True, False, False, False, False], 10, date=days)).course
    assert course.curve.profit.tolist() == [20, 10, 0, -10, 10, 0]
    assert (course.largest_fall.observed, course.losing_run.observed) == (30, 3)


def test_the_band_is_what_luck_gives():
    curve = audit_bets(evens(2500, 1250)).course.curve
    assert (curve.low[-1], curve.high[-1]) == pytest.approx((-98, 98), rel=0.15)


def test_the_kelly_bankroll_is_that_of_the_calculator():
    rows = evens(100, 50, stake=10, closing=np.full(100, 1 / 0.55))
    staking = audit_bets(rows, closing_margin=0, bankroll=50).staking
    assert staking.edge == pytest.approx(0.1)
    assert 10 / staking.kelly_bankroll == pytest.approx(oa.kelly([0.55, 0.45], [2, 2]).stakes[0])
    assert staking.kelly_multiple == pytest.approx(2)


@pytest.mark.parametrize("alone", [False, True])
def test_an_edge_that_depends_on_the_margin_method_is_not_claimed(alone):
    chance = np.linspace(0.1, 0.2, 50)  # taken at the true odds; the close's margin is in equal parts
    rows = record(1 / chance, False, closing=1 / (chance + 0.025), other=1 / (1.025 - chance))
    options = {"closing_margin": "5%"} if alone else {"closing": "closing,other", "margin": "proportional"}
    found = audit_bets(rows, **options)
    assert found.closing_line.value.low > 0.05
    assert not found.closing_line.significant
    assert "if the margin is spread otherwise" in found.text


def test_a_lay_gains_where_the_price_drifts():
    rows = record(2, [True], side=["lay"], closing=[2.5], **{"closing other": [1 / 0.6]})
    assert audit_bets(rows).closing_line.value.value == pytest.approx(0.2)


@pytest.mark.parametrize(
    ("pick", "line", "close", "points"),
    [
        ("Reds", -3, -6, 3),
        ("Reds", 7, 8.5, -1.5),
        ("Over", 44.5, 46, 1.5),
        ("Reds/Blues u44.5", 44.5, 46, -1.5),
    ],
)
def test_odds_on_another_line_are_never_used(pick, line, close, points):
    books = {"closing odds": [1.91], "closing other": [1.91], "closing line": [close]}
    found = audit_bets(record(1.91, [True], pick=[pick], line=[line], **books))
    assert (found.closing_line, found.closing_points.mean.value) == (None, points)


def test_the_line_may_stand_in_the_pick_and_one_that_stayed_keeps_its_value():
    books = {"closing odds": [1.8, 1.9], "closing other": [1.8, 1.9], "closing spread": [-4, 2.5]}
    found = audit_bets(record(2.1, [True, False], pick=["49ers -3", "Owls +2.5"], **books))
    assert (found.closing_line.n, found.closing_line.value.value) == pytest.approx((1, 0.05))
    assert (found.closing_points.better, found.closing_points.worse) == (1, 0)


@pytest.mark.parametrize(
    ("wins", "answer"),
    [
        (54, "You won 80 on 100 bets. Luck alone does that one time in four."),
        (46, "You lost 80 on 100 bets. A bettor who breaks even loses that much one time in four."),
        (50, "You broke even on 100 bets."),
    ],
)
def test_every_output_opens_with_the_plain_answer(wins, answer):
    found = audit_bets(evens(100, wins, stake=10))
    assert f"<h1>{answer}</h1>" in found.to_html()
    assert json.loads(found.to_json())["summary"][0]["answer"] == answer
    assert answer in str(found)


def test_the_page_keeps_a_users_text_as_text_and_its_charts_draw():
    rows = betting_record(60) | {"sport": ["<img src=x>", "</script>"] * 30}
    found = audit_bets(rows)
    assert "<img src=x>" not in found.to_html()
    assert "What the closing odds expected" in found.charts["profit"].to_svg()
    assert "&lt;img src=x&gt;" in found.charts["yields-by-sport"].to_svg()


def test_odds_go_by_range_and_dates_by_month():
    found = audit_bets(betting_record(300), by="Odds,date,year")
    assert (len(found.groups["date"]), list(found.groups["year"])) == (12, ["2025"])
    assert "2 to 2.99" in str(found)


def test_a_trader_who_closes_early_is_sent_to_the_evidence():
    profit = np.tile([0.5, 0.4, -0.3], 200)
    rows = {"odds": [2] * 600, "stake": [10] * 600, "result": ["sold"] * 600, "profit": profit}
    assert "add --monitor" in audit_bets(rows).text
    assert audit_bets(rows, monitor=True).chance.significant


@pytest.mark.parametrize(("kind", "alone"), [(int, 0), (str, 0), (float, 2)])
def test_many_ids_are_told_apart_whatever_their_type(kind, alone):
    market = np.random.default_rng(0).permutation(np.arange(24_000) // 2)
    ids = np.where(market == 0, np.nan, market) if alone else market.astype(kind)
    assert audit_bets(record(2, market % 2 == 0, market_id=ids)).clusters == 12_000 + alone // 2
