"""What a known export declares."""

from collections.abc import Callable
from dataclasses import dataclass

from oddsaudit.inputs.betting.bets import Bets
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.tables.table_file import Part
from oddsaudit.options.table import Options


@dataclass(frozen=True)
class Export:
    name: str
    fits: Callable[[Part], bool]
    read: Callable[[Table, Options], Bets]
    """One element for each row of the table. It drops the rows that are no bets."""
    prepare: Callable[[Part], None] = lambda _: None
    """Called before any row is read."""
    before_commission: bool = False
    """Its profits are known to have no commission taken off."""
    after_fees: bool = False
    """Its profits are known to have every fee taken off."""


def has(*columns: str) -> Callable[[Part], bool]:
    return lambda part: all(map(part.has, columns))
