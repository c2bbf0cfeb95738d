"""The Python door for a betting record: `audit_bets`, and its result."""

__lazy_modules__ = ["oddsaudit.report.record.page"]

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Unpack

from oddsaudit.analyses.record.judge import BettingRecord, judge
from oddsaudit.errors import InputError
from oddsaudit.inputs.betting.record import read_bets
from oddsaudit.options.bets import BetsOptions
from oddsaudit.options.table import given, takes
from oddsaudit.options.values import Data
from oddsaudit.records import Answer, Backend, Rows, internal
from oddsaudit.report.record.page import record_page
from oddsaudit.report.record.text import detail
from oddsaudit.report.words.record import answers, worded_record
from oddsaudit.result import Result
from oddsaudit.stats.arguments import generator

if TYPE_CHECKING:
    from oddsaudit.report.outline import Page


@dataclass(frozen=True, repr=False)
class BetsAudit(Result, BettingRecord):
    """The result of `audit_bets`. Printing it gives the terminal summary."""

    seed: int | None = internal()
    """None where a generator was given."""

    def _answers(self) -> Iterable[Answer]:
        return answers(self)

    def _text(self) -> str:
        return detail(self)

    def page(self) -> Page:
        return record_page(self, self.summary, self.seed)

    def to_frame(self, backend: Backend | None = None) -> Any:
        """One row. `bets_needed`, `course.curve` and each of `tables` have their own `to_frame`."""
        figures = {name: getattr(self, name) for name in BettingRecord.__dataclass_fields__}
        row = replace(BettingRecord(**figures), bets_needed=Rows(), course=None, groups={})
        return Rows([row]).to_frame(backend)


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
    rng, tried, bankroll = options.pop("rng", 0), options.get("tried", 1), options.get("bankroll")
    if not (isinstance(tried, Integral) and 1 <= int(tried) <= 10**12):
        raise InputError("--tried takes a whole number of records, from 1.", option="tried")
    if bankroll is not None and not (isinstance(bankroll, Real) and 0 < float(bankroll) < math.inf):
        raise InputError("--bankroll takes an amount above 0.", option="bankroll")
    random = generator(rng)
    record = judge(
        read_bets(data, options),
        random,
        monitor="monitor" in options,
        tried=int(tried),
        bankroll=options.get("bankroll"),
    )
    return BetsAudit(**vars(worded_record(record)), seed=None if rng is random else rng)
