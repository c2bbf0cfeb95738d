"""How often each kind of 95% interval holds the truth, and each null range holds a fair market's figure."""

import math
from functools import cache

import numpy as np

from oddsaudit import audit, simulate
from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.analyses.samples.shown_outcomes import ShownOutcomes
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.markets import Markets
from oddsaudit.simulate.truth import steepened
from validation.harness import COVERAGE, TIGHT_COVERAGE, Case
from validation.markets import MARKETS

LARGE = ("Polymarket-shaped mix, 3,236 markets", "700 ladders", "400 one-winner events of 4 to 20")
_SCORES = {"Brier": "brier", "Log loss": "log_loss"}


def sampled(name: str, rng: np.random.Generator, slope: float) -> Markets:
    """A score's interval allows for the draw of the prices too, so their band counts must not be fixed."""
    if not name.startswith("Polymarket"):
        return MARKETS[name](rng, slope)
    mix = simulate.polymarket_prices(rng=rng)
    return simulate.contracts(rng.choice(mix, len(mix)), slope=slope, rng=rng)


def _view(markets: Markets, slope: float) -> tuple[View, np.ndarray]:
    view = View.of(markets, markets.sources[0])
    return view, steepened(view.source.p, markets.fields, slope)


@cache
def true_score(name: str, slope: float, score: str) -> float:
    """The expected score over all markets of this kind, from the true chances of many."""
    rng, total, events = np.random.default_rng(0), 0.0, 0
    while events < 1_000_000:
        view, chances = _view(MARKETS[name](rng, slope), slope)
        total, events = total + chances @ view.possible_scores(score), events + len(view.markets)
    return total / events


def _estimates(
    name: str, slope: float, markets: Markets, result: SourceResult, rng: np.random.Generator
) -> dict:
    view, chances = _view(markets, slope)
    offers, fit = ShownOutcomes.of(view), result.calibration
    p, true = offers.p, chances[offers.shown]
    filled = [band for band in result.bands if band.n]
    band, lowest = filled[rng.integers(len(filled))], filled[0]
    inside, cheapest = ((p >= one.from_) & (p < one.to) for one in (band, lowest))
    pairs = {
        title: (result.scores[score], true_score(name, slope, score)) for title, score in _SCORES.items()
    }
    pairs |= {
        "Logit slope": (fit.slope, slope),
        "Linear slope": (result.longshots.slope, np.polyfit(p, true - p, 1)[0]),
        "Band gap": (band.gap, (true - p)[inside].mean()),
        "Band return": (band.return_, (true / p)[inside].mean() - 1),
        "No return": (band.return_no, ((1 - true) / (1 - p))[inside].mean() - 1),
        "Lowest band's return": (lowest.return_, (true / p)[cheapest].mean() - 1),
    }
    if markets.labels:
        pairs |= {"Bias": (fit.bias["Yes"], (true - p).mean()), "Intercept": (fit.intercepts["Yes"], 0.0)}
    if slope == 1:
        pairs |= {
            "Prelec alpha": (result.longshots.prelec_alpha, 1.0),
            "Prelec beta": (result.longshots.prelec_beta, 1.0),
        }
    return pairs


def intervals(name: str, slope: float) -> Case:
    def trial(rng: np.random.Generator) -> dict[str, bool]:
        markets = sampled(name, rng, slope)
        pairs = _estimates(
            name, slope, markets, audit(markets, n_resamples=100, rng=rng).sources["price"], rng
        )
        return {
            title: found.low <= truth <= found.high
            for title, (found, truth) in pairs.items()
            if not math.isnan(found.low)
        }

    kinds = [
        *_SCORES,
        "Logit slope",
        "Linear slope",
        "Band gap",
        "Band return",
        "No return",
        "Lowest band's return",
    ]
    kinds += ["Bias", "Intercept"] * ("one-winner" not in name)
    has_curve = name in LARGE or name.startswith("Both sides")  # smaller samples seldom get one
    kinds += ["Prelec alpha", "Prelec beta"] * (slope == 1 and has_curve)
    targets = dict.fromkeys(kinds, TIGHT_COVERAGE if name in LARGE else COVERAGE)
    if name.startswith("Polymarket"):
        # However many markets there are, this band's return rests on the one or two winners that paid 200 or more.
        targets["Lowest band's return"] = COVERAGE
    return Case(
        "Coverage of 95% intervals", name + (f", true slope {slope}" if slope != 1 else ""), trial, targets
    )


def null_ranges(name: str) -> Case:
    def trial(rng: np.random.Generator) -> dict[str, bool]:
        result = audit(MARKETS[name](rng, 1.0), n_resamples=200, rng=rng).sources["price"]
        fit, curve = result.calibration, result.calibration.curve
        at = rng.choice(len(curve.price), p=curve.count / curve.count.sum())
        return {
            "Replayed score": 0.025 <= result.luck["brier"].percentile <= 0.975,
            "Spiegelhalter": fit.spiegelhalter_pvalue > 0.05,
            "Reliability": fit.band_reliability.value <= fit.band_reliability.null_high + 1e-12,
            "Miscalibration": curve.pvalue > 0.05,
            "Consistency band": curve.low[at] - 1e-12 <= curve.fitted[at] <= curve.high[at] + 1e-12,
        }

    kinds = ["Replayed score", "Spiegelhalter", "Reliability", "Miscalibration", "Consistency band"]
    targets = dict.fromkeys(kinds, TIGHT_COVERAGE if name in LARGE else COVERAGE)
    return Case("Fair markets inside their 95% null ranges", name, trial, targets)


ORDER = 30
CASES = [
    *(intervals(name, 1.0) for name in MARKETS),
    *(intervals(name, slope) for name in LARGE for slope in (0.8, 1.25)),
    *map(null_ranges, MARKETS),
]
