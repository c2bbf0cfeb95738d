"""Wheels for the browser, made from what is installed here, so that both run the same code."""

import base64
import csv
import hashlib
import io
import zipfile
from collections.abc import Iterator, Mapping
from importlib import metadata, resources
from importlib.resources.abc import Traversable
from pathlib import PurePosixPath

PACKAGES = ("oddsaudit", "charset_normalizer", "jinja2", "markupsafe")
"""All that is imported between CSV text and the HTML report, but `runtime.WHEELS`. Compiled parts are optional."""

_UNUSED_FOLDERS = {"__pycache__", "tests"}
_UNUSED_SUFFIXES = {".pyc", ".pyi", ".c", ".h", ".a"}
_COMPILED_SUFFIXES = {".so", ".pyd"}
_WHEEL = b"Wheel-Version: 1.0\nGenerator: oddsaudit\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def from_installed(package: str) -> tuple[str, bytes]:
    """The name and content of a pure-Python wheel of an installed package, editable or not."""
    distribution = metadata.distribution(package)
    stem = f"{package}-{distribution.version}"
    members = {
        path: content
        for path, content in _walk(resources.files(package), package)
        if _is_used(path) and PurePosixPath(path).suffix not in _COMPILED_SUFFIXES
    }
    for file in distribution.files or ():
        if file.parts[0].endswith(".dist-info") and file.name.startswith(("LICENSE", "METADATA")):
            members["/".join((f"{stem}.dist-info", *file.parts[1:]))] = file.read_binary()
    members[f"{stem}.dist-info/WHEEL"] = _WHEEL
    return f"{stem}-py3-none-any.whl", _pack(members)


def trimmed(wheel: bytes) -> bytes:
    """A wheel without its tests, headers and type stubs, which are half of numpy's."""
    return _pack({path: content for path, content in _members(wheel) if _is_used(path)})


def licences(wheel: bytes) -> Iterator[tuple[str, str]]:
    """The path and text of each licence in a wheel."""
    for path, content in _members(wheel):
        if ".dist-info/licenses/" in path or ".dist-info/LICENSE" in path:
            yield path, content.decode(errors="replace")


def _is_used(path: str) -> bool:
    file = PurePosixPath(path)
    return _UNUSED_FOLDERS.isdisjoint(file.parts) and file.suffix not in _UNUSED_SUFFIXES


def _walk(folder: Traversable, prefix: str) -> Iterator[tuple[str, bytes]]:
    for child in folder.iterdir():
        if child.is_file():
            yield f"{prefix}/{child.name}", child.read_bytes()
        elif child.name not in _UNUSED_FOLDERS:
            yield from _walk(child, f"{prefix}/{child.name}")


def _members(wheel: bytes) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(io.BytesIO(wheel)) as archive:
        for path in archive.namelist():
            if not path.endswith(("/", ".dist-info/RECORD")):
                yield path, archive.read(path)


def _pack(members: Mapping[str, bytes]) -> bytes:
    """Zip the members with their RECORD. Order and dates are fixed, so equal members give equal bytes."""
    record_path = next(path for path in members if path.endswith(".dist-info/WHEEL"))[:-5] + "RECORD"
    ordered = sorted(members.items())
    record = io.StringIO()
    rows = [(path, _fingerprint(content), len(content)) for path, content in ordered]
    csv.writer(record).writerows([*rows, (record_path, "", "")])
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, content in [*ordered, (record_path, record.getvalue().encode())]:
            archive.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _fingerprint(content: bytes) -> str:
    return "sha256=" + base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
