"""Excel workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from functools import cached_property

from oddsaudit.errors import InputError
from oddsaudit.inputs import limits
from oddsaudit.inputs.names import cell_text, did_you_mean, listed, name_key, shown
from oddsaudit.inputs.tables.table_file import SAMPLE_ROWS, Batch, Part, find_header, is_totals

_CELL_ADDRESS = re.compile(rb""" r=["']([A-Z]{1,8})(\d{1,10})["']""")
_AMOUNT = re.compile(r"[\s(+\-\u2212$€£¥]*[.,]?\d[\d.,'\s]*(?:e[+-]?\d+)?[\s)%$€£¥]*", re.IGNORECASE)


class Sheet(Part):
    def __init__(self, name: str, rows: list[list[str]], header: int) -> None:
        super().__init__(name, rows[header])
        self.rows, self.header_row = rows, header + 1
        labels = [row[0] for row in rows[header + 1 :] if any(row)]
        self.ends_with_totals = bool(labels) and is_totals(labels[-1]) and labels.count(labels[-1]) == 1

    @cached_property
    def sample(self) -> Sequence[Sequence[str]]:
        return list(filter(any, self.rows[self.header_row : self.header_row + SAMPLE_ROWS]))

    def batches(self, positions: Sequence[int]) -> Iterator[Batch]:
        for start in range(self.header_row, len(self.rows), 4096):
            yield self.pick(self.rows[start : start + 4096], start + 1, positions)


def open_workbook(name: str, content: bytes, sheet: str | None) -> list[Sheet]:
    """The sheet asked for, or else the only one that holds a table."""
    try:
        from python_calamine import CalamineError, CalamineWorkbook
    except ImportError:
        raise InputError(f"{name} is an Excel workbook, which cannot be read here. Save it as CSV.") from None
    try:
        if content.startswith(b"PK"):
            _check_size(name, content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        tables = {}
        for title in _titles(name, book.sheet_names, sheet):
            cells = book.get_sheet_by_name(title, load_merged_cells=False).to_python(skip_empty_area=False)
            rows = [list(map(cell_text, row)) for row in cells]
            header = find_header(rows[:SAMPLE_ROWS])
            if header is not None:
                tables[title] = Sheet(
                    name if len(book.sheet_names) == 1 else f"{name} [{title}]", rows, header
                )
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(
            f"{name} cannot be read as a workbook ({error}). Unzip it, or save it as CSV."
        ) from None
    tables = {title: each for title, each in tables.items() if _has_numbers(each)} or tables  # not notes
    if not tables:
        raise InputError(f"{name} holds no table with a row of column names.")
    if len(tables) > 1 and sheet is None:
        raise InputError(
            f"{name} has several sheets with a table: {listed(tables)}. Choose with --sheet NAME, "
            "or read them as one table with --sheet all.",
            option="sheet",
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


def _check_size(name: str, content: bytes) -> None:
    """A small file can unzip to a huge one, and one far-off cell makes the library allot all before it."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_BYTES:
            raise InputError(
                f"{name} unzips to more than {limits.WORKBOOK_BYTES // 10**6} MB. Save it as CSV."
            )
        if "xl/workbook.xml" not in archive.namelist():
            raise zipfile.BadZipFile("it is not in the .xlsx format")
        cells = 0
        for member in archive.namelist():
            rows = columns = 0
            with archive.open(member) as xml:
                while chunk := xml.read(1 << 22):
                    if addresses := _CELL_ADDRESS.findall(chunk):
                        letters, numbers = zip(*addresses, strict=True)
                        rows = max(rows, *map(int, set(numbers)))
                        columns = max(columns, *map(_column_number, set(letters)))
            cells += rows * columns
    if cells > limits.WORKBOOK_CELLS:
        raise InputError(
            f"{name} spans more than {limits.WORKBOOK_CELLS:,} cells. "
            "Delete stray cells far from the table, or save it as CSV."
        )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * int(26**place) for place, letter in enumerate(reversed(letters)))
