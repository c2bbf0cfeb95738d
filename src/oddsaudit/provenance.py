"""Where the data came from, and what was done to them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from oddsaudit.records import Record


@dataclass(frozen=True)
class Unmatched(Record):
    """A name that the joined table does not have."""

    column: str
    value: str
    rows: int
    nearest: tuple[str, ...]
    """The joined table's likeliest names for it. They are never used unless `aliases` says so."""


@dataclass(frozen=True)
class Joined(Record):
    """How much of the first table found a partner in the second."""

    table: str
    rows: int
    """The rows that looked for one."""
    matched: int
    unused: int
    """Rows of the second table that matched nothing."""
    shift: float = 0
    """The hours that were added to its times."""

    @property
    def share(self) -> float:
        return self.matched / self.rows


@dataclass(frozen=True)
class Provenance(Record):
    """Where the data came from, and what was done to them."""

    files: tuple[str, ...] = ()
    """Every file that was read. No output may overwrite one."""
    paths: tuple[str, ...] = ()
    """The files and folders as the user named them."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The keywords that `read` was given."""
    dropped: Mapping[str, int] = field(default_factory=dict)
    """Rows left out, by reason."""
    notes: tuple[str, ...] = ()
    """Sentences on what was taken for what."""
    simulated: bool = False
    pooled: int = 0
    """How many forecasters the crowd stands for, where it is a source in their place."""
    unmatched: tuple[Unmatched, ...] = ()
    joined: Joined | None = None
    rows_read: int = 0
    rows_used: int = 0
    """With `dropped`, these make up `rows_read`."""
    gaps: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    """For each source or horizon that lacks some of the events that are used: how many, by reason."""
