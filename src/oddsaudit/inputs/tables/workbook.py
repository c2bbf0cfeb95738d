"""Excel workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from functools import cached_property

from oddsaudit.errors import InputError, Reading
from oddsaudit.inputs.names import cell_text, did_you_mean, listed, name_key, shown
from oddsaudit.inputs.tables.extent import within_limits
from oddsaudit.inputs.tables.header import Header, find_header
from oddsaudit.inputs.tables.table_file import SAMPLE_ROWS, Batch, Part, is_totals

_AMOUNT = re.compile(r"[\s(+\-\u2212$€£¥]*[.,]?\d[\d.,'\s]*(?:e[+-]?\d+)?[\s)%$€£¥]*", re.IGNORECASE)


class Sheet(Part):
    def __init__(self, name: str, rows: list[list[str]], header: Header, notes: list[str]) -> None:
        super().__init__(name, header)
        self.rows, self._notes = rows, notes
        labels = [row[0] for row in rows[header.end :] if any(row)]
        self.ends_with_totals = bool(labels) and is_totals(labels[-1]) and labels.count(labels[-1]) == 1

    @cached_property
    def sample(self) -> Sequence[Sequence[str]]:
        return list(filter(any, self.rows[self.header_row : self.header_row + SAMPLE_ROWS]))

    def top(self, count: int) -> Sequence[Sequence[str]]:
        return self.rows[:count]

    def notes(self) -> list[str]:
        return self._notes

    def batches(self, positions: Sequence[int]) -> Iterator[Batch]:
        for start in range(self.header_row, len(self.rows), 4096):
            yield self.pick(self.rows[start : start + 4096], start + 1, positions)


def open_workbook(name: str, content: bytes, sheet: str | None, header_row: int | None = None) -> list[Sheet]:
    """The sheet asked for, or else the only one that holds a table."""
    try:
        from python_calamine import CalamineError, CalamineWorkbook
    except ImportError:
        raise InputError(f"{name} is an Excel workbook, which cannot be read here. Save it as CSV.") from None
    try:
        content, notes = within_limits(name, content) if content.startswith(b"PK") else (content, [])
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        tables = {}
        for title in _titles(name, book.sheet_names, sheet):
            cells = book.get_sheet_by_name(title, load_merged_cells=False).to_python(skip_empty_area=False)
            rows = [list(map(cell_text, row)) for row in cells]
            header = find_header(rows[: SAMPLE_ROWS + (header_row or 0)], header_row)
            if header is not None:
                tables[title] = Sheet(
                    name if len(book.sheet_names) == 1 else f"{name} [{title}]", rows, header, notes
                )
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(
            f"{name} cannot be read as a workbook ({error}). Unzip it, or save it as CSV."
        ) from None
    tables = {title: each for title, each in tables.items() if _has_numbers(each)} or tables  # not notes
    if not tables:
        raise InputError(
            f"{name} holds no table with a row of column names.", option="header_row" if header_row else None
        )
    if len(tables) > 1 and sheet is None:
        raise InputError(
            f"{name} has several sheets with a table: {listed(tables)}. Choose with --sheet NAME, "
            "or read them as one table with --sheet all.",
            option="sheet",
            readings=[
                *(Reading(f"The sheet {shown(title)}", {"sheet": title}) for title in list(tables)[:10]),
                Reading("All of them", {"sheet": "all"}),
            ],
        )
    return list(tables.values())


def _has_numbers(sheet: Sheet) -> bool:
    return any(_AMOUNT.fullmatch(cell) for row in sheet.sample for cell in row)


def _titles(name: str, titles: list[str], sheet: str | None) -> list[str]:
    chosen = [title for title in titles if sheet is not None and name_key(title) == name_key(sheet)]
    if sheet is None or chosen or sheet == "all":
        return chosen or titles
    raise InputError(
        f"{name} has no sheet {shown(sheet)}.{did_you_mean(sheet, titles)} Its sheets are {listed(titles)}.",
        option="sheet",
    )
