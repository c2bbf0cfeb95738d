"""`oddsaudit web`: the analyzer that runs in a browser."""

from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Annotated
lazy import webbrowser

import typer

from oddsaudit.cli import console
lazy from oddsaudit.web import export as exporting
lazy from oddsaudit.web import server, site


def web(
    export: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write the site for a static host, and do not serve it."),
    ] = None,
    port: Annotated[
        int,
        typer.Option(metavar="N", min=0, max=65535, show_default=False, help="By default, any that is free."),
    ] = 0,
    open_: Annotated[bool, typer.Option("--open/--no-open", help="Open the page in a browser.")] = True,
) -> None:
    """Open the analyzer, which audits files inside a browser. The first run needs pip and npm."""
    built = site.build()
    if export:
        exporting.export(built, export.expanduser())
        console.say(f"Wrote the analyzer to {export}. Put the folder on any static host.")
        return
    with server.Server(built, port) as serving, suppress(KeyboardInterrupt):
        console.say(f"The analyzer is at {serving.url} (this computer only). Press Ctrl+C to stop.")
        if open_:
            Thread(target=webbrowser.open, args=[serving.url], daemon=True).start()  # a text browser blocks
        serving.serve_forever()
