"""Tables as bettors keep them. Each profit is worked out by hand."""

import pytest

from oddsaudit import InputError, audit_bets


@pytest.fixture
def read(tmp_path):
    def read(*texts, **options):
        paths = [tmp_path / f"{index}.csv" for index in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text.replace(";", "\n"), encoding="utf-8")
        return audit_bets(paths, **options)

    return read


@pytest.mark.parametrize(
    "name", ["Win/Loss", "+/-", "Units Won", "Gain/Loss", "Net Units", "pnl_usd", "P/L pts", "Actual Profit"]
)
def test_the_settled_profit_wins_under_any_name(read, name):
    assert read(f"Odds,Stake,Result,{name};2.5,10,W,12;2,11,L,-11").profit == 1


@pytest.mark.parametrize("name", ["Profit at BSP", "Level stakes profit", "Closing P/L"])
def test_the_profit_of_other_bets_is_passed_over(read, name):
    assert read(f"Odds,Stake,Result,{name};2.5,10,W,12;2,11,L,-11").profit == 4


@pytest.mark.parametrize(
    ("text", "profit", "staked"),
    [
        ("Odds,Risk,Win/Loss;+150,10,12;-110,11,-11", 1, 21),
        ("Odds,Stake GBP,Result;2.5,10,W;2,11,L", 4, 21),
        ("Odds,Stake Size,Result,Profit;2.5,10u,W,+12u;2,11u,L,-11u", 1, 21),
        ("Odds,Stake,Result,Profit,Profit after commission;2.5,10,W,15,12;2,11,L,-11,-11", 1, 21),
        ("Odds,Stake,Result,Winnings;2.5,10,W,22;2,11,L,0", 1, 21),
        ("Odds,Stake,Result,Winnings;2.5,10,W,14.25;2,11,L,0", 3.25, 21),
        ("Bet Type,Odds,Stake,Result;Exchange Lay,3,10,Won;Lay - Win,4,10,Lost;Player prop,2,5,Won", -15, 55),
        ("Odds,Stake,Liability,Result;3,10,20,Won;4,10,30,Lost;3,5,5,Won", -10, 55),
        ("Odds,Stake,Result,Type;4,10,Lost,Risk-free bet;2,5,Won,Single", -5, 15),
        ("Odds,Stake,Result,Free bet amount;3,0,Won,10;3,,Lost,10;2,5,Lost,0", 15, 5),
        ("Slip ID,Pick,Odds,Stake,Result;1,A,2,10,won;1,B,3,,won;2,C,2,10,won;2,D,3,,lost", 40, 20),
    ],
)
def test_profit_and_stakes(read, text, profit, staked):
    found = read(text)
    assert (found.profit, found.staked) == pytest.approx((profit, staked))


@pytest.mark.parametrize(
    ("text", "profits"),
    [
        ("Selection,Odds,Stake,Result;Lay the draw,4,10,Lost;Reds,2,5,Won", [-25, -5]),
        ("Bet ID,Pick,Odds,Stake,Result;1,A,2,10,won;1,B,3,10,won", [30]),
        ("Odds,Stake,Result,Bonus;3,10,Lost,5;2,5,Won,0", []),
    ],
)
def test_a_table_that_reads_two_ways_asks(read, text, profits):
    with pytest.raises(InputError) as refusal:
        read(text)
    assert [read(text, **each.options).profit for each in refusal.value.readings] == profits


def test_many_fills_on_one_pick_are_one_piece_of_evidence(read):
    singles = [f"Horse {at},2,10,{'won' if at % 2 else 'lost'}" for at in range(40)]
    found = read(";".join(["Selection,Odds,Stake,Result", *singles, *["Reds,2,10,won"] * 30]))
    assert (found.clusters, found.profit, found.chance.significant) == (41, 300, False)


def test_fills_are_found_by_the_two_teams_together(read):
    games = [(home, away) for home in range(6) for away in range(6) if home != away]
    rows = [f"T{home},T{away},2,{'won' if (home + away) % 2 else 'lost'}" for home, away in games]
    assert read(";".join(["Home,Away,Odds,Result", *rows * 4])).clusters == 30


def test_fills_in_a_row_are_found_at_prices_that_drift(read):
    rows = [
        f"{2 + at % 2 + fill / 100},{'won' if at % 3 else 'lost'}" for at in range(30) for fill in range(5)
    ]
    assert read(";".join(["Odds,Result", *rows])).clusters == 30


def test_an_overlap_that_a_spreadsheet_saved_again_counts_once(read):
    header = "Date,Pick,Odds,Stake,Result;"
    found = read(
        header + "2024-01-01,A,2,10,won;2024-01-22,B,2,10,won",
        header + "22/01/2024,B,2.00,£10.00,W;23/01/2024,C,2,10,L",
    )
    assert (found.n, found.profit) == (3, 10)


def test_commission_is_not_netted_with_next_seasons_match(read):
    text = "date,event,odds,stake,result;2024-01-01,A v B,3,10,won;{},A v B,2,10,lost"
    assert [read(text.format(day), fee="5%").profit for day in ("2024-01-02", "2025-01-02")] == [9.5, 9]


@pytest.mark.parametrize("lines", ["point,closing_point", "Line,Close", "Spread,Final Spread"])
def test_closing_odds_on_a_line_that_moved_give_no_value(read, lines):
    found = read(f"Team,{lines},Odds,Closing Odds,Closing Other,Result;Reds,-3,-6,-110,-110,-110,W")
    assert (found.closing_line, found.closing_points.mean.value) == (None, 3)
