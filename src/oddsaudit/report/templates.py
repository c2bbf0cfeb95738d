"""The files in `page/`: Jinja2 templates, with escaping on, and the page's style sheet and script."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from oddsaudit.report.formats import clipped
from oddsaudit.report.vega import cache_folder
from oddsaudit.version import __version__

if TYPE_CHECKING:
    from jinja2 import BytecodeCache, Environment, Template

_FOLDER = Path(__file__).with_name("page")
_LONGEST_TEXT = 3000


def asset(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")


def template(name: str) -> Template:
    return _environment().get_template(name)


@cache
def _environment() -> Environment:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(asset),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_readable,
        bytecode_cache=_compiled(),
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return environment


def _compiled() -> BytecodeCache | None:
    """Compiling the templates takes longer than rendering them."""
    from jinja2 import FileSystemBytecodeCache

    with suppress(RuntimeError):  # no home folder
        if os.access(folder := cache_folder(), os.W_OK | os.X_OK) and folder.is_dir():
            return FileSystemBytecodeCache(str(folder), f"template-{__version__}-%s")
    return None


def _readable(value: Any) -> Any:
    """Markup is a subclass of str, and passes unchanged."""
    return clipped(value, _LONGEST_TEXT) if type(value) is str else value
