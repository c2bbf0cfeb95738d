"""What an example consists of."""

import csv
import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

type Columns = Mapping[str, ArrayLike]


@dataclass(frozen=True)
class Example:
    truth: str
    """What the simulation planted, in a sentence or two."""
    tables: Mapping[str, Columns]
    """By file name, which starts with "simulated-". The command is run on the first."""
    options: Mapping[str, str] = field(default_factory=dict)
    """The keywords with which that table is read. A value may be the name of another table."""
    command: str = "audit"

    def arguments(self, table: Callable[[str], Any]) -> tuple[Any, dict[str, Any]]:
        """The data and the keywords, with `table(name)` in place of each table's name."""
        options = {
            key: table(value) if value in self.tables else value for key, value in self.options.items()
        }
        return table(next(iter(self.tables))), options

    def csv(self, name: str) -> str:
        columns, text = self.tables[name], io.StringIO()
        cells = [np.asarray(column).astype(str).tolist() for column in columns.values()]
        csv.writer(text, lineterminator="\n").writerows([columns, *zip(*cells, strict=True)])
        return text.getvalue()
