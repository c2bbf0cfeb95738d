"""A million different times fall on few days. With the clock taken off, each day's text is read once."""

import numpy as np

from oddsaudit.inputs.tables import packed
from oddsaudit.inputs.tables.cells import Cells
from oddsaudit.inputs.tables.collector import rewritten
from oddsaudit.stats.arrays import Bools, Floats

_ZERO, _ONE, _THREE, _COLON, _SPACE, _T, _POINT, _Z = b"013: T.Z"


def set_back(cells: Cells) -> tuple[Cells, Floats | float]:
    """The cells with their clocks set back, and by how many seconds in each row.

    They go back to 0, 1, 12 or 13 o'clock, so that "am", "pm" and a zone still mean what they did.

    >>> days, later = set_back(Cells(np.array([b"1 May 9:05 pm", b"1 May 3:00 pm", b"soon"]), np.arange(3)))
    >>> list(days.texts()), later.tolist()
    (['1 May 1:00 pm', 'soon'], [29100.0, 7200.0, 0.0])
    """
    if not cells.is_packed:
        return cells, 0.0
    later = []

    def earlier(piece: packed.Padded) -> packed.Padded:
        days, seconds = _set_back(piece)
        later.append(seconds)
        return days

    return rewritten(cells, earlier), np.concatenate(later).take(cells.codes)


def _set_back(cells: packed.Padded) -> tuple[packed.Padded, Floats]:
    colon, later = np.strings.find(cells, b":"), np.zeros(len(cells))
    signs = np.zeros((cells.itemsize + 8, len(cells)), np.uint8)  # a row for each position
    signs[: cells.itemsize] = packed.as_bytes(cells).T
    for at in np.flatnonzero(np.bincount(colon + 1)[4:]) + 3:
        before, tens, ones = signs[at - 3 : at]
        has_tens = (tens - _ZERO < 10) & ((before == _SPACE) | (before == _T))
        hour = (tens - _ZERO) * has_tens * 10 + (ones - _ZERO)
        is_clock = (colon == at) & (has_tens | (tens == _SPACE)) & (ones - _ZERO < 10) & (hour < 24)
        is_clock &= _under_sixty(*signs[at + 1 : at + 4])
        has_seconds = is_clock & (signs[at + 3] == _COLON) & _under_sixty(*signs[at + 4 : at + 7])
        moves, is_late = is_clock & (hour != 0) & (hour != 12), hour > 12
        later += 3600.0 * ((hour - 1 - is_late * np.uint8(12)) * moves)
        np.copyto(tens, is_late + np.uint8(_ZERO), where=moves & has_tens)
        np.copyto(ones, is_late * np.uint8(_THREE - _ONE) + _ONE, where=moves)
        for first, unit, rows in ((at + 1, 60.0, is_clock), (at + 4, 1.0, has_seconds)):
            digits = (signs[first : first + 2] - _ZERO) * rows
            later += unit * (digits[0] * 10 + digits[1])
            signs[first : first + 2] -= digits
        if (has_fraction := has_seconds & (signs[at + 6] == _POINT)).any():
            fraction = signs[at + 7 :]  # in UTC, times are read to the second
            is_utc = has_fraction & (fraction == _Z).any(axis=0)
            fraction -= (fraction - _ZERO) * ((fraction - _ZERO < 10) & is_utc)
    return np.ascontiguousarray(signs[: cells.itemsize].T).view(cells.dtype).ravel(), later


def _under_sixty(tens: packed.Bytes, ones: packed.Bytes, after: packed.Bytes) -> Bools:
    found: Bools = (tens - _ZERO < 6) & (ones - _ZERO < 10) & (after - _ZERO >= 10)
    return found
