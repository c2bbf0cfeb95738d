"""From what the user gave (paths, folders, a frame, a dict) to a `Table`."""

import os
from collections.abc import Iterable, Mapping
from numbers import Integral
from pathlib import Path
from typing import Any

from oddsaudit.errors import InputError
from oddsaudit.inputs import limits
from oddsaudit.inputs.keywords import names
from oddsaudit.inputs.tables.frames import from_columns, from_frame
from oddsaudit.inputs.tables.opener import Opener, unread_note
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.tables.workbook import Sheet
from oddsaudit.options.table import Options


def open_as_asked(data: Any, options: Options, skip: Iterable[Path] = (), *, name: str = "The data") -> Table:
    """`open_table`, with whichever of its keywords are among a command's options."""
    asked = {key: options[key] for key in ("sheet", "header_row", "decimal", "date_order") if key in options}
    table = open_table(data, skip=skip, name=name, **asked)
    table.void = tuple(names(options, "void"))
    return table


def open_table(
    data: Any,
    *,
    sheet: str | None = None,
    header_row: int | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
    skip: Iterable[Path] = (),
    name: str = "The data",
) -> Table:
    """Open files, folders, a data frame or a dict of columns as one table. Columns are read when asked for.

    `decimal` ("point" or "comma") and `date_order` ("dmy", "mdy" or "ymd") settle cells that read both ways.
    Files in `skip` are passed over in a folder. Messages call a frame or a dict by `name`.

    >>> from oddsaudit.inputs.values.numbers import numbers
    >>> numbers(open_table({"Stake": ["10", "2,50", ""]}).column("stake"))
    array([10. ,  2.5,  nan])
    """
    if header_row is not None and not (
        isinstance(header_row, Integral) and 0 < header_row <= limits.HEADER_ROW
    ):
        raise InputError(
            f"--header-row takes a row's number, from 1 to {limits.HEADER_ROW}.", option="header_row"
        )
    opener = Opener(sheet, header_row)
    if paths := as_paths(data):
        opener.open(paths, {other.resolve() for other in skip})
    parts = opener.parts or [
        from_columns(data, name) if isinstance(data, Mapping) else from_frame(data, name)
    ]
    if sheet is not None and not any(isinstance(part, Sheet) for part in parts):
        raise InputError("--sheet is for Excel workbooks.", option="sheet")
    if header_row is not None and not any(part.header_row for part in parts):
        raise InputError("--header-row is for text files and workbooks.", option="header_row")
    table = Table(parts, files=tuple(map(str, opener.files)), decimal=decimal, date_order=date_order)
    table.notes += unread_note(opener.unread)
    return table


def as_paths(data: Any) -> list[Path]:
    """The paths that were given; none for a frame or a dict."""
    items = data if isinstance(data, list | tuple) else [data]
    if not items:
        raise InputError("Name at least one file or folder.")
    if not all(isinstance(item, str | os.PathLike) for item in items):
        return []
    if any(not str(item) or "://" in str(item) or "\n" in str(item) for item in items):
        raise InputError("Give the path of a file or folder on this computer. Download or save it first.")
    return [Path(os.path.expanduser(item)) for item in items]  # noqa: PTH111 - Path's raises on "~name"


def is_workbook(data: Any) -> bool:
    return any(path.suffix.lower().startswith(".xls") for path in as_paths(data))
