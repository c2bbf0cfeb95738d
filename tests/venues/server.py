"""Simulated Polymarket and Manifold on a loopback port, with the habits that their APIs are known for."""

import json
import math
import random
import threading
import time
from collections import deque
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

DAY, BUCKET, START = 86_400, 10_800, 1_735_689_600
PAGE = 40
"""Polymarket's pages are clamped, without a word, below what was asked for."""


def stamp(seconds, form="%Y-%m-%dT%H:%M:%SZ"):
    return datetime.fromtimestamp(seconds, UTC).strftime(form)


def simulate(count):
    """Fair "by this date" markets, as (id, opened, due, closed, payout, volume, daily prices)."""
    draw = random.Random(0)
    for id_ in range(3, 3 * count + 1, 3):
        opened, life, rate = (
            START + draw.randrange(200) * DAY,
            draw.randrange(10, 40),
            draw.uniform(0.01, 0.05),
        )
        wait = draw.expovariate(rate)
        payout = 0.5 if id_ % 60 == 0 else None if id_ % 75 == 0 else int(wait < life)
        closed = opened + round(min(wait, life + 0.1) * DAY) + 1
        days = range(math.ceil(min(wait, life)))
        prices = [(opened + day * DAY, round(-math.expm1(-rate * (life - day)), 4)) for day in days]
        yield id_, opened, opened + life * DAY, closed, payout, draw.randrange(10_000), prices


class Venues(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self, count):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.markets = {market[0]: market for market in simulate(count)}
        self.faults = deque()
        """What happens to the next requests: None, "drop", "garbage", "hang", "empty" or (status, headers)."""
        self.histories = {}
        """By market: the (status, body) that always answers for its history."""
        self.ignores_cursors = False
        self.log = []
        self.hanging, self.released = threading.Event(), threading.Event()

    def handle_error(self, request, client_address):
        """A client that is killed leaves a broken pipe."""

    def reply(self, route, query):
        one = {name: values[0] for name, values in query.items()}
        if route == "/markets/keyset":
            return self.gamma(one, query.get("id"), query.get("version", ["v1"]))
        if route == "/v2/prices-history":
            return self.history(one)
        if route.startswith("/v0/market/"):
            return 200, {"groupSlugs": ["science", "fun"]}
        if one.keys() - {"filter", "contractType", "sort", "limit", "beforeTime", "contractId"}:
            return 400, {"message": "unknown parameter"}
        if route not in ("/v0/search-markets", "/v0/bets"):
            return 404, {}
        rows = self.bets(one["contractId"]) if "contractId" in one else map(manifold, self.markets.values())
        before = math.inf if self.ignores_cursors else float(one.get("beforeTime", "inf"))
        rows = sorted(
            (row for row in rows if row["createdTime"] < before), key=lambda row: -row["createdTime"]
        )
        return 200, rows[: min(int(one["limit"]), 1000)]

    def gamma(self, query, ids, versions):
        if "offset" in query:
            return 422, {}
        rows = [
            gamma(market)
            for market in self.markets.values()
            if query.get("closed") == "true"
            and (ids is None or str(market[0]) in ids)
            and version(market[0]) in versions
            and query.get("start_date_min", "") <= stamp(market[1]) <= query.get("start_date_max", "9")
            and market[5] >= float(query.get("volume_num_min", 0))
            and query.get("end_date_min", "") <= stamp(market[2]) <= query.get("end_date_max", "9")
        ][:: -1 if query.get("ascending") == "false" else 1]
        page, cursor = self.page(rows, query.get("after_cursor"), min(int(query.get("limit", 20)), PAGE))
        return 200, {"markets": page, **({"next_cursor": cursor} if cursor else {})}

    def history(self, query):
        id_, side = divmod(int(query["token_id"]) - 10**77, 10)
        if id_ in self.histories:
            return self.histories[id_]
        _, opened, _, closed, payout, _, prices = self.markets[id_]
        seen = [(opened - 2 * BUCKET, 0.5), (opened - BUCKET, 0.5), *prices]
        points = [{"timestamp": t - BUCKET, "price": p, "resolution_seconds": BUCKET} for t, p in seen]
        points.append({"timestamp": closed - 1, "price": payout, "resolution_seconds": 0})
        if query.get("bucket_seconds") != str(BUCKET) or side or id_ % 99 == 0:
            points = []
        page, cursor = self.page(points, query.get("cursor"), 25)
        return 200, {"data": page, "pagination": {"has_more": bool(cursor), "next_cursor": cursor}}

    def page(self, rows, cursor, size):
        start = 0 if self.ignores_cursors else int((cursor or "at 0")[3:])
        return rows[start : start + size], f"at {start + size}" if start + size < len(rows) else None

    def bets(self, contract):
        for number, (seconds, price) in enumerate(self.markets[int(contract[1:])][6]):
            bet = {"createdTime": seconds * 1000, "probBefore": 0.5, "probAfter": price, "userId": "private"}
            yield bet | {"id": f"bet{number}", "amount": 10 if number % 2 else -10}
            yield bet | {"id": f"redeemed{number}", "amount": -5, "isRedemption": True}
            yield bet | {
                "id": f"unfilled{number}",
                "amount": 0,
                "limitProb": 0.1,
                "probAfter": 0.5,
                "fills": [],
            }


