import html
import json
import re
import shlex
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import oddsaudit as oa
from oddsaudit import simulate
from oddsaudit.cli.main import main
from oddsaudit.simulate.edges import soft_bookmakers


@pytest.fixture(scope="module")
def markets():
    return soft_bookmakers(3000)


def looped(markets, names, edge, commission=0.0, low=1, high=np.inf):
    """The profits of the bets outside arbitrage, and of those inside it."""
    quoted = np.max([1 / markets.source(name).quoted for name in names], axis=0).reshape(-1, 3)
    beliefs, plain, apart = markets.source("sharp").p.reshape(-1, 3), [], []
    for belief, odds, winner in zip(beliefs, quoted, markets.winner, strict=True):
        net = 1 + (odds - 1) * (1 - commission)
        for side in range(3):
            if belief[side] * net[side] - 1 > edge and low <= odds[side] <= high:
                (apart if (1 / net).sum() < 1 else plain).append(net[side] * (side == winner) - 1)
    return np.array(plain), np.array(apart)


def test_flat_stakes_are_those_of_a_plain_loop(markets):
    found = oa.backtest(markets, belief="sharp", at="soft1", min_edge="2%", fee="3%", min_odds=2, max_odds=6)
    (played,), (profits, _) = found.strategies, looped(markets, ["soft1"], 0.02, 0.03, 2, 6)
    assert (played.bets, played.profit) == (len(profits), pytest.approx(profits.sum()))
    assert played.progress.profit[-1] == pytest.approx(played.profit)
    for rows in played.groups.values():
        assert sum(row.profit for row in rows) == pytest.approx(played.profit)


def test_the_best_price_shows_its_arbitrage_apart(markets):
    found = oa.backtest(markets, belief="sharp", best=True)
    profits, apart = looped(markets, ["soft1", "soft2", "soft3"], 0)
    (played,), (arbitrage,) = found.strategies, found.arbitrage
    assert (played.bets, played.profit) == (len(profits), pytest.approx(profits.sum()))
    assert (arbitrage.bets, arbitrage.profit) == (len(apart), pytest.approx(apart.sum()))
    assert [row.name for row in played.groups["bookmaker"]] == ["soft1", "soft2", "soft3"]


def test_the_audit_stakes_nothing_on_arbitrage_and_says_so(markets):
    sharp, soft, *_ = markets.sources
    generous = replace(soft, name="generous", p=sharp.p, quoted=sharp.p * 0.95)
    audit = oa.audit(replace(markets, sources=(sharp, generous)), n_resamples=100)
    row = next(row for row in audit.backtests if row.odds == "generous")
    assert (row.strategy, row.arbitrage.events) == (None, 3000)
    assert "arbitrage" in row.text


def test_every_bookmaker_and_edge_counts_as_a_try(markets):
    found = oa.backtest(markets, belief="sharp", min_edge=[0, "2%", "0.02"])
    assert (found.tried, len(found.strategies)) == (6, 6)
    worst = found.strategies[-1]
    assert worst.adjusted_pvalue >= min(6 * worst.pvalue, 1) > worst.pvalue
    assert oa.backtest(markets, belief="sharp", at="soft1", tried=10**12).verdict.edge is False


def test_the_largest_fall_and_a_faded_edge():
    won = np.r_[np.ones(30), np.zeros(30)].astype(int)
    dates = np.datetime64("2024-01-01") + np.arange(60).astype("timedelta64[D]")
    columns = {"date": dates, "yes": np.full(60, 2.0), "no": np.full(60, 1.8), "mine": np.full(60, 0.6)}
    columns |= {"other": np.full(60, 0.4), "result": np.where(won, "yes", "no")}
    read = oa.read(
        columns,
        odds="yes,no",
        prob="mine,other",
        model="mine",
        outcome="result",
        labels="yes,no",
        trust=True,
        cluster="none",
    )
    (played,) = oa.backtest(read).strategies
    assert (played.profit, played.largest_fall, played.expected_yield) == pytest.approx((0, 30, 0.2))
    assert played.fading.change.high < 0 and played.fading.adjusted_pvalue < 0.001
    assert played.kelly.final_bankroll == pytest.approx((1.05 * 0.95) ** 30)


def test_a_later_price_is_refused_as_a_belief():
    with pytest.raises(oa.InputError, match="hindsight"):
        oa.backtest(simulate.open_and_close(200), belief="close", at="open")


