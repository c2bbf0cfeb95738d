"""The Python side of the page, run natively."""

import inspect
import json

import pytest

import oddsaudit as oa
from oddsaudit.inputs.history.market_table import ONLY_WITH_HISTORY
from oddsaudit.web import form
from oddsaudit.web.bridge import Bridge
from oddsaudit.web.examples import EXAMPLES

TABLE = 'early,"late, %",mine,result\n' + "0.6,0.7,0.5,Yes\n0.3,0.2,0.4,No\n0.5,0.6,0.5,No\n"


@pytest.fixture
def ask(tmp_path):
    bridge = Bridge(str(tmp_path / "uploads"), "")

    def ask(action, text=None, **arguments):
        if text is not None:
            bridge.forget()
            (bridge.folder / "table.csv").write_text(text)
        if action in ("preview", "audit"):
            arguments["paths"] = ["table.csv"]
        return json.loads(bridge.answer(json.dumps({"action": action, **arguments}), lambda *step: None))

    return ask


def source(column, kind="prob", name="", model=False):
    return {"name": name, "kind": kind, "columns": [column], "model": model}


def test_the_form_reaches_every_option_that_a_browser_can_use():
    keywords = {name for call in (oa.read, oa.audit) for name in list(inspect.signature(call).parameters)[1:]}
    elsewhere = {"history", *ONLY_WITH_HISTORY}
    assert form.AUDIT.keys() - {"sources"} == keywords - elsewhere - {"prob", "odds"}


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_audited_and_labelled_simulated(ask, name):
    example = ask("example", name=name)
    reply = ask("audit", example["text"], values=example["values"] | {"n_resamples": "100"}, simulated=True)
    assert reply.get("error") is None
    assert json.loads(reply["json"])["input"]["simulated"]
    assert "Simulated data" in reply["html"]


def test_new_files_under_an_old_name_are_read_anew(ask):
    values = {"sources": [source("early")], "outcome": "result"}
    replies = [ask("audit", text, values=values) for text in (TABLE, TABLE + "0.9,0.9,0.9,Yes\n")]
    assert [json.loads(reply["json"])["input"]["events"] for reply in replies] == [3, 4]


def test_sources_keep_their_order_names_and_roles():
    rows = [source("mine", model=True), source("a", "odds", "open"), source("late, %")]
    options, _ = form.keywords({"sources": rows})
    assert list(options.items()) == [
        ("odds", {"open": ["a"]}),
        ("prob", {"mine": ["mine"], "late, %": ["late, %"]}),
        ("model", ["mine"]),
    ]


@pytest.mark.parametrize(
    ("values", "field", "message"),
    [
        ({"sources": [source("early"), source("mine", name="early")]}, "sources", "Two sources are named"),
        ({"sources": [source("early"), source("a", "odds"), source("mine")]}, "sources", "order"),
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
