"""False alarms over many fair cases at once.

With 100 samples a case misses its 5% only from 14%, so a short run would pass a rate that had doubled in all of
them. Together they show it.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.stats import binom

from validation.harness import FALSE_ALARMS, SIMULATION_ERROR, Counts, Result

EVERY_TABLE = "Every table"


@dataclass(frozen=True)
class Pool:
    table: str
    outcome: str
    counts: list[Counts]

    @property
    def rate(self) -> float:
        hits, trials = np.sum(self.counts, axis=0)
        return float(hits / trials)

    @property
    def pvalue(self) -> float:
        """The chance of so many alarms beyond each case's allowance, if every rate were right on the target.

        Cases under their allowance count as 0, so that the cautious ones cannot hide the others.
        """
        chances, excess = np.ones(1), 0
        for hits, trials in self.counts:
            allowed = math.floor(trials * FALSE_ALARMS.high)
            beyond = binom.pmf(np.arange(allowed, trials + 1), trials, FALSE_ALARMS.high)
            beyond[0] = binom.cdf(allowed, trials, FALSE_ALARMS.high)
            chances = np.convolve(chances, beyond[beyond > 1e-18])
            excess += max(hits - allowed, 0)
        return float(chances[excess:].sum())

    @property
    def missed(self) -> bool:
        return self.pvalue < SIMULATION_ERROR


def pools(results: Iterable[Result]) -> list[Pool]:
    """Each kind of false alarm in each table, and over all the tables that count it."""
    found: dict[str, dict[str, list[Counts]]] = defaultdict(lambda: defaultdict(list))
    for result in results:
        for outcome, target in result.case.targets.items():
            if target == FALSE_ALARMS:
                found[outcome][result.case.table].append(result.counts[outcome])
    for tables in found.values():
        if len(tables) > 1:
            tables[EVERY_TABLE] = [each for counts in tables.values() for each in counts]
    return [
        Pool(table, outcome, counts)
        for outcome, tables in found.items()
        for table, counts in tables.items()
        if len(counts) > 1
    ]
