"""Does one source know something that another does not?"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from oddsaudit.analyses.findings import SHARES, Finding, Tested
from oddsaudit.analyses.rivals.blend import Blend, blends
from oddsaudit.analyses.samples.doubts import WORTH_DOUBTING, Question, leeway, price_doubt, tested
from oddsaudit.analyses.samples.pairs import Pair, Side, lead_by_lead, pairs
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.records import UNDEFINED, Estimate, Record, Rows, internal
from oddsaudit.source import Source
from oddsaudit.stats.arrays import Floats
from oddsaudit.stats.calibration.logistic import Fit, feature_moments, fit_logit
from oddsaudit.stats.inference import Sample
from oddsaudit.stats.money.payout_chance import one_sided
from oddsaudit.stats.uncertainty.tails import two_sided

ALL_PAIRS_UP_TO = 8  # sources
_FLOOR = 1e-4  # a probability of 0 has no logarithm, and one near it would outweigh all other events
_INTERCEPTS_UP_TO = 10  # outcomes


@dataclass(frozen=True)
class Encompassing(Record):
    """Whether `source` adds information to `base`, on their shared events."""

    source: str
    base: str
    n: int
    source_weight: Estimate
    base_weight: Estimate
    """Of the two log probabilities in one logistic regression. A base that lacks nothing has 0 and 1."""
    pvalue: float
    """Against the source adding nothing. One-sided for a model, and for an earlier horizon."""
    may_set_verdict: bool
    blend: Blend | None
    """None with too few events to fit on one half and judge on the other."""
    text: str = ""
    lead: str | None = None
    """Where forecasts were made at several leads, each has its own row."""
    sign_that_counts: int = internal()
    """Of the source's weight, or 0 for both."""
    source_is_later: bool = internal()
    may_be_hindsight: bool = internal()
    """The base is a market, and the source's time is unknown: only a horizon's is known."""
    tested: Tested | None = internal(None)
    """The test of the verdict, which counts only what lies beyond the base's spread."""
    in_any_order: bool = internal(False)
    """The order of the prices is not known, and this is the weakest of the tests that cover every order."""


def information(views: Sequence[View]) -> tuple[Rows[Encompassing], list[Finding]]:
    """Two rows for each pair of sources with enough shared events, one in each direction.

    That a later price adds to an earlier one, or a market to a model, is no news, and gets no finding.
    Past `ALL_PAIRS_UP_TO` sources, each is paired only with the last market price.

    >>> from oddsaudit.simulate.rivals import market_and_models
    >>> markets = market_and_models(3000, insight=0.4)
    >>> (finding,) = information([View.of(markets, source) for source in markets.sources])[1]
    >>> finding.other, finding.verdict_test, finding.pvalue < 0.001
    ('model', 'information', True)
    """
    markets = [view.source for view in views if view.source.role == "market"]
    last = {each.name: each for each in markets if not any(other.is_later_than(each) for other in markets)}
    rows: list[Encompassing] = []
    caveats: dict[int, str | None] = {}
    cases: dict[tuple[frozenset[tuple[str, str]], str | None], list[int]] = defaultdict(list)
    for pair in lead_by_lead(pairs(views, "Weighing information", most=ALL_PAIRS_UP_TO)):
        for base, source, row in _both_ways(pair, last) if pair.testable else ():
            over_model = source.source.role == "market" and base.source.role == "model"
            if not (over_model or source.is_later_than(base)):
                caveats[len(rows)] = pair.caveat
            if row.tested:
                cases[_orders(source.source, base.source, last), row.lead].append(len(rows))
            rows.append(row)
    for (needed, _), found in cases.items():
        if len(found) == len(needed):
            at = max(found, key=lambda at: (_doubted_pvalue(rows[at]), rows[at].pvalue, rows[at].base))
            rows[at] = replace(rows[at], may_set_verdict=True, in_any_order=len(needed) > 1)
    return Rows(rows), [each for at, caveat in caveats.items() for each in _findings(rows[at], caveat)]


def _orders(source: Source, base: Source, last: Mapping[str, Source]) -> frozenset[tuple[str, str]]:
    """The (source, base) tests that must all find something, for this one to hold whichever price came last."""
    if source.role == "model":
        bases = last if any(each.unordered & last.keys() for each in last.values()) else [base.name]
        return frozenset((source.name, name) for name in bases)
    names = source.name, base.name
    return frozenset([names, names[::-1]] if source.name in base.unordered else [names])


def _doubted_pvalue(row: Encompassing) -> float:
    return row.tested.pvalue if row.tested else row.pvalue


