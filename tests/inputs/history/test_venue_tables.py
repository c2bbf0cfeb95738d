"""The same simulated trades, written as Kalshi and Polymarket write them, give the same sums."""

import json

import numpy as np
import pandas as pd
import pytest

import oddsaudit as oa

MADE = oa.simulate.trades(60, days=(5, 15), per_event=2, tick=0.01, half_spread=0)
TABLE, FILLS = pd.DataFrame(dict(MADE.table)), pd.DataFrame(MADE.prices)
CENTS = (FILLS.price * 100).round().astype(int)
EXCHANGE = "0x4bFb41d5B3570DeFd03C39a9A4D8dE6Bd8B8982E"


def iso(times):
    return times.dt.strftime("%Y-%m-%dT%H:%M:%SZ")


def assert_same(markets, *, dated=True):
    expected = oa.read(TABLE, history=FILLS, cluster="cluster")
    for name in ("market", "taker_yes", "price", "contracts", "fills"):
        np.testing.assert_allclose(getattr(markets.trades, name) * 1, getattr(expected.trades, name) * 1)
    np.testing.assert_equal(markets.trades.markets.winner, expected.trades.markets.winner)
    assert len(set(markets.trades.markets.cluster)) == 60
    if dated:
        np.testing.assert_allclose(markets.source("1d").p, expected.source("1d").p)


def save(folder, suffix, **tables):
    for name, chunks in tables.items():
        (folder / name).mkdir()
        for number, chunk in enumerate(chunks):
            getattr(chunk, f"to_{suffix}")(folder / name / f"{number}.{suffix}", index=False)
    return folder


def kalshi_markets():
    table = pd.DataFrame(
        {
            "ticker": TABLE.market,
            "event_ticker": "EVENT-" + TABLE.cluster.astype(str),
            "result": TABLE.outcome.str.lower(),
            "yes_bid": 0,
            "yes_ask": 100,
            "last_price": np.where(TABLE.index % 10, 1, 0),
            "close_time": iso(TABLE.closed),
            "expected_expiration_time": iso(TABLE.scheduled),
        }
    )
    others = table[:3].assign(
        ticker=["OPEN", "SCALAR", table.ticker[0]], result=["", "scalar", table.result[0]]
    )
    return pd.concat([others, table])


def kalshi_trades():
    """The older half in cents, of which some were stored one low, and the newer in dollars."""
    both = pd.DataFrame({"trade_id": FILLS.trade_id, "ticker": FILLS.market, "created_time": iso(FILLS.time)})
    cents = {"yes_price": CENTS - CENTS.isin([29, 57, 58]), "no_price": 100 - CENTS, "count": FILLS["size"]}
    dollars = {
        "yes_price_dollars": FILLS.price.map("{:.4f}".format),
        "count_fp": FILLS["size"].map("{:.2f}".format),
    }
    half = len(FILLS) // 2
    return [
        both.assign(**cents, taker_side=FILLS.taker_side)[: half + 5],
        both.assign(**dollars, taker_outcome_side=FILLS.taker_side)[half:],
    ]


@pytest.mark.parametrize("suffix", ["parquet", "csv"])
def test_kalshi_folders(tmp_path, suffix):
    markets = oa.read(save(tmp_path, suffix, markets=[kalshi_markets()], trades=kalshi_trades()))
    assert_same(markets)
    dropped = markets.provenance.dropped
    assert dropped["settled at a fraction"] == dropped["an earlier row of the same market"] == 1
    assert markets.provenance.options == {}


def test_kalshi_files_side_by_side(tmp_path):
    kalshi_markets().to_csv(tmp_path / "markets.csv", index=False)
    pd.concat(kalshi_trades()).to_csv(tmp_path / "trades.csv", index=False)
    assert_same(oa.read(tmp_path))
    assert_same(oa.read(tmp_path / "markets.csv", history=tmp_path / "trades.csv"))
    with pytest.raises(oa.InputError, match="table of markets too"):
        oa.read(tmp_path / "trades.csv")


def test_kalshi_markets_alone_are_in_cents_and_set_no_verdict():
    markets = oa.read(kalshi_markets())
    (source,) = markets.sources
    assert (source.name, len(markets), set(source.p[::2])) == ("last", 108, {0.01})
    assert "before the close" in source.no_verdict


def token(market, outcome):
    return str(10**76 + 2 * int(market.rpartition("-")[2]) + (outcome == "No"))


