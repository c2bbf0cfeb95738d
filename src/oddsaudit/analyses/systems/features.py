"""What a rule may ask of a bet. All of it was known when the odds were on offer, but for the user's columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Literal

import numpy as np

from oddsaudit.analyses.samples.price_pairs import earlier_price
from oddsaudit.errors import InputError
from oddsaudit.inputs.layouts.tennis import PLAYERS
from oddsaudit.markets import Markets
from oddsaudit.source import Source
from oddsaudit.stats.arrays import Floats, Ints
from oddsaudit.stats.groups.round_edges import round_edges
from oddsaudit.stats.money.rule_grid import Axis

type Kind = Literal["side", "odds", "price", "pick", "move", "month", "column"]
MOST_COLUMNS = 12
MOST_CONDITIONS = 3
_EACH_CONDITION = 1 / 16  # of a family's prior
_WITH_SIDE = 3
_MOST_NUMBERED_GROUPS = 40
_NUMBER_BANDS = 8

_ODDS = np.array([1.25, 1.5, 2, 2.5, 3, 4, 5, 10, 20])
_PRICES = np.array([0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 0.9])
_MOVES = np.array([-0.1, -0.03, 0.03, 0.1])
_PICKS = ("favourite", "outsider")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


@dataclass(frozen=True, eq=False)
class Named:
    """Each bet has one of some names."""

    name: str
    kind: Kind
    codes: Ints
    """`len(names)` where it is not known."""
    names: Sequence[str]

    @cached_property
    def axis(self) -> Axis:
        return Axis(self.codes, len(self.names))


@dataclass(frozen=True, eq=False)
class Measured:
    """Each bet has a number. The search tries every range between the edges."""

    name: str
    kind: Kind
    values: Floats
    edges: Floats

    @cached_property
    def axis(self) -> Axis:
        codes = np.zeros(len(self.values), np.int8)
        for edge in self.edges:
            codes += self.values >= edge
        codes[np.isnan(self.values)] = len(self.edges) + 1
        return Axis(codes.astype(np.intp), len(self.edges) + 1, ordered=True)


type Feature = Named | Measured


def features(markets: Markets, source: Source, outcomes: Ints, columns: Sequence[str]) -> list[Feature]:
    """Of the bets on these flat outcomes. A feature gives up its name to a column that has the same."""
    own = [feature for column in columns for feature in _of_column(markets, column, outcomes)]
    taken = {column.casefold() for column in columns}
    built_in = [
        replace(feature, name="bet_" * (feature.name in taken) + feature.name)
        for feature in _built_in(markets, source, outcomes)
    ]
    return built_in + own


def searched_columns(markets: Markets) -> list[str]:
    """A season never comes again, so it is searched only where the user asks."""
    columns = [name for name in markets.groups if name != markets.period or name in markets.grouped_by]
    if len(columns) > MOST_COLUMNS:
        raise InputError(
            f"At most {MOST_COLUMNS} columns are searched at once, and there are {len(columns)}. Each one makes "
            "a real edge harder to prove, so name those that you have a reason to try.",
            option="by",
        )
    return columns


def priors(found: Sequence[Feature]) -> dict[tuple[int, ...], float]:
    """Each choice of features that a rule may combine, and its weight. Simple rules are the likelier ones.

    A rule must say which outcome to back, as backing them all only pays the margin. The usual system
    backs one side in some circumstance, so the side costs nothing and adds weight.
    """
    weights = {}
    for size in range(1, MOST_CONDITIONS + 1):
        for places in combinations(range(len(found)), size):
            kinds = [found[place].kind for place in places]
            if set(kinds) - {"month", "column"} and len({found[place].name for place in places}) == size:
                others = size - kinds.count("side")
                weights[places] = _EACH_CONDITION ** max(others, 1) * (_WITH_SIDE if 0 < others < size else 1)
    return weights


def _built_in(markets: Markets, source: Source, outcomes: Ints) -> Iterator[Feature]:
    fields, event = markets.fields, markets.fields.event[outcomes]
    if markets.labels is not None and markets.labels != PLAYERS:
        yield Named("side", "side", outcomes - fields.starts[event], markets.labels)
    quoted = source.quoted[outcomes]
    # Rounding undoes the error of 1 / (1 / odds), which would put odds of 5 under 5.
    if source.quoted_as == "odds":
        yield Measured("odds", "odds", (1 / quoted).round(9), _ODDS)
    else:
        yield Measured("price", "price", quoted.round(9), _PRICES)
    p = source.p[outcomes]
    first, last = (p == fields.reduce(extreme, source.p)[event] for extreme in (np.maximum, np.minimum))
    yield Named("pick", "pick", np.where(first == last, 2, last), _PICKS)
    if (earlier := earlier_price(markets, source)) is not None:
        yield Measured("move", "move", (earlier.quoted[outcomes] / quoted - 1).round(9), _MOVES)
    if markets.time is not None:
        month = np.where(
            np.isnat(markets.time), 12, markets.time.astype("datetime64[M]").astype(np.int64) % 12
        )
        yield Named("month", "month", month.astype(np.intp)[event], _MONTHS)


def _of_column(markets: Markets, column: str, outcomes: Ints) -> Iterator[Feature]:
    """A few whole numbers may be codes or amounts, so they are tried both one by one and by range."""
    group, event = markets.groups[column], markets.fields.event[outcomes]
    numbers = None if column == markets.league else group.numbers
    if numbers is not None:
        yield Measured(column, "column", numbers[event], round_edges(numbers, _NUMBER_BANDS))
    if numbers is None or (len(group.names) <= _MOST_NUMBERED_GROUPS and not group.banded):
        yield Named(column, "column", group.codes[event], group.names)
