"""The `oddsaudit` command: its subcommands and exit statuses.

In this package, whatever needs numpy or rich is imported lazily: `--help` would wait for them.
"""

import gc
import os
import sys
from contextlib import suppress
from typing import Annotated

import typer

from oddsaudit import __version__
from oddsaudit.cli import audit, bets, console, demo, edges, fetch, odds, rank, web
from oddsaudit.errors import InputError, ServiceError
from oddsaudit.memory import reuse_memory
lazy from oddsaudit.report.command import amended

BAD_INPUT, FAILURE, INTERRUPTED = 2, 1, 130

app = typer.Typer(rich_markup_mode=None, pretty_exceptions_enable=False, no_args_is_help=True)

app.command()(demo.demo)
app.command()(audit.audit)
app.command()(edges.backtest)
app.command()(edges.systems)
app.command()(bets.bets)
app.command()(rank.rank)
app.command(context_settings=odds.SETTINGS)(odds.odds)
app.command()(fetch.fetch)
app.command()(web.web)


def _show_version(asked: bool) -> None:
    if asked:
        console.say(f"oddsaudit {__version__}")
        raise typer.Exit


@app.callback(context_settings={"help_option_names": ["-h", "--help"]})
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """How good is a set of prices? Audit bookmakers, prediction markets and forecasts."""


def run() -> None:
    """`main`, in a process of its own, which is tuned for array work before numpy loads."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # on mere vectors, more only slow it down
    gc.set_threshold(200_000)  # by default, the search for cycles takes a tenth of a short run
    reuse_memory()
    try:
        main()
    except SystemExit as end:
        # Python's own exit frees every object, and after Ctrl-C it waits for threads that are still at work.
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError, AttributeError):  # a closed pipe, or none
                stream.flush()
        os._exit(int(end.code or 0))


def main(arguments: list[str] | None = None) -> None:
    """Run a command. Exit with 0 for a result, 2 for bad input or usage, and 1 for any other failure."""
    try:
        with console.showing_progress():
            app(arguments, prog_name="oddsaudit")  # Typer itself ends quietly when the pipe closes
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except InputError as error:
        typed = sys.argv[1:] if arguments is None else arguments
        choices = (f"\n\n{each.description}:\n  {amended(typed, each.options)}" for each in error.readings)
        _fail(error.cause + "".join(choices), BAD_INPUT)
    except (ServiceError, OSError) as error:
        _fail(str(error), FAILURE)
    except MemoryError:
        _fail("There is not enough memory for this input. Split it, or use a larger machine.", FAILURE)
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        _fail(
            f"oddsaudit failed unexpectedly ({type(error).__name__}: {error}). This is a bug. "
            "Run it again with PYTHONDEVMODE=1 for the traceback, and please report it.",
            FAILURE,
        )


def _fail(message: str, status: int) -> None:
    console.say(f"Error: {message}", err=True)
    sys.exit(status)
