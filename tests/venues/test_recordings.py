"""Replies recorded from the real services."""

import json
from collections import Counter
from datetime import datetime

import pytest

from oddsaudit.venues import manifold, polymarket


@pytest.fixture
def recorded(data):
    return lambda name: json.loads((data / "api-replies" / f"{name}.json").read_bytes())


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "resolved_no",
            {"outcome": False, "unusable": None, "fee_rate": 0, "volume": None, "closed": 1_773_962_415_000},
        ),
        (
            "resolved_teams_with_fee",
            {"outcome": True, "priced": "FaZe", "event": "346898", "fee_rate": 0.03, "fee_exponent": 1},
        ),
        ("closed_still_accepting", {"outcome": True, "unusable": None, "scheduled": 1_830_211_200_000}),
        ("legacy_zero_zero", {"unusable": "voided"}),
        ("legacy_fractional", {"unusable": "settled at a fraction", "category": "crypto"}),
    ],
)
def test_polymarket_markets(recorded, name, expected):
    row = recorded(f"polymarket/gamma_market_{name}")
    market = polymarket.parse_market(row)
    assert {key: market[key] for key in expected} == expected
    assert market["unusable"] or row["clobTokenIds"].startswith(f'["{market["token"]}"')


def test_candidates_share_their_event(recorded):
    markets = list(
        map(polymarket.parse_market, recorded("polymarket/gamma_events_negrisk_open")[0]["markets"])
    )
    assert len({market["event"] for market in markets}) == 1 < len(markets)
    assert all(market["multi_outcome"] and market["unusable"] for market in markets)


def test_a_bucket_counts_from_its_end(recorded):
    points = recorded("polymarket/data_v2_prices_history_page")["data"]
    assert polymarket.parse_history(points, won=False) == [
        (1_789_295_160_000, 0.34, None),
        (1_789_295_220_000, 0.34, None),
    ]


def test_a_real_last_tick_is_not_taken_for_the_payout():
    assert polymarket.parse_history([{"timestamp": 9, "price": 0.97, "resolution_seconds": 0}], won=True)


def test_manifold_markets(recorded):
    markets = list(map(manifold.parse_market, recorded("manifold/2022_markets_resolved")))
    reasons = Counter(market["unusable"] for market in markets)
    assert (reasons[None], reasons["voided"], reasons["not a market with two outcomes"]) == (17, 5, 10)
    usable = [market for market in markets if not market["unusable"]]
    assert sum(market["outcome"] for market in usable) == 9
    assert sum(market["scheduled"] is None for market in usable) == 7


def test_manifold_bets(recorded):
    row = recorded("manifold/2022_market_resolved_with_bets")
    assert manifold.parse_market(row)["scheduled"] is None  # it closed by resolving
    ticks = sorted(filter(None, map(manifold.parse_bet, row["bets"])))
    assert ticks[-1][1] == row["probability"]
    assert sum(volume for _, _, volume in ticks) == pytest.approx(row["volume"])
    assert list(map(manifold.parse_bet, recorded("manifold/2022_bets_page")))[::-1] == ticks[-45:]


def test_later_fills_of_an_order_are_not_volume_at_its_time():
    fills = [{"timestamp": 5, "amount": 10}, {"timestamp": 9, "amount": 90}]
    order = {"createdTime": 5, "amount": 100, "limitProb": 0.4, "probBefore": 0.3, "probAfter": 0.4}
    assert manifold.parse_bet(order | {"fills": fills}) == (5, 0.4, 10)


@pytest.mark.parametrize(("day", "rate"), [("2024-04-15", 0), ("2024-04-16", 0.07), ("2024-10-01", 0)])
def test_manifold_charged_fees_for_a_while(day, rate):
    noon = datetime.fromisoformat(f"{day}T12:00Z").timestamp() * 1000
    assert manifold.parse_market({"id": "a", "createdTime": 0, "resolutionTime": noon})["fee_rate"] == rate


def test_a_v2_market_counts_once_it_is_resolved(recorded):
    row = recorded("polymarket/gamma_market_resolved_no") | {"version": "v2", "positionIds": ["7", "8"]}
    assert polymarket.parse_market(row | {"resolutionStatus": "resolved"})["token"] == "7"
    assert polymarket.parse_market(row | {"resolutionStatus": "active"})["unusable"]
