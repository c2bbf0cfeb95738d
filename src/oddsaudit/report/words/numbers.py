"""Numbers as they stand in sentences."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from oddsaudit.records import Estimate

if TYPE_CHECKING:
    from oddsaudit.analyses.groups.contrasts import Difference

SCORE_NAMES = {"brier": "Brier score", "log_loss": "log loss", "rps": "RPS", "spherical": "spherical score"}


def percent(share: float, *, signed: bool = False) -> str:
    """
    >>> percent(0.1234), percent(0.0012), percent(0.9988), percent(-0.05, signed=True)
    ('12.3%', '0.12%', '99.88%', '-5.0%')
    """
    if not math.isfinite(share):
        return "n/a"
    digits = 2 if 0 < min(abs(share), abs(1 - share)) < 0.01 else 1
    return f"{share:{'+' if signed else ''}z,.{digits}%}"


def points(gap: float) -> str:
    """A difference between probabilities, in percentage points."""
    return f"{100 * gap:+z.{2 if abs(gap) < 0.01 else 1}f} points"


def price_range(low: float, high: float) -> str:
    return f"{100 * low:.4g}-{100 * high:.4g}%"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def roughly(number: float) -> str:
    """
    >>> roughly(6951), roughly(42.4)
    ('7,000', '42')
    """
    return f"{round(number, 1 - int(math.log10(number))):,.0f}"


def listed(names: Sequence[str], most: int = 4) -> str:
    """
    >>> listed("abc"), listed("abcdef")
    ('a, b and c', 'a, b, c and 3 more')
    """
    shown = [*names[: most - 1], f"{len(names) - most + 1} more"] if len(names) > most else list(names)
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def figure(value: float, *, signed: bool = False, digits: int = 3) -> str:
    """A score or a part of one, to so many significant digits and never as a power of ten.

    >>> figure(0.0000831), figure(0.01612, signed=True), figure(1e-17)
    ('0.0000831', '+0.0161', '0')
    """
    if not math.isfinite(value):
        return "n/a"
    if abs(value) < 1e-10:
        return "0"
    return f"{value:{'+' if signed else ''}.{max(digits - 1 - math.floor(math.log10(abs(value))), 0)}f}"


def multiple(value: float) -> str:
    """What 1 has become.

    >>> multiple(0.1234), multiple(2790.4), multiple(3e12), multiple(1e-9)
    ('0.123', '2,790', 'over a million', 'under a millionth')
    """
    if value >= 1e6 or 0 < value < 1e-6:
        return "over a million" if value > 1 else "under a millionth"
    return f"{value:,.0f}" if value >= 100 else figure(value)


def ranged(estimate: Estimate | Difference, *, signed: bool = False) -> str:
    value, low, high = (figure(x, signed=signed) for x in (estimate.value, estimate.low, estimate.high))
    return value if math.isnan(estimate.low) else f"{value} ({low} to {high})"


def capital(clause: str) -> str:
    return clause[:1].upper() + clause[1:]


def group_name(column: str, name: str) -> str:
    """
    >>> group_name("league", "E0"), group_name("size", "big")
    ('league E0', 'big leagues')
    """
    return f"{name} leagues" if (column, name) in {("size", "big"), ("size", "small")} else f"{column} {name}"
