"""Simulated tables as a user's own files would look, for `oddsaudit demo`, the guides and the analyzer."""

from collections.abc import Callable

from oddsaudit.simulate.examples import bets, football, forecasters, markets, model, quoted
from oddsaudit.simulate.examples.example import Example

KINDS: dict[str, Callable[[], Example]] = {
    "contracts": markets.contracts,
    "football": football.football,
    "history": markets.history,
    "trades": markets.trades,
    "model": model.model,
    "forecasters": forecasters.forecasters,
    "bets": bets.bets,
    "places": quoted.places,
    "books": quoted.books,
}
