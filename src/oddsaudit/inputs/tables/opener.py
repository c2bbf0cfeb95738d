"""From paths to the parts of a table. Each file in a folder or an archive is read, or named as not read."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from oddsaudit import progress
from oddsaudit.errors import InputError
from oddsaudit.files import TABLE_SUFFIXES, is_hidden, is_table
from oddsaudit.inputs.names import did_you_mean
from oddsaudit.inputs.tables import large_text, unpack
from oddsaudit.inputs.tables.delimited import TextFile, decode
from oddsaudit.inputs.tables.frames import from_parquet, from_parquet_bytes
from oddsaudit.inputs.tables.json_records import from_json, is_json
from oddsaudit.inputs.tables.large_text import LargeText
from oddsaudit.inputs.tables.table_file import Part
from oddsaudit.inputs.tables.workbook import open_workbook

_NAMED = 50
_START = 300_000  # bytes


@dataclass
class Opener:
    sheet: str | None = None
    header_row: int | None = None
    parts: list[Part] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    _several: bool = False
    _seen: dict[object, str] = field(default_factory=dict)

    def open(self, paths: Sequence[Path], skip: set[Path]) -> None:
        """A folder's JSON and archives may be anything, so they come last, and are passed over if they do not fit."""
        sure, unsure = [], []
        for path in paths:
            tables, others = files_under(path, skip)
            self.unread += map(str, others)
            sure += [file for file in tables if file == path or _is_surely_table(file)]
            unsure += [file for file in tables if file != path and not _is_surely_table(file)]
        self._several = len(sure) + len(unsure) > 1
        for done, file in enumerate(sure):
            progress.step("Opening files", done, len(sure))
            self.parts += self._parts(file)
            self.files.append(file)
        usual, errors = {key for part in self.parts for key in part.keys}, []
        for file in unsure:
            try:
                parts = list(self._parts(file))
            except InputError as error:
                errors.append(error)
                self.unread.append(
                    f"{file} ({error.cause.removeprefix(f'{file} ').split('. ')[0].rstrip('.')})"
                )
                continue
            fitting = [
                part
                for part in parts
                if not usual or 2 * len(usual & {*part.keys}) > min(len(usual), len(part.keys))
            ]
            self.unread += (f"{part.name} (other columns)" for part in parts if part not in fitting)
            self.parts += fitting
            self.files += [file] * bool(fitting)
        if not self.parts:
            raise errors[0]

    def _parts(self, file: Path) -> Iterator[Part]:
        if mark := _parquet_mark(file):
            self._refuse_copy(str(file), mark)
            yield from_parquet(file, str(file))
            return
        if (large := LargeText.of(file)) and not is_json(decode(str(file), large[:_START].encode())):
            if self._several:
                self._refuse_copy(str(file), large)
            yield TextFile(str(file), large, self.header_row, file)
            return
        for name, content in unpack.contents(file, self.unread):
            if self._several or name != str(file):
                self._refuse_copy(name, content)
            if content.startswith(unpack.PARQUET):
                yield from_parquet_bytes(content, name)
            elif content.startswith((unpack.ZIP, unpack.OLD_EXCEL)):
                yield from open_workbook(name, content, self.sheet, self.header_row)
            else:
                text = decode(name, content)
                path = file if file.is_file() and file.stat().st_size == len(content) else None
                yield from_json(name, text) if is_json(text) else TextFile(name, text, self.header_row, path)

    def _refuse_copy(self, name: str, content: bytes | LargeText) -> None:
        key = large_text.mark(content)
        if key in self._seen:
            raise InputError(f"{self._seen[key]} and {name} are the same file, or copies. Give it once.")
        self._seen[key] = name


def files_under(path: Path, skip: set[Path]) -> tuple[list[Path], list[Path]]:
    """The file itself; or the tables in a folder and below it, and its other files, apart from those in `skip`."""
    if path != unpack.STANDARD_INPUT and not os.path.exists(path):  # noqa: PTH110 - Path's raises on a long name
        siblings = [other.name for other in path.parent.iterdir()] if os.access(path.parent, os.X_OK) else []
        raise InputError(f"{str(path)[:300]} does not exist.{did_you_mean(path.name, siblings)}")
    if path == unpack.STANDARD_INPUT or not path.is_dir():
        return [path], []
    tables, others, closed = list[Path](), list[Path](), list[OSError]()
    for folder, folders, names in os.walk(path, onerror=closed.append):
        folders[:] = sorted(name for name in folders if not is_hidden(name))
        others += filter(Path.is_symlink, (Path(folder, name) for name in folders))
        for file in (Path(folder, name) for name in sorted(names) if not is_hidden(name)):
            if not (skip and file.resolve() in skip):
                (tables if is_table(file.name) and file.is_file() else others).append(file)
    if not tables:
        raise InputError(f"The folder {path} holds no CSV, Parquet, Excel or JSON file.")
    return tables, others + [Path(error.filename) for error in closed]


def unread_note(names: Sequence[str]) -> list[str]:
    more = f" and {len(names) - _NAMED:,} more" * (len(names) > _NAMED)
    return [f"Not read: {', '.join(names[:_NAMED])}{more}."] * bool(names)


def _is_surely_table(file: Path) -> bool:
    return file.name.lower().endswith(TABLE_SUFFIXES)


def _parquet_mark(file: Path) -> bytes | None:
    """The two ends of a Parquet file, which DuckDB reads in place. The footer describes all of its data."""
    if file == unpack.STANDARD_INPUT or not (file.is_file() and os.access(file, os.R_OK)):
        return None
    with file.open("rb") as stream:
        if stream.read(4) != unpack.PARQUET:
            return None
        start = stream.read(1 << 18)
        stream.seek(max(file.stat().st_size - (1 << 18), 0))
        return start + stream.read()
