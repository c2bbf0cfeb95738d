"""A case repeats a trial, and holds the rate of each of its outcomes to a target."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.stats import binom

from oddsaudit.analyses.settings import Settings
from oddsaudit.analyses.study import Evidence
from oddsaudit.markets import Markets

SIMULATION_ERROR = 0.001  # a rate misses its target if a rate right on it would rarely come out so far

type Counts = tuple[int, int]
"""Hits and trials."""


@dataclass(frozen=True)
class Target:
    low: float = 0.0
    high: float = 1.0

    def missed(self, hits: int, trials: int) -> bool:
        too_few, too_many = binom.cdf(hits, trials, self.low), binom.sf(hits - 1, trials, self.high)
        return bool(min(too_few, too_many) < SIMULATION_ERROR)


FALSE_ALARMS = Target(high=0.05)
POWER = Target(low=0.85)
COVERAGE = Target(low=0.93)
TIGHT_COVERAGE = Target(0.93, 0.98)


@dataclass(frozen=True)
class Case:
    table: str
    name: str
    trial: Callable[[np.random.Generator], Mapping[str, bool | float]]
    """Simulates once. An outcome that does not apply to a sample is left out of the mapping.

    A float is a share, such as of a field's intervals that hold the truth. It counts as that part of one hit.
    """
    targets: Mapping[str, Target]
    """By outcome. One without a target is only shown."""
    samples: int = 2000

    def run(self, samples: int) -> dict[str, Counts]:
        """By outcome. The seed comes from the name, so nobody chooses it."""
        outcomes = defaultdict(list)
        for rng in np.random.default_rng(zlib.crc32(f"{self.table}/{self.name}".encode())).spawn(samples):
            for name, happened in self.trial(rng).items():
                outcomes[name].append(happened if isinstance(happened, float) else bool(happened))
        if absent := set(self.targets) - set(outcomes):
            raise RuntimeError(f"{self.name} never measured {sorted(absent)}")
        return {name: (sum(hits), len(hits)) for name, hits in outcomes.items()}


@dataclass(frozen=True)
class Result:
    case: Case
    samples: int
    counts: dict[str, Counts]

    @property
    def missed(self) -> set[str]:
        return {name for name, target in self.case.targets.items() if target.missed(*self.counts[name])}


def evidence(markets: Markets) -> Evidence:
    """All of a default audit that bears on its findings and verdict, without the descriptive tables."""
    return Evidence(markets, Settings())


def inefficient(found: Evidence) -> bool:
    return any(finding.significant and finding.verdict_test for finding in found.findings)
