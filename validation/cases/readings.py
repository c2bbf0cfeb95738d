"""Tables that a guess could misread, and honest ones with columns that could raise a needless question."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.reader import read
from validation.cases.verdict import VERDICT
from validation.harness import FALSE_ALARMS, Case, evidence, inefficient

TABLE = "Tables read with no options"
ASKED, CLUSTERED = "Stopped to ask", "Clustered"
type Columns = dict[str, Any]


def _contracts(rng: np.random.Generator, n: int) -> tuple[np.ndarray, np.ndarray]:
    price = rng.uniform(0.03, 0.97, n).round(2)
    return price, rng.random(n) < price


def picks(rng: np.random.Generator, n: int) -> Columns:
    price, won = _contracts(rng, n)
    return {"lean": price > 0.5, "confidence": np.maximum(price, 1 - price), "outcome": won}


def tokens(rng: np.random.Generator, n: int) -> Columns:
    price, won = _contracts(rng, n)
    return {"outcome": rng.random(n) < 0.5, "price": price, "paid": won}


def numerals(rng: np.random.Generator, n: int) -> Columns:
    chances = rng.dirichlet([5, 3, 4], n) * 0.85 + 0.05
    winner = (rng.random((n, 1)) > chances.cumsum(axis=1)).sum(axis=1)
    odds = dict(zip(["home_odds", "draw_odds", "away_odds"], (1 / chances).T, strict=True))
    return odds | {"result": np.array([1, 0, 2])[winner]}


def honest(rng: np.random.Generator, n: int, boldness: float) -> Columns:
    price, won = _contracts(rng, n)
    return {
        "probability": price**boldness / (price**boldness + (1 - price) ** boldness),
        "outcome": won,
        "weekend": rng.random(n) < 0.3,
        "turnout": rng.random(n),
        "traders": rng.integers(2, 60, n),
        "date": np.datetime64("2024-01-01") + rng.integers(0, 90, n).astype("timedelta64[D]"),
    }


def case(name: str, make: Callable[[np.random.Generator], Columns], *rare: str) -> Case:
    def trial(rng: np.random.Generator) -> dict[str, bool]:
        try:
            markets = read(make(rng))
        except InputError:
            return {ASKED: True, VERDICT: False, CLUSTERED: False}
        return {ASKED: False, VERDICT: inefficient(evidence(markets)), CLUSTERED: markets.cluster is not None}

    return Case(TABLE, name, trial, dict.fromkeys(rare, FALSE_ALARMS), samples=400)


ORDER = 21
CASES = [
    *(
        case(f"{n} fair {name}", partial(make, n=n), VERDICT)
        for name, make in (
            ("picks, with the confidence in each", picks),
            ("tokens, whose `outcome` is the side", tokens),
            ("matches, with results 1, 0, 2", numerals),
        )
        for n in (40, 200)
    ),
    *(
        case(
            f"{n} {name} forecasts, beside unrelated columns",
            partial(honest, n=n, boldness=boldness),
            ASKED,
            CLUSTERED,
        )
        for name, boldness in (("fair", 1), ("overconfident", 2.5))
        for n in (40, 200)
    ),
]
