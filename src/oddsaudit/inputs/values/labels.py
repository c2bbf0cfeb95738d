"""The names that a report shows for a column's values."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from oddsaudit.inputs.names import shown, tidy
from oddsaudit.inputs.tables.table import Column
from oddsaudit.stats.arrays import Ints

_TOLD = 3
_SPACE = re.compile(r"\s")
_UNSEEN = str.maketrans("", "", "\u200b\ufeff")


def as_typed(column: Column, codes: Ints, names: Sequence[str]) -> list[str]:
    """For the column's `categories`, the first spelling of each as it was typed. A note tells which were merged."""
    if not column.is_text:
        return list(names)
    of_value = np.full(len(column.values), -1, np.intp)
    of_value[column.codes] = codes
    spellings: list[dict[str, None]] = [{} for _ in names]
    for code, cell in zip(of_value.tolist(), column.texts(), strict=True):
        if code >= 0:
            spellings[code][_typed(cell)] = None
    if merged := [" and ".join(map(shown, list(each)[:_TOLD])) for each in spellings if len(each) > 1]:
        more = f"; and {len(merged) - _TOLD:,} more" * (len(merged) > _TOLD)
        note = (
            f"In {shown(column.name)}, these count as one name, as they differ only in case, spacing or "
            f"punctuation: {'; '.join(merged[:_TOLD])}{more}. Rename one to keep them apart."
        )
        column.table.notes += [note] * (note not in column.table.notes)
    return [next(iter(each), name) for each, name in zip(spellings, names, strict=True)]


def _typed(cell: str) -> str:
    """Without what cannot be seen, such as padding, or the ".0" that a data frame gives a whole number."""
    plain = tidy(cell)
    if plain.lstrip("-").isdigit() and cell.isascii():
        return plain
    return _SPACE.sub(" ", unicodedata.normalize("NFC", cell).translate(_UNSEEN)).strip()
