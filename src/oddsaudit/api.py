"""The Python door: `audit`, and its result."""

__lazy_modules__ = ["oddsaudit.report.audit_page"]

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from oddsaudit.analyses.settings import Settings
from oddsaudit.analyses.study import Study, study
from oddsaudit.errors import InputError
from oddsaudit.markets import Markets
from oddsaudit.records import Backend, to_frame
from oddsaudit.report.audit_page import audit_page
from oddsaudit.report.terminal import summary
from oddsaudit.result import Result
from oddsaudit.stats.arrays import Seed

if TYPE_CHECKING:
    from oddsaudit.report.outline import Page


@dataclass(frozen=True, repr=False)
class Audit(Result, Study):
    """The result of `audit`. Printing it gives the terminal summary."""

    def _text(self) -> str:
        return summary(self)

    def page(self) -> Page:
        return audit_page(self)

    def to_frame(self, backend: Backend | None = None) -> Any:
        """One row for each source and score. The other tables have their own `to_frame`."""
        rows = (
            {"source": name, "n": source.n, "score": kind, **vars(score)}
            for name, source in self.sources.items()
            for kind, score in source.scores.items()
        )
        return to_frame(rows, backend)


def audit(
    markets: Markets,
    *,
    bins: int | str | Sequence[float] = 10,
    fee: str | None = None,
    price_floor: float = 0.01,
    kelly_fraction: float = 0.25,
    n_resamples: int = 1000,
    rng: Seed = 0,
) -> Audit:
    """Run every analysis that the data allow, and give one verdict at the 5% level.

    Parameters
    ----------
    markets
        From `oddsaudit.read` or `oddsaudit.simulate`.
    bins
        The band table's bands: a count, "quantile:10", or edges. They do not affect the verdict.
    fee
        "2%" commission on winnings, "kalshi", or "polymarket:RATE". By default the fees that a download
        recorded, or none.
    price_floor
        Claims quoted below this are left out of the favourite-longshot returns.
    kelly_fraction
        The share of the Kelly stake that backtests bet.
    n_resamples, rng
        The number of replayed histories, and their seed or generator. They do not affect the verdict.

    Examples
    --------
    >>> from oddsaudit import simulate
    >>> audit(simulate.contracts(simulate.polymarket_prices(), slope=1.5, rng=1)).verdict.inefficient
    True
    """
    if not isinstance(markets, Markets):
        raise InputError(f"audit takes Markets, not {type(markets).__name__}. Call oddsaudit.read first.")
    seed = None if isinstance(rng, np.random.Generator) else rng
    settings = Settings(bins, fee, price_floor, kelly_fraction, n_resamples, seed)
    return Audit(**vars(study(markets, settings, np.random.default_rng(rng))))
