"""Mistakes that give plausible nonsense, dependence and looking ahead, on simulated tables."""

import numpy as np
import pytest

import oddsaudit as oa

DAY = np.timedelta64(1, "D")


def contracts(size=400, seed=0):
    rng = np.random.default_rng(seed)
    price = rng.uniform(0.03, 0.97, size).round(3)
    return {"price": price, "result": (rng.random(size) < price).astype(int)}


def matches(size=600, seed=0):
    rng = np.random.default_rng(seed)
    p = rng.dirichlet([4, 3, 3], size) * 0.9 + 0.1 / 3
    winner = (rng.random((size, 1)) > p.cumsum(axis=1)).sum(axis=1)
    return dict(zip("xyz", (0.95 / p).T, strict=True)) | {"result": np.array(list("xyz"))[winner]}


def as_csv(table):
    return "\n".join(",".join(map(str, row)) for row in [table, *zip(*table.values(), strict=True)]) + "\n"


def test_the_same_file_twice(saved, refusal):
    path, copy = (saved(as_csv(contracts()), name) for name in ("a.csv", "b.csv"))
    for paths in ([path, path], [path, copy], [path.parent]):
        assert "same file" in str(refusal(paths))


def test_the_same_rows_twice(refusal):
    assert "From The data, row 400" in str(
        refusal({name: np.tile(cells, 2) for name, cells in contracts().items()})
    )


def test_the_same_match_twice():
    row = {
        "date": "2024-01-01",
        "home": "a",
        "away": "b",
        "home_odds": 1.9,
        "away_odds": 1.9,
        "result": "home",
    }
    twice = {name: [cell] * 2 for name, cell in row.items()}
    assert oa.read(twice).provenance.dropped == {"the same match again": 1}
    assert oa.read(twice | {"home_odds": [1.9, 2.0]}).cluster.tolist() == [0, 0]


@pytest.mark.parametrize("columns", ["z,y,x", "x,z,y"])
def test_swapped_columns(refusal, columns):
    assert "seem to be swapped" in str(refusal(matches(), odds=columns, labels="x,y,z"))
    assert len(oa.read(matches(), odds=columns, labels="x,y,z", trust=True)) == 600


def test_one_swapped_file_among_several(saved, refusal):
    paths = [saved(as_csv(matches(seed=seed)), f"{seed}.csv") for seed in range(4)]
    paths[2].write_text(paths[2].read_text().replace("x,y,z", "z,y,x", 1))
    assert "2.csv: the prices" in str(refusal(paths, odds="x,y,z"))


def test_sides_in_different_orders_by_name(refusal):
    table = {"home_odds": [1.5], "away_odds": [2.6], "home_score": [1], "away_score": [0]}
    assert "different orders" in str(
        refusal(table, odds="home_odds,away_odds", scores="away_score,home_score")
    )


def test_the_price_of_no_given_for_yes(refusal):
    table = contracts()
    assert "Yes and No seem to be swapped" in str(refusal(table | {"price": 1 - table["price"]}))


def test_odds_as_probabilities_and_back(refusal):
    table = contracts()
    as_odds = table | {"price": 1 / table["price"]}
    assert "--odds" in str(refusal(as_odds))
    assert "another scale" in str(refusal(as_odds, unit="percent"))
    assert "another scale" in str(refusal(table, unit="percent"))
    assert "--prob" in str(refusal(table, odds="price"))


def test_books_that_lack_an_outcome(refusal):
    table = {"h": [2.5] * 3, "a": [2.9] * 3, "result": list("hah")}
    assert "sum to 0.7448" in str(refusal(table, odds="h,a"))


def test_events_that_are_not_whole(refusal):
    table = {"e": np.repeat(np.arange(30), 3), "price": [0.2] * 90, "won": [1, 0, 0] * 30}
    assert "sum to 0.6" in str(refusal(table, event="e"))
    assert "--cluster" in str(refusal(table | {"won": [1, 1, 0] * 30}, event="e"))
    assert "--cluster" in str(refusal(table | {"won": [1, 0, 0, 0, 0, 0] * 15}, event="e"))


