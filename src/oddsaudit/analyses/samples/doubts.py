"""The verdict's test of a sum over the winners, with every doubt that could clear the prices.

A gap at face value may come from the way a margin is spread, from trades that bounce inside the spread, from coarse
rounding, from luck that many events shared, or from rows that closed early. Each doubt can only raise the p-value.
"""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from oddsaudit.analyses.findings import Doubt, Tested
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.stats.arrays import Bools, Floats
from oddsaudit.stats.inference import Sample
from oddsaudit.stats.prices.leeway import HALF_SPREAD, Leeway, PlaceLeeway, bounce_reach
from oddsaudit.stats.prices.price_limits import rounded

WORTH_DOUBTING = 0.25  # a higher p-value is far from any finding already
_NO_MARGIN = 0.01  # a book with less is made of last trades, and shows no spread
_WITHIN_REACH = 3.3  # standard deviations, of a gap that the verdict finds four times in five
_STEEPEST = 0.9  # tilt


@dataclass(frozen=True, eq=False)
class Question:
    """Do the winners have more or less of these flat values than the prices expect?"""

    values: Floats
    bounce: Floats | None = None
    """Flat: what trades that bounce around right prices add to the excess. See `bounce_of`."""
    beyond_spread: bool = False
    """For values that change abruptly with the price, so that bounce may take any price its whole way."""
    bounded: Floats | None = None
    """`values` without their extremes, which fare better where some rows must be taken at their worst."""
    tilts: bool = False
    """The bias in question tilts the chances along `values`, so its part beyond a margin is known. See `aimed`."""


def bounce_of(p: Floats, value_at: Callable[[Floats], Floats]) -> Floats:
    """For a value that is a smooth function of the price: a bounce of h gives it -h^2 times its slope."""
    reach = bounce_reach(p)
    return -reach * (value_at(p + reach) - value_at(p - reach)) / 2


def bounces(view: View) -> bool:
    """Whether the prices may be last trades, with a spread that the file does not show."""
    source = view.source
    if source.offered_at is None or source.book is not None or source.place_margin is not None:
        return False
    return not source.margin or abs(view.mean_book - 1) < _NO_MARGIN


def price_doubt(view: View) -> Doubt:
    if view.tick:
        return "rounding"
    return "margin" if view.source.margin and view.source.book is None else "spread"


def leeway(view: View, *, beyond_spread: bool = False, limits: bool = False) -> Leeway | None:
    """The chances that the quotes may stand for. None if they are to be taken as they are.

    `limits` is for a view that still holds its prices at the ends of the scale.
    """
    source, fields, p = view.source, view.markets.fields, view.source.p
    parts = []
    if source.book is not None:
        parts.append(Leeway(np.fmin(np.fmax(source.book.bid, p / 10), p), np.fmax(source.book.ask, p)))
    elif source.place_margin is not None:  # the margin is the race's, and these events are its runners
        parts.append(PlaceLeeway.of_fields(p, source.quoted, source.place_margin.field))
    elif source.margin:
        # Outcomes that are left out, at an end of the scale, take their share of the book with them.
        rest = fields.spread(1 - fields.sum(np.where(p > 0, 0.0, source.quoted))) if not p.all() else 1.0
        parts.append(Leeway.of_margin(p, (p > 0) * source.quoted / np.maximum(rest, 0.01), fields))
    if view.tick:
        parts.append(Leeway.around(p, rounded(source.quoted, view.tick) * view.tick / 2))
    if view.cut and fields.width == 2 and bounces(view):
        parts.append(Leeway.above_cut(p, view.cut))
    if beyond_spread and bounces(view):
        parts.append(Leeway.around(p, HALF_SPREAD))
    if limits and view.extremes:
        parts.append(Leeway(np.maximum(p - view.extremes.down, 0), p + view.extremes.up))
    return reduce(operator.or_, parts) if parts else None


def aimed(view: View, values: Floats, bounds: Leeway) -> Floats:
    """Values that show best a tilt along these, where the outcomes that it leaves within `bounds` show nothing.

    They come from the prices alone, for the least tilt that this sample is likely to show. Last trades keep their
    own values, for which the effect of bounce is known.
    """
    sample = view.sample
    gaps, p = sample.centred(bounds.level(values)), sample.possible
    rising = np.flatnonzero((gaps > 1e-9) & (p > 0))
    if bounces(view) or not len(rising):
        return values
    weights = sample.counted(p * gaps * gaps)[rising] / (1 - p[rising])
    passes = (bounds.high[rising] / p[rising] - 1) / gaps[rising]  # the tilt at which each reaches its bound
    tilt = _STEEPEST
    for _ in range(5):  # Newton's method on the z of that tilt, which is convex in it
        beyond = np.maximum(tilt - passes, 0)
        if (z := math.sqrt(weights @ (beyond * beyond))) <= _WITHIN_REACH:
            break
        tilt -= (z - _WITHIN_REACH) * z / float(weights @ beyond)
    return bounds.best_bet(sample.tilted(gaps, tilt)[0], sample.fields)


