"""The choices that an audit was run with."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from oddsaudit.errors import InputError
from oddsaudit.options.audit import AuditOptions
from oddsaudit.options.table import declared
from oddsaudit.options.values import Names
from oddsaudit.records import Record
from oddsaudit.stats.arguments import MAX_RESAMPLES

_RANGE = re.compile(r"\s*(\d*\.?\d+)\s*([%c¢]?)\s*(?:-|,|to)\s*(\d*\.?\d+)\s*([%c¢]?)\s*")
_OPTIONS = declared(AuditOptions)


@dataclass(frozen=True)
class Settings(Record):
    bins: int | str | Sequence[float] = _OPTIONS["bins"].default
    fee: str | None = None
    price_floor: float = _OPTIONS["price_floor"].default
    kelly_fraction: float = _OPTIONS["kelly_fraction"].default
    n_resamples: int = _OPTIONS["n_resamples"].default
    rng: int | None = _OPTIONS["rng"].default
    """The seed; None where the caller passed a generator."""
    band: Names | None = None
    monitor: bool = False

    def __post_init__(self) -> None:
        rules = {
            "price_floor": (0 <= self.price_floor < 0.5, "a probability from 0 to under 0.5"),
            "kelly_fraction": (0 < self.kelly_fraction <= 1, "above 0 and at most 1"),
            "n_resamples": (100 <= self.n_resamples <= MAX_RESAMPLES, f"from 100 to {MAX_RESAMPLES:,}"),
            "rng": ((self.rng or 0) >= 0, "0 or more"),
        }
        for option, (holds, rule) in rules.items():
            if not holds:
                raise InputError(f"{option} is {getattr(self, option)}, and must be {rule}.", option=option)
        _ = self.ranges  # a mistake is refused before any work is done

    @property
    def ranges(self) -> list[tuple[float, float]]:
        """The prices at the ends of each `band`.

        >>> Settings(band=["0.5%-10%", "0.5-10c", "0.2-1"]).ranges
        [(0.005, 0.1), (0.005, 0.1), (0.2, 1.0)]
        """
        return [_range(text) for text in ([self.band] if isinstance(self.band, str) else self.band or ())]


def _range(text: object) -> tuple[float, float]:
    if isinstance(text, str) and (found := _RANGE.fullmatch(text)):
        whole = 100 if found[2] or found[4] or float(found[3]) > 1 else 1
        low, high = (round(float(found[part]) / whole, 12) for part in (1, 3))
        if low < high <= 1:
            return low, high
    raise InputError(
        f"band is {text!r:.60}. Give two rising prices as text, such as 0.5%-10%.", option="band"
    )
