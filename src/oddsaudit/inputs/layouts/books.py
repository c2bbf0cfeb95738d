"""Choosing among the bookmakers of a Football-Data or Tennis-Data file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.parsed import Prices
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.tables.table_file import Part
from oddsaudit.inputs.values.lines import read_lines
from oddsaudit.inputs.values.odds import decimal_odds
from oddsaudit.source import CLOSE
from oddsaudit.stats.arrays import Bools, Ints

_BEST_ODDS = (
    "The maximum odds are the best of several bookmakers for each outcome. Nobody quoted them as one book, "
    "so they say nothing sure about any market's beliefs."
)


@dataclass(frozen=True)
class Books:
    table: Table
    outcomes: int
    names: Sequence[str]
    """Every source that the layout knows, in order of preference."""
    columns: Callable[[Part, str], Sequence[Sequence[str]]]
    """The sets of columns that may hold a source's odds in a file."""
    lines: Callable[[str], Sequence[str]] | None = None
    """For bets on a handicap: the columns that may hold the line of a column of odds."""

    def available(self) -> list[str]:
        parts = {tuple(part.keys): part for part in self.table.parts}.values()
        return [name for name in self.names if any(self._found(part, name) for part in parts)]

    def prepare(self, names: Sequence[str] | None) -> list[str]:
        """The columns of these sources, or of the usual ones, to load along with the others."""
        first = self._of("pinnacle") if names is None else names
        return [column for name in first for column in self._alias(name, self.table.parts)]

    def read(self, names: Sequence[str] | None, stale: Bools) -> list[Prices]:
        """These sources or the usual ones, without Pinnacle's odds in the rows that are `stale`."""
        every = np.ones(len(self.table.parts), dtype=bool)
        found = [self._prices(name, every) for name in (self._of("pinnacle") if names is None else names)]
        outdated = np.zeros(len(self.table), dtype=bool)
        for prices in found:
            if prices.name in self._of("pinnacle"):
                outdated |= stale & _priced([prices], len(stale))
                prices.cost[stale] = np.nan
        if outdated.any():
            self.table.notes.append("Pinnacle's odds are reported to be out of date from 23 July 2025.")
        if names is None:
            found = [
                prices for prices in found + self._fallbacks(found) if _priced([prices], len(stale)).any()
            ]
            if not found:
                raise InputError(f"{self.table.name} has results, but no odds for this bet.")
        self.table.drop(outdated & ~_priced(found, len(stale)), "Pinnacle's odds out of date")
        return found

    def _fallbacks(self, found: list[Prices]) -> list[Prices]:
        """For files without Pinnacle the market average; failing that, the bookmaker with the most odds."""
        lacking = self._counts(found) == 0
        if not lacking.any():
            return []
        extra = [self._prices(name, lacking) for name in self._of("average")]
        rest = lacking & (self._counts(extra) == 0)
        others = [name for name in self.available() if not name.startswith(("pinnacle", "average", "max"))]
        if rest.any() and others:
            books = [self._prices(name, rest) for name in others]
            best = np.argmax([self._counts([prices]) for prices in books], axis=0)
            for index, prices in enumerate(books):
                prices.cost[best[self.table.part_of] != index] = np.nan
            extra += books
        if used := [prices.name for prices in extra if self._counts([prices]).any()]:
            self.table.notes.append(f"Where a file has no usable Pinnacle odds, used {', '.join(used)}.")
        return extra

    def _prices(self, name: str, files: Bools) -> Prices:
        parts = [part for part, wanted in zip(self.table.parts, files, strict=True) if wanted]
        aliases = self._alias(name, parts)
        self.table.load(aliases)
        columns = [self.table.optional(alias, "source") for alias in aliases[: self.outcomes]]
        titles = next(filter(None, (self._found(part, name) for part in parts)), aliases)
        cost, line = 1 / decimal_odds(columns, "decimal", lenient=True), None
        if self.lines:
            line = read_lines(self.table.optional(aliases[-1])) + 0.0
            cost[~np.isfinite(line) | (np.nan_to_num(line, posinf=0) % 0.25 > 0)] = np.nan  # a typing error
        return Prices(
            name,
            cost,
            "source",
            tuple(titles),
            stage=int(name.endswith(CLOSE)),
            no_verdict=_BEST_ODDS if name.startswith("max") else None,
            line=line,
        )

    def _alias(self, name: str, parts: Sequence[Part]) -> list[str]:
        """Give a source's columns the same names in every file."""
        aliases = [f"{name} odds {outcome}" for outcome in range(self.outcomes)]
        for part in parts:
            for alias, column in zip(aliases, self._found(part, name), strict=False):
                part.alias(alias, column)
        if self.lines is None:
            return aliases
        for part in parts:
            if found := self._found(part, name):
                part.alias(f"{name} line", *self.lines(found[0]))
        return [*aliases, f"{name} line"]

    def _found(self, part: Part, name: str) -> Sequence[str]:
        return next((columns for columns in self.columns(part, name) if all(map(part.has, columns))), ())

    def _of(self, book: str) -> list[str]:
        return [name for name in (book, book + CLOSE) if name in self.names]

    def _counts(self, sources: Sequence[Prices]) -> Ints:
        """How many settled matches of each file have odds."""
        rows = _priced(sources, len(self.table)) & self.table.kept
        return np.bincount(self.table.part_of[rows], minlength=len(self.table.parts))


def _priced(sources: Sequence[Prices], rows: int) -> Bools:
    priced = np.zeros(rows, dtype=bool)
    for prices in sources:
        priced |= ~np.isnan(prices.cost @ np.ones(prices.cost.shape[1]))
    return priced
