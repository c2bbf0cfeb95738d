"""The profit of each kind of bet, against sums done by hand."""

import numpy as np
import pytest

from oddsaudit import audit_bets
from oddsaudit.errors import InputError


def table(header, *rows):
    cells = zip(*(row.split(",") for row in rows), strict=True)
    return dict(zip(header.split(","), map(list, cells), strict=True))


def profit(header, /, *rows, **options):
    return audit_bets(table(header, *rows), **options).profit


def test_the_settled_profit_wins_and_the_difference_is_told():
    found = audit_bets(
        table("odds,stake,result,P/L", "3,10,won,15", "3,10,won,25", "2,10,lost,-10", "2,10,won,")
    )
    assert found.profit == 15 + 25 - 10 + 10
    assert vars(found.settlement) == {"differ": 2, "profit_by_odds": 40, "paid_less": 5, "paid_more": 5}
    assert "On 2 bets it is not what the odds give" in " ".join(str(found).split())


@pytest.mark.parametrize(
    ("header", "lay", "back"),
    [("Direction", "lay", "Back"), ("Lay?", "Y", ""), ("side", "Against", "For"), ("Lay", "TRUE", "FALSE")],
)
def test_lays_are_known_by_their_cells(header, lay, back):
    assert profit(f"{header},odds,stake,result", f"{lay},4,10,lost", f"{back},3,10,won") == -30 + 20


def test_lay_odds_are_for_lays():
    assert profit("Lay odds,Lay stake,result", "4,10,lost", "3,10,won") == -30 + 10


@pytest.mark.parametrize("header", ["Stake type", "Promo", "Paid with"])
def test_free_bets_are_known_by_their_cells(header):
    rows = (
        "Free bet,single,3,10,lost",
        "Qualifier for a free bet,single,3,10,lost",
        "Freebet,single,3,5,won",
    )
    assert profit(f"{header},type,odds,stake,result", *rows) == 0 - 10 + 10


@pytest.mark.parametrize("header", ["Bet", "Amount bet", "Invested"])
def test_a_column_of_sums_is_the_stake(header):
    assert profit(f"{header},odds,result", "$20,3,won", "$5,2,lost") == 35


def test_a_column_of_picks_is_not_the_stake():
    assert profit("Bet,odds,result", "Reds,3,won", "7,2,lost") == 1


@pytest.mark.parametrize(
    ("header", "lost", "won"),
    [
        ("Position,price,amount,result", "Yes", "No"),
        ("Outcome name,price,amount,resolution", "1", "0"),
        ("side,price,amount,won", "No", "Yes"),
    ],
)
def test_a_bet_on_no_is_settled_by_what_the_result_column_means(header, lost, won):
    assert profit(header, f"No,0.25,10,{won}", f"No,0.5,7,{lost}") == 30 - 7


def offered(data):
    with pytest.raises(InputError) as caught:
        audit_bets(data)
    return [audit_bets(data, **reading.options).profit for reading in caught.value.readings]


def test_ones_and_zeros_beside_a_bet_on_no_read_two_ways():
    assert offered(table("side,price,amount,result", "No,0.25,10,1", "Yes,0.5,7,0")) == [23]
    assert profit("pick,odds,stake,result", "No,4,10,1", "Reds,2,7,0") == 23


def test_currencies_are_not_added_up():
    assert offered(table("odds,stake,result,currency", "2,10,won,EUR", "2,900,lost,JPY")) == [10, -900]


def test_unsigned_large_odds_are_offered_both_ways():
    assert offered(table("odds,stake,result", "150,10,won", "200,10,lost")) == [5, 1480]


@pytest.mark.parametrize(("header", "won"), [("result", "Win"), ("returns", "30")])
def test_losses_that_are_left_empty_do_not_make_a_perfect_record(header, won):
    rows = [f"3,10,{won}", "3,10,", "3,10,"]
    assert profit(f"odds,stake,{header}", *rows) == 20
    with pytest.raises(InputError, match="all 20 bets that would count were won"):
        profit(f"odds,stake,{header}", *rows * 20)