def _both_ways(pair: Pair, last: Collection[str]) -> Iterator[tuple[Side, Side, Encompassing]]:
    """The regression and the blend are the same in both directions, so they are fitted once."""
    sample = pair.a.sample
    features = _features(pair)
    even = np.exp((features[0] + features[1]) / 2)
    midway = replace(sample, p=even / sample.fields.spread(sample.fields.sum(even)))
    fit = fit_logit(midway, features)
    weights = [fit.coefficients[at].scaled(1, 0.5) if fit else UNDEFINED for at in (0, 1)]
    mixes = blends(pair, midway, features[1] - features[0]) or (None, None)
    for at, (base, source) in enumerate(pair.directions):
        direction, test = None, None
        if base.source.role == "market" and not source.is_later_than(base):
            direction = _direction(base, features, 1 - at)
            pvalue, excess = _score_test(base, direction)
        else:  # the base is not supposed to be right, so its probabilities give no null distribution
            pvalue, excess = _wald_test(fit, weights[1 - at], 1 - at, sample.clusters.freedom)
        if (sign := _sign_that_counts(source, base)) and pvalue < 1:
            pvalue = one_sided(pvalue, sign * excess)
        if pair.caveat is None and _may_count(source, base, last):
            test = _beyond_spread(
                base.view, direction, pvalue, sign or (1 if excess > 0 else -1), 1 if sign else 2
            )
        row = Encompassing(
            *(source.name, base.name, len(pair), weights[1 - at], weights[at], pvalue, False, mixes[at]),
            lead=pair.lead.name if pair.lead else None,
            tested=test,
            sign_that_counts=sign,
            source_is_later=source.is_later_than(base),
            may_be_hindsight=base.source.role == "market" and source.source.horizon is None,
        )
        yield base, source, row


def _features(pair: Pair) -> Floats:
    """Flat rows: the log probabilities of a and of b, then an intercept for each named outcome but one."""
    named = len(pair.a.view.markets.labels or ())
    intercepts = named - 1 if 0 < named <= _INTERCEPTS_UP_TO else 0
    features = np.zeros((2 + intercepts, len(pair.a.sample.p)))
    for row, side in zip(features, (pair.a, pair.b), strict=False):
        np.log(np.maximum(side.sample.p, _FLOOR), out=row)
    for position in range(intercepts):
        features[2 + position, position::named] = 1.0
    return features


def _may_count(source: Side, base: Side, last: Collection[str]) -> bool:
    """A model's time is unknown, so it may have seen what any price but the last could not."""
    if base.source.role != "market" or base.source.blurred:
        return False
    return base.name in last if source.source.role == "model" else not source.is_later_than(base)


def _sign_that_counts(source: Side, base: Side) -> int:
    """Of the source's weight, or 0 for both.

    A model that is reliably wrong says nothing against the market. And bid-ask bounce alone gives an earlier
    price from the same history a weight above 0; the test of revisions tells that from overreaction.
    """
    if source.source.role == "model":
        return 1
    return -1 if base.source.bouncing and base.is_later_than(source) else 0


def _direction(base: Side, features: Floats, feature: int) -> Floats | None:
    """Flat values in the base's view: what the feature says that the base does not."""
    own = _own_part(base.sample, features, feature)
    if own is None:
        return None
    values = np.zeros(len(base.source.p))
    values[base.outcomes] = own
    if base.view.extremes:  # any finer source would seem to add to a price that is only a bound
        values *= base.view.markets.fields.spread(base.view.clear)
    return values


def _score_test(base: Side, direction: Floats | None) -> tuple[float, float]:
    """Do the winners lie in that direction more than the base expects? The p-value, and the excess."""
    if direction is None:
        return 1.0, 0.0
    values = base.view.balanced(direction)
    test = base.sample.test(values[base.outcomes])
    return base.view.robust_pvalue(values, test), test.excess


def _beyond_spread(view: View, direction: Floats | None, plain: float, sign: int, sides: int) -> Tested:
    """The same test, of the events where following the source would be worth crossing the base's spread.

    Bounce draws a price back toward an earlier one, so a test for the opposite needs no allowance for it.
    """
    if direction is None or plain > WORTH_DOUBTING:
        return Tested(plain)
    sample, fields, crossing = view.sample, view.markets.fields, sign > 0 or sides == 2
    if bounds := leeway(view, beyond_spread=crossing):
        gaps = sign * sample.centred(direction)
        worth, cost = (
            fields.sum(sample.possible * gaps * gaps),
            fields.sum(bounds.kindest(gaps, fields) * gaps),
        )
        direction = direction * fields.spread(np.maximum(1 - cost / np.maximum(worth, 1e-300), 0))
    test = tested(view, Question(direction, beyond_spread=crossing), toward=sign, sides=sides)
    return (test or Tested(1.0)).behind(plain, price_doubt(view))


def _wald_test(fit: Fit | None, weight: Estimate, feature: int, freedom: int) -> tuple[float, float]:
    return two_sided(weight.value / fit.standard_errors[feature], freedom) if fit else math.nan, weight.value


def _own_part(sample: Sample, features: Floats, feature: int) -> Floats | None:
    """One feature less its projection on the others, so that recalibrating the base adds nothing."""
    covariance = feature_moments(features, sample.possible, sample.fields, sample.clusters.mass)[1]
    others = np.arange(len(features)) != feature
    mix = np.ones(len(features))
    mix[others] = -np.linalg.lstsq(covariance[others][:, others], covariance[others, feature], rcond=1e-10)[0]
    return mix @ features if mix @ covariance @ mix > 1e-10 * len(sample.fields) else None


def _findings(row: Encompassing, caveat: str | None) -> list[Finding]:
    """Information that lies inside the spread is still information, though it sets no verdict."""
    plain = Finding(
        row.base, "information", effect=row, raw_pvalue=row.pvalue, caveat=caveat, other=row.source
    )
    if not row.may_set_verdict:
        return [plain]
    counting = replace(plain, verdict_test="information", raw_pvalue=_doubted_pvalue(row), tested=row.tested)
    raised = row.tested.raised if row.tested else {}
    inside = raised.keys() & {"margin", "spread"} and counting.pvalue > SHARES["information"] >= row.pvalue
    return [counting, plain] if inside else [counting]
