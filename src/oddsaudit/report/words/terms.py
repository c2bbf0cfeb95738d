"""The words that differ between a market's prices and someone's forecasts."""

from dataclasses import dataclass

from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.analyses.study import Study


@dataclass(frozen=True)
class Terms:
    market: bool
    """Only a market has bets and returns."""
    price: str
    prices: str
    priced: str
    won: str
    win: str
    merit: str
    event: str
    """What a history has many prices of."""


PRICES = Terms(True, "price", "prices", "priced", "won", "win", "efficiency", "market")
FORECASTS = Terms(False, "forecast", "forecasts", "forecast", "happened", "happen", "skill", "question")


def terms_of(subject: Study | SourceResult) -> Terms:
    """A whole study speaks of prices if any of its sources is a market."""
    sources = subject.sources.values() if isinstance(subject, Study) else [subject]
    return FORECASTS if all(source.is_forecast for source in sources) else PRICES