def test_bets_are_not_grouped_by_their_result():
    with pytest.raises(InputError, match="holds the result"):
        profit("odds,stake,result", "3,10,won", "3,10,lost", by="result")


def test_rounding_is_not_told_as_a_difference():
    assert audit_bets(table("odds,stake,result,profit", "1.91,110,won,100")).settlement.differ == 0


def test_a_dead_heat_or_a_push_that_cost_money_counts():
    assert profit("odds,stake,result,profit", "1.5,10,dead heat,-2.5", "2,10,push,-1", "2,10,void,0") == -3.5
    with pytest.raises(InputError, match="--profit"):
        profit("odds,stake,result", "4,10,dead heat")


def test_boosted_wins_are_judged_at_what_they_paid():
    won = np.arange(100) < 40
    result = np.where(won, "won", "lost")
    boosted = audit_bets({"odds": [2] * 100, "stake": [1] * 100, "result": result, "profit": won * 3 - 1})
    assert boosted.chance.pvalue == pytest.approx(
        audit_bets({"odds": [3] * 100, "result": result}).chance.pvalue
    )


@pytest.mark.parametrize("name", ["return", "Payout", "profit"])
def test_a_column_of_returns_has_the_stake_taken_off(name):
    assert profit(f"odds,stake,result,{name}", "3,10,won,30", "2,10,lost,0", "2,10,void,10") == 10


def test_what_a_bet_would_have_paid_is_not_its_return():
    assert profit("odds,stake,result,payout", "3,10,won,30", "2,10,lost,20") == 10


@pytest.mark.parametrize(
    "amounts", [(10, 10, 10, 10), (-10, -20, -30, -20), (-1, -1, -1, 1)], ids=["unsigned", "running", "units"]
)
def test_a_column_that_is_not_each_bets_profit_is_refused(amounts):
    rows = [f"2,10,{result},{amount}" for result, amount in zip("LLLW", amounts, strict=True)]
    with pytest.raises(InputError, match="--profit"):
        profit("odds,stake,result,profit", *rows)
    assert profit("odds,stake,result,profit", *rows, profit="none") == -20


def test_results_and_stakes_can_come_from_the_profit():
    found = audit_bets(table("odds,profit", "3,40", "2,-10", "2,0", ",30"))
    assert (found.n, found.won, found.staked, found.profit) == (2, 1, 30, 30)


@pytest.mark.parametrize("name", ["Bid type", "side", "Back/Lay", "bet_type"])
def test_a_lay_risks_its_liability(name):
    found = audit_bets(
        table(f"{name},odds,stake,result", "LAY,3.0,20,won", "lay,7.0,5,lost", "Back,2.5,4,won")
    )
    assert (found.profit, found.staked) == pytest.approx((20 - 30 + 6, 40 + 30 + 4))
    assert found.groups["kind of bet"]["lay"].n == 2


def test_a_lay_is_judged_as_the_opposite_bet():
    lays = {"how": ["L"] * 30, "odds": [5] * 30, "result": ["won"] * 28 + ["lost"] * 2}
    backs = {"odds": [1.25] * 30, "stake": [4] * 30, "result": lays["result"]}
    assert audit_bets(lays, side="how").chance.pvalue == pytest.approx(audit_bets(backs).chance.pvalue)


def test_a_lay_may_give_its_liability_as_the_stake():
    assert profit("side,odds,liability,result", "lay,5,40,won", "lay,3,6,lost") == pytest.approx(4)


@pytest.mark.parametrize(
    ("name", "free", "own"),
    [("Free bet?", "Y", ""), ("bet type", "Bonus bet", "Single"), ("is_free", "1", "0")],
)
def test_free_bets_are_in_the_profit_and_out_of_the_judgement(name, free, own):
    found = audit_bets(
        table(f"odds,stake,result,{name}", f"6,5,won,{free}", f"3,5,lost,{free}", f"2,8,lost,{own}")
    )
    assert (found.n, found.profit, found.staked, found.yield_.value) == (3, 17, 8, -1)
    assert vars(found.free_bets) == {"n": 2, "face_value": 10, "profit": 25}
    assert "With your own money you lost 8." in found.text


