"""A page's sections once built, and their charts and tables by name."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, islice

from oddsaudit.provenance import Provenance
from oddsaudit.report.chart import Chart
from oddsaudit.report.exhibit import Exhibit
from oddsaudit.report.outline import Page, Panel, Section
from oddsaudit.report.table import Table

_LONG = 25  # rows, past which a table is folded away


def sections(page: Page, *, most_panels: int | None = None) -> list[Section]:
    """A section for each question that the data can answer."""
    stamp = _Stamp(page.input)
    return [
        Section(
            question.name,
            question.text,
            {label: stamp.panel(build(), label) for label, build in shown},
            left_out=len(question.panels) - len(shown),
        )
        for question in page.questions
        if (shown := list(islice(question.panels.items(), most_panels)))
    ]


def charts(page: Page) -> dict[str, Chart]:
    """Every chart, of every panel. The names are safe as file names."""
    return {chart.name: chart for chart in _exhibits(page) if isinstance(chart, Chart)}


def tables(page: Page) -> dict[str, Table]:
    """Every table, with all its rows. The names are safe as file names."""
    return {table.name: table for table in _exhibits(page) if isinstance(table, Table)}


def _exhibits(page: Page) -> Iterator[Exhibit]:
    for section in sections(page):
        for panel in section.panels.values():
            yield from panel.exhibits()


class _Stamp:
    """Gives each exhibit a name of its own, and what it needs to stand alone. Drops what is empty."""

    def __init__(self, origin: Provenance) -> None:
        self._input = origin
        self._taken: set[tuple[type, str]] = set()

    def panel(self, panel: Panel, label: str) -> Panel:
        context = tuple(filter(None, (label, "Simulated data" * self._input.simulated, *panel.caveats)))

        def stamped[E: Exhibit](exhibit: E) -> E:
            return replace(
                exhibit, name=self._name(exhibit, label), context=context, inputs=self._input.files
            )

        def kept[E: Exhibit](exhibits: Iterable[E]) -> list[E]:
            return [stamped(each) for each in exhibits if not each.empty]

        charts, tables = kept(panel.charts), kept(panel.tables)
        folded = {words: shown for words, exhibits in panel.folded.items() if (shown := kept(exhibits))}
        long = {table.title: [table] for table in tables if len(table.rows) > _LONG and not table.searched}
        short = [table for table in tables if table.title not in long]
        return Panel(list(filter(None, panel.answer)), charts, short, {**long, **folded}, panel.caveats)

    def _name(self, exhibit: Exhibit, label: str) -> str:
        # Lower case, as some file systems do not tell cases apart.
        stem = "-".join(re.findall(r"\w+", f"{exhibit.name} {label}".casefold()[:60]))
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        name = next(name for name in names if (type(exhibit), name) not in self._taken)
        self._taken.add((type(exhibit), name))
        return name
