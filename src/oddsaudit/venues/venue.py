"""What a download needs of a venue. Times are milliseconds since 1970."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, ClassVar, TypedDict

from oddsaudit.venues.client import Client
from oddsaudit.venues.journal import Journal


class Market(TypedDict):
    """A closed yes/no market. All but the last two keys are columns of the table that is written."""

    market: str
    question: str
    priced: str
    """The venue's name for the outcome whose price the history gives."""
    outcome: bool
    event: str
    multi_outcome: bool
    category: str | None
    volume: float | None
    opened: int | None
    scheduled: int | None
    closed: int | None
    fee_rate: float | None
    fee_exponent: float
    token: str
    """What the history is asked for by."""
    unusable: str | None
    """Why it cannot be scored."""


type Tick = tuple[int, float, float | None]
"""When a price was known, the price, and the volume traded in making it."""

NO_HISTORY = "no price history"


class Venue(ABC):
    rate: ClassVar[float]
    """Requests in a second: somewhat under the venue's limit."""
    volume_in_history: ClassVar[bool]
    knows_schedule: ClassVar[bool]

    def __init__(self, client: Client, journal: Journal, base_url: str | None) -> None:
        self.client, self.journal, self.base_url = client, journal, base_url

    @abstractmethod
    def markets(self, filters: Mapping[str, Any], seed: int, *, sampling: bool) -> Iterator[Market]:
        """Closed markets, each once, in an order that depends only on their ids and the seed.

        Filters may be used to ask for less, but need not be. With `sampling`, only the first few are wanted.
        """

    @abstractmethod
    def history(self, market: Market) -> list[Tick]:
        """Prices in time order, without the payout or a placeholder. May raise `RefusedError`."""

    def category(self, market: Market) -> str | None:
        return market["category"]


def shuffled(markets: Iterable[Market], seed: int) -> list[Market]:
    by_id = {market["market"]: market for market in markets}
    order = sorted(by_id, key=lambda id_: hashlib.sha256(f"{seed} {id_}".encode()).digest())
    return [by_id[id_] for id_ in order]
