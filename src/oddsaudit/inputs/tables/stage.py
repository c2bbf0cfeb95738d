"""The first stage of `read`: open everything that the user gave. No column is read yet."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from oddsaudit.errors import InputError
from oddsaudit.inputs.names import fold, shown, tidy
from oddsaudit.inputs.tables.open_table import as_paths, is_workbook, open_as_asked, open_table
from oddsaudit.inputs.tables.table import Table
from oddsaudit.options.table import Options


@dataclass(frozen=True, eq=False)
class Tables:
    main: Table
    joined: Table | None
    aliases: Mapping[str, str]
    """For the join: what each other name stands for, both folded."""
    files: tuple[str, ...]
    """Every file that was opened."""


def open_tables(data: Any, options: Options) -> Tables:
    join, sheet = options.get("join"), options.get("sheet")
    others = [
        path for name in ("join", "aliases", "history") if name in options for path in as_paths(options[name])
    ]
    for_join = join is not None and is_workbook(join) and not is_workbook(data)
    main = open_as_asked(data, {**options, "sheet": None if for_join else sheet}, others)
    if join is None:
        return Tables(main, None, {}, main.files)
    joined = open_as_asked(
        join, {**options, "sheet": sheet if for_join else None, "header_row": None}, name="the second table"
    )
    main.notes += joined.notes
    aliases, files = _read_aliases(options.get("aliases"))
    return Tables(main, joined, aliases, (*main.files, *joined.files, *files))


def _read_aliases(aliases: Any) -> tuple[dict[str, str], tuple[str, ...]]:
    """Other names for one thing, from a dict or a file of two columns, and the files that were read."""
    files: tuple[str, ...] = ()
    if aliases is None or isinstance(aliases, Mapping):
        rows = [(str(one), str(other)) for one, other in (aliases or {}).items()]
    else:
        table = open_table(aliases)
        rows = [(part.header[0], part.header[1]) for part in table.parts]  # a header is optional
        for part in table.parts:
            for _, columns in part.batches([0, 1]):
                rows += zip(*(map(str, cells) for cells in columns), strict=True)
        files = table.files
    found: dict[str, str] = {}
    for one, other in rows:
        meaning = fold(tidy(other))
        if meaning and found.setdefault(fold(tidy(one)), meaning) != meaning:
            raise InputError(f"The aliases give {shown(one)} two meanings. Keep one.", option="aliases")
    return found, files
