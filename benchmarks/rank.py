"""Time `rank` on 10,000 forecasters and 5 million forecasts, and its two-way fit against pyfixest's.

python benchmarks/rank.py [fit|command]. pyfixest has no build for Python 3.15, so `fit` needs 3.14.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

import numpy as np
from timing import best_times, duration, environment, table_head, table_row

from oddsaudit import simulate
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.ranking.design import Design

SIZE = {"forecasters": 10_000, "questions": 5_000, "answers": 365}
COLUMNS = ("forecaster", "question", "forecast", "outcome")


def fit():
    """Both sides start from rows of whole-number codes in no order. pyfixest is spared `fixef`."""
    import pandas as pd
    import pyfixest
    from pyfixest.core.demean import demean

    table = simulate.tournament(**SIZE).table
    order = np.random.default_rng(0).permutation(len(table["question"]))
    who = pd.factorize(table["forecaster"])[0][order]
    question, scores = table["question"][order] - 1, np.square(table["forecast"] - table["outcome"])[order]
    frame = pd.DataFrame({"score": scores, "who": who, "question": question})

    codes, weights = np.column_stack([who, question]).astype(np.uint64), np.ones(len(who))

    def ours():
        rows = np.argsort(question.astype(np.int16), kind="stable")
        return Design(who[rows], Fields(np.bincount(question))).effects(scores[rows])

    def model():
        return pyfixest.feols("score ~ 1 | who + question", frame, fixef_rm="none")

    def residuals():
        return demean(scores[:, None], codes, weights)[0][:, 0]

    net = scores - ours()[who]
    np.testing.assert_allclose(
        net - (np.bincount(question, net) / np.bincount(question))[question], residuals(), atol=1e-5
    )
    own, *peers = best_times(ours, model, residuals, turns=2)
    print(table_head(f"Two-way fit of {len(who):,} forecasts", "oddsaudit", "pyfixest", "Ratio"))
    for name, peer in zip(("`feols`", "Its inner `demean` alone"), peers, strict=True):
        print(table_row(name, duration(own), duration(peer), f"{peer / own:.1f}"))
    print(environment(["numpy", "pyfixest"]))


def command():
    with tempfile.TemporaryDirectory() as folder:
        data, page = Path(folder, "tournament.csv"), Path(folder, "page.html")
        subprocess.run([sys.executable, __file__, "write", data], check=True)
        run = [Path(sys.executable).with_name("oddsaudit"), "rank", data, "--html", page]
        start = perf_counter()
        child = subprocess.Popen(
            [*run, "--forecaster", "forecaster", "--on", "question"], stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        times = duration(perf_counter() - start), duration(usage.ru_utime + usage.ru_stime)
        sizes = f"{usage.ru_maxrss / 1e6:.2f} GB", f"{page.stat().st_size / 1e6:.1f} MB"
    print(table_head("Task", "Time", "CPU", "Peak memory", "Page"))
    print(table_row("`oddsaudit rank --html` on that table as CSV", *times, *sizes))


def write(path):
    table = simulate.tournament(**SIZE).table
    rows = zip(*(table[name].tolist() for name in COLUMNS), strict=True)
    with Path(path).open("w") as file:
        file.write(",".join(COLUMNS) + "\n")
        file.writelines(f"{who},{question},{p},{y}\n" for who, question, p, y in rows)


if __name__ == "__main__":
    task, *arguments = sys.argv[1:] or ["command"]
    {"fit": fit, "command": command, "write": write}[task](*arguments)
