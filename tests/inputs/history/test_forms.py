"""One history gives one result, however it is stored."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import oddsaudit as oa
from oddsaudit.inputs.history import open_ticks

TABLE = pd.DataFrame({"market": ["7", "8", "9"], "outcome": ["Yes", "No", "No"], "closed": "2024-01-20"})
TIMES = pd.to_datetime(["2024-01-13 06:00", "2024-01-18 23:30", "2024-01-19 00:30"] * 3)
HISTORY = pd.DataFrame(
    {
        "market": np.repeat(["7", "8", "9"], 3),
        "time": TIMES,
        "price": [0.6, 0.7, 0.9, 0.4, 0.3, 0.1, 0.2, None, 0.1],
    }
)
SECONDS = (TIMES - pd.Timestamp(0)).total_seconds().astype(int)


def check(history, table=TABLE, **options):
    markets = oa.read(table, history=history, horizon="1d", **options)
    assert markets.source("1d").p[::2].tolist() == [0.7, 0.3, 0.2]
    assert markets.source("1d").age.tolist() == [1800, 1800, 496_800]
    assert "1 with no price" in " ".join(markets.provenance.notes)


COLUMNS = {
    "plain": {},
    "zoned": {"time": TIMES.tz_localize("UTC").tz_convert("Asia/Tokyo")},
    "nanoseconds": {"time": TIMES.as_unit("ns")},
    "iso": {"time": TIMES.strftime("%Y-%m-%dT%H:%M:%SZ")},
    "offset": {"time": (TIMES + pd.Timedelta(hours=2)).strftime("%Y-%m-%d %H:%M:%S+02:00")},
    "day first": {"time": TIMES.strftime("%d/%m/%Y %H:%M")},
    **{f"unix {unit:g}": {"time": SECONDS * int(unit)} for unit in (1, 1e3, 1e6, 1e9)},
    "float32": {"price": HISTORY.price.astype("float32")},
    "cents": {"price": [f"{price * 100:.0f}¢" if price > 0 else "n/a" for price in HISTORY.price]},
    "whole ids": {"market": HISTORY.market.astype(int)},
    "float ids": {"market": HISTORY.market.astype(float)},
    "padded ids": {"market": " " + HISTORY.market},
    "categories": {"market": HISTORY.market.astype("category")},
}


@pytest.mark.parametrize("form", ["frame", "parquet", "csv", "large csv"])
@pytest.mark.parametrize("columns", COLUMNS)
def test_kinds_of_column(tmp_path, monkeypatch, form, columns):
    history, path = HISTORY.assign(**COLUMNS[columns]), tmp_path / "history"
    if form == "large csv":
        monkeypatch.setattr(open_ticks, "LARGE_CSV", 0)
    (history.to_parquet if form == "parquet" else history.to_csv)(path, index=False)
    check(history if form == "frame" else path)


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.table, lambda frame: frame.set_index("time"), dict])
def test_kinds_of_frame(convert):
    check(convert(HISTORY))


@pytest.mark.parametrize("large", [0, 10**9])
@pytest.mark.parametrize(
    ("title", "saving"),
    [
        ("", {"sep": ";", "decimal": ","}),
        ("", {"sep": "\t", "encoding": "utf-16"}),
        ("", {"encoding": "utf-8-sig", "lineterminator": "\r\n"}),
        ("Prices\n\n", {"header": [" Market", "TIME", "Price "], "mode": "a"}),
    ],
)
def test_csv_as_people_save_it(tmp_path, monkeypatch, large, title, saving):
    monkeypatch.setattr(open_ticks, "LARGE_CSV", large)
    (path := tmp_path / "history.csv").write_text(title)
    HISTORY.to_csv(path, index=False, **saving)
    check(path)


def test_percent_folders_and_partitions(tmp_path):
    HISTORY.assign(price=(HISTORY.price * 100).round()).to_parquet(tmp_path, partition_cols=["market"])
    check(tmp_path, unit="percent")
    with pytest.raises(oa.InputError, match="--unit percent"):
        check(tmp_path)


def test_names_and_paths_stay_text(tmp_path):
    names = {"market": 'id"; drop table spine; --', "time": "it's {history}", "price": "c0 `p` ?"}
    ids = {"7": "Will O\u2019Neil win?", "8": "'); --", "9": "{0}"}
    HISTORY.replace({"market": ids}).rename(columns=names).to_parquet(path := tmp_path / "it's [a]*.parquet")
    HISTORY.assign(price=0.99).to_parquet(tmp_path / "it's a.parquet")
    table = TABLE.replace({"market": ids})
    check(path, table, market=names["market"], time=names["time"], prob=names["price"])


@pytest.mark.parametrize("form", ["parquet", "csv"])
@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        ("price", "1.5", "'1.5' is not a probability"),
        ("price", "-0.1", "'-0.1' is not a probability"),
        ("price", "high", "'high' is not a probability"),
        ("time", "soon", "'soon' is not a time"),
        ("time", "", "'' is not a time"),
        ("time", "9024-01-01", "'9024-01-01' is not a time"),
    ],
)
def test_a_bad_cell_far_down_is_refused(tmp_path, form, column, cell, message):
    history = pd.concat([HISTORY.dropna().astype(str)] * 400, ignore_index=True)
    history.loc[3000, column] = cell
    getattr(history, f"to_{form}")(path := tmp_path / "history", index=False)
    place = "market '7'" if form == "parquet" else "row 3002"
    with pytest.raises(oa.InputError, match=f"{place}.*{message}"):
        check(path)


@pytest.mark.parametrize("content", [b"", b"PAR1 and no more", b"market,time,price\n", bytes(range(256))])
def test_broken_files(tmp_path, content):
    (path := tmp_path / "history.parquet").write_bytes(content)
    with pytest.raises(oa.InputError):
        check(path)


def test_empty_parquet(tmp_path):
    HISTORY[:0].to_parquet(path := tmp_path / "history.parquet")
    with pytest.raises(oa.InputError, match="no price"):
        check(path)


@pytest.mark.parametrize("form", ["frame", "text", "trades", "untimed trades"])
def test_rows_of_a_market_that_the_table_lacks_are_counted(form):
    history = pd.concat([HISTORY, HISTORY[:2].assign(market="10")])
    if "trades" in form:
        history = history.assign(size=5, taker_side="yes").drop(columns=["time"] * ("untimed" in form))
    markets = oa.read(TABLE, history=history.astype(str).to_dict("list") if form == "text" else history)
    assert "2 of markets that the table lacks" in " ".join(markets.provenance.notes)
    assert "the table lacks" not in " ".join(oa.read(TABLE, history=history[:9]).provenance.notes)
