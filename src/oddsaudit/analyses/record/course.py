"""The ups and downs of a record, against those of a bettor with no edge."""

from dataclasses import dataclass

import numpy as np

from oddsaudit.inputs.values.dates import as_times
from oddsaudit.records import Record
from oddsaudit.stats.arrays import Floats, Ints, Times
from oddsaudit.stats.money import streaks
from oddsaudit.stats.money.bankroll import outline
from oddsaudit.stats.money.ledger import Ledger

_POINTS = 300


@dataclass(frozen=True, eq=False)
class Steps:
    """A record as a series of independent results: one for each cluster, where its last bet stands."""

    last: Ints
    bets: Floats
    stake: Floats
    profit: Floats
    chance: Floats
    """Of a win, with no edge."""
    variance: Floats
    expected: Floats | None
    """The profit that the closing odds expect."""

    @classmethod
    def of(cls, ledger: Ledger, expected: Floats | None) -> Steps:
        offers = ledger.offers
        last, codes = np.arange(len(offers)), offers.clusters.codes
        if codes is not None:
            ends = np.zeros(codes.max() + 1, np.intp)
            ends[codes] = last
            last = np.flatnonzero(ends[codes] == last)

        def total(values: Floats) -> Floats:
            return values if codes is None else offers.clusters.totals(values).take(codes.take(last))

        stake, variance = total(offers.stakes), total(ledger.variances)
        return cls(
            last=last,
            bets=total(np.broadcast_to(1.0, len(offers))),
            stake=stake,
            profit=total(offers.profits),
            chance=stake / total(offers.payouts),
            variance=variance * ledger.design_effect,
            expected=None if expected is None else total(expected),
        )


@dataclass(frozen=True)
class Curve(Record):
    """The running profit at a few hundred points, which keep its highs and lows."""

    bets: Ints
    date: Times | None
    profit: Floats
    low: Floats
    high: Floats
    """A bettor with no edge is between these at any one point 19 times in 20."""
    closing: Floats | None
    """What the closing odds expected of the bets that have them."""


@dataclass(frozen=True)
class Streak(Record):
    """The worst of its kind in the record, and in the same bets with no edge."""

    observed: float
    typical: float
    """The median."""
    bad: float
    """Exceeded one time in 20."""
    as_bad: float
    """The chance of `observed` or worse."""


@dataclass(frozen=True)
class Course(Record):
    curve: Curve
    largest_fall: Streak
    losing_run: Streak
    """The bets of one cluster count as one."""


def course(steps: Steps, time: Floats | None, rng: np.random.Generator) -> Course:
    running, chance = np.cumsum(steps.profit), steps.chance
    skew = steps.variance * np.sqrt(steps.variance / (chance * (1 - chance))) * (1 - 2 * chance)
    ends, histories, falls = streaks.replay_profits(steps.variance, skew, rng)
    shown = outline(running, _POINTS)
    near = np.minimum(np.searchsorted(ends, shown), len(ends) - 1)
    spread = np.sqrt(np.cumsum(steps.variance))
    low, high = np.quantile(histories[:, near], [0.025, 0.975], axis=0) * spread[shown] / spread[ends[near]]
    curve = Curve(
        bets=np.cumsum(steps.bets)[shown].astype(np.intp),
        date=None if time is None else as_times(time[steps.last[shown]]),
        profit=running[shown],
        low=low,
        high=high,
        closing=None if steps.expected is None else np.cumsum(steps.expected)[shown],
    )
    fall, run = float(streaks.largest_fall(running)), streaks.longest_run(steps.profit < 0)
    as_deep = (np.count_nonzero(falls >= fall * (1 - 1e-9)) + 1) / (len(falls) + 1)
    typical, bad = np.quantile(falls, [0.5, 0.95]).tolist()
    losing = 1 - chance
    runs = (streaks.run_quantile(losing, share) for share in (0.5, 0.95))
    return Course(
        curve,
        Streak(fall, typical, bad, float(as_deep)),
        Streak(run, next(runs), next(runs), streaks.chance_of_run(losing, run)),
    )
