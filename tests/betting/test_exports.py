"""Each known export, with invented rows in its layout."""

# ruff: noqa: E501 - a row is one line

import pytest

from oddsaudit import audit_bets
from oddsaudit.errors import InputError
from oddsaudit.inputs.tables import collector

PIKKIT = """\
bet_id,sportsbook,type,status,odds,closing_line,ev,amount,profit,time_placed,time_settled,time_placed_iso,\
time_settled_iso,bet_info,tags,sports,leagues
a1,North,straight,SETTLED_WIN,2.50,2.40,0.0417,10,15.00,,,2025-03-02T20:00:00.000Z,2025-03-03T03:00:00.000Z,\
"Over 9.5 Points, Assists Reds at Port Blues",,Basketball,NBA
a2,South,straight,SETTLED_LOSS,1.90,,,20,-20.00,,,2025-03-02T19:00:00.000Z,2025-03-02T23:30:00.000Z,Reds @ PRT Blues,,\
Basketball,NBA
a3,South,parlay,SETTLED_LOSS,6.00,,,5,0.00,,,2025-03-02T18:00:00.000Z,2025-03-03T03:00:00.000Z,Reds @ Blues | Owls @ Elks,,\
Basketball,NBA
a4,North,straight,SETTLED_CASH_OUT,1.20,2.0,,10,2.00,,,2025-03-02T17:00:00.000Z,2025-03-02T22:00:00.000Z,Owls @ Elks,,Hockey,NHL
a5,North,straight,SETTLED_WIN,0.90,,,10,9.00,,,2025-03-01T17:00:00.000Z,2025-03-01T22:00:00.000Z,Cats @ Dogs,,Hockey,NHL
a6,North,round_robin_2,SETTLED_PUSH,,,,10,0.00,,,2025-03-01T16:00:00.000Z,2025-03-01T22:00:00.000Z,Ants @ Bees,,Hockey,NHL
a7,North,straight,PLACED,2.00,,,10,0.00,,,2025-03-04T17:00:00.000Z,,Bees @ Ants,,Hockey,NHL
"""
BETFAIR = """\
\ufeffPlaced,Settled,Description,Type,Odds,Stake (£),Liability (£),Profit/Loss,Status
03-Feb-26 19:10:05,03-Feb-26 21:40:11,Reds v Blues Reds-Match Odds | Betfair Bet ID 1:11,Lay,3.50,10.00, 25.00 , -25.00 ,Lost
03-Feb-26 19:20:05,03-Feb-26 21:40:11,Reds v Blues The Draw-Match Odds | Betfair Bet ID 1:12,Lay,1.10,"1,025.00", 102.50 ,\
" 1,025.00 ",Won
03-Feb-26 19:30:05,03-Feb-26 21:40:11,Reds v Blues Over 2.5 Goals-Over/Under 2.5 Goals | Betfair Bet ID 1:13,Back,2.00,50.00,\
 -- , -50.00 ,Lost
04-Feb-26 12:00:00,04-Feb-26 15:00:00,Owls v Elks Owls-Match Odds | Betfair Bet ID 1:14,Back,2.00,100.00, -- , 100.00 ,Won
"""
IN_PORTUGUESE = {
    "Placed,Settled,Description,Type,Odds,Stake (£),Liability (£),Profit/Loss": (
        "Realizada,Resolvida,Descrição,Tipo,Cotações,Valor Apostado (R$),Risco (R$),Lucro/Perda"
    ),
    "Betfair Bet ID": "ID Aposta Betfair",
    "Feb": "fev",
    " v ": " x ",
    "Lay": "Contra",
    "Back": "A favor",
    "Won": "Ganhas",
    "Lost": "Perdidas",
}
ACTION = """\
League,Start Time,Game,Pick Desc,Type,Period,Odds,Odds/Spread/Total,Result,Units Wagered,Units Net,Money Wagered,Money Net,Tag
nfl,2025-09-07T17:00:00.000Z,RED @ BLU,RED +150,ml_away,game,150,150,win,1,1.5,20,30,
nfl,2025-09-07T17:00:00.000Z,RED @ BLU,Smith, Jr. o4.5 -110,over,game,-110,4.5,loss,1.1,-1.1,22,-22,props,late
nba,2025-10-07T17:00:00.000Z,OWL @ ELK,OWL to win it all,future,game,N/A,,loss,0.5,-0.5,10,-10,
nba,2025-10-08T17:00:00.000Z,ANT @ BEE,ANT +3 -110,spread_away,game,-110,3,push,1,0,20,0
nba,2025-10-09T17:00:00.000Z,CAT @ DOG,CAT +100,ml_away,game,100,100,pending,1,0,20,0,
"""
KALSHI = """\
type,quantity,market_ticker,side,entry_price_cents,exit_price_cents,open_fees_cents,close_fees_cents,\
realized_pnl_without_fees_cents,realized_pnl_with_fees_cents,close_timestamp,open_timestamp
trade,10,KXRAIN-26MAR01-B-1.5,no,40,100,17,0,600,583,2026-03-02T08:00:00-05:00,2026-03-01T09:00:00-05:00
trade,10,KXRAIN-26MAR01-B-1.5,no,40,100,17,0,600,583,2026-03-02T08:00:00-05:00,2026-03-01T09:00:00-05:00
trade,5,KXRAIN-26MAR01-T4,yes,20,30,0,8,50,42,2026-03-01T12:00:00-05:00,2026-03-01T10:00:00-05:00
trade,0,KXRAIN-26MAR02-T4,yes,50,0,0,0,-25,-25,2026-03-03T08:00:00-05:00,2026-03-02T10:00:00-05:00
credit,0,,,0,0,0,0,300,300,2026-03-04T08:00:00-05:00,2026-03-04T08:00:00-05:00
"""
POLYMARKET = """\
marketName,action,usdcAmount,tokenAmount,tokenName,timestamp,hash
"Rain, or not?",Redeem,50,50,,1770000900,0x9
Snow?,Sell,9,20,No,1770000800,0x8
,Maker Rebate,0.5,0.5,,1770000700,0x7
Hail?,Buy,7,10,Yes,1770000600,0x6
Fog?,Redeem,30,30,,1770000500,0x5
Snow?,Buy,6,20,No,1770000400,0x4
"Rain, or not?",Buy,10,25,Yes,1770000300,0x3
"Rain, or not?",Buy,10,25,Yes,1770000300,0x3
Deposited funds,Deposit,100,100,USDC,1770000100,0x1
"""