def version(id_):
    return "v1" if id_ % 7 else "v2"


def gamma(market):
    id_, opened, due, closed, payout, volume, _ = market
    order = slice(None, None, -1 if id_ % 2 else 1)
    paid = [0, 0] if payout is None else [payout, 1 - payout]
    assets = [str(10**77 + 10 * id_ + side) for side in (0, 1)][order]
    first = {"clobTokenIds": json.dumps(assets), "umaResolutionStatus": "resolved"}
    second = {"version": "v2", "positionIds": assets, "resolutionStatus": "resolved"}
    return {
        "id": str(id_),
        "question": f"Will {id_} happen? \ud83d",
        "outcomes": json.dumps(["Yes", "No"][order]),
        "outcomePrices": json.dumps(list(map(str, paid))[order]),
        **(first if version(id_) == "v1" else second),
        "closed": True,
        "startDate": stamp(opened),
        "endDate": stamp(due),
        "closedTime": stamp(closed, "%Y-%m-%d %H:%M:%S+00"),
        "volumeNum": volume,
        "negRisk": id_ // 6 % 2 == 1,
        "events": [{"id": str(id_ // 6)}],
        "tags": [{"label": "Games"}, {"label": "Sports" if id_ % 2 else "Politics"}],
        "feesEnabled": id_ % 2 == 1,
        "feeSchedule": {"rate": 0.05, "exponent": 2},
    }


def manifold(market):
    id_, opened, due, closed, payout, _, prices = market
    return {
        "id": f"q{id_}",
        "createdTime": opened * 1000,
        "closeTime": min(due, closed) * 1000,
        "resolutionTime": closed * 1000,
        "outcomeType": "BINARY",
        "resolution": {1: "YES", 0: "NO", 0.5: "MKT", None: "CANCEL"}[payout],
        "resolutionProbability": 0.5,
        "volume": 10 * len(prices),
    }


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        server.log.append((time.monotonic(), self.path))
        fault = server.faults.popleft() if server.faults else None
        if fault == "hang":
            server.hanging.set()
            server.released.wait()
        if fault in ("hang", "drop"):
            self.close_connection = True
        elif fault == "garbage":
            self.send(200, {}, "<html>")
        elif fault == "empty":
            self.send(200, {}, "[]")
        elif fault:
            self.send(*fault, "{}")
        else:
            status, body = server.reply(url.path, parse_qs(url.query))
            self.send(status, {}, json.dumps(body))

    def send(self, status, headers, body):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass
