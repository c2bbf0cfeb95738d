"""`oddsaudit bets`: skill or luck in a betting record."""

from pathlib import Path
from typing import Annotated

import typer

from oddsaudit.cli.flags import with_flags
from oddsaudit.cli.outputs import ReportOutputs, deliver
from oddsaudit.options.bets import BetsOptions
lazy from oddsaudit.betting import audit_bets


@with_flags
def bets(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="CSV, Parquet or Excel: a row a bet.")
    ],
    options: BetsOptions,
    outputs: ReportOutputs,
) -> None:
    """Tell skill from luck in a betting record.

    A table with the headers odds, stake and result needs no options. Nor does an export from Pikkit, Betfair,
    Action Network, Kalshi or Polymarket.
    """
    deliver(paths, outputs, lambda: audit_bets(paths, **options))
