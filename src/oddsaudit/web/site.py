"""The whole site: `index.html`, and a folder of all that it loads."""

import base64
import hashlib
from collections.abc import Mapping
from pathlib import Path

import jinja2

from oddsaudit import __version__, progress
from oddsaudit.files import PACKED_SUFFIXES, RECORD_SUFFIXES, TABLE_SUFFIXES
from oddsaudit.report import html, vega
from oddsaudit.web import fields, runtime, tasks, wheels
from oddsaudit.web.preview import SHOWN_BY

MEGABYTES = 300
"""The most that the page takes. A browser gives Python 4 GB at best, and an audit needs several copies."""

_HERE = Path(__file__).parent


def build() -> dict[str, bytes]:
    """Each file's content, by its path. All links are relative, so the site may live under any path."""
    assets = {f"pyodide/{name}": content for name, content in runtime.pyodide_files().items()}
    packed = {pin.file: wheels.trimmed(runtime.obtain(pin)) for pin in runtime.WHEELS}
    progress.step("Building the site")
    packed |= dict(map(wheels.from_installed, wheels.PACKAGES))
    assets |= {f"wheels/{name}": wheel for name, wheel in packed.items()}
    assets |= {file.name: file.read_bytes() for file in (_HERE / "static").iterdir()}
    assets["vega.js"] = vega.script().encode()
    licences = [licence for wheel in packed.values() for licence in wheels.licences(wheel)]
    assets["licences.txt"] = _render("licences.txt", licences=licences, pyodide=runtime.PYODIDE_VERSION)

    # A new release gets a new folder, so that a browser's cache cannot mix two.
    folder = f"app-{_fingerprint(assets)}"
    frame_script = (_HERE / "templates" / "frame.js").read_text(encoding="utf-8")
    config = {
        "wheels": [f"wheels/{name}" for name in packed],
        "suffixes": (*TABLE_SUFFIXES, *RECORD_SUFFIXES, *PACKED_SUFFIXES),
        "shownBy": SHOWN_BY,
        "megabytes": MEGABYTES,
        "frameScript": frame_script,
    }
    page = _render(
        "index.html", folder=folder, policy=_policy(frame_script), config=config, form=fields, tasks=tasks
    )
    return {"index.html": page} | {f"{folder}/{path}": content for path, content in assets.items()}


def _policy(frame_script: str) -> str:
    """Nothing may be asked of another site. The worker and the report's frame inherit this."""
    report = html.hashes(vega.script())
    frame = base64.b64encode(hashlib.sha256(frame_script.encode()).digest()).decode()
    allowed = {
        "default-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'none'"],
        "connect-src": ["'self'"],
        "img-src": ["data:"],
        "worker-src": ["blob:"],  # a worker that started from an address would escape the policy
        "style-src": ["'self'", *report["style-src"]],
        "script-src": ["'self'", "'wasm-unsafe-eval'", f"'sha256-{frame}'", *report["script-src"]],
    }
    return "; ".join(f"{directive} {' '.join(sources)}" for directive, sources in allowed.items())


def _render(name: str, **values: object) -> bytes:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE / "templates"),
        autoescape=jinja2.select_autoescape(),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(name).render(values, version=__version__).encode()


def _fingerprint(assets: Mapping[str, bytes]) -> str:
    digest = hashlib.sha256()
    for path, content in sorted(assets.items()):
        digest.update(path.encode() + content)
    return digest.hexdigest()[:10]
