"""Fair simulated tables that a guess could misread. Each gives the true reading, or asks and offers it."""

import shlex
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import oddsaudit as oa

SIZE = 300
DAY = np.timedelta64(1, "D")
RNG = np.random.default_rng(0)
PRICE = RNG.uniform(0.05, 0.95, SIZE).round(2)
WON = RNG.random(SIZE) < PRICE
COIN = RNG.random(SIZE) < 0.5
CHANCES = RNG.dirichlet([5, 3, 4], SIZE) * 0.85 + 0.05
WINNER = (RNG.random((SIZE, 1)) > CHANCES.cumsum(axis=1)).sum(axis=1)
ODDS = dict(zip(["home_odds", "draw_odds", "away_odds"], (0.95 / CHANCES).T, strict=True))
GOALS = {"home_goals": np.array([2, 1, 0])[WINNER], "away_goals": np.ones(SIZE, int)}
BRIER = np.mean((PRICE - WON) ** 2)


def said(truths, yes="Yes", no="No"):
    return np.where(truths, yes, no)


def brier(markets):
    return np.mean((markets.sources[0].p[::2] - (markets.winner == 0)) ** 2)


def first_offer(refusal, table, **options):
    return oa.read(table, **options | refusal(table, **options).readings[0].options)


@pytest.mark.parametrize(
    "names",
    [
        "y_true y_pred y_proba",
        "label prediction score",
        "target pred proba_1",
        "y prediction model_output",
        "Actual Predicted P(Yes)",
    ],
)
def test_a_hard_prediction_is_not_the_probability(names):
    table = dict(zip(names.split(), [WON * 1, (PRICE > 0.5) * 1, PRICE], strict=True))
    assert brier(oa.read(table)) == pytest.approx(BRIER)


@pytest.mark.parametrize("result", ["answer", "final_outcome"])
@pytest.mark.parametrize("placeholder", ["", "No"])
def test_a_flag_for_resolved_is_not_the_result(result, placeholder):
    markets = oa.read({"p": PRICE, result: np.where(COIN, said(WON), placeholder), "resolved": COIN})
    np.testing.assert_array_equal(markets.winner == 0, WON[COIN])


@pytest.mark.parametrize("name", ["is_winner", "token_paid", "hit"])
def test_the_side_that_was_priced_is_not_the_result(refusal, name):
    markets = first_offer(refusal, {"outcome": said(COIN), "price": PRICE, name: WON})
    assert brier(markets) == pytest.approx(BRIER)


@pytest.mark.parametrize("name", ["prediction", "my call", "lean"])
@pytest.mark.parametrize("sides", [("Yes", "No"), ("Over", "Under")])
def test_confidence_in_a_pick(refusal, name, sides):
    table = {
        name: said(PRICE > 0.5, *sides),
        "confidence": np.maximum(PRICE, 1 - PRICE),
        "result": said(WON, *sides),
    }
    assert brier(first_offer(refusal, table)) == pytest.approx(BRIER)


def test_another_column_of_prices(refusal):
    assert brier(first_offer(refusal, {"p": RNG.random(SIZE), "mid": PRICE, "y": WON})) == pytest.approx(
        BRIER
    )


def test_a_bad_forecaster_is_read_as_given():
    table = {"p": np.where(PRICE > 0.5, 0.97, 0.03), "y": WON, "weekend": COIN, "fee": [0.5] * SIZE}
    assert len(oa.read(table)) == SIZE


@pytest.mark.parametrize("codes", ["1 0 2", "2 1 0", "3 1 0", "1 0 -1"])
def test_numerals_for_the_sides_of_a_match(refusal, codes):
    markets = first_offer(refusal, ODDS | {"result": np.array(codes.split())[WINNER]})
    np.testing.assert_array_equal(markets.winner, WINNER)


def test_numerals_that_are_positions():
    np.testing.assert_array_equal(oa.read(ODDS | {"result": WINNER}).winner, WINNER)


def test_other_endings_beside_one_label(refusal):
    table = {
        "price": PRICE,
        "result": np.where(np.arange(SIZE) % 10, said(WON, "passed", "failed"), "dropped"),
    }
    assert len(first_offer(refusal, table, labels="passed")) == 270
    assert len(oa.read(table, labels="passed", void="none")) == SIZE
    assert refusal(table, labels="passed", void="droped").option == "void"
    assert len(oa.read({"price": CHANCES[:, 0], "result": np.array(list("HDA"))[WINNER]}, labels="H")) == SIZE


