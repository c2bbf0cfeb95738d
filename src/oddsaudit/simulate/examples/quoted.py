"""Tables of markets as they are quoted: on lines, for places, and with a bid and an ask."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsaudit.simulate.examples.example import Example
from oddsaudit.stats.arrays import Floats, Seed
from oddsaudit.stats.money.lines import cover
from oddsaudit.stats.prices.places import place_chances

type Table = dict[str, NDArray[Any]]

_SCORES = np.arange(-15, 26.0)
_DEAD_HEAT = 0.02


def places() -> Example:
    return Example(
        "The odds are fair but for a margin of 12%. Races of eight or more pay three places, and the others two.",
        {"simulated-places.csv": place_table(1500)},
        {"odds": "place_odds", "outcome": "position", "event": "race", "winners": "places"},
    )


def books() -> Example:
    return Example(
        "The middles overprice longshots, with a true logit slope of 1.3. One book in five is empty or very wide.",
        {"simulated-books.csv": book_table(6000, slope=1.3)},
    )


def line_table(n: int, *, total: bool = False, bias: float = 0.0, rng: Seed = 0) -> Table:
    """Low-scoring matches on whole, half and quarter lines, with odds that are fair but for 4%.

    The lines run up to a goal either side of the even one. The first side's lead, or the total, is truly
    `bias` higher than the odds assume.
    """
    rng = np.random.default_rng(rng)
    usual = rng.uniform(5, 7, n) if total else rng.normal(0.3, 0.8, n).clip(-3, 3)
    line = np.round(4 * (rng.uniform(-1, 1, n) - usual)) / 4
    score = np.round(usual + bias + rng.logistic(0, 0.8, n)).clip(0 if total else None)
    edges = np.append(_SCORES - 0.5, np.inf)
    chances = np.diff(1 / (1 + np.exp((usual[:, None] - edges) / 0.8)), axis=1)
    covers = cover(_SCORES, line[:, None])
    first = (chances * np.maximum(covers, 0)).sum(axis=1) / (chances * np.abs(covers)).sum(axis=1)
    away = np.floor(score * rng.random(n)) if total else np.maximum(-score, 0) + rng.poisson(0.7, n)
    sides = ("over", "under") if total else ("home", "away")
    return {
        "home_score": (score - away if total else score + away).astype(int),
        "away_score": away.astype(int),
        "line": -line if total else line,
        **{f"{side}_odds": _odds(1.04 * p) for side, p in zip(sides, (first, 1 - first), strict=True)},
    }


def place_table(races: int, *, slope: float = 1.0, margin: float = 0.12, rng: Seed = 0) -> Table:
    """Fields of 5 to 14, with finishing positions for the placed, and now and then a dead heat."""
    rng = np.random.default_rng(rng)
    runners = rng.integers(5, 15, races)
    race, paid = np.repeat(np.arange(races), runners), np.where(runners >= 8, 3.0, 2.0)
    strength = rng.normal(0, 1.0, len(race))

    def chances(logit: Floats, sums: Floats) -> Floats:
        return place_chances(1 / (1 + np.exp(-logit)), race, sums, "odds_ratio")

    # Points one apart fall on exactly as many runners as there are places, each with its own chance.
    true = chances(slope * strength, paid)
    ends, start = np.cumsum(true), rng.random(races)
    draws = start, start + _DEAD_HEAT * (rng.random(races) < 0.2)
    first, second = (np.floor(ends - u[race]) > np.floor(ends - true - u[race]) for u in draws)
    sure = first & second
    ahead = np.cumsum(sure) - np.repeat(np.append(0, np.cumsum(sure))[np.cumsum(runners) - runners], runners)
    position = np.select([sure, first | second], [ahead, np.bincount(race, sure)[race] + 1], 0)
    return {
        "race": race + 1,
        "places": paid[race].astype(int),
        "place_odds": _odds(chances(strength, paid * (1 + margin))),
        "position": position.astype(int),
    }


def book_table(n: int, *, slope: float = 1.0, rng: Seed = 0) -> Table:
    """Yes/no books in cents, up to 8 wide. The chance lies anywhere inside a fair one."""
    rng = np.random.default_rng(rng)
    chance, width = rng.uniform(0.03, 0.97, n), rng.integers(1, 8, n) / 100
    below = width * rng.random(n)
    bid, ask = np.floor(100 * (chance - below)) / 100, np.ceil(100 * (chance - below + width)) / 100
    thin = rng.random(n)
    bid = np.select([thin < 0.15, thin < 0.2], [0, 0.05], bid).clip(0)
    ask = np.select([thin < 0.15, thin < 0.2], [1, 0.9], ask).clip(None, 1)
    won = rng.random(n) < chance**slope / (chance**slope + (1 - chance) ** slope)
    return {"bid": bid, "ask": ask, "result": np.where(won, "yes", "no")}


def _odds(quoted: Floats) -> Floats:
    return np.maximum(1 / quoted, 1.01).round(2)
