"""Scores that allow for the questions chosen and for short records, and how far luck could move each rank."""

import math
from dataclasses import dataclass, replace

import numpy as np

from oddsaudit.stats.arrays import Floats, Ints
from oddsaudit.stats.ranking.design import Design
from oddsaudit.stats.ranking.shrinkage import Shrunk, shrink
from oddsaudit.stats.uncertainty.tails import Z95, t95

FIELD = 10  # forecasters, from which they show what distance from the crowd is worth
_PROBATION = 15  # answers, at which half of the expected effect is credited
_DRAWS, _FEWER_DRAWS, _LARGE = 600, 200, 20_000  # a larger field than this gets fewer, to bound the memory
_BUCKETS = 256  # more clusters than this share their random numbers, with random signs
_PROBES = 6
_TINY = 1e-12


@dataclass(frozen=True, eq=False)
class Standings:
    """Each is (3, forecasters): the value, and the ends of the 95% interval of what skill alone would give."""

    adjusted: Floats
    rank: Ints


@dataclass(frozen=True, eq=False)
class Shocks:
    """Luck that each day's questions shared. It may as well have gone the other way."""

    leans: Floats
    """What it added to each answer's score."""
    days: Ints
    """A code for each question."""


def standings(
    design: Design,
    scores: Floats,
    distances: Floats,
    clusters: Ints,
    rng: np.random.Generator,
    shocks: Shocks | None = None,
) -> Standings:
    """For two or more linked forecasters, on questions that each have two or more answers.

    `distances` are each answer's squared distance from the mean answer, and `clusters` number the independent
    sets of questions from 0. The adjusted score is over all the questions: a forecaster's own effect on those
    answered, and the expected one on those skipped. So where all answer everything, it is the raw score.
    """
    effects = design.effects(scores)
    effects -= effects.mean()
    net = scores - effects.take(design.who)
    difficulty = design.mean(net)
    residuals = net - design.questions.spread(difficulty)
    sizes, overall = design.questions.sizes, max(float(distances.mean()), _TINY)
    usual = (design.questions.sum(distances) + 3 * overall) / (sizes + 3)
    boldness, doubt, risks = _boldness(design, distances, design.questions.spread(usual))
    # Skill shows less on questions where all agree.
    room = design.total(design.questions.spread(usual)) / design.answered / usual.mean()
    freedom = max(float(design.information.sum()) - len(effects) + 1, 0.0)
    # With one answer's worth of a coin's variance, so that a handful of answers never looks exact.
    typical = (float(residuals @ residuals) + 1 / 64 / (1 + freedom)) / (freedom + 1)
    risks *= typical / risks.mean()
    comparable = design.total(risks * design.questions.spread(1 - 1 / design.questions.sizes))
    noise = comparable / _weights(design) ** 2 * _design_effects(design, residuals, clusters)
    noise /= room**2
    skill = shrink(effects / room, noise, boldness, doubt)
    expected = skill.mean - skill.mean.mean()
    share = design.answered / len(difficulty)
    # Two safeguards, at a small cost in accuracy: straying from the crowd never puts anyone behind both their own
    # results and the field, and a few answers, however bold or well copied, do not reach the top.
    shown = np.maximum(effects, effects / room).clip(min=0)
    credited = np.minimum(expected, shown)
    credited *= design.answered / (design.answered + _PROBATION)
    value = share * effects + (1 - share) * credited

    if len(effects) < FIELD:  # too few to show how skill is spread, so the intervals do not lean on that
        own = design.total(residuals * residuals) / (design.answered * room) ** 2
        expected, noise = effects / room, np.maximum(noise, own)
        skill = replace(skill, variance=noise, kept=np.ones(len(noise)))
    luck = _luck(design, residuals, risks, noise, clusters, rng)
    if shocks:
        by_day = _bucketed(design, shocks.leans, shocks.days, rng) / (_weights(design) * room)[:, None]
        luck += by_day @ rng.standard_normal((by_day.shape[1], luck.shape[1]))
    errors = _errors(design, luck, noise, skill, rng)
    errors *= t95(max(int(clusters.max()), 1)) / Z95
    arm = Z95 * errors.std(axis=1)
    least, most = np.minimum(expected - arm, value), np.maximum(expected + arm, value)
    adjusted = np.array([value, least, most])
    place = np.searchsorted(np.sort(value), value - 1e-9) + 1  # equal scores share a rank
    ranks = np.argsort(np.argsort(expected + errors.T, axis=1), axis=1) + 1
    best, worst = np.quantile(ranks, [0.025, 0.975], axis=0, method="nearest")
    return Standings(
        np.maximum(adjusted + difficulty.mean(), 0),
        np.array([place, np.minimum(best, place), np.maximum(worst, place)]),
    )


def _weights(design: Design) -> Floats:
    """What turns a forecaster's total lead over the others into a lead over the whole field."""
    return design.information / (1 - 1 / len(design.answered))


