"""Repeated questions are found by the contents of a column, on simulated tables."""

import numpy as np
import pytest

import oddsaudit as oa


def labels(numbers):
    return [f"v{number}" for number in numbers]


def ladders(count, rng):
    price = rng.uniform(0.02, 0.98, (count, 7))
    return {"price": price.ravel(), "result": (rng.random((count, 1)) < price).ravel()}


def clusters(table):
    cluster = oa.read(table).cluster
    return None if cluster is None else cluster.max() + 1


@pytest.mark.parametrize("name", ["token_id", "symbol", "name", "asset", "url", "candidate", "runner", "x"])
@pytest.mark.parametrize("shuffled", [False, True])
def test_repeats_under_any_name(name, shuffled):
    rng = np.random.default_rng(0)
    price, question = rng.uniform(0.05, 0.95, 200), np.repeat(np.arange(200), 20)
    question = rng.permutation(question) if shuffled else question
    table = {"price": price[question], "result": (rng.random(200) < price)[question]}
    assert clusters(table | {"topic": labels(question // 3), name: labels(question)}) == 200


@pytest.mark.parametrize("name", ["event", "event_title", "event_name", "underlying"])
@pytest.mark.parametrize("count", [25, 300])
def test_ladders(name, count):
    table = ladders(count, np.random.default_rng(0))
    assert clusters(table | {name: labels(np.arange(7 * count) // 7)}) == count


def test_snapshots_of_strikes_are_clustered_by_their_ladder():
    table = {name: np.repeat(cells, 4) for name, cells in ladders(300, np.random.default_rng(0)).items()}
    rows = np.arange(8400)
    assert clusters(table | {"question": labels(rows // 4), "series": labels(rows // 28)}) == 300


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("kind", ["fair", "biased", "longshots", "mispriced categories"])
def test_other_columns_are_not_clusters(kind, seed):
    rng = np.random.default_rng(seed)
    price = rng.uniform(*((0.001, 0.01) if kind == "longshots" else (0.1, 0.9)), 3000)
    category = rng.integers(0, 40, 3000)
    truth = {"biased": price**3, "mispriced categories": price + 0.2 * (category % 2) - 0.1}.get(kind, price)
    won = rng.random(3000) < truth
    others = {
        "category": labels(category),
        "team": labels(rng.integers(0, 500, 3000)),
        "band": labels((price * 50).astype(int)),
        "status": labels(won),
        "ended": labels(2 * rng.integers(0, 30, 3000) + won),
        "profit": (100 * (won - price)).round(),
    }
    assert clusters({"price": price, "result": won} | others) is None


def test_unused_columns_that_cannot_be_read_do_no_harm(saved):
    assert len(oa.read(saved("price,result,note,note\n0.4,1,a,b\n0.3,0,a,b\n"))) == 2
    assert len(oa.read({"price": [0.4, 0.3], "result": [1, 0], "tags": [["a"], ["b"]]})) == 2
