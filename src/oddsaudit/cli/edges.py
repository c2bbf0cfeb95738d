"""`oddsaudit backtest` and `oddsaudit systems`: find an edge, and say whether it is real."""

from pathlib import Path
from typing import Annotated

from oddsaudit.cli.flags import Paths, with_flags
from oddsaudit.cli.outputs import ReportOutputs, deliver
from oddsaudit.options.edges import BacktestOptions, SystemsOptions
from oddsaudit.options.read import ReadOptions
from oddsaudit.options.table import Option
lazy from oddsaudit import edges


class BacktestOutputs(ReportOutputs, total=False):
    bets: Annotated[
        Path, Option("FILE.csv", "Write the best strategy's bets, for `oddsaudit bets`.", parse=Path)
    ]


@with_flags
def backtest(paths: Paths, options: BacktestOptions, reading: ReadOptions, outputs: BacktestOutputs) -> None:
    """Bet a belief at other sources' odds.

    In a known layout, --belief and --at name bookmakers, and need no --source.
    """
    deliver(
        paths, outputs, lambda: edges.backtest(edges.read_for_backtest(paths, reading, options), **options)
    )


@with_flags
def systems(paths: Paths, options: SystemsOptions, reading: ReadOptions, outputs: ReportOutputs) -> None:
    """Search simple betting rules, and allow for the search.

    Rules use the side, the odds, the favourite, the move from an earlier price, the month and the --by columns.
    """
    deliver(paths, outputs, lambda: edges.systems(edges.read_for_systems(paths, reading, options), **options))
