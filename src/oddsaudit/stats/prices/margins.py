"""From quoted odds to fair probabilities."""

import numpy as np
from numpy.typing import ArrayLike

from oddsaudit.errors import InputError
from oddsaudit.options.values import MarginMethod, choices
from oddsaudit.stats import arguments
from oddsaudit.stats.arrays import Floats
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.prices.margin_methods import SOLVERS

METHODS = choices(MarginMethod)


def remove_margin(odds: ArrayLike, method: MarginMethod = "power") -> Floats:
    """Fair probabilities from (K,) or (n, K) decimal odds, in the same shape, to within 1e-10.

    With q = 1 / odds, each method has one free number, set so that a book's probabilities sum to 1:

    - proportional: p = q / c
    - additive: p = q - c
    - power: p = q ** c
    - shin: (1 - c) p² + c p = q² / sum(q)
    - odds_ratio: p / (1 - p) = q / (1 - q) / c
    - balanced_book: p = (q - c) / (1 - c)
    - jensen_shannon: each p is at Jensen-Shannon distance c from its q

    The names and definitions are those of the R package `implied`. Books that sum to less than 1 are solved
    too. Where a method would need a negative probability, the book is refused.

    >>> remove_margin([4.2, 3.7, 1.95]).round(4)
    array([0.2311, 0.2631, 0.5058])
    """
    arguments.choice(method, METHODS, "margin")
    books = arguments.books(odds)
    rows = np.atleast_2d(books)
    quoted = 1 / rows
    p = _fair_rows(quoted, method, out=quoted)
    if np.isnan(p[:, 0]).any():
        row = np.isnan(p[:, 0]).argmax()
        raise InputError(
            f"The {method} method has no answer for the odds {np.array2string(rows[row], threshold=8)} in "
            f"row {row} (counting from 0): it would need a probability outside 0 to 1. Use the power method.",
            option="margin",
        )
    return p.reshape(books.shape)


def overround(odds: ArrayLike) -> Floats | float:
    """sum(1 / odds) - 1: a number for (K,) decimal odds, and an (n,) array for (n, K).

    >>> round(overround([1.9, 1.9]), 4)
    0.0526
    """
    excess: Floats = (1 / arguments.books(odds)).sum(axis=-1) - 1
    return excess if excess.ndim else float(excess)


def hold(odds: ArrayLike) -> Floats | float:
    """1 - 1 / sum(1 / odds): the share of the stakes that a balanced book keeps. Shapes as for `overround`.

    >>> round(hold([1.9, 1.9]), 4)
    0.05
    """
    excess = overround(odds)
    return excess / (1 + excess)


def fair_probabilities(quoted: Floats, fields: Fields, method: str) -> Floats:
    """Flat probabilities from flat 1 / odds: NaN throughout an event that is not quoted or has no answer."""
    arguments.choice(method, METHODS, "margin")
    p = np.empty(len(quoted))
    for width, _, outcomes in fields.rectangles():
        p[outcomes] = _fair_rows(quoted[outcomes].reshape(-1, width), method).ravel()
    return p


def _fair_rows(quoted: Floats, method: str, out: Floats | None = None) -> Floats:
    p = np.empty(quoted.shape) if out is None else out
    rows = max(1, arguments.BLOCK // 2 // quoted.shape[1])
    with np.errstate(all="ignore"):
        for first in range(0, len(p), rows):
            block = SOLVERS[method](np.ascontiguousarray(quoted[first : first + rows].T))
            if not (block.min() >= 0 and block.max() <= 1):
                block[:, ~(block.min(axis=0) >= 0)] = np.nan
                np.minimum(block, 1, out=block)
            p[first : first + rows] = block.T
    return p
