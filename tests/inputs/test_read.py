"""Options, and the shapes of table that they describe."""

import numpy as np
import pandas as pd
import pytest

import oddsaudit as oa
from oddsaudit.markets import YES_NO
from oddsaudit.stats.prices.margins import METHODS

MATCH = {"H": [0.6], "D": [0.3], "A": [0.1], "res": ["H"]}
PLAIN = {"price": [0.6, 0.3], "result": [1, 0], "other": [0.5, 0.4]}
RACES = {
    "race": ["a", "b", "a", "b", "a", "c", "c", "d", "d"],
    "odds": [2, 1.9, 4, 1.9, 4, 2, 2, 2, 2],
    "won": [0, 0, 0, 1, 1, 1, 1, 0, 0],
}


def winners_chance(markets, source=0):
    return markets.sources[source].p[markets.fields.starts + markets.winner]


def test_plain_headers_need_no_options_and_are_reported():
    markets = oa.read(PLAIN)
    assert (markets.labels, markets.winner.tolist()) == (YES_NO, [0, 1])
    assert markets.provenance.notes == ("Took from the column names: --prob price --outcome result.",)


def test_other_headers_get_the_columns_and_a_command(saved, refusal):
    path = saved("day,mine,rain\n1,0.6,1\n2,0.3,0\n")
    assert "day, mine, rain" in str(refusal(path))
    assert [reading.options for reading in refusal(path).readings] == [{"prob": "mine", "outcome": "rain"}]


@pytest.mark.parametrize("extra", [{"probability": [0.1, 0.2]}, {"won": [0, 0]}, {"side": ["Yes", "No"]}])
def test_rival_headers_are_not_chosen_between(refusal, extra):
    assert "cannot tell" in str(refusal(PLAIN | extra))


def test_a_misspelt_name_gets_the_nearest(refusal):
    error = refusal(PLAIN, prob="prise")
    assert ("Did you mean 'price'" in str(error), error.option) == (True, "prob")


@pytest.mark.parametrize(
    "prob", ["m=H,D,A", ["m=H,D,A"], {"m": ["H", "D", "A"]}, {"m": "h, d, a"}], ids=lambda value: str(value)
)
def test_labels_follow_the_columns_not_the_alphabet(prob):
    markets = oa.read(MATCH, prob=prob, outcome="res")
    assert -np.log(winners_chance(markets)) == pytest.approx(0.511, abs=5e-4)
    assert (markets.sources[0].name, markets.ordered) == ("m", True)


@pytest.mark.parametrize(
    ("result", "labels", "chance"), [("draw", None, 0.3), ("2", None, 0.1), ("up", "down,flat,up", 0.1)]
)
def test_other_names_for_a_result(result, labels, chance):
    markets = oa.read(MATCH | {"res": [result]}, prob="H,D,A", outcome="res", labels=labels)
    assert winners_chance(markets) == pytest.approx(chance)


def test_results_by_position_only_where_that_is_clear(refusal):
    table = {"x": [0.6] * 2, "y": [0.3] * 2, "z": [0.1] * 2}
    assert oa.read(table | {"r": [0, 2]}, prob="x,y,z", outcome="r").winner.tolist() == [0, 2]
    assert "row 1 (counting from 0), column 'r': '3'" in str(
        refusal(table | {"r": [0, 3]}, prob="x,y,z", outcome="r")
    )
    assert refusal(table | {"r": [1, 2]}, prob="x,y,z", outcome="r").option == "labels"
    assert refusal({"a": [0.6] * 2, "b": [0.4] * 2, "r": [1, 0]}, prob="a,b", outcome="r").option == "labels"


def test_one_label_is_yes_against_the_rest():
    markets = oa.read({"p": [0.5] * 4, "r": ["H", "D", "A", ""]}, outcome="r", labels="H")
    assert markets.winner.tolist() == [0, 1, 1]


def test_names_with_commas_and_equals_signs():
    assert (
        len(oa.read({"p (x=1, y)": [0.6], "won, really": [1]}, prob="p (x=1, y)", outcome="won, really")) == 1
    )


def test_scores():
    table = {"h": [2.0] * 4, "d": [4.0] * 4, "a": [4.0] * 4, "hs": [2, 1, 0, None], "as": [1, 1, 1, None]}
    three = oa.read(table, odds="h,d,a", scores="hs,as")
    assert (three.winner.tolist(), three.ordered) == ([0, 1, 2], True)
    two = oa.read(table | {"a": [2.0] * 4}, odds="h,a", scores="hs,as")
    assert (two.winner.tolist(), two.provenance.dropped) == ([0, 1], {"no result": 1, "void": 1})


