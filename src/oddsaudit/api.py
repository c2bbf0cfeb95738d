"""The Python door: `audit`, and its result."""

__lazy_modules__ = ["oddsaudit.report.audit_page"]

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from oddsaudit.analyses.settings import Settings
from oddsaudit.analyses.study import Study, study
from oddsaudit.errors import InputError
from oddsaudit.markets import Markets
from oddsaudit.options.audit import AuditOptions
from oddsaudit.options.table import given, takes
from oddsaudit.records import Answer, Backend, to_frame
from oddsaudit.report.audit_page import audit_page
from oddsaudit.report.audit_text import audit_text
from oddsaudit.report.summary.questions import answers
from oddsaudit.report.words.study import worded
from oddsaudit.result import Result

if TYPE_CHECKING:
    from oddsaudit.report.outline import Page


@dataclass(frozen=True, repr=False)
class Audit(Result, Study):
    """The result of `audit`. Printing it gives the terminal summary."""

    def _answers(self) -> list[Answer]:
        return answers(self)

    def _text(self) -> str:
        return audit_text(self)

    def page(self) -> Page:
        return audit_page(self, self.summary)

    def to_frame(self, backend: Backend | None = None) -> Any:
        """One row for each source and score. The other tables have their own `to_frame`."""
        rows = (
            {"source": name, "n": source.n, "score": kind, **vars(score)}
            for name, source in self.sources.items()
            for kind, score in source.scores.items()
        )
        return to_frame(rows, backend)


@takes(AuditOptions)
def audit(markets: Markets, **keywords: Unpack[AuditOptions]) -> Audit:
    """Run every analysis that the data allow, and give one verdict at the 5% level.

    Parameters
    ----------
    markets
        From `oddsaudit.read` or `oddsaudit.simulate`.
    **keywords
        The flags of `oddsaudit audit`. `rng` may be a generator. `bins`, `n_resamples` and `rng` do not affect
        the verdict. Without `fee`, the fees are those that a download recorded, or none.

    Examples
    --------
    >>> from oddsaudit import simulate
    >>> audit(simulate.contracts(simulate.polymarket_prices(), slope=1.5, rng=1)).verdict.inefficient
    True
    """
    options = given(AuditOptions, keywords, "audit")
    if not isinstance(markets, Markets):
        raise InputError(f"audit takes Markets, not {type(markets).__name__}. Call oddsaudit.read first.")
    rng = options.pop("rng", Settings.rng)
    settings = Settings(**options, rng=None if isinstance(rng, np.random.Generator) else rng)
    return Audit(**vars(worded(study(markets, settings, np.random.default_rng(rng)))))
