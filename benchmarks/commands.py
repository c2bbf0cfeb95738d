"""Time whole processes against their yardsticks: python benchmarks/commands.py FOOTBALL_DATA_FOLDER"""

import sys
from tempfile import TemporaryDirectory

from timing import COMMAND, best_runs, compile_package, duration, environment, table_head, table_row

NUMPY = [sys.executable, "-c", "import numpy"]
PANDAS = """
import pathlib, sys, pandas
files = sorted(pathlib.Path(sys.argv[1]).rglob("*.csv"))
pandas.concat([pandas.read_csv(file, encoding_errors="replace") for file in files])
"""


def main(folder):
    compile_package()
    with TemporaryDirectory() as scratch:
        report = ["--html", f"{scratch}/report.html"]
        rows = [
            (
                "Audit of the whole folder, with HTML",
                ["audit", folder, *report],
                "pandas reading it",
                1 / 1.5,
            ),
            ("Audit of one season", ["audit", f"{folder}/1920/E0.csv"], "`import numpy`", 6),
            ("`--help`", ["--help"], "`import numpy`", 2),
        ]
        print(table_head("Process", "Time", "Memory", "Against", "Its time", "Ratio", "Target"))
        for name, arguments, against, most in rows:
            yardstick = [sys.executable, "-c", PANDAS, folder] if "pandas" in against else NUMPY
            ours, theirs = best_runs([COMMAND, *arguments], yardstick, turns=7)
            ratio = ours.seconds / theirs.seconds
            target = f"at most {most:.2g}" + " **missed**" * (ratio > most)
            cells = duration(ours.seconds), f"{ours.megabytes:.0f} MB", against, duration(theirs.seconds)
            print(table_row(name, *cells, f"{ratio:.2f}", target))
    print(f"\n{environment(['numpy', 'pandas'])}\n")


if __name__ == "__main__":
    main(sys.argv[1])
