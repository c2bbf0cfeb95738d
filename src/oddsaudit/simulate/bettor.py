"""A bettor's record, with a known edge."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsaudit.stats.arrays import Seed

_SPORTS = ("football", "tennis", "basketball")
_BOOKMAKERS = ("Book A", "Book B", "Book C")
_CLOSING_POWER = 0.95  # the close's margin: about 3.5% at evens, and more on longshots


def betting_record(bets: int = 1800, *, edge: float = 0.03, rng: Seed = 0) -> dict[str, NDArray[Any]]:
    """Columns for `audit_bets`: a year of single bets whose true yield is `edge`, and whose close is right.

    >>> record = betting_record(100_000, edge=0.1)
    >>> round(float(record["profit"].sum() / record["stake"].sum()), 1)
    0.1
    """
    random = np.random.default_rng(rng)
    odds = (1 + random.lognormal(0.1, 0.55, bets)).round(2)
    chance = np.clip((1 + edge + random.normal(0, 0.05, bets)) / odds, 0.01, 0.97)
    stake, won = (
        random.choice([10.0, 20.0, 25.0, 50.0], bets, p=[0.4, 0.3, 0.2, 0.1]),
        random.random(bets) < chance,
    )
    return {
        "date": (
            np.datetime64("2025-01-01") + np.sort(random.integers(365, size=bets)).astype("m8[D]")
        ).astype(str),
        "sport": random.choice(_SPORTS, bets),
        "bookmaker": random.choice(_BOOKMAKERS, bets),
        "odds": odds,
        "stake": stake,
        "result": np.where(won, "won", "lost"),
        "profit": (stake * (odds * won - 1)).round(2),
        "closing odds": (chance**-_CLOSING_POWER).round(2),
        "closing other": ((1 - chance) ** -_CLOSING_POWER).round(2),
    }
