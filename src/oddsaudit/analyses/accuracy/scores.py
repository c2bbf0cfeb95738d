"""How accurate are the prices, and was that luck?"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from oddsaudit.analyses.samples.source_view import View
from oddsaudit.markets import Markets
from oddsaudit.records import Estimate, Record, Rows
from oddsaudit.stats.arrays import Floats
from oddsaudit.stats.inference import Moments
from oddsaudit.stats.scoring.benchmarks import benchmark_scores, guess_sd
from oddsaudit.stats.scoring.kernels import mean_event_score
from oddsaudit.stats.uncertainty.replay import replay
from oddsaudit.stats.uncertainty.tails import two_sided

_REPLAY_UP_TO = 5_000  # events; the mean of more is drawn from its exact moments, if it is near normal
_BARS = 40


@dataclass(frozen=True)
class Score(Record):
    """A mean score, its 95% interval, and its mean and spread if the source's own probabilities were true."""

    value: float
    low: float
    high: float
    expected: float
    null_sd: float

    @classmethod
    def of(cls, view: View, name: str) -> Score:
        moments, whole = view.moments(name), view.whole.sample
        mean = moments.mean().estimate
        if view.condensed_from and math.isfinite(mean.value):
            exact = mean_event_score(whole.p, whole.fields, whole.winner, name, whole.clusters.mass)
            mean = replace(mean.scaled(1, exact - mean.value), value=exact)
        return cls.within(mean, view.worst(name), moments.clusters.mean(moments.expected), moments.null_sd)

    @classmethod
    def within(cls, mean: Estimate, worst: float, expected: float, null_sd: float) -> Score:
        """With the interval cut to the score's range, from 0 to `worst`."""
        return cls(mean.value, max(mean.low, 0.0), min(mean.high, worst), expected, null_sd)


@dataclass(frozen=True)
class Benchmark(Record):
    """The score of a forecaster who knows nothing, and the share of it that the source saves."""

    score: str
    benchmark: str
    value: float
    skill: float
    skill_low: float
    skill_high: float
    sd: float | None = None
    """For random guesses: the standard deviation of their mean score on these results."""
    distance: float | None = None
    """How many of those the real score lies below their mean."""


@dataclass(frozen=True, eq=False)
class Luck(Record):
    """The mean score over histories replayed from the prices, as a histogram."""

    observed: float
    percentile: float
    """The share of histories with a lower, so better, score than the real one."""
    method: str
    centres: Floats
    shares: Floats


def benchmarks(view: View, scores: dict[str, Score]) -> Rows[Benchmark]:
    return Rows(row for name, score in scores.items() for row in _benchmarks(view.markets, name, score))


def _benchmarks(markets: Markets, name: str, score: Score) -> Iterator[Benchmark]:
    results, rows = (markets.fields, markets.winner, name), markets.clusters
    for kind, value in benchmark_scores(*results, labelled=markets.kind != "runners", mass=rows.mass).items():
        if not value > 0:
            continue
        row = Benchmark(
            name, kind, value, 1 - score.value / value, 1 - score.high / value, 1 - score.low / value
        )
        if kind == "random_guess" and name != "spherical":
            sd = guess_sd(
                *results, size=rows.size, squared_mass=None if rows.mass is None else rows.weigh(rows.mass)
            )
            row = replace(row, sd=sd, distance=(value - score.value) / sd)
        yield row


def luck(
    view: View, scores: dict[str, Score], *, n_resamples: int, rng: np.random.Generator
) -> dict[str, Luck]:
    if view.sample.clusters.size > _REPLAY_UP_TO and all(_near_normal(view.moments(name)) for name in scores):
        return {name: _normal_luck(score) for name, score in scores.items()}
    view = view.whole
    if view.markets.cluster is None:
        histories = _replay(view, list(scores), n_resamples, rng)
    else:
        histories = np.array([_clustered_replay(view, name, n_resamples, rng) for name in scores])
    return {
        name: _replayed_luck(score, means)
        for (name, score), means in zip(scores.items(), histories, strict=True)
    }


def _replay(view: View, names: list[str], n_resamples: int, rng: np.random.Generator) -> Floats:
    values = np.stack([view.sample.weighed(view.possible_scores(name)) for name in names])
    return replay(values, view.source.p, view.markets.fields, n_resamples=n_resamples, rng=rng)


def _clustered_replay(view: View, name: str, n_resamples: int, rng: np.random.Generator) -> Floats:
    """Replay one event in `design_effect`, which has the clustered mean's skew, and match its mean and spread."""
    moments = view.moments(name)
    ranks = np.arange(len(view.markets) - 1, -1, -moments.design_effect).astype(np.intp)
    events = np.sort(np.argsort(moments.variance, kind="stable")[ranks])
    part = moments.take(events)
    spread = math.sqrt(part.total_variance) / len(events)
    gaps = _replay(view.take(events), [name], n_resamples, rng)[0] - part.clusters.mean(part.expected)
    means: Floats = moments.clusters.mean(moments.expected) + gaps * (
        moments.null_sd / spread if spread else 0.0
    )
    return np.maximum(means, 0.0)


def _near_normal(moments: Moments) -> bool:
    return moments.jumps is not None and 0 < moments.jumps[1] < 0.1 * math.sqrt(moments.total_variance)


def _replayed_luck(score: Score, means: Floats) -> Luck:
    tied = np.isclose(means, score.value, rtol=1e-7, atol=0)
    below = np.count_nonzero((means < score.value) & ~tied) + np.count_nonzero(tied) / 2
    margin = 1e-6 * score.expected + 1e-12  # so that histories that are all alike still fill a bar
    # The lowest and the highest history are centres, so that a few possible scores are each drawn where they lie.
    centres = np.linspace(means.min() - margin, means.max() + margin, _BARS)
    counts = np.bincount(
        np.rint((means - centres[0]) / (centres[1] - centres[0])).astype(np.intp), minlength=_BARS
    )
    percentile = (below + 0.5) / (len(means) + 1)
    return Luck(score.value, float(percentile), "replay", centres, counts / len(means))


def _normal_luck(score: Score) -> Luck:
    z = np.linspace(-4, 4, _BARS)
    density, excess = np.exp(-z * z / 2), (score.value - score.expected) / score.null_sd
    percentile = two_sided(excess) / 2 if excess < 0 else 1 - two_sided(excess) / 2
    centres = score.expected + z * score.null_sd
    return Luck(score.value, percentile, "exact moments", centres, density / density.sum())
