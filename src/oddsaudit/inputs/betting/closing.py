"""The closing odds of a betting record, as fair chances. The margin is never left in."""

import math
from collections.abc import Sequence

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.keywords import Options, refuse_any
from oddsaudit.inputs.names import shown
from oddsaudit.inputs.tables.table import Column, choice
from oddsaudit.inputs.values.numbers import parse_number
from oddsaudit.options.common import DEFAULT_MARGIN
from oddsaudit.stats.arrays import Floats
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.prices.margins import METHODS, fair_probabilities

_WHOLE_BOOK = (0.98, 1.6)  # sums of 1 / odds; an exchange's last prices can fall a little short of 1


def closing_chances(pick: Column | None, odds: Sequence[Floats], options: Options) -> Floats | None:
    """Each pick's fair chance, or NaN, from decimal `odds`: the pick's, then the other outcomes'."""
    method = choice(options.get("margin"), METHODS, "margin") or DEFAULT_MARGIN
    if len(odds) < 2:
        refuse_any(options, ("margin",), "needs the closing odds of every outcome (--closing PICK,OTHER)")
    if pick is None:
        refuse_any(options, ("closing_margin",), "needs closing odds (--closing)")
        return None
    table, quoted = pick.table, 1 / np.column_stack(odds)
    priced = table.kept & ~np.isnan(quoted[:, 0])
    whole = priced & ~np.isnan(quoted[:, 1:]).all(axis=1)
    chances = np.full(len(quoted), np.nan)
    if whole.any():
        total = np.nansum(quoted, axis=1)
        pick.refuse(
            whole & ((total < _WHOLE_BOOK[0]) | (total > _WHOLE_BOOK[1])),
            "and the other closing odds do not make one whole book. Name the pick's column and then every "
            "other outcome's, the draw too, with --closing.",
        )
        books = quoted[whole]
        fields = Fields(np.count_nonzero(~np.isnan(books), axis=1))
        chances[whole] = fair_probabilities(books[~np.isnan(books)], fields, method)[fields.starts]
        pick.refuse(
            whole & np.isnan(chances), f"has no fair price by the {method} method. Use power.", "margin"
        )
        table.notes.append(f"The margin of the closing odds was removed by the {method} method.")
    alone = priced & ~whole
    if "closing_margin" in options:
        margin = _margin(options["closing_margin"])
        chances[alone] = quoted[alone, 0] / (1 + margin)
        table.notes.append(
            f"For {np.count_nonzero(alone):,} of the bets, a closing margin of {100 * margin:g}% was assumed and "
            "removed in proportion. That flatters longshots, which carry more of it."
        )
    elif alone.any():
        table.notes.append(
            f"No closing line value is given for {np.count_nonzero(alone):,} of the bets: with the pick's closing "
            "odds alone, the margin cannot be removed, and left in it would look like an edge. Add the other "
            "outcomes (--closing PICK,OTHER), or assume a margin (--closing-margin 5%)."
        )
    return None if np.isnan(chances).all() else chances


def _margin(given: object) -> float:
    text = str(given).strip()
    margin = parse_number(text, suffixes=("%",)) / (100 if text.endswith("%") else 1)
    if not (math.isfinite(margin) and 0 <= margin < 0.5):
        raise InputError(
            f"--closing-margin cannot be {shown(text)}. Give an overround under 50%, such as 5% or 0.05.",
            option="closing_margin",
        )
    return margin