def tested(
    view: View, question: Question, *, toward: int = 0, sides: int = 2, among: int = 1
) -> Tested | None:
    """None if nothing could vary. With `toward`, an excess of the other sign counts for nothing.

    The question is the most extreme `among` so many.
    """
    sample, values = view.sample, view.balanced(question.values)
    test = sample.test(values)
    if not test.null_sd:
        return None
    seen = 1 if test.excess > 0 else -1
    unbalanced = test.excess if values is question.values else sample.excess(question.values, sample.possible)
    if toward == -seen or seen * unbalanced < 0:  # the finding would state a gap that points the other way
        return Tested(1.0)
    if test.pvalue * among > WORTH_DOUBTING:
        return Tested(test.pvalue * sides / 2)
    bounds = leeway(view, beyond_spread=question.beyond_spread, limits=question.beyond_spread)
    if bounds and question.tilts:
        question = replace(question, values=seen * aimed(view, seen * question.values, bounds))
    raised = _doubted(view, question, seen, bounds)
    if view.markets.suspect is not None:
        ways = [
            question,
            *([replace(question, values=question.bounded)] if question.bounded is not None else []),
        ]
        raised["early closes"] = min(
            max(_doubted(view, each, seen, bounds, view.markets.suspect).values()) for each in ways
        )
    return Tested(test.pvalue * sides / 2, {doubt: min(p * sides, 1.0) for doubt, p in raised.items()})


def in_group(view: View, values: Floats, inside: Bools, test: Tested) -> Tested:
    """The `test` of some of the view's events, with the luck that the rest are seen to share."""
    if "days" not in test.raised:
        return test
    sample = view.sample
    gain = sample.gaps(view.balanced(values))[sample.winners]
    gain *= math.copysign(1, sample.clusters.sum(gain * inside))
    luck = view.markets.shared_luck
    pvalue = max(2 * luck.group_pvalue(luck.spread(gain), luck.spread(inside)), test.raised["days"])
    return replace(test, raised={**test.raised, "days": pvalue})


def _doubted(
    view: View, question: Question, sign: int, bounds: Leeway | None, suspect: Bools | None = None
) -> dict[Doubt, float]:
    """One-sided p-values, each allowing for one more doubt. The `suspect` rows do their worst."""
    sample, markets = view.sample, view.markets
    values = sign * view.balanced(question.values)
    if bounds:
        sample = replace(sample, p=bounds.kindest(values, sample.fields))
    slack = 0.0
    if question.bounce is not None and bounces(view):
        slack = max(sign * float(sample.counted(view.balanced(question.bounce)).sum()), 0.0)
    if suspect is not None:
        slack += sample.clusters.total(suspect * worst_by_result(view, sample.centred(values)))
        values = values * sample.fields.spread(~suspect)
    found: dict[Doubt, float] = {}
    if bounds or slack or suspect is not None:
        test = sample.test(values, slack=slack)
        pvalue = test.pvalue / 2 if test.excess > slack else 1.0
        found[price_doubt(view)] = pvalue
        if pvalue > WORTH_DOUBTING:
            return found
    luck = markets.shared_luck
    if luck.units:
        gain, worst = map(luck.spread, stakes(sample, values, luck.units, slack))
        found |= {"crash": luck.crash_pvalue(gain, worst), "days": luck.shock_pvalue(gain, worst)}
    return found


def stakes(sample: Sample, values: Floats, units: int, slack: float = 0.0) -> tuple[Floats, Floats]:
    """What each event gained, less its part of `slack`, and what it could lose in a crash.

    A crash rare enough to miss all the `units` has a chance of about 1 / units. An outcome with a smaller chance
    than that cannot be in every such crash.
    """
    fields, gaps = sample.fields, sample.gaps(values)
    losses, gain = np.maximum(-gaps, 0), gaps[sample.winners]
    if slack:
        variances = fields.sum(sample.possible * gaps * gaps)
        gain = gain - slack * variances / sample.clusters.sum(variances)
    return gain, np.minimum(fields.reduce(np.maximum, losses), units * fields.sum(sample.possible * losses))


def worst_by_result(view: View, gains: Floats) -> Floats:
    """The most that each event could have lost with the result it had, at any of the sample's prices."""
    markets, losses = view.markets, np.where(view.source.p > 0, -gains, 0.0)
    if markets.labels is None:
        return np.full(len(markets), max(float(losses.max()), 0.0))
    worst: Floats = losses.reshape(-1, len(markets.labels)).max(axis=0, initial=0.0)[markets.winner]
    return worst
