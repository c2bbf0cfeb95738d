"""The files that a command writes. None may replace an input, or another output."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from oddsaudit import files, progress
from oddsaudit.errors import InputError

if TYPE_CHECKING:
    from oddsaudit.result import Result

_FORMATS = {"table": ("csv", "md", "tex"), "chart": ("svg", "png", "pdf")}


@dataclass(frozen=True)
class Outputs:
    json: files.PathLike | None = None
    html: files.PathLike | None = None
    tables: files.PathLike | None = None
    table_format: str | None = None
    charts: files.PathLike | None = None
    chart_format: str | None = None

    @property
    def prints_json(self) -> bool:
        return str(self.json) == "-"

    def check(self, inputs: Iterable[files.PathLike]) -> None:
        """Refuse, before the work, what could not be written after it."""
        inputs = list(inputs)
        if "-" in map(str, (self.html, self.tables, self.charts)):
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
        documents = list(filter(None, map(self._path, ("json", "html"))))
        for path in documents:
            files.check_output(path, inputs)
        _check_distinct([*documents, *set(filter(None, map(self._path, ("tables", "charts"))))])

    def write(self, result: Result) -> list[str]:
        """Write everything, and say what was written."""
        documents = {"json": result.to_json, "html": result.to_html}
        planned = [(path, documents[name]) for name in documents if (path := self._path(name))]
        exhibits = {kind: list(self._exhibits(kind, result)) for kind in _FORMATS if self._path(f"{kind}s")}
        every = [pair for pairs in exhibits.values() for pair in pairs]
        _check_distinct([path for path, _ in (*planned, *every)])
        for path, _ in every:
            path.parent.mkdir(exist_ok=True)
            files.check_output(path, result.input.files)
        for path, render in planned:
            progress.step(f"Writing {path.name}")
            files.write(path, render(), inputs=result.input.files)
        for done, (path, exhibit) in enumerate(every):
            progress.step("Writing tables and charts", done, len(every))
            exhibit.save(path)
        folders = [f"{len(pairs)} {kind}s in {self._path(f'{kind}s')}" for kind, pairs in exhibits.items()]
        return [str(path) for path, _ in planned] + folders

    def _exhibits(self, kind: str, result: Result) -> Iterator[tuple[Path, Any]]:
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


def _check_distinct(paths: Iterable[Path]) -> None:
    seen = set()
    for path in paths:
        if os.path.realpath(path) in seen:
            raise InputError(f"Two outputs are both named {path}. Give each its own name.")
        seen.add(os.path.realpath(path))
