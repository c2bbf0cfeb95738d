"""`oddsaudit odds`: the calculator."""

from typing import Annotated

import typer

from oddsaudit.cli import console
from oddsaudit.cli.flags import with_flags
from oddsaudit.cli.outputs import JsonOutput, Outputs
from oddsaudit.options.odds import OddsOptions
from oddsaudit.printing import printable
lazy from oddsaudit.calculator import calculate

SETTINGS = {"ignore_unknown_options": True}
"""Lets -150 through as an argument."""


@with_flags
def odds(
    context: typer.Context,
    odds: Annotated[
        list[str], typer.Argument(metavar="ODDS...", help="Each outcome's odds, such as 2.6, 5/2 or -150.")
    ],
    options: OddsOptions,
    outputs: JsonOutput,
) -> None:
    """Fair probabilities, and Kelly stakes for a belief."""
    if unknown := next((word for word in odds if word.startswith("--")), None):
        context.fail(f"No such option: {printable(unknown)}")
    if "belief" in options:  # the shell leaves all but the first of `--belief 35% 65%` among the odds
        odds, strays = _without_strays(odds)
        first = options["belief"] or ()
        options["belief"] = [*([first] if isinstance(first, str) else first), *strays]
    wanted = Outputs(**outputs)
    wanted.check([])
    result = calculate(odds, **options)
    wanted.write(result, [])
    console.say(wanted.text(result))


def _without_strays(words: list[str]) -> tuple[list[str], list[str]]:
    """The odds, and the percentages among them, unless the odds themselves are percentages."""
    odds = [word for word in words if not word.endswith("%")]
    return (odds, [word for word in words if word.endswith("%")]) if odds else (words, [])
