"""Whether a table evidently holds forecasts and not a market's prices, and whether it has several leads."""

import re
from collections.abc import Iterable

from oddsaudit.inputs.names import MISSING, name_key, value_key
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.values.outcomes import words

_OF_MARKETS = re.compile(
    r"prices?|odds|markets?|bids?|asks?|volume|liquidity|ticker|contracts?|cents|exchange|implied|trades?|traders?"
    r"|platform|book|bookie|bookmaker|sportsbook|polymarket|kalshi|predictit|manifold|betfair|smarkets"
)
_OF_FORECASTS = re.compile(
    r"forecast(s|ers?|ed)?|predictions?|predicted|pred|proba|confidence|credence|belief|model|classifier"
    r"|pop|rain|rained|precip(itation)?|obs|observed"
)
_OF_CLASSIFIERS = {"yprob", "ytrue", "yscore", "phat"}
_LEAD = re.compile(
    r"(forecast)?(lead(time)?|horizon)(h|d|hours?|days?)?|(hours|days|weeks|months)(ahead|out)"
)
_LENGTH = re.compile(r"\+?\d+(\.\d+)? ?[a-z]{0,6}")


def speaks_of_markets(names: Iterable[str]) -> bool:
    return any(_OF_MARKETS.fullmatch(word.lower()) for name in names for word in [name, *words(name)])


def speaks_of_forecasts(names: Iterable[str]) -> bool:
    return any(
        name_key(name) in _OF_CLASSIFIERS
        or any(_OF_FORECASTS.fullmatch(word.lower()) for word in [name, *words(name)])
        for name in names
    )


def lead_column(table: Table) -> str | None:
    """The one column whose name and cells say how far ahead each forecast was made."""
    found = [name for name in table.header if _LEAD.fullmatch(name_key(name))]
    if len(found) != 1 or speaks_of_markets(table.header):
        return None
    cells = [cell.strip().lower() for cell in table.sample(found[0]) if value_key(cell) not in MISSING]
    return found[0] if cells and all(map(_LENGTH.fullmatch, cells)) else None
