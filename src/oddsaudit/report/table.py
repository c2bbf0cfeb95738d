"""A table of results, and its forms as text, CSV, Markdown, LaTeX and a data frame."""

import csv
import io
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from oddsaudit import files, records
from oddsaudit.records import UNDEFINED, Estimate
from oddsaudit.report import terminal
from oddsaudit.report.exhibit import Exhibit
from oddsaudit.report.formats import Format, clipped

Row = Mapping[str, Any]

_LONGEST_CELL = 600
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")  # the last four are full-width forms
_MARKDOWN = re.compile(r"[\\`*_{}\[\]<>|&~$#!]")
_LATEX = str.maketrans(
    {letter: "\\" + letter for letter in "&%$#_{}"}
    | {letter: "{" + letter + "}" for letter in "[]*-`'"}  # after \\ they are options; in pairs, ligatures
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


@dataclass(frozen=True)
class Column:
    key: str
    """The cell's key in a row, and, without a trailing underscore, its name in CSV and frames."""
    title: str
    """Never the user's text: charts use it in tooltips, which Vega-Lite compiles into expressions."""
    format: Format | None = None
    """None for text."""
    usual: str | None = None
    """The text that needs no attention. In the page, any other is stressed."""

    def parts(self, row: Row) -> tuple[str, str]:
        """A cell for reading: the value, and its interval."""
        cell = row.get(self.key)
        return self.format.parts(cell) if self.format else (clipped(cell or "", _LONGEST_CELL), "")

    def text(self, row: Row) -> str:
        return " ".join(filter(None, self.parts(row)))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Table(Exhibit):
    """Rows of numbers, text and estimates. CSV and frames hold full precision; the other forms are rounded.

    >>> from oddsaudit.report.formats import RETURN
    >>> columns = [Column("band", "Band"), Column("return_", "Return", RETURN)]
    >>> rows = [{"band": "0-10%", "return_": Estimate(-0.25, -0.5, 0.125)}]
    >>> table = Table(name="returns", title="Returns", columns=columns, rows=rows)
    >>> table
    Returns
    Band                      Return
    0-10%  -25.0% (-50.0% to +12.5%)
    >>> table.to_records()
    [{'band': '0-10%', 'return': -0.25, 'return_low': -0.5, 'return_high': 0.125}]
    """

    columns: Sequence[Column]
    rows: Sequence[Row]
    searched: str | None = None
    """The key of a column that the page lets one search, also in the rows that it does not show."""

    @property
    def empty(self) -> bool:
        return not self.rows

    @cached_property
    def filled(self) -> list[Column]:
        """The columns that have any cell, each with the decimals that suit its cells."""
        cells = [(column, [row.get(column.key) for row in self.rows]) for column in self.columns]
        return [
            replace(column, format=column.format and column.format.suited_to(values))
            for column, values in cells
            if any(value is not None for value in values)
        ]

    @cached_property
    def ranged(self) -> set[str]:
        """The keys of the columns that hold estimates."""
        keys = (column.key for column in self.columns)
        return {key for key in keys if any(isinstance(row.get(key), Estimate) for row in self.rows)}

    def to_records(self) -> list[dict[str, Any]]:
        """One flat dict for each row. An estimate becomes NAME, NAME_low and NAME_high; NaN becomes None."""
        kinds = [(column.key, column.key in self.ranged) for column in self.filled]
        return [dict(cell for kind in kinds for cell in _flat(row, *kind)) for row in self.rows]

    def to_frame(self, backend: records.Backend | None = None) -> Any:
        """A "pandas", "polars" or "pyarrow" frame; by default the first of them that is installed."""
        return records.to_frame(self.to_records(), backend)

    def to_csv(self) -> str:
        """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
        rows, out = self.to_records(), io.StringIO()
        writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows([list(row) for row in rows[:1]] + [list(map(inert, row.values())) for row in rows])
        return out.getvalue()

    def to_markdown(self) -> str:
        head, *body = ([_markdown(cell) for cell in row] for row in self._texts())
        rule = ["---:" if column.format else ":---" for column in self.filled]
        lines = ("| " + " | ".join(row) + " |\n" for row in (head, rule, *body))
        return (
            f"**{_markdown(self.caption)}**\n\n"
            + "".join(lines)
            + f"\n{_markdown(self.note)}\n" * bool(self.note)
        )

    def to_latex(self) -> str:
        """A floating table, with the rules of the booktabs package."""
        head, *body = (" & ".join(map(_latex, row)) + r" \\" for row in self._texts())
        alignment = "".join("r" if column.format else "l" for column in self.filled)
        opening = [r"\begin{table}", r"\centering", rf"\caption{{{_latex(self.caption)}}}"]
        grid = [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", head, r"\midrule", *body, r"\bottomrule"]
        return "\n".join([*opening, *grid, r"\end{tabular}", r"\end{table}", ""])

    def save(self, path: files.PathLike) -> Path:
        """Write CSV (.csv), Markdown (.md) or LaTeX (.tex)."""
        return self._save(path, {".csv": self.to_csv, ".md": self.to_markdown, ".tex": self.to_latex})

    def heads(self) -> Iterator[tuple[str, str]]:
        """The kind and the text of each heading in a page, where an interval has a column of its own."""
        for column in self.filled:
            yield "number" if column.format else "text", column.title
            if column.key in self.ranged:
                yield "range", "95% interval"

    def cells(self, row: Row) -> Iterator[tuple[str, str]]:
        """The same for the cells of a row."""
        for column in self.filled:
            value, interval = column.parts(row)
            yield "number" if column.format else _kind(value, column.usual), value
            if column.key in self.ranged:
                yield "range", interval

    def index(self, most: int) -> dict[str, Any]:
        """For the page's search: the cells of the first `most` rows, and which of them to look in."""
        keys = [column.key for column in self.filled for _ in range(1 + (column.key in self.ranged))]
        lines = ["\t".join(text for _, text in self.cells(row)) for row in self.rows[:most]]
        return {"column": keys.index(self.searched or ""), "lines": lines, "of": len(self.rows)}

    def __repr__(self) -> str:
        return "\n".join([self.caption, *terminal.columns(self._texts())])

    def _repr_html_(self) -> str:
        from oddsaudit.report.templates import template

        return template("table.html").render(table=self, rows=self.rows, caption=self.caption)

    def _texts(self) -> Iterator[list[str]]:
        yield [column.title for column in self.filled]
        for row in self.rows:
            yield [column.text(row) for column in self.filled]


def _kind(text: str, usual: str | None) -> str:
    if usual:
        return "usual" if text == usual else "unusual"
    return "prose" if len(text) > 40 else "phrase" if len(text) > 16 else "text"


def _flat(row: Row, key: str, has_intervals: bool) -> Iterator[tuple[str, Any]]:
    name, cell = key.rstrip("_"), row.get(key)
    if has_intervals and not isinstance(cell, Estimate):
        cell = UNDEFINED if cell is None else Estimate(cell, math.nan, math.nan)
    parts = (
        {"": cell.value, "_low": cell.low, "_high": cell.high} if isinstance(cell, Estimate) else {"": cell}
    )
    for suffix, value in parts.items():
        yield (
            name + suffix,
            (None if math.isnan(value) else float(value)) if isinstance(value, float) else value,
        )


def inert(cell: Any) -> Any:
    if not isinstance(cell, str):
        return cell
    return "'" * bool(_FORMULA.match(cell)) + clipped(cell, len(cell))


def _markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", text)


def _latex(text: str) -> str:
    return re.sub(r"(?<![^ (])\{-\}(?=\d)", "$-$", text.translate(_LATEX))