@pytest.mark.parametrize(
    ("name", "off", "on"),
    [
        ("status", "Postponed", "FT"),
        ("state", "NS", "done"),
        ("note", "Cancelled (snow)", ""),
        ("finished", "false", "true"),
    ],
)
def test_matches_that_were_not_played(name, off, on):
    unplayed = np.arange(SIZE) % 6 == 0
    markets = oa.read(
        ODDS | {side: goals * ~unplayed for side, goals in GOALS.items()} | {name: said(unplayed, off, on)}
    )
    np.testing.assert_array_equal(markets.winner, WINNER[~unplayed])
    assert sum(markets.provenance.dropped.values()) == 50


def test_an_unknown_status_with_nothing_but_draws(refusal):
    off = np.arange(SIZE) % 6 == 0
    table = (
        ODDS
        | {side: goals * ~off for side, goals in GOALS.items()}
        | {"status": said(off, "Aplazado", "Final")}
    )
    assert len(first_offer(refusal, table)) == 250


def test_a_status_at_the_time_of_the_price_leaves_out_nothing():
    assert len(oa.read({"price": PRICE, "result": WON, "status": said(COIN, "open", "closed")})) == SIZE


@pytest.mark.parametrize("name", ["chance (%)", "prob_pct", "% chance", "Price in cents"])
def test_a_unit_in_the_header(refusal, name):
    assert brier(oa.read({name: 100 * PRICE, "result": WON})) == pytest.approx(BRIER)
    assert brier(oa.read({name: PRICE, "result": WON})) == pytest.approx(BRIER)
    rare = first_offer(refusal, {name: PRICE / 5, "result": np.arange(SIZE) == 7})
    np.testing.assert_allclose(rare.sources[0].p[::2], PRICE / 500)


@pytest.mark.parametrize("options", [{}, {"unit": "percent"}])
def test_a_column_that_mixes_units(refusal, options):
    assert "mix units" in str(refusal({"price": np.where(COIN, 100, 1) * PRICE, "result": WON}, **options))


def test_a_payout_in_part_is_left_out():
    assert oa.read({"p": [0.6, 0.3, 0.5], "y": [1, 0, 0.37]}).provenance.dropped == {"paid in part": 1}


@pytest.mark.parametrize(
    "names",
    [
        "endDate closedTime",
        "expected_expiration_time close_time",
        "closeTime resolutionTime",
        "Scheduled_Close_Time Actual_Close_Time",
        "expires_at settled_at",
        "end_date_iso date_resolved",
    ],
)
def test_ends_under_any_name(names):
    due = np.datetime64("2024-01-01") + np.arange(SIZE) * DAY
    markets = oa.read(
        {"price": PRICE, "result": WON} | dict(zip(names.split(), [due, due - WON * 20 * DAY], strict=True))
    )
    np.testing.assert_array_equal(markets.scheduled, due)
    assert "closed before their scheduled end" in markets.sources[0].no_verdict


@pytest.mark.parametrize("key", ["number", "date", "index", "saved index"])
@pytest.mark.parametrize("shuffled", [False, True])
def test_repeats_under_any_kind_of_key(tmp_path, key, shuffled):
    rng = np.random.default_rng(1)
    question = rng.permutation(400) // 5 if shuffled else np.arange(400) // 5
    table = pd.DataFrame({"price": PRICE[question] + rng.uniform(-0.04, 0.04, 400), "result": WON[question]})
    if key in ("number", "date"):
        table["k"] = question if key == "number" else np.datetime64("2024-01-01") + question * DAY
    else:
        table.index = question
    if key == "saved index":
        table.to_csv(table := tmp_path / "table.csv")
    assert oa.read(table).cluster.max() + 1 == 80


@pytest.mark.parametrize("kind", ["place", "margin in words", "margin", "score"])
@pytest.mark.parametrize("in_order", [False, True])
def test_a_column_that_restates_the_result_is_no_key(kind, in_order):
    rng = np.random.default_rng(2)
    price = rng.uniform(0.1, 0.9, 2000)
    lead = np.ceil(12 * (price - rng.random(2000))).astype(int)
    lead -= lead <= 0
    told = {
        "place": [f"{max(1, 1 - each)}th" for each in lead],
        "margin in words": [f"{'won' if each > 0 else 'lost'} by {abs(each)}" for each in lead],
        "margin": lead,
        "score": [f"{20 + each}-20" for each in lead],
    }[kind]
    table = pd.DataFrame({"price": price, "won": lead > 0, "x": told})
    assert oa.read(table.sort_values("x") if in_order else table).cluster is None


