"""How numbers stand in tables, tooltips and on axes."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from oddsaudit.inputs.history.durations import SECOND, in_words
from oddsaudit.printing import printable
from oddsaudit.records import Estimate
from oddsaudit.report.words.numbers import percent

Number = float | Estimate | None


@dataclass(frozen=True)
class Format:
    """
    >>> RETURN(Estimate(0.05, -0.012, 0.11)), SCORE(math.inf), GAP(0.0000123), PVALUE(0.00001)
    ('+5.0% (-1.2% to +11.0%)', 'infinite', '+0.000012', '<0.001')
    """

    finite: Callable[[float], str]
    axis: str | None = None
    """The d3 format of an axis in this unit."""

    def __call__(self, value: Number) -> str:
        return " ".join(filter(None, self.suited_to([value]).parts(value)))

    def suited_to(self, values: Iterable[Number]) -> Format:
        """The format for numbers that stand together, such as a column."""
        return self

    def parts(self, value: Number) -> tuple[str, str]:
        """The value, and its interval if it has one that shows."""
        if not isinstance(value, Estimate):
            return self._number(value), ""
        middle, low, high = self._number(value.value), self._number(value.low), self._number(value.high)
        shows = math.isfinite(value.value) and value.low < value.high and low != high
        return middle, f"({low} to {high})" if shows else ""

    def _number(self, value: float | None) -> str:
        if value is None or math.isnan(value):
            return "n/a"
        return self.finite(value) if math.isfinite(value) else "infinite" if value > 0 else "-infinite"


@dataclass(frozen=True)
class _Decimals(Format):
    """Four decimals, or up to seven where it takes them to show two digits of a typical value."""

    sign: str = ""

    def suited_to(self, values: Iterable[Number]) -> Format:
        sizes = sorted(size for size in map(_size, values) if 5e-8 <= size < math.inf) or [1.0]
        digits = min(max(4, 1 - math.floor(math.log10(sizes[len(sizes) // 2]))), 7)
        return replace(self, finite=f"{{:{self.sign}z,.{digits}f}}".format)


def _size(value: Number) -> float:
    if isinstance(value, Estimate):
        return max(abs(value.value), (value.high - value.low) / 2)
    return abs(value or 0.0)


COUNT = Format("{:,.0f}".format)
SCORE = _Decimals(str)
GAP = _Decimals(str, sign="+")
RATIO = Format("{:z,.2f}".format)
FACTOR = Format("{:z,.3f}".format)
SLOPE = Format("{:+z,.3f}".format)
SHARE = Format(percent, "~%")
RETURN = Format("{:+z,.1%}".format, "~%")
FINE_RETURN = Format("{:+z,.3%}".format, "~%")
DURATION = Format(lambda seconds: in_words(seconds * SECOND))
POINTS = Format(lambda value: f"{100 * value:+z.2f}", "~%")
PVALUE = Format(lambda value: "<0.001" if value < 0.001 else f"{value:.3f}")


def clipped(text: str, most: int = 120) -> str:
    """Users' text as one line of bounded length."""
    line = text if len(text) <= most else text[: most - 1] + "…"
    return printable(line)
