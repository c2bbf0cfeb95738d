"""A quadratic score as a weighted sum of the Brier scores of sets of yes/no contracts."""

from collections.abc import Iterator

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.stats.arrays import Bools, Floats, Ints
from oddsaudit.stats.fields import Fields


def contract_sets(
    p: Floats, fields: Fields, winner: Ints, score: str, *, labelled: bool
) -> Iterator[tuple[float, Floats, Bools]]:
    """Yield (weight, prices, won). The weighted mean scores of the sets add up to the events' mean score.

    Labelled outcomes give one set for each column, or for each threshold under RPS. Runners are pooled: their
    order means nothing, and may be the finishing order.
    """
    width = fields.width
    if width != 2 and score not in ("brier", "rps"):
        raise InputError(f"{score} decomposes only for two outcomes. Use brier or rps.", option="score")
    if not (labelled and width):
        if width != 2 and score == "rps":
            raise InputError("rps needs outcomes in a fixed order. Use brier.", option="score")
        yield (1.0 if width == 2 else len(p) / len(fields)), p, fields.won(winner)
    elif width == 2 or score == "rps":
        below = np.zeros(len(fields))
        for threshold in range(width - 1):
            below = below + p[threshold::width]
            # Rounding the sums restores the tie between 0.1 + 0.2 and 0.3.
            yield 1 / (width - 1), below.round(14) if threshold else below, winner <= threshold
    else:
        for column in range(width):
            yield 1.0, p[column::width], winner == column