def polymarket_markets():
    orders = [["No", "Yes"] if number % 3 == 0 else ["Yes", "No"] for number in TABLE.index]
    rows = list(zip(TABLE.market, TABLE.outcome, orders, strict=True))
    table = pd.DataFrame(
        {
            "id": TABLE.index + 500,
            "condition_id": "0x" + TABLE.market,
            "outcomes": list(map(json.dumps, orders)),
            "outcome_prices": [
                json.dumps([str(int(each == won)) for each in order]) for _, won, order in rows
            ],
            "clob_token_ids": [
                json.dumps([token(market, each) for each in order]) for market, _, order in rows
            ],
            "closed": True,
            "end_date": iso(TABLE.scheduled),
            "closedTime": TABLE.closed.dt.strftime("%Y-%m-%d %H:%M:%S+00"),
            "events": [json.dumps([{"id": str(event), "tags": [{"id": "1"}]}]) for event in TABLE.cluster],
        }
    )
    unusable = {"outcome_prices": ['["0.5", "0.5"]', '["0.3", "0.7"]'], "closed": [True, False]}
    return pd.concat([table, table[:2].assign(id=[1, 2], condition_id="", clob_token_ids="[]", **unusable)])


def chain_rows(buys, tokens, price, taker, log_index):
    shares = FILLS["size"] * 10**6
    cash = (shares * price).round().astype(int)
    return pd.DataFrame(
        {
            "block_number": (FILLS.time - pd.Timestamp("2019")) // pd.Timedelta("2s"),
            "transaction_hash": FILLS.trade_id.map(hex),
            "log_index": log_index,
            "taker": taker,
            "maker_asset_id": np.where(buys, "0", tokens),
            "taker_asset_id": np.where(buys, tokens, "0"),
            "maker_amount": np.where(buys, cash, shares),
            "taker_amount": np.where(buys, shares, cash),
        }
    )


def polymarket_fills():
    """Half of the makers sell what the taker buys, and half buy the other outcome."""
    taken = FILLS.taker_side.str.title()
    paid = np.where(taken == "Yes", FILLS.price, 1 - FILLS.price)
    minted = FILLS.index % 2 == 0
    resting = np.where(minted, taken.map({"Yes": "No", "No": "Yes"}), taken)
    return (
        chain_rows(
            minted,
            list(map(token, FILLS.market, resting, strict=True)),
            np.where(minted, 1 - paid, paid),
            "0xabc",
            1,
        ),
        chain_rows(True, list(map(token, FILLS.market, taken, strict=True)), paid, EXCHANGE, 2),
    )


@pytest.mark.parametrize("suffix", ["parquet", "csv"])
def test_polymarket_fills_count_once_and_take_their_blocks_times(tmp_path, suffix):
    days = pd.Series(pd.date_range("2019-12-01", "2021-06-01"))
    blocks = pd.DataFrame(
        {"block_number": (days - pd.Timestamp("2019")) // pd.Timedelta("2s"), "timestamp": iso(days)}
    )
    save(tmp_path, suffix, markets=[polymarket_markets()], trades=polymarket_fills(), blocks=[blocks])
    markets = oa.read(tmp_path)
    assert_same(markets)
    assert (
        markets.provenance.dropped["settled 50-50"]
        == markets.provenance.dropped["closed but not resolved"]
        == 1
    )


@pytest.mark.parametrize("kind", [0, 1])
def test_either_kind_of_fill_is_enough_even_with_no_time(kind):
    assert_same(oa.read(polymarket_markets(), history=polymarket_fills()[kind]), dated=False)


@pytest.mark.parametrize("key", ["condition_id", "token_id"])
def test_a_polymarket_history_by_any_id(key):
    prices = FILLS.groupby(["market", "time"], as_index=False).price.first().query("abs(price - 0.5) > 0.04")
    history = prices.assign(market="0x" + prices.market)
    if key == "token_id":
        history = prices.assign(
            market=[token(market, "No") for market in prices.market], price=1 - prices.price
        )
    markets = oa.read(polymarket_markets(), history=history.rename(columns={"market": key}))
    np.testing.assert_allclose(markets.source("1d").p, oa.read(TABLE, history=prices).source("1d").p)


def test_a_polymarket_dump_needs_prices_from_before_the_result():
    with pytest.raises(oa.InputError, match=r"outcomePrices is the payout.*--history"):
        oa.read(polymarket_markets())
    markets = oa.read(polymarket_markets().assign(early=0.3), prob="early")
    np.testing.assert_equal(markets.winner, TABLE.outcome == "No")
