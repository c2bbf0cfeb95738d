"""The price columns of a source."""

from collections.abc import Sequence

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.keywords import Spec
from oddsaudit.inputs.names import flag, listed, shown
from oddsaudit.inputs.parse.books import with_bids
from oddsaudit.inputs.parse.results import check_sides
from oddsaudit.inputs.parsed import Parsed, Prices
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.values.numbers import probabilities
from oddsaudit.inputs.values.odds import decimal_odds
from oddsaudit.stats.arrays import Floats


def read_prices(table: Table, spec: Spec, style: str | None) -> Prices:
    """One source. `style` is its unit, or its odds format."""

    def costs(names: Sequence[str], option: str) -> Floats:
        columns = [table.column(name, option, everywhere=False) for name in names]
        if spec.kind == "odds":
            return 1 / decimal_odds(columns, style)
        chances = [probabilities(column, style) for column in columns]
        return np.column_stack(chances) if chances[1:] else chances[0][:, None]

    return with_bids(
        table, Prices(spec.name, costs(spec.columns, spec.kind), spec.kind, spec.columns), spec, costs
    )


def check_widths(parsed: Parsed, sources: Sequence[Spec]) -> None:
    """Refuse a source whose columns do not fit the outcomes."""
    outcomes = len(parsed.labels)
    allowed = {1} if parsed.event is not None else {outcomes, 1} if outcomes == 2 else {outcomes}
    for spec in sources:
        if len(spec.columns) not in allowed:
            need = (
                "With --event it takes one"
                if parsed.event is not None
                else f"The outcomes are {listed(parsed.labels)}"
            )
            raise InputError(
                f"{flag(spec.kind)} {shown(str(spec))} names {len(spec.columns)} column(s). {need}.",
                option=spec.kind,
            )
        check_sides(parsed.labels, spec.columns, spec.kind)