@pytest.fixture
def read(tmp_path):
    def read(*texts, **options):
        paths = [tmp_path / f"{index}.csv" for index in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text, encoding="utf-8")
        return audit_bets(paths, **options)

    return read


def test_pikkit(read):
    found = read(PIKKIT)
    assert (found.n, found.profit, found.staked, found.cashed_out) == (5, 6, 55, 1)
    assert found.clusters == 2  # the parlay joins two games
    assert found.input.dropped == {"no result": 1, "void": 1}
    assert {"sports", "sportsbook", "type"} <= set(found.groups)
    assert found.closing_line is None
    assert read(PIKKIT, closing_margin="4%").closing_line.value.value == pytest.approx(2.5 / 2.4 / 1.04 - 1)


@pytest.mark.parametrize("words", [{}, IN_PORTUGUESE], ids=["English", "Portuguese"])
def test_betfair_settled_bets(read, words):
    text = BETFAIR
    for english, other in words.items():
        text = text.replace(english, other)
    found = read(text)
    assert (found.n, found.clusters, found.profit, found.staked) == (4, 2, 1050, 277.5)
    assert str(found.course.curve.date[-1]) == "2026-02-04T12:00:00"
    assert "before commission" in " ".join(found.input.notes)
    assert read(text, fee="2%").profit == pytest.approx(0.98 * 1000 - 50 + 0.98 * 100)


def test_betfair_bet_history(read):
    text = (
        "Market,Selection,Bid type,Bet ID,Avg. odds matched,Stake (£),Profit/Loss (£)\n"
        "Oakfield 2m Hcap,Dobbin,LAY,1,6.0,1.00,(5.00)\nOakfield 2m Hcap,Dobbin,BACK,2,8.0,1.00,7.00\n"
    )
    found = read(text, fee="5%")
    assert (found.profit, found.staked, found.clusters) == pytest.approx((1.9, 6, 1))


def test_betfair_profit_and_loss_gives_a_profit_and_no_verdict(read):
    found = read(
        "Market,Start time,Settled date,Profit/Loss (£)\n"
        "Reds v Blues : Match Odds,03-Feb-26 19:45,03-Feb-26 21:40,12.50\n"
        "Owls v Elks : Match Odds,04-Feb-26 19:45,04-Feb-26 21:40,(20.00)\n"
    )
    assert found.summary[0].answer == "You lost 7.50 on 2 markets."
    assert found.to_dict()["chance"]["pvalue"] is None
    assert "download the settled bets" in found.to_html()


