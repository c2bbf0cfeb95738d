"""Run the study and print its tables as Markdown. The exit status is 1 if a target is missed."""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from validation import page
from validation.catalogue import CASES, LABELS, run
from validation.harness import Result
from validation.pooling import pools

PAGE = Path(__file__).parents[1] / "docs" / "validation.md"


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=float, default=1.0, help="run this share of each case's samples")
    parser.add_argument(
        "--only",
        action="append",
        help="run the cases whose module (cases.paths), table or name holds this text; repeatable",
    )
    parser.add_argument("--workers", type=int, help="processes; by default one for each core")
    parser.add_argument("--publish", action="store_true", help=f"write the rows that ran into {PAGE.name}")
    return parser.parse_args()


def main() -> int:
    options = _options()
    wanted = [text.lower() for text in options.only or [""]]
    chosen = [index for index, label in enumerate(LABELS) if any(text in label for text in wanted)]
    sizes = [max(round(CASES[index].samples * options.share), 10) for index in chosen]
    with ProcessPoolExecutor(options.workers) as workers:
        counts = workers.map(run, chosen, sizes)
        results = list(map(Result, (CASES[index] for index in chosen), sizes, counts, strict=True))
    tables, pooled = page.tables_of(results), pools(results)
    misses = sum(len(result.missed) for result in results) + sum(pool.missed for pool in pooled)
    print(
        f"{page.markdown(tables | page.pooled_table(pooled))}\n{len(results)} cases, {misses} targets missed"
    )
    if options.publish:
        PAGE.write_text(page.published(PAGE.read_text(), tables, CASES))
    return int(misses > 0 or not results)


if __name__ == "__main__":
    sys.exit(main())
