"""How an option is declared. A table of options is a `TypedDict` of `Annotated[type, Option(...)]`."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache
from typing import Any, Literal, get_args, get_type_hints

from oddsaudit.errors import InputError

type Options = Mapping[str, Any]
"""The keywords that were given, in the order given."""
type Widget = Literal["sources", "checks", "column", "columns", "choice", "text", "flag", "file"]


@dataclass(frozen=True)
class Field:
    """How the analyzer's form shows an option."""

    group: str
    label: str
    widget: Widget = "text"
    hint: str = ""
    _: KW_ONLY
    empty: str = ""
    """What holds while the field is empty, in words, where the option has no default to show."""
    choices: Sequence[str] = ()


@dataclass(frozen=True)
class Option:
    """A keyword in Python, and the flag of the same name."""

    metavar: str
    help: str
    field: Field | None = None
    _: KW_ONLY
    parse: type = str
    """What the flag's or the field's text becomes: str, int, float, Path, or bool for a switch."""
    many: bool = False
    """Whether the flag may be repeated. If not, it takes a list with commas between the items."""
    default: Any = None
    """What holds where the option is not given."""
    least: int | None = None
    opposite: str = ""
    """The flag that turns a switch off."""
    also: str = ""
    """Another spelling of the flag."""
    needs: Sequence[str] = ()
    """At least one of these must be given with it."""
    excludes: Sequence[str] = ()


@cache
def declared(table: type) -> dict[str, Option]:
    return {name: get_args(hint)[1] for name, hint in get_type_hints(table, include_extras=True).items()}


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def takes[F: Callable[..., Any]](table: type) -> Callable[[F], F]:
    """List the table's options in the signature and the docstring of a function that has `**options`."""

    def describe(function: F) -> F:
        options, types = declared(table), get_type_hints(table)
        own = inspect.signature(function)
        listed = (
            inspect.Parameter(
                name, inspect.Parameter.KEYWORD_ONLY, default=each.default, annotation=types[name]
            )
            for name, each in options.items()
        )
        function.__signature__ = own.replace(  # type: ignore[attr-defined]
            parameters=[*list(own.parameters.values())[:-1], *listed]
        )
        text, examples, rest = (function.__doc__ or "").partition("\nExamples\n")
        lines = "".join(
            f"{name} : {each.metavar or 'bool'}\n    {each.help}\n" for name, each in options.items()
        )
        function.__doc__ = f"{text.rstrip()}\n\nOther Parameters\n----------------\n{lines}{examples}{rest}"
        return function

    return describe


def given(table: type, keywords: Options, caller: str) -> dict[str, Any]:
    """The keywords that say something, in their order. Refuses unknown ones, and those that do not go together."""
    options = declared(table)
    for name in keywords:
        if name not in options:
            raise TypeError(
                f"{caller}() got an unexpected keyword argument {name!r}{_nearest(name, options)}"
            )
    found = {name: value for name, value in keywords.items() if _says_something(options[name], value)}
    present = {name: option for name, option in options.items() if name in found}
    for name, option in present.items():
        refuse_any(found, option.excludes, f"cannot be used with {flag(name)}")
    for name, option in present.items():
        if option.needs and not found.keys() & set(option.needs):
            needed = " or ".join(map(flag, option.needs))
            raise InputError(f"{flag(name)} needs {needed}.", option=option.needs[0])
    return found


def refuse_any(options: Options, unwanted: Iterable[str], why: str) -> None:
    for option in unwanted:
        if option in options:
            raise InputError(f"{flag(option)} {why}. Leave it out.", option=option)


def _says_something(option: Option, value: Any) -> bool:
    if option.parse is bool and not option.opposite:
        return bool(value)
    if option.default is not None:
        return True  # then None and [] are values like any other
    return bool(value) if isinstance(value, list | tuple) else value is not None


def _nearest(name: str, names: Iterable[str]) -> str:
    from difflib import get_close_matches

    return "".join(f". Did you mean {near!r}?" for near in get_close_matches(name, names, 1))