@pytest.mark.parametrize("size", [100, 3000])
@pytest.mark.parametrize("doubts", [[0.01], np.geomspace(0.0001, 0.015, 50)])
def test_honest_forecasts_that_are_nearly_all_extreme(size, doubts):
    rng = np.random.default_rng(3)
    price = abs(rng.integers(0, 2, size) - rng.choice(doubts, size))
    assert len(oa.read({"p": price, "y": rng.random(size) < price})) == size


def test_extreme_prices_that_are_never_wrong(refusal):
    won = np.tile(WON, 5) ^ (np.arange(5 * SIZE) % 7 == 0)
    assert "know the result" in str(refusal({"price": np.where(won, 0.99, 0.01), "result": won}))


def test_the_terminal_prints_a_command_for_each_reading(tmp_path):
    pd.DataFrame(ODDS | {"result": np.array([1, 0, 2])[WINNER]}).to_csv(
        path := tmp_path / "a b.csv", index=False
    )
    command = [sys.executable, "-c", "from oddsaudit.cli.main import main; main()", "audit", str(path)]
    done = subprocess.run(command, capture_output=True, text=True)
    offered = [shlex.split(line)[1:] for line in done.stderr.splitlines() if line.startswith("  oddsaudit")]
    assert done.returncode == 2
    assert offered[0] == ["audit", str(path), "--labels", "1,0,2"]


@pytest.mark.parametrize("as_file", [False, True])
def test_repeats_far_apart_in_a_large_table(tmp_path, as_file):
    rng = np.random.default_rng(4)
    price, fill = rng.uniform(0.05, 0.95, 40_000).round(2), rng.permutation(80_000) // 2
    table = pd.DataFrame(
        {
            "tx": fill,
            "size": rng.random(80_000),
            "price": price[fill],
            "won": (rng.random(40_000) < price)[fill],
        }
    )
    if as_file:
        table.to_csv(table := tmp_path / "fills.csv", index=False)
    assert oa.read(table).cluster.max() + 1 == 40_000


def test_a_rare_unknown_result_is_its_cells_fault_or_void(refusal):
    table = ODDS | {"result": [*np.array(["home", "draw", "away"])[WINNER][1:], "off"]}
    error = refusal(table)
    assert (error.option, error.readings[0].options) == ("outcome", {"void": ["off"]})


@pytest.mark.parametrize("words", ["1 -1", "1 2", "100 0", "Correct Wrong", "ja nein"])
def test_two_unknown_results_are_offered_the_way_that_fits(refusal, words):
    table = {"price": PRICE, "result": said(WON, *words.split())}
    assert len(refusal(table).readings) == 1
    assert brier(first_offer(refusal, table)) == pytest.approx(BRIER)


def test_finishing_places_are_offered_as_such(refusal):
    table = {"price": PRICE, "result": np.where(WON, 1, 2 + np.arange(SIZE) % 7)}
    assert brier(first_offer(refusal, table)) == pytest.approx(BRIER)


def test_odds_under_the_name_of_price_are_offered_as_odds(refusal):
    assert brier(first_offer(refusal, {"price": 1 / PRICE, "result": WON})) == pytest.approx(BRIER)


def test_scores_of_minus_one_hold_a_place():
    markets = oa.read(ODDS | {name: np.where(COIN, goals, -1) for name, goals in GOALS.items()})
    assert markets.winner.tolist() == WINNER[COIN].tolist()
    assert markets.provenance.dropped == {"no result": np.count_nonzero(~COIN)}


def test_real_scores_may_be_negative():
    assert (
        oa.read(ODDS | {name: goals - 5 for name, goals in GOALS.items()}).winner.tolist() == WINNER.tolist()
    )


@pytest.mark.parametrize("played", [slice(240), slice(60, None)])
def test_a_run_of_goalless_fixtures_was_not_played(played):
    goals = {name: np.zeros(SIZE, int) for name in GOALS}
    for name, scored in GOALS.items():
        goals[name][played] = scored[played]
    assert oa.read(ODDS | goals).winner.tolist() == WINNER[played].tolist()


def test_a_few_goalless_matches_at_the_end_count():
    assert (
        len(oa.read(ODDS | {name: [*goals[:-4], 0, 0, 0, 0] for name, goals in GOALS.items()}).winner) == SIZE
    )


def test_groups_are_not_made_by_the_result(refusal):
    assert refusal(ODDS | GOALS, by="home_goals").option == "by"


def test_the_side_of_a_trade_is_not_offered_as_its_result(refusal):
    rng = np.random.default_rng(0)
    error = refusal({"price": rng.uniform(0.1, 0.9, 200), "taker_side": rng.choice(["yes", "no"], 200)})
    assert not error.readings and "--history" in str(error)
