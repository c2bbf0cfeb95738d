"""A betting record's figures, joined."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from oddsaudit.analyses.findings import LEVEL
from oddsaudit.analyses.record.chance import NO_CHANCE, Chance
from oddsaudit.analyses.record.course import Course, course
from oddsaudit.analyses.record.groups import Groups
from oddsaudit.analyses.record.judged import ClosingPoints, Judged
from oddsaudit.analyses.record.stakes import Staking, staking
from oddsaudit.inputs.betting.bets import Bets
from oddsaudit.inputs.betting.profits import close
from oddsaudit.inputs.betting.record import ReadBets
from oddsaudit.parallel import run_all
from oddsaudit.provenance import Provenance
from oddsaudit.records import UNDEFINED, Estimate, Record, Rows, internal
from oddsaudit.stats.money.closing_value import ClosingLine
from oddsaudit.stats.money.ledger import Ledger
from oddsaudit.stats.uncertainty.clusters import Clusters
from oddsaudit.stats.uncertainty.power import POWER
from oddsaudit.stats.uncertainty.tails import normal_quantile

_EDGES = (0.01, 0.02, 0.05, 0.1)


@dataclass(frozen=True)
class Needed(Record):
    """The bets like these that would show a true yield of `edge` four times in five, at the 5% level."""

    edge: float
    basis: str
    """Where the edge comes from: "round number", "yield so far" or "closing line value"."""
    bets: int


@dataclass(frozen=True)
class FreeBets(Record):
    n: int
    face_value: float
    profit: float


@dataclass(frozen=True)
class Undecided(Record):
    """Markets whose shares were neither sold nor redeemed: lost, open or unclaimed. All figures take them as lost."""

    n: int
    most: float
    """What the shares would add to the profit if they all won."""


@dataclass(frozen=True)
class Settlement(Record):
    """The file's own profits, against what the odds and results give."""

    differ: int
    """The bets on which they differ by more than rounding."""
    profit_by_odds: float
    paid_less: float
    paid_more: float
    """The sums of the differences in each direction, both positive."""


@dataclass(frozen=True, kw_only=True)
class BettingRecord(Record):
    """`n`, `won` and `profit` count free bets. All that judges the bettor leaves them out, as they cannot lose."""

    text: str = ""
    n: int
    clusters: int
    won: int
    cashed_out: int
    staked: float = math.nan
    profit: float
    mean_odds: float
    fee: str | None
    yield_: Estimate = UNDEFINED
    """Profit over stakes. Void stakes count in neither."""
    chance: Chance = NO_CHANCE
    evidence: float = math.nan
    """The e-value: 20 or more shows skill at the 5% level, however often it was looked at."""
    monitor: bool
    tried: int
    closing_line: ClosingLine | None = None
    closing_points: ClosingPoints | None = None
    free_bets: FreeBets | None
    undecided: Undecided | None
    settlement: Settlement | None
    course: Course | None = None
    staking: Staking | None = None
    groups: Groups = field(default_factory=dict)
    bets_needed: Rows[Needed] = field(default_factory=Rows)
    input: Provenance
    by: tuple[str, ...] = internal()
    """The groups that the user asked for."""


def judge(
    read: ReadBets,
    rng: np.random.Generator,
    *,
    monitor: bool = False,
    tried: int = 1,
    bankroll: float | None = None,
) -> BettingRecord:
    bets, free = read.bets, read.bets.free
    counted = BettingRecord(
        n=len(bets),
        clusters=Clusters.of(len(bets), bets.cluster).count,
        won=int(np.count_nonzero(bets.won)),
        cashed_out=int(np.count_nonzero(bets.cashed)),
        profit=float(bets.profit.sum()),
        mean_odds=float(bets.odds.mean()),
        fee=read.fee.name if read.fee else None,
        monitor=monitor,
        tried=tried,
        free_bets=_free_bets(bets),
        undecided=_undecided(bets),
        settlement=_settlement(bets),
        input=read.provenance,
        by=read.by,
    )
    if free.all() or math.isnan(counted.mean_odds):
        return counted
    own = Judged(bets.take(np.flatnonzero(~free)) if free.any() else bets, monitor, tried)
    ledger, (first, second) = own.run.ledger, rng.spawn(2)
    _ = own.rules  # which the jobs share
    jobs: list[Callable[[], Any]] = [
        partial(own.groups, read.by),
        partial(own.chance, first),
        partial(course, own.steps, own.bets.time, second),
        own.run.evidence,
        lambda: own.closing_line,
        lambda: ledger.yield_,
    ]
    by_group, chance, ups_and_downs, evidence, closing, earned = run_all(
        "Judging the bets", jobs, size=len(bets)
    )
    return replace(
        counted,
        staked=ledger.staked,
        yield_=earned if ledger.offers.clusters.count > 1 else replace(UNDEFINED, value=earned.value),
        chance=chance,
        evidence=evidence.value,
        closing_line=closing,
        closing_points=own.closing_points,
        course=ups_and_downs,
        staking=staking(ledger, own.rules.chases, _shown_edge(ledger, chance, closing), bankroll),
        groups=by_group,
        bets_needed=_needed(ledger, closing),
    )


def _free_bets(bets: Bets) -> FreeBets | None:
    if not (count := int(np.count_nonzero(bets.free))):
        return None
    return FreeBets(count, float(bets.stake[bets.free].sum()), float(bets.profit[bets.free].sum()))


def _undecided(bets: Bets) -> Undecided | None:
    if bets.unclaimed is None or not bets.unclaimed.any():
        return None
    return Undecided(int(np.count_nonzero(bets.unclaimed)), float(bets.unclaimed.sum()))


def _settlement(bets: Bets) -> Settlement | None:
    if bets.listed_profit is None:
        return None
    gaps = bets.profit - bets.listed_profit
    differ = ~close(bets.profit + bets.stake, bets.listed_profit + bets.stake)
    less, more = -float(np.minimum(gaps, 0).sum()), float(np.maximum(gaps, 0).sum())
    return Settlement(int(np.count_nonzero(differ)), float(bets.listed_profit.sum()), less + 0.0, more)


def _shown_edge(ledger: Ledger, chance: Chance, closing: ClosingLine | None) -> tuple[float, str] | None:
    """The low end of an interval, since a stake that is too large costs more than one that is too small."""
    if closing and closing.significant and closing.least.low > 0:
        return closing.least.low, "closing line value"
    return (ledger.yield_.low, "yield so far") if chance.significant and ledger.yield_.low > 0 else None


def _needed(ledger: Ledger, closing: ClosingLine | None) -> Rows[Needed]:
    edges = [(edge, "round number") for edge in _EDGES] + [(ledger.yield_.value, "yield so far")]
    if closing:
        edges.append((closing.value.value, "closing line value"))
    variance = ledger.null_variance * ledger.design_effect * ledger.bets / ledger.staked**2
    spread = (normal_quantile(1 - LEVEL) + normal_quantile(POWER)) ** 2 * variance
    return Rows(Needed(edge, basis, math.ceil(spread / edge**2)) for edge, basis in edges if edge > 1e-4)
