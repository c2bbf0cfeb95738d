"""The choices that an audit was run with."""

from collections.abc import Sequence
from dataclasses import dataclass

from oddsaudit.errors import InputError
from oddsaudit.options.audit import AuditOptions
from oddsaudit.options.table import declared
from oddsaudit.records import Record
from oddsaudit.stats.arguments import MAX_RESAMPLES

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
