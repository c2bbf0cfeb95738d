"""The calculator, and `oddsaudit odds`."""

import json

import numpy as np
import pytest

from oddsaudit import InputError
from oddsaudit.calculator import calculate
from oddsaudit.cli.main import main


def run(capsys, line):
    with pytest.raises(SystemExit) as stop:
        main(["odds", *line.split()])
    return stop.value.code, *capsys.readouterr()


def test_overround_and_hold(capsys):
    assert "Overround 5.26%, hold 5.00%" in run(capsys, "1.9 1.9")[1]


def test_negative_american_odds_are_arguments(capsys):
    result = json.loads(run(capsys, "-150 +130 --json -")[1])
    assert result["odds"] == pytest.approx([5 / 3, 2.3])
    assert result["formats"]["american"] == ["-150", "+130"]


@pytest.mark.parametrize(
    "odds", ["4.2 3.7 1.95", "4.2,3.7,1.95", "4,2 3,7 1,95", "16/5 27/10 19/20", [4.2, 3.7, 1.95]]
)
def test_published_margins(odds):
    result = calculate(odds, margin="shin")
    np.testing.assert_allclose(result.fair, [0.231571958909, 0.263574496283, 0.504853544808], atol=1e-10)
    np.testing.assert_allclose(result.methods["proportional"], [0.2331556, 0.2646631, 0.5021813], atol=1e-7)


def test_a_method_with_no_answer_leaves_the_others():
    result = calculate("1.02 15 101", margin="additive")
    assert (result.fair, result.methods["power"].sum()) == (None, pytest.approx(1))
    assert "no answer" in str(result)


def test_kelly():
    assert calculate([2.5, 1 / 0.3, 1 / 0.3], belief="0.5,0.3,0.2").kelly.growth == pytest.approx(
        0.0304787540
    )
    # After 5% commission the odds are 1.95, and the Kelly stake is p - (1 - p) / 0.95.
    single = calculate("evens", belief="60%", fraction=0.5, fee="5%", days=73)
    assert single.kelly.stakes == pytest.approx([0.5 * (0.6 - 0.4 / 0.95)])
    assert (single.kelly.annual_return, single.overround) == (pytest.approx(5 * 0.17), None)


@pytest.mark.parametrize(
    ("odds", "options", "option"),
    [
        ("", {}, "odds"),
        ("0.5 2", {}, "odds"),
        ("1 2", {}, "odds"),
        ("nan 2", {}, "odds"),
        ("150 200", {}, "odds_format"),
        ("3 3 3", {"belief": "0.5"}, "belief"),
        ("2 2", {"belief": "1/2"}, "belief"),
        ("0% 100%", {}, "odds"),
        ("2 2", {"belief": "0.9 0.9"}, "belief"),
        ("2", {"belief": "55"}, "belief"),
        ("2 2", {"fee": "2%"}, "belief"),
        ("2", {"belief": "0.6", "fraction": 2}, "fraction"),
        ("2 2", {"margin": "magic"}, "margin"),
    ],
)
def test_refusals(odds, options, option):
    with pytest.raises(InputError) as caught:
        calculate(odds, **options)
    assert caught.value.option == option


@pytest.mark.parametrize(
    ("line", "odds", "belief"),
    [
        ("2 4 5 --belief 45/35/20", [2, 4, 5], [0.45, 0.35, 0.2]),
        ("2 4 5 --belief 45,35,20", [2, 4, 5], [0.45, 0.35, 0.2]),
        ("6/4 4/6 --belief 35/65", [2.5, 1 + 4 / 6], [0.35, 0.65]),
        ("2 2 --belief 35% 65%", [2, 2], [0.35, 0.65]),
        ("2 2 --belief 0.6", [2, 2], [0.6, 0.4]),
        ("35% 65%", [1 / 0.35, 1 / 0.65], None),
        ("45/35/20", [1 / 0.45, 1 / 0.35, 5], None),
        ("2.1/3.4/3.6", [2.1, 3.4, 3.6], None),
        ("40/60", [1 + 40 / 60], None),
    ],
)
def test_chances_as_people_type_them(capsys, line, odds, belief):
    result = json.loads(run(capsys, f"{line} --json -")[1])
    assert (result["odds"], result["belief"]) == (pytest.approx(odds), belief and pytest.approx(belief))


@pytest.mark.parametrize("fee", ["5% on winnings", "5 % commission", "Commission 5% of net winnings"])
def test_a_commission_in_words(fee):
    assert calculate("2", belief="60 %", fee=fee).kelly.stakes == pytest.approx([0.6 - 0.4 / 0.95])


def test_a_misspelt_flag_is_not_taken_for_odds(capsys):
    status, _, err = run(capsys, "2 2 --belef 0.5")
    assert (status, "No such option: --belef" in err) == (2, True)
