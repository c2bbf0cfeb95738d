"""Do the stakes fit the edge?"""

import math
from dataclasses import dataclass

import numpy as np

from oddsaudit.analyses.record.course import Steps
from oddsaudit.records import Record
from oddsaudit.stats.arrays import Floats
from oddsaudit.stats.money.ledger import Ledger

_SPANS = (1, 5, 25)  # bets after a result, in which the stakes may answer it
_CLEAR = 3.2  # standard errors; reached by chance in under 1% of records
_SEARCHED = 50_000  # bets


@dataclass(frozen=True)
class Staking(Record):
    mean: float
    largest: float
    level_yield: float
    """With the same stake on every bet."""
    chases_losses: bool
    """The stakes rise after losses."""
    edge: float | None
    """The yield that the record has shown, at the low end of its interval. None if it has shown none."""
    basis: str | None
    """Where `edge` comes from: "closing line value" or "yield so far"."""
    kelly_bankroll: float | None
    """The bankroll for which these stakes are, on the whole, Kelly's at `edge`."""
    kelly_multiple: float | None
    """That over the bankroll given. Above 1 is too much, and above 2 shrinks a bankroll in the long run."""


def staking(ledger: Ledger, chases: bool, edge: tuple[float, str] | None, bankroll: float | None) -> Staking:
    """A bankroll B grows by about profit / B - variance / (2 B²), which is greatest at B = variance / profit."""
    offers = ledger.offers
    kelly = ledger.null_variance * ledger.design_effect / (edge[0] * ledger.staked) if edge else None
    return Staking(
        mean=ledger.staked / ledger.bets,
        largest=float(offers.stakes.max()),
        level_yield=float(np.mean(offers.profits / offers.stakes)),
        chases_losses=chases,
        edge=edge[0] if edge else None,
        basis=edge[1] if edge else None,
        kelly_bankroll=kelly,
        kelly_multiple=kelly / bankroll if kelly and bankroll else None,
    )


def chases_losses(steps: Steps, *, in_order: bool) -> bool:
    """Whether the stakes after a loss are larger than those before it. Undated rows may run either way."""
    size = np.log(steps.stake[-_SEARCHED:])
    surprise = (steps.profit[-_SEARCHED:] > 0) - steps.chance[-_SEARCHED:]
    if np.ptp(size) < 1e-9:
        return False
    directions = (1,) if in_order else (1, -1)
    return any(_answer(size[::way], surprise[::way], span) < -_CLEAR for way in directions for span in _SPANS)


def _answer(size: Floats, surprise: Floats, span: int) -> float:
    """How the change in stakes around each result goes with that result, in standard errors."""
    if len(size) < 4 * span:
        return 0.0
    sums = np.append(0, np.cumsum(size))
    windows = sums[span:] - sums[:-span]
    # A bet's own stake is in neither window: a bettor with an edge stakes more on the bets that then win.
    products = (windows[span + 1 :] - windows[: -span - 1]) * (surprise - surprise.mean())[span:-span]
    return float(products.sum()) / (math.sqrt(products @ products) or 1.0)
