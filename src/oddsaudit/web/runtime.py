"""The binaries that a browser needs: fetched once by npm and pip, checked, and cached."""

import hashlib
import io
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
lazy import subprocess
lazy import tarfile
lazy from tempfile import TemporaryDirectory

from oddsaudit import files, progress
from oddsaudit.errors import ServiceError
from oddsaudit.report.vega import cache_folder

PYODIDE_VERSION = "314.0.8"
_PLATFORM = "pyemscripten_2026_0_wasm32"
_PATIENCE = 600  # seconds

_PYODIDE_FILES = {  # some hosts do not know that .mjs is a script
    "pyodide.mjs": "pyodide.js",
    "pyodide.asm.mjs": "pyodide.asm.js",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
    "pyodide-lock.json": "pyodide-lock.json",
    "python_stdlib.zip": "python_stdlib.zip",
}


@dataclass(frozen=True)
class Pin:
    """A package, and the client's arguments that put its `file` in the current folder."""

    client: str
    arguments: Sequence[str]
    file: str
    sha256: str


PYODIDE = Pin(
    "npm",
    ("pack", "--ignore-scripts", "--pack-destination=.", f"pyodide@{PYODIDE_VERSION}"),
    f"pyodide-{PYODIDE_VERSION}.tgz",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
)


def _wheel(name: str, version: str, sha256: str) -> Pin:
    arguments = (
        *("download", "--no-input", "--disable-pip-version-check", "--no-deps", "--only-binary=:all:"),
        *("--dest=.", f"--platform={_PLATFORM}", "--python-version=3.14", f"{name}=={version}"),
    )
    return Pin("pip", arguments, f"{name}-{version}-cp314-cp314-{_PLATFORM}.whl", sha256)


NUMPY = _wheel("numpy", "2.6.0", "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc")
CALAMINE = _wheel(
    "python_calamine", "0.12.0", "5ecb19e9637f41008c670023bf54615478f03dc78a356f096ed91fca21ddb603"
)
WHEELS = NUMPY, CALAMINE


def pyodide_files() -> dict[str, bytes]:
    """What a page loads of Pyodide, by its name on the site."""
    found = {}
    with tarfile.open(fileobj=io.BytesIO(obtain(PYODIDE))) as archive:
        for member in archive:
            name = _PYODIDE_FILES.get(member.name.removeprefix("package/"))
            if name and (stream := archive.extractfile(member)):
                found[name] = stream.read()
    return found


def obtain(pin: Pin) -> bytes:
    """The pinned file. A cached copy that is damaged, or that cannot be kept, is fetched anew."""
    cached = cache_folder() / pin.file
    with suppress(OSError):
        if _is_pinned(content := cached.read_bytes(), pin):
            return content
    content = _fetch(pin)
    with suppress(OSError):
        cached.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        files.write(cached, content)
    return content


def _fetch(pin: Pin) -> bytes:
    progress.step(f"Fetching {pin.file} with {pin.client}")
    failure = f"{pin.client} could not fetch {pin.file}, which the analyzer needs once"
    with TemporaryDirectory() as folder:
        try:
            run = subprocess.run(
                [*_command(pin.client), *pin.arguments],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_PATIENCE,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise ServiceError(f"{failure}: it took more than {_PATIENCE // 60} minutes.") from None
        file = Path(folder, pin.file)
        if run.returncode or not file.is_file():
            said = "\n".join(run.stderr.decode(errors="replace").strip().splitlines()[-8:])
            raise ServiceError(
                f"{failure}. Check the connection and {pin.client}'s settings.\n{said}".strip()
            )
        content = file.read_bytes()
    if not _is_pinned(content, pin):
        raise ServiceError(f"{failure}: the file that came has the wrong checksum, and was not used.")
    return content


def _command(client: str) -> list[str]:
    if client == "pip" and find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    if found := shutil.which(client):
        return [found]
    remedy = "Install Node.js 26, which includes it" if client == "npm" else "Run: python -m ensurepip"
    raise ServiceError(
        f"The analyzer needs {client} once, to fetch its runtime, and it is missing. {remedy}."
    )


def _is_pinned(content: bytes, pin: Pin) -> bool:
    return hashlib.sha256(content).hexdigest() == pin.sha256
