"""The engine for a history that is past one machine. It runs the same SQL as DuckDB does."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar

from oddsaudit.errors import ServiceError
from oddsaudit.inputs.history.engine import Arrays, Kind

try:
    import pyarrow  # type: ignore[import-untyped]
    from py4j.protocol import Py4JError  # type: ignore[import-untyped]
    from pyspark.errors import PySparkException
    from pyspark.sql import SparkSession
except ImportError as error:
    raise ServiceError("The Spark engine is an extra: pip install 'oddsaudit[spark]'") from error

_KINDS: dict[str, Kind] = {
    "timestamp": "instant",
    "timestamp_ntz": "local",
    "date": "date",
    **dict.fromkeys(("byte", "short", "integer", "long"), "integer"),
    "float": "single",
    "double": "number",
    "decimal": "number",
}
_SINCE_1970 = "try_cast({0} as timestamp_ntz) - timestamp_ntz '1970-01-01'"
_LOCAL = f"cast(cast({_SINCE_1970} as decimal(19, 6)) * 1000000 as bigint)"


class Spark:
    # None of these depends on the session's time zone, which is the user's to set.
    microseconds: ClassVar[Mapping[Kind, str]] = {
        "instant": "unix_micros({0})",
        "local": _LOCAL,
        "date": _LOCAL,
        "text": "case when {0} rlike ':[0-9.]+ ?[Z+U-]' then unix_micros(try_cast({0} as timestamp)) "
        f"else {_LOCAL} end",
    }
    whole_division: ClassVar[str] = "div"

    def __init__(self, session: SparkSession, frame: Any = None) -> None:
        self.session, self.frame = session, frame

    def open_parquet(self, files: Sequence[Path]) -> None:
        self.frame = self.session.read.option("mergeSchema", True).parquet(*_literal(files))

    def open_csv(self, files: Sequence[Path]) -> None:
        self.frame = self.session.read.csv(
            _literal(files), header=True, escape='"', enforceSchema=False, mode="FAILFAST"
        )

    def columns(self) -> list[tuple[str, Kind]]:
        return [(field.name, _KINDS.get(field.dataType.typeName(), "text")) for field in self.frame.schema]

    def query(self, sql: str, spine: Arrays | None = None) -> Arrays:
        table = self._select(sql, spine).toArrow()
        return {name: table[name].to_numpy() for name in table.column_names}

    def rewrite(self, sql: str, spine: Arrays | None = None) -> None:
        self.frame = self._select(sql, spine)

    def _select(self, sql: str, spine: Arrays | None) -> Any:
        frames = {"history": self.frame.toDF(*(f"c{i}" for i in range(len(self.frame.columns))))}
        if spine:
            frames["spine"] = self.session.createDataFrame(pyarrow.table(dict(spine))).hint("broadcast")
        return self.session.sql(sql, **frames)


@contextmanager
def cluster(master: str | None, frame: Any = None) -> Iterator[Spark]:
    """Use the frame's session or the active one, or else start one that lasts as long as the block."""
    session = SparkSession.getActiveSession() if frame is None else frame.sparkSession
    ours = session is None
    try:
        session = session or _start(master)
        yield Spark(session, frame)
    except (PySparkException, Py4JError) as error:
        raise ServiceError(f"Spark failed: {' '.join(str(error).splitlines()[:2])[:400]}") from error
    finally:
        if ours and session:
            session.stop()


def _start(master: str | None) -> SparkSession:
    builder = SparkSession.Builder().appName("oddsaudit").config("spark.ui.enabled", "false")
    builder = builder.config("spark.sql.legacy.parquet.nanosAsLong", "true")  # as pandas writes times
    return (builder.master(master) if master else builder).getOrCreate()


def _literal(files: Sequence[Path]) -> list[str]:
    """Hadoop takes a path for a pattern, unless it is escaped."""
    return [re.sub(r"([][{}*?\\])", r"\\\1", str(file.resolve())) for file in files]
