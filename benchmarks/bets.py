"""Time a million simulated bets against pandas reading the same file: python benchmarks/bets.py [WORD]"""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from bet_files import LAYOUTS
from timing import (
    COMMAND,
    best_runs,
    best_times,
    compile_package,
    duration,
    environment,
    table_head,
    table_row,
)

import oddsaudit as oa
from oddsaudit.simulate.bettor import betting_record

BETS = 10**6


def against(ours, theirs):
    return f"{duration(ours)} ({ours / theirs:.1f})"


def row(name, path):
    command = [COMMAND, "bets", path]
    text, page, pandas = best_runs(
        command,
        [*command, "--html", path.with_suffix(".html")],
        [sys.executable, "-c", "import sys, pandas; pandas.read_csv(sys.argv[1])", path],
        turns=3,
    )
    call, read = best_times(partial(oa.audit_bets, path), partial(pd.read_csv, path), turns=3)
    as_processes = duration(pandas.seconds), *(against(each.seconds, pandas.seconds) for each in (text, page))
    return table_row(
        name, f"{path.stat().st_size / 1e6:.0f} MB", *as_processes, duration(read), against(call, read)
    )


if __name__ == "__main__":
    compile_package()
    titles = "pandas, as a process", "The command", "With `--html`", "`read_csv` alone", "`audit_bets`"
    print(table_head("A million rows", "File", *titles))
    record = pd.DataFrame(betting_record(BETS))
    with TemporaryDirectory() as folder:
        for name, layout in LAYOUTS.items():
            if "".join(sys.argv[1:]) in name:
                layout(record, np.random.default_rng(0)).to_csv(path := Path(folder, "bets.csv"), index=False)
                print(row(name, path), flush=True)
    print("\nIn brackets: times pandas. The target is 2 or less.", environment(["numpy", "pandas"]))
