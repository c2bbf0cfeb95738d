"""Simulated markets whose truth is known: for demonstrations, power studies and tests of the verdict.

`slope` is the true logit over the priced one. At 1 the prices are right; above 1 longshots are overpriced.
"""

from oddsaudit.simulate.bookmaker import matches
from oddsaudit.simulate.contracts import both_sides, contracts, ladders, polymarket_prices, races, snapshots
from oddsaudit.simulate.exchange import trades
from oddsaudit.simulate.leagues import leagues
from oddsaudit.simulate.paths import History, price_paths
from oddsaudit.simulate.rivals import market_and_models, open_and_close, with_model
from oddsaudit.simulate.tournaments import tournament

__all__ = [
    "History",
    "both_sides",
    "contracts",
    "ladders",
    "leagues",
    "market_and_models",
    "matches",
    "open_and_close",
    "polymarket_prices",
    "price_paths",
    "races",
    "snapshots",
    "tournament",
    "trades",
    "with_model",
]
