"""Evidence that may be watched: the wealth of bettors who stake against a claim, starting from 1.

If the claim is true no bet has a positive expectation, and by Ville's inequality the wealth ever reaches 20 with a
chance of at most 5%. Each bettor's plan is fixed in advance, so the final wealth does not depend on the order.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from oddsaudit.stats.arrays import Floats, Ints
from oddsaudit.stats.groups.means import Bins, dense
from oddsaudit.stats.uncertainty.clusters import compact
from oddsaudit.stats.uncertainty.shared_luck import may_crash

THRESHOLD = 20.0
STAKES = tuple(2.0**-power for power in range(1, 9))
CHECKPOINTS = 200
_MOST_STAKED, _MOST_LOST = 0.9, 0.99  # of the wealth, in one round
_SHOCK = 0.25  # of all that could go wrong in a day, where nothing else is known of its risk
_DEVIATIONS = 3
_ROOM = 4 * _MOST_STAKED  # the loss on a unit that allows a stake of a quarter
_CRASH_CHANCE = 0.03  # an outsider with a smaller chance cannot be in every crash
_LOG_CEILING = 690.0  # 1e300


@dataclass(frozen=True, eq=False)
class Wealth:
    log_path: Floats
    """At each checkpoint of the rounds."""

    @property
    def path(self) -> Floats:
        return np.exp(np.clip(self.log_path, -_LOG_CEILING, _LOG_CEILING))

    @property
    def value(self) -> float:
        return float(self.path[-1])


def mixture(parts: Iterable[tuple[float, Wealth]]) -> Wealth:
    """The wealth of bettors who share the first unit in proportion to their weights."""
    weights, wealths = zip(*parts, strict=True)
    logs = np.array([wealth.log_path for wealth in wealths])
    return Wealth(np.logaddexp.reduce(logs + np.log(np.divide(weights, sum(weights)))[:, None]))


@dataclass(frozen=True, eq=False)
class Risk:
    """What is known in advance of each row's gain. It lets a bettor stake more on a day of many rows."""

    deviation: Floats
    shocks: Sequence[Floats]
    """The loss to expect under each kind of large shock that a whole day may share."""
    lasting: float = 0.0
    """The share of such a shock that may last a whole week."""
    crash_stakes: float = 1.0
    """A day's longshots may risk this many times the most staked, for a bettor who starts with part of the unit."""

    def times(self, part: Floats) -> Risk:
        return replace(self, deviation=self.deviation * part, shocks=[loss * part for loss in self.shocks])


