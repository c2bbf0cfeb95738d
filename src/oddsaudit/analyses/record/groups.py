"""Results by sport, bookmaker, kind of bet, odds and the user's own columns."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from oddsaudit.analyses.findings import LEVEL
from oddsaudit.analyses.record.chance import Rules, Run
from oddsaudit.inputs.betting.bets import Bets, where
from oddsaudit.inputs.betting.details import ODDS
from oddsaudit.markets import Grouping
from oddsaudit.records import Estimate, Record
from oddsaudit.stats.arrays import Floats
from oddsaudit.stats.money.ledger import rows_by_code
from oddsaudit.stats.uncertainty.multiplicity import bonferroni

_EDGES = (1.5, 2, 3, 5, 10)
_BANDS = ("under 1.5", "1.5 to 1.99", "2 to 2.99", "3 to 4.99", "5 to 9.99", "10 or more")


@dataclass(frozen=True)
class Group(Record):
    n: int
    staked: float
    profit: float
    yield_: Estimate
    closing_line: float | None
    """The closing line value of the bets that have one."""
    pvalue: float
    """The chance of this profit or more with no edge."""
    adjusted_pvalue: float = math.nan
    """Allowing for all the groups of all the columns."""
    significant: bool = False


Groups = Mapping[str, Mapping[str, Group]]
"""By column, then by value."""


def groups(bets: Bets, run: Run, closing: Floats | None, rules: Rules, asked: Sequence[str]) -> Groups:
    """`closing` is each bet's closing line value, or NaN. A column of one group is kept only if `asked` for."""
    bands = Grouping(np.sum([bets.odds >= edge - 1e-9 for edge in _EDGES], axis=0, dtype=np.int8), _BANDS)
    groupings = {**bets.groups, ODDS: bands}
    found: dict[str, dict[str, Group]] = {}
    for column, grouping in groupings.items():
        rows = zip(grouping.names, rows_by_code(grouping.codes, len(grouping.names)), strict=True)
        filled = {name: each for name, each in rows if len(each)}
        if len(filled) > 1 or column in asked:
            found[column] = {
                name: _group(run.take(each), None if closing is None else closing[each], rules)
                for name, each in filled.items()
            }
    tried = rules.tried * sum(map(len, found.values()))
    return {
        column: {name: _among(each, tried) for name, each in rows.items()} for column, rows in found.items()
    }


def _group(run: Run, closing: Floats | None, rules: Rules) -> Group:
    ledger, value = run.ledger, None
    if closing is not None and (known := ~np.isnan(closing)).any():
        stakes = where(~known, 0, ledger.offers.stakes)
        value = float(where(~known, 0, closing) @ stakes / stakes.sum())
    return Group(
        ledger.bets, ledger.staked, ledger.profit, ledger.yield_, value, run.allowing(ledger.pvalue, rules)[0]
    )


def _among(group: Group, tried: int) -> Group:
    adjusted = float(bonferroni(group.pvalue, tried))
    return replace(group, adjusted_pvalue=adjusted, significant=adjusted <= LEVEL)
