"""What a download has already learnt, kept on disk.

A download is resumed by running it again from the start: each step that was finished is answered from here.
A step is stored whole or not at all, so a kill loses nothing and doubles nothing.
"""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from oddsaudit.errors import ServiceError


class Journal:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def once(self, key: str, work: Callable[[], Any]) -> Any:
        """The JSON value that `work` gave, now or in an earlier run."""
        stored = self._connection.execute("select value from steps where key = ?", [key]).fetchone()
        if stored is None:
            stored = [json.dumps(work())]
            self._connection.execute("insert into steps values (?, ?)", [key, stored[0]])
        return json.loads(stored[0])

    def repeats(self, key: str) -> bool:
        """Note that something happened, and say whether it had before."""
        return not self._connection.execute("insert or ignore into steps values (?, 'null')", [key]).rowcount


@contextmanager
def open_journal(path: Path) -> Iterator[Journal]:
    """The journal stays locked while it is open, so that two downloads cannot share a folder."""
    try:
        with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as connection:
            connection.executescript(
                "pragma locking_mode = exclusive; pragma journal_mode = wal; pragma synchronous = normal;"
                "create table if not exists steps (key text primary key, value text not null)"
            )
            yield Journal(connection)
    except sqlite3.Error as error:
        busy = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
        raise ServiceError(
            f"Another download is using {path.parent}." if busy else f"Cannot use {path}: {error}."
        ) from error
