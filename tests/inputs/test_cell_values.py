"""Cells as numbers, odds, dates and results."""

import datetime as dt
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oddsaudit import InputError
from oddsaudit.inputs.tables.open_table import open_table
from oddsaudit.inputs.values import outcomes
from oddsaudit.inputs.values.dates import times
from oddsaudit.inputs.values.numbers import numbers, parse_number, probabilities
from oddsaudit.inputs.values.odds import FORMATS, decimal_odds, spell

NAN = np.nan


def column(*cells, **options):
    return open_table({"x": list(cells)}, **options).column("x")


def odds(*cells, form=None):
    return decimal_odds([column(*cells)], form).ravel()


def test_probabilities_in_every_spelling():
    assert (
        probabilities(column("65%", "65¢", "$0.65", "0,65", " .65 ", "6.5E-1", 0.65)).tolist() == [0.65] * 7
    )


def test_percent_applies_to_bare_numbers_only():
    assert probabilities(column("65", "65%", "$0.65"), "percent").tolist() == [0.65] * 3


def test_a_bare_65_names_the_option():
    with pytest.raises(InputError, match=r"row 1 .* '65' .*--unit percent") as caught:
        probabilities(column("0.5", "65"))
    assert caught.value.option == "unit"


@pytest.mark.parametrize("cell", ["-0.1", "101%", "inf", "about 0.5", "#DIV/0!", "0_5", "0.5.1", "1/2", "%"])
def test_what_is_not_a_probability(cell):
    with pytest.raises(InputError, match="not a probability"):
        probabilities(column("0.5", cell))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234", "2.5"], [1234, 2.5]),
        (["1,234", "2,5"], [1.234, 2.5]),
        (["1.234", "2,5"], [1234, 2.5]),
        (["1.234", "1.952"], [1.234, 1.952]),
        (["1.234,5", "1 234,5", "1,234.5", "1'234.5"], [1234.5] * 4),
        (["-$5", "$-5", "(5)", "\u22125", "5 EUR", "\uff15"], [-5, -5, -5, -5, 5, 5]),
        (["", "n/a", "-", "NaN", None, "2.1\u00a0"], [NAN] * 5 + [2.1]),
        ([1.234, "2,5"], [1.234, 2.5]),
    ],
)
def test_numbers(cells, expected):
    np.testing.assert_array_equal(numbers(column(*cells)), expected)


def test_a_number_that_reads_two_ways_needs_the_option():
    with pytest.raises(InputError, match="--decimal"):
        numbers(column("1,234", "7"))
    assert numbers(column("1,234", decimal="comma")) == 1.234
    assert numbers(column("1,234", decimal="point")) == 1234


def test_each_file_has_its_own_decimal_mark_and_date_order(saved):
    one = saved("x;day\n1,333;03/04/2023\n2,5;25/04/2023\n", "a.csv")
    other = saved("x,day\n1.333,03/04/2023\n2.5,04/25/2023\n", "b.csv")
    table = open_table([one, other])
    assert numbers(table.column("x")).tolist() == [1.333, 2.5] * 2
    assert times(table.column("day"))[::2].tolist() == [dt.datetime(2023, 4, 3), dt.datetime(2023, 3, 4)]


def test_decimal_commas_elsewhere_make_a_point_doubtful(saved):
    with pytest.raises(InputError, match="reads two ways"):
        numbers(open_table(saved("stake;odds\n1.000;2,5\n50;1,9\n")).column("stake"))


@pytest.mark.parametrize(
    ("cells", "form", "expected"),
    [
        (["5/2", "evens", -150, "+130"], None, [3.5, 2, 5 / 3, 2.3]),
        ([-150, 130], None, [5 / 3, 2.3]),
        (["2.5", "1.5E+2", "0", "1", ""], None, [2.5, 150, NAN, NAN, NAN]),
        (["11-4", "5", "EVS", "6/4F"], "fractional", [3.75, 6, 2, 2.5]),
        (["EVEN", "-100", "250"], "american", [2, 2, 3.5]),
        (["0.8", "1.5"], "Hong Kong", [1.8, 2.5]),
        (["0.8", "-0.8"], "malay", [1.8, 2.25]),
        (["1.5", "-1.25"], "indonesian", [2.5, 1.8]),
    ],
)
def test_odds(cells, form, expected):
    np.testing.assert_allclose(odds(*cells, form=form), expected)


