"""What the reduction needs of an SQL engine, and the default one: DuckDB, embedded."""

import glob
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar, Literal, Protocol

import duckdb
from numpy.typing import NDArray

from oddsaudit.errors import InputError

Arrays = Mapping[str, NDArray[Any]]
Kind = Literal["instant", "local", "date", "integer", "single", "number", "text"]
"""The type of a column. An instant has a time zone; a local time has none, and is taken as UTC."""

MEMORY_LIMIT = "1GB"
"""Past this, DuckDB works on disk."""

_KINDS: dict[str, Kind] = {"DATE": "date", "FLOAT": "single", "DOUBLE": "number", "DECIMAL": "number"}


class Engine(Protocol):
    """Holds one history, whose columns SQL knows as c0, c1, ...: no user's text is ever part of a query."""

    microseconds: ClassVar[Mapping[Kind, str]]
    """SQL for the Unix time of the column `{0}`, by its kind; null where text is no time."""
    whole_division: ClassVar[str]

    def open_parquet(self, files: Sequence[Path]) -> None: ...

    def open_csv(self, files: Sequence[Path]) -> None:
        """Open comma-separated UTF-8 with a header, every column as text."""

    def columns(self) -> list[tuple[str, Kind]]: ...

    def query(self, sql: str, spine: Arrays | None = None) -> Arrays:
        """Run SQL in which `{history}` is the history and `{spine}` a small table. It must give no nulls."""

    def rewrite(self, sql: str, spine: Arrays | None = None) -> None:
        """From now on the history is what this SQL selects. Nothing is computed yet."""


class DuckDB:
    microseconds: ClassVar[Mapping[Kind, str]] = {
        "instant": "epoch_us({0})",
        "local": "epoch_us({0})",
        "date": "epoch_us({0})",
        "text": "epoch_us(try_cast({0} as timestamptz))",
    }
    whole_division: ClassVar[str] = "//"

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection = connection
        self.described: list[tuple[str, Kind]] = []
        self._versions = 0

    def open_parquet(self, files: Sequence[Path]) -> None:
        # In a partitioned folder, such as market=a/ beside market=b/, a column is in the paths.
        partitioned = len({file.parent for file in files}) > 1 and all(
            "=" in file.parent.name for file in files
        )
        self._open(
            self.connection.read_parquet(_literal(files), union_by_name=True, hive_partitioning=partitioned)
        )

    def open_csv(self, files: Sequence[Path]) -> None:
        paths: Any = _literal(files)
        self._open(self.connection.read_csv(paths, header=True, sep=",", all_varchar=True, skiprows=0))

    def open_frame(self, frame: Any) -> None:
        """Open a data frame or a dict of arrays, without copying it."""
        self.connection.register("frame", frame)
        self._open(self.connection.table("frame"))

    def columns(self) -> list[tuple[str, Kind]]:
        return self.described

    def query(self, sql: str, spine: Arrays | None = None) -> Arrays:
        text = self._bound(sql, spine, "spine")
        with ThreadPoolExecutor(1) as pool:  # the thread that runs a query does not see Ctrl-C
            try:
                result: Any = pool.submit(lambda: self.connection.execute(text).fetchnumpy()).result()
            except KeyboardInterrupt:
                self.connection.interrupt()
                raise
        return dict(result)

    def rewrite(self, sql: str, spine: Arrays | None = None) -> None:
        self._open(self.connection.sql(self._bound(sql, spine, f"spine{self._versions}")))

    def _bound(self, sql: str, spine: Arrays | None, name: str) -> str:
        if spine:
            self.connection.register("given", dict(spine))
            self.connection.execute(f"create or replace table {name} as from given")
        return sql.format(history=f"history{self._versions}", spine=name)

    def _open(self, relation: duckdb.DuckDBPyRelation) -> None:
        kinds = [_kind(str(type_)) for type_ in relation.types]
        self.described = list(zip(relation.columns, kinds, strict=True))
        self._versions += 1
        numbered = relation.project(", ".join(f"#{i + 1} as c{i}" for i in range(len(kinds))))
        numbered.create_view(f"history{self._versions}")


@contextmanager
def embedded() -> Iterator[DuckDB]:
    with tempfile.TemporaryDirectory(prefix="oddsaudit-") as spill:
        config: dict[str, Any] = {
            "memory_limit": MEMORY_LIMIT,
            "temp_directory": spill,
            "autoinstall_known_extensions": False,
        }
        try:
            with duckdb.connect(config=config) as connection:
                connection.execute("set TimeZone = 'UTC'; set enable_progress_bar = false")
                connection.execute("set perfect_ht_threshold = 18")  # group by position, not by hash
                yield DuckDB(connection)
        except duckdb.OutOfMemoryException as error:
            raise MemoryError from error
        except duckdb.Error as error:
            reason = str(error).splitlines()[0][:300]
            raise InputError(f"The history cannot be read: {reason}", option="history") from error


def _literal(files: Sequence[Path]) -> list[str]:
    """DuckDB takes a path for a pattern or a URL, unless it is absolute and escaped."""
    return [glob.escape(str(file.resolve())) for file in files]


def _kind(name: str) -> Kind:
    if name.startswith("TIMESTAMP"):
        return "instant" if "ZONE" in name else "local"
    if name.endswith(("INT", "INTEGER")):
        return "integer"
    return _KINDS.get(name.partition("(")[0], "text")
