"""Outcomes as separate yes/no claims, counted in price bands with their dependence kept."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from oddsaudit.records import Estimate
from oddsaudit.stats.arrays import Bools, Floats, Ints, ratio
from oddsaudit.stats.uncertainty.clusters import Clusters, compact
from oddsaudit.stats.uncertainty.intervals import wilson
from oddsaudit.stats.uncertainty.tails import binomial_pvalue


@dataclass(frozen=True, eq=False)
class Wins:
    """Each band's weighted wins, as the binomial count that has the same mean and variance."""

    wins: Floats
    trials: Floats
    scale: Floats
    """Turns a share of those trials into a share of the band's claims."""

    def rate(self, band: int) -> Estimate:
        return wilson(float(self.wins[band]), float(self.trials[band])).scaled(float(self.scale[band]))

    def pvalue(self, band: int, rate: float) -> float:
        return binomial_pvalue(self.wins[band], self.trials[band], rate / self.scale[band])


@dataclass(frozen=True, eq=False)
class BandedClaims:
    """One element for each claim, in the order of their events. Claims of one event exclude each other."""

    p: Floats
    won: Bools
    event: Ints
    band: Ints
    bands: int
    clusters: Clusters

    def where(self, kept: Bools) -> BandedClaims:
        if kept.all():
            return self
        return replace(self, p=self.p[kept], won=self.won[kept], event=self.event[kept], band=self.band[kept])

    def total(self, values: Floats | Bools) -> Floats:
        return np.bincount(self.band, values, self.bands).astype(float, copy=False)

    @cached_property
    def count(self) -> Ints:
        return np.bincount(self.band, minlength=self.bands)

    def mean(self, values: Floats | Bools) -> Floats:
        return ratio(self.total(values), self.count)

    def wins(self, payouts: Floats | None = None, *, against: bool = False) -> Wins:
        """Wins, weighted by the payouts of bets on them or against them. A band with no winner keeps its trials."""
        if payouts is None:
            wins, effect = self.total(self.won), self.design_effects(self.won - self.p)
        else:
            usual, paid = self.mean(payouts), payouts * (self.won != against)
            wins = ratio(self.total(self.won * payouts), usual, 0.0)
            # A total made of unusually large payouts rests on fewer wins than it seems to.
            lumpiness = np.maximum(ratio(self.total(paid * paid), self.total(paid) * usual, 1.0), 1.0)
            effect = self.design_effects((self.won - self.p) * payouts) * lumpiness
        trials = np.maximum(self.trials, wins)
        return Wins(wins / effect, trials / effect, ratio(trials, self.count))

    @cached_property
    def trials(self) -> Floats:
        """An event is one trial, however many of its claims share a band. Uneven trials count for less."""
        if self._by_event is None:
            return self.count.astype(float)
        by_count, by_price = (
            ratio(self.total(size) ** 2, self._squares(size, self._by_event), 0.0)
            for size in (np.ones(len(self.p)), self.p)
        )
        return np.maximum(by_count, by_price)

    def design_effects(self, residuals: Floats) -> Floats:
        """`Clusters.design_effect`, for every band at once."""
        if self._by_cluster is None:
            return np.ones(self.bands)
        together, alone = self._squares(residuals, self._by_cluster), self._squares(residuals, self._by_event)
        excess = np.maximum(ratio(together, alone, 1.0) - 1, 0.0)
        # Where only small clusters had upsets, the large ones are taken to hang together as those did.
        others: Floats = np.bincount(self._by_cluster)[self._by_cluster].astype(float) - 1
        squares = residuals * residuals
        seen = ratio(self.total(others * squares), self.total(squares), 0.0)
        effects: Floats = 1 + excess * np.maximum(ratio(self.mean(others), seen, 1.0), 1.0)
        return effects

    def coupling(self, residuals: Floats) -> float:
        """The factor by which bands that move together raise the variance of their summed squared gaps."""
        codes = self.clusters.codes
        unit = self.event if codes is None else np.unique(codes, return_inverse=True)[1][self.event]
        cells = np.bincount(unit * self.bands + self.band, residuals, self.clusters.count * self.bands)
        totals = cells.reshape(-1, self.bands)
        squares = (totals.T @ totals / np.sqrt(np.outer(self.count.astype(float), self.count) + 1.0)) ** 2
        return float(squares.sum() / np.trace(squares)) if squares.any() else 1.0

    @cached_property
    def _by_event(self) -> Ints | None:
        return self._cells(self.event) if (self.event[1:] == self.event[:-1]).any() else None

    @cached_property
    def _by_cluster(self) -> Ints | None:
        return None if self.clusters.codes is None else self._cells(self.clusters.codes[self.event])

    def _cells(self, unit: Ints) -> Ints:
        """Each claim's (unit, band) cell."""
        return compact(unit.astype(np.int64) * self.bands + self.band).astype(np.intp, copy=False)

    def _squares(self, values: Floats, cells: Ints | None) -> Floats:
        """For each band, the sum over units of the square of the unit's total."""
        return self.total(values * (values if cells is None else np.bincount(cells, values)[cells]))
