"""What a venue charges, and so what a bet really costs."""

import math
import re
from dataclasses import dataclass
from typing import Literal

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.records import Record
from oddsaudit.stats.arrays import Floats

KALSHI_RATE = 0.07
POLYMARKET_RATES = {  # takers' rates in August 2026, from docs.polymarket.com/trading/fees
    "crypto": 0.07,
    **dict.fromkeys(("sports", "economics", "culture", "weather", "other"), 0.05),
    **dict.fromkeys(("finance", "politics", "mentions", "tech"), 0.04),
    "geopolitics": 0.0,
}
_ON_WINNINGS = re.compile(
    r"^(?:commission +)?([\d.]+ ?%)(?: commission)?(?: o[nf] (?:net )?(?:winnings|profits?))?$"
)


@dataclass(frozen=True)
class Fee(Record):
    """A commission on the net winnings of a bet, or a taker's fee of rate * (p (1 - p)) ** exponent a share.

    `rate` and `exponent` may be arrays, with one element for each price.

    >>> Fee.parse("kalshi").charge(100, 0.5)
    1.75
    """

    kind: Literal["commission", "kalshi", "polymarket"]
    rate: float | Floats
    exponent: float | Floats = 1.0

    @classmethod
    def parse(cls, text: str) -> Fee:
        """Read "2%", "commission:0.02", "kalshi[:MULTIPLIER]", "polymarket:RATE[:EXPONENT]" or a category."""
        words = _ON_WINNINGS.sub(r"\1", str(text).lower().strip())
        match [part.strip() for part in words.split(":")]:
            case ["commission", rate]:
                fee = cls("commission", _number(rate))
            case [rate] if rate.endswith("%"):
                fee = cls("commission", _number(rate))
            case ["kalshi"]:
                fee = cls("kalshi", KALSHI_RATE)
            case ["kalshi", multiplier]:
                fee = cls("kalshi", KALSHI_RATE * _number(multiplier))
            case ["polymarket", category] if category in POLYMARKET_RATES:
                fee = cls("polymarket", POLYMARKET_RATES[category])
            case ["polymarket", rate, *exponent] if len(exponent) <= 1:
                fee = cls("polymarket", _number(rate), *map(_number, exponent))
            case _:
                raise _refusal(text)
        if not (0 <= fee.rate < 1 and 0 <= fee.exponent < math.inf):
            raise _refusal(text)
        return fee

    @property
    def name(self) -> str:
        """The fee in words, to follow "after"."""
        if np.ndim(self.rate) or np.ndim(self.exponent):
            return "each market's own fee"
        if self.kind == "commission":
            return f"{100 * self.rate:g}% commission"
        exponent = "" if self.exponent == 1 else f", exponent {self.exponent:g}"
        return f"{self.kind.title()}'s taker fee (rate {self.rate:g}{exponent})"

    def cost(self, quoted: Floats) -> Floats:
        """The cost, fee included and not rounded, of a claim that leaves its holder with 1 if it wins."""
        if self.kind == "commission":
            return quoted / (1 - self.rate * (1 - quoted))
        return quoted + self.rate * (quoted * (1 - quoted)) ** self.exponent

    def charge(self, contracts: float, price: float) -> float:
        """The fee on one order, as the venue rounds it. A commission is due only if the order wins."""
        if not (0 <= contracts < math.inf and 0 <= price <= 1):
            raise InputError(f"Cannot buy {contracts} contracts at {price}. A price runs from 0 to 1.")
        if self.kind == "commission":
            return float(contracts * (1 - price) * self.rate)
        fee = contracts * (float(self.cost(np.array(price))) - price)
        if self.kind == "polymarket":
            return round(fee, 5)
        # Kalshi rounds the whole payment up to a cent. The inner rounding keeps float error from adding one.
        cents = math.ceil(round(100 * (contracts * price + fee), 6))
        return round(cents / 100 - contracts * price, 8)


def _number(text: str) -> float:
    try:
        return float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        return math.nan


def _refusal(text: str) -> InputError:
    return InputError(
        f"The fee {text!r:.60} cannot be used. Give a commission under 100% (2% or commission:0.02), "
        "kalshi[:MULTIPLIER], polymarket:RATE[:EXPONENT] with a rate under 1, or polymarket:CATEGORY "
        f"({', '.join(POLYMARKET_RATES)}).",
        option="fee",
    )
