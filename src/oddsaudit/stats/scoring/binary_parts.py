"""A quadratic score as a weighted sum of the Brier scores of sets of yes/no contracts."""

from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.stats.arrays import Bools, Floats, Ints
from oddsaudit.stats.fields import Fields


def contract_sets(
    p: Floats, fields: Fields, winner: Ints, score: str, *, labelled: bool, mass: Floats | None = None
) -> Iterator[tuple[float, Floats, Bools, Floats | None]]:
    """Yield (factor, prices, won, mass). The sets' mean scores, times their factors, add up to the events' mean.

    Labelled outcomes give one set for each column, or for each threshold under RPS. Runners are pooled: their
    order means nothing, and may be the finishing order.
    """
    width = fields.width
    if width != 2 and score not in ("brier", "rps"):
        raise InputError(f"{score} decomposes only for two outcomes. Use brier or rps.", option="score")
    if not (labelled and width):
        if width != 2 and score == "rps":
            raise InputError("rps needs outcomes in a fixed order. Use brier.", option="score")
        factor = 1.0 if width == 2 else float(np.average(fields.sizes, weights=mass))
        yield factor, p, fields.won(winner), None if mass is None else fields.spread(mass)
    elif width == 2 or score == "rps":
        for threshold, below in enumerate(accumulate(p.reshape(-1, width).T[:-1])):
            # Rounding the sums restores the tie between 0.1 + 0.2 and 0.3.
            yield 1 / (width - 1), below.round(14) if threshold else below, winner <= threshold, mass
    else:
        for column in range(width):
            yield 1.0, p[column::width], winner == column, mass
