"""The files that a command writes. None may replace an input, or another output."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Protocol, TypedDict

from oddsaudit import files, progress
from oddsaudit.cli import console
from oddsaudit.errors import InputError
from oddsaudit.options.read import ReadOptions
from oddsaudit.options.table import Option
lazy from oddsaudit.inputs.reader import read
lazy from oddsaudit.markets import Markets
lazy from oddsaudit.provenance import Provenance

_FORMATS = {"table": ("csv", "md", "tex"), "chart": ("svg", "png", "pdf")}
_DOCUMENTS = ("json", "html", "bets")


class JsonOutput(TypedDict, total=False):
    json: Annotated[Path, Option("FILE|-", "Write the results as JSON; - prints them.", parse=Path)]


class PageOutputs(JsonOutput, total=False):
    html: Annotated[Path, Option("FILE", "Write the report.", parse=Path)]


class ReportOutputs(PageOutputs, total=False):
    tables: Annotated[Path, Option("DIR", "Write each of the report's tables.", parse=Path)]
    table_format: Annotated[str, Option("csv|md|tex", "Their format (csv).")]
    charts: Annotated[Path, Option("DIR", "Write each of the report's charts.", parse=Path)]
    chart_format: Annotated[str, Option("svg|png|pdf", "Their format (svg).")]


class Shown(Protocol):
    """A result. It has `to_html`, `tables` and `charts` too, where its command has those flags."""

    def to_json(self) -> str: ...


class FromFiles(Shown, Protocol):
    @property
    def input(self) -> Provenance: ...


def deliver(paths: Sequence[Path], outputs: JsonOutput, make: Callable[[], FromFiles]) -> None:
    """Make a result from the files at `paths`, write its outputs, and print it."""
    _refuse_stray_columns(paths)
    wanted = Outputs(**outputs)
    wanted.check(paths)
    result = make()
    written = wanted.write(result, result.input.files)
    console.say(wanted.text(result))
    for what in written:
        console.say(f"Wrote {what}", err=wanted.prints_json)


def deliver_study(
    paths: Sequence[Path], reading: ReadOptions, outputs: JsonOutput, study: Callable[[Markets], FromFiles]
) -> None:
    """`deliver` a study of the markets in the files."""

    def make() -> FromFiles:
        markets = read(paths, **reading)
        Outputs(**outputs).check(markets.provenance.files)
        return study(markets)

    deliver(paths, outputs, make)


@dataclass(frozen=True)
class Outputs:
    json: files.PathLike | None = None
    html: files.PathLike | None = None
    bets: files.PathLike | None = None
    tables: files.PathLike | None = None
    table_format: str | None = None
    charts: files.PathLike | None = None
    chart_format: str | None = None

    @property
    def prints_json(self) -> bool:
        return str(self.json) == "-"

    def text(self, result: Shown) -> str:
        return result.to_json() if self.prints_json else str(result)

    def check(self, inputs: Iterable[files.PathLike]) -> None:
        """Refuse, before the work, what could not be written after it."""
        inputs = list(inputs)
        if bets := self._path("bets"):
            _check_bets(bets, inputs)
        for name in ("json", "html"):  # `--html *.csv` would otherwise write the report over the first file
            if (path := self._path(name)) and path.suffix.lower() in files.TABLE_SUFFIXES:
                raise InputError(
                    f"--{name} names the file to write, and {path} looks like data. "
                    f"Give a name that ends in .{name}."
                )
        if "-" in map(str, (self.html, self.bets, self.tables, self.charts)):
            raise InputError("Only --json can be printed. Give the other outputs a name.")
        for kind, allowed in _FORMATS.items():
            form, folder = getattr(self, f"{kind}_format"), self._path(f"{kind}s")
            if form is not None and (form not in allowed or folder is None):
                raise InputError(
                    f"--{kind}-format takes one of {', '.join(allowed)}, and needs --{kind}s DIR."
                )
            if folder is not None and not folder.is_dir() and (folder.exists() or not folder.parent.is_dir()):
                raise InputError(f"Cannot make the folder {folder} for --{kind}s.")
        if (tables := self._path("tables")) and any(
            tables.resolve().is_relative_to(Path(path).resolve()) for path in inputs
        ):
            raise InputError(
                f"{tables} is in an input folder, where its tables would be read as data next time."
            )
        documents = list(filter(None, map(self._path, _DOCUMENTS)))
        for path in documents:
            files.check_output(path, inputs)
        _check_distinct([*documents, *set(filter(None, map(self._path, ("tables", "charts"))))])

    def write(self, result: Shown, inputs: Sequence[files.PathLike]) -> list[str]:
        """Write everything, and say what was written."""
        planned = [(path, getattr(result, f"to_{name}")) for name in _DOCUMENTS if (path := self._path(name))]
        exhibits = {kind: list(self._exhibits(kind, result)) for kind in _FORMATS if self._path(f"{kind}s")}
        every = [pair for pairs in exhibits.values() for pair in pairs]
        _check_distinct([path for path, _ in (*planned, *every)])
        for path, _ in every:
            path.parent.mkdir(exist_ok=True)
            files.check_output(path, inputs)
        for path, render in planned:
            progress.step(f"Writing {path.name}")
            files.write(path, render(), inputs=inputs)
        for done, (path, exhibit) in enumerate(every):
            progress.step("Writing tables and charts", done, len(every))
            exhibit.save(path)
        folders = [f"{len(pairs)} {kind}s in {self._path(f'{kind}s')}" for kind, pairs in exhibits.items()]
        return [str(path) for path, _ in planned] + folders

    def _exhibits(self, kind: str, result: Shown) -> Iterator[tuple[Path, Any]]:
        exhibits: Mapping[str, Any] = getattr(result, f"{kind}s")
        folder, form = self._path(f"{kind}s") or Path(), getattr(self, f"{kind}_format") or _FORMATS[kind][0]
        used: set[str] = set()
        for number, (name, exhibit) in enumerate(exhibits.items(), 1):
            stem = re.sub(r"[^\w-]+", "-", name).strip("-")[:60]  # a name may hold a user's text
            stem += f".{number}" * (stem.casefold() in used)
            used.add(stem.casefold())
            yield folder / f"{stem}.{form}", exhibit

    def _path(self, name: str) -> Path | None:
        given = getattr(self, name)
        return None if given is None or str(given) == "-" else Path(given).expanduser()


def _check_bets(path: Path, inputs: Sequence[files.PathLike]) -> None:
    """It is a table like the inputs, so a slip such as `--bets *.csv` could replace one."""
    if path.suffix.lower() != ".csv":
        raise InputError(f"--bets writes CSV, so end {path} in .csv.")
    if any(path.resolve().parent.is_relative_to(Path(folder).resolve()) for folder in inputs):
        raise InputError(f"{path} is in an input folder, where it would be read as data next time.")
    if path.is_file():
        with path.open("rb") as file:
            if b'"event","pick","bookmaker"' not in file.read(60):
                raise InputError(
                    f"{path} exists, and is not a list of bets that was saved here. Choose another name."
                )


def _check_distinct(paths: Iterable[Path]) -> None:
    seen = set()
    for path in paths:
        if os.path.realpath(path) in seen:
            raise InputError(f"Two outputs are both named {path}. Give each its own name.")
        seen.add(os.path.realpath(path))


def _refuse_stray_columns(paths: Sequence[Path]) -> None:
    """In `--odds H D A`, the shell makes paths of D and A."""
    for path in paths[1:]:
        if path.stem == str(path) and len(path.stem) < 100 and not path.exists():
            raise InputError(
                f"{path} does not exist. If it is a column, join the names with commas and no spaces, as in "
                "--odds H,D,A."
            )
