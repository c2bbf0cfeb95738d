"""Two small inputs that can cost far more than their size: each should take under a second.

python benchmarks/awkward_input.py
"""

import tempfile
import time
from pathlib import Path

import numpy as np
import openpyxl

import oddsaudit as oa

WORDS = [
    "will",
    "the",
    "price",
    "of",
    "gold",
    "senate",
    "rate",
    "cut",
    "above",
    "before",
    "june",
    "win",
    "final",
]


def main() -> None:
    rng = np.random.default_rng(0)
    price = rng.uniform(0.1, 0.9, 2001)
    won = rng.random(2001) < price
    titles = [" ".join(rng.choice(WORDS, 18)) for _ in price]
    model = {"title": [titles[0], *(f"{title}?" for title in titles[1:])], "p": price}
    with tempfile.TemporaryDirectory() as folder:
        book = openpyxl.Workbook()
        for row in [("price", "result"), *zip(price[:100], won[:100].tolist(), strict=True)]:
            book.active.append(row)
        book.active.cell(1_000_000, 45, "stray")
        book.save(path := Path(folder, "stray.xlsx"))
        jobs = {
            "A join in which 2,000 long titles do not match": lambda: oa.read(
                {"title": titles, "price": price, "result": won}, join=model, on="title"
            ),
            "A workbook with one cell far from the table": lambda: oa.read(path),
        }
        oa.read({"price": price, "result": won})  # imports are not the subject
        print("| Input | CPU seconds |\n|---|--:|")
        for name, job in jobs.items():
            start = time.process_time()
            job()
            print(f"| {name} | {time.process_time() - start:.2f} |")


if __name__ == "__main__":
    main()
