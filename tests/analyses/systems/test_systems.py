import json
import shlex
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import oddsaudit as oa
from oddsaudit import simulate
from oddsaudit.cli.main import main
from oddsaudit.simulate.edges import fair_odds


def table(n=6000, draws=0.0, seed=0, **columns):
    markets = fair_odds(n, leagues=3, draws=draws, rng=seed)
    odds = (1 / markets.sources[0].quoted).reshape(-1, 3).round(2)
    return pd.DataFrame(
        {"date": markets.time, "Div": np.array(["North & South", "b,c", "d"])[markets.groups["league"].codes]}
        | dict(zip("HDA", odds.T, strict=True))
        | {"result": np.array(list("HDA"))[markets.winner], **columns}
    )


def read(frame, **options):
    return oa.read(frame, odds={"book": "H,D,A"}, outcome="result", **options)


def test_a_planted_edge_is_named_in_the_users_words_and_holds_up_later():
    frame = table(draws=0.4)
    found = oa.systems(read(frame, by="Div"))
    best, own = found.systems[0], frame[frame.Div == "North & South"]
    assert (found.verdict.edge, best.rule) == (True, "side is D (draw), Div is North & South")
    assert (best.bets, best.profit) == (len(own), pytest.approx((own.D * (own.result == "D") - 1).sum()))
    later = own[own.date >= found.holdout.from_]
    assert best.holdout.same_rule
    assert best.holdout.profit == pytest.approx((later.D * (later.result == "D") - 1).sum())
    assert 0.25 < best.expected_yield < best.yield_.value
    assert found.luck.as_good == 0
    assert found.arbitrage_events == 0  # half of the books sum to just under 1, by rounding alone


def test_on_fair_odds_the_best_rule_looks_good_and_is_called_luck():
    found = oa.systems(fair_odds(8000))
    best = found.systems[0]
    assert found.tried > 2000
    assert best.pvalue < 0.01 < 0.05 < best.adjusted_pvalue
    assert found.verdict.edge is False
    assert abs(best.expected_yield) < best.yield_.value / 5


def test_the_holdouts_picks_do_not_depend_on_the_later_results():
    markets = fair_odds(3000)
    first = oa.systems(markets)
    later = markets.time >= np.datetime64(first.holdout.from_)
    second = oa.systems(replace(markets, winner=np.where(later, 1, markets.winner)))
    assert [each.holdout.rule for each in first.systems if each.holdout][:3] == [
        each.holdout.rule for each in second.systems if each.holdout
    ][:3]
    assert first.systems[0].rule != second.systems[0].rule


def test_a_column_of_numbers_is_searched_by_range_however_many_values_it_has():
    rng = np.random.default_rng(1)
    frame = table(12_000, rating=rng.uniform(1000, 2000, 12_000))
    frame.loc[(frame.rating >= 1750) & (rng.random(12_000) < 0.3), "result"] = "A"
    side, *_, rating = oa.systems(read(frame, by="rating")).systems[0].conditions
    assert (side, float(rating.removeprefix("rating>="))) == ("side=A", pytest.approx(1750, abs=20))


def test_every_printed_command_gives_its_rules_bets_and_profit(tmp_path, capsys):
    path = tmp_path / "matches.csv"
    table(3000, wind=np.random.default_rng(2).gamma(2, 5, 3000).round(2)).to_csv(path, index=False)
    found = oa.systems(read(path, by=["Div", "wind"]), fee="1%")
    for system in found.systems:
        words = shlex.split(system.command.replace("NEW_DATA", str(path)))
        with pytest.raises(SystemExit, match="0"):
            main([*words[1:], "--json", "-"])
        again = json.loads(capsys.readouterr().out)
        assert (again["tried"], again["systems"][0]["bets"]) == (1, system.bets)
        assert again["systems"][0]["profit"] == pytest.approx(system.profit)


def test_an_own_rule_is_multiplied_by_the_tries():
    frame = table(draws=0.15)
    markets = read(frame, by="Div")
    rule = ["side=draw", "div=north & south", "odds<=4", "month!=1,Feb"]
    alone, among = (oa.systems(markets, rule=rule, tried=tried).systems[0] for tried in (1, 7))
    own = frame[(frame.Div == "North & South") & (frame.D <= 4) & (frame.date.dt.month > 2)]
    assert alone.bets == len(own)
    assert among.adjusted_pvalue == pytest.approx(7 * alone.pvalue)


def test_the_move_is_known_only_at_the_later_price():
    markets = simulate.open_and_close(2000)
    assert "move" in oa.systems(markets).features
    assert "move" not in oa.systems(markets, at="open").features


def test_copies_of_a_match_are_no_further_evidence():
    markets, rows = fair_odds(1500), np.repeat(np.arange(1500), 8)
    copied = replace(markets.take(rows), time=None)
    assert oa.systems(copied).verdict.edge
    assert oa.systems(replace(copied, cluster=rows)).verdict.edge is False


@pytest.mark.parametrize("n", [1, 15])
def test_too_few_events_get_no_verdict_and_still_a_page(n):
    found = oa.systems(fair_odds(n))
    assert (found.verdict.edge, "too few" in str(found)) == (None, True)
    assert "No verdict" in found.to_html()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rule": "colour=red"}, "may use side, odds"),
        ({"rule": "league=L99"}, "No bet has"),
        ({"rule": "league>3"}, "holds names"),
        ({"rule": "odds>long"}, "with a number"),
        ({"rule": "draws"}, "--rule cannot be"),
        ({"tried": 5}, "rule of your own"),
        ({"at": "od"}, "no source"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(oa.InputError, match=message):
        oa.systems(fair_odds(100), **options)


def test_a_last_trade_must_pay_beyond_the_spread():
    """Trades at 3% on true chances of 5% were at the bid, where nobody could buy."""
    markets = simulate.contracts(np.full(20_000, 0.05))
    price = np.tile([0.03, 0.97], 20_000)
    traded = replace(markets, sources=(replace(markets.sources[0], p=price, quoted=price),))
    found = oa.systems(traded, rule="price<5%")
    assert (found.systems[0].yield_.low > 0.4, found.verdict.edge) == (True, False)
