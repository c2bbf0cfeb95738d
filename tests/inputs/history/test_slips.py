"""Simulated histories on another scale, or with two contracts under one id, are refused and not averaged."""

import numpy as np
import pandas as pd
import pytest

import oddsaudit as oa
from validation import worlds

MARKETS, DAYS = 60, 40
RNG = np.random.default_rng(0)
START = np.datetime64("2024-01-01T12:00:00")
LEVEL = RNG.uniform(0.1, 0.9, MARKETS)
TABLE = {
    "market": np.arange(MARKETS),
    "result": RNG.random(MARKETS) < LEVEL,
    "closed": ["2024-02-11"] * MARKETS,
}
YES = pd.DataFrame(
    {
        "market": np.repeat(np.arange(MARKETS), DAYS),
        "time": np.tile(START + np.arange(DAYS) * np.timedelta64(1, "D"), MARKETS),
        "price": np.repeat(LEVEL, DAYS) + RNG.uniform(-0.03, 0.03, MARKETS * DAYS),
    }
)
OTHERS = {
    "another contract at the same times": YES.assign(price=YES.price / 3),
    "the same in a few markets": YES.assign(price=YES.price / 3)[YES.market < 10],
    "No a second later": YES.assign(price=1 - YES.price, time=YES.time + pd.Timedelta(seconds=1)),
    "No at any time": YES.assign(
        price=1 - YES.price, time=YES.time + pd.to_timedelta(RNG.integers(-9000, 9000, len(YES)), "s")
    ),
}


def test_one_contract_is_read():
    assert len(oa.read(TABLE, history=YES)) == MARKETS


@pytest.mark.parametrize("other", OTHERS)
def test_two_contracts_under_one_id(refusal, other):
    assert "two contracts under one id" in str(refusal(TABLE, history=pd.concat([YES, OTHERS[other]])))


def test_fractions_that_were_called_percentages(refusal):
    error = refusal(TABLE, history=YES, unit="percent")
    assert len(oa.read(TABLE, history=YES, **error.readings[0].options)) == MARKETS


def test_cents_in_some_markets_and_dollars_in_others(refusal):
    mixed = YES.assign(price=YES.price * np.where(YES.market % 2, 100, 1))
    assert "mix units" in str(refusal(TABLE, history=mixed, unit="percent"))


def test_other_files_beside_a_history_are_named(tmp_path):
    YES.to_csv(tmp_path / "prices.csv", index=False)
    (tmp_path / "more.xml").touch()
    assert any("more.xml" in note for note in oa.read(TABLE, history=tmp_path).provenance.notes)


def test_where_chooses_among_the_markets_of_a_download(data):
    folder = next((data.parent / "stored").glob("*/*/oddsaudit-download.json")).parent
    whole = oa.read(folder)
    some = oa.read(
        folder, where="market=" + ",".join(pd.read_parquet(folder / "markets.parquet").market[::2])
    )
    assert 0 < len(some) < len(whole)
    assert some.provenance.rows_read == whole.provenance.rows_read
    assert all("final volume" in source.no_verdict for source in oa.read(folder, where="volume>=0").sources)


def test_a_days_range_under_one_date_is_one_contract():
    steps = np.random.default_rng(0).normal(0, 0.07, (MARKETS, DAYS * 4))
    moving = YES.loc[YES.index.repeat(4)].assign(price=0.5 + 0.45 * np.sin(2 * steps.cumsum(axis=1)).ravel())
    assert len(oa.read(TABLE, history=moving)) == MARKETS


def test_the_middle_of_a_days_wide_range_sets_no_verdict():
    made = worlds.several_a_day(np.random.default_rng(0), 500, 12, 4)
    markets = oa.read(made.table, history=made.prices, **made.columns)
    assert "middle lags" in markets.source("1d").no_verdict
