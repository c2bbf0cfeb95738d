"""Time and memory of reading tables, each in a process of its own.

    python benchmarks/reading.py [ROWS...]

The tables are simulated. Time is the whole process's, and memory is its peak.
"""

import sys
import tempfile
from pathlib import Path

from timing import duration, run, table_head, table_row

CASES = {  # file name: (SQL for its columns, keywords for `read`)
    "cents.csv": ("round(p, 2) AS price, won AS outcome", {}),
    "distinct.csv": ("p AS price, won AS outcome", {}),
    "snapshots.csv": (
        "'Will it happen, ' || i // 10 || '?' AS question, DATE '2020-01-01' + (i % 1500)::INT AS date, "
        "round(p, 3) AS price, hash(i // 10) % 2 AS outcome",
        {},
    ),
    "stamped.csv": (
        "'m' || i AS id, strftime(make_timestamp((1600000000 + 7 * i) * 1000000), '%Y-%m-%dT%H:%M:%SZ') "
        "AS time, round(p, 3) AS price, won AS outcome",
        {},
    ),
    "races.csv": (
        "i // 40 AS race, round(30 + 10 * p, 1) AS odds, i % 40 = hash(i // 40) % 40 AS won",
        {"event": "race"},
    ),
    "distinct.parquet": ("p AS price, won AS outcome", {}),
}
WRITE = """
import duckdb, sys
duckdb.sql("SET enable_progress_bar = false")
duckdb.sql('''
    SELECT {columns} FROM (
        SELECT i, 0.01 + 0.98 * (hash(i) / 2 ^ 64) AS p, (hash(i + {rows}) / 2 ^ 64 < p)::INT AS won
        FROM range({rows}) AS numbers(i))''').write_{kind}(sys.argv[1])
"""
READ = "import oddsaudit, sys; oddsaudit.read(sys.argv[1], **{options!r})"


def measure(name: str, rows: int) -> str:
    columns, options = CASES[name]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        run([sys.executable, "-c", WRITE.format(columns=columns, rows=rows, kind=path.suffix[1:]), path])
        seconds, megabytes = run([sys.executable, "-c", READ.format(options=options), path])
    return f"{duration(seconds)}, {megabytes:,.0f} MB"


if __name__ == "__main__":
    sizes = [int(rows) for rows in sys.argv[1:]] or [1_000_000, 10_000_000]
    print(table_head("Table", *(f"{rows:,} rows" for rows in sizes)))
    for case in CASES:
        print(table_row(case, *(measure(case, rows) for rows in sizes)), flush=True)
    print()