@pytest.mark.parametrize("start", ["", "data:text/csv;charset=utf-8,\n", "data:text/csv;charset=utf-8,"])
def test_action_network(read, start):
    found = read(start + ACTION)
    assert (found.n, found.clusters, found.profit, found.staked) == (3, 2, -2, 52)


def test_action_network_never_mixes_units_with_money(read):
    assert read(ACTION.replace(",20,30,", ",0,0,")).profit == pytest.approx(-0.1)


def test_kalshi(read):
    found = read(KALSHI)
    assert (found.n, found.clusters, found.cashed_out) == (4, 2, 1)
    assert (found.profit, found.staked) == pytest.approx((11.83, 4.17 * 2 + 1 + 0.25))
    assert "Credits of 3.00" in " ".join(found.input.notes)
    assert read(KALSHI, fee="kalshi").profit == found.profit


def test_kalshi_in_dollars(read):
    header = KALSHI.splitlines()[0].replace("_cents", "_dollars").replace("quantity", "quantity_fp")
    found = read(f"{header}\ntrade,2.50,KXA-1-B,yes,0.4000,1.0000,0.05,0,1.50,1.45,2026-03-02,2026-03-01\n")
    assert (found.profit, found.staked) == pytest.approx((1.45, 1.05))


def test_polymarket_gives_both_ends_where_shares_were_never_redeemed(read):
    found = read(POLYMARKET)
    assert (found.n, found.won, found.cashed_out, found.staked, found.profit) == (3, 1, 1, 33, 30 + 3 - 7)
    assert found.input.dropped["bought before the history starts"] == 1
    assert (found.undecided.n, found.undecided.most) == (1, 10)
    assert found.text.startswith("On 3 bets you won 26 at worst, and won 36 at best")
    assert read(POLYMARKET + "Hail?,Redeem,0,0,,1770001000,0xa\n").text.startswith("You won 26 on 3 bets.")


def test_polymarket_bets_that_may_be_open_are_not_called_a_loss_beyond_luck(read):
    buys = "".join(f"M{at}?,Buy,5,10,Yes,{1770000000 + at},0x{at}\n" for at in range(30))
    text = " ".join(str(read(POLYMARKET.splitlines(keepends=True)[0] + buys)).split())
    assert "you lost 150 at worst, and won 150 at best" in text
    assert "than luck explains" not in text
    assert "loses that much" not in text


def test_polymarket_shares_bought_after_a_redemption_are_another_market(read):
    found = read(POLYMARKET + '"Rain, or not?",Buy,4,8,No,1770009000,0xb\n')
    assert (found.n, found.won, found.profit, found.undecided.most) == (4, 1, 22, 18)


def test_action_network_row_that_lacks_a_cell(read):
    short = "nfl,2024-09-09T17:00:00.000Z,Parlay,parlay,game,264,,loss,1,-1,100,-100,\n"
    header = ACTION[ACTION.index("League") :].splitlines(keepends=True)[0]
    found = read(header + short)
    assert (found.profit, found.staked, found.mean_odds) == (-100, 100, 3.64)


def test_kalshi_activity_is_refused_by_name(read):
    with pytest.raises(InputError, match="gross payouts"):
        read(
            "Original_Date,Market_Ticker,Price_In_Cents,Result,Profit_In_Dollars\n2025-01-02,KX-A,40,yes,10\n"
        )


@pytest.mark.parametrize("text", [PIKKIT, BETFAIR, KALSHI, POLYMARKET], ids=lambda text: text[1:7])
def test_descriptions_held_as_bytes_give_the_same_result(read, monkeypatch, text):
    as_text = read(text).to_dict()
    monkeypatch.setattr(collector, "MANY", 0)
    assert read(text).to_dict() == as_text


@pytest.mark.parametrize("text", [PIKKIT, BETFAIR, ACTION, KALSHI, POLYMARKET], ids=lambda text: text[1:7])
def test_two_exports_that_overlap_give_the_whole(read, text):
    header, *rows = text.splitlines(keepends=True)
    whole, parts = read(text), read("".join([header, *rows[:3]]), "".join([header, *rows[1:]]))
    again = read("".join([header, *rows[:3]]), text)
    assert (again.n, again.profit) == pytest.approx((whole.n, whole.profit))
    if text is not KALSHI:  # there the cut falls between two equal lots
        assert (parts.n, parts.profit) == pytest.approx((whole.n, whole.profit))


def test_exports_of_two_kinds_are_refused(read):
    with pytest.raises(InputError, match=r"Pikkit.*Kalshi"):
        read(PIKKIT, KALSHI)
