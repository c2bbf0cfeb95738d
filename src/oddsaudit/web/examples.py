"""Simulated tables to try the analyzer on, as a user's own file would look."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from oddsaudit import simulate
from oddsaudit.inputs.keywords import Options
from oddsaudit.simulate.rivals import open_and_close, with_margin


@dataclass(frozen=True)
class Example:
    file: str
    truth: str
    text: str
    options: Options
    """The keywords with which `read` takes it."""


def bookmaker(matches: int = 3000) -> Example:
    rng = np.random.default_rng(0)
    markets = with_margin(open_and_close(matches, news=0.2, rng=rng), "proportional")
    columns: dict[str, ArrayLike] = {
        "date": np.asarray(markets.time).astype("datetime64[D]"),
        "league": rng.choice(["North", "South", "West"], matches),
        "result": np.array(markets.labels)[markets.winner],
    }
    odds = {s.name: [f"{s.name}_{side}" for side in ("home", "draw", "away")] for s in markets.sources}
    for source in markets.sources:
        decimal = np.maximum(1 / source.quoted, 1.01).round(2).reshape(-1, 3)
        columns |= zip(odds[source.name], decimal.T, strict=True)
    return Example(
        "simulated-odds.csv",
        "The odds are fair but for a proportional margin, and the closing ones know a little more.",
        _csv(columns),
        {"odds": odds, "outcome": "result", "time": "date", "by": "league"},
    )


def prediction_market() -> Example:
    rng = np.random.default_rng(0)
    price = simulate.polymarket_prices(rng=rng).round(4)
    markets = simulate.contracts(price, slope=1.4, rng=rng)
    columns: dict[str, ArrayLike] = {
        "contract": np.arange(len(price)) + 1,
        "topic": rng.choice(["Politics", "Sport", "Weather"], len(price)),
        "price": price,
        "outcome": np.array(markets.labels)[markets.winner],
    }
    return Example(
        "simulated-market.csv",
        "Longshots are overpriced: the true logit slope is 1.4.",
        _csv(columns),
        {"prob": "price", "outcome": "outcome"},
    )


EXAMPLES: dict[str, Callable[[], Example]] = {"bookmaker": bookmaker, "market": prediction_market}


def _csv(columns: Mapping[str, ArrayLike]) -> str:
    cells = [np.asarray(column).astype(str).tolist() for column in columns.values()]
    return "".join(",".join(row) + "\n" for row in [list(columns), *zip(*cells, strict=True)])
