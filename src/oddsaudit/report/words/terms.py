"""The words that differ between a market's prices and someone's forecasts."""

from dataclasses import dataclass, replace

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
    unit: str = "event"
    """What a sample's size counts."""


PRICES = Terms(True, "price", "prices", "priced", "won", "win", "efficiency", "market")
FORECASTS = Terms(False, "forecast", "forecasts", "forecast", "happened", "happen", "skill", "question")


def terms_of(subject: Study | SourceResult) -> Terms:
    """A whole study speaks of prices if any of its sources is a market."""
    sources = subject.sources.values() if isinstance(subject, Study) else [subject]
    terms = FORECASTS if all(source.is_forecast for source in sources) else PRICES
    if all(source.is_snapshots for source in sources):
        return replace(terms, unit="snapshot")
    return replace(terms, unit="runner") if all(source.runners for source in sources) else terms