def test_the_winner_listed_first(refusal):
    table = contracts()
    won = np.where(table["result"], table["price"], 1 - table["price"])
    assert "winner first" in str(refusal({"w": won, "l": 1 - won, "result": ["w"] * 400}, prob="w,l"))


def test_prices_that_know_the_result(refusal):
    result = contracts()["result"]
    assert "know the result" in str(refusal({"price": np.where(result, 0.999, 0.001), "result": result}))


@pytest.mark.parametrize("seed", range(20))
def test_honest_data_are_not_refused(seed):
    rng, fair = np.random.default_rng(seed), contracts(2000, seed)
    sure = rng.choice([0.03, 0.97], 500)
    tables = {
        "longshots that all lose": {"price": np.tile(np.arange(1, 11) / 100, 10), "result": [0] * 100},
        "one class": {"price": [0.8, 0.6], "result": [1, 1]},
        "a model that is noise": fair | {"price": rng.random(2000)},
        "a model that is biased": fair | {"price": fair["price"] ** 6},
        "a constant on the wrong side": {"price": [0.8] * 500, "result": rng.random(500) < 0.2},
        "near-certainties": {"price": sure, "result": rng.random(500) < sure},
    }
    for table in tables.values():
        assert len(oa.read(table)) == len(table["price"])


@pytest.mark.parametrize("name", ["question", "market_id", "Contract Name", "ticker", "id"])
def test_snapshots_are_clustered(name):
    table = {column: np.repeat(cells, 5) for column, cells in contracts(20).items()}
    markets = oa.read(table | {name: [f"q{row // 5}" for row in range(100)]})
    assert markets.cluster.tolist() == [row // 5 for row in range(100)]
    assert f"same {name}" in markets.provenance.notes[-1]


@pytest.mark.parametrize("named", [False, True])
def test_both_sides_are_clustered(named):
    table = {name: np.column_stack([cells, 1 - cells]).ravel() for name, cells in contracts(50).items()}
    names = {"market": [f"m{row // 2}" for row in range(100)]} if named else {}
    assert oa.read(table | names).cluster.tolist() == [row // 2 for row in range(100)]


def test_snapshots_of_whole_events_are_clustered():
    race, day = np.repeat(np.arange(10), 6), np.tile(np.repeat(["2024-01-01", "2024-01-02"], 3), 10)
    table = {
        "contest": race,
        "date": day,
        "price": [0.5, 0.3, 0.2] * 20,
        "won": np.arange(60) % 3 == race % 3,
    }
    assert np.bincount(oa.read(table, event="contest,date").cluster).tolist() == [2] * 10


def test_categories_and_teams_are_not_clusters():
    rng = np.random.default_rng(0)
    labels = {
        name: rng.choice(list("abcdefghijkl"), 400) for name in ("market", "event", "home", "away", "league")
    }
    days = np.datetime64("2020-01-01") + np.arange(400) * DAY
    assert oa.read(contracts() | labels | {"id": np.arange(400), "date": days}).cluster is None
    long = contracts() | labels | {"who": ["me"] * 400, "date": days}
    assert oa.read(long, forecaster="who", on="date,home,away").cluster is None


def test_a_named_cluster_is_kept():
    table = contracts(4) | {"question": list("aabb"), "topic": ["x", "", "", "x"]}
    assert oa.read(table, cluster="topic").cluster.tolist() == [0, 1, 2, 0]


def deadlines():
    """Markets that close early on Yes."""
    rng, table = np.random.default_rng(0), contracts()
    scheduled = np.datetime64("2023-01-01") + rng.integers(0, 365, 400) * DAY
    return table | {
        "scheduled": scheduled,
        "closed": scheduled - table["result"] * rng.integers(0, 60, 400) * DAY,
    }


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda table: {}, "do not show"),
        (lambda table: {"time": table["closed"] - 2 * DAY}, "do not show"),
        (lambda table: {"time": table["closed"] - np.tile([1, 7, 14, 30], 100) * DAY}, "do not show"),
        (lambda table: {"time": table["scheduled"] - 60 * DAY}, None),
        (lambda table: {"time": np.full(400, np.datetime64("2022-10-01"))}, None),
        (lambda table: {"closed": table["scheduled"] + DAY}, None),
        (
            lambda table: {
                "time": np.full(400, np.datetime64("2022-10-01")),
                "scheduled": table["scheduled"] + table["result"] * 200 * DAY,
            },
            "not yet due",
        ),
    ],
)
def test_early_closes_rule_out_a_verdict_unless_the_times_clear_them(change, reason):
    table = deadlines()
    why = oa.read(table | change(table)).sources[0].no_verdict
    assert why is None if reason is None else reason in why


