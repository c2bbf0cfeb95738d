"""How accuracy changes with the time left, and how old the prices were."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce

import numpy as np

from oddsaudit.analyses.accuracy.scores import Score
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.markets import Markets
from oddsaudit.records import Estimate, Record, Rows
from oddsaudit.stats.arrays import Floats, Ints
from oddsaudit.stats.uncertainty.intervals import share_interval


@dataclass(frozen=True)
class Staleness(Record):
    """Seconds from each price to the moment asked for."""

    median: float
    q90: float
    q99: float
    oldest: float
    older_than_horizon: Estimate
    """The share of prices."""
    text: str = ""


@dataclass(frozen=True)
class Horizon(Record):
    name: str
    seconds: float
    n: int
    scores: dict[str, Score]
    """On every market that has a price at this horizon."""
    shared_scores: dict[str, Score]
    """On the markets that have one at every horizon. Empty if there are none."""
    staleness: Staleness
    no_verdict: str | None
    text: str = ""


@dataclass(frozen=True)
class Horizons(Record):
    main_score: str
    shared: int
    """Markets with a price at every horizon."""
    rows: Rows[Horizon]
    """The longest horizon first."""
    text: str = field(default="", kw_only=True)
    caveat: str | None


def horizons(markets: Markets, views: Sequence[View]) -> Horizons | None:
    """Compare the sources that were taken from a price history. None if there are none."""
    names = {source.name for source in markets.sources}
    aged = [
        (view, source.age, source.horizon)
        for view in views
        if (source := view.source).name in names and source.age is not None and source.horizon is not None
    ]
    if not aged:
        return None
    shared = reduce(np.intersect1d, (view.events for view, *_ in aged))
    found = (_horizon(view, age, seconds, shared) for view, age, seconds in aged)
    rows = Rows(sorted(found, key=lambda row: -row.seconds))
    score = aged[0][0].main_score
    caveat = " ".join(dict.fromkeys(row.no_verdict for row in rows if row.no_verdict))
    return Horizons(score, len(shared), rows, caveat or None)


def _horizon(view: View, age: Floats, seconds: float, shared: Ints) -> Horizon:
    name, n = view.source.name, len(view.markets)
    scores = _scores(view)
    shared_scores = _scores(view.take(np.searchsorted(view.events, shared))) if len(shared) else {}
    staleness = _staleness(view, age, seconds)
    return Horizon(name, seconds, n, scores, shared_scores, staleness, view.source.no_verdict)


def _scores(view: View) -> dict[str, Score]:
    return {name: Score.of(view, name) for name in view.score_names}


def _staleness(view: View, age: Floats, horizon: float) -> Staleness:
    median, q90, q99, oldest = np.quantile(age, [0.5, 0.9, 0.99, 1], method="inverted_cdf").tolist()
    older = share_interval(age > horizon, view.sample.clusters)
    return Staleness(median, q90, q99, oldest, older)
