"""`oddsaudit rank`: a leaderboard of forecasters."""

from oddsaudit.cli.flags import Paths, with_flags
from oddsaudit.cli.outputs import ReportOutputs, deliver_study
from oddsaudit.options.rank import RankOptions
from oddsaudit.options.read import ReadOptions
lazy from oddsaudit import ranking


@with_flags
def rank(paths: Paths, reading: ReadOptions, options: RankOptions, outputs: ReportOutputs) -> None:
    """Rank forecasters, allowing for the questions that each one chose.

    A table with a row for each forecast takes --forecaster and --on. One with a column for each question takes
    --forecaster, and its results with --join. Metaculus exports and ForecastBench sets need no options.
    """
    deliver_study(paths, reading, outputs, lambda markets: ranking.rank(markets, **options))
