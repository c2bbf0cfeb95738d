"""What the analyzer can do. Each task is a command, with the same tables of options."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from oddsaudit import api, betting, edges, ranking
from oddsaudit.inputs.reader import read
from oddsaudit.markets import Markets
from oddsaudit.options.audit import AuditOptions
from oddsaudit.options.bets import BetsOptions
from oddsaudit.options.common import RESULTS
from oddsaudit.options.edges import BacktestOptions, SystemsOptions
from oddsaudit.options.rank import RankOptions
from oddsaudit.options.table import Field, Options
from oddsaudit.result import Result

type Read = Callable[[Sequence[str], Options, Options], Markets]


@dataclass(frozen=True)
class Task:
    label: str
    question: str
    action: str
    """The words on the button that runs it."""
    table: type
    run: Callable[..., Result]
    read: Read | None = None
    """Takes the paths, the keywords of `read` and the task's own. None where `run` reads the table itself."""
    fields: Mapping[str, Field] = field(default_factory=dict)
    """Options that this task shows in its own way."""


def _read(paths: Sequence[str], reading: Any, _: Options) -> Markets:
    return read(paths, **reading)


_FORECASTER = Field(RESULTS, "Forecaster", "column", "Who made each forecast.")
_QUESTION = replace(_FORECASTER, label="Question", widget="columns", hint="What identifies a question.")

TASKS = {
    "audit": Task("Audit", "How good are these prices?", "Run the audit", AuditOptions, api.audit, _read),
    "backtest": Task(
        "Backtest",
        "Would believing one source beat the odds of another?",
        "Run the backtest",
        BacktestOptions,
        edges.backtest,
        edges.read_for_backtest,
    ),
    "systems": Task(
        "Systems",
        "Does any simple betting rule really pay?",
        "Search the rules",
        SystemsOptions,
        edges.systems,
        edges.read_for_systems,
    ),
    "rank": Task(
        "Leaderboard",
        "Who is the best forecaster?",
        "Rank the forecasters",
        RankOptions,
        ranking.rank,
        _read,
        {"forecaster": _FORECASTER, "on": _QUESTION},
    ),
    "bets": Task(
        "Betting record", "Are my results skill or luck?", "Judge the record", BetsOptions, betting.audit_bets
    ),
}

EXAMPLES = {
    "football": "Football odds",
    "contracts": "A prediction market",
    "forecasters": "A forecasting contest",
    "bets": "A betting record",
}
"""The kinds of `oddsaudit demo` that a browser can run."""