def test_rows_that_do_not_sum_to_one(refusal):
    assert "--unit percent" in str(refusal({"H": [60], "D": [30], "A": [10], "result": ["H"]}, prob="H,D,A"))
    heavy = MATCH | {"A": [0.3]}
    assert "row 0 (counting from 0): the probabilities in H, D, A sum to 1.2" in str(
        refusal(heavy, prob="H,D,A", outcome="res")
    )
    source = oa.read(heavy, prob="H,D,A", outcome="res", margin="proportional").sources[0]
    assert (source.margin, source.quoted.tolist()) == ("proportional", [0.6, 0.3, 0.3])
    rounded = oa.read(MATCH | {"A": [0.11]}, prob="H,D,A", outcome="res").sources[0]
    assert (rounded.margin, rounded.p.sum()) == (None, pytest.approx(1))


@pytest.mark.parametrize("method", METHODS)
def test_a_fair_book_is_exact(method):
    markets = oa.read({"H": [2], "D": [4], "A": [4], "result": ["H"]}, odds="H,D,A", margin=method)
    np.testing.assert_allclose(markets.sources[0].p, [0.5, 0.25, 0.25], atol=1e-10)


def test_odd_books_are_solved_or_counted():
    table = {
        "H": [3.2, 1.02, 5, 2, 2],
        "D": [3.6, 15, 5, 4, 4],
        "A": [3.4, 101, 5, 4, 3.9],
        "result": list("HHHDA"),
    }
    usual, additive = oa.read(table, odds="H,D,A"), oa.read(table, odds="H,D,A", margin="additive")
    np.testing.assert_allclose(usual.fields.sum(usual.sources[0].p), [1] * 4)
    assert usual.provenance.dropped == {"prices far from summing to 1": 1}
    assert additive.provenance.dropped["no answer under the margin method"] == 1


def test_one_side_of_a_book_sets_no_verdict():
    source = oa.read({"odds": [2.5, 1.5], "won": [1, 0]}).sources[0]
    assert source.quoted[0] == 0.4
    assert "margin cannot be removed" in source.no_verdict


def test_stages_follow_the_order_given_and_models_have_none():
    table = PLAIN | {"bookie": [2, 3], "cents": [55, 35]}
    markets = oa.read(
        table,
        prob=["price", "cents", "other"],
        odds="bookie",
        model="other",
        unit="cents=percent",
        order="price,cents,bookie",
    )
    assert [(s.name, s.role) for s in markets.sources][2] == ("other", "model")
    assert markets.source("price").stage < markets.source("cents").stage < markets.source("bookie").stage
    assert markets.source("cents").p[0] == 0.55
    turned = oa.read(table, odds="bookie", prob="price", order="bookie,price")
    assert turned.source("bookie").stage < turned.source("price").stage


def test_an_event_needs_only_one_source():
    markets = oa.read({"a": [0.6, None, None], "b": [None, 0.3, None], "y": [1, 0, 1]}, prob=["a", "b"])
    assert markets.covered(markets.source("b")).tolist() == [False, True]
    assert markets.provenance.dropped == {"no price": 1}


def test_events_of_any_size_in_any_order():
    markets = oa.read(RACES, event="race")
    assert (markets.labels, markets.fields.sizes.tolist()) == (None, [3, 2])
    np.testing.assert_allclose(winners_chance(markets), [0.25, 0.5])
    assert markets.provenance.dropped == {"event with no winner": 2, "event with several winners": 2}


def test_a_lone_contract_among_events_is_yes_and_no():
    markets = oa.read(
        {"e": ["a", "a", "b", ""], "price": [0.55, 0.55, 0.2, 0.9], "won": [1, 0, 0, 1]}, event="e"
    )
    assert markets.standalone.tolist() == [False, True, True]
    np.testing.assert_allclose(winners_chance(markets), [0.5, 0.8, 0.9])


def test_groups_and_years():
    days = ["2021-01-01", "2019-01-01", "2021-06-01", ""]
    table = {"price": [0.5] * 4, "result": [1, 0, 1, 0], "tier": ["t10", "t9", " T10", ""], "date": days}
    markets = oa.read(table, by="tier")
    tier, year = markets.groups["tier"], markets.groups["year"]
    assert (tier.names, tier.codes.tolist()) == (("t9", "t10", "(blank)"), [1, 0, 1, 2])
    assert year.names == ("2019", "2021", "(blank)")
    assert (markets.period, oa.read(table | {"date": ["2020-01-01"] * 4}).period) == (None, "year")


LONG = {
    "day": ["2024-01-01", "1 Jan 2024", "2024-01-02", "2024-01-02", "2024-01-01"],
    "q": ["a", "a", "a", "a", "b"],
    "who": ["poll", "market", "market", "poll", "market"],
    "p": [0.1, 0.2, 0.3, 0.4, 0.5],
    "y": [1, 1, 1, 1, 0],
}


