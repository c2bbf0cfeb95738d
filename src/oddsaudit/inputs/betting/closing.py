"""The closing odds of a betting record, as fair chances. The margin is never left in."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.betting.bets import Closing, where
from oddsaudit.inputs.names import shown
from oddsaudit.inputs.tables import packed
from oddsaudit.inputs.tables.table import Column, choice
from oddsaudit.inputs.values.numbers import parse_number
from oddsaudit.options.common import DEFAULT_MARGIN
from oddsaudit.options.table import Options, refuse_any
from oddsaudit.stats.arrays import Bools, Floats, Ints
from oddsaudit.stats.money.closing_value import pick_chances
from oddsaudit.stats.prices.margins import METHODS

_WHOLE_BOOK = (0.98, 1.6)  # sums of 1 / odds; an exchange's last prices can fall a little short of 1


def closing_chances(
    pick: Column | None, odds: Sequence[Floats], lay: Bools, options: Options
) -> Closing | None:
    """From decimal `odds`: the pick's, then the other outcomes'. A lay wins where its pick does not."""
    method = choice(options.get("margin"), METHODS, "margin") or DEFAULT_MARGIN
    if len(odds) < 2:
        refuse_any(options, ("margin",), "needs the closing odds of every outcome (--closing PICK,OTHER)")
    if pick is None:
        refuse_any(options, ("closing_margin",), "needs closing odds (--closing)")
        return None
    table, priced = pick.table, pick.table.kept & ~np.isnan(odds[0])
    is_whole = priced & ~np.logical_and.reduce([np.isnan(other) for other in odds[1:]], initial=True)
    alone, margin = (
        priced & ~is_whole,
        _margin(options["closing_margin"]) if "closing_margin" in options else None,
    )
    if is_whole.any():
        table.notes.append(f"The margin of the closing odds was removed by the {method} method.")
    if margin is not None:
        table.notes.append(
            f"For {np.count_nonzero(alone):,} of the bets, a closing margin of {100 * margin:g}% was assumed and "
            "removed in proportion. An edge is claimed only if it holds when the pick carries more of it."
        )
    elif alone.any():
        table.notes.append(
            f"No closing line value is given for {np.count_nonzero(alone):,} of the bets: with the pick's closing "
            "odds alone, the margin cannot be removed, and left in it would look like an edge. Add the other "
            "outcomes (--closing PICK,OTHER), or assume a margin (--closing-margin 5%)."
        )
    if not (is_whole if margin is None else priced).any():
        return None
    books, book = _distinct_books([where(~priced, np.nan, odds[0]), *odds[1:]])
    found = _solved(books, method, margin, lambda marked, *why: pick.refuse(marked.take(book), *why))
    chance, low = found[0].take(book), found[1].take(book)
    if lay.any():
        chance, low = np.where(lay, 1 - chance, chance), np.where(lay, 1 - found[2].take(book), low)
    return Closing(chance, low)


def _distinct_books(odds: Sequence[Floats]) -> tuple[Floats, Ints]:
    """Each different book once, as 1 / odds, and which of them each row has."""
    books = np.column_stack(odds)
    rows, book = packed.distinct(books.view(f"S{books[0].nbytes}").ravel())
    return 1 / books[rows], book


def _solved(books: Floats, method: str, margin: float | None, refuse: Callable[..., None]) -> Floats:
    """As `pick_chances`, with NaN for a book that cannot tell."""
    found, total = np.full((3, len(books)), np.nan), np.nansum(books, axis=1)
    priced, has_others = ~np.isnan(books[:, 0]), ~np.isnan(books[:, 1:]).all(axis=1)
    if (whole := priced & has_others).any():
        refuse(
            whole & ((total < _WHOLE_BOOK[0]) | (total > _WHOLE_BOOK[1])),
            "and the other closing odds do not make one whole book. Name the pick's column and then every "
            "other outcome's, the draw too, with --closing.",
        )
        found[:, whole] = pick_chances(books[whole], method)
        refuse(whole & np.isnan(found[0]), f"has no fair price by the {method} method. Use power.", "margin")
    if margin is not None:
        found[:, priced & ~whole] = _assuming(margin, books[priced & ~whole, 0])
    return found


def _assuming(margin: float, quoted: Floats) -> Floats:
    """As `pick_chances`, in a book whose one other outcome brings it to this margin.

    With more outcomes, each would carry less of it. A longshot's own quote may be less than the margin, and
    then all of it may be margin.
    """
    other = 1 + margin - quoted
    found = np.array([quoted / (1 + margin), np.zeros(len(quoted)), quoted])
    if (possible := other < 1).any():
        found[1:, possible] = pick_chances(np.column_stack([quoted, other])[possible], "proportional")[1:]
    return found


def _margin(given: object) -> float:
    text = str(given).strip()
    margin = parse_number(text, suffixes=("%",)) / (100 if text.endswith("%") else 1)
    if not (math.isfinite(margin) and 0 <= margin < 0.5):
        raise InputError(
            f"--closing-margin cannot be {shown(text)}. Give an overround under 50%, such as 5% or 0.05.",
            option="closing_margin",
        )
    return margin