def by_date(size=3000):
    """Fair markets that close on the day the thing happens: the day each opens, closes and is due."""
    rng = np.random.default_rng(0)
    opened, life = rng.integers(0, 250, size), rng.integers(10, 110, size)
    won = rng.random(size) < 0.4
    return opened, opened + np.where(won, rng.integers(1, life), life), opened + life, won


def why_no_verdict(market, day):
    _, closed, due, won = (each[market] for each in by_date())
    days = {"time": day, "closed": closed, "scheduled": due}
    table = {name: np.datetime64("2023-01-01") + each * DAY for name, each in days.items()}
    table |= {"market_id": market, "price": np.linspace(0.3, 0.5, len(won)), "result": won}
    return oa.read(table).sources[0].no_verdict


@pytest.mark.parametrize("step", [1, 7, 30])
@pytest.mark.parametrize("share", [0.5, 0.99, np.random.default_rng(0).random(3000)])
def test_prices_from_partway_through_the_actual_life_set_no_verdict(share, step):
    opened, closed, _, _ = by_date()
    day = (opened + share * (closed - opened)).astype(int) // step * step
    assert "too high or too low" in why_no_verdict(np.arange(3000), day)


@pytest.mark.parametrize("timetable", ["daily", "monthly", "leads"])
def test_a_timetable_kept_until_each_close_sets_the_verdict(timetable):
    opened, closed, due, _ = (each[:, None] for each in by_date())
    days = {"daily": np.arange(360), "monthly": np.arange(0, 360, 30), "leads": due - [30, 7, 1]}[timetable]
    is_open = (opened <= days) & (days < closed)
    assert why_no_verdict(is_open.nonzero()[0], np.broadcast_to(days, is_open.shape)[is_open]) is None


def test_the_last_days_before_each_close_set_no_verdict():
    days = by_date()[1][:, None] - np.arange(1, 8)
    assert "do not show" in why_no_verdict(np.repeat(np.arange(3000), 7), days.ravel())


def test_a_role_taken_from_a_name_is_reported():
    table = contracts() | {"my_model": contracts()["price"] ** 1.1}
    markets = oa.read(table, prob=["price", "my_model"])
    assert markets.source("my_model").role == "model"
    assert "Took my_model for a model" in str(oa.audit(markets))


def test_a_list_of_columns_is_explained(refusal):
    assert "For one source, give 'x,y,z'" in str(refusal(matches(), odds=["x", "y", "z"], outcome="result"))


def test_pooled_forecasters_are_pointed_out():
    table = contracts() | {"source": ["one", "other"] * 200}
    assert any("--forecaster source" in note for note in oa.read(table).provenance.notes)
    assert not any("pooled" in note for note in oa.read(table, by="source").provenance.notes)


def test_a_misspelt_built_in_grouping(refusal):
    table = contracts() | {"date": np.datetime64("2020-01-01") + np.arange(400) * DAY}
    assert "Did you mean 'year'?" in str(refusal(table, by="yaer"))
