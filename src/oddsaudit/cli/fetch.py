"""`oddsaudit fetch`: resolved markets with their price histories."""

import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

from oddsaudit.cli import console
lazy from oddsaudit.venues.download import download


def _date(help_: str) -> Any:
    return typer.Option(metavar="DATE", help=help_)


def fetch(
    venue: Annotated[str, typer.Argument(metavar="VENUE", help="polymarket or manifold.")],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder, or a download to resume.")],
    sample: Annotated[
        int | None, typer.Option(metavar="N", help="Draw this many markets at random. Without it, take all.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Which random sample.")] = 0,
    min_volume: Annotated[
        float | None,
        typer.Option(metavar="AMOUNT", help="The least final volume. On Polymarket it rules out a verdict."),
    ] = None,
    opened_from: Annotated[str | None, _date("Markets opened on or after this day, as 2025-01-31.")] = None,
    opened_before: Annotated[str | None, _date("Markets opened before this day.")] = None,
    due_from: Annotated[
        str | None, _date("Markets scheduled to end on or after this day (Polymarket).")
    ] = None,
    due_before: Annotated[str | None, _date("Markets scheduled to end before this day (Polymarket).")] = None,
    rate: Annotated[
        float | None, typer.Option(metavar="N", help="At most this many requests a second.")
    ] = None,
    base_url: Annotated[
        str | None, typer.Option(metavar="URL", help="Ask a mirror or a test server in place of the venue.")
    ] = None,
) -> None:
    """Download resolved markets with their price histories. Run it again to resume."""
    manifest = download(
        venue,
        folder,
        sample=sample,
        seed=seed,
        min_volume=min_volume,
        opened_from=opened_from,
        opened_before=opened_before,
        due_from=due_from,
        due_before=due_before,
        rate=rate,
        base_url=base_url,
    )
    short = " That is all there were." if manifest.markets < (sample or 0) else ""
    console.say(f"{folder} holds {manifest.markets:,} markets, as of {manifest.started[:10]}.{short}")
    for reason, count in manifest.left_out.items():
        console.say(f"  Left out {count:,}: {reason}")
    console.say(f"Next: oddsaudit audit {shlex.quote(str(folder))}")
