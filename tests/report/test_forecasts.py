"""What a forecaster is told: in their own words, lead by lead, and over time."""

import html
import re

import numpy as np
import pytest

import oddsaudit as oa
from oddsaudit.report.html import render
from tests.report.test_words import texts

OF_MARKETS = re.compile(
    r"\w*pric(?:e|ing)\w*|\b(?:bets?|betting|backing|odds|returns?|returned|stakes?|kelly|profit|fees?|margin"
    r"|longshots?|favourites?|bookmakers?|money|\w*efficien\w+)\b",
    re.IGNORECASE,
)


def weather(days=800, slope=1.0, seed=0):
    rng = np.random.default_rng(seed)
    logit = rng.normal(-0.5, 1.6, days)
    return {
        "date": np.datetime64("2021-01-01") + np.arange(0, 2 * days, 2).astype("m8[D]"),
        "forecast": (1 / (1 + np.exp(-logit / slope))).round(2),
        "rain": (rng.random(days) < 1 / (1 + np.exp(-logit))) * 1,
        "town": rng.choice(["north", "south"], days),
    }


def services():
    """A is the better one a day ahead, and B five days ahead. Pooled, they would tie."""
    rng, days = np.random.default_rng(0), 600
    logit = rng.normal(0, 1.6, days)
    rain = (rng.random(days) < 1 / (1 + np.exp(-logit))) * 1
    rows = [
        (f"q{day}", name, lead, round(1 / (1 + np.exp(-logit[day] - rng.normal(0, noise))), 2), rain[day])
        for name, lead, noise in [("A", 1, 0.1), ("B", 1, 1.5), ("A", 5, 1.5), ("B", 5, 0.1)]
        for day in range(days)
    ]
    return dict(
        zip(["question", "who", "lead_days", "p", "rain"], map(list, zip(*rows, strict=True)), strict=True)
    )


def with_gaps():
    table = weather(slope=0.6)
    table["forecast"][::50] = np.nan
    return oa.read(table, prob="forecast", outcome="rain", by="town")


FORECASTS = {
    "overconfident, with gaps": with_gaps,
    "right": lambda: oa.read(weather(), prob="forecast", outcome="rain"),
    "a model": lambda: oa.read(weather(slope=1.7), prob="p=forecast", outcome="rain", model="p"),
    "tiny": lambda: oa.read(weather(9), prob="forecast", outcome="rain"),
    "leads": lambda: oa.read(services(), prob="p", outcome="rain", forecaster="who", on="question"),
}


@pytest.mark.parametrize("name", [*FORECASTS, "overconfident, with gaps; watched", "right; watched"])
def test_no_output_on_forecasts_speaks_of_prices_bets_or_returns(name):
    name, _, watched = name.partition("; ")
    result = oa.audit(FORECASTS[name](), n_resamples=100, monitor=bool(watched))
    page = re.sub(r"<(script|style)\b.*?</\1>", "", render(result.page(), script=""), flags=re.S)
    titles = re.findall(
        r"""['"]title['"]: ['"]([^'"]*)""", str([chart.plot for chart in result.charts.values()])
    )
    shown = [str(result), html.unescape(re.sub(r"<[^>]+>", " ", page)), *titles, *texts(result.to_dict())]
    assert not (wrong := [line for text in shown for line in text.splitlines() if OF_MARKETS.search(line)]), (
        wrong
    )
    assert {"Are they overconfident?", "Do they show skill?"} <= {each.question for each in result.summary}


@pytest.mark.parametrize(
    ("slope", "word", "lead"), [(0.6, "overconfident", "Yes"), (1.7, "underconfident", "No")]
)
@pytest.mark.parametrize("model", [None, "forecast"])
def test_too_much_and_too_little_confidence_are_told_apart(slope, word, lead, model):
    result = oa.audit(
        oa.read(weather(slope=slope), prob="forecast", outcome="rain", model=model), n_resamples=100
    )
    assert result.verdict.headline == f"These forecasts are {word}."
    assert result.verdict.inefficient is (None if model else True)
    assert result.summary[1].answer.startswith(lead)


@pytest.mark.parametrize(
    ("header", "options", "is_forecast"),
    [
        ("forecast,outcome", {}, True),
        ("y_prob,y_true", {}, True),
        ("probability,observed", {}, True),
        ("probability,outcome", {}, False),
        ("price,observed", {}, False),
        ("forecast,outcome,volume", {}, False),
        ("forecast,outcome", {"prob": "market=forecast"}, False),
    ],
)
def test_a_source_is_a_forecast_only_where_the_names_leave_no_doubt(header, options, is_forecast):
    table = weather(100)
    columns = dict(
        zip(header.split(","), [table["forecast"], table["rain"], np.arange(100) * 7], strict=False)
    )
    (source,) = oa.read(columns, **options).sources
    assert (source.offered_at is None) == is_forecast


def test_a_market_beside_a_model_stays_a_market():
    table = weather(100)
    markets = oa.read(
        table | {"p": table["forecast"]}, prob=["p", "forecast"], outcome="rain", model="forecast"
    )
    assert [source.offered_at is None for source in markets.sources] == [False, True]


@pytest.mark.parametrize("on", ["question", "question,lead_days"])
def test_forecasters_are_compared_lead_by_lead_and_never_pooled(on):
    result = oa.audit(oa.read(services(), prob="p", outcome="rain", forecaster="who", on=on), n_resamples=100)
    rows = [row for row in result.comparisons if row.main]
    assert [(row.lead, row.ranked[0], row.n, row.significant) for row in rows] == [
        ("1", "A", 600, True),
        ("5", "B", 600, True),
    ]
    assert result.sources["A"].clusters == 600
    assert "A is more accurate than B at a lead of 1" in " ".join(finding.text for finding in result.findings)
    assert "Lead (lead_days)" in str(result) and "Logit slope" not in str(result)


@pytest.mark.parametrize(
    ("step", "unit", "first", "end"),
    [
        (3, "week", "2020-12-28", "2021-01-04"),
        (24, "month", "2021-01", "2021-02"),
        (72, "quarter", "2021 Q1", "2021-04"),
    ],
)
def test_scores_over_time_are_those_of_each_periods_own_events(step, unit, first, end):
    table = weather() | {
        "date": np.datetime64("2021-01-01T00") + np.arange(0, 800 * step, step).astype("m8[h]")
    }
    found = oa.audit(oa.read(table, prob="forecast", outcome="rain"), n_resamples=100).over_time
    assert (found.unit, found.rows[0].period, sum(row.n for row in found.rows)) == (unit, first, 800)
    own = table["date"] < np.datetime64(end)
    assert found.rows[0].score.value == pytest.approx(oa.brier(table["forecast"][own], table["rain"][own]))
