"""The price of each bet, whether it is written as odds or as what a contract cost."""

import re
from dataclasses import dataclass

import numpy as np

from oddsaudit.errors import InputError, Reading
from oddsaudit.inputs.betting.headers import plain_name
from oddsaudit.inputs.betting.results import Ended, is_any
from oddsaudit.inputs.names import shown
from oddsaudit.inputs.tables.table import Column
from oddsaudit.inputs.values.numbers import marked, probabilities, read_numbers
from oddsaudit.inputs.values.odds import decimal_odds
from oddsaudit.options.table import Options
from oddsaudit.stats.arrays import Bools, Floats, Ints

_DECISIVE = 7.0  # in log likelihood: about 1,000 to 1
_USUAL_ODDS = 10  # a median above this, under the header "price", may as well be cents


@dataclass(frozen=True)
class Notation:
    """How a record writes its prices. Closing prices follow the prices taken."""

    contracts: bool
    unit: str | None = None
    odds_format: str | None = None
    lenient: bool = False
    """A cell that is not odds counts as empty."""

    def odds(self, column: Column) -> Floats:
        """Decimal odds, or NaN."""
        if self.contracts:
            price = probabilities(column, self.unit)
            odds = 1 / np.where((price > 0) & (price < 1), np.maximum(price, 1e-12), np.nan)
        else:
            odds = read_numbers(column)
            if self.odds_format in (None, "decimal") and not ((odds <= 1) | (odds >= 100)).any():
                return odds  # no other format looks like this
            odds = decimal_odds([column], self.odds_format, lenient=self.lenient)[:, 0]
        column.refuse(odds > 1e9, "is odds of over a billion to one. Correct it.")
        return odds


def notation(column: Column, picked: Ints, options: Options) -> Notation:
    """As the options say, or else as the header, the cells and the results do. `picked` is each pick's `Ended`."""
    if "prob" in options:
        return Notation(True, options.get("unit"))
    as_odds = Notation(False, odds_format=options.get("odds_format"))
    if "odds_format" in options:
        return as_odds
    table, is_price = column.table, "price" in plain_name(column.name)
    values = read_numbers(column, suffixes=("¢", "c", "%"))
    rows = table.kept & ~np.isnan(values)
    values = values if rows.all() else values[rows]
    if not len(values) or values.min() < 0 or values.max() > 100:
        return as_odds
    if re.search("cents|¢", column.name.lower()) or marked(column, "¢c%")[rows].any():
        return _contracts(column, "percent")
    if values.max() <= 1:
        return _contracts(column, None) if is_price else as_odds
    if 2 * np.count_nonzero(values < _USUAL_ODDS) >= len(values):
        return as_odds
    if not (settled := is_any(picked[rows], Ended.WON, Ended.LOST) & (values > 1) & (values < 100)).any():
        return as_odds
    won, values = picked[rows][settled] == Ended.WON, values[settled]
    lead = _likelihood(values / 100, won) - _likelihood(1 / values, won)
    if lead > _DECISIVE and is_price and "odds" not in options:
        return _contracts(column, "percent")
    if lead > _DECISIVE or (is_price and "odds" not in options and lead > -_DECISIVE):
        raise InputError(
            f"{table.name}: column {shown(column.name)} could hold decimal odds, or prices in cents. "
            f"{np.count_nonzero(won):,} of the {len(won):,} bets won, where odds expect "
            f"{(1 / values).sum():,.1f} wins and cents {values.sum() / 100:,.1f}.",
            option="odds",
            readings=[
                Reading("Prices in cents", {"odds": None, "prob": column.name, "unit": "percent"}),
                Reading("Decimal odds", {"odds": column.name, "odds_format": "decimal"}),
            ],
        )
    return as_odds


def _contracts(column: Column, unit: str | None) -> Notation:
    money = "cents for a contract that pays 100" if unit else "prices of a contract that pays 1"
    column.table.notes.append(f"Column {shown(column.name)} was read as {money}.")
    return Notation(True, unit)


def _likelihood(chances: Floats, won: Bools) -> float:
    return float(np.log(np.where(won, chances, 1 - chances)).sum())
