"""A join pairs the right rows or asks. In these simulated series, the model's forecast equals its game's price."""

import numpy as np
import pytest

import oddsaudit as oa

HOUR = np.timedelta64(1, "h")
GAME = np.arange(120)
DAY = (np.datetime64("2025-03-01") + (GAME // 3 * 5 + GAME % 3) * 24 * HOUR).astype("datetime64[s]")
PRICE = np.random.default_rng(0).uniform(0.2, 0.8, 120).round(3)
WON = np.random.default_rng(1).random(120) < PRICE
TEAM = [f"team {game // 3 % 10}" for game in GAME]
START = DAY + np.where(GAME % 4, 19, 13) * HOUR


def joined(own, theirs, **options):
    games = {"date": own, "home": TEAM, "price": PRICE, "result": WON}
    return oa.read(games, join={"start": theirs, "home": TEAM, "p": PRICE}, on="date=start,home", **options)


@pytest.mark.parametrize(
    ("own", "theirs"),
    [
        (DAY, DAY),
        (DAY, START),
        (DAY, START + 7 * HOUR),
        (DAY, START - 14 * HOUR),
        (START + 7 * HOUR, DAY),
        (START, START + 5 * HOUR),
    ],
)
def test_series_are_paired_game_by_game(own, theirs):
    markets = joined(own, theirs)
    np.testing.assert_array_equal(markets.source("model").p[::2], PRICE)
    assert markets.provenance.joined.share == 1


def test_dates_without_times_that_are_partly_a_day_out():
    late = (GAME // 3 % 2 * 24 * HOUR + DAY).astype("datetime64[D]")
    with pytest.raises(oa.InputError, match="more than one way") as caught:
        joined(DAY, late)
    assert {reading.options["shift"] for reading in caught.value.readings} == {0, -24}


def test_a_shift_can_be_given():
    np.testing.assert_array_equal(joined(DAY, DAY + 24 * HOUR, shift=-24).source("model").p[::2], PRICE)


def test_the_counts_add_up():
    games = {"id": GAME, "price": PRICE, "result": np.where(GAME < 10, "void", WON * 1)}
    origin = oa.read(games, join={"id": GAME[40:] + 5, "p": PRICE[40:]}, on="id").provenance
    assert (origin.rows_read, origin.rows_used, origin.dropped) == (120, 110, {"void": 10})
    assert (origin.joined.rows, origin.joined.matched, origin.joined.unused) == (110, 75, 5)
    assert origin.gaps == {"model": {"no price": 35}}


@pytest.mark.parametrize("options", [{}, {"prob": "p", "outcome": "resolution"}])
def test_results_from_the_joined_table(options):
    results = {"question": GAME[:9:-1], "resolution": WON[:9:-1], "topic": GAME[:9:-1] % 2}
    markets = oa.read({"id": GAME, "p": PRICE}, join=results, on="id=question", by="topic", **options)
    np.testing.assert_array_equal(markets.winner == 0, WON[10:])
    np.testing.assert_array_equal(markets.groups["topic"].codes, GAME[10:] % 2)
    assert markets.provenance.dropped == {"no match in the joined table": 10}


def test_a_book_with_results_from_the_joined_table():
    quotes = {"id": GAME, "low": PRICE * 0.9, "high": PRICE}
    markets = oa.read(quotes, bid="low", ask="high", join={"id": GAME, "result": WON}, on="id")
    np.testing.assert_allclose(markets.source("middle").p[::2], PRICE * 0.95)


def test_forecasters_with_results_from_the_joined_table():
    forecasts = {"who": ["a"] * 120 + ["b"] * 120, "id": [*GAME, *GAME], "p": [*PRICE, *PRICE / 2]}
    markets = oa.read(forecasts, forecaster="who", join={"q": GAME, "result": WON}, on="id=q")
    np.testing.assert_array_equal(markets.source("b").p[::2], PRICE / 2)
    np.testing.assert_array_equal(markets.winner == 0, WON)


def test_a_bad_joined_result_is_placed_in_its_own_file(saved, refusal):
    results = saved("id,result\n2,Yes\n1,perhaps\n", "results.csv")
    assert "results.csv, row 3" in str(refusal({"id": [1, 2], "p": [0.6, 0.3]}, join=results, on="id"))


def test_long_titles_get_their_nearest():
    titles = [f"Will the number {7919 * game} come up before the end of the year?" for game in GAME]
    theirs = [titles[0], *(title.replace("Will", "Does") for title in titles[1:])]
    found = oa.read(
        {"q": titles, "price": PRICE, "y": WON}, join={"q": theirs, "p": PRICE}, on="q"
    ).provenance
    assert [each.nearest[0] for each in found.unmatched] == [
        each.value.replace("Will", "Does") for each in found.unmatched
    ]
    assert len(found.unmatched) == 119


def test_a_key_that_only_the_joined_table_has(refusal):
    error = refusal({"q": [1, 2], "p": [0.6, 0.3]}, join={"id": [1, 2], "result": [1, 0]}, on="id")
    assert (error.option, "has no column 'id'" in str(error)) == ("on", True)