@dataclass(frozen=True, eq=False)
class Rounds:
    """Rows gathered into the rounds of a bet, which are settled one after another.

    >>> wins = np.arange(400) % 5 < 3
    >>> Rounds.of(400).bet(np.where(wins, 1.0, -1.0), np.ones(400)).value > THRESHOLD
    True
    """

    cluster: Ints | None
    """Of each row."""
    round: Ints | None
    """Of each cluster, or of each row if there are none. None where each is a round, in their order."""
    repeats: Floats | None
    """How many independent copies each row stands for."""
    starts: Ints
    """The first round that leads to each checkpoint."""
    rows: Floats
    """How many are settled at each checkpoint."""
    days: Ints | None
    """The day of each checkpoint; -1 for rows without one, which come last."""
    weeks: Ints | None
    """Of each round."""
    crash: Floats | None
    """The chance that each row goes wrong when its day's longshots win."""

    @classmethod
    def of(
        cls,
        rows: int,
        *,
        cluster: Ints | None = None,
        day: Ints | None = None,
        repeats: Floats | None = None,
        favourite: Floats | None = None,
    ) -> Rounds:
        """A cluster is settled with its last row, and all that is settled on one `day` is one round.

        `day` and `favourite` are as for `SharedLuck`. Without `day`, the rows are in time order.
        """
        if cluster is not None:  # renumbered in the order of their last rows
            cluster = compact(cluster)
            cluster = dense(_latest(cluster, np.arange(rows))[cluster])[1]
        sizes = _sums(cluster, np.ones(rows) if repeats is None else repeats)
        round_, days, crash = None, None, None
        if day is not None:
            day = day if cluster is None else _latest(cluster, day)
            undated = day < 0
            days, round_ = dense(np.where(undated, day.max() + np.cumsum(undated), day))
            days[days > day.max()] = -1
            sizes = _sums(round_, sizes)
            if favourite is not None:
                within = round_ if cluster is None else round_[cluster]
                crash = may_crash(favourite, repeats, within) * np.clip(
                    (1 - favourite) / _CRASH_CHANCE, 1e-9, 1
                )
        ends = np.unique(np.ceil(np.linspace(0, len(sizes), CHECKPOINTS + 1)[1:]).astype(np.intp))
        settled, dates = np.cumsum(sizes)[ends - 1], None if days is None else days[ends - 1]
        weeks = None if days is None else days // 7 + 1
        return cls(cluster, round_, repeats, np.append(0, ends[:-1]), settled, dates, weeks, crash)

    def bet(
        self, gain: Floats, worst: Floats, stakes: Sequence[float] = STAKES, risk: Risk | None = None
    ) -> Wealth:
        """The mean wealth of bettors who each put one of the `stakes`, as a share of their wealth, on every row.

        `gain` is what a unit staked on the row won, and `worst` the most that it could have lost. The claim is
        that no gain is above 0 on average. A bettor stakes less on a round that could be the ruin of them.
        """
        if self.round is None:
            gain = self._totals(gain)
            feared = total = self._totals(worst)
        else:
            risk = risk or Risk(worst / _DEVIATIONS, [worst * _SHOCK])
            crash = (
                np.zeros(1) if self.crash is None else self._totals(worst * self.crash) / risk.crash_stakes
            )
            if (part := self._held_back(crash)) is not None:
                gain, worst, risk = gain * part, worst * part, risk.times(part)
            gain, total = self._totals(gain), self._totals(worst)
            feared = np.maximum(self._feared(self.round, worst, total, risk), np.minimum(crash, _ROOM))
        most, exposed = _MOST_STAKED / np.maximum(feared, 1e-300), feared < total * (1 - 1e-9)
        # A loss past what was feared is cut short, so a gain must be too.
        ceiling = np.where(exposed, _MOST_STAKED, np.inf) if exposed.any() else None
        copies = self.repeats if self.cluster is None and self.round is None else None
        paths = []
        for stake in stakes:
            returns = gain * np.minimum(stake, most)
            if ceiling is not None:
                np.clip(returns, -_MOST_LOST, ceiling, out=returns)
            growth = np.log1p(returns, out=returns)
            paths.append(np.add.reduceat(growth if copies is None else growth * copies, self.starts).cumsum())
        return mixture((1.0, Wealth(path)) for path in paths)

    def _totals(self, values: Floats) -> Floats:
        """For each round; or for one copy of it, where each row is a round."""
        if self.repeats is not None and not (self.cluster is None and self.round is None):
            values = values * self.repeats
        return self._by_round(_sums(self.cluster, values))

    def _by_round(self, values: Floats) -> Floats:
        return values if self._rounds is None else self._rounds.sum(values)

    @cached_property
    def _rounds(self) -> Bins | None:
        return None if self.round is None else Bins(self.round, int(self.round.max()) + 1)

    def _held_back(self, losses: Floats) -> Floats | None:
        """The part of the stake for each row: less for longshots whose day's `losses` would limit all its stakes."""
        if self.crash is None or losses.max() <= _ROOM:
            return None
        part = (_ROOM / np.maximum(losses, _ROOM))[self.round]
        return np.where(self.crash > 0, part if self.cluster is None else part[self.cluster], 1.0)

    def _feared(self, round_: Ints, worst: Floats, total: Floats, risk: Risk) -> Floats:
        """What each day may lose: its largest cluster, ill luck, or a shock to all of it."""
        copies = 1.0 if self.repeats is None else self.repeats
        if self.cluster is None:
            squares = risk.deviation**2 * copies
        else:
            worst, squares = (
                _sums(self.cluster, worst * copies),
                _sums(self.cluster, risk.deviation * copies) ** 2,
            )
        feared = np.minimum(_DEVIATIONS * np.sqrt(self._by_round(squares)), total)
        np.maximum.at(feared, round_, worst)
        for loss in risk.shocks:
            lost = self._totals(loss)
            np.maximum(feared, np.minimum(lost, total), out=feared)
            if risk.lasting:
                np.maximum(feared, risk.lasting * _sums(self.weeks, lost)[self.weeks], out=feared)
        return feared


def _sums(codes: Ints | None, values: Floats) -> Floats:
    return values if codes is None else np.bincount(codes, values).astype(float, copy=False)


def _latest(codes: Ints, values: Ints) -> Ints:
    latest = np.full(codes.max() + 1, -1, dtype=np.intp)
    np.maximum.at(latest, codes, values)
    return latest