def _boldness(design: Design, distances: Floats, usual: Floats) -> tuple[Floats, Floats, Floats]:
    """How far each strays from the crowd, as a multiple of the usual, and the variance of that figure.

    Also each answer's exposure to luck, in proportion. None of these looks at a result.
    """
    if len(design.answered) < FIELD:
        return np.ones(len(design.answered)), np.zeros(len(design.answered)), usual
    room = design.total(usual)
    seen = design.total(distances) / room
    expected = seen.take(design.who) * usual
    scatter = float(np.square(distances - expected).sum() / max(float(expected @ expected), _TINY**2))
    answers = room**2 / design.total(usual * usual)
    scatter = max(scatter, 1.0) / max(1 - float((room / answers).sum() / room.sum()), 0.5)
    # The gamma model: the field's spread is worth this many answers at the usual distance.
    between = (answers @ np.square(seen - 1) - scatter * len(seen)) / (answers + scatter).sum()
    worth = scatter / max(float(between), 0.02)
    boldness = (answers * seen + worth) / (answers + worth)
    doubt = boldness * np.maximum(boldness, 1) * scatter / (answers + worth)
    return boldness, doubt, (boldness.take(design.who) * usual + distances) / 2


def _design_effects(design: Design, residuals: Floats, clusters: Ints) -> Floats | float:
    """How much each one's variance grows because the questions of a cluster hang together."""
    count = int(clusters.max()) + 1
    if count == len(clusters):
        return 1.0
    keys = design.who.astype(np.int64) * count + design.questions.spread(clusters)
    pairs, pair, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    owner, sizes = (pairs // count).astype(np.intp), sizes.astype(np.float64)
    others = np.bincount(owner, sizes * (sizes - 1)) / design.answered
    alone, totals = design.total(residuals * residuals), np.bincount(pair, residuals)
    # Residuals sum to 0 for each forecaster, which hides the share of one cluster.
    seen = np.maximum(1 - (others + 1) / design.answered, 0)
    excess, most = float(totals @ totals - alone @ seen), float(alone @ (others * seen))
    correlation = min(max(excess / most, 0.0), 1.0) if most > _TINY else 1.0
    effects: Floats = 1 + correlation * others
    return effects


def _luck(
    design: Design, residuals: Floats, risks: Floats, noise: Floats, clusters: Ints, rng: np.random.Generator
) -> Floats:
    """(forecasters, draws): what the results may have added to each one's effect."""
    draws = _DRAWS if len(noise) <= _LARGE else _FEWER_DRAWS
    luck: Floats = _shared_luck(design, residuals, clusters, draws, rng)
    luck *= np.sqrt(noise * (1 - 1 / design.answered))[:, None]
    luck += _weak_links(design, risks, rng) @ rng.standard_normal((_PROBES, draws))
    return luck


def _errors(design: Design, luck: Floats, noise: Floats, skill: Shrunk, rng: np.random.Generator) -> Floats:
    """(forecasters, draws): how wrong the estimates of skill may be, all together."""
    (n, draws), kept, shared = luck.shape, skill.kept[:, None], 1 - 1 / design.answered
    alone = rng.standard_normal((n, draws))
    total = noise / np.maximum(1 - skill.kept, 1e-3)
    errors: Floats = skill.usual(
        luck + rng.standard_normal((n, draws)) * np.sqrt(total - noise * shared)[:, None]
    )
    errors *= 1 - kept
    errors += kept * luck
    errors += alone * np.sqrt(np.maximum(skill.variance - skill.kept**2 * noise * shared, 0))[:, None]
    errors -= errors.mean(axis=0)
    return errors


def _shared_luck(
    design: Design, residuals: Floats, clusters: Ints, draws: int, rng: np.random.Generator
) -> Floats:
    """Draws with a variance of 1, from a random weight for each cluster: those who agreed win together."""
    totals = _bucketed(design, residuals, clusters, rng)
    lengths = np.linalg.norm(totals, axis=1)
    luck: Floats = (totals / np.maximum(lengths, _TINY)[:, None]) @ rng.standard_normal(
        (totals.shape[1], draws)
    )
    flat = lengths < 1e-9
    luck[flat] = rng.standard_normal((np.count_nonzero(flat), draws))
    return luck


def _bucketed(design: Design, values: Floats, codes: Ints, rng: np.random.Generator) -> Floats:
    """(forecasters, buckets): each one's total on the questions of each code, with a random sign for the code."""
    n, count = len(design.answered), int(codes.max()) + 1
    buckets = min(count, _BUCKETS)
    cells = design.who * buckets + design.questions.spread(codes % buckets)
    signs = design.questions.spread(rng.choice([-1.0, 1.0], count)[codes])
    return np.bincount(cells, values * signs, n * buckets).astype(float, copy=False).reshape(n, buckets)


def _weak_links(design: Design, risks: Floats, rng: np.random.Generator) -> Floats:
    """The error that reaches a forecaster through others, as when few answers join two sets of questions."""
    spread, probes = np.sqrt(12 * risks), []
    for _ in range(_PROBES):
        noise = (rng.random(len(risks)) - 0.5) * spread
        through = design.effects(noise, 1e-4) - design.total(design.centred(noise)) / _weights(design)
        probes.append(through - through.mean())
    return np.column_stack(probes) / math.sqrt(_PROBES)
