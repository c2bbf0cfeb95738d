"""The Python side of the page, run natively."""

import inspect
import json

import numpy as np
import pytest

import oddsaudit as oa
from oddsaudit.inputs.history.market_table import ONLY_WITH_HISTORY
from oddsaudit.simulate.examples import KINDS
from oddsaudit.web import form
from oddsaudit.web.bridge import Bridge
from oddsaudit.web.fields import FIELDS
from oddsaudit.web.tasks import EXAMPLES, TASKS

TABLE = 'early,"late, %",mine,result\n' + "0.6,0.7,0.5,Yes\n0.3,0.2,0.4,No\n0.5,0.6,0.5,No\n"
FOOTBALL = KINDS["football"](seasons=1).csv("simulated-football.csv")


@pytest.fixture
def ask(tmp_path):
    bridge = Bridge(str(tmp_path / "uploads"), "")

    def ask(action, text=None, second=None, **arguments):
        if text is not None:
            bridge.forget()
            (bridge.folder / "table.csv").write_text(text)
        if second is not None:
            (bridge.folder / "model.csv").write_text(second)
        if action in TASKS:
            action, arguments["task"] = "run", action
        if action in ("preview", "run"):
            arguments = {"paths": ["table.csv"], "values": {}, **arguments}
        return json.loads(bridge.answer(json.dumps({"action": action, **arguments}), lambda *step: None))

    return ask


def results(reply):
    assert reply.get("error") is None
    return json.loads(reply["json"])


def source(column, kind="prob", name="", model=False):
    return {"name": name, "kind": kind, "columns": [column], "model": model}


@pytest.mark.parametrize("name", TASKS)
def test_the_form_reaches_every_option_that_a_browser_can_use(name):
    calls = [TASKS[name].run, *[oa.read] * bool(TASKS[name].read)]
    keywords = {name for call in calls for name in list(inspect.signature(call).parameters)[1:]}
    elsewhere = {"history", *ONLY_WITH_HISTORY, "prob", "odds", "rng"}
    assert keywords - elsewhere <= FIELDS[name].keys()


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_recognised_and_labelled_simulated(ask, name):
    example = ask("example", name=name)
    preview = ask("preview", example["text"])
    assert preview["task"] == example["task"]
    assert example["values"].items() <= preview["suggested"].items()
    reply = ask(example["task"], values=preview["suggested"] | {"n_resamples": "100"}, simulated=True)
    assert results(reply)["input"]["simulated"]
    assert "Simulated data" in reply["html"]


def test_a_backtest_and_a_search_equal_those_of_python(ask, tmp_path):
    values = ask("preview", FOOTBALL)["suggested"] | {
        "at": "bet365",
        "systems-at": "bet365",
        "min_edge": "1%",
    }
    markets = oa.read(tmp_path / "uploads/table.csv")
    reply, expected = (
        ask("backtest", values=values),
        oa.backtest(markets, belief="pinnacle", at="bet365", min_edge="1%"),
    )
    assert results(reply)["strategies"] == expected.to_dict()["strategies"]
    assert [file["text"] for file in reply["files"]] == [expected.to_bets()]
    assert (
        results(ask("systems", values=values))["systems"]
        == oa.systems(markets, at="bet365").to_dict()["systems"]
    )


def test_only_bookmakers_with_odds_for_the_bet_are_offered(ask):
    assert "bet365" in ask("preview", FOOTBALL)["sources"]
    assert ask("preview", values={"bet": "over_under"})["sources"] == ["pinnacle", "pinnacle_close"]


def test_a_suggestion_is_doubted_as_a_guess_is_and_a_reading_can_be_chosen(ask):
    rng = np.random.default_rng(0)
    price = rng.uniform(0.05, 0.95, 400).round(2)
    rows = zip(price, rng.random(400) < price, strict=True)
    text = "price,result\n" + "".join(f"{1 - p:.2f},{'Yes' if won else 'No'}\n" for p, won in rows)
    error = ask("audit", values=ask("preview", text)["suggested"])["error"]
    (reading,) = (each for each in error["readings"] if "for No" in each["label"])
    values = {key: value for key, value in reading["values"].items() if value is not None}
    assert results(ask("audit", values=values, confirmed=True))["verdict"]["inefficient"] is False


def test_the_header_row_can_be_chosen(ask):
    text = "made by,me,on,Monday,in,town\nprice,result\n0.6,Yes\n0.3,No\n"
    rows = dict(ask("preview", text)["choices"]["header_row"])
    assert rows["2"] == "row 2: price, result"
    assert ask("preview", values={"header_row": "2"})["suggested"]["outcome"] == "result"


