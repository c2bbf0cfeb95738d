"""Dependence between events: how much less a clustered sample says than its size suggests."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from oddsaudit.stats.arrays import Floats, Ints


def compact(codes: Ints) -> Ints:
    """Equivalent codes that are small enough to count with `np.bincount`."""
    if not len(codes) or codes.max() < 8 * len(codes):
        return codes
    return np.unique(codes, return_inverse=True)[1]


@dataclass(frozen=True, eq=False)
class Clusters:
    """The independent units among some events. Without codes, each event is one."""

    events: int
    codes: Ints | None = None

    @classmethod
    def of(cls, events: int, codes: Ints | None) -> Clusters:
        return cls(events, None if codes is None else compact(codes))

    def take(self, events: Ints) -> Clusters:
        return Clusters.of(len(events), None if self.codes is None else self.codes[events])

    def totals(self, values: Floats) -> Floats:
        """The sum of `values` in each cluster, with zeros for unused codes."""
        return values if self.codes is None else np.bincount(self.codes, values).astype(float, copy=False)

    @cached_property
    def _sizes(self) -> Floats:
        return self.totals(np.ones(self.events))

    @cached_property
    def count(self) -> int:
        return self.events if self.codes is None else int(np.count_nonzero(self._sizes))

    @cached_property
    def freedom(self) -> int:
        """Degrees of freedom: Kish's effective number of clusters, less one."""
        if self.codes is None or self.count < 2:
            return self.count - 1
        return max(round(self.events**2 / float(self._sizes @ self._sizes)) - 1, 1)

    def weights(self, equals: int) -> Floats | None:
        """A weight for each event, such that no cluster outweighs the `equals`-th largest. None if all are 1."""
        sizes = self._sizes if self.codes is not None else None
        if (
            sizes is None
            or self.count < equals
            or (cap := np.partition(sizes, -equals)[-equals]) == sizes.max()
        ):
            return None
        weights: Floats = np.minimum(cap / sizes[self.codes], 1.0)
        return weights

    def design_effect(self, residuals: Floats, variances: Floats | None = None) -> float:
        """How many times the variance of the residuals' sum exceeds that of independent events; at least 1.

        As a ratio of two sums of squares it stays meaningful in a sample where no longshot won. Given each
        event's `variances`, large clusters that had no upset are taken to hang together as the others did.
        """
        if self.codes is None:
            return 1.0
        totals, alone = self.totals(residuals), float(residuals @ residuals)
        if not alone > 0:
            return self.events / self.count
        excess = max(float(totals @ totals) / alone - 1, 0.0)
        if variances is not None and excess and variances.any():
            others = self._sizes[self.codes] - 1
            seen, due = float(others @ residuals**2) / alone, float(others @ variances / variances.sum())
            excess *= max(due / seen, 1.0) if seen else 1.0
        return 1 + excess
