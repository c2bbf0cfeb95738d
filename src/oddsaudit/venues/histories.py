"""Fetching histories, so that one bad market does not block a download and a broken venue does not prolong it."""

from functools import partial

from oddsaudit.errors import ServiceError
from oddsaudit.venues.client import RefusedError, UnavailableError
from oddsaudit.venues.venue import NO_HISTORY, Market, Tick, Venue

MOST_MISSES = 100
"""Markets come in a random order, so this many in a row without a history point to the venue."""
REFUSED, FAILING = "the venue refused its price history", "its price history failed in two runs"

type Details = tuple[str | None, list[Tick]]
"""A market's category and its prices."""


class _EmptyError(Exception):
    """The venue sent no prices."""


class Histories:
    """Only successes go into the journal, so a resumed download asks again for whatever was missing."""

    def __init__(self, venue: Venue) -> None:
        self._venue, self._misses = venue, 0
        self._last_good: Market | None = None

    def of(self, market: Market) -> Details | str:
        """The market's details, or the reason to leave it out."""
        journal = self._venue.journal
        try:
            category, ticks = journal.once(f"history {market['market']}", partial(self._fetch, market))
        except _EmptyError:
            return self._missed(NO_HISTORY, "The last one was empty.")
        except RefusedError as error:
            return self._missed(REFUSED, str(error))
        except UnavailableError as error:
            if not journal.repeats(f"failed {market['market']}"):
                raise
            return self._missed(FAILING, str(error))
        if not ticks:  # as the first release stored it
            return NO_HISTORY
        self._misses, self._last_good = 0, market
        return category, ticks

    def _fetch(self, market: Market) -> Details:
        if not (ticks := self._venue.history(market)):
            raise _EmptyError
        if not all(0 <= price <= 1 for _, price, _ in ticks):
            raise ValueError(f"market {market['market']} has a price outside 0 to 1")
        return self._venue.category(market), ticks

    def _missed(self, reason: str, detail: str) -> str:
        self._misses += 1
        if self._misses == MOST_MISSES:
            if not self._still_answers():
                raise ServiceError(
                    f"{MOST_MISSES} markets in a row have no price history. {detail} The venue may be down, its "
                    "API may have changed, or these markets may be older than its histories."
                )
            self._misses = 0
        return reason

    def _still_answers(self) -> bool:
        try:
            return bool(self._last_good and self._venue.history(self._last_good))
        except RefusedError:
            return False
