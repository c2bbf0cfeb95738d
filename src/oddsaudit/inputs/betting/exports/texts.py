"""Parts of a million descriptions at once. Each function takes and gives text, or else padded bytes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsaudit.inputs.tables.cells import Cells
from oddsaudit.stats.arrays import Ints

type Texts = NDArray[Any]


def find(texts: Texts, *signs: str, start: Ints | int = 0) -> Ints:
    """Where the earliest of these signs stands from `start` on; without any, the end of the text."""
    found: Ints = np.strings.str_len(texts)
    every = texts.tobytes() if texts.dtype.kind == "S" and len(signs) > 1 else None
    for sign in signs:
        if every is None or sign.encode() in every:
            at = np.strings.find(texts, np.array(sign, texts.dtype.kind), start)
            found = np.where((at >= 0) & (at < found), at, found)
    return found


def after_last(texts: Texts, sign: str) -> Texts:
    """All of a text that has no such sign."""
    return part(
        texts, np.strings.rfind(texts, np.array(sign, texts.dtype.kind)) + 1, np.strings.str_len(texts)
    )


def part(texts: Texts, start: Ints | int, end: Ints) -> Texts:
    found: Texts = np.strings.slice(texts, start, end)
    return found.astype(f"S{max(np.max(end - start, initial=1), 1)}") if texts.dtype.kind == "S" else found


def numbered(texts: Texts) -> Ints:
    """Equal for equal texts, from 0."""
    return Cells(texts, np.arange(len(texts))).identities(fold_case=False) + 1
