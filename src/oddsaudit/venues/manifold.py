"""Manifold: resolved yes/no questions, and the bets on them. No user's name or id is kept."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any
from urllib.parse import quote

from oddsaudit import progress
from oddsaudit.errors import ServiceError
from oddsaudit.inputs.layouts.gamma import FRACTION, NOT_TWO, SPLIT, UNRESOLVED, VOID
from oddsaudit.inputs.values.dates import parse_time
from oddsaudit.venues.client import RefusedError
from oddsaudit.venues.venue import Market, Tick, Venue, shuffled

API = "https://api.manifold.markets"
PAGE = 1000

_FEES_FROM, _FEES_UNTIL = 1_713_225_600_000, 1_727_740_800_000  # 16 April to 30 September 2024
_RESOLVED = {"filter": "resolved", "contractType": "BINARY", "sort": "newest"}
_ASKS_WHEN_EMPTY = 3

type Row = tuple[str, int, Any]
"""An id, a time of creation, and what was made of the venue's record."""


class Manifold(Venue):
    """On an internal error the venue can answer 200 with an empty list, so no empty page is believed at once."""

    rate = 7.5
    volume_in_history = True
    knows_schedule = False

    def markets(self, filters: Mapping[str, Any], seed: int, *, sampling: bool) -> Iterator[Market]:
        def page(before: int | None, overlaps: bool) -> Any:
            progress.step("Listing markets")
            work = partial(self._page, "search-markets", _RESOLVED, parse_market, before, overlaps)
            return self.journal.once(f"listing before {before}", work)

        first, end = (filters.get(name) for name in ("opened_from", "opened_before"))
        before = round(parse_time(end) * 1000) if end else None
        yield from shuffled(_newest_first(page, before, parse_time(first) * 1000 if first else 0), seed)

    def history(self, market: Market) -> list[Tick]:
        page = partial(self._page, "bets", {"contractId": market["token"]}, parse_bet)
        return sorted(filter(None, _newest_first(page)))

    def category(self, market: Market) -> str | None:
        try:
            found = self.client.get(self._url(f"market/{quote(market['token'], safe='')}"), {})
        except RefusedError:
            return None
        return str(topics[0]) if (topics := found.get("groupSlugs")) else None

    def _url(self, route: str) -> str:
        return f"{self.base_url or API}/v0/{route}"

    def _page(
        self,
        route: str,
        query: Mapping[str, Any],
        parse: Callable[[Any], Any],
        before: int | None,
        overlaps: bool,
    ) -> list[Row]:
        """A page that `overlaps` the one before it cannot be empty."""

        def fault(reply: Any) -> str | None:
            return "an empty page where there are more rows" if overlaps and not reply else None

        for _ in range(_ASKS_WHEN_EMPTY):
            records = self.client.get(self._url(route), {**query, "limit": PAGE, "beforeTime": before}, fault)
            if records != []:
                break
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
        return NOT_TWO
    if resolution == "MKT":
        return SPLIT if row.get("resolutionProbability") == 0.5 else FRACTION
    return None if resolution in ("YES", "NO") else VOID if resolution == "CANCEL" else UNRESOLVED


def _newest_first(
    page: Callable[[int | None, bool], list[Row]], before: int | None = None, since: float = 0
) -> list[Any]:
    """Every row back to `since`, once. Pages overlap by a millisecond, in case one ends among rows of one time."""
    found: dict[str, Any] = {}
    is_new = False
    while rows := page(before, is_new):
        is_new = any(id_ not in found for id_, _, _ in rows)
        found |= {id_: value for id_, _, value in rows}
        oldest = min(time for _, time, _ in rows)
        if oldest < since or (not is_new and len(rows) < PAGE):
            break
        before = oldest + is_new
    return list(found.values())
