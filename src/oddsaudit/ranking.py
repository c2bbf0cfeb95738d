"""The Python door for a tournament: `rank`, and its result."""

__lazy_modules__ = ["oddsaudit.report.ranking.page"]

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from oddsaudit.analyses.ranking.leaderboard import Tournament, tournament
from oddsaudit.errors import InputError
from oddsaudit.markets import Markets
from oddsaudit.options.rank import RankOptions
from oddsaudit.options.table import given, takes
from oddsaudit.records import Answer, Backend
from oddsaudit.report.ranking import summary, text
from oddsaudit.report.ranking.page import rank_page
from oddsaudit.result import Result
from oddsaudit.stats.arguments import generator

if TYPE_CHECKING:
    from oddsaudit.report.outline import Page


@dataclass(frozen=True, repr=False)
class Ranking(Result, Tournament):
    """The result of `rank`."""

    def _answers(self) -> Iterable[Answer]:
        return summary.answers(self)

    def _text(self) -> str:
        return text.details(self)

    def page(self) -> Page:
        return rank_page(self, self.summary)

    def to_frame(self, backend: Backend | None = None) -> Any:
        """The leaderboard: one row for each forecaster."""
        return self.leaderboard.to_frame(backend)


@takes(RankOptions)
def rank(markets: Markets, **keywords: Unpack[RankOptions]) -> Ranking:
    """Rank forecasters by Brier score, allowing for the questions that each chose and for short records.

    Parameters
    ----------
    markets
        From `oddsaudit.read`: a table read with `forecaster`, or any with two or more sources.

    Examples
    --------
    Ann has the lower raw score only because she skipped the hard question.

    >>> from oddsaudit import read
    >>> table = {"who": ["Ann", "Bo", "Bo"], "q": ["easy", "easy", "hard"], "p": [0.8, 0.9, 0.5], "y": [1, 1, 0]}
    >>> [(e.name, round(e.score, 2)) for e in rank(read(table, forecaster="who", on="q")).leaderboard]
    [('Bo', 0.13), ('Ann', 0.04)]
    """
    options = given(RankOptions, keywords, "rank")
    if not isinstance(markets, Markets):
        raise InputError(f"rank takes Markets, not {type(markets).__name__}. Call oddsaudit.read first.")
    baseline, rng = options.get("baseline", ()), options.get("rng", 0)
    named = [baseline] if isinstance(baseline, str) else list(map(str, baseline))
    settings = {"baseline": named or None, "rng": None if isinstance(rng, np.random.Generator) else rng}
    return Ranking(**vars(tournament(markets, named, settings, generator(rng))))
