"""The leaderboard: everyone who is linked by shared questions is ranked together."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from oddsaudit import progress
from oddsaudit.analyses.ranking.baselines import Baseline, baselines
from oddsaudit.analyses.ranking.contest import Contest
from oddsaudit.analyses.ranking.crowd import Pool, crowd
from oddsaudit.markets import Markets
from oddsaudit.provenance import Provenance
from oddsaudit.records import UNDEFINED, Estimate, Record, Rows
from oddsaudit.stats.arrays import Ints
from oddsaudit.stats.ranking import pooling
from oddsaudit.stats.ranking.design import Design
from oddsaudit.stats.ranking.standings import Shocks, standings


@dataclass(frozen=True)
class Entry(Record):
    name: str
    n: int
    """Questions answered."""
    score: float
    """The mean Brier score on those."""
    adjusted: Estimate
    """The score on all the questions of the group: as made on those answered, and as expected on the rest."""
    rank: Estimate
    """Within the group. Both are undefined for one who shares no question with anyone."""
    group: int
    """From 1, the largest. Groups share no questions, so their scores and ranks cannot be compared."""
    versus: dict[str, float]
    """The score less each baseline's, on the questions that both answered."""
    beats: tuple[str, ...]
    """The baselines that this forecaster is clearly better than."""


@dataclass(frozen=True)
class Group(Record):
    group: int
    forecasters: int
    questions: int


@dataclass(frozen=True)
class Tournament(Record):
    leaderboard: Rows[Entry]
    """By group, and best first."""
    baselines: Rows[Baseline]
    crowd: Rows[Pool]
    groups: Rows[Group]
    forecasters: int
    questions: int
    clusters: int
    forecasts: int
    """Counting each update."""
    input: Provenance
    settings: dict[str, Any]


def tournament(
    markets: Markets, named: Sequence[str], settings: dict[str, Any], rng: np.random.Generator
) -> Tournament:
    progress.step("Scoring the forecasts")
    contest = Contest.of(markets)
    names, design, judged = contest.answers.names, contest.design, baselines(contest, named)
    better = {baseline.name: set(baseline.better) for baseline, _ in judged}
    scores = design.total(contest.scores) / design.answered
    progress.step("Ranking")
    entries: list[Entry] = []
    groups: list[Group] = []
    for number, (members, questions) in enumerate(_groups(design), 1):
        groups.append(Group(number, len(members), len(questions)))
        placed = [
            Entry(
                name=names[who],
                n=int(design.answered[who]),
                score=float(scores[who]),
                adjusted=adjusted,
                rank=rank,
                group=number,
                versus={each.name: float(gap[who]) for each, gap in judged if not math.isnan(gap[who])},
                beats=tuple(name for name in better if names[who] in better[name]),
            )
            for who, (adjusted, rank) in zip(members, _placed(contest, members, questions, rng), strict=True)
        ]
        entries += sorted(placed, key=lambda entry: (entry.rank.value, -entry.n, entry.name))
    events = contest.events
    return Tournament(
        leaderboard=Rows(entries),
        baselines=Rows(baseline for baseline, _ in judged),
        crowd=crowd(contest, rng),
        groups=Rows(groups),
        forecasters=len(names),
        questions=len(events),
        clusters=len(events if markets.cluster is None else np.unique(markets.cluster[events])),
        forecasts=contest.forecasts,
        input=markets.provenance,
        settings=settings,
    )


def _groups(design: Design) -> list[tuple[Ints, Ints]]:
    """The forecasters and the questions of each linked group, the largest first."""
    first = design.linked()

    def split(labels: Ints) -> list[Ints]:
        order = np.argsort(labels, kind="stable")
        return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)

    groups = zip(split(first), split(first[design.who[design.questions.starts]]), strict=True)
    return sorted(groups, key=lambda group: (-len(group[0]), -len(group[1])))


def _placed(
    contest: Contest, members: Ints, questions: Ints, rng: np.random.Generator
) -> Iterator[tuple[Estimate, Estimate]]:
    """The adjusted score and the rank of each member of one group."""
    if len(members) == 1:
        yield UNDEFINED, UNDEFINED
        return
    design, scores, p = contest.design, contest.fair_scores, contest.answers.p
    questions = questions[design.questions.sizes[questions] > 1]  # a lone answer shows nothing of skill
    if len(questions) < len(design.questions):
        fields, rows = design.questions.take(questions)
        design, scores, p = Design(np.searchsorted(members, design.who[rows]), fields), scores[rows], p[rows]
    events, cluster = contest.events[questions], contest.markets.cluster
    clusters = np.unique(events if cluster is None else cluster[events], return_inverse=True)[1]
    gaps = p - np.repeat(pooling.mean(p, design.questions), design.questions.sizes, axis=0)
    leans = contest.leans(design.questions.spread(events), gaps)
    shocks = None if leans is None else Shocks(leans, contest.markets.shared_luck.slots[events])
    found = standings(design, scores, np.einsum("ij,ij->i", gaps, gaps), clusters, rng, shocks)
    for adjusted, rank in zip(found.adjusted.T.tolist(), found.rank.T.tolist(), strict=True):
        yield Estimate(*adjusted), Estimate(*rank)
