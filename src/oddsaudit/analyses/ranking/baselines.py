"""Who is clearly better than the crowd, the market or a named baseline, on the questions that both answered."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from oddsaudit.analyses.ranking.contest import Contest, as_rows
from oddsaudit.errors import InputError
from oddsaudit.inputs.names import did_you_mean, fold, shown, tidy
from oddsaudit.records import Record
from oddsaudit.stats.arrays import Floats
from oddsaudit.stats.scoring.kernels import observed_scores
from oddsaudit.stats.uncertainty.multiplicity import holm
from oddsaudit.stats.uncertainty.paired import gaps

Kind = Literal["crowd", "market", "baseline"]

LEVEL = 0.05
_CROWD = 3  # forecasters: the median of fewer is no crowd
_MOST_MARKETS = 3


@dataclass(frozen=True)
class Baseline(Record):
    name: str
    kind: Kind
    n: int
    score: float
    compared: int
    """Forecasters who share a question with it."""
    ahead: int
    """Those whose score on those questions is lower, by luck or skill."""
    better: tuple[str, ...]
    """Those who are clearly better, the clearest first. The chance that any is here by luck is under 5%."""


@dataclass(frozen=True, eq=False)
class _Yardstick:
    """A forecast and its score for each event; NaN where it has none."""

    name: str
    kind: Kind
    p: Floats
    scores: Floats
    who: int = -1


def baselines(contest: Contest, named: Sequence[str]) -> list[tuple[Baseline, Floats]]:
    """Each baseline, with every forecaster's mean score less the baseline's."""
    return [_judge(contest, each) for each in _yardsticks(contest, named) if not np.isnan(each.scores).all()]


def _yardsticks(contest: Contest, named: Sequence[str]) -> Iterator[_Yardstick]:
    markets, answers = contest.markets, contest.answers
    known = (*answers.names, *answers.benchmarks, answers.crowd_name)
    spelt = {fold(tidy(name)): name for name in known}
    for name in named:
        if fold(tidy(name)) not in spelt:
            raise InputError(
                f"--baseline {shown(name)} is not among the forecasters.{did_you_mean(name, known[:2000])}",
                option="baseline",
            )
    chosen = [name if name in known else spelt[fold(tidy(name))] for name in named]
    prices = [source.name for source in markets.sources if source.role == "market" and not source.is_forecast]
    if answers.pooled or len(prices) == len(markets.sources) or len(prices) > _MOST_MARKETS:
        prices = [name for name in prices if name in answers.benchmarks]
    prices += [name for name in answers.names if fold(name) == "market"]
    crowd = [answers.crowd_name] * (len(answers.names) >= _CROWD)
    for name in dict.fromkeys([*chosen, *prices, *crowd, *answers.benchmarks]):
        p = np.full((len(markets), answers.p.shape[1]), np.nan)
        kind: Kind = "market" if name in prices else "baseline"
        if name in answers.names:
            who = answers.names.index(name)
            own, scores = answers.who == who, np.full(len(markets), np.nan)
            p[answers.event[own]], scores[answers.event[own]] = answers.p[own], contest.fair_scores[own]
            yield _Yardstick(name, kind, p, scores, who)
            continue
        if name in answers.benchmarks:
            p = as_rows(markets, markets.source(name))
        else:
            company = answers.questions.sizes > 1
            p[contest.events[company]], kind = contest.median[company], "crowd"
        yield _Yardstick(name, kind, p, observed_scores(p, markets.winner, "brier"))


def _judge(contest: Contest, yardstick: _Yardstick) -> tuple[Baseline, Floats]:
    answers, design = contest.answers, contest.design
    theirs = yardstick.scores[answers.event]
    shared = ~np.isnan(theirs) & (answers.who != yardstick.who)
    gap = np.where(shared, gaps(contest.fair_scores, theirs), 0.0)
    n, total, squares = design.total(shared), design.total(gap), design.total(gap * gap)
    # The full test is never kinder than a plain one, so it is spared where that fails.
    hopeful = (total < 0) & (total**2 > 3 * (squares - total**2 / np.maximum(n, 1)))
    rows = np.flatnonzero(shared & hopeful[answers.who])
    rows = rows[np.argsort(answers.who[rows], kind="stable")]
    pvalues = np.where(n > 0, 1.0, np.nan)
    for who, own in zip(
        np.flatnonzero(hopeful), np.split(rows, np.cumsum(n[hopeful], dtype=np.intp)), strict=False
    ):
        events = answers.event[own]
        pvalue = contest.compare(events, answers.p[own], yardstick.p[events], gap[own]).pvalue
        pvalues[who] = 1.0 if math.isnan(pvalue) else pvalue
    better = np.flatnonzero(np.array(holm(pvalues.tolist())) < LEVEL)
    scored = yardstick.scores[~np.isnan(yardstick.scores)]
    baseline = Baseline(
        name=yardstick.name,
        kind=yardstick.kind,
        n=len(scored),
        score=float(scored.mean()),
        compared=int(np.count_nonzero(n)),
        ahead=int(np.count_nonzero(total < 0)),
        better=tuple(answers.names[who] for who in better[np.argsort(pvalues[better], kind="stable")]),
    )
    return baseline, np.where(n > 0, total / np.maximum(n, 1), np.nan)
