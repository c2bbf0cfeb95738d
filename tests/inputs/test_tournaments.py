"""Long and wide tables of forecasters, and the exports of Metaculus and ForecastBench."""

import csv
import json
import zipfile

import numpy as np
import pytest

import oddsaudit as oa
from oddsaudit import simulate

LONG = {"forecaster": "forecaster", "on": "question"}


def scores(markets):
    return {entry.name: (entry.n, pytest.approx(entry.score)) for entry in oa.rank(markets).leaderboard}


def columns(header, *rows):
    return dict(zip(header.split(), map(list, zip(*rows, strict=True)), strict=True))


def write(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


UPDATES = columns(
    "forecaster question forecast outcome date closed",
    ("Ann", "q", 0.9, 1, "2024-01-10", "2024-01-11"),
    ("Ann", "q", 0.2, 1, "2024-01-01", "2024-01-11"),
    ("Bo", "q", 0.7, 1, "2024-01-01", "2024-01-11"),
    ("Bo", "q", 1.0, 1, "2024-01-12", "2024-01-11"),
)


def test_updates_count_once_by_the_time_that_each_stood():
    markets = oa.read(UPDATES, **LONG)
    assert scores(markets) == {"Ann": (1, 0.9 * 0.64 + 0.1 * 0.01), "Bo": (1, 0.09)}
    assert markets.provenance.dropped == {"forecast made after the close": 1}
    assert markets.source("Ann").p[0] == pytest.approx(0.27)


def test_updates_without_times_count_equally():
    untimed = {name: cells for name, cells in UPDATES.items() if name not in ("date", "closed")}
    assert scores(oa.read(untimed, **LONG)) == {"Ann": (1, 0.325), "Bo": (1, 0.045)}


def test_repeating_a_forecast_changes_nothing():
    table = {name: cells + cells[:1] * 50 for name, cells in UPDATES.items()}
    assert scores(oa.read(table, **LONG))["Ann"] == (1, 0.577)


def test_answering_late_is_no_advantage():
    rows = [
        (who, question, p, 1, day, "2024-01-11")
        for question in range(8)
        for who, p, day in [
            *[(early, 0.5, "2024-01-01") for early in "ab"],
            *[(early, 0.9, "2024-01-10") for early in "ab"],
            ("late", 0.8, "2024-01-10"),
        ]
    ]
    *_, last = board = oa.rank(oa.read(columns(" ".join(UPDATES), *rows), **LONG, trust=True)).leaderboard
    assert last.name == "late"
    assert last.score == min(entry.score for entry in board)


def test_many_forecasters_are_audited_as_their_median():
    table = simulate.tournament(250, 40, answers=20).table
    result = oa.audit(markets := oa.read(table, **LONG), n_resamples=100)
    medians = {q: np.median(table["forecast"][table["question"] == q]) for q in table["question"].tolist()}
    assert markets.source("crowd").p[::2] == pytest.approx(list(medians.values()))
    assert (list(result.sources), result.input.pooled) == (["crowd"], 250)
    assert "oddsaudit rank" in " ".join(str(result).split())
    assert [source.name for source in oa.read(table, **LONG, source="F007").sources] == ["crowd", "F007"]


def test_a_market_beside_the_forecasts_is_a_baseline_and_not_ranked():
    table = simulate.tournament(5, 40, answers=40, spread=0).table
    result = oa.rank(
        oa.read({**table, "price": np.full(200, 0.5)}, **LONG, prob=["forecast", "market=price"])
    )
    assert (len(result.leaderboard), result.baselines[0].kind, result.baselines[0].score) == (
        5,
        "market",
        0.25,
    )


@pytest.mark.parametrize("options", [{}, {"on": "id"}, {"on": "id", "outcome": "resolution"}])
def test_a_wide_table_with_its_results_in_a_second(tmp_path, options):
    wide = [
        ["name", "age", "Rain?", "Snow?", "Hail?"],
        ["Ann", 31, "80%", "", "5%"],
        ["Bo", 45, "60%", "30%", "1%"],
    ]
    results = [["id", "resolution"], ["snow?", "No"], ["Rain?", "Yes"], ["Hail?", ""]]
    files = write(tmp_path / "wide.csv", wide), write(tmp_path / "results.csv", results)
    markets = oa.read(files[0], forecaster="name", join=files[1], **options)
    assert scores(markets) == {"Ann": (1, 0.04), "Bo": (2, 0.125)}
    assert markets.provenance.dropped == {"no result": 2}


def test_a_wide_table_names_its_bad_cell_and_its_missing_questions(refusal):
    results = {"question": ["q1", "q2"], "outcome": [1, 0]}
    wide = {"name": ["a", "b"], "q1": [0.5, 0.6], "q2": [0.1, "soon"]}
    assert "row 1 (counting from 0), question q2" in str(refusal(wide, forecaster="name", join=results))
    assert "named after a question" in str(
        refusal({"name": ["a"], "x": [0.5]}, forecaster="name", join=results)
    )


def day(number):
    return f"2024-01-{number:02} 00:00:00+00:00"


@pytest.mark.parametrize("anonymous", [False, True])
def test_metaculus(tmp_path, refusal, anonymous):
    questions = [
        [
            "Question ID",
            "Post ID",
            "Question Type",
            "Scheduled Close Time",
            "Actual Close Time",
            "Resolution",
        ],
        [1, 2, "binary", day(21), day(11), "yes"],
        [2, 1, "binary", day(11), day(11), "no"],
        [3, 3, "binary", day(11), "", ""],
        [4, 4, "binary", day(11), day(11), "annulled"],
        [5, 5, "numeric", day(11), day(11), "12.5"],
    ]
    who = ["Forecaster (Anonymized)"] if anonymous else ["Forecaster ID", "Forecaster Username"]
    forecasts = [
        ["Question ID", *who, "Start Time", "End Time", "Probability Yes", "Probability of Resolution"]
    ] + [
        [question, *[user, name][anonymous:], day(start), end and day(end), p, 1]
        for question, user, name, start, end, p in [
            (1, 7, "ann", 1, 5, 0.5),
            (1, 7, "ann", 5, "", 0.9),
            (1, 8, "bo", 1, 3, 0.2),  # withdrawn for six days
            (1, 8, "bo", 9, "", 0.6),
            (2, 8, "bo", 1, "", 0.1),
            (1, "", "recency_weighted", 1, "", 0.7),
            *[(question, 7, "ann", 1, "", 0.5) for question in (3, 4)],
            (5, 7, "ann", 1, "", ""),
        ]
    ]
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as export:
        for name, rows in [
            ("question", questions),
            ("forecast", forecasts),
            ("score", [["Question ID", "Score"]]),
        ]:
            export.write(write(tmp_path / f"{name}_data.csv", rows), f"{name}_data.csv")
    markets = oa.read(tmp_path / "export.zip")
    assert scores(markets) == {"ann": (1, 0.4 * 0.25 + 0.6 * 0.01), "bo": (2, (0.4 + 0.01) / 2)}
    assert markets.provenance.dropped == {"not a yes/no question": 1, "no result": 1, "void": 1}
    assert [(b.name, b.score) for b in oa.rank(markets).baselines] == [
        ("recency_weighted", pytest.approx(0.09))
    ]
    assert "question_data.csv" in str(refusal(tmp_path / "forecast_data.csv"))


def test_forecastbench(tmp_path, refusal):
    keys = ("id", "source", "direction", "resolution_date")
    asked = [
        ("m1", "manifold", None, None),
        ("m2", "manifold", None, None),
        ("d", "fred", None, "2024-07-28"),
        ("d", "fred", None, "2024-08-20"),
        ("d", "fred", None, "2030-01-01"),
        (["m1", "m2"], "manifold", [1, -1], None),
        (["m1", "m2"], "manifold", [-1, -1], None),
    ]

    def save(due, name, kind, records, **shared):
        content = {**shared, "forecast_due_date": due, kind: records}
        (tmp_path / f"{due}.{name}.json").write_text(json.dumps(content))

    for model, p in (("low", 0.2), ("high", 0.9)):
        said = [{**dict(zip(keys, key, strict=True)), "forecast": p} for key in asked]
        save("2024-07-21", model, "forecasts", said, organization="Lab", model=model)
    assert "resolution set" in str(refusal(tmp_path))
    for due, values in (("2024-07-21", [1, 1.0, 0, 1, None, 1, 0]), ("2024-08-04", [0] * 7)):
        records = [
            dict(zip(keys, key, strict=True))
            | {"resolution_date": key[3] or "2024-09-01", "resolved_to": value, "resolved": key[0] != "m2"}
            for key, value in zip(asked, values, strict=True)
            if value is not None
        ]
        save(due, "resolution_set", "resolutions", records)
    frozen = [
        {"id": i, "source": s, "freeze_datetime_value": v}
        for i, s, v in [("m1", "manifold", "0.6"), ("d", "fred", "0.5")]
    ]
    save("2024-07-21", "llm", "questions", frozen)
    markets = oa.read(tmp_path)
    assert scores(markets) == {"low": (5, (3 * 0.64 + 2 * 0.04) / 5), "high": (5, (3 * 0.01 + 2 * 0.81) / 5)}
    assert markets.provenance.dropped == {"no result": 4}  # m2 stands at a price of 1, and is still open
    result = oa.rank(markets)
    assert [(b.kind, b.n, b.score) for b in result.baselines] == [("market", 1, pytest.approx(0.16))]
    assert result.clusters == 2
