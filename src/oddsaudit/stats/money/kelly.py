"""The stakes that make a bankroll grow fastest."""

import math
from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from oddsaudit.errors import InputError
from oddsaudit.records import Record
from oddsaudit.stats import arguments
from oddsaudit.stats.arrays import Floats
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.money.fees import Fee

_ROUNDING = 1e-12
_DAYS_IN_YEAR = 365


@dataclass(frozen=True)
class Kelly(Record):
    """What to stake on one event, and what to expect if the beliefs are true."""

    stakes: Floats | float
    """Shares of the bankroll, fees included: one for each outcome, or a number for a single bet."""
    growth: float
    """The expected natural logarithm of the bankroll after, over the bankroll before."""
    expected_return: float
    """The expected profit on each unit staked; 0 where nothing is worth a bet."""
    annual_return: float | None = None
    """`expected_return` for each year that the stake is locked up, not compounded."""


def kelly(
    belief: ArrayLike,
    odds: ArrayLike,
    *,
    fraction: float = 1.0,
    fee: Fee | str | None = None,
    days: float | None = None,
) -> Kelly:
    """Stakes for ONE event that maximise the expected log of the bankroll, times `fraction`.

    Give the chance and the decimal odds of one bet, or two (K,) arrays for all of the exclusive outcomes.
    `fee` is as for `Fee.parse`, and `days` is the time until the event pays out. At fair odds, the growth of
    full stakes is the KL divergence of the prices from the beliefs.

    >>> round(kelly(0.6, 2.0).stakes, 4)
    0.2
    >>> kelly([0.5, 0.3, 0.2], [2.2, 3.4, 3.6]).stakes.round(4)
    array([0.1383, 0.066 , 0.    ])
    """
    _check_options(fraction, days)
    p, cost = _one_event(belief, odds)
    if fee is not None:
        cost = (fee if isinstance(fee, Fee) else Fee.parse(fee)).cost(cost)
    stakes = fraction * kelly_stakes(p, cost, Fields.fixed(1, len(p)))
    staked, payouts = float(stakes.sum()), stakes / cost
    growth = float(p[p > 0] @ np.log((max(1 - staked, 0) + payouts)[p > 0]))
    expected_return = float(p @ payouts) / staked - 1 if staked else 0.0
    return Kelly(
        stakes=stakes[: np.size(odds)] if np.ndim(odds) else float(stakes[0]),
        growth=growth,
        expected_return=expected_return,
        annual_return=None if days is None else expected_return * _DAYS_IN_YEAR / days,
    )


def kelly_stakes(belief: Floats, cost: Floats, fields: Fields) -> Floats:
    """Flat full-Kelly stakes, each event taken alone, from flat beliefs and costs of a claim that pays 1.

    An outcome whose cost is NaN or 0 is not on offer, and an event whose beliefs are NaN gets no stake.
    Where several sets of stakes do equally well, as in a fair book, this is the smallest.
    """
    cost = np.where((cost > 0) & (cost < 1), cost, 1.0)  # a claim that costs 1 is never worth buying
    stakes: Floats = belief - fields.spread(_reserve(belief, cost, fields)) * cost
    return np.where(stakes > _ROUNDING * belief, stakes, 0.0)


def _reserve(belief: Floats, cost: Floats, fields: Fields) -> Floats:
    """The share of the bankroll to keep back in each event.

    Backing the best few outcomes keeps back (the belief left out) / (1 - the cost taken in). That falls for
    as long as the next outcome is worth adding, and then rises, so the answer is its minimum.
    """
    worth = belief / cost
    left_out = fields.spread(fields.sum(belief)) - fields.ahead(belief, worth) - belief
    room = 1 - fields.ahead(cost, worth) - cost
    candidates: Floats = np.divide(left_out, room, out=np.ones(len(belief)), where=room > _ROUNDING)
    reserve: Floats = fields.reduce(np.minimum, candidates).clip(0, 1)
    return reserve


def _one_event(belief: ArrayLike, odds: ArrayLike) -> tuple[Floats, Floats]:
    p, quoted = arguments.floats(belief, "belief"), 1 / arguments.decimal_odds(odds)
    arguments.same_shape(belief=p, odds=quoted)
    if p.ndim > 1:
        raise InputError(f"belief has shape {p.shape}. Give one event: two numbers, or two (K,) arrays.")
    if len(p) == 1:
        arguments.probabilities(p, "belief")
        return np.append(p, 1 - p), np.append(quoted, 1.0)
    arguments.probabilities(p[None], "belief")
    return p / p.sum(), quoted


def _check_options(fraction: float, days: float | None) -> None:
    if not (isinstance(fraction, Real) and 0 < fraction <= 1):
        raise InputError(f"fraction is {fraction!r}. Give a number above 0 and at most 1.", option="fraction")
    if days is not None and not (isinstance(days, Real) and 0 < days < math.inf):
        raise InputError(f"days is {days!r}. Give a number above 0.", option="days")