def test_a_record_of_free_bets_has_a_profit_and_no_verdict():
    found = audit_bets(table("odds,stake,result,profit", "3,0,won,20"))
    assert (found.profit, found.chance.significant, found.course) == (20, False, None)
    assert "cannot be told" in found.to_html()


EACH_WAY = (
    "odds,stake,result,E/W,terms",
    "9,10,won,yes,1/4",
    "11,10,placed,yes,1/5 1-4",
    "6,10,lost,yes,",
    "2,10,won,no,",
)


def test_each_way_bets_pay_in_two_parts():
    by_hand = (40 + 10) + (-5 + 10) - 10
    assert profit(*EACH_WAY, each_way="total") == pytest.approx(by_hand + 10)
    assert profit(*EACH_WAY, each_way="part") == pytest.approx(2 * by_hand + 10)
    with pytest.raises(InputError, match="two ways") as asked:
        profit(*EACH_WAY)
    assert [reading.options for reading in asked.value.readings] == [
        {"each_way": "total"},
        {"each_way": "part"},
    ]


def test_a_lost_each_way_bet_shows_how_its_stake_is_written():
    found = audit_bets(
        table("type,odds,stake,result,profit", "each way,9,5,placed,5", "each way,9,5,lost,-10")
    )
    assert (found.profit, found.staked) == (-5, 20)


def test_a_parlay_may_have_a_row_for_each_leg():
    legs = [
        "7,parlay,2,10,won",
        "7,parlay,1.5,10,won",
        "7,parlay,3,10,void",
        "8,parlay,2,5,won",
        "8,parlay,2,,lost",
    ]
    waiting = ["9,parlay,2,5,won", "9,parlay,4,5,open"]
    found = audit_bets(table("bet id,type,odds,stake,result", *legs, *waiting, "10,single,2,1,won"))
    assert (found.n, found.staked, found.profit) == pytest.approx((3, 16, 20 - 5 + 1))


def contracts(n=300, header="price", spell=str):
    rng = np.random.default_rng(0)
    cents = rng.integers(15, 85, n)
    won = rng.random(n) < cents / 100
    rows = {
        header: list(map(spell, cents.tolist())),
        "amount": [10] * n,
        "result": np.where(won, "won", "lost"),
    }
    return rows, float(np.sum(1000 / cents * won - 10))


@pytest.mark.parametrize(
    ("n", "header", "spell"),
    [
        (300, "price", str),
        (3, "price_cents", str),
        (3, "odds", "{}¢".format),
        (3, "Avg price", lambda c: c / 100),
    ],
)
def test_prices_of_contracts_are_not_taken_for_odds(n, header, spell):
    rows, truth = contracts(n, header, spell)
    assert audit_bets(rows).profit == pytest.approx(truth)


@pytest.mark.parametrize("rows", [contracts(header="odds")[0], table("price,result", "25,lost", "12,lost")])
def test_where_cents_and_odds_both_fit_it_asks(rows):
    with pytest.raises(InputError, match="decimal odds, or prices in cents"):
        audit_bets(rows)


def test_a_racing_price_stays_odds():
    assert (
        audit_bets({"price": [21, 34] * 100, "result": ["won"] * 8 + ["lost"] * 192}).profit == 4 * 55 - 200
    )


def test_a_bet_on_no_wins_where_the_market_ends_no():
    rows = table("side,price,contracts,result", "no,0.25,8,no", "yes,0.5,4,no", "No,0.8,10,Yes")
    assert audit_bets(rows).profit == pytest.approx(6 - 2 - 8)


def test_commission_is_on_each_markets_net_win():
    rows = (
        "A v B,Match odds,4,10,won",
        "A v B,Match odds,3,10,lost",
        "A v B,Total,2,10,lost",
        "C v D,Total,2,10,won",
    )
    assert profit("event,market,odds,stake,result", *rows, fee="10%") == pytest.approx(18 - 10 + 9)
    assert profit(
        "event,market,odds,stake,result,commission", *(f"{row},10%" for row in rows)
    ) == pytest.approx(17)
    assert profit(
        "x,market,odds,stake,result", *rows[2:], "E v F,Total,2,9,lost", fee="10%"
    ) == pytest.approx(-10)


