"""The Python door for a betting record: `audit_bets`, and its result."""

from dataclasses import dataclass, replace
from typing import Any, Unpack

from oddsaudit.analyses.money.record import BettingRecord, judge
from oddsaudit.inputs.betting.record import read_bets
from oddsaudit.options.bets import BetsOptions
from oddsaudit.options.table import given, takes
from oddsaudit.options.values import Data
from oddsaudit.records import Backend, Rows
from oddsaudit.report.bets import summary
from oddsaudit.report.words.record import worded_record
from oddsaudit.stats.arguments import generator
from oddsaudit.stats.money.fees import Fee

SCHEMA = 1


@dataclass(frozen=True, repr=False)
class BetsAudit(BettingRecord):
    """The result of `audit_bets`. Printing it gives the terminal summary."""

    def __str__(self) -> str:
        return summary(self)

    __repr__ = __str__

    def to_dict(self) -> dict[str, Any]:
        return {"schema": SCHEMA, **super().to_dict()}

    def to_frame(self, backend: Backend | None = None) -> Any:
        """One row. `bets_needed` has its own `to_frame`."""
        return Rows([replace(self, bets_needed=Rows())]).to_frame(backend)


@takes(BetsOptions)
def audit_bets(data: Data, **keywords: Unpack[BetsOptions]) -> BetsAudit:
    """Is a betting record skill or luck? A table with plain headers needs no options.

    Parameters
    ----------
    data
        CSV, Parquet or Excel files, folders of them, a data frame or a dict of columns: one row for each bet.
    **keywords
        The flags of `oddsaudit bets`. `rng` may be a generator.

    Examples
    --------
    >>> bet = {"odds": [1.95], "stake": [10], "result": ["won"], "close": [1.9], "close other": [1.9]}
    >>> found = audit_bets(bet)
    >>> found.profit, round(found.chance.pvalue, 3), round(found.closing_line.value.value, 4)
    (9.5, 0.513, -0.025)
    """
    options = given(BetsOptions, keywords, "audit_bets")
    random = generator(options.pop("rng", 0))
    charge = Fee.parse(options["fee"]) if "fee" in options else None
    return BetsAudit(**vars(worded_record(judge(read_bets(data, options), charge, random))))
