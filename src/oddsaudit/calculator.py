"""The odds calculator: one book in every format, its fair probabilities, and Kelly stakes."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs import limits
from oddsaudit.inputs.names import flag
from oddsaudit.inputs.tables.open_table import open_table
from oddsaudit.inputs.tables.table import Column, choice
from oddsaudit.inputs.values.numbers import probabilities
from oddsaudit.inputs.values.odds import FORMATS, decimal_odds, spell
from oddsaudit.records import Record
from oddsaudit.report.terminal import columns, paragraph
from oddsaudit.stats.arrays import Floats
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.money.kelly import Kelly, kelly
from oddsaudit.stats.prices import margins

Typed = str | float | Sequence[str | float]
"""Values as a person types them: a list, or one text with spaces between them."""


@dataclass(frozen=True)
class Calculation(Record):
    """One book. Each array, and each tuple of `formats`, has an element for each outcome."""

    odds: Floats
    """Decimal odds."""
    formats: Mapping[str, tuple[str, ...]]
    implied: Floats
    """1 / odds, with the margin in."""
    overround: float | None
    hold: float | None
    margin: str
    fair: Floats | None
    """Probabilities under `margin`. Like overround and hold, None for the odds of one outcome alone."""
    methods: Mapping[str, Floats | None]
    """Probabilities under each method; None where it has no answer."""
    belief: Floats | None
    fraction: float
    kelly: Kelly | None
    schema: int = 1

    def __str__(self) -> str:
        rows = [["Outcome", *map(str, range(1, len(self.odds) + 1))]]
        rows += [[name.title().replace("kong", " Kong"), *spelt] for name, spelt in self.formats.items()]
        rows.append(["Implied chance", *_percents(self.implied)])
        for name, p in self.methods.items():
            label = f"Fair, {name}{' *' * (name == self.margin)}"
            rows.append([label, *(["no answer"] * len(self.odds) if p is None else _percents(p))])
        if self.fair is not None:
            rows.append(["Fair odds *", *(f"{1 / p:.5g}" if p else "none" for p in self.fair.tolist())])
        if self.kelly and self.belief is not None:
            rows.append(["Your belief", *_percents(self.belief)])
            label = "Kelly stake" + f" x {self.fraction:g}" * (self.fraction != 1)
            rows.append([label, *_percents(np.atleast_1d(self.kelly.stakes))])
        return "\n".join(
            [*columns(rows), "", *(line for text in self._remarks() for line in paragraph(text))]
        )

    def _remarks(self) -> Iterator[str]:
        if self.overround is None:
            yield "Give the odds of every outcome to remove the margin. Write two chances as 60% 40%."
        else:
            yield f"Overround {self.overround:.2%}, hold {self.hold:.2%}. * marks the chosen margin method."
            if self.overround < -1e-9:
                yield "The chances sum to less than 1: an outcome is missing, or backing all of them wins."
        if self.kelly and not np.any(self.kelly.stakes):
            yield "On your belief, no bet is worth making at these odds."
        elif self.kelly:
            annual = "" if self.kelly.annual_return is None else f" ({self.kelly.annual_return:+.1%} a year)"
            yield (
                f"Stakes are shares of the bankroll. If your belief is right, they return "
                f"{self.kelly.expected_return:+.2%} on average{annual}"
                f", and the logarithm of the bankroll grows by {self.kelly.growth:.4g} a bet."
            )


def calculate(
    odds: Typed,
    *,
    odds_format: str | None = None,
    margin: str = "power",
    belief: Typed | None = None,
    fraction: float | None = None,
    fee: str | None = None,
    days: float | None = None,
) -> Calculation:
    """Convert the odds of one event, remove their margin, and with a `belief` for each, find Kelly stakes.

    Odds and beliefs may be spelt as in a table, or in percent: "35% 65%" or "45/35/20". Of two outcomes, the
    belief in the first is enough. `fraction`, `fee` and `days` are as for `kelly`.

    >>> result = calculate("10/11 -110", belief="60% 40%")
    >>> round(result.overround, 4), result.fair.round(4), result.kelly.stakes.round(2)
    (0.0476, array([0.5, 0.5]), array([0.16, 0.  ]))
    """
    margin = choice(margin, margins.METHODS, "margin") or "power"
    quoted = _odds(odds, odds_format)
    whole = len(quoted) > 1
    methods = {name: _fair(quoted, name) for name in margins.METHODS if whole}
    chances = None if belief is None else _beliefs(belief, len(quoted))
    for option, value in (("fraction", fraction), ("fee", fee), ("days", days)):
        if value is not None and chances is None:
            raise InputError(f"{flag(option)} is for Kelly stakes, which need --belief.", option="belief")
    fraction = 1.0 if fraction is None else fraction
    return Calculation(
        odds=quoted,
        formats={name: tuple(spell(each, name) for each in quoted.tolist()) for name in FORMATS},
        implied=1 / quoted,
        overround=float(margins.overround(quoted)) if whole else None,
        hold=float(margins.hold(quoted)) if whole else None,
        margin=margin,
        fair=methods.get(margin),
        methods=methods,
        belief=chances,
        fraction=fraction,
        kelly=None if chances is None else kelly(chances, quoted, fraction=fraction, fee=fee, days=days),
    )


def _odds(typed: Typed, odds_format: str | None) -> Floats:
    cells = _cells(typed, slashed=3)  # two numbers with a slash between them are fractional odds
    if cells and odds_format is None and all(cell.endswith(("%", "¢")) for cell in cells):
        return _read(cells, "odds", lambda column: _of_prices(probabilities(column)))
    return _read(cells, "odds", lambda column: decimal_odds([column], odds_format).ravel())


def _of_prices(prices: Floats) -> Floats:
    return 1 / np.where((prices > 0) & (prices < 1), prices, np.nan)


def _cells(typed: Typed, slashed: int) -> list[str]:
    """At least `slashed` numbers with slashes between them are a list. If they sum to about 100, of percents."""
    items = [typed] if isinstance(typed, str | int | float) else typed
    text = re.sub(r"\s+(?=[%/])|(?<=/)\s+", "", " ".join(map(str, items)))
    parts = text.strip().split("/")
    if len(parts) >= slashed and not any(" " in part for part in parts):
        return _in_percent([part.replace(",", ".") for part in parts])
    return [cell.replace(",", ".") for cell in _words(text)]


def _in_percent(cells: list[str]) -> list[str]:
    numbers = [cell.removesuffix("%") for cell in cells]
    plain = all(re.fullmatch(r"\d+\.?\d*", number) for number in numbers)
    return [f"{number}%" for number in numbers] if plain and 95 <= sum(map(float, numbers)) <= 120 else cells


def _read(cells: list[str], option: str, parse: Callable[[Column], Floats]) -> Floats:
    if not 0 < len(cells) <= limits.OUTCOMES:
        raise InputError(f"Give the {option} of 1 to {limits.OUTCOMES:,} outcomes.", option=option)
    try:
        column = open_table({option: cells}).column(option, option)
        found = parse(column)
        column.refuse(np.isnan(found) | (found > 1e12), f"cannot be the {option} of an outcome.")
    except InputError as error:  # there is no row or column to name
        problem = str(error).split(f"column '{option}': ")[-1]
        raise InputError(problem.replace(", or use --prob", ""), option=error.option) from None
    return found


def _words(text: str) -> Iterator[str]:
    """Spaces and commas separate values, but 2,5 or 55,5% has a decimal comma."""
    for word in text.replace(";", " ").split():
        yield from [word] if re.fullmatch(r"[+-]?\d\d?,\d+%?", word) else filter(None, word.split(","))


def _beliefs(typed: Typed, outcomes: int) -> Floats:
    try:
        cells = _cells(typed, slashed=2 if outcomes == 2 else 3)
        chances = _read(_in_percent(cells) if len(cells) > 1 else cells, "belief", probabilities)
    except InputError as error:
        problem = str(error).partition(". For ")[0].removesuffix(".")
        raise InputError(f"{problem}. Write a belief as 0.55 or 55%.", option="belief") from None
    if (len(chances), outcomes) == (1, 2):
        return np.append(chances, 1 - chances)
    if len(chances) != outcomes:
        raise InputError(
            f"There are {outcomes} odds and {len(chances)} beliefs. Give one for each, as in 0.5,0.3,0.2.",
            option="belief",
        )
    if outcomes > 1 and not math.isclose(chances.sum(), 1, abs_tol=0.005 * outcomes + 1e-9):
        raise InputError(f"The beliefs sum to {chances.sum():.4g}. They must sum to 1.", option="belief")
    return chances


def _fair(odds: Floats, method: str) -> Floats | None:
    p = margins.fair_probabilities(1 / odds, Fields.fixed(1, len(odds)), method)
    return None if np.isnan(p).any() else p


def _percents(shares: Floats) -> list[str]:
    return [f"{share:.2%}" for share in shares]
