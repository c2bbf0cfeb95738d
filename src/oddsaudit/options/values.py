"""The types of the options' values. At run time, loose spellings of a literal are taken too."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAliasType, get_args

if TYPE_CHECKING:
    from oddsaudit.stats import arrays

type Names = str | Sequence[str]
"""One name, several with commas between them, or a list."""
type Sources = str | Sequence[Names] | Mapping[str, Names]
"""`[NAME=]COL[,COL...]`, a list of those, or a dict from NAME to columns."""
type PerSource = str | Sequence[str] | Mapping[str, str]
"""`[NAME=]VALUE`, a list of those, or a dict from NAME to VALUE."""
type Data = Any
"""CSV, Parquet or Excel files, folders of them, a data frame or a dict of columns."""
type Seed = arrays.Seed

type MarginMethod = Literal[
    "proportional", "additive", "power", "shin", "odds_ratio", "balanced_book", "jensen_shannon"
]
type OddsFormat = Literal["decimal", "fractional", "american", "hongkong", "malay", "indonesian"]
type DecimalMark = Literal["point", "comma"]
type DateOrder = Literal["dmy", "mdy", "ymd"]
type Engine = Literal["duckdb", "spark"]


def choices(literal: TypeAliasType) -> tuple[str, ...]:
    """The values of a literal type.

    >>> choices(DateOrder)
    ('dmy', 'mdy', 'ymd')
    """
    return get_args(literal.__value__)
