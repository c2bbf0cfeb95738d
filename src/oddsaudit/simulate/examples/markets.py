"""Prediction markets: one price for each contract, or a history of them."""

import numpy as np

from oddsaudit import simulate
from oddsaudit.simulate.examples.example import Example


def contracts() -> Example:
    price = simulate.polymarket_prices().round(4)
    markets = simulate.contracts(price, slope=1.25, rng=1)
    columns = {
        "contract": np.arange(len(price)) + 1,
        "topic": np.random.default_rng(0).choice(["Politics", "Sport", "Weather"], len(price)),
        "price": price,
        "outcome": np.array(markets.labels)[markets.winner],
    }
    return Example(
        "Longshots are overpriced: the true logit slope is 1.25.", {"simulated-contracts.csv": columns}
    )


def history() -> Example:
    made = simulate.price_paths(1500, days=(20, 60), reaction=0.6, half_life=3)
    return Example(
        "Prices are slow: they take in 60% of each day's news at once, and the rest over the next days.",
        {"simulated-markets.csv": made.table, "simulated-prices.csv": made.prices},
        {"history": "simulated-prices.csv"},
    )


def trades() -> Example:
    made = simulate.trades(1500, days=(10, 30), per_day=3, half_spread=0.02, skew=0.5)
    return Example(
        "Prices are fair, and takers know nothing. They pay 2 cents a contract over the price, to the makers.",
        {"simulated-traded-markets.csv": made.table, "simulated-trades.csv": made.prices},
        {"history": "simulated-trades.csv"},
    )
