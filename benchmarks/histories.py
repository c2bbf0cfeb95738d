"""Time and memory on a large simulated price history: python benchmarks/histories.py [--ticks N].

The targets: horizon prices take at most twice a bare DuckDB `arg_max ... group by` on the same file, and the
whole audit takes under 2 GB. Each measurement runs in a process of its own. Exits with 1 on a miss.
"""

import argparse
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import duckdb
import numpy as np

import oddsaudit as oa
from oddsaudit.inputs.history.columns import Request
from oddsaudit.inputs.history.durations import DAY, parse_horizons
from oddsaudit.inputs.history.open_ticks import open_history
from oddsaudit.inputs.history.reduction import summarise

MARKETS, HORIZONS = 20_000, "1d,7d,30d"
START, LIFE, SPREAD = 1_704_067_200_000, 60 * DAY, 300 * DAY
OPENED = START + np.arange(MARKETS) * (SPREAD // MARKETS)
IDS = [f"m{number:07}" for number in range(MARKETS)]


def simulate(folder: Path, ticks: int) -> None:
    """Trades in time order, as a venue dumps them: about 4,000 markets are open at once, each for 60 days."""
    with duckdb.connect() as connection:
        connection.execute(f"""
            set enable_progress_bar = false;
            create macro draw(key) as hash(key) % 1000003 / 1000003;
            create macro name(number) as 'm' || lpad(number::varchar, 7, '0');
            create macro chance(number) as 0.05 + 0.9 * draw(number);
            create macro moment(ms) as epoch_ms(({START} + ms)::bigint)::timestamptz;
        """)
        markets = f"""
            select name(i) as market, draw(-i - 1) < chance(i) as outcome,
                moment(i * {SPREAD // MARKETS} + {LIFE}) as closed, closed as scheduled
            from range({MARKETS}) as _(i)"""
        trades = f"""
            select name(number) as market, moment(ms) as time,
                round(chance(number) + 0.02 * (draw(i + {ticks}) - 0.5), 3) as price
            from (
                select i, i / {ticks} * {SPREAD + LIFE} as ms,
                    greatest(0, ms - {LIFE}) as oldest, least(ms, {SPREAD - 1}) as newest,
                    floor((oldest + draw(i) * (newest - oldest)) / {SPREAD // MARKETS})::bigint as number
                from range({ticks}) as _(i)
            )"""
        connection.sql(markets).to_parquet(str(folder / "markets.parquet"))
        connection.sql(trades).to_parquet(str(folder / "ticks.parquet"))


def bare(folder: Path) -> None:
    """One horizon, as anyone would write it: no ages, no rule for ties and no checks."""
    sql = """
        select market, arg_max(price, time) from read_parquet(?) as t join read_parquet(?) as m using (market)
        where epoch_us(time) <= epoch_us(closed) - 86400000000 group by market"""
    query(sql, folder / "ticks.parquet", folder / "markets.parquet")


def last_only(folder: Path) -> None:
    """Each market's last price: no join, no horizon and no check."""
    sql = "select market, arg_max(price, time) from read_parquet(?) group by market"
    query(sql, folder / "ticks.parquet")


def query(sql: str, *paths: Path) -> None:
    with duckdb.connect() as connection:
        connection.execute("set enable_progress_bar = false").execute(sql, list(map(str, paths))).fetchnumpy()


def horizons(folder: Path) -> None:
    """Three horizons with their ages, and every cell checked."""
    path, ends = folder / "ticks.parquet", (OPENED + LIFE).astype(float)
    with open_history(path, [path], Request(), IDS, None, None) as ticks:
        summary = summarise(ticks, ends, ends, list(parse_horizons(HORIZONS).values()))
    assert np.isfinite(summary.price).mean() > 0.99


def read(folder: Path) -> oa.Markets:
    """The horizons, and a second pass for the daily paths."""
    return oa.read(folder / "markets.parquet", history=folder / "ticks.parquet", horizon=HORIZONS)


def audit(folder: Path) -> None:
    oa.audit(read(folder)).to_dict()


def measure(work, folder: Path) -> tuple[float, float, float]:
    """Seconds, CPU seconds and peak megabytes."""
    wall, cpu = time.perf_counter(), time.process_time()
    work(folder)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - wall, time.process_time() - cpu, peak / 1e6


def apart(function, *arguments):
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ticks", type=int, default=100_000_000)
    parser.add_argument("--repeats", type=int, default=3, help="of those that are compared; the best counts")
    options = parser.parse_args()
    found = {}
    with tempfile.TemporaryDirectory() as name:
        apart(simulate, folder := Path(name), options.ticks)
        size = (folder / "ticks.parquet").stat().st_size / 1e6
        print(f"{options.ticks:,} simulated ticks of {MARKETS:,} markets, {size:,.0f} MB of Parquet")
        print(f"{'':10}{'seconds':>10}{'CPU':>10}{'peak MB':>10}")
        for work in (last_only, bare, horizons, read, audit):
            repeats = options.repeats if work in (last_only, bare, horizons) else 1
            found[work] = wall, cpu, peak = min(apart(measure, work, folder) for _ in range(repeats))
            print(f"{work.__name__:10}{wall:10.2f}{cpu:10.2f}{peak:10,.0f}", flush=True)
    ratio, peak = found[horizons][0] / found[bare][0], found[audit][2]
    print(f"Horizon prices take {ratio:.2f} times the bare query (target: 2).")
    print(f"They take {found[horizons][0] / found[last_only][0]:.2f} times the query with no horizon.")
    print(f"The audit peaks at {peak:,.0f} MB (target: 2,000).")
    return int(ratio > 2 or peak >= 2000)


if __name__ == "__main__":
    sys.exit(main())
