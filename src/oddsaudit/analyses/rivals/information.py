"""Does one source know something that another does not?"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from oddsaudit.analyses.findings import Finding
from oddsaudit.analyses.rivals.blend import Blend, blends
from oddsaudit.analyses.samples.pairs import Pair, Side, pairs
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.records import UNDEFINED, Estimate, Record, Rows, internal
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
    sign_that_counts: int = internal()
    """Of the source's weight, or 0 for both."""
    source_is_later: bool = internal()
    may_be_hindsight: bool = internal()
    """The base is a market, and the source's time is unknown: only a horizon's is known."""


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
    last = max((view.source.stage for view in views if view.source.role == "market"), default=0)
    rows, findings = [], []
    for pair in pairs(views, "Weighing information", most=ALL_PAIRS_UP_TO):
        for base, source, row in _both_ways(pair, last) if pair.testable else ():
            rows.append(row)
            over_model = source.source.role == "market" and base.source.role == "model"
            if not (over_model or source.is_later_than(base)):
                findings.append(_finding(row, pair.caveat))
    return Rows(rows), findings


def _both_ways(pair: Pair, last_stage: int) -> Iterator[tuple[Side, Side, Encompassing]]:
    """The regression and the blend are the same in both directions, so they are fitted once."""
    sample = pair.a.sample
    features = _features(pair)
    even = np.exp((features[0] + features[1]) / 2)
    midway = replace(sample, p=even / sample.fields.spread(sample.fields.sum(even)))
    fit = fit_logit(midway, features)
    weights = [fit.coefficients[at].scaled(1, 0.5) if fit else UNDEFINED for at in (0, 1)]
    mixes = blends(pair, midway, features[1] - features[0]) or (None, None)
    for at, (base, source) in enumerate(pair.directions):
        counts = pair.caveat is None and _came_no_later(source, base, last_stage)
        if base.source.role == "market" and not source.is_later_than(base):
            pvalue, excess = _score_test(base, features, 1 - at)
        else:  # the base is not supposed to be right, so its probabilities give no null distribution
            pvalue, excess = _wald_test(fit, weights[1 - at], 1 - at, sample.clusters.freedom)
        if (sign := _sign_that_counts(source, base)) and pvalue < 1:
            pvalue = one_sided(pvalue, sign * excess)
        row = Encompassing(
            *(source.name, base.name, len(pair), weights[1 - at], weights[at], pvalue, counts, mixes[at]),
            sign_that_counts=sign,
            source_is_later=source.is_later_than(base),
            may_be_hindsight=base.source.role == "market" and source.source.horizon is None,
        )
        yield base, source, row


def _features(pair: Pair) -> Floats:
    """Flat rows: the log probabilities of a and of b, then an intercept for each named outcome but one."""
    named = len(pair.a.view.markets.labels or ())
    intercepts = named - 1 if 0 < named <= _INTERCEPTS_UP_TO else 0
    features = np.zeros((2 + intercepts, len(pair.a.outcomes)))
    for row, side in zip(features, (pair.a, pair.b), strict=False):
        np.log(np.maximum(side.sample.p, _FLOOR), out=row)
    for position in range(intercepts):
        features[2 + position, position::named] = 1.0
    return features


def _came_no_later(source: Side, base: Side, last_stage: int) -> bool:
    """A model's time is unknown, so it may have seen what any price but the last could not."""
    if base.source.role != "market":
        return False
    return (
        base.source.stage == last_stage if source.source.role == "model" else not source.is_later_than(base)
    )


def _sign_that_counts(source: Side, base: Side) -> int:
    """Of the source's weight, or 0 for both.

    A model that is reliably wrong says nothing against the market. And bid-ask bounce alone gives an earlier
    price from the same history a weight above 0; the test of revisions tells that from overreaction.
    """
    if source.source.role == "model":
        return 1
    return -1 if base.source.bouncing and base.is_later_than(source) else 0


def _score_test(base: Side, features: Floats, tested: int) -> tuple[float, float]:
    """Do the winners lie toward the tested feature more than the base expects? The p-value, and the excess."""
    direction = _own_part(base.sample, features, tested)
    if direction is None:
        return 1.0, 0.0
    values = np.zeros(len(base.source.p))
    values[base.outcomes] = direction
    if base.view.extremes:  # any finer source would seem to add to a price that is only a bound
        values *= base.view.markets.fields.spread(base.view.clear)
    values = base.view.balanced(values)
    test = base.sample.test(values[base.outcomes])
    return base.view.robust_pvalue(values, test), test.excess


def _wald_test(fit: Fit | None, weight: Estimate, tested: int, freedom: int) -> tuple[float, float]:
    return two_sided(weight.value / fit.standard_errors[tested], freedom) if fit else math.nan, weight.value


def _own_part(sample: Sample, features: Floats, tested: int) -> Floats | None:
    """One feature less its projection on the others, so that recalibrating the base adds nothing."""
    covariance = feature_moments(features, sample.possible, sample.fields, sample.clusters.mass)[1]
    others = np.arange(len(features)) != tested
    mix = np.ones(len(features))
    mix[others] = -np.linalg.lstsq(covariance[others][:, others], covariance[others, tested], rcond=1e-10)[0]
    return mix @ features if mix @ covariance @ mix > 1e-10 * len(sample.fields) else None


def _finding(row: Encompassing, caveat: str | None) -> Finding:
    return Finding(
        row.base,
        "information",
        effect=row,
        raw_pvalue=row.pvalue,
        verdict_test="information" if row.may_set_verdict else None,
        caveat=caveat,
        other=row.source,
    )
