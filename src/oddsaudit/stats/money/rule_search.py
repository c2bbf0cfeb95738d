"""The best of many rules, and how good the best would look if none had an edge."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsaudit.stats.arrays import Bools, Floats, Ints
from oddsaudit.stats.money.offers import Offers
from oddsaudit.stats.money.rule_grid import Family, Grid, Spans
from oddsaudit.stats.uncertainty.multiplicity import bonferroni
from oddsaudit.stats.uncertainty.tails import two_sided

MIN_BETS = 30
NEAR_COPY = 0.5  # of the smaller rule's bets, shared
REPLAYS = 200
_BEST_OF_A_FAMILY = 20
_MOST_CANDIDATES = 300
_REPLAYED_CELLS = 4_000
_REPLAYED_AT_ONCE = 2_000_000  # rules times replays
_EDGE_SIZES = np.array([0.03, 0.1, 0.3])  # standard deviations of a real edge's yield, equally likely


class Candidate(NamedTuple):
    spans: Spans
    z: float
    among: float
    """One over the rule's share of the chance of a false edge."""
    copies: int = 0

    @property
    def order(self) -> tuple[float, float]:
        return bonferroni(upper_tail(self.z), self.among), -self.z


@dataclass(frozen=True, eq=False)
class Tried:
    family: Family
    rules: Ints
    """The flat positions of those that were tried."""
    z: Floats
    among: float


@dataclass(frozen=True, eq=False)
class Search:
    grid: Grid
    counts: Floats
    variances: Floats
    """Of each cell's profit, if every bet breaks even."""
    families: Sequence[Tried]

    @classmethod
    def of(
        cls, grid: Grid, priors: Mapping[tuple[int, ...], float], offers: Offers, used: Bools | float = 1.0
    ) -> Search:
        """Try every rule on the bets that are `used`. `priors` weighs each choice of axes.

        A family's share of the level is its prior times the root of the number of its cells that hold bets,
        and its rules share that equally. None of this depends on the results.
        """
        risked, net_odds = offers.at_risk * used, 1 / offers.cost - 1
        variance = risked * risked * net_odds
        counts, profits = grid.by_cell(risked > 0), grid.by_cell(offers.profits * used)
        variances, skews = grid.by_cell(variance), grid.by_cell(variance * risked * (net_odds - 1))
        found = []
        for family in grid.families(priors):
            if len(rules := np.flatnonzero(family.distinct(counts, MIN_BETS))):
                z = skewed_z(*(family.totals(values).take(rules) for values in (profits, variances, skews)))
                weight = priors[family.places] * math.sqrt(np.count_nonzero(family.by_level(counts)))
                found.append((family, rules, z, weight))
        whole = sum(weight for *_, weight in found)
        tried = [Tried(family, rules, z, len(rules) * whole / weight) for family, rules, z, weight in found]
        return cls(grid, counts, variances, tried)

    @property
    def tried(self) -> int:
        return sum(len(each.rules) for each in self.families)

    def best(self, most: int, design_effect: float = 1.0) -> list[Candidate]:
        """The best rules, each standing for the weaker ones that are mostly the same bets."""
        ranked = sorted(self._candidates(math.sqrt(design_effect)), key=lambda candidate: candidate.order)
        kept: list[Candidate] = []
        picks, sizes = np.zeros((most, len(self.counts)), dtype=bool), np.zeros(most)
        for candidate in ranked[:_MOST_CANDIDATES]:
            cells = np.flatnonzero(self.grid.cells(candidate.spans))
            counts = self.counts[cells]
            shared = picks[: len(kept), cells] @ counts / np.minimum(sizes[: len(kept)], counts.sum())
            if (shared >= NEAR_COPY).any():
                original = int((shared >= NEAR_COPY).argmax())
                kept[original] = kept[original]._replace(copies=kept[original].copies + 1)
            elif len(kept) == most:
                break
            else:
                picks[len(kept), cells], sizes[len(kept)] = True, counts.sum()
                kept.append(candidate)
        return kept

    def luck(self, rng: np.random.Generator, *, adjusted: bool = True) -> Floats:
        """For each replay without an edge, the least of the rules' p-values, if `adjusted` each times its `among`.

        A rule's z is near normal, so cells get normal profits. Only the overlaps between rules matter then,
        and a sample of the cells keeps those.
        """
        cells = np.flatnonzero(self.variances)
        if len(cells) > _REPLAYED_CELLS:
            # Drawn by size, and weighted back, so that large cells are never missed.
            chance = np.minimum(self.variances[cells] / self.variances.sum() * _REPLAYED_CELLS / 2, 1)
            chance = np.maximum(chance, _REPLAYED_CELLS / 2 / len(cells))
            drawn = rng.random(len(cells)) < chance
            cells, variances = cells[drawn], self.variances[cells[drawn]] / chance[drawn]
        else:
            variances = self.variances[cells]
        profits = rng.standard_normal((len(cells), REPLAYS), dtype=np.float32)
        profits *= np.sqrt(variances, dtype=np.float32)[:, None]
        least = np.full(REPLAYS, np.inf)
        for each in self.families:
            peaks = _peaks(each, each.family.key[cells], profits, variances)
            tails = np.array(list(map(upper_tail, peaks.tolist())))
            np.minimum(least, tails * (each.among if adjusted else 1), out=least)
        return least

    def _candidates(self, widening: float) -> Iterator[Candidate]:
        for each in self.families:
            for at in np.argsort(-each.z, kind="stable")[:_BEST_OF_A_FAMILY]:
                yield Candidate(each.family.spans(each.rules[at]), float(each.z[at]) / widening, each.among)


