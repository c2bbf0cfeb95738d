"""Which way of pooling the forecasts is best? What is fitted is judged on questions that it has not seen."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from oddsaudit.analyses.ranking.contest import Contest
from oddsaudit.records import Estimate, Record, Rows
from oddsaudit.stats.arrays import Floats
from oddsaudit.stats.fields import pick
from oddsaudit.stats.ranking import pooling
from oddsaudit.stats.scoring.kernels import observed_scores
from oddsaudit.stats.uncertainty.folds import folds
from oddsaudit.stats.uncertainty.multiplicity import holm
from oddsaudit.stats.uncertainty.paired import gaps

Method = Literal["median", "mean", "geometric", "extremised"]

_FOLDS = 10


@dataclass(frozen=True)
class Pool(Record):
    method: Method
    n: int
    score: float
    log_loss: float
    gap: Estimate
    """Its Brier score less the median's."""
    adjusted_pvalue: float
    """Of the gap, allowing for the methods tried."""
    beaten_by: int
    """Forecasters with a lower score on their own questions, by luck or skill."""
    power: float | None = None
    """What to raise the odds to on new questions."""


def crowd(contest: Contest, rng: np.random.Generator) -> Rows[Pool]:
    """On the questions with two or more answers; nothing if there are none."""
    answers, markets, questions = contest.answers, contest.markets, contest.answers.questions
    company = questions.sizes > 1
    if not company.any():
        return Rows()
    events = contest.events[company]
    winner, median = markets.winner[events], contest.median[company]
    geometric = pooling.geometric(answers.p, questions, markets.fields.sizes[contest.events])[company]
    fold = folds(len(events), pick(markets.cluster, events), _FOLDS, rng)
    extremised, power = pooling.extremised(geometric, winner, fold)
    pooled: dict[Method, Floats] = {
        "median": median,
        "mean": pooling.mean(answers.p, questions)[company],
        "geometric": geometric,
        "extremised": extremised,
    }
    scores = {method: observed_scores(p, winner, "brier") for method, p in pooled.items()}
    means = [contest.compare(events, pooled[m], median, gaps(scores[m], scores["median"])) for m in pooled]
    pvalues = [1.0, *holm([mean.pvalue for mean in means[1:]])]
    own = contest.design.total(contest.fair_scores * questions.spread(company))

    def beaten_by(method: Method) -> int:
        each = np.zeros(len(company))
        each[company] = scores[method]
        return int(np.count_nonzero(own < contest.design.total(questions.spread(each)) - 1e-9))

    return Rows(
        Pool(
            method=method,
            n=len(events),
            score=float(scores[method].mean()),
            log_loss=float(observed_scores(pooled[method], winner, "log_loss").mean()),
            gap=mean.estimate,
            adjusted_pvalue=pvalue,
            beaten_by=beaten_by(method),
            power=power if method == "extremised" else None,
        )
        for method, mean, pvalue in zip(pooled, means, pvalues, strict=True)
    )