def test_a_model_gets_its_closing_line_value_in_the_audit_and_the_backtest():
    prices = simulate.open_and_close(1500)
    early, close = prices.sources
    markets = replace(
        prices, sources=(early, close, replace(close, name="seer", role="model", close_of=None))
    )
    liked = close.p > early.quoted
    expected = np.mean(close.p[liked] / early.quoted[liked] - 1)
    row = next(
        row
        for row in oa.audit(markets, n_resamples=100).backtests
        if (row.beliefs, row.odds) == ("seer", "open")
    )
    for line in (row.closing_line, oa.backtest(markets, at="open").strategies[0].closing_line):
        assert (line.value.value, line.significant) == (pytest.approx(expected), True)


@pytest.mark.parametrize("fee", [[], ["--fee", "2%"]])
def test_saved_bets_read_back_to_the_same_profit(markets, tmp_path, capsys, fee):
    odds = {
        f"{source.name}{side}": (1 / source.quoted[at::3]).round(2)
        for source in markets.sources[:2]
        for at, side in enumerate("HDA")
    }
    pd.DataFrame({"date": markets.time, **odds, "result": np.array(list("HDA"))[markets.winner]}).to_csv(
        tmp_path / "odds.csv", index=False
    )
    reading = [
        "--odds",
        "sharp=sharpH,sharpD,sharpA",
        "--odds",
        "soft=soft1H,soft1D,soft1A",
        "--outcome",
        "result",
    ]
    outputs = ["--bets", tmp_path / "bets.csv", "--html", tmp_path / "page.html", "--json", "-"]
    with pytest.raises(SystemExit, match="0"):
        main(
            list(map(str, ["backtest", tmp_path / "odds.csv", *reading, "--belief", "sharp", *fee, *outputs]))
        )
    (played,) = json.loads(capsys.readouterr().out)["strategies"]
    record = oa.audit_bets(tmp_path / "bets.csv")
    assert (record.n, record.profit) == (played["bets"], pytest.approx(played["profit"]))
    assert "available at any size" in (tmp_path / "page.html").read_text()


def test_no_bet_gets_no_verdict(markets):
    found = oa.backtest(markets, belief="sharp", min_edge="500%")
    assert (found.verdict.edge, found.strategies[0].bets) == (None, 0)
    assert "nothing was worth a bet" in str(found) and found.to_html() and found.to_json()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_edge": 2}, "such as 2%"),
        ({"min_edge": "-1%"}, "0 or more"),
        ({"at": "sharp"}, "is the belief"),
        ({"at": "soft9"}, "no source"),
        ({"belief": None}, "--belief"),
        ({"min_odds": 3, "max_odds": 2}, "max_odds"),
    ],
)
def test_bad_options_are_refused(markets, options, message):
    with pytest.raises(oa.InputError, match=message):
        oa.backtest(markets, **{"belief": "sharp"} | options)


def test_the_league_table_compares_on_shared_events_only(markets):
    sharp, soft, *_ = markets.sources
    easy = np.repeat(sharp.p.reshape(-1, 3).max(axis=1) > 0.55, 3)
    choosy = replace(soft, p=np.where(easy, soft.p, np.nan), quoted=np.where(easy, soft.quoted, np.nan))
    audit = oa.audit(replace(markets, sources=(sharp, choosy)), n_resamples=100)
    assert audit.sources["soft1"].scores["rps"].value < audit.sources["sharp"].scores["rps"].value - 0.01
    row = next(row for row in audit.league_table if row.source == "soft1")
    shared = [source.p[easy].reshape(-1, 3) for source in (soft, sharp)]
    own, theirs = (oa.rps(p, markets.winner[easy[::3]]) for p in shared)
    assert row.accuracy.gap.value == pytest.approx(own - theirs)
    assert f"{own - theirs:+.4f}" in str(audit)
    assert row.longshots.margin > row.favourites.margin
    assert row.beaten.belief == "sharp"


def test_the_pages_command_has_no_empty_word(tmp_path):
    path = tmp_path / "bets.csv"
    path.write_text("odds,model,result\n" + "2.5,0.5,1\n2.4,0.6,0\n3,0.2,0\n")
    oa.backtest(oa.read(path, odds="odds", prob="model"), at="odds").save(tmp_path / "page.html")
    command = re.search("oddsaudit backtest [^<]*--prob[^<]*", (tmp_path / "page.html").read_text())[0]
    assert all(shlex.split(html.unescape(command)))


@pytest.mark.parametrize(
    ("names", "rows"), [(("early", "close"), 0), (("a_open", "a_close"), 0), (("a_open", "b_close"), 2)]
)
def test_two_times_of_one_bookmaker_make_no_league(markets, names, rows):
    sources = tuple(replace(source, name=name) for source, name in zip(markets.sources, names, strict=False))
    assert len(oa.audit(replace(markets, sources=sources), n_resamples=100).league_table) == rows
