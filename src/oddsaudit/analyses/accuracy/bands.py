"""Price band by price band: how often did outcomes win, and what did buying them return?"""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from oddsaudit.analyses.findings import LEVEL
from oddsaudit.analyses.samples.shown_outcomes import ShownOutcomes
from oddsaudit.records import UNDEFINED, Estimate, Record, Rows
from oddsaudit.stats.arrays import Floats
from oddsaudit.stats.calibration.band_counts import BandedClaims
from oddsaudit.stats.uncertainty.multiplicity import bonferroni

_NEAR_ZERO = 1e-9  # a cost that is 0 but for rounding cannot be bought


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
    return_: Estimate
    """The profit on equal stakes at the quoted prices."""
    return_no: Estimate
    """The same for betting against each outcome."""
    return_without_largest_win: float
    return_after_fees: Estimate | None
    return_no_after_fees: Estimate | None
    pvalue: float
    """For the gap, under the margin method that best explains it; not adjusted."""
    reading: Literal["overpriced", "underpriced", "within noise"] = "within noise"


class Returns:
    """Equal stakes on the claims of each band, or against them, at the given costs."""

    def __init__(self, claims: BandedClaims, costs: Floats, *, against: bool) -> None:
        buyable = costs >= _NEAR_ZERO
        self.claims, self.against = claims.where(buyable), against
        self.payouts = 1 / costs[buyable]
        self.mean_payout = self.claims.mean(self.payouts)
        self.wins = self.claims.wins(self.payouts, against=against)

    def estimate(self, band: int) -> Estimate:
        if not self.claims.count[band]:
            return UNDEFINED
        rate, payout = self.wins.rate(band), float(self.mean_payout[band])
        return (rate.scaled(-1, 1) if self.against else rate).scaled(payout, -1)

    def profit_pvalue(self, band: int) -> float:
        """One-sided, against breaking even."""
        if not self.estimate(band).value > 0:
            return 1.0
        even = 1 / self.mean_payout[band]
        return self.wins.pvalue(band, 1 - even if self.against else even) / 2

    def without_largest_win(self) -> Floats:
        claims = self.claims
        payouts, stake = (
            self.payouts * (claims.won != self.against),
            claims.rows.weigh(np.ones(len(claims.p))),
        )
        largest, its_stake = np.zeros((2, claims.bands))
        np.maximum.at(largest, claims.band, payouts * stake)
        at = np.flatnonzero((payouts > 0) & (payouts * stake == largest[claims.band]))
        its_stake[claims.band[at]] = stake[at]
        rest, stakes = claims.total(payouts) - largest, claims.mass - its_stake
        returns: Floats = rest / np.where(stakes > 0, stakes, np.nan) - 1
        return returns


class BandTable:
    """`with_fees` is the flat cost of each outcome once fees are added, if there are any."""

    def __init__(
        self, offers: ShownOutcomes, edges: Floats, *, floor: float = 0.0, with_fees: Floats | None = None
    ) -> None:
        self.offers, self.edges, self.claims = offers, edges, offers.banded(edges)
        self._wins = self.claims.wins()
        self._prices = self.claims.mean(offers.p)
        self._readings = np.array(
            [self.claims.mean(p[offers.shown]) for p in offers.view.readings] or [self._prices]
        )
        ends = offers.view.extremes
        slack = (ends.down, ends.up) if ends else ()
        means = [self.claims.mean(side[offers.shown]) for side in slack]
        self._down, self._up = means or [np.zeros(len(edges))] * 2
        self._frequencies = self.claims.mean(offers.won)
        quotes = offers.costs(offers.view.source.quoted)

        def sides(costs: tuple[Floats, Floats]) -> list[Returns]:
            # The floor is on the quote, so that the same bets are counted before and after fees.
            floored = (
                np.where(quote >= floor - _NEAR_ZERO, cost, 0.0)
                for quote, cost in zip(quotes, costs, strict=True)
            )
            return [Returns(self.claims, cost, against=bool(side)) for side, cost in enumerate(floored)]

        self.gross = sides(quotes)
        self.net = None if with_fees is None else sides(offers.costs(with_fees))

    def pvalues(self, band: int) -> tuple[float, float]:
        """For the gap: under the chosen margin method, and under the one that best explains it."""
        if not self.claims.count[band]:
            return math.nan, math.nan
        return self._pvalue(band, self._prices[band : band + 1]), self._pvalue(band, self._readings[:, band])

    def profit_pvalue(self, side: Returns, band: int) -> float:
        """Selling at the lowest tick seems to pay, but finds no buyer: there the gap must stand as well."""
        at_limit = self._down[band] or self._up[band]
        return max(side.profit_pvalue(band), self.pvalues(band)[0] if at_limit else 0.0)

    def _pvalue(self, band: int, prices: Floats) -> float:
        """Against the nearest chance that these mean prices can stand for."""
        low, high = prices.min() - self._down[band], prices.max() + self._up[band]
        return self._wins.pvalue(band, min(max(self._frequencies[band], low), high))

    def rows(self) -> Rows[Band]:
        trimmed = self.gross[0].without_largest_win()
        return Rows(self._row(band, float(trimmed[band])) for band in range(self.claims.bands))

    def _row(self, band: int, trimmed: float) -> Band:
        n, price = int(self.claims.count[band]), float(self._prices[band])
        frequency = float(self._frequencies[band])
        return Band(
            from_=float(self.edges[band]),
            to=float(self.edges[band + 1]),
            n=n,
            mean_price=price,
            frequency=frequency,
            gap=self._wins.rate(band).scaled(1, -price) if n else UNDEFINED,
            reliability=float(self.claims.mass[band] / self.claims.mass.sum()) * (frequency - price) ** 2
            if n
            else 0.0,
            return_=self.gross[0].estimate(band),
            return_no=self.gross[1].estimate(band),
            return_without_largest_win=trimmed,
            return_after_fees=self.net[0].estimate(band) if self.net else None,
            return_no_after_fees=self.net[1].estimate(band) if self.net else None,
            pvalue=self.pvalues(band)[1],
        )


def read_bands(bands: Rows[Band], *, among: int) -> Rows[Band]:
    """Name the bands that stand out, allowing for `among` having been read.

    Call it only for a source already found miscalibrated, so that readings add no false alarms of their own.
    """
    return Rows(
        replace(band, reading="underpriced" if band.gap.value > 0 else "overpriced")
        if bonferroni(band.pvalue, among) <= LEVEL
        else band
        for band in bands
    )
