"""A modeller's files: a model beside a bookmaker, and two forecasts at several leads."""

import numpy as np

from oddsaudit.simulate.examples.example import Columns, Example
from oddsaudit.simulate.rivals import open_and_close, with_margin, with_model

_MATCHES, _DAYS = 4000, 700
_TOWNS = ("Ashford", "Birchton", "Cedarby", "Elmfield", "Firport")
_CLUBS = ("City", "Rovers", "Town", "United")
_SIDES = ("home", "draw", "away")
_SIGNALS = {"local": {1: 2.0, 3: 1.2, 7: 0.4}, "national": {1: 1.5, 3: 1.2, 7: 0.9}}
"""How much each service knows, by the days ahead."""


def model() -> Example:
    return Example(
        "The odds are fair for what the bookmaker knows. The model is noisier, and knows a little that they lack.",
        {**_matches_and_model(), "simulated-leads.csv": _leads()},
        {
            "odds": "book=book_home,book_draw,book_away",
            "join": "simulated-model.csv",
            "on": "date,home,away",
            "prob": "mine=p_home,p_draw,p_away",
        },
    )


def _matches_and_model() -> dict[str, Columns]:
    """Each team plays once a day. The model's file spells one of them in its own way."""
    rng = np.random.default_rng(0)
    priced = with_margin(open_and_close(_MATCHES, news=0.2, rng=rng), "proportional")
    markets = with_model(priced, insight=0.4, noise=0.55, rng=rng)
    *_, book, mine = markets.sources
    dates = np.asarray(markets.time).astype("datetime64[D]")
    teams = np.array([f"{town} {club}" for town in _TOWNS for club in _CLUBS])
    playing = np.concat([rng.permutation(teams) for _ in np.unique(dates)]).reshape(-1, 2).T
    respelled = np.strings.replace(playing, "Ashford United", "Ashford Utd")
    odds, chances = (1 / book.quoted).round(2).reshape(-1, 3).T, mine.p.round(4).reshape(-1, 3).T
    return {
        "simulated-matches.csv": {
            **dict(zip(("date", "home", "away"), (dates, *playing), strict=True)),
            **{f"book_{side}": column for side, column in zip(_SIDES, odds, strict=True)},
            "result": np.array(markets.labels)[markets.winner],
        },
        "simulated-model.csv": {
            **dict(zip(("date", "home", "away"), (dates, *respelled), strict=True)),
            **{f"p_{side}": column for side, column in zip(_SIDES, chances, strict=True)},
        },
    }


def _leads() -> Columns:
    """Each forecast is the exact chance of rain, given a signal that weakens with the lead."""
    rng = np.random.default_rng(0)
    rained = rng.random(_DAYS) < 0.5
    rows = [(service, lead, signal) for service, leads in _SIGNALS.items() for lead, signal in leads.items()]
    service, lead, signal = (np.repeat(column, _DAYS) for column in zip(*rows, strict=True))
    day = np.tile(np.arange(_DAYS), len(rows))
    logit = signal * rng.normal(signal * (rained[day] - 0.5))
    return {
        "date": np.datetime64("2024-01-01") + day.astype("timedelta64[D]"),
        "service": service,
        "days_ahead": lead,
        "forecast": (1 / (1 + np.exp(-logit))).round(3).clip(0.001, 0.999),
        "outcome": np.where(rained[day], "Yes", "No"),
    }
