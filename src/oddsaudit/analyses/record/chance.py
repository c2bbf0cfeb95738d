"""The chance that a bettor who only breaks even does this well, however the stakes were chosen."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from oddsaudit.analyses.findings import LEVEL, MIN_CLUSTERS
from oddsaudit.inputs.betting.bets import Bets, day_numbers
from oddsaudit.records import Record
from oddsaudit.stats.arrays import Floats, Ints
from oddsaudit.stats.money.ledger import Ledger
from oddsaudit.stats.money.offers import Offers
from oddsaudit.stats.uncertainty.clusters import Clusters
from oddsaudit.stats.uncertainty.evidence import Rounds, Wealth
from oddsaudit.stats.uncertainty.multiplicity import bonferroni
from oddsaudit.stats.uncertainty.shared_luck import SharedLuck

_STAKING_GAIN = 250  # more than a staking plan can divide a small chance by

Allowance = Literal["staking", "shared luck", "monitoring", "tried"]


@dataclass(frozen=True)
class Chance(Record):
    """How often a bettor with no skill would make this profit or more."""

    pvalue: float
    """With every allowance."""
    significant: bool
    method: str
    raw_pvalue: float
    """For these stakes as they were placed, looked at once."""
    raised_by: tuple[Allowance, ...] = ()
    """What took `pvalue` above `raw_pvalue`."""
    as_bad: float = math.nan
    """After a loss: the chance of losing as much or more."""
    null: str = ""


NO_CHANCE = Chance(math.nan, False, "none", math.nan)


@dataclass(frozen=True)
class Rules:
    monitor: bool = False
    tried: int = 1
    chases: bool = False
    """The stakes were seen to rise after losses."""


@dataclass(frozen=True, eq=False)
class Run:
    """Some of a bettor's own bets, in order."""

    ledger: Ledger
    day: Ints | None

    @classmethod
    def of(cls, bets: Bets) -> Run:
        """A win is judged at what it really paid, and any other bet at what this record's wins pay."""
        paid = 1 + bets.profit / bets.stake
        odds = np.where(bets.won & ~bets.cashed & (paid > 1), paid, bets.paying)
        clusters = Clusters.of(len(bets), bets.cluster)
        offers = Offers(1 / odds, bets.won, clusters, stake=bets.stake, known_profit=bets.profit)
        return cls(
            Ledger(offers), None if bets.time is None or np.isnan(bets.time).all() else day_numbers(bets.time)
        )

    def take(self, rows: Ints) -> Run:
        return Run(self.ledger.take(rows), None if self.day is None else self.day[rows])

    @cached_property
    def shared_luck(self) -> SharedLuck:
        offers = self.ledger.offers
        return SharedLuck(offers.clusters.codes, self.day, offers.cost)

    @cached_property
    def _rounds(self) -> list[Rounds]:
        """Bet by bet, as one may depend on the last result; and day by day, as a day's bets may share their luck."""
        luck, bets = self.shared_luck, self.ledger.bets
        rounds = [Rounds.of(bets, cluster=luck.cluster)]
        if luck.days:
            rounds.append(Rounds.of(bets, cluster=luck.cluster, day=luck.day, favourite=luck.favourite))
        return rounds

    def evidence(self, returns: Floats | None = None) -> Wealth:
        """From what each bet returned on a stake of 1, so that no staking plan can add to it."""
        offers = self.ledger.offers
        gain = offers.profits / offers.stakes if returns is None else returns
        wealths = (rounds.bet(gain, np.maximum(-gain, 1)) for rounds in self._rounds)
        return min(wealths, key=lambda wealth: wealth.value)

    def chance(self, rules: Rules, rng: np.random.Generator) -> Chance:
        raw, method = self.ledger.chance(least_clusters=MIN_CLUSTERS, rng=rng)
        pvalue, raised_by = self.allowing(raw, rules)
        if rules.tried > 1 and pvalue < 1:
            pvalue, raised_by = float(bonferroni(pvalue, rules.tried)), (*raised_by, "tried")
        as_bad = self._as_bad(raw, method, rng) if self.ledger.profit < 0 else math.nan
        return Chance(pvalue, pvalue <= LEVEL, method, raw, raised_by, as_bad)

    def allowing(self, pvalue: float, rules: Rules) -> tuple[float, tuple[Allowance, ...]]:
        """Skill must also pass the tests that a staking plan, shared luck and looking again cannot fool."""
        raised_by: list[Allowance] = []

        def allow(allowance: Allowance, found: float) -> float:
            raised_by.extend([allowance] * (found > pvalue))
            return found

        if rules.monitor:  # the evidence needs no allowance for staking
            pvalue = allow(
                "monitoring", min(1 / self.evidence().value, 1.0) if self.ledger.profit > 0 else 1.0
            )
        elif pvalue <= LEVEL or rules.chases:
            pvalue = allow("staking", max(pvalue, self._with_even_risks(pvalue)))
        if pvalue <= LEVEL:
            offers = self.ledger.offers
            pvalue = allow("shared luck", max(pvalue, self.shared_luck.pvalue(offers.profits, offers.stakes)))
        return pvalue, tuple(raised_by)

    def _with_even_risks(self, pvalue: float) -> float:
        """Raising stakes after losses makes a small profit likely and a large loss rare, so luck looks like skill."""
        offers = self.ledger.offers
        clusters, stakes = offers.clusters, offers.stakes
        if clusters.codes is None and np.ptp(stakes) == 0 and np.ptp(offers.cost) < 1e-9:
            return pvalue
        variance = clusters.totals(self.ledger.variances)
        scale = 1 / np.sqrt(variance if clusters.codes is None else variance.take(clusters.codes))
        even = Ledger(replace(offers, stake=stakes * scale, known_profit=offers.profits * scale))
        return min(even.pvalue, _STAKING_GAIN * pvalue)

    def _as_bad(self, as_good: float, method: str, rng: np.random.Generator) -> float:
        """The chance that whoever took these bets does as well."""
        offers = self.ledger.offers
        if method == "saddlepoint" and offers.clusters.count > 10_000:  # a tie is too rare to matter
            return 1 - as_good
        stake = offers.payouts - offers.stakes
        other = Offers(
            1 - offers.cost, ~offers.won, offers.clusters, stake=stake, known_profit=-offers.profits
        )
        return Ledger(other).chance(least_clusters=MIN_CLUSTERS, rng=rng)[0]
