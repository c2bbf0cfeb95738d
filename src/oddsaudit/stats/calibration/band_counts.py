"""Outcomes as separate yes/no claims, counted in price bands with their dependence kept."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from oddsaudit.records import Estimate
from oddsaudit.stats.arrays import Bools, Floats, Ints, ratio
from oddsaudit.stats.fields import pick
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

    @cached_property
    def rows(self) -> Clusters:
        """Each claim's weight and repeats."""
        weight, repeats = (pick(each, self.event) for each in (self.clusters.weight, self.clusters.repeats))
        return Clusters(len(self.p), None, weight, repeats)

    def _sum(self, values: Floats | Bools | None, times: Floats | None) -> Floats:
        every = times if values is None else values if times is None else values * times
        return np.bincount(self.band, every, self.bands).astype(float, copy=False)

    def total(self, values: Floats | Bools) -> Floats:
        return self._sum(values, self.rows.mass)

    @cached_property
    def count(self) -> Ints:
        return self._sum(None, self.rows.repeats).astype(np.intp)

    @cached_property
    def mass(self) -> Floats:
        """`count`, with the weights."""
        return self.count.astype(float) if self.rows.weight is None else self._sum(None, self.rows.mass)

    def mean(self, values: Floats | Bools) -> Floats:
        return ratio(self.total(values), self.mass)

    @cached_property
    def prices(self) -> Floats:
        """Their sum."""
        return self.total(self.p)

    @cached_property
    def winners(self) -> Floats:
        at = np.flatnonzero(self.won)
        return np.bincount(self.band[at], pick(self.rows.mass, at), self.bands).astype(float, copy=False)

    @cached_property
    def wins(self) -> Wins:
        """A band with no winner keeps its trials."""
        weight = self.rows.weight
        unit = np.ones(self.bands) if weight is None else self.mean(weight)  # of one effective claim
        effect = np.ones(self.bands) if self._by_cluster is None else self.design_effects(self.won - self.p)
        if weight is not None:
            effect *= np.maximum(*(self._lumpiness(side * 1.0, unit) for side in (self.won, ~self.won)))
        wins = ratio(self.winners, unit, 0.0)
        trials = np.maximum(self.trials, wins)
        return Wins(wins / effect, trials / effect, ratio(trials * unit, self.mass))

    def _lumpiness(self, paid: Floats, usual: Floats) -> Floats:
        """A total made of unusually large amounts rests on fewer wins than it seems to."""
        return np.maximum(ratio(self.total(paid * self.rows.weigh(paid)), self.total(paid) * usual, 1.0), 1.0)

    @cached_property
    def trials(self) -> Floats:
        """An event is one trial, however many of its claims share a band. Uneven trials count for less."""
        if self._by_event is None and self.rows.weight is None:
            return self.count.astype(float)
        by_count = ratio(self.mass**2, self._event_squares(np.ones(len(self.p))), 0.0)
        if self._by_event is None:
            return by_count
        return np.maximum(by_count, ratio(self.prices**2, self._event_squares(self.p), 0.0))

    def design_effects(self, residuals: Floats) -> Floats:
        """`Clusters.design_effect`, for every band at once."""
        if self._by_cluster is None:
            return np.ones(self.bands)
        mass, cells = self.rows.mass, self._by_cluster
        together = self.total(
            residuals * np.bincount(cells, residuals if mass is None else residuals * mass)[cells]
        )
        excess = np.maximum(ratio(together, self._event_squares(residuals), 1.0) - 1, 0.0)
        # Where only small clusters had upsets, the large ones are taken to hang together as those did.
        others: Floats = np.bincount(cells, self.rows.repeats)[cells].astype(float) - 1
        squares = residuals * self.rows.weigh(residuals)
        seen = ratio(self.total(others * squares), self.total(squares), 0.0)
        effects: Floats = 1 + excess * np.maximum(ratio(self.mean(others), seen, 1.0), 1.0)
        return effects

    def coupling(self, residuals: Floats) -> float:
        """The factor by which bands that move together raise the variance of their summed squared gaps."""
        codes = self.clusters.codes
        unit = self.event if codes is None else np.unique(codes, return_inverse=True)[1][self.event]
        counted = residuals if self.rows.mass is None else residuals * self.rows.mass
        cells = np.bincount(unit * self.bands + self.band, counted, self.clusters.count * self.bands)
        totals = cells.reshape(-1, self.bands)
        squares = (totals.T @ totals / np.sqrt(np.outer(self.mass, self.mass) + 1.0)) ** 2
        return float(squares.sum() / np.trace(squares)) if squares.any() else 1.0

    @cached_property
    def _by_event(self) -> Ints | None:
        return self._cells(self.event) if (self.event[1:] == self.event[:-1]).any() else None

    @cached_property
    def _by_cluster(self) -> Ints | None:
        return None if self.clusters.codes is None else self._cells(self.clusters.codes[self.event])

    def _cells(self, unit: Ints) -> Ints:
        """For each claim, the position of one claim that stands for its (unit, band) cell."""
        cells = compact(unit.astype(np.int64) * self.bands + self.band)
        chosen = np.empty(cells.max() + 1, np.int32)
        chosen[cells] = np.arange(len(cells), dtype=np.int32)
        return chosen[cells].astype(np.intp)

    def _event_squares(self, values: Floats) -> Floats:
        """For each band, the sum over events of the square of the event's weighted total."""
        cells, weighed = self._by_event, self.rows.weigh(values)
        return self.total(values * (weighed if cells is None else np.bincount(cells, weighed)[cells]))
