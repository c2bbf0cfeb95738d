"""Where the cells of regular lines lie in their bytes. That is many times faster than the `csv` module."""

import numpy as np
from numpy.typing import NDArray

from oddsaudit.inputs.tables.table_file import FILLER
from oddsaudit.stats.arrays import Ints

type Bytes = NDArray[np.uint8]

_QUOTE, _BREAK = b'"\n'


def cell_places(text: bytes, separator: str, width: int, positions: list[int]) -> tuple[Ints, Ints] | None:
    """The (columns, rows) starts and lengths of the cells at these positions.

    None unless each line has `width` cells, no line is empty, and quotes stand only around whole cells.

    >>> [each.tolist() for each in cell_places(b'a,"b,c"\\ndd,e\\n', ",", 2, [1])]
    [[[3, 11]], [[3, 1]]]
    """
    raw = np.frombuffer(text, np.uint8)
    breaks = raw == _BREAK
    ends = np.flatnonzero(breaks | (raw == ord(separator)))
    quotes, cells = np.count_nonzero(raw == _QUOTE) if _QUOTE in text else 0, np.count_nonzero(breaks) * width
    if quotes and len(ends) > cells:  # some separators may be inside quotes
        ends = ends[np.searchsorted(np.flatnonzero(raw == _QUOTE), ends) % 2 == 0]
    if len(ends) != cells or not breaks[ends[width - 1 :: width]].all():
        return None
    lines, columns = ends.reshape(-1, width).T, np.array([0, *positions])
    starts, stops = lines[columns - 1] + 1, lines[columns]
    starts[columns == 0] = np.concatenate([[0], starts[0, :-1]])  # these follow the line before
    if quotes:
        firsts = np.concatenate([[0], ends[:-1] + 1])
        wrapped = (raw[firsts] == _QUOTE) & (raw[ends - 1] == _QUOTE) & (ends - firsts > 1)
        if 2 * np.count_nonzero(wrapped) != quotes:
            return None
        inset = wrapped.reshape(-1, width).T[columns]
        starts, stops = starts + inset, stops - inset
    if _has_empty_line(text, raw[starts[0]], separator):
        return None
    return starts[1:], stops[1:] - starts[1:]


def _has_empty_line(text: bytes, firsts: Bytes, separator: str) -> bool:
    filler = (FILLER + separator + '"').encode()
    may_have = len(firsts.tobytes().translate(None, filler)) < len(firsts)
    return may_have and b"\n\n" in b"\n" + text.translate(None, filler)