def test_commission_is_never_charged_twice():
    assert profit("odds,stake,result,profit", "3,10,won,19", "2,10,lost,-10", fee="5%") == 9
    assert profit("odds,stake,result,profit", "3,10,won,20", "2,10,lost,-10", fee="5%") == 9
    assert profit("odds,stake,result,profit,commission", "3,10,won,19,1", "2,10,lost,-10,0") == 9
    assert profit("odds,stake,result,commission", "3,10,won,1", "2,10,lost,0") == 9


@pytest.mark.parametrize(("last", "n"), [("Total,1.8,10,won", 3), ("Totals,1.8,10,1", 3), ("Total,,20,", 2)])
def test_a_bet_on_a_total_is_no_row_of_totals(tmp_path, last, n):
    (tmp_path / "a.csv").write_text(
        f"market,odds,stake,result\nSpread,2,10,won\nMoneyline,3,10,lost\n{last}\n"
    )
    assert audit_bets(tmp_path / "a.csv").n == n


def write(folder, header, **files):
    for name, rows in files.items():
        (folder / f"{name}.csv").write_text("\n".join([header, *rows]) + "\n", encoding="utf-8")
    return folder


def test_overlapping_exports_count_each_bet_once(tmp_path):
    first, second = (
        ["1,2.0,10,won", "2,3.0,10,lost", "3,2.5,10,open"],
        ["2,3.00,10,lost", "3,2.50,10,won", "4,2,10,won"],
    )
    found = audit_bets(write(tmp_path, "Bet ID,odds,stake,result", a=first, b=second))
    assert (found.n, found.profit, found.input.dropped["the same bet again"]) == (4, 25, 1)


def test_without_ids_the_rows_are_compared_and_equal_fills_stay(tmp_path):
    rows = [f"2025-03-{day:02},Team {day},2,10,won" for day in (1, 2, 3, 3, 4, 5, 6)]
    assert audit_bets(write(tmp_path, "date,pick,odds,stake,result", a=rows[:5], b=rows[1:])).n == 7


@pytest.mark.parametrize("header", ["id", "date"])
def test_files_that_are_only_alike_do_not_overlap(tmp_path, header):
    rng = np.random.default_rng(0)
    labels = range(60) if header == "id" else np.datetime64("2025-01-01") + np.arange(60).astype("m8[D]")
    files = {name: [f"{label},2,10,{rng.choice(['won', 'lost'])}" for label in labels] for name in "ab"}
    assert audit_bets(write(tmp_path, f"{header},odds,stake,result", **files)).n == 120


def test_a_size_beside_a_price_may_be_money_or_contracts():
    rows = ("price,size,result", "0.25,8,won", "0.5,4,lost")
    with pytest.raises(InputError, match="or a number of contracts") as asked:
        profit(*rows)
    assert [profit(*rows, **reading.options) for reading in asked.value.readings] == [24 - 4, 6 - 2]


def test_no_is_bought_at_one_less_the_price_of_yes():
    found = audit_bets(table("side,yes_price,shares,result,close", "no,0.75,8,no,0.7"), closing_margin=0)
    assert (found.profit, found.closing_line.value.value) == pytest.approx((6, 0.2))


@pytest.mark.parametrize(
    ("cells", "made"), [("30 0", 20 - 10), ("18 -10", 8), ("20 0", 10), ("200% -100%", 10)]
)
def test_a_return_is_read_by_what_it_holds(cells, made):
    won, lost = cells.split()
    assert profit("odds,stake,result,return", f"3,10,won,{won}", f"2,10,lost,{lost}") == made


@pytest.mark.parametrize("rate", ["5", "0.05"])
def test_commission_that_stands_by_every_bet_is_a_rate(rate):
    assert profit("odds,stake,result,Comm", f"3,10,won,{rate}", f"2,10,lost,{rate}") == 9


def test_the_close_of_one_leg_is_not_that_of_its_parlay():
    rows = table("parlay id,odds,stake,result,closing", "1,2,10,won,2", "1,3,10,won,3", "2,2.2,10,won,2")
    assert audit_bets(rows, closing_margin=0).closing_line.value.value == pytest.approx(0.1)
