"""Time a million simulated bets against pandas reading the same file: python benchmarks/bets.py [WORD]"""

import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from timing import best_times, duration, environment, table_head, table_row

import oddsaudit as oa
from oddsaudit.simulate.bettor import betting_record

BETS = 10**6
PLAIN = ["odds", "stake", "result"]
FILES = {
    "Odds, stake and result": lambda record: record[PLAIN],
    "With a bet id, a market id and a date": lambda record: record[["date", *PLAIN]].assign(
        bet_id=np.arange(BETS) + 10**8, market_id=np.arange(BETS) // 2
    ),
    "With date, sport, bookmaker, profit and closing odds": lambda record: record,
}


def process(*command):
    return partial(subprocess.run, command, check=True, capture_output=True)


def rows(name, path):
    pairs = {
        "Python": (partial(oa.audit_bets, path), partial(pd.read_csv, path)),
        "Command": (
            process(Path(sys.executable).with_name("oddsaudit"), "bets", path),
            process(sys.executable, "-c", "import sys, pandas; pandas.read_csv(sys.argv[1])", path),
        ),
    }
    for door, sides in pairs.items():
        ours, theirs = best_times(*sides, turns=3)
        yield table_row(name, door, duration(ours), duration(theirs), f"{ours / theirs:.1f}")


if __name__ == "__main__":
    print(
        table_head(
            "A million bets", "Through", "oddsaudit", "pandas, reading alone", "Ratio (target: 2 or less)"
        )
    )
    record = pd.DataFrame(betting_record(BETS))
    with TemporaryDirectory() as folder:
        for name, choose in FILES.items():
            if "".join(sys.argv[1:]) in name:
                choose(record).to_csv(path := Path(folder, "bets.csv"), index=False)
                print(*rows(name, path), sep="\n", flush=True)
    print(environment(["numpy", "pandas"]))
