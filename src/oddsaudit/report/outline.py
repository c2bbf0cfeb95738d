"""The parts of a report. A section asks one question, and has a panel for each source, pair or grouping."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from oddsaudit.provenance import Provenance
from oddsaudit.records import Answer
from oddsaudit.report.chart import Chart
from oddsaudit.report.command import Command
from oddsaudit.report.exhibit import Exhibit
from oddsaudit.report.table import Table


@dataclass(frozen=True)
class Statement:
    """A finding in words: what it claims, what was measured, and how much weight it bears."""

    claim: str
    detail: str
    standing: str

    def __str__(self) -> str:
        return f"{self.claim}: {self.detail} ({self.standing})"


Sentence = str | Statement


@dataclass(frozen=True)
class Panel:
    answer: Sequence[Sentence]
    """Only a finding may assert an effect, as only findings allow for how many tests were made."""
    charts: Sequence[Chart] = ()
    tables: Sequence[Table] = ()
    folded: Mapping[str, Sequence[Exhibit]] = field(default_factory=dict)
    """Detail, under the words that open it."""
    caveats: Sequence[str] = ()

    def exhibits(self) -> Iterator[Exhibit]:
        yield from (*self.charts, *self.tables)
        for exhibits in self.folded.values():
            yield from exhibits


@dataclass(frozen=True)
class Question:
    """A section that is yet to be built. Panels are built on demand, since a page shows only the first few."""

    name: str
    text: str
    panels: Mapping[str, Callable[[], Panel]]
    """By label, most important first. The only panel of a section on the whole study has the label ""."""


@dataclass(frozen=True)
class Section:
    name: str
    question: str
    panels: Mapping[str, Panel]
    left_out: int


Tone = Literal["found", "unproven", "undecided"]
TONES: Mapping[bool | None, Tone] = {True: "found", False: "unproven", None: "undecided"}


@dataclass(frozen=True, kw_only=True)
class Opening:
    """The top of a page: the answer in plain words."""

    subject: str
    """What was examined."""
    tone: Tone
    headline: str
    reason: str = ""
    detail: str = ""
    """The reason in the terms of statistics. It stands below the summary."""
    money: str | None = None
    caveats: Sequence[str] = ()
    facts: Mapping[str, str] = field(default_factory=dict)
    findings: Sequence[Statement] = ()
    more: str = ""
    """The words of a link to the section named "findings"."""


@dataclass(frozen=True, kw_only=True)
class Page:
    """The outline of any result's report. A question without panels is left out."""

    opening: Opening
    summary: Sequence[Answer] = ()
    questions: Sequence[Question]
    command: Command
    """It closes the last section."""
    input: Provenance
    only_label: str | None = None
    """A panel's label that needs no heading, as the page speaks of nothing else."""


def each[T](items: Iterable[tuple[str, T]], build: Callable[[T], Panel]) -> dict[str, Callable[[], Panel]]:
    return {label: partial(build, item) for label, item in items}
