"""Columns of a large text file that hold millions of different numbers, which DuckDB parses far faster."""

import glob
import re
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from oddsaudit.stats.arrays import Floats

LARGE = 20_000_000  # characters, from which loading DuckDB pays
SAMPLE_ROWS = 3000
SHORT = 16  # characters; numpy reads such numbers as fast
_DECIMAL = re.compile(r"-?\d{1,9}(\.\d+)?(e[-+]?\d+)?|NA|")
_WHOLE = re.compile(r"0|[1-9]\d{0,14}")
_NOT_THOUSANDS = re.compile(r"\.\d{4}")


def are_many(sample: Sequence[str]) -> bool:
    """Whether a column's first cells are mostly different numbers, in which a point can only be decimal.

    >>> are_many(["0.1234", "0.5", ""]), are_many(["1.234", "2.345"]), are_many(["0.1234"] * 3)
    (True, False, False)
    """
    plain = all(map(_DECIMAL.fullmatch, sample)) and any(map(_NOT_THOUSANDS.search, sample))
    return (plain or all(map(_WHOLE.fullmatch, sample))) and 2 * len(set(sample)) > len(sample)


def keeps_its_kind(values: Floats) -> bool:
    """False if whole numbers, such as ids, give way to ones with a point or with too many digits to hold."""
    first = values[: SAMPLE_ROWS // 2]
    return bool((first % 1).any() or not ((np.rint(values) != values) | (np.abs(values) >= 2**53)).any())


def parsed(path: Path, separator: str, skip: int, width: int, positions: Sequence[int]) -> dict[int, Floats]:
    """These columns of the lines that are not blank. Nothing if any cell or row is other than plain."""
    if sys.platform == "emscripten":
        return {}
    import duckdb

    types = {f"c{at}": "DOUBLE" if at in positions else "VARCHAR" for at in range(width)}
    try:
        with duckdb.connect(config={"autoinstall_known_extensions": False}) as connection:
            connection.execute("set enable_progress_bar = false")
            rows = connection.read_csv(
                glob.escape(str(path.absolute())),
                auto_detect=False,
                header=False,
                columns=types,
                sep=separator,
                skiprows=skip,
                na_values=["", "NA"],
                compression="none",
            )
            found = rows.select(
                ", ".join(f"coalesce(c{at}, 'nan') as c{at}" for at in positions)
            ).fetchnumpy()
    except duckdb.Error:
        return {}
    return {at: np.asarray(found[f"c{at}"], np.float64) for at in positions}
