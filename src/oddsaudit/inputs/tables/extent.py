"""The size of a workbook. A small file can unzip to a huge one, and the library allots every cell from A1 to
the furthest in use."""

import io
import re
import zipfile
from itertools import pairwise
from typing import IO

from oddsaudit.errors import InputError
from oddsaudit.inputs import limits
from oddsaudit.inputs.names import listed

_ADDRESS = rb""" r=["']([A-Z]{1,8})(\d{1,10})["']"""
_CELL = re.compile(
    rb"<((?:\w{1,20}:)?c)(?: [^<>]{0,500}?)?" + _ADDRESS + rb"[^<>]*?(?:/>|>(.*?)</\1>)", re.DOTALL
)
_FAR_ROWS, _FAR_COLUMNS = 1000, 10  # empty ones between a table and a stray cell
_FEW = 100  # stray cells with a value
_SMALL = 1_000_000  # cells, which cost too little to bother


def within_limits(name: str, content: bytes) -> tuple[bytes, list[str]]:
    """The workbook without any stray cells far from its tables, and a note that names them."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_BYTES:
            raise InputError(
                f"{name} unzips to more than {limits.WORKBOOK_BYTES // 10**6} MB. Save it as CSV."
            )
        if "xl/workbook.xml" not in archive.namelist():
            raise zipfile.BadZipFile("it is not in the .xlsx format")
        if any(member.header_offset < 0 for member in archive.infolist()):
            raise zipfile.BadZipFile("a piece of it is missing")
        cells, trimmed, strays = 0, {}, list[str]()
        for member in archive.namelist():
            with archive.open(member) as xml:
                rows, columns = _in_use(xml)
            extent = max(rows), max(columns)
            near = _before_gap(rows, _FAR_ROWS), _before_gap(columns, _FAR_COLUMNS)
            if extent[0] * extent[1] > _SMALL + 2 * near[0] * near[1]:
                kept, values = _cut(archive.read(member), *near)
                if len(values) <= _FEW:
                    trimmed[member], extent = kept, near
                    strays += values
            cells += extent[0] * extent[1]
        if cells > limits.WORKBOOK_CELLS:
            raise InputError(
                f"{name} spans more than {limits.WORKBOOK_CELLS:,} cells. "
                "Delete stray cells far from the table, or save it as CSV."
            )
        note = f"{name}: cells far from the table were passed over: {listed(strays, 5)}."
        return _rezipped(archive, trimmed) if trimmed else content, [note] * bool(strays)


def _in_use(xml: IO[bytes]) -> tuple[set[int], set[int]]:
    rows, columns, chunk = {0}, {0}, b""
    while more := xml.read(1 << 22):
        chunk = chunk[-30:] + more
        if addresses := re.findall(_ADDRESS, chunk):
            letters, numbers = zip(*addresses, strict=True)
            rows.update(map(int, set(numbers)))
            columns.update(map(_column_number, set(letters)))
    return rows, columns


def _before_gap(used: set[int], gap: int) -> int:
    return next((one for one, other in pairwise(sorted(used)) if one and other - one > gap), max(used))


def _cut(xml: bytes, rows: int, columns: int) -> tuple[bytes, list[str]]:
    """A sheet without the cells past this row and column, and the addresses of those that held a value."""
    values = []

    def unless_far(cell: re.Match[bytes]) -> bytes:
        if int(cell[3]) <= rows and _column_number(cell[2]) <= columns:
            return cell[0]
        values.extend([(cell[2] + cell[3]).decode()] * bool(cell[4]))
        return b""

    return _CELL.sub(unless_far, xml), values


def _rezipped(archive: zipfile.ZipFile, replaced: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as copy:
        for member in dict.fromkeys(archive.namelist()):
            copy.writestr(member, replaced.get(member) or archive.read(member))
    return content.getvalue()


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * int(26**place) for place, letter in enumerate(reversed(letters)))
