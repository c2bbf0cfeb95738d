"""The tests of a bettor's own bets."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from oddsaudit.analyses.record.chance import Chance, Rules, Run
from oddsaudit.analyses.record.course import Steps
from oddsaudit.analyses.record.groups import Groups, groups
from oddsaudit.analyses.record.stakes import chases_losses
from oddsaudit.inputs.betting.bets import Bets, where
from oddsaudit.records import Estimate, Record
from oddsaudit.stats.arrays import Floats
from oddsaudit.stats.money.closing_value import ClosingLine, closing_value
from oddsaudit.stats.uncertainty.intervals import mean_interval


@dataclass(frozen=True)
class ClosingPoints(Record):
    """How spreads and totals moved by the close. Above 0 is in the bet's favour."""

    n: int
    mean: Estimate
    better: int
    worse: int


@dataclass(frozen=True, eq=False)
class Judged:
    """Each test is made when it is asked for."""

    bets: Bets
    monitor: bool = False
    tried: int = 1

    @cached_property
    def run(self) -> Run:
        return Run.of(self.bets)

    @cached_property
    def steps(self) -> Steps:
        values = self._closing_values
        return Steps.of(
            self.run.ledger, None if values is None else where(np.isnan(values), 0, values) * self.bets.stake
        )

    @cached_property
    def rules(self) -> Rules:
        return Rules(self.monitor, self.tried, chases_losses(self.steps, in_order=self.bets.time is not None))

    def chance(self, rng: np.random.Generator) -> Chance:
        return self.run.chance(self.rules, rng)

    def groups(self, asked: Sequence[str]) -> Groups:
        return groups(self.bets, self.run, self._closing_values, self.rules, asked)

    @cached_property
    def closing_points(self) -> ClosingPoints | None:
        if (points := self.bets.points) is None or not len(rows := np.flatnonzero(~np.isnan(points))):
            return None
        mean = mean_interval(points[rows], self.run.ledger.offers.clusters.take(rows)).estimate
        return ClosingPoints(
            len(rows), mean, int(np.count_nonzero(points > 0)), int(np.count_nonzero(points < 0))
        )

    @cached_property
    def closing_line(self) -> ClosingLine | None:
        if (close := self.bets.closing) is None:
            return None
        line = closing_value(
            self._odds, self.bets.stake, close.chance, close.low, self.run.ledger.offers.clusters
        )
        if line is None or math.isnan(line.pvalue):
            return line
        least = self._odds * np.minimum(close.low, close.chance) - 1
        least = where(np.isnan(least), 0, least)
        if line.significant:  # one piece of news can move the lines of a whole day
            shock = self.run.shared_luck.shock_pvalue(least * self.bets.stake, np.zeros(len(least)))
            line = line.with_pvalue(max(line.pvalue, shock))
        if self.monitor:
            line = line.with_pvalue(max(line.pvalue, min(1 / self.run.evidence(least).value, 1.0)))
        if (
            self.closing_points and self.closing_points.mean.value < 0
        ):  # the lines that stayed are the better bets
            line = line.with_pvalue(max(line.pvalue, 0.5))
        return line.among(self.tried)

    @cached_property
    def _odds(self) -> Floats:
        """After commission, but without boosts, which the next bets may not get."""
        return np.minimum(self.bets.odds, self.bets.paying)

    @cached_property
    def _closing_values(self) -> Floats | None:
        return None if self.bets.closing is None else self._odds * self.bets.closing.chance - 1
