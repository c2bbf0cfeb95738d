"""Do outcomes happen as often as their prices say?"""

from dataclasses import dataclass

import numpy as np

from oddsaudit.analyses.accuracy.bias import indicator, tested_labels
from oddsaudit.analyses.samples.shown_outcomes import ShownOutcomes
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.records import UNDEFINED, Estimate, Record
from oddsaudit.stats.arrays import Floats
from oddsaudit.stats.calibration.band_counts import BandedClaims
from oddsaudit.stats.calibration.curve import ReliabilityCurve, reliability_curve, sorted_null
from oddsaudit.stats.calibration.logistic import fit_logit
from oddsaudit.stats.scoring.corp import Decomposition, decompose_fields
from oddsaudit.stats.scoring.murphy import Murphy, murphy_fields
from oddsaudit.stats.scoring.thresholds import MurphyDiagram, RocCurve, threshold_curves

_DECILES = np.arange(11) / 10


@dataclass(frozen=True)
class NullRange(Record):
    """A figure that is above 0 even for right prices, beside what right prices would give."""

    value: float
    null_median: float
    null_high: float
    """The 95% quantile."""


@dataclass(frozen=True)
class Calibration(Record):
    """Its p-values are not adjusted: only findings are."""

    bias: dict[str, Estimate]
    """For each outcome: how often it won, less its mean price."""
    slope: Estimate
    intercepts: dict[str, Estimate]
    """True logit = intercept + slope * priced logit; intercepts are relative to the last outcome."""
    spiegelhalter_z: float
    spiegelhalter_pvalue: float
    murphy: Murphy
    band_reliability: NullRange
    """The sum of the band table's reliability column."""
    corp: dict[str, Decomposition]
    curve: ReliabilityCurve
    design_effect: float
    """The factor by which clusters widen the variance behind the curve's band and the null ranges."""
    murphy_diagram: MurphyDiagram
    roc: RocCurve
    """Like `curve`, these two pool the outcomes of the band table."""


def calibration(
    offers: ShownOutcomes, edges: Floats, *, n_resamples: int, rng: np.random.Generator
) -> Calibration:
    view = offers.view
    markets, sample, labels = view.markets, view.sample, view.markets.labels or ()
    whole, labelled = view.whole.sample, bool(labels)
    data, mass = (whole.p, whole.fields, whole.winner), whole.clusters.mass
    slope, intercepts = _logistic(view)
    spiegelhalter = sample.test(view.possible_scores("brier"))
    effect, coupling = _dependence(offers)
    decomposable = [name for name in view.score_names if name in ("brier", "rps")]
    decomposable += ["log_loss", "misclassification"] * (markets.fields.width == 2)
    murphy_diagram, roc = threshold_curves(offers.p, offers.won, offers.rows.mass)
    return Calibration(
        bias={label: _bias(view, indicator(view, label)) for label in tested_labels(view)},
        slope=slope,
        intercepts=intercepts,
        spiegelhalter_z=spiegelhalter.statistic,
        spiegelhalter_pvalue=spiegelhalter.pvalue,
        murphy=murphy_fields(*data, edges, labelled=labelled, mass=mass),
        band_reliability=_band_reliability(offers.banded(edges), coupling, n_resamples, rng),
        corp=decompose_fields(*data, decomposable, labelled=labelled, mass=mass),
        curve=reliability_curve(
            offers.p,
            offers.won,
            offers.rows,
            design_effect=effect,
            coupling=coupling,
            n_resamples=n_resamples,
            rng=rng,
        ),
        design_effect=effect,
        murphy_diagram=murphy_diagram,
        roc=roc,
    )


def _bias(view: View, marks: Floats) -> Estimate:
    sample = view.sample
    return sample.moments(marks * (sample.clusters.size / sample.counted(marks).sum())).excess().estimate


def _logistic(view: View) -> tuple[Estimate, dict[str, Estimate]]:
    labels, tested = (view.markets.labels or ())[:-1], view.tested or view
    features = np.stack([tested.sample.log_p, *(indicator(tested, label) for label in labels)])
    if (fit := fit_logit(tested.sample, features)) is None:
        return UNDEFINED, dict.fromkeys(labels, UNDEFINED)
    return fit.coefficients[0].scaled(1, 1), dict(zip(labels, fit.coefficients[1:], strict=True))


def _dependence(offers: ShownOutcomes) -> tuple[float, float]:
    """The mean design effect within a tenth of the price range, and the coupling between those tenths."""
    if offers.view.sample.clusters.codes is None and offers.view.markets.labels:
        return 1.0, 1.0
    claims, residuals = offers.banded(_DECILES), offers.won - offers.p
    return float(np.average(claims.design_effects(residuals), weights=claims.mass)), claims.coupling(
        residuals
    )


def _band_reliability(
    claims: BandedClaims, coupling: float, n_resamples: int, rng: np.random.Generator
) -> NullRange:
    filled, wins = claims.count > 0, claims.wins
    shares, prices = claims.mass[filled] / claims.mass.sum(), claims.prices[filled] / claims.mass[filled]
    trials, scale = np.maximum(wins.trials[filled].round(), 1), wins.scale[filled]
    draws = rng.binomial(trials.astype(np.intp), np.minimum(prices / scale, 1), (n_resamples, len(trials)))
    null = sorted_null((draws / trials * scale - prices) ** 2 @ shares, coupling)
    observed = (claims.winners[filled] / claims.mass[filled] - prices) ** 2 @ shares
    return NullRange(float(observed), float(null[n_resamples // 2]), float(null[n_resamples * 19 // 20]))
