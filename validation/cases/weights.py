"""Verdicts and intervals where a few rows carry most of the weight."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from oddsaudit import simulate
from oddsaudit.analyses.accuracy.bands import BandTable
from oddsaudit.analyses.accuracy.scores import Score
from oddsaudit.analyses.samples.shown_outcomes import ShownOutcomes
from validation.harness import COVERAGE, FALSE_ALARMS, POWER, Case, evidence, inefficient

TABLE = "Weights"
VERDICT, BRIER, BAND = "Called inefficient", "Brier score covered", "A band's gap covered"
EVENTS = 2000
EDGES = np.array([0, 0.2, 1])

type Weights = Callable[[np.ndarray, np.ndarray, np.random.Generator], np.ndarray]


def heavy_few(p, yes, rng):
    weights = np.ones(len(p))
    weights[:5] = len(p)
    return weights


WEIGHTS: dict[str, Weights] = {
    "Log-normal volume, sigma 1": lambda p, yes, rng: rng.lognormal(0, 1, len(p)),
    "Log-normal volume, sigma 3": lambda p, yes, rng: rng.lognormal(0, 3, len(p)),
    "Five rows hold 83% of the weight": heavy_few,
    "Volume that is 1 / price": lambda p, yes, rng: 1 / p,
}


def drawn_by_upsets(p, yes, rng):
    return rng.lognormal(0, 1, len(p)) * (1 + 4 * abs(yes - p))


def trial(weights: Weights, slope: float, rng: np.random.Generator) -> dict[str, bool]:
    p = rng.beta(0.7, 1.2, EVENTS).clip(0.015, 0.985)
    markets = simulate.contracts(p, slope=slope, rng=rng)
    importance = weights(p, markets.winner == 0, rng)
    found = evidence(replace(markets, importance=importance))
    if slope != 1 or weights is drawn_by_upsets:
        return {VERDICT: inefficient(found)}
    (view,) = found.views
    score, gap = Score.of(view, "brier"), BandTable(ShownOutcomes.of(view), EDGES).rows()[0].gap
    truth = np.average(p * (1 - p), weights=importance)
    return {
        VERDICT: inefficient(found),
        BRIER: score.low <= truth <= score.high,
        BAND: gap.low <= 0 <= gap.high,
    }


CASES = [
    *(
        Case(
            TABLE,
            name,
            partial(trial, weights, 1),
            {VERDICT: FALSE_ALARMS, BRIER: COVERAGE, BAND: COVERAGE},
            1000,
        )
        for name, weights in WEIGHTS.items()
    ),
    Case(
        TABLE,
        "Volume that an upset multiplies",
        partial(trial, drawn_by_upsets, 1),
        {VERDICT: FALSE_ALARMS},
        1000,
    ),
    Case(
        TABLE,
        "Log-normal volume, sigma 1, and a true slope of 1.5",
        partial(trial, WEIGHTS["Log-normal volume, sigma 1"], 1.5),
        {VERDICT: POWER},
        500,
    ),
]
