"""A whole audit of a large CSV against the usual libraries: python benchmarks/pandas_way.py [ROWS...]

The files are simulated. Each side is a process of its own, and the run stops if their scores differ.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
from numpy.testing import assert_allclose
from timing import COMMAND, best_runs, compile_package, duration, environment, table_head, table_row

PRICES = {
    "in tenths of a cent": "round(p, 3) AS price",
    "all different": "p AS price",
    "in tenths, on 2,000 days": "round(p, 3) AS price, DATE '2019-01-01' + (hash(-i) % 2000)::INT AS date",
}
TABLE = """
    SELECT * EXCLUDE (i), (hash(i + {rows}) / 2 ^ 64 < price)::INT AS outcome FROM (
        SELECT i, {price} FROM (SELECT i, 0.001 + 0.998 * (hash(i) / 2 ^ 64) AS p FROM range({rows}) AS t(i)))
"""
PANDAS = """
import json, pathlib, sys, pandas
from model_diagnostics.scoring import SquaredError, decompose
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss, log_loss
table = pandas.read_csv(sys.argv[1])
y, p = table["outcome"], table["price"]
calibration_curve(y, p, n_bins=10, strategy="uniform")
parts = decompose(y, p, scoring_function=SquaredError())
pathlib.Path(sys.argv[2]).write_text(json.dumps([brier_score_loss(y, p), log_loss(y, p), parts["miscalibration"][0]]))
"""
TARGET = 2


def contest(folder, price, rows):
    table, ours, theirs = (Path(folder, name) for name in ("table.csv", "ours.json", "theirs.json"))
    duckdb.sql(TABLE.format(price=price, rows=rows)).write_csv(str(table))
    runs = best_runs(
        [COMMAND, "audit", table, "--html", Path(folder, "report.html"), "--json", ours],
        [sys.executable, "-c", PANDAS, table, theirs],
        turns=2,
    )
    source = json.loads(ours.read_text())["sources"]["price"]
    scores = [source["scores"][name]["value"] for name in ("brier", "log_loss")]
    found = [*scores, source["calibration"]["corp"]["brier"]["miscalibration"]]
    assert_allclose(found, json.loads(theirs.read_text()), rtol=0, atol=1e-11)
    return runs


def main(sizes):
    compile_package()
    duckdb.sql("SET enable_progress_bar = false")
    print(table_head("Prices", "Rows", "oddsaudit", "The pandas way", "Times faster", "Met"))
    for name, price in PRICES.items():
        for rows in sizes:
            with TemporaryDirectory() as folder:
                ours, theirs = contest(folder, price, rows)
            ratio = theirs.seconds / ours.seconds
            met = "yes" if ratio >= TARGET and ours.megabytes <= theirs.megabytes else "**no**"
            cells = (f"{duration(run.seconds)}, {run.megabytes:,.0f} MB" for run in (ours, theirs))
            print(table_row(name, f"{rows:,}", *cells, f"{ratio:.2f}", met), flush=True)
    print(f"\n{environment(['numpy', 'pandas', 'scikit-learn', 'model-diagnostics'])}\n")


if __name__ == "__main__":
    main([int(rows) for rows in sys.argv[1:]] or [1000, 100_000, 1_000_000, 10_000_000])
