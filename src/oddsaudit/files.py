"""Writing files without losing any."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from oddsaudit.errors import InputError

PathLike = str | os.PathLike[str]
TABLE_SUFFIXES = (".csv", ".tsv", ".parquet", ".xlsx", ".xlsm", ".xls")
RECORD_SUFFIXES = (".json", ".jsonl", ".ndjson")
PACKED_SUFFIXES = (".gz", ".zst", ".bz2", ".xz", ".zip")
"""These three are what is read from a folder. A file that is named is read by its content, whatever its suffix."""


def is_table(name: str) -> bool:
    return name.lower().endswith(TABLE_SUFFIXES + RECORD_SUFFIXES + PACKED_SUFFIXES)


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$", "__MACOSX"))


def check_output(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse an output that cannot be written, or that is one of the inputs under any name."""
    target = Path(path)
    if target.is_dir():
        raise InputError(f"{target} is a folder. Name a file to write.")
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {target}: the folder {target.parent} does not exist.")
    if target.exists() and any(Path(source).exists() and target.samefile(source) for source in inputs):
        raise InputError(f"{target} is an input, and would be overwritten. Choose another name.")


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a draft to write to. It replaces `path` whole, and only if the block succeeds."""
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        yield draft
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write(path: PathLike, content: str | bytes, *, inputs: Iterable[PathLike] = ()) -> Path:
    check_output(path, inputs)
    target = Path(path)
    data = content.encode() if isinstance(content, str) else content
    if target.exists() and not target.is_file():  # a pipe or a device must not be replaced by a file
        target.write_bytes(data)
    else:
        with replacing(target) as draft:
            draft.write_bytes(data)
    return target
