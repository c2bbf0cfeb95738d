"""What every command's result has in common: a text for the terminal, JSON, and a page with its exhibits."""

__lazy_modules__ = ["oddsaudit.report"]

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from oddsaudit import files
from oddsaudit.errors import InputError
from oddsaudit.provenance import Provenance
from oddsaudit.records import Answer, Record, Rows
from oddsaudit.report import document, html, terminal

if TYPE_CHECKING:
    from oddsaudit.report.chart import Chart
    from oddsaudit.report.outline import Page
    from oddsaudit.report.table import Table

SCHEMA = 1


class Result(Record, ABC):
    """Mixed into the record of an analysis: `class Audit(Result, Study)`. It prints as in the terminal."""

    input: Provenance

    @abstractmethod
    def _text(self) -> str:
        """What the terminal shows below the summary."""

    @abstractmethod
    def page(self) -> Page:
        """The outline of the report."""

    def _answers(self) -> Iterable[Answer]:
        return ()

    @cached_property
    def summary(self) -> Rows[Answer]:
        """The questions that a user has, with plain answers. The text, the page and the JSON open with them."""
        return Rows(self._answers())

    def __str__(self) -> str:
        opening = terminal.answers(self.summary, simulated=self.input.simulated)
        return "\n\n".join(filter(None, [opening, self._text()]))

    def __repr__(self) -> str:
        return str(self)

    def to_dict(self) -> dict[str, Any]:
        return {"schema": SCHEMA, "summary": [each.to_dict() for each in self.summary], **super().to_dict()}

    def to_html(self) -> str:
        """The report: one page that opens offline."""
        return html.render(self.page())

    @cached_property
    def charts(self) -> dict[str, Chart]:
        """The report's charts by name. Each shows in Jupyter, and saves as PNG, SVG or PDF."""
        return document.charts(self.page())

    @cached_property
    def tables(self) -> dict[str, Table]:
        """The report's tables by name. Each saves as CSV, Markdown or LaTeX."""
        return document.tables(self.page())

    def save(self, path: files.PathLike) -> Path:
        """Write the report (.html) or the results (.json). The file is replaced whole or not at all."""
        render = {".html": self.to_html, ".htm": self.to_html, ".json": self.to_json}.get(
            Path(path).suffix.lower()
        )
        if render is None:
            raise InputError(f"Cannot tell the format of {path}. End its name in .html or .json.")
        return files.write(path, render(), inputs=self.input.files)
