"""From what the user gave as a history to ticks in an engine."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import duckdb
import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.history import venue_trades
from oddsaudit.inputs.history.columns import Request
from oddsaudit.inputs.history.engine import Engine, embedded
from oddsaudit.inputs.history.ticks import Ticks, in_place, interpreted
from oddsaudit.inputs.tables.open_table import as_paths, open_table
from oddsaudit.inputs.tables.opener import files_under, unread_note
from oddsaudit.inputs.tables.table import choice

LARGE_CSV = 20_000_000
"""Bytes past which plain CSV is left to the engine, which is faster but does not number rows."""


def find_files(history: Any) -> list[Path]:
    """The files of a history, each once; none for a frame or a dict."""
    found = {file.resolve(): file for path in as_paths(history) for file in _tables_under(path)}
    return list(found.values())


def unread_files(history: Any, files: Sequence[Path]) -> list[str]:
    """A note that names the other files in a history's folders."""
    every = (file for path in as_paths(history) for found in files_under(path, set()) for file in found)
    read = set(files)
    return unread_note([str(file) for file in every if file not in read])


def _tables_under(path: Path) -> list[Path]:
    """Beside other tables, JSON is a program's notes on them."""
    tables = files_under(path, set())[0]
    return [file for file in tables if file.suffix.lower() != ".json"] or tables


@contextmanager
def open_history(
    history: Any,
    files: Sequence[Path],
    request: Request,
    ids: Sequence[str],
    engine: str | None,
    master: str | None,
) -> Iterator[Ticks]:
    """Leave the history where it is if the engine can read its cells, and otherwise load it as any table."""
    is_spark_frame = type(history).__module__.startswith("pyspark.sql")
    engine = choice(engine, ("duckdb", "spark"), "engine") or (
        "spark" if master or is_spark_frame else "duckdb"
    )
    if engine == "duckdb" and (master or is_spark_frame):
        raise InputError("A master URL or a Spark data frame needs --engine spark.", option="engine")
    with ExitStack() as stack:
        ticks = None
        if engine == "spark" and (files or is_spark_frame):
            from oddsaudit.inputs.history.spark import cluster

            spark = stack.enter_context(cluster(master, history if is_spark_frame else None))
            ticks = (
                _in_engine(spark, request, ids) if is_spark_frame else _files(spark, files, request, ids, 0)
            )
        if ticks is None and is_spark_frame:
            raise InputError(
                "In a Spark data frame, prices must be numbers, and times must be timestamps, "
                "Unix times or ISO 8601 text. Cast the columns first.",
                option="history",
            )
        if ticks is None:
            ticks = _on_this_machine(stack, history, files, request, ids)
            if engine == "spark":
                ticks = replace(
                    ticks, notes=(*ticks.notes, "Spark cannot read this history in place, so was not used.")
                )
        yield ticks


def _on_this_machine(
    stack: ExitStack, history: Any, files: Sequence[Path], request: Request, ids: Sequence[str]
) -> Ticks:
    engine, ticks = stack.enter_context(embedded()), None
    if files:
        ticks = _files(engine, files, request, ids, LARGE_CSV)
    elif _is_typed(history):
        with suppress(InputError, ImportError, duckdb.Error):  # the table reader does better, or says why not
            engine.open_frame(history)
            ticks = _in_engine(engine, request, ids)
    if ticks is None:
        table = open_table(files or history, decimal=request.decimal, date_order=request.date_order)
        if form := venue_trades.form_of(table.has, request):
            venue_trades.load(engine, table, form)
            ticks = _in_engine(engine, request, ids)
        ticks = ticks or interpreted(engine, table, request, ids)
    return ticks


def _in_engine(engine: Engine, request: Request, ids: Sequence[str]) -> Ticks | None:
    return in_place(engine, venue_trades.rewritten(engine, request), ids)


def _files(
    engine: Engine, files: Sequence[Path], request: Request, ids: Sequence[str], large: int
) -> Ticks | None:
    if not all(file.is_file() for file in files):  # a pipe can be read only once
        return None
    starts = {_first_line(file) for file in files}
    if all(start.startswith(b"PAR1") for start in starts):
        engine.open_parquet(files)
        return _in_engine(engine, request, ids)
    if len(starts) == 1 and sum(file.stat().st_size for file in files) > large:
        with suppress(InputError, duckdb.Error):  # another separator or encoding, or a title above the header
            engine.open_csv(files)
            return _in_engine(engine, request, ids)
    return None


def _first_line(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.readline(10_000)


def _is_typed(history: Any) -> bool:
    if isinstance(history, Mapping):
        return all(isinstance(cells, np.ndarray) and cells.ndim == 1 for cells in history.values())
    return hasattr(history, "__arrow_c_stream__") and hasattr(history, "__len__")
