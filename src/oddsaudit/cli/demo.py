"""`oddsaudit demo`: a command run on simulated data, whose truth is known."""

from pathlib import Path
from typing import Annotated, Any, TypedDict

import typer

import oddsaudit
from oddsaudit import files
from oddsaudit.cli import console
from oddsaudit.cli.flags import with_flags
from oddsaudit.cli.outputs import JsonOutput, Outputs
from oddsaudit.errors import InputError
from oddsaudit.options.table import Option, flag
lazy from oddsaudit.inputs.tables.table import choice
lazy from oddsaudit.markets import SimulatedColumns
lazy from oddsaudit.report.command import quoted
lazy from oddsaudit.simulate.examples import KINDS
lazy from oddsaudit.simulate.examples.example import Example

_KINDS_HELP = "contracts (the default), football, history, trades, model, forecasters, bets, places or books."
_REPORT = Path("oddsaudit-demo.html")


class DemoOptions(TypedDict, total=False):
    data: Annotated[Path, Option("DIR", "Also write the simulated input files here.", parse=Path)]
    html: Annotated[Path, Option("FILE", f"Where to write the report ({_REPORT}).", parse=Path)]


@with_flags
def demo(
    options: DemoOptions,
    outputs: JsonOutput,
    kind: Annotated[str, typer.Argument(metavar="KIND", help=_KINDS_HELP, show_default=False)] = "contracts",
) -> None:
    """Try oddsaudit on simulated data, and write the report."""
    html = options.get("html", _REPORT).expanduser()
    wanted = Outputs(html=html, **outputs)
    example = _example(kind)
    afterwards = _write_data(example, options["data"].expanduser()) if "data" in options else []
    wanted.check([])
    result = _run(example)
    wanted.write(result, [])
    console.say(wanted.text(result))
    lines = [f"These data are simulated. {example.truth}", "", *afterwards, f"Report: {html.resolve()}"]
    console.say("\n".join(lines), err=wanted.prints_json)


def _example(kind: str) -> Example:
    try:
        return KINDS[str(choice(kind, list(KINDS), "kind"))]()
    except InputError as error:
        raise InputError(str(error).replace(flag("kind"), "KIND", 1)) from None


def _run(example: Example) -> Any:
    data, options = example.arguments(lambda name: SimulatedColumns(example.tables[name]))
    if example.command == "bets":
        return oddsaudit.audit_bets(data, **options)
    return getattr(oddsaudit, example.command)(oddsaudit.read(data, **options))


def _write_data(example: Example, folder: Path) -> list[str]:
    """Write the tables, over nothing but themselves, and say how to use them."""
    contents = {folder / name: example.csv(name).encode() for name in example.tables}
    if any(path.exists() and not path.is_dir() for path in (folder, *folder.parents)):
        raise InputError(f"Cannot make the folder {folder} for --data.")
    for path, content in contents.items():
        if path.exists() and not (path.is_file() and path.read_bytes() == content):
            raise InputError(f"{path} exists, with other contents. Remove it, or choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for path, content in contents.items():
        files.write(path, content)
    data, options = example.arguments(lambda name: str(folder / name))
    words = [data, *(word for name, value in options.items() for word in (flag(name), value))]
    return [
        *(f"Wrote {path}" for path in contents),
        f"To repeat this: oddsaudit {example.command} {' '.join(map(quoted, words))}",
    ]
