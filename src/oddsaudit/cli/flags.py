"""From tables of options to Typer's flags."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, is_typeddict

import typer

from oddsaudit.options.table import Option, declared, flag

Paths = Annotated[
    list[Path],
    typer.Argument(
        metavar="PATH...",
        help="CSV, Parquet, Excel or JSON files, packed or not; folders of them; or - for standard input.",
    ),
]


def with_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Turn each parameter whose type is a table of options into that table's flags.

    The parameter then gets the options that were given, in the order typed.
    """
    own = inspect.signature(command).parameters
    tables = {name: declared(each.annotation) for name, each in own.items() if is_typeddict(each.annotation)}

    @wraps(command)
    def run(context: typer.Context, **values: Any) -> None:
        typed = {name: _plain(values[name]) for name in context.params if values[name] is not None}
        given = {key: {name: typed[name] for name in typed if name in table} for key, table in tables.items()}
        known = values | given | {"context": context}
        command(**{name: known[name] for name in own})

    parameters = [
        inspect.Parameter("context", inspect.Parameter.POSITIONAL_OR_KEYWORD, annotation=typer.Context),
        *(each for name, each in own.items() if name not in (*tables, "context")),
        *(_parameter(name, option) for table in tables.values() for name, option in table.items()),
    ]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def _parameter(name: str, option: Option) -> inspect.Parameter:
    unstated = (
        option.parse is not bool and option.default is not None and str(option.default) not in option.help
    )
    spellings = filter(None, ["/".join(filter(None, [flag(name), option.opposite])), option.also])
    info = typer.Option(
        *spellings, metavar=option.metavar or None, help=option.help, min=option.least, show_default=unstated
    )
    kind: Any = list[option.parse] if option.many else option.parse  # type: ignore[name-defined]
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=option.default if unstated else None,
        annotation=Annotated[kind | None, info],
    )


def _plain(value: Any) -> Any:
    """A repeatable flag's values as `read` records them: one alone, or a list."""
    return value[0] if isinstance(value, list) and len(value) == 1 else value