@pytest.mark.parametrize(
    ("cells", "form"),
    [
        (["0.65"], None),
        (["130", "150"], None),
        (["5/2", "3"], None),
        (["2.5"] * 20 + ["-999"], None),
        (["5/0"], None),
        (["05-Feb"], "fractional"),
        (["5/2"], "decimal"),
        (["2.5"], "american"),
        (["-0.5"], "hongkong"),
        (["1.5"], "malay"),
        (["0.5"], "indonesian"),
    ],
)
def test_odds_that_are_wrong_or_doubtful(cells, form):
    with pytest.raises(InputError, match="odds"):
        odds(*cells, form=form)


@pytest.mark.parametrize(
    "cell",
    [
        *("2023-04-03 18:30", "2023-04-03T18:30:00Z", "2023-04-03 18:30:00+00", "2023-04-04T00:00+05:30"),
        *("2023/04/03 18:30", "3 Apr 2023 18:30", "April 3rd, 2023 6:30 PM", "Mon, 03-Apr-23 14:30 -0400"),
        *("2023-04-03 18:30:0", "1680546600", "1680546600000", 1680546600.0, "45019.770833333"),
        dt.datetime(2023, 4, 3, 20, 30, tzinfo=dt.timezone(dt.timedelta(hours=2))),
    ],
)
def test_spellings_of_one_moment(cell):
    assert times(column(cell)).tolist() == [dt.datetime(2023, 4, 3, 18, 30)]


def test_a_date_that_reads_both_ways_needs_the_option():
    for cells in (["03/04/2023"], ["03/04/2023", "13/04/2023", "04/13/2023"]):
        with pytest.raises(InputError, match=r"03/04/2023.*--date-order"):
            times(column(*cells))
    assert times(column("03.04.2023", date_order="mdy")) == np.datetime64("2023-03-04")
    with pytest.raises(InputError, match="not a date"):
        times(column("13/04/2023", date_order="mdy"))


@pytest.mark.parametrize("cell", ["2023-02-30", "2023-04-03 25:00", "31/31/2023", "today", "17", "20231301"])
def test_what_is_not_a_date(cell):
    with pytest.raises(InputError, match="not a date"):
        times(column("2023-01-01", cell))


def test_results():
    wins, unsettled = ["Yes", " y ", "TRUE", "1", "1.0", "Won", "WINNER", True], ["", "N/A", "void", "50-50"]
    found = outcomes.yes_no(column(*wins, "no", 0, "Loser", *unsettled))
    assert (
        found.tolist()
        == [outcomes.YES] * 8 + [outcomes.NO] * 3 + [outcomes.NO_RESULT] * 2 + [outcomes.VOID] * 2
    )


noise = st.text("0123456789.,/-+:%$eETZ ()\u00a0\u00b2\u0663\0_", max_size=24) | st.text(max_size=12)


@given(st.lists(noise, min_size=1, max_size=3), st.sampled_from([None, *FORMATS]))
def test_noise_gives_a_valid_value_or_a_refusal(cells, form):
    checks = {
        numbers: lambda found: ~np.isinf(found),
        probabilities: lambda found: ~((found < 0) | (found > 1)),
        lambda each: decimal_odds([each], form): lambda found: ~((found <= 1) | np.isinf(found)),
        times: lambda found: np.isnat(found) | (found < np.datetime64("10000-01-02")),
        outcomes.yes_no: lambda found: np.isin(found, [0, 1, outcomes.NO_RESULT, outcomes.VOID]),
    }
    for parse, is_valid in checks.items():
        try:
            found = parse(column(*cells))
        except InputError:
            continue
        assert is_valid(found).all()


@given(st.text("0123456789.eE+- ", min_size=1, max_size=8))
def test_the_quick_and_the_careful_number_parsers_agree(cell):
    try:
        found = numbers(column(cell))[0]
    except InputError:
        found = np.inf
    careful = parse_number(cell)
    np.testing.assert_equal(found, np.inf if np.isinf(careful) else careful)


@given(st.integers(1, 500), st.integers(1, 100), st.sampled_from(FORMATS))
def test_odds_survive_their_spelling(top, bottom, form):
    value = float(1 + Fraction(top, bottom))
    assert odds(spell(value, form), form=form)[0] - 1 == pytest.approx(value - 1, rel=0.011)


@given(
    st.datetimes(dt.datetime(1975, 1, 1), dt.datetime(2060, 1, 1)).map(lambda t: t.replace(microsecond=0)),
    st.sampled_from(
        [
            "%Y-%m-%dT%H:%M:%SZ",
            "%Y/%m/%d %H:%M:%S",
            "%d %B %Y %I:%M:%S %p",
            "%b %d, %y %H:%M:%S",
            "%d.%m.%Y %X",
        ]
    ),
)
def test_dates_survive_their_spelling(moment, pattern):
    assert times(column(moment.strftime(pattern), date_order="dmy")).tolist() == [moment]
