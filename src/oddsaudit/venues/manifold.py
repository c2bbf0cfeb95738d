"""Manifold: resolved yes/no questions, and the bets on them. No user's name or id is kept."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any
from urllib.parse import quote

from oddsaudit import progress
from oddsaudit.errors import ServiceError
from oddsaudit.venues.client import NotFoundError
from oddsaudit.venues.venue import FRACTION, SPLIT, VOID, Market, Tick, Venue, shuffled

API = "https://api.manifold.markets"
PAGE = 1000

_FEES_FROM, _FEES_UNTIL = 1_711_929_600_000, 1_727_740_800_000  # April to September 2024
_RESOLVED = {"filter": "resolved", "contractType": "BINARY", "sort": "newest"}

type Row = tuple[str, int, Any]
"""An id, a time of creation, and what was made of the venue's record."""


class Manifold(Venue):
    rate = 7.5
    volume_in_history = True
    knows_schedule = False

    def markets(self, filters: Mapping[str, Any], seed: int, *, sampling: bool) -> Iterator[Market]:
        def page(before: int | None) -> Any:
            progress.step("Listing markets")
            work = partial(self._page, "search-markets", _RESOLVED, parse_market, before)
            return self.journal.once(f"markets before {before}", work)

        yield from shuffled(_newest_first(page), seed)

    def history(self, market: Market) -> list[Tick]:
        try:
            ticks = _newest_first(partial(self._page, "bets", {"contractId": market["token"]}, parse_bet))
        except NotFoundError:
            return []
        return sorted(filter(None, ticks))

    def category(self, market: Market) -> str | None:
        try:
            topics = self._get(f"market/{quote(market['token'], safe='')}", {}).get("groupSlugs")
        except NotFoundError:
            return None
        return str(topics[0]) if topics else None

    def _get(self, route: str, query: Mapping[str, Any]) -> Any:
        return self.client.get(f"{self.base_url or API}/v0/{route}", query)

    def _page(
        self, route: str, query: Mapping[str, Any], parse: Callable[[Any], Any], before: int | None
    ) -> list[Row]:
        records = self._get(route, {**query, "limit": PAGE, "beforeTime": before})
        if before is not None and any(record["createdTime"] >= before for record in records):
            raise ServiceError("Manifold sent the same page twice, so its pages would never end.")
        return [(record["id"], record["createdTime"], parse(record)) for record in records]


def parse_market(row: Mapping[str, Any]) -> Market:
    """Resolving a market moves its `closeTime` up to that moment, and the date that was set is then lost."""
    closed, close_time = row.get("resolutionTime"), row.get("closeTime")
    return Market(
        market=row["id"],
        question=row.get("question") or "",
        priced="Yes",
        outcome=row.get("resolution") == "YES",
        event=row["id"],
        multi_outcome=False,
        category=None,
        volume=row.get("volume"),
        opened=row["createdTime"],
        scheduled=close_time if closed and close_time and close_time < closed else None,
        closed=closed,
        fee_rate=0.07 if _FEES_FROM <= (closed or 0) < _FEES_UNTIL else 0,
        fee_exponent=1,
        token=row["id"],
        unusable=_unusable(row),
    )


def parse_bet(bet: Mapping[str, Any]) -> Tick | None:
    """The price after a bet, if it traded when it was placed. An order's later fills were not known then."""
    time, amount = bet["createdTime"], bet["amount"]
    if bet.get("limitProb") is not None:
        taken = [fill["amount"] for fill in bet.get("fills") or () if fill["timestamp"] <= time]
        amount = sum(taken)
    if bet.get("isRedemption") or bet.get("isAnte") or not (amount or bet["probAfter"] != bet["probBefore"]):
        return None
    return time, float(bet["probAfter"]), abs(float(amount))


def _unusable(row: Mapping[str, Any]) -> str | None:
    resolution = row.get("resolution")
    if row.get("outcomeType") != "BINARY":
        return "not a market with two outcomes"
    if resolution == "MKT":
        return SPLIT if row.get("resolutionProbability") == 0.5 else FRACTION
    return (
        None if resolution in ("YES", "NO") else VOID if resolution == "CANCEL" else "closed but not resolved"
    )


def _newest_first(page: Callable[[int | None], list[Row]]) -> list[Any]:
    """Every row, each once. Pages overlap by a millisecond, in case one ends among rows of the same time."""
    found: dict[str, Any] = {}
    before = None
    while rows := page(before):
        is_new = any(id_ not in found for id_, _, _ in rows)
        if not is_new and len(rows) < PAGE:
            break
        found |= {id_: value for id_, _, value in rows}
        before = min(time for _, time, _ in rows) + is_new
    return list(found.values())
