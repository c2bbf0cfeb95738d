"""Real Spark, with two worker processes on this machine, gives what DuckDB gives."""

import shutil
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest

import oddsaudit as oa

pytestmark = [
    pytest.mark.xdist_group("spark"),
    pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore:::pyspark"),
    pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning"),  # PySpark's sockets
]
MASTER = "local-cluster[2,1,1024]"
OPTIONS = {"horizon": "6h,1d,7d", "max_age": "2d", "min_volume": 20}


@pytest.fixture(scope="module")
def spark(unavailable, tmp_path_factory):
    if not (find_spec("pyspark") and shutil.which("java")):
        unavailable("Spark needs pyspark and Java")
    from pyspark.find_spark_home import _find_spark_home
    from pyspark.sql import SparkSession

    # Workers write under SPARK_HOME, so they get one of their own.
    home = tmp_path_factory.mktemp("spark")
    for part in ("bin", "jars", "python"):
        (home / part).symlink_to(f"{_find_spark_home()}/{part}")
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": "2",
        "spark.ui.showConsoleProgress": "false",
        "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",  # starts sooner
        "spark.sql.session.timeZone": "America/New_York",
        "spark.sql.warehouse.dir": str(home / "warehouse"),
        "spark.scheduler.minRegisteredResourcesRatio": "1",
    }
    with pytest.MonkeyPatch.context() as patch:
        for name in ("SPARK_LOCAL_IP", "SPARK_LOCAL_HOSTNAME"):
            patch.setenv(name, "127.0.0.1")
        patch.setenv("SPARK_HOME", str(home))
        patch.setenv("SPARK_SCALA_VERSION", "2.13")
        with SparkSession.Builder().master(MASTER).config(map=settings).getOrCreate() as session:
            yield session


@pytest.fixture(scope="module")
def simulated():
    """Trades on the hour, so that many are simultaneous, and near enough in price to be of one contract."""
    rng = np.random.default_rng(0)
    start, count = pd.Timestamp("2024-03-01"), 60_000
    closed = start + pd.to_timedelta(rng.integers(10, 30, 200), "D")
    table = pd.DataFrame(
        {"market": [f"m'{i}" for i in range(200)], "outcome": rng.integers(0, 2, 200), "closed": closed}
    )
    history = pd.DataFrame(
        {
            "market": rng.choice([*table.market, "unlisted"], count),
            "time": (start + pd.to_timedelta(rng.integers(0, 700, count), "h")).as_unit("us"),
            "price": np.where(rng.random(count) < 0.01, np.nan, rng.integers(200, 280, count) / 1000),
            "size": rng.integers(0, 9, count),
        }
    )
    return table, history


def assert_same(markets, expected):
    assert markets.provenance.notes == expected.provenance.notes
    np.testing.assert_equal(vars(markets.paths), vars(expected.paths))
    for sample, other in ((markets, expected), (markets.snapshots, expected.snapshots)):
        np.testing.assert_equal(list(map(vars, sample.sources)), list(map(vars, other.sources)))


def test_a_spark_frame_on_two_workers(spark, simulated, tmp_path):
    table, history = simulated
    history.to_parquet(path := tmp_path / "ticks.parquet")
    frame = spark.read.parquet(str(path)).repartition(2)
    assert_same(oa.read(table, history=frame, **OPTIONS), oa.read(table, history=path, **OPTIONS))
    assert spark.sparkContext._jsc.sc().getExecutorMemoryStatus().size() == 3  # the driver and two workers


@pytest.mark.parametrize("form", ["parquet", "csv"])
def test_files_with_the_engine_option(spark, simulated, tmp_path, form):
    table, history = simulated
    path = tmp_path / "it's [the] ticks"
    if form == "csv":
        spellings = np.where(history.index % 2, "", "+01:00")
        history.assign(time=history.time.astype(str) + spellings).to_csv(path, index=False)
    else:
        history.assign(time=history.time.dt.tz_localize("UTC")).astype({"price": "float32"}).to_parquet(path)
    markets = oa.read(table, history=path, engine="spark", master=MASTER, **OPTIONS)
    assert_same(markets, oa.read(table, history=path, **OPTIONS))


def test_a_bad_price_is_named(spark, simulated, tmp_path):
    table, history = simulated
    history[:10].assign(price=1.5).to_parquet(path := tmp_path / "ticks.parquet")
    with pytest.raises(oa.InputError, match=r"'1\.5' is not a probability"):
        oa.read(table, history=path, engine="spark")


def test_trades_and_empty_books(spark, tmp_path):
    made = oa.simulate.trades(30, days=8, half_spread=0, tick=0.01)
    fills = pd.DataFrame(made.prices).astype({"time": "datetime64[us]"})
    kalshi = fills.rename(columns={"market": "ticker", "time": "created_time", "size": "count"})
    kalshi = kalshi.assign(yes_price=(kalshi.pop("price") * 100).round())
    pd.concat([kalshi, kalshi[:9]]).to_parquet(path := tmp_path / "trades.parquet")
    found, expected = (
        oa.read(made.table, history=path, engine="spark").trades,
        oa.read(made.table, history=fills).trades,
    )
    for name in ("market", "price", "contracts", "fills"):
        np.testing.assert_allclose(getattr(found, name), getattr(expected, name))

    made = oa.simulate.price_paths(200, days=8)
    made.prices["price"][: 50 * 8] = 0.505
    pd.DataFrame(made.prices).astype({"time": "datetime64[us]"}).to_parquet(
        path := tmp_path / "prices.parquet"
    )
    found, expected = (oa.read(made.table, history=path, engine=engine) for engine in ("spark", "duckdb"))
    assert len(found) == len(expected) <= 150
    np.testing.assert_equal(found.source("1d").p, expected.source("1d").p)