@pytest.mark.parametrize("renamed", [1, 64])
def test_names_that_differ_are_matched_on_the_page(ask, renamed):
    rows = [line.split(",") for line in FOOTBALL.splitlines()[1:]]
    names = {name: f"{name} FC" for name in sorted({row[2] for row in rows})[:renamed]}
    lines = (f"{names.get(a, a)},{names.get(h, h)},{day},.4,.3,.3\n" for _, day, h, a, *_ in rows)
    preview = ask(
        "preview",
        FOOTBALL,
        "away,home,day,p_home,p_draw,p_away\n" + "".join(lines),
        values={"join": "model.csv"},
    )
    assert preview["on"] == "Date=day,HomeTeam=home,AwayTeam=away"
    values = {"join": "model.csv", "on": preview["on"], "n_resamples": "100"}
    reply = ask("audit", values=values)
    assert {each["value"]: each["nearest"][0] for each in reply["matches"]["names"]} == names
    assert reply["matches"]["spare"] == sorted(names.values())
    assert "--aliases" not in json.dumps(reply.get("error")) + reply.get("json", "")
    reply = ask("audit", values=values, picked=names)
    assert results(reply)["input"]["joined"]["matched"] == len(rows)
    assert "--aliases oddsaudit-aliases.csv" in reply["html"]


@pytest.mark.parametrize(
    ("text", "field", "column"),
    [
        ("a,b,won\n0.6,0.5,Yes\n0.3,65,No\n0.2,0.1,No\n", "sources", "b"),
        ("a,b,won\n0.6,0.5,Yes\n0.3,tbc?,No\n0.2,0.1,No\n", "sources", "b"),
        ("a,b,won\n0.6,0.5,Yes\n0.3,0.6,perhaps\n0.2,0.1,No\n", "outcome", "won"),
    ],
)
def test_a_bad_cell_is_shown_at_the_field_of_its_column(ask, text, field, column):
    error = ask("audit", text, values={"sources": [source("a"), source("b")], "outcome": "won"})["error"]
    assert (error["field"], error["column"]) == (field, column)


def test_new_files_under_an_old_name_are_read_anew(ask):
    values = {"sources": [source("early")], "outcome": "result"}
    replies = [ask("audit", text, values=values) for text in (TABLE, TABLE + "0.9,0.9,0.9,Yes\n")]
    assert [json.loads(reply["json"])["input"]["events"] for reply in replies] == [3, 4]


def test_sources_keep_their_names_and_roles_in_any_order():
    rows = [source("early"), source("mine", model=True), source("a", "odds", "open"), source("late, %")]
    options = form.keywords({"sources": rows}, FIELDS["audit"])
    assert options == {
        "odds": {"open": ["a"]},
        "prob": {"early": ["early"], "mine": ["mine"], "late, %": ["late, %"]},
        "model": ["mine"],
    }


@pytest.mark.parametrize(
    ("values", "field", "message"),
    [
        ({"sources": [source("early"), source("mine", name="early")]}, "sources", "Two sources are named"),
        ({"sources": [source("early", "odds")]}, "sources", "row 2"),
        ({"outcome": "mine"}, "outcome", "row 3, column 'mine'"),
        ({"scores": ["early", "mine"]}, "outcome", "“Result” cannot be used with “Scores”"),
        ({"bins": "many"}, "bins", "“Bands” is 'many'"),
        ({"rng": "1.5"}, "rng", "'1.5' is not a whole number"),
        ({"price_floor": "nan"}, "price_floor", "must be a probability"),
        ({"fee": "lots"}, "fee", "lots"),
    ],
)
def test_an_error_names_its_field(ask, values, field, message):
    error = ask("audit", TABLE, values={"sources": [source("early")], "outcome": "result"} | values)["error"]
    assert error["field"] == field
    assert message in error["message"]


@pytest.mark.parametrize("values", [{"odds": "two"}, {"belief": "2"}, {"fraction": "half"}, {"days": "-1"}])
def test_an_error_of_the_calculator_names_its_field(ask, values):
    assert [ask("calculate", values={"odds": "2", "belief": "0.6"} | values)["error"]["field"]] == list(
        values
    )


@pytest.mark.parametrize("confirmed", [False, True])
@pytest.mark.parametrize("header", ["bid,ask", "yes_bid,yes_ask", "lay,back"])
def test_a_book_is_suggested_whole_as_the_command_reads_it(ask, tmp_path, header, confirmed):
    chances = np.random.default_rng(0).uniform(0.1, 0.9, 300).round(2)
    quotes = np.column_stack([chances - 0.03, chances + 0.03])
    quotes = (1 / quotes if "lay" in header else quotes).round(2)
    won = np.random.default_rng(1).random(300) < chances
    lines = [f"{bid},{offer},{int(result)}" for (bid, offer), result in zip(quotes, won, strict=True)]
    values = ask("preview", "\n".join([f"{header},result", *lines]))["suggested"]
    found = results(ask("audit", values=values, confirmed=confirmed))["sources"]
    assert found == oa.audit(oa.read(tmp_path / "uploads/table.csv")).to_dict()["sources"]
    assert found["middle"]["offered_at"] == "book"


def test_of_two_columns_that_could_be_the_result_none_is_suggested_and_the_one_that_fits_is_offered(ask):
    rng = np.random.default_rng(0)
    prices = rng.uniform(0.05, 0.95, 200).round(2)
    rows = zip(rng.choice(["Yes", "No"], 200), prices, rng.random(200) < prices, strict=True)
    text = "\n".join(["outcome,price,is_winner", *(",".join(map(str, row)) for row in rows)])
    values = ask("preview", text)["suggested"]
    assert values == {"sources": [source("price")]}
    (offered,) = ask("audit", values=values)["error"]["readings"]
    assert offered["values"]["outcome"] == "is_winner"
