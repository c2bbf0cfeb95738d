"""`Contest`: any `Markets` as the scored answers of its forecasters."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.forecasts import Forecasts
from oddsaudit.markets import Markets
from oddsaudit.source import Source
from oddsaudit.stats.arrays import Floats, Ints
from oddsaudit.stats.fields import Fields, pick
from oddsaudit.stats.inference import Sample
from oddsaudit.stats.ranking import pooling
from oddsaudit.stats.ranking.design import Design
from oddsaudit.stats.scoring.kernels import observed_scores
from oddsaudit.stats.uncertainty.clusters import Clusters
from oddsaudit.stats.uncertainty.intervals import Mean
from oddsaudit.stats.uncertainty.paired import Paired

_STEADY = 0.01  # a variance, so that a day of certainties has a finite shock


@dataclass(frozen=True, eq=False)
class Contest:
    markets: Markets
    answers: Forecasts
    forecasts: int
    """How many there were, counting each update."""
    scores: Floats
    """The Brier score of each answer."""
    fair_scores: Floats
    """The same, without the advantage of answering late."""

    @classmethod
    def of(cls, markets: Markets) -> Contest:
        if any(source.horizon is not None for source in markets.sources):
            raise InputError("These are one market's prices at several horizons. Compare them with audit.")
        if markets.importance is not None:
            raise InputError("In a ranking every question counts alike. Leave out --weight.", option="weight")
        forecasts = markets.forecasts or _from_sources(markets)
        if len(forecasts.names) < 2:
            raise InputError(
                f"A ranking needs two or more forecasters, and there is only {forecasts.names[0]}. Name the "
                "column of forecasters with --forecaster and that of questions with --on, or give a --prob "
                "for each forecaster.",
                option="forecaster",
            )
        scores = observed_scores(forecasts.p, markets.winner[forecasts.event], "brier")
        updates = forecasts.updates
        return cls(
            markets, forecasts.answers, len(scores), updates.mean(scores), updates.against_peers(scores)
        )

    @cached_property
    def design(self) -> Design:
        return Design(self.answers.who, self.answers.questions)

    @cached_property
    def events(self) -> Ints:
        """Those that somebody answered."""
        return self.answers.event[self.answers.questions.starts]

    @cached_property
    def median(self) -> Floats:
        return pooling.median(self.answers.p, self.answers.questions)

    def compare(self, events: Ints, p: Floats, other: Floats, gaps: Floats) -> Mean:
        """The mean of `gaps`, which are the scores of the rows of `p` less those of `other`."""
        clusters = Clusters.of(len(events), pick(self.markets.cluster, events))
        sample = Sample(Fields.fixed(*p.shape), p.ravel(), self.markets.winner[events], clusters)
        mean = Paired(sample, other.ravel()).mean(gaps, "brier")
        if (leans := self.leans(events, p - other)) is None:
            return mean
        by_day = np.bincount(self.markets.shared_luck.slots[events], leans) / len(events)
        return mean.widened(float(by_day @ by_day))

    def leans(self, events: Ints, differences: Floats) -> Floats | None:
        """What its day's shock added to the score of each row, for these differences from another forecast."""
        if self._shocks is None:
            return None
        scale = 1 if differences.shape[1] == 2 else 2  # of two outcomes, only one is scored
        leans: Floats = -scale * np.einsum("ij,ij->i", differences, self._shocks[events])
        return leans

    @cached_property
    def _shocks(self) -> Floats | None:
        """How far each event's chances moved, with the first outcome's on its day. None if no more than by luck."""
        markets, events = self.markets, self.events
        if not (markets.labels and markets.shared_luck.days):
            return None
        chances, day = pooling.mean(self.answers.p, self.answers.questions), markets.shared_luck.slots[events]
        surprises = ((markets.winner[events] == 0) - chances[:, 0]) * (day > 0)
        totals = np.bincount(day, surprises)
        shared = totals @ totals - markets.clusters.take(events).squared_totals(surprises)
        if shared <= 1e-9:
            return None
        moves = chances * ((np.arange(chances.shape[1]) == 0) - chances[:, :1])
        sizes = totals * np.sqrt(shared / (totals @ totals)) / (np.bincount(day, moves[:, 0]) + _STEADY)
        shocks = np.zeros((len(markets), chances.shape[1]))
        shocks[events] = moves * sizes[day, None]
        return shocks


def as_rows(markets: Markets, source: Source) -> Floats:
    """A row for each event, as in `Forecasts.p`. Its first cell is NaN where the source has no price."""
    fields = markets.fields
    rows = np.zeros((len(fields), int(fields.sizes.max())))
    rows[np.arange(rows.shape[1]) < fields.sizes[:, None]] = source.p
    return rows


def _from_sources(markets: Markets) -> Forecasts:
    event, who = np.nonzero(np.column_stack([markets.covered(source) for source in markets.sources]))
    p = np.empty((len(who), int(markets.fields.sizes.max())))
    for code, source in enumerate(markets.sources):
        own = who == code
        p[own] = as_rows(markets, source)[event[own]]
    return Forecasts(tuple(source.name for source in markets.sources), who, event, p)
