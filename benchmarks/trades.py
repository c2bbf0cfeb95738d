"""Time and memory on many simulated trades: python benchmarks/trades.py [--trades N].

The targets: summing the trades takes at most twice a bare DuckDB group-by of the same join, and the whole
audit takes under 2 GB. Each measurement runs in a process of its own. Exits with 1 on a miss.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import duckdb
import histories
import numpy as np

import oddsaudit as oa
from oddsaudit.inputs.history import fills
from oddsaudit.inputs.history.columns import Request
from oddsaudit.inputs.history.open_ticks import open_history
from oddsaudit.markets import Markets
from oddsaudit.stats.fields import Fields


def simulate(folder: Path, trades: int) -> None:
    """The ticks of `histories`, at whole cents within 10 of the market's chance, with a size, a side and an id."""
    histories.simulate(folder, trades)
    with duckdb.connect() as connection:
        connection.execute("set enable_progress_bar = false")
        sql = """
            select market, time,
                round(least(greatest(price + hash(time, 1) % 200 / 1000 - 0.1, 0.01), 0.99), 2) as price,
                (1 + hash(time, 2) % 500)::int as size, if(hash(time, 3) % 5 < 3, 'yes', 'no') as taker_side,
                file_row_number as trade_id
            from read_parquet(?, file_row_number = true)"""
        connection.sql(sql, params=[str(folder / "ticks.parquet")]).to_parquet(str(folder / "trades.parquet"))
    (folder / "ticks.parquet").unlink()


def by_price(folder: Path) -> None:
    """Point estimates alone: without the markets, no interval can be had."""
    _grouped(folder, "price, taker_side, outcome")


def bare(folder: Path) -> None:
    """As anyone would write it who wants to cluster: no checks, and no search for repeats."""
    _grouped(folder, "market, price, taker_side, outcome")


def _grouped(folder: Path, keys: str) -> None:
    sql = f"""
        select {keys}, count(*), sum(size), sum(size * price)
        from read_parquet(?) as t join read_parquet(?) as m using (market) group by {keys}"""
    histories.query(sql, folder / "trades.parquet", folder / "markets.parquet")


def summed(folder: Path) -> None:
    """With every cell checked, and the search for repeats."""
    path, count = folder / "trades.parquet", histories.MARKETS
    markets = Markets(Fields.fixed(count, 2), np.zeros(count, np.intp), ())
    with open_history(path, [path], Request(), histories.IDS, None, None) as ticks:
        assert fills.sum_trades(fills.each_once(ticks), markets, np.ones(count, bool), None)


def audit(folder: Path) -> None:
    """The trades, the horizons and the daily paths."""
    assert oa.audit(oa.read(folder / "markets.parquet", history=folder / "trades.parquet")).to_dict()[
        "trades"
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trades", type=int, default=100_000_000)
    parser.add_argument("--repeats", type=int, default=3, help="of those that are compared; the best counts")
    options = parser.parse_args()
    found = {}
    with tempfile.TemporaryDirectory() as name:
        histories.apart(simulate, folder := Path(name), options.trades)
        print(f"{options.trades:,} simulated trades of {histories.MARKETS:,} markets")
        print(f"{'':10}{'seconds':>10}{'CPU':>10}{'peak MB':>10}")
        for work in (by_price, bare, summed, audit):
            runs = range(1 if work is audit else options.repeats)
            found[work] = wall, cpu, peak = min(
                histories.apart(histories.measure, work, folder) for _ in runs
            )
            print(f"{work.__name__:10}{wall:10.2f}{cpu:10.2f}{peak:10,.0f}", flush=True)
    ratio, peak = found[summed][0] / found[bare][0], found[audit][2]
    print(f"Summing the trades takes {ratio:.2f} times the bare query (target: 2).")
    print(
        f"It takes {found[summed][0] / found[by_price][0]:.2f} times the query that leaves out the markets."
    )
    print(f"The audit peaks at {peak:,.0f} MB (target: 2,000).")
    return int(ratio > 2 or peak >= 2000)


if __name__ == "__main__":
    sys.exit(main())
