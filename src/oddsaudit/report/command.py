"""The command that repeats an audit."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from oddsaudit.analyses.study import Study
from oddsaudit.options.audit import AuditOptions
from oddsaudit.options.read import ReadOptions
from oddsaudit.options.table import Option, Options, declared, flag
from oddsaudit.provenance import Provenance
from oddsaudit.report.shells import for_posix, for_powershell

_TITLE = "To repeat this audit"
_LONGEST = 200_000
_IN_MEMORY = "(data in memory)"


@dataclass(frozen=True)
class Command:
    title: str
    text: str
    note: str = ""
    powershell: str = ""
    """The same command for PowerShell, in the rare case that `text` does not run there."""


def command(study: Study) -> Command:
    return repeat("audit", study.input, AuditOptions, vars(study.settings))


def repeat(name: str, origin: Provenance, table: type, settings: Options) -> Command:
    """A shell command where everything came from files, and otherwise the calls in Python.

    `name` is that of the subcommand, and of the function that takes `Markets` and the options in `table`.
    """
    reading, own = _changed(ReadOptions, origin.options), _changed(table, settings)
    markets = "markets" if origin.simulated else f"oddsaudit.read({_data(origin)}{_keywords(reading)})"
    flags = [*_flags(ReadOptions, reading), *_flags(table, own)]
    return _command(name, origin, flags, f"oddsaudit.{name}({markets}{_keywords(own)})", settings)


def repeat_record(name: str, function: str, origin: Provenance, table: type, options: Options) -> Command:
    """As `repeat`, for a function that reads its own table."""
    own = _changed(table, options)
    call = f"oddsaudit.{function}({_data(origin)}{_keywords(own)})"
    return _command(name, origin, list(_flags(table, own)), call, options)


def _command(name: str, origin: Provenance, flags: Sequence[str], call: str, settings: Options) -> Command:
    note = "The random numbers came from a generator, so the replayed figures will differ a little."
    note *= settings.get("rng", 0) is None
    if origin.paths and _IN_MEMORY not in flags:
        paths = (f"./{path}" if path.startswith("-") and path != "-" else path for path in origin.paths)
        words = ["oddsaudit", name, *paths, *flags]
        text, powershell = (" ".join(map(shell, words)) for shell in (for_posix, for_powershell))
    else:
        text = powershell = call
        note = f"The data were {'simulated' if origin.simulated else 'given in Python'}: supply the same again. {note}"
    if len(text) > _LONGEST:
        return Command(
            _TITLE, "", "The command is too long to show. The JSON results list its files and options."
        )
    return Command(_TITLE, text, note.strip(), powershell * (powershell != text))


def amended(arguments: Sequence[str], options: Options) -> str:
    """A command as it was typed, with these options of `read` added, or in place of those of the same name.

    >>> amended(["audit", "a b.csv", "--labels", "x", "--by=team"], {"labels": "1,0,2", "void": "-1"})
    "oddsaudit audit 'a b.csv' --by=team --labels '1,0,2' --void=-1"
    """
    replaced = {flag(name) for name in options}
    kept = (
        word
        for before, word in pairwise(["", *arguments])
        if before not in replaced and word.partition("=")[0] not in replaced
    )
    return " ".join(["oddsaudit", *map(quoted, (*kept, *_flags(ReadOptions, options)))])


def quoted(word: str) -> str:
    """For a command that is printed in a terminal, and so will be run on this system."""
    return for_powershell(word) if os.name == "nt" else for_posix(word)


def _changed(table: type, options: Options) -> Options:
    plain = {name: _plain(value) for name, value in options.items()}
    return {
        name: value for name, value in plain.items() if value not in (None, declared(table)[name].default)
    }


def _data(origin: Provenance) -> str:
    return repr(list(origin.paths)) if origin.paths else "data"


def _flags(table: type, options: Options) -> Iterator[str]:
    for name, value in options.items():
        option = declared(table).get(name) or Option("", "", parse=type(value))
        if value is None:
            continue
        if option.parse is bool:
            yield from filter(None, [flag(name) if value else option.opposite])
            continue
        if isinstance(value, dict):
            value = [f"{key}={_joined(item)}" for key, item in value.items()]
        for item in map(_joined, value if option.many and isinstance(value, list) else [value]):
            yield from [f"{flag(name)}={item}"] if item.startswith("-") else [flag(name), item]


def _joined(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)


def _keywords(values: Mapping[str, Any]) -> str:
    return "".join(f", {name}={value!r}" for name, value in values.items())


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, str):
        return list(map(_plain, value))
    return os.fspath(value) if isinstance(value, os.PathLike) else value
