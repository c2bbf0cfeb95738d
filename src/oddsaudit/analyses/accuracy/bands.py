"""Price band by price band: how often did outcomes win, and what did buying them return?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from oddsaudit.analyses.findings import LEVEL
from oddsaudit.analyses.samples.offered import Offered
from oddsaudit.analyses.samples.shown_outcomes import ShownOutcomes
from oddsaudit.records import UNDEFINED, Estimate, Record, Rows
from oddsaudit.stats.arrays import Floats, Ints, ratio
from oddsaudit.stats.money.ledger import Ledger, rows_by_code
from oddsaudit.stats.uncertainty.multiplicity import bonferroni

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Band(Record):
    from_: float
    to: float
    n: int
    mean_price: float
    """After the margin is removed."""
    frequency: float
    gap: Estimate
    """Frequency less mean price."""
    reliability: float
    """The band's share of claims times its squared gap."""
    return_: Estimate | None
    """The profit on equal stakes at the prices on offer. None where nobody offered the bet."""
    return_no: Estimate | None
    """The same for betting against each outcome."""
    return_without_largest_win: float
    return_after_fees: Estimate | None
    return_no_after_fees: Estimate | None
    pvalue: float
    """For the gap, under the margin method that best explains it; not adjusted."""
    reading: Literal["overpriced", "underpriced", "unproven", "within noise"] = "within noise"


class Returns:
    """Equal stakes on the claims of each band, or against them, wherever that bet was on offer.

    `bands` are flat positions. The `floor` is on `quotes`, so that the same bets count before and after fees.
    """

    def __init__(
        self, bands: Sequence[Ints], offered: Offered, quotes: Offered, floor: float, *, against: bool
    ) -> None:
        costs = quotes.cost(against=against)
        is_bet = costs >= floor - _ROUNDING
        self.outcomes = bands if is_bet.all() else [band[is_bet[band]] for band in bands]
        on_offer = [
            len(bets) > 0 or not np.isnan(costs[band]).all()
            for band, bets in zip(bands, self.outcomes, strict=True)
        ]
        self.ledgers = [Ledger(offered.offers(each, against=against)) for each in self.outcomes]
        self.against = against
        self._shown = [on_offer[at] if len(band) else any(on_offer) for at, band in enumerate(bands)]

    def estimate(self, band: int) -> Estimate | None:
        """None where nobody offered the bet."""
        return self.ledgers[band].yield_ if self._shown[band] else None


class BandTable:
    """`fee` is the option's text. Without it, the venue's own fees apply, if they are known."""

    def __init__(
        self, offers: ShownOutcomes, edges: Floats, *, floor: float = 0.0, fee: str | None = None
    ) -> None:
        self.offers, self.edges, self.claims = offers, edges, offers.banded(edges)
        self._prices = ratio(self.claims.prices, self.claims.mass)
        self._readings = np.array(
            [self.claims.mean(p[offers.shown]) for p in offers.view.readings] or [self._prices]
        )
        ends = offers.view.extremes
        slack = (ends.down, ends.up) if ends else ()
        means = [self.claims.mean(side[offers.shown]) for side in slack]
        self._down, self._up = means or [np.zeros(len(edges))] * 2
        self._frequencies = ratio(self.claims.winners, self.claims.mass)
        markets, source = offers.view.markets, offers.view.source
        flat = np.arange(len(source.p))[offers.shown]
        bands = [flat[rows] for rows in rows_by_code(self.claims.band, self.claims.bands)]
        quotes, with_fees = offers.view.offered, Offered.after_fees(markets, source, fee)

        def sides(offered: Offered) -> list[Returns]:
            return [Returns(bands, offered, quotes, floor, against=against) for against in (False, True)]

        self.gross = sides(quotes)
        self.net = None if with_fees is None or source.offered_at is None else sides(with_fees)

    def pvalues(self, band: int) -> tuple[float, float]:
        """For the gap: under the chosen margin method, and under the one that best explains it."""
        if not self.claims.count[band]:
            return math.nan, math.nan
        return self._pvalue(band, self._prices[band : band + 1]), self._pvalue(band, self._readings[:, band])

    def profit_pvalue(self, side: Returns, band: int) -> float:
        """Selling at the lowest tick seems to pay, but finds no buyer: there the gap must stand as well."""
        ledger, at_limit = side.ledgers[band], self._down[band] or self._up[band]
        return max(ledger.pvalue if ledger.profit > 0 else 1.0, self.pvalues(band)[0] if at_limit else 0.0)

    def _pvalue(self, band: int, prices: Floats) -> float:
        """Against the nearest chance that these mean prices can stand for."""
        low, high = prices.min() - self._down[band], prices.max() + self._up[band]
        pvalue = self.claims.wins.pvalue(band, min(max(self._frequencies[band], low), high))
        return float(f"{pvalue:.8g}")  # so that bands which mirror each other tie exactly

    def rows(self) -> Rows[Band]:
        return Rows(self.row(band) for band in range(self.claims.bands))

    def row(self, band: int) -> Band:
        n, price = int(self.claims.count[band]), float(self._prices[band])
        frequency = float(self._frequencies[band])
        return Band(
            from_=float(self.edges[band]),
            to=float(self.edges[band + 1]),
            n=n,
            mean_price=price,
            frequency=frequency,
            gap=self.claims.wins.rate(band).scaled(1, -price) if n else UNDEFINED,
            reliability=float(self.claims.mass[band] / self.claims.mass.sum()) * (frequency - price) ** 2
            if n
            else 0.0,
            return_=self.gross[0].estimate(band),
            return_no=self.gross[1].estimate(band),
            return_without_largest_win=self.gross[0].ledgers[band].without_largest_win,
            return_after_fees=self.net[0].estimate(band) if self.net else None,
            return_no_after_fees=self.net[1].estimate(band) if self.net else None,
            pvalue=self.pvalues(band)[1],
        )


def read_bands(bands: Rows[Band], *, among: int, proven: bool) -> Rows[Band]:
    """Name the bands that stand out, allowing for `among` having been read.

    They get a side only where the source is `proven` miscalibrated, so that readings add no false alarms.
    """

    def read(band: Band) -> Band:
        if not proven:
            return replace(band, reading="unproven")
        return replace(band, reading="underpriced" if band.gap.value > 0 else "overpriced")

    return Rows(read(band) if bonferroni(band.pvalue, among) <= LEVEL else band for band in bands)
