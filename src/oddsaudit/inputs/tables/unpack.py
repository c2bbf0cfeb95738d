"""The bytes of a file, out of any compression or archive, and within the limits."""

import io
import re
import sys
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import IO

from oddsaudit.errors import InputError
from oddsaudit.files import is_hidden, is_table
from oddsaudit.inputs import limits
from oddsaudit.inputs.names import listed

STANDARD_INPUT = Path("-")
PARQUET, ZIP, OLD_EXCEL = b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_COMPRESSIONS = {
    b"\x1f\x8b": "gzip",
    b"\x28\xb5\x2f\xfd": "compression.zstd",
    b"\xfd7zXZ\0": "lzma",
    **{b"BZh%d1AY" % level: "bz2" for level in range(1, 10)},
}
_NO_TABLES = {
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"): "a picture",
    (b"%PDF-",): "a PDF document",
    (b"SQLite format",): "an SQLite database",
    (b"7z\xbc\xaf", b"Rar!\x1a"): "an archive other than .zip",
    (b"PK\x05\x06",): "an empty archive",
}
_PIECE = 1 << 23


def contents(file: Path, unread: list[str]) -> Iterator[tuple[str, bytes]]:
    """The name and the bytes of each table in a file. An archive's other files are added to `unread`."""
    name = "Standard input" if file == STANDARD_INPUT else str(file)
    try:
        if file == STANDARD_INPUT and not sys.stdin.isatty():
            content = _read(name, sys.stdin.buffer)
        elif file == STANDARD_INPUT or file.is_char_device():
            raise InputError(f"{name} is a device, not a file.")
        else:
            with file.open("rb") as stream:
                content = _read(name, stream, file.stat().st_size)
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from None
    room = _room(len(content))
    for member, packed in _members(name, content, room, unread):
        unpacked = _decompressed(member, packed, room)
        room -= len(unpacked)
        yield member, unpacked


def _room(packed: int) -> int:
    return min(max(limits.UNPACKED_BYTES, limits.UNPACKED_RATIO * packed), limits.TEXT_BYTES)


def _members(name: str, content: bytes, room: int, unread: list[str]) -> Iterator[tuple[str, bytes]]:
    if not content.startswith(ZIP):
        yield name, content
        return
    with _unpacking(name), zipfile.ZipFile(io.BytesIO(content)) as archive:
        if any(each.startswith("xl/workbook") or each == "content.xml" for each in archive.namelist()):
            yield name, content  # a workbook is a zip too
            return
        files = [
            file
            for file in sorted(archive.infolist(), key=lambda file: file.filename)
            if not file.is_dir() and not any(map(is_hidden, file.filename.removeprefix("./").split("/")))
        ]
        tables = [file for file in files if is_table(file.filename)]
        if not tables and len(files) == 1 and Path(files[0].filename).suffix in ("", ".txt"):
            tables = files
        if not tables:
            held = listed((file.filename for file in files), 3) or "nothing"
            raise InputError(f"{name} is an archive with no table: it holds {held}.")
        if sum(file.file_size for file in tables) > room:
            raise _too_large(name, room)
        unread += (f"{name}/{file.filename}" for file in files if file not in tables)
        for file in tables:
            with archive.open(file) as stream:
                yield f"{name}/{file.filename}", _read(f"{name}/{file.filename}", stream)


def _decompressed(name: str, content: bytes, room: int) -> bytes:
    """The ratio is held all along, so that a bomb is refused before it fills the memory."""
    module = next((module for magic, module in _COMPRESSIONS.items() if content.startswith(magic)), None)
    if module is None:
        return content
    packed = io.BytesIO(content)
    with _unpacking(name), import_module(module).open(packed) as stream:
        return _read(name, stream, room=lambda: min(room, _room(packed.tell())))


@contextmanager
def _unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except InputError, MemoryError:
        raise
    except Exception as error:  # each library has errors of its own
        raise InputError(f"{name} cannot be unpacked ({error}). Get it again, or unpack it first.") from None


def _read(
    name: str, stream: IO[bytes], size: int = 0, room: Callable[[], int] = lambda: limits.TEXT_BYTES
) -> bytes:
    """All of a stream. Its start is judged first, so that a huge file that is no table costs nothing."""
    if size > room():
        raise _too_large(name, room())
    head = stream.read(_PIECE)
    _check_start(name, head)
    if len(head) == _PIECE and size:
        stream.seek(0)
        return stream.read()
    whole = io.BytesIO()
    while head:
        if whole.tell() + len(head) > room():
            raise _too_large(name, room())
        whole.write(head)
        head = stream.read(_PIECE)
    return whole.getvalue()


def _check_start(name: str, head: bytes) -> None:
    kind = next((kind for starts, kind in _NO_TABLES.items() if head.startswith(starts)), None)
    if re.match(rb"RIFF....WEBP|\0\0\0.ftyp(heic|avif)|BM....\0\0\0\0", head, re.DOTALL):
        kind = "a picture"
    elif head[257:263] in (b"ustar\0", b"ustar "):
        kind = "an archive other than .zip"
    if kind:
        raise InputError(f"{name} is {kind}, not a table.")
    is_lines = not head.lstrip(b"\xef\xbb\xbf\xff\xfe \t").startswith(
        (b"[", b"{", PARQUET, ZIP, OLD_EXCEL, *_COMPRESSIONS)
    )
    if is_lines and len(head) > limits.LINE_LENGTH and b"\n" not in head and b"\r" not in head:
        raise InputError(f"{name} has a line longer than {limits.LINE_LENGTH:,} characters.")


def _too_large(name: str, most: int) -> InputError:
    if most >= limits.TEXT_BYTES:
        return InputError(f"{name} is larger than {limits.TEXT_BYTES // 10**9} GB. Save it as Parquet.")
    return InputError(
        f"{name} unpacks to more than {limits.UNPACKED_BYTES // 10**6} MB and {limits.UNPACKED_RATIO} times its "
        "size. If it is a real table, unpack it first."
    )
