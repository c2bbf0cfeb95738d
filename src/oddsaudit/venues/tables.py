"""The two Parquet files of a download."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
lazy import duckdb

from oddsaudit import files
from oddsaudit.errors import ServiceError
from oddsaudit.inputs.history.folder import MARKETS, PRICES
from oddsaudit.venues.venue import Market, Tick

_COLUMNS = {
    **dict.fromkeys(("market", "question", "priced"), "varchar"),
    "outcome": "boolean",
    "event": "varchar",
    "multi_outcome": "boolean",
    "category": "varchar",
    "volume": "double",
    **dict.fromkeys(("opened", "scheduled", "closed"), "timestamptz"),
    **dict.fromkeys(("fee_rate", "fee_exponent"), "double"),
}
_TIME = "epoch_ms(cast({} as bigint))"


class Tables:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection
        connection.execute("set TimeZone = 'UTC'; set enable_progress_bar = false")
        connection.execute(f"create table markets ({', '.join(map(' '.join, _COLUMNS.items()))})")
        connection.execute(
            "create table prices (market varchar, time timestamptz, price double, volume double)"
        )

    def add(self, market: Market, ticks: Sequence[Tick]) -> None:
        cells: dict[str, Any] = dict(market)
        cells["question"] = market["question"].encode(errors="replace").decode()  # JSON allows half an emoji
        slots = ", ".join(_TIME.format("?") if type_ == "timestamptz" else "?" for type_ in _COLUMNS.values())
        self._connection.execute(f"insert into markets values ({slots})", [cells[name] for name in _COLUMNS])
        time, price, volume = np.array(ticks, dtype=float).T.copy()
        self._connection.register("ticks", {"time": time, "price": price, "volume": volume})
        self._connection.execute(
            f"insert into prices select ?, {_TIME.format('time')}, price, nullif(volume, 'nan') from ticks",
            [market["market"]],
        )

    def save(self, folder: Path) -> None:
        for table, name in (("markets", MARKETS), ("prices", PRICES)):
            with files.replacing(folder / name) as draft:
                self._connection.table(table).to_parquet(str(draft), compression="zstd")


@contextmanager
def new_tables() -> Iterator[Tables]:
    with tempfile.TemporaryDirectory(prefix="oddsaudit-") as spill:
        config: dict[str, Any] = {
            "memory_limit": "1GB",
            "temp_directory": spill,
            "autoinstall_known_extensions": False,
        }
        try:
            with duckdb.connect(config=config) as connection:
                yield Tables(connection)
        except duckdb.Error as error:
            raise ServiceError(f"The tables cannot be written: {str(error).splitlines()[0]}") from error