def _peaks(tried: Tried, key: Ints, profits: NDArray[np.float32], variances: Floats) -> Floats:
    """The highest z among a family's rules, in each replay."""
    family, size = tried.family, math.prod(tried.family.shape)
    order = np.argsort(key)
    used, starts = np.unique(key[order], return_index=True)
    sums = np.add.reduceat(profits[order], starts)
    spread = family.by_rule(np.bincount(key, variances, size).reshape(family.shape))
    scale = (1 / np.sqrt(np.maximum(spread.take(tried.rules), 1e-9))).astype(np.float32)[:, None]
    peaks = []
    for part in np.array_split(
        sums, min(max(spread.size, size) * REPLAYS // _REPLAYED_AT_ONCE + 1, REPLAYS), axis=1
    ):
        cube = np.zeros((size, part.shape[1]), np.float32)
        cube[used] = part
        totals = family.by_rule(cube.reshape(*family.shape, -1)).reshape(spread.size, -1)
        peaks.append((totals[tried.rules] * scale).max(axis=0))
    return np.concatenate(peaks)


def upper_tail(z: float) -> float:
    return two_sided(z) / 2 if z > 0 else 1 - two_sided(z) / 2


def skewed_z(profit: Floats, variance: Floats, third: Floats) -> Floats:
    """Profits as normal deviates, by the tail of the Poisson variable with that variance and third moment.

    Three winners at odds of 100 are then no miracle. Short odds, whose upper tail is thin, keep their z.

    >>> skewed_z(np.array([200.0, 200]), np.array([9900.0, 9900]), np.array([970200.0, 0])).round(2)
    array([1.62, 2.01])
    """
    variance = np.maximum(variance, 1e-12)
    excess = np.maximum(np.maximum(profit, 0) * third / (variance * variance), 1e-4)
    thinning = 2 * ((1 + excess) * np.log1p(excess) - excess) / (excess * excess)
    z: Floats = profit * np.sqrt(thinning / variance)
    return z


def shrunk(excess: float, error: float, among: float) -> float:
    """What to expect again of a yield that was `excess` above the fair one, with this standard error.

    The posterior mean, if the whole search was as likely as not to hold an edge, and the rule is one of
    `among` places for it.

    >>> round(shrunk(0.12, 0.024, 300), 3), round(shrunk(0.3, 0.1, 10_000), 3)
    (0.113, 0.0)
    """
    kept = _EDGE_SIZES**2 / (_EDGE_SIZES**2 + error**2)
    log_odds = (excess / error) ** 2 * kept / 2 + np.log1p(-kept) / 2 - math.log(among * len(kept))
    chances = np.exp(log_odds - np.logaddexp.reduce(log_odds, initial=0.0))
    return float(chances @ kept) * excess
