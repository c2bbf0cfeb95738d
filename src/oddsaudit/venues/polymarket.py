"""Polymarket: markets from the Gamma API, and prices from the Data API, version 2."""

import json
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import dropwhile
from math import isfinite
from typing import Any

import numpy as np

from oddsaudit import progress
from oddsaudit.errors import ServiceError
from oddsaudit.inputs.layouts import gamma
from oddsaudit.inputs.values.dates import parse_time
from oddsaudit.venues.venue import NO_HISTORY, Market, Tick, Venue, shuffled

GAMMA, DATA = "https://gamma-api.polymarket.com", "https://data-api.polymarket.com"
LONGEST_LISTING = 20_000
"""The venue has millions of markets. Past this many, a sample is drawn by id and not from a full list."""

_PAGE, _IDS_AT_ONCE = 100, 50
_THREE_HOURS = 10_800  # the finest series that the venue keeps for good
_FILTERS = {
    "min_volume": "volume_num_min",
    "opened_from": "start_date_min",
    "opened_before": "start_date_max",
    "due_from": "end_date_min",
    "due_before": "end_date_max",
}
_CLOSED = {"closed": "true", "version": ["v1", "v2"]}  # the default is open markets of protocol v1
# A market has many tags, in no order of importance. These are the broad ones, the more specific first.
_CATEGORIES = (
    *("mentions", "weather", "sports", "crypto", "geopolitics", "politics"),
    *("economy", "finance", "business", "tech", "science", "culture"),
)


class Polymarket(Venue):
    rate = 15
    volume_in_history = False
    knows_schedule = True

    def markets(self, filters: Mapping[str, Any], seed: int, *, sampling: bool) -> Iterator[Market]:
        query = {**_CLOSED, "include_tag": "true", "limit": _PAGE}
        for name in filters.keys() & _FILTERS.keys():
            query[_FILTERS[name]] = filters[name] if name == "min_volume" else f"{filters[name]}T00:00:00Z"
        listed: list[Market] = []
        for page in self._pages(query):
            listed += page
            progress.step(f"Listing markets: {len(listed):,}")
            if sampling and len(listed) > LONGEST_LISTING:
                yield from self._drawn_by_id(query, seed)
                return
        yield from shuffled(listed, seed)

    def history(self, market: Market) -> list[Tick]:
        query = {"token_id": market["token"], "interval": "max", "bucket_seconds": _THREE_HOURS}
        points: list[Any] = []
        cursors: list[str | None] = [None]
        while True:
            asked = query | {"cursor": cursors[-1]}
            reply = self.client.get(f"{self.base_url or DATA}/v2/prices-history", asked)
            points += reply["data"] or ()
            if not _advance(cursors, (reply.get("pagination") or {}).get("next_cursor")):
                return parse_history(points, market["outcome"])

    def _pages(self, query: Mapping[str, Any]) -> Iterator[list[Market]]:
        """Only the cursor says which page is the last: the venue may send fewer rows than were asked for."""
        cursors: list[str | None] = [None]
        while True:
            asked = {**query, "after_cursor": cursors[-1]}
            page, cursor = self.journal.once(
                json.dumps(asked, sort_keys=True), partial(self._page, asked, cursors)
            )
            yield page
            if not _advance(cursors, cursor):
                return

    def _page(self, query: Mapping[str, Any], cursors: list[str | None]) -> tuple[list[Market], str | None]:
        reply = self.client.get(f"{self.base_url or GAMMA}/markets/keyset", query)
        cursor = reply.get("next_cursor")
        _refuse_repeat(cursors, cursor)  # before the page is stored, so that a later run asks again
        return list(map(parse_market, reply["markets"] or ())), cursor

    def _drawn_by_id(self, query: Mapping[str, Any], seed: int) -> Iterator[Market]:
        """Ids are whole numbers given out in turn, so a random order of them is one of the markets too."""
        newest = next(self._pages({**_CLOSED, "order": "id", "ascending": "false", "limit": 1}))
        order = np.random.default_rng(seed).permutation(int(newest[0]["market"])) + 1
        for start in range(0, len(order), _IDS_AT_ONCE):
            ids = list(map(str, order[start : start + _IDS_AT_ONCE]))
            found: dict[str, Market] = {}
            for page in self._pages({**query, "id": ids}):
                found |= {market["market"]: market for market in page}
                if found.keys() - ids:
                    raise ServiceError("Polymarket sent markets other than those asked for.")
            yield from (found[id_] for id_ in ids if id_ in found)


def parse_market(row: Mapping[str, Any]) -> Market:
    """One market of a Gamma reply."""
    settled, tokens = gamma.settlement(row.get), gamma.tokens(row.get)
    event = (row.get("events") or [{}])[0]
    fees = (row.get("feeSchedule") or {}) if row.get("feesEnabled") else {"rate": 0}
    unusable = settled.unusable or (None if len(tokens) == 2 else NO_HISTORY)
    volume = row.get("volumeNum", row.get("volume"))
    return Market(
        market=str(row["id"]),
        question=row.get("question") or "",
        priced=settled.label,
        outcome=settled.won,
        event=str(event.get("id") or row.get("negRiskMarketID") or f"market {row['id']}"),
        multi_outcome=bool(row.get("negRisk") or event.get("negRisk")),
        category=_category(row, event),
        volume=None if volume in (None, "") else float(volume),
        opened=_moment(row.get("startDate") or row.get("createdAt")),
        scheduled=_moment(row.get("endDate")),
        closed=_moment(row.get("closedTime") or row.get("umaEndDate")),
        fee_rate=fees.get("rate"),
        fee_exponent=fees.get("exponent", 1),
        token="" if unusable else tokens[settled.side],
        unusable=unusable,
    )


def parse_history(points: list[Mapping[str, Any]], won: bool) -> list[Tick]:
    """A point is stamped with the start of its bucket, but its price may be from as late as the end."""
    if points and points[-1]["resolution_seconds"] == 0 and float(points[-1]["price"]) == won:
        points = points[:-1]
    prices = {int(p["timestamp"] + p["resolution_seconds"]) * 1000: float(p["price"]) for p in points}
    ticks = [(time, prices[time], None) for time in sorted(prices)]
    return list(dropwhile(lambda tick: tick[1] == 0.5, ticks))


def _category(row: Mapping[str, Any], event: Mapping[str, Any]) -> str | None:
    tags = {str(tag.get("label")).lower() for tag in (*(row.get("tags") or ()), *(event.get("tags") or ()))}
    named = row.get("category") or event.get("category")
    return next((name for name in _CATEGORIES if name in tags), named and named.lower())


def _moment(text: str | None) -> int | None:
    seconds = parse_time(text or "")
    return round(seconds * 1000) if isfinite(seconds) else None


def _advance(cursors: list[str | None], cursor: str | None) -> bool:
    _refuse_repeat(cursors, cursor)
    cursors.append(cursor)
    return bool(cursor)


def _refuse_repeat(cursors: list[str | None], cursor: str | None) -> None:
    if cursor and cursor in cursors:
        raise ServiceError("Polymarket sent the same cursor twice, so its pages would never end.")
