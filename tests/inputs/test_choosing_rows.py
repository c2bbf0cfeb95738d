"""What users say with `where`, `void`, `side` and `cluster="none"`."""

import numpy as np
import pytest

import oddsaudit as oa

ROWS = {
    "price": [0.1, 0.2, 0.3, 0.4, 0.5, 0.6],
    "result": [0, 1, 0, 1, 0, 1],
    "sport": ["Golf", "golf", "Darts", "Tennis, clay", "", "Darts"],
    "volume": ["9", "10", "1,200.5", "100.0", "", "20"],
    "date": ["2023-12-31", "2024-01-01", "2024-01-31 18:00", "2024-02-01", "2024-12-31 23:00", "2025-01-01"],
    "goals>2.5": [1, 1, 0, 0, 1, 0],
    "edge": ["1%", "2%", "3%", "4%", "5%", "6%"],
}


@pytest.mark.parametrize(
    ("where", "rows"),
    [
        ("sport=golf,DARTS", [0, 1, 2, 5]),
        ("sport = Tennis, clay", [3]),
        ("sport!=golf", [2, 3, 4, 5]),
        ("sport!=", [0, 1, 2, 3, 5]),
        ("volume>=10", [1, 2, 3, 5]),
        ("volume<100", [0, 1, 5]),
        ("volume=100", [3]),
        ("date<=2024-01-31", [0, 1, 2]),
        ("date>2024-01-31", [3, 4, 5]),
        ("date>=31 Jan 2024", [2, 3, 4, 5]),
        ("date=2024", [1, 2, 3, 4]),
        ("date=2024-01", [1, 2]),
        ("year=2024", [1, 2, 3, 4]),
        ("goals>2.5=1", [0, 1, 4]),
        ("price>=30%", [2, 3, 4, 5]),
        ("edge>0.045", [4, 5]),
        ("edge>4%", [4, 5]),
        (["price>0.1", "price<0.4"], [1, 2]),
    ],
)
def test_where_keeps_rows_and_counts_the_rest(where, rows):
    markets = oa.read(ROWS, where=where, cluster="none")
    assert markets.sources[0].p[::2].tolist() == [ROWS["price"][row] for row in rows]
    assert sum(markets.provenance.dropped.values()) == 6 - len(rows)


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("sport", "Write COL=A,B"),
        ("spot=golf", "Did you mean 'sport'"),
        ("sport=gulf", "Did you mean 'Golf'"),
        ("price>1", "No row"),
        ("sport>5", "must compare"),
        ("date>01/02/2024", "reads two ways"),
    ],
)
def test_a_condition_that_cannot_be_meant(refusal, where, cause):
    error = refusal(ROWS, where=where)
    assert (error.option, cause in str(error)) == ("where", True), error


def test_rows_outside_a_condition_may_hold_anything():
    rows = {"kind": ["binary", "binary", "count"], "price": [0.6, 0.3, 412], "result": ["Yes", "No", "many"]}
    assert len(oa.read(rows, where="kind=binary")) == 2


def test_where_takes_the_groups_of_a_layout(data):
    files = [data / "football-data" / "1920" / f"{league}.csv" for league in ("E0", "E1")]
    for where in ("league=E0", "Div=E0", "size=big"):
        assert len(oa.read(files, where=where)) == 380


def test_void_results_and_scores():
    assert oa.read({"p": [0.6, 0.3, 0.5], "y": [1, 0, -1]}, void="-1").provenance.dropped == {"void": 1}
    match = {
        "home_odds": [2] * 3,
        "away_odds": [2] * 3,
        "home_score": [2, "P", -1],
        "away_score": [1, "P", -1],
    }
    assert oa.read(match, void=["P", "-1"]).provenance.dropped == {"void": 2}


def test_the_user_may_vouch_for_independence():
    rows = {"market_id": [1, 1, 2, 2], "price": [0.6, 0.6, 0.3, 0.3], "result": [1, 1, 0, 0]}
    assert oa.read(rows).cluster.tolist() == [0, 0, 1, 1]
    assert oa.read(rows, cluster="none").cluster is None


@pytest.mark.parametrize(
    ("picks", "results"),
    [
        (["Yes", "No", "No"], [1, 1, 0]),
        (["Leeds", "Hull", "York"], ["leeds", "Bath", "York"]),
        (["H", "D", "A"], ["home", "away", "away"]),
    ],
)
def test_a_probability_is_for_its_side(picks, results):
    markets = oa.read({"pick": picks, "p": [0.9, 0.6, 0.7], "result": results}, side="pick")
    np.testing.assert_array_equal(markets.winner, [0, 1, 0])


def test_a_side_cannot_be_matched_with_won_and_lost(refusal):
    assert refusal({"pick": ["Leeds", "Hull"], "p": [0.9, 0.6], "won": [1, 0]}, side="pick").option == "side"


RACES = {
    "race": np.repeat(np.arange(20), 4),
    "odds": [2, 3.2, 6, 25] * 20,
    "position": [1, 2, 3, 4] * 18 + [4, 3, 2, 1] * 2,
    "won": [1, 0, 0, 0] * 18 + [0, 0, 0, 1] * 2,
}


def test_leaving_out_a_winner_does_not_hide_the_losses_of_the_other_runners(refusal):
    options = {"outcome": "won", "event": "race", "where": "odds<20"}
    offer = refusal(RACES, **options).readings[0].options
    assert oa.audit(oa.read(RACES, **options | offer)).sources["odds"].sides["Yes"].profit == 18 * 2 - 60
    assert "leaves out the winner" in str(refusal(RACES, **options | {"outcome": "position", "winners": 1}))


def test_whole_events_may_be_chosen():
    assert len(oa.read(RACES, outcome="won", event="race", where="race>=10").winner) == 10


def test_a_comma_in_a_bound_is_not_guessed(refusal):
    assert "Write 1200 or 1.2" in str(refusal(ROWS, where="volume>=1,200"))
    assert len(oa.read(ROWS, where="volume>=1,200", decimal="point").winner) == 1
