"""Forecasting tournaments in which people choose their questions, and whose true skill is known."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from oddsaudit.markets import SimulatedColumns
from oddsaudit.stats.arrays import Floats, Seed

_NODES, _MASSES = np.polynomial.hermite_e.hermegauss(12)
_SAMPLED = 400  # questions over which the expected scores are taken


@dataclass(frozen=True, eq=False)
class Contestants:
    table: SimulatedColumns
    """A row for each forecast: `forecaster`, `question`, `topic`, `forecast` and `outcome`."""
    expected: dict[str, float]
    """Each forecaster's expected Brier score on all the questions."""


def tournament(
    forecasters: int = 200,
    questions: int = 300,
    *,
    answers: float = 60,
    spread: float = 0.8,
    taste: float = 1.5,
    skill: Literal["noise", "insight", "equal"] = "noise",
    related: int = 1,
    rng: Seed = 0,
) -> Contestants:
    """Each forecaster picks a log-normal number of questions, with median `answers` and log sd `spread`.

    `taste` is how strongly some prefer easy questions and others hard ones. With `skill` "noise" all see the true
    chance, through noise of their own size and with a confidence of their own. With "insight" each is calibrated,
    and sees a private signal of the result. With "equal" all have the same noise. A topic is `related` questions
    that share their chance, their result and each forecaster's error.

    >>> len(tournament(5, 20, answers=10, spread=0).table["forecast"])
    50
    """
    rng = np.random.default_rng(rng)
    topic = np.arange(questions) // related
    logit = rng.normal(0, 2, topic[-1] + 1)[topic]
    happened = rng.random(topic[-1] + 1)[topic] < _logistic(logit)
    size = np.exp(rng.normal(-0.3, 0.5, forecasters)) if skill == "noise" else np.full(forecasters, 0.7)
    if skill == "insight":
        size = rng.uniform(0, 1.5, forecasters)
    confidence = np.exp(rng.normal(0, 0.25 * (skill == "noise"), forecasters))
    knows = size**2 * (skill == "insight")

    counts = np.clip(np.rint(answers * np.exp(rng.normal(0, spread, forecasters))), 1, questions)
    ease, liking = (abs(logit) - abs(logit).mean()) / 1.2, rng.normal(0, taste, forecasters)
    picks, errors = [], []
    for count, likes in zip(counts.astype(int), liking, strict=True):
        picks.append(np.sort(np.argpartition(-likes * ease - rng.gumbel(size=questions), count - 1)[:count]))
        errors.append(rng.standard_normal(topic[-1] + 1)[topic[picks[-1]]])
    who, asked = np.repeat(np.arange(forecasters), counts.astype(int)), np.concatenate(picks)
    seen = logit[asked] + knows[who] * (happened[asked] - 0.5) + size[who] * np.concatenate(errors)
    names = np.array(
        [f"F{number + 1:0{len(str(forecasters))}}" for number in range(forecasters)], dtype=object
    )
    table = SimulatedColumns(
        forecaster=names[who],
        question=asked + 1,
        topic=topic[asked] + 1,
        forecast=np.clip(_logistic(confidence[who] * seen), 0.001, 0.999).round(3),
        outcome=happened[asked].astype(np.intp),
    )
    typical = np.sort(logit)[np.linspace(0, questions - 1, min(questions, _SAMPLED)).astype(int)]
    expected = map(_expected, [typical] * forecasters, size, confidence, knows, strict=True)
    return Contestants(table, dict(zip(names, expected, strict=True)))


def _expected(logit: Floats, size: float, confidence: float, knows: float) -> float:
    seen, chance = logit[:, None] + size * _NODES, _logistic(logit)[:, None]
    if_yes, if_no = (_logistic(confidence * (seen + sign * knows / 2)) for sign in (1, -1))
    scores = chance * (1 - if_yes) ** 2 + (1 - chance) * if_no**2
    return float(scores.mean(axis=0) @ _MASSES / _MASSES.sum())


def _logistic(x: Floats) -> Floats:
    chance: Floats = 1 / (1 + np.exp(-x))
    return chance
