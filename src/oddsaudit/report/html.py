"""The report: one HTML file that needs nothing else, and asks for nothing else."""

import base64
import hashlib
from collections.abc import Iterable

from oddsaudit import progress
from oddsaudit.errors import InputError
from oddsaudit.report import document, theme, vega
from oddsaudit.report.glossary import Glossary
from oddsaudit.report.outline import Page
from oddsaudit.report.templates import asset, template
from oddsaudit.version import __version__

MAX_BYTES = 3_000_000
# Panels in a section, and rows in a table. The first pair that fits is used.
_LIMITS = ((12, 120), (6, 60), (4, 40), (2, 30), (1, 12))


def render(page: Page, *, script: str | None = None) -> str:
    """The whole page, under 3 MB. `script` is the bundle that `vega.script()` gives, where that cannot run.

    Every report has the same style sheet and scripts, and its numbers in JSON blocks: see `hashes`.
    """
    progress.step("Writing the report")
    script = vega.script() if script is None else script
    allowed = "".join(f"; {directive} {' '.join(sources)}" for directive, sources in hashes(script).items())
    fixed = {
        "policy": f"default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:{allowed}",
        "style": _style(),
        "scripts": _scripts(script),
        "config": theme.CONFIG,
        "version": __version__,
        "page": page,
    }
    for panels, rows in _LIMITS:
        sections = document.sections(page, most_panels=panels)
        text = template("report.html").render(fixed, sections=sections, most_rows=rows, glossary=Glossary())
        if len(text.encode()) < MAX_BYTES:
            return text
    raise InputError("These results do not fit in a report of 3 MB. Use shorter names, or save them as JSON.")


def hashes(script: str) -> dict[str, list[str]]:
    """For a page that frames reports: the sources that its content security policy must allow.

    >>> {directive: len(sources) for directive, sources in hashes("").items()}
    {'script-src': 2, 'style-src': 1}
    """
    return {"script-src": _hashed(_scripts(script)), "style-src": _hashed([_style()])}


def _scripts(script: str) -> list[str]:
    return [script, asset("report.js")]


def _style() -> str:
    swaps = "".join(
        f'.plot [{paint}="{light}"] {{ {paint}: {dark}; }}\n'
        for light, dark in theme.ON_DARK.items()
        for paint in ("fill", "stroke")
    )
    return f"{asset('report.css')}@media screen and (prefers-color-scheme: dark) {{\n{swaps}}}\n"


def _hashed(texts: Iterable[str]) -> list[str]:
    return [f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'" for text in texts]
