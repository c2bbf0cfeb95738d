"""The Python doors `backtest` and `systems`, and their results."""

__lazy_modules__ = ["oddsaudit.report.backtest_page", "oddsaudit.report.systems_page"]

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from oddsaudit import files
from oddsaudit.analyses.money.strategies import BacktestSettings, BacktestStudy, backtest_study
from oddsaudit.analyses.systems.results import SystemsSettings, SystemsStudy
from oddsaudit.analyses.systems.study import systems_study
from oddsaudit.errors import InputError
from oddsaudit.inputs import edge_options
from oddsaudit.inputs.edge_options import read_for_backtest as read_for_backtest
from oddsaudit.inputs.edge_options import read_for_systems as read_for_systems
from oddsaudit.markets import Markets
from oddsaudit.options.edges import BacktestOptions, SystemsOptions
from oddsaudit.options.table import given, takes
from oddsaudit.records import Answer, Backend, to_frame
from oddsaudit.report import edge_tables, edge_text
from oddsaudit.report.backtest_page import backtest_page
from oddsaudit.report.saved_bets import bets_table
from oddsaudit.report.summary import edges as answers
from oddsaudit.report.systems_page import systems_page
from oddsaudit.report.words import strategies as strategy_words
from oddsaudit.report.words import systems as system_words
from oddsaudit.result import Result
from oddsaudit.stats import arguments

if TYPE_CHECKING:
    from oddsaudit.report.outline import Page
    from oddsaudit.report.table import Table


@dataclass(frozen=True, repr=False)
class BacktestResult(Result, BacktestStudy):
    """The result of `backtest`."""

    def bets(self, strategy: int = 0) -> Table:
        """Each bet of the best strategy, or of the one at that place in `strategies`."""
        return bets_table(self.strategies[strategy])

    def to_bets(self) -> str:
        """The best strategy's bets as CSV, which `audit_bets` reads back to the same profit."""
        if not self.strategies[0].bets:
            raise InputError("No bet was placed, so there is none to save.", option="bets")
        return self.bets().to_csv()

    def to_frame(self, backend: Backend | None = None) -> Any:
        """One row for each strategy."""
        return to_frame(edge_tables.strategies(self).to_records(), backend)

    def save(self, path: files.PathLike) -> Path:
        """Write the report (.html), the results (.json) or the best strategy's bets (.csv)."""
        if Path(path).suffix.lower() == ".csv":
            return files.write(path, self.to_bets(), inputs=self.input.files)
        return super().save(path)

    def page(self) -> Page:
        return backtest_page(self, self.summary)

    def _answers(self) -> Iterable[Answer]:
        return answers.of_backtest(self)

    def _text(self) -> str:
        return edge_text.backtest(self)


@dataclass(frozen=True, repr=False)
class SystemsResult(Result, SystemsStudy):
    """The result of `systems`."""

    def to_frame(self, backend: Backend | None = None) -> Any:
        """One row for each of the best rules."""
        return to_frame(edge_tables.systems(self).to_records(), backend)

    def page(self) -> Page:
        return systems_page(self, self.summary)

    def _answers(self) -> Iterable[Answer]:
        return answers.of_systems(self)

    def _text(self) -> str:
        return edge_text.systems(self)


@takes(BacktestOptions)
def backtest(markets: Markets, **keywords: Unpack[BacktestOptions]) -> BacktestResult:
    """Bet one source's fair chances at the odds of others, and say whether the profit is more than luck.

    Parameters
    ----------
    markets
        From `oddsaudit.read` or `oddsaudit.simulate`. Files of a known layout are read again if a source that
        is named was not read.
    **keywords
        The flags of `oddsaudit backtest`. `at` and `min_edge` take lists. Without `belief`, it is the only model.

    Examples
    --------
    >>> from oddsaudit import simulate
    >>> markets = simulate.market_and_models(5000, insight=1, noise=0)
    >>> backtest(markets, min_edge="2%").verdict.edge
    True
    """
    options = given(BacktestOptions, keywords, "backtest")
    markets = edge_options.with_sources(_markets(markets, "backtest"), options, closing=True)
    settings = BacktestSettings(**edge_options.backtest_settings(markets, options))
    return BacktestResult(**vars(strategy_words.worded(backtest_study(markets, settings))))


@takes(SystemsOptions)
def systems(markets: Markets, **keywords: Unpack[SystemsOptions]) -> SystemsResult:
    """Search simple betting rules, or test one, with at most a 5% chance of a false edge over the whole search.

    Parameters
    ----------
    markets
        From `oddsaudit.read` or `oddsaudit.simulate`. Rules may use its `by` columns.
    **keywords
        The flags of `oddsaudit systems`. `rule` is a list of conditions, or one text with ; between them. `rng`
        may be a generator, and does not affect the verdict.

    Examples
    --------
    >>> from oddsaudit import simulate
    >>> systems(simulate.matches(5000)).verdict.edge
    False
    """
    options = given(SystemsOptions, keywords, "systems")
    markets = edge_options.with_sources(_markets(markets, "systems"), options, closing=False)
    rng = options.pop("rng", 0)
    settings = replace(
        SystemsSettings(**edge_options.systems_settings(options)),
        rng=None if isinstance(rng, np.random.Generator) else rng,
    )
    return SystemsResult(
        **vars(system_words.worded(systems_study(markets, settings, arguments.generator(rng))))
    )


def _markets(markets: object, caller: str) -> Markets:
    if not isinstance(markets, Markets):
        raise InputError(f"{caller} takes Markets, not {type(markets).__name__}. Call oddsaudit.read first.")
    return markets
