"""Markets as they are quoted, read from tables as a user's would be."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from oddsaudit.inputs.reader import read
from oddsaudit.markets import Markets
from oddsaudit.simulate.examples.quoted import book_table, line_table, place_table
from validation.cases.verdict import PAID, VERDICT
from validation.harness import FALSE_ALARMS, POWER, Case, evidence, inefficient

TABLE = "Markets as they are quoted"
SCORES = "home_score,away_score"


def handicaps(rng: np.random.Generator, n: int = 3000, bias: float = 0.0) -> Markets:
    return read(line_table(n, bias=bias, rng=rng), handicap="line")


def totals(rng: np.random.Generator, bias: float = 0.0) -> Markets:
    table = line_table(3000, total=True, bias=bias, rng=rng)
    return read(table, odds="over_odds,under_odds", scores=SCORES, total="line")


def places(rng: np.random.Generator, races: int = 500, slope: float = 1.0, margin: float = 0.12) -> Markets:
    table = place_table(races, slope=slope, margin=margin, rng=rng)
    return read(table, odds="place_odds", outcome="position", event="race", winners="places")


def books(rng: np.random.Generator, n: int = 5000, slope: float = 1.0) -> Markets:
    return read(book_table(n, slope=slope, rng=rng))


def asks(rng: np.random.Generator) -> Markets:
    table = book_table(5000, rng=rng)
    return read({"yes_price": table["ask"], "no_price": 1 - table["bid"], "result": table["result"]})


def exchange(rng: np.random.Generator, slope: float = 1.0) -> Markets:
    """Three-way books whose back and lay odds lie up to 4% either side of the fair ones."""
    p = rng.dirichlet([6, 4, 5], 3000)
    true = p**slope / (p**slope).sum(axis=1, keepdims=True)
    table = {"result": np.array([*"HDA"])[(rng.random((3000, 1)) > true.cumsum(axis=1)[:, :2]).sum(axis=1)]}
    for name, way in (("back", -1), ("lay", 1)):
        odds = 1 + (1 / p - 1) * (1 + way * rng.uniform(0, 0.04, p.shape))
        table |= {f"{name}_{side}": column for side, column in zip("HDA", odds.T, strict=True)}
    return read(table, odds="back_H,back_D,back_A", lay="lay_H,lay_D,lay_A", outcome="result")


def fair(name: str, make: Callable[[np.random.Generator], Markets], samples: int = 500) -> Case:
    def trial(rng: np.random.Generator) -> dict[str, bool]:
        found = evidence(make(rng))
        paid = any(finding.significant and finding.kind == "profit" for finding in found.findings)
        return {VERDICT: inefficient(found), PAID: paid}

    return Case(TABLE, f"Fair: {name}", trial, {VERDICT: FALSE_ALARMS, PAID: FALSE_ALARMS}, samples)


def planted(name: str, make: Callable[[np.random.Generator], Markets]) -> Case:
    def trial(rng: np.random.Generator) -> dict[str, bool]:
        return {VERDICT: inefficient(evidence(make(rng)))}

    return Case(TABLE, f"Planted: {name}", trial, {VERDICT: POWER}, 200)


ORDER = 25
CASES = [
    fair("3,000 handicaps, with pushes and quarter lines", handicaps),
    fair("3,000 totals", totals),
    fair("500 place markets with dead heats, margin 12%", places),
    fair("60 place markets with no margin", partial(places, races=60, margin=0.0)),
    fair("5,000 books, a fifth of them empty or wide", books),
    fair("5,000 pairs of Yes and No asks", asks),
    fair("3,000 matches at back and lay odds", exchange),
    planted("handicaps that miss 0.2 goals of home advantage", partial(handicaps, bias=0.2)),
    planted("totals set 0.2 goals too low", partial(totals, bias=0.2)),
    planted(
        "place markets, margin 2%, true logit 1.5 times the priced one",
        partial(places, slope=1.5, margin=0.02),
    ),
    planted("place markets, margin 12%, true logit 2 times the priced one", partial(places, slope=2.0)),
    # Most of this bias may be a margin that lies on the longshots. Only the favourites pay, and they are few.
    replace(
        planted("place markets, margin 12%, true logit 1.4 times the priced one", partial(places, slope=1.4)),
        targets={},
    ),
    planted("books, true logit 1.4 times the middle's", partial(books, slope=1.4)),
    planted("back and lay odds, true logit 1.4 times the middle's", partial(exchange, slope=1.4)),
]
