"""`Forecasts`: many forecasters who each answer a few of the questions. Only what was said is stored."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from oddsaudit.stats.arrays import Bools, Floats, Ints
from oddsaudit.stats.fields import Fields, pick
from oddsaudit.stats.ranking.updates import Updates

CROWD = "crowd"


@dataclass(frozen=True, eq=False)
class Forecasts:
    """One element for each forecast, in order of event, forecaster and time.

    A forecaster's forecasts of one event are its updates, and together they are one answer.
    """

    names: tuple[str, ...]
    who: Ints
    event: Ints
    p: Floats
    """(forecasts, outcomes). An event with fewer outcomes than others ends in zeros."""
    start: Floats | None = None
    end: Floats | None = None
    """From when until when each stood, in seconds."""
    benchmarks: tuple[str, ...] = ()
    """The sources of the `Markets` that are not forecasters but there to be beaten, such as a market."""
    pooled: bool = False
    """The `Markets` have the crowd as a source, in place of one for each forecaster."""

    @cached_property
    def first(self) -> Ints:
        """The first forecast of each answer."""
        return _runs((self.event[1:] != self.event[:-1]) | (self.who[1:] != self.who[:-1]))

    @cached_property
    def updates(self) -> Updates:
        sizes = np.diff(self.first, append=len(self.who))
        return Updates(Fields(sizes), self.event[self.first], self.start, self.end)

    @cached_property
    def answers(self) -> Forecasts:
        """One forecast for each answer: the mean of its updates."""
        if len(self.first) == len(self.who):
            return replace(self, start=None, end=None)
        p = np.column_stack([self.updates.mean(column) for column in self.p.T])
        return replace(self, who=self.who[self.first], event=self.updates.question, p=p, start=None, end=None)

    @cached_property
    def questions(self) -> Fields:
        """How many forecasts each event has, of those that have any."""
        return Fields(np.diff(_runs(self.event[1:] != self.event[:-1]), append=len(self.event)))

    @property
    def crowd_name(self) -> str:
        taken = {name.casefold() for name in (*self.names, *self.benchmarks)}
        return f"{CROWD} (median)" if CROWD in taken else CROWD

    def take(self, rows: Ints) -> Forecasts:
        """These forecasts, and only the names that they use."""
        who = self.who[rows]
        used = np.bincount(who, minlength=len(self.names)) > 0
        return replace(
            self,
            names=tuple(name for name, kept in zip(self.names, used, strict=True) if kept),
            who=(np.cumsum(used) - 1)[who],
            event=self.event[rows],
            p=self.p[rows],
            start=pick(self.start, rows),
            end=pick(self.end, rows),
        )


def _runs(changes: Bools) -> Ints:
    return np.flatnonzero(np.concatenate([[True], changes]))