def test_a_long_table():
    markets = oa.read(LONG, forecaster="who", on="day,q")
    np.testing.assert_array_equal(markets.source("poll").p[::2], [0.1, 0.4, np.nan])
    np.testing.assert_array_equal(markets.source("market").p[::2], [0.2, 0.3, 0.5])
    assert ({source.stage for source in markets.sources}, markets.cluster.tolist()) == ({0}, [0, 0, 1])
    assert not markets.provenance.dropped


def test_a_long_table_that_contradicts_itself(refusal):
    assert "another result" in str(refusal(LONG | {"y": [1, 0, 1, 1, 0]}, forecaster="who", on="day,q"))
    assert "5 no question" in str(refusal(LONG | {"q": [""] * 5}, forecaster="who", on="day,q"))


FIXTURES = {
    "date": ["2024-01-01", "2024-01-02", "2024-01-03"],
    "home": ["Spurs", "Leeds", "Man City"],
    "away": ["Leeds", "Hull", "Hull"],
    "price": [0.6, 0.5, 0.9],
    "result": [1, 0, 1],
}
MODEL = {
    "day": ["2024-01-02 15:00", "2024-01-01 20:00", "2024-01-04 12:00"],
    "h": ["LEEDS ", "Tottenham", "Man Citi"],
    "a": ["Hull", "Leeds", "Hull"],
    "mine": [0.45, 0.65, 0.85],
}
JOIN = {"on": "date=day,home=h,away=a", "prob": "mine"}


def test_a_join_never_guesses_and_says_what_it_missed():
    markets = oa.read(FIXTURES, join=pd.DataFrame(MODEL), **JOIN)
    np.testing.assert_array_equal(markets.source("mine").p[::2], [np.nan, 0.45, np.nan])
    assert [source.role for source in markets.sources] == ["market", "model"]
    missed = {name.value: name.nearest for name in markets.provenance.unmatched}
    assert missed == {"Spurs": ("Tottenham",), "Man City": ("Man Citi",)}
    assert any("Matched 1 of 3" in note for note in markets.provenance.notes)


@pytest.mark.parametrize("header", ["", "name,means\n"])
def test_aliases(saved, header):
    aliases = saved(header + "Spurs,Tottenham\n")
    markets = oa.read(FIXTURES, join=MODEL, aliases=aliases, **JOIN)
    np.testing.assert_array_equal(markets.source("mine").p[::2], [0.65, 0.45, np.nan])
    assert str(aliases) in markets.provenance.files


def test_joins_that_are_refused(refusal):
    assert "has the same a" in str(refusal(FIXTURES, join=MODEL, on="away=a", prob="mine"))
    assert "No row" in str(refusal(FIXTURES, join=MODEL, on="home=a,away=h,date=day", prob="mine"))
    assert refusal(FIXTURES, join=MODEL | {"price": [0.1] * 3}, on=JOIN["on"], prob="price").option == "model"


@pytest.mark.parametrize(
    ("options", "option"),
    [
        ({"outcome": "result", "scores": "price,other"}, "outcome"),
        ({"on": "price"}, "join"),
        ({"forecaster": "other"}, "on"),
        ({"aliases": {"a": "b"}}, "join"),
        ({"horizon": "1d"}, "horizon"),
        ({"source": "pinnacle"}, "source"),
        ({"bet": "over_under"}, "bet"),
        ({"odds_format": "american"}, "odds_format"),
        ({"unit": "nobody=percent"}, "unit"),
        ({"unit": "furlongs"}, "unit"),
        ({"model": "nobody"}, "model"),
        ({"margin": "shin"}, "margin"),
        ({"margin": "shim"}, "margin"),
        ({"ordered": True}, "ordered"),
        ({"labels": "a,b,c"}, "labels"),
        ({"prob": ["price", "price"]}, "prob"),
        ({"prob": ""}, "prob"),
        ({"by": "nothing"}, "by"),
        ({"time": "other"}, "time"),
        ({"date_order": "ydm"}, "date_order"),
    ],
)
def test_options_that_conflict_or_would_be_ignored(refusal, options, option):
    assert refusal(PLAIN, **options).option == option


def test_a_result_that_names_the_winning_team(refusal):
    table = {
        "home": ["A", "Elm", "Oak"],
        "away": ["Ash", "Yew", "Fir"],
        "home_odds": [2] * 3,
        "away_odds": [2] * 3,
    }
    markets = oa.read(table | {"winner": ["A", " yew", "Tie"]})
    assert (markets.winner.tolist(), markets.provenance.dropped) == ([0, 1], {"void": 1})
    assert "neither" in str(refusal(table | {"winner": ["A", "Yew", "Oaks"]}))


def test_a_runner_priced_at_nothing_leaves_its_event_in():
    p = oa.read({"e": [1] * 3, "price": [0, 0.55, 0.55], "won": [0, 1, 0]}, event="e").sources[0].p
    np.testing.assert_allclose(p, [0, 0.5, 0.5])


def test_the_result_is_not_a_price(refusal):
    assert refusal(PLAIN, prob="result", outcome="result").option == "outcome"
