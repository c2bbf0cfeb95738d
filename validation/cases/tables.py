"""Fair markets in plain tables, read as a user's would be, with no cluster named."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from oddsaudit.inputs.reader import read
from validation.cases.verdict import VERDICT
from validation.harness import FALSE_ALARMS, POWER, Case, evidence, inefficient

CLUSTERED, ALLOWED = "Clustered", "Allowed to set the verdict"
Columns = dict[str, Any]


def _labels(numbers: np.ndarray) -> list[str]:
    return [f"q{number}" for number in numbers.ravel().tolist()]


def repeats(rng: np.random.Generator, column: str) -> Columns:
    price, question = rng.uniform(0.05, 0.95, 200), rng.permutation(np.repeat(np.arange(200), 20))
    won = rng.random(200) < price
    return {"price": price[question], "outcome": won[question], column: _labels(question)}


def ladders(rng: np.random.Generator, column: str, n: int) -> Columns:
    price = rng.uniform(0.02, 0.98, (n, 7))
    won = rng.random((n, 1)) < price
    return {"price": price.ravel(), "outcome": won.ravel(), column: _labels(np.arange(7 * n) // 7)}


def categories(rng: np.random.Generator) -> Columns:
    price = rng.uniform(0.02, 0.98, 1000)
    others = {"category": rng.integers(0, 20, 1000), "team": rng.integers(0, 200, 1000)}
    return {"price": price, "outcome": rng.random(1000) < price} | {n: _labels(v) for n, v in others.items()}


def by_date(rng: np.random.Generator, moment: Callable[..., np.ndarray], n: int = 2000) -> Columns:
    """If the thing happens, it does so at a uniform time, and the market closes. `moment` is the price's age."""
    opened, life, first = rng.integers(0, 255, n), rng.integers(10, 110, n), rng.uniform(0.05, 0.6, n)
    won = rng.random(n) < first
    lived = np.where(won, life * rng.random(n), life)
    age = moment(rng, opened, life, lived)
    is_open = (age >= 0) & (age < lived)
    still_to_come = (first * (1 - age / life))[is_open]
    days = {"time": opened + age, "closed": opened + lived, "scheduled": opened + life}
    start = np.datetime64("2020-01-01T00:00:00")
    return {"price": still_to_come / (still_to_come + 1 - first[is_open]), "outcome": won[is_open]} | {
        name: start + (day[is_open] * 86_400).astype("timedelta64[s]") for name, day in days.items()
    }


def fair(name: str, make: Callable[[np.random.Generator], Columns], *expected: str) -> Case:
    def trial(rng: np.random.Generator) -> dict[str, bool]:
        markets = read(make(rng))
        return {
            VERDICT: inefficient(evidence(markets)),
            CLUSTERED: markets.cluster is not None,
            ALLOWED: markets.sources[0].no_verdict is None,
        }

    targets = {CLUSTERED: FALSE_ALARMS, VERDICT: FALSE_ALARMS} | dict.fromkeys(expected, POWER)
    return Case("False verdicts on plain tables, with no cluster named", name, trial, targets)


def priced(when: str, moment: Callable[..., np.ndarray], *expected: str) -> Case:
    return fair(f"By-date markets priced {when}", partial(by_date, moment=moment), *expected)


ORDER = 20
CASES = [
    fair("200 questions on 20 rows each, by `symbol`", partial(repeats, column="symbol"), CLUSTERED),
    fair("300 ladders by `event_title`", partial(ladders, column="event_title", n=300), CLUSTERED),
    fair("25 ladders by `event`", partial(ladders, column="event", n=25), CLUSTERED),
    fair("25 ladders by `underlying`", partial(ladders, column="underlying", n=25), CLUSTERED),
    fair("1,000 separate questions with categories and teams", categories),
    priced("halfway through their actual life", lambda rng, opened, life, lived: lived / 2),
    priced("at a random moment of it", lambda rng, opened, life, lived: lived * rng.random(len(lived))),
    priced(
        "on the last weekly date before the close",
        lambda rng, opened, life, lived: (opened + lived - 0.01) // 7 * 7 - opened,
    ),
    priced("20 days before the scheduled end", lambda rng, opened, life, lived: life - 20, ALLOWED),
    priced("on one date", lambda rng, opened, life, lived: 150 - opened, ALLOWED),
]
