"""The Python door for a betting record: `audit_bets`, and its result."""

import json
from dataclasses import dataclass, replace
from typing import Any

from oddsaudit.analyses.money.record import BettingRecord, judge
from oddsaudit.inputs.betting.record import read_bets
from oddsaudit.inputs.keywords import Names
from oddsaudit.records import Backend, Rows
from oddsaudit.report.bets import summary
from oddsaudit.stats.arguments import generator
from oddsaudit.stats.arrays import Seed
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

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), allow_nan=False)

    def to_frame(self, backend: Backend | None = None) -> Any:
        """One row. `bets_needed` has its own `to_frame`."""
        return Rows([replace(self, bets_needed=Rows())]).to_frame(backend)


def audit_bets(
    data: Any,
    *,
    odds: str | None = None,
    prob: str | None = None,
    stake: str | None = None,
    result: str | None = None,
    labels: Names | None = None,
    profit: str | None = None,
    closing: Names | None = None,
    closing_margin: str | float | None = None,
    margin: str | None = None,
    cluster: Names | None = None,
    odds_format: str | None = None,
    unit: str | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
    fee: str | None = None,
    rng: Seed = 0,
) -> BetsAudit:
    """Is a betting record skill or luck? A table with plain headers needs no options.

    Parameters
    ----------
    data
        CSV, Parquet or Excel files, folders of them, a data frame or a dict of columns: one row for each bet.
    odds, prob
        The column of the odds taken; or of the price paid for a contract that pays 1.
    stake, result, labels
        The amount risked, by default 1; won, lost, half won, half lost, void, push or cashed out; other words
        for won and lost.
    profit
        The return less the stake. Only cash-outs need it.
    closing
        The closing odds of the pick, then those of every other outcome.
    closing_margin, margin
        The overround to assume, such as "5%", where only the pick's closing odds are known; and where all are,
        how to remove it, by default "power".
    cluster
        Bets with the same value may depend on each other, such as those on one match.
    odds_format, unit, sheet, decimal
        As for `oddsaudit.read`.
    fee, rng
        As for `oddsaudit.audit`.

    Examples
    --------
    >>> bet = {"odds": [1.95], "stake": [10], "result": ["won"], "close": [1.9], "close other": [1.9]}
    >>> found = audit_bets(bet)
    >>> found.profit, round(found.chance.pvalue, 3), round(found.closing_line.value.value, 4)
    (9.5, 0.513, -0.025)
    """
    options = {name: value for name, value in locals().items() if value is not None}
    del options["data"], options["rng"]
    charge, random = None if fee is None else Fee.parse(fee), generator(rng)
    return BetsAudit(**vars(judge(read_bets(data, options), charge, random)))
