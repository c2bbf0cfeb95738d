"""The bids of a source whose price columns are its asks."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.keywords import Spec
from oddsaudit.inputs.names import listed
from oddsaudit.inputs.parsed import Prices
from oddsaudit.inputs.tables.table import Table
from oddsaudit.stats.arrays import Floats

_ROUNDING = 1e-9
_NO_SPREAD = 5e-4  # under any venue's tick, and over the error of prices stored with few digits


def with_bids(
    table: Table, prices: Prices, spec: Spec, costs: Callable[[Sequence[str], str], Floats]
) -> Prices:
    """`costs` reads columns as the source's own were read, and blames the keyword that it is given."""
    if spec.bids:
        option = "lay" if prices.is_odds else "bid"
        bid = costs(spec.bids, option)
        _check_order(table, spec, (prices.cost - bid)[table.kept], option)
        return replace(prices, bid=bid)
    if spec.no_price is None:
        return prices
    other = 1 - costs([spec.no_price], "prob")
    gaps = np.abs(prices.cost - other)[table.kept]
    if not (gaps > _NO_SPREAD).any():
        return prices  # one price, written twice
    table.notes.append(
        f"{spec.columns[0]} is scored, and No is bought at {spec.no_price}. A gap within the spread between them "
        "sets no verdict."
    )
    # Two asks sum to more than 1, and two bids to less. Either way the higher quote for Yes is its ask.
    ask, bid = np.maximum(prices.cost, other), np.minimum(prices.cost, other)
    return replace(prices, cost=ask, bid=bid, scored=prices.cost)


def _check_order(table: Table, spec: Spec, spreads: Floats, option: str) -> None:
    crossed, usual = int(np.count_nonzero(spreads < -_ROUNDING)), int(np.count_nonzero(spreads > _ROUNDING))
    if crossed > max(usual, 1):
        wrong = "lay odds are below the back odds" if option == "lay" else "bids are above the asks"
        raise InputError(
            f"{table.name}: most {wrong}, so {listed(spec.bids)} and {listed(spec.columns)} seem to be swapped. "
            "Give them the other way round.",
            option=option,
        )
