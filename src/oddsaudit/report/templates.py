"""The files in `page/`: Jinja2 templates, with escaping on, and the page's style sheet and script."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from oddsaudit.report.formats import clipped

if TYPE_CHECKING:
    from jinja2 import Environment, Template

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
        optimized=False,  # folding constants takes longer than one rendering gains from it
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return environment


def _readable(value: Any) -> Any:
    """Markup is a subclass of str, and passes unchanged."""
    return clipped(value, _LONGEST_TEXT) if type(value) is str else value
