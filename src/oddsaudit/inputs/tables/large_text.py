"""A large file that stays on disk and is read a piece at a time, as memory for all of it is slow to come by."""

import codecs
import io
import os
import zlib
from collections.abc import Iterator
from functools import reduce
from pathlib import Path

from oddsaudit.errors import InputError
from oddsaudit.inputs import limits

LARGE = 8_000_000  # bytes
_PIECE = 1 << 18


def with_plain_breaks(text: str) -> str:
    return io.IncrementalNewlineDecoder(None, True).decode(text, True) if "\r" in text else text


class LargeText:
    """What a reader of lines needs of a `str`. Positions count bytes, so cut it only at the end of a line."""

    def __init__(self, path: Path) -> None:
        self._path, self._stat = path, path.stat()
        self._size = self._stat.st_size

    @classmethod
    def of(cls, path: Path) -> LargeText | None:
        """None unless this is a large file of lines in UTF-8."""
        if not (
            path.is_file() and os.access(path, os.R_OK) and LARGE <= path.stat().st_size <= limits.TEXT_BYTES
        ):
            return None
        text, decoder = cls(path), codecs.getincrementaldecoder("utf-8")()
        try:
            is_text = not any("\0" in decoder.decode(piece) for piece in text.pieces())
            decoder.decode(b"", True)
        except UnicodeDecodeError:
            return None
        return text if is_text and b"\n" in text._read(0, _PIECE).strip() else None

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, part: slice) -> str:
        start, end, _ = part.indices(self._size)
        text = self._read(start, end).decode(errors="ignore")  # a character that the ends cut through
        return with_plain_breaks(text if start else text.lstrip("\ufeff"))

    def find(self, sign: str, start: int) -> int:
        """Of one ASCII character."""
        for at in range(start, self._size, io.DEFAULT_BUFFER_SIZE):
            if (found := self._read(at, at + io.DEFAULT_BUFFER_SIZE).find(sign.encode())) >= 0:
                return at + found
        return -1

    def pieces(self) -> Iterator[bytes]:
        return (self._read(start, start + _PIECE) for start in range(0, self._size, _PIECE))

    def _read(self, start: int, end: int) -> bytes:
        with self._path.open("rb") as stream:
            now = os.fstat(stream.fileno())
            if (now.st_mtime_ns, now.st_size) != (self._stat.st_mtime_ns, self._size):
                raise InputError(f"{self._path} changed while it was being read. Try again, or give a copy.")
            stream.seek(start)
            return stream.read(end - start)


def mark(content: bytes | LargeText) -> tuple[int, int]:
    """Equal for two copies of a file, whether they are in memory or on disk."""
    if isinstance(content, bytes):
        return len(content), hash(content) if len(content) < LARGE else zlib.crc32(content)
    return len(content), reduce(lambda check, piece: zlib.crc32(piece, check), content.pieces(), 0)
