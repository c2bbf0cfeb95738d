"""From what the user gave (paths, folders, a frame, a dict) to a `Table`."""

import filecmp
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from oddsaudit import progress
from oddsaudit.errors import InputError
from oddsaudit.files import TABLE_SUFFIXES
from oddsaudit.inputs import limits
from oddsaudit.inputs.names import did_you_mean
from oddsaudit.inputs.tables.delimited import TextFile
from oddsaudit.inputs.tables.frames import from_columns, from_frame, from_parquet
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.tables.table_file import Part

_HIDDEN = (".", "~$", "__MACOSX")


def open_table(
    data: Any,
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
    skip: Iterable[Path] = (),
) -> Table:
    """Open files, folders, a data frame or a dict of columns as one table. Columns are read when asked for.

    `decimal` ("point" or "comma") and `date_order` ("dmy" or "mdy") settle cells that read both ways.
    Files in `skip` are passed over in a folder.

    >>> from oddsaudit.inputs.values.numbers import numbers
    >>> numbers(open_table({"Stake": ["10", "2,50", ""]}).column("stake"))
    array([10. ,  2.5,  nan])
    """
    paths = as_paths(data)
    files = [file for path in paths for file in files_under(path, {other.resolve() for other in skip})]
    if paths:
        parts = list(_open(files, sheet))
    elif sheet is not None:
        raise InputError("--sheet is for Excel workbooks.", option="sheet")
    else:
        parts = [from_columns(data) if isinstance(data, Mapping) else from_frame(data)]
    return Table(parts, files=tuple(map(str, files)), decimal=decimal, date_order=date_order)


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


def files_under(path: Path, skip: set[Path]) -> list[Path]:
    """The file itself, or the tables in a folder and below it, apart from those in `skip`."""
    if not os.path.exists(path):  # noqa: PTH110 - Path's raises on a name that is too long
        siblings = [other.name for other in path.parent.iterdir()] if os.access(path.parent, os.X_OK) else []
        raise InputError(f"{str(path)[:300]} does not exist.{did_you_mean(path.name, siblings)}")
    if not path.is_dir():
        return [path]
    found = []
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if not name.startswith(_HIDDEN))
        tables = (name for name in sorted(names) if name.lower().endswith(TABLE_SUFFIXES))
        found += [Path(folder, name) for name in tables if not name.startswith(_HIDDEN)]
    found = [file for file in found if file.is_file() and not (skip and file.resolve() in skip)]
    if not found:
        raise InputError(f"The folder {path} holds no CSV, Parquet or Excel file.")
    return found


def _open(files: Sequence[Path], sheet: str | None) -> Iterator[Part]:
    seen: dict[object, list[Path]] = {}
    workbooks = 0
    for done, file in enumerate(files):
        progress.step("Opening files", done, len(files))
        content = _content(file)
        alike = seen.setdefault((file.stat().st_size, content[:500], content[-500:]), [])
        if twin := next((other for other in alike if filecmp.cmp(other, file, shallow=False)), None):
            raise InputError(f"{twin} and {file} are the same file, or copies. Give it once.")
        alike.append(file)
        if content.startswith(b"PAR1"):
            yield from_parquet(file, str(file))
        elif content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            from oddsaudit.inputs.tables.workbook import open_workbook

            workbooks += 1
            yield from open_workbook(str(file), content, sheet)
        elif content.startswith(b"\x1f\x8b"):
            raise InputError(f"{file} is compressed. Unpack it first.")
        else:
            yield TextFile(str(file), content)
    if sheet is not None and not workbooks:
        raise InputError("--sheet is for Excel workbooks.", option="sheet")


def _content(file: Path) -> bytes:
    """A file's bytes; of Parquet, which DuckDB reads in place, only the start."""
    try:
        if file.is_char_device():
            raise InputError(f"{file} is a device, not a file.")
        with file.open("rb") as stream:
            if stream.peek(4)[:4] == b"PAR1":
                return stream.read(1 << 16)
            if file.stat().st_size > limits.TEXT_BYTES:
                raise InputError(
                    f"{file} is larger than {limits.TEXT_BYTES // 10**9} GB. Save it as Parquet."
                )
            return stream.read()
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from None
