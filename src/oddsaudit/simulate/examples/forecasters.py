"""A forecasting tournament, and one forecaster who could do better."""

import numpy as np

from oddsaudit.simulate.examples.example import Columns, Example
from oddsaudit.simulate.tournaments import tournament

_OPEN = 10


def forecasters() -> Example:
    made = tournament(150, 400, answers=120, rng=1)
    best = sorted(made.expected, key=made.expected.__getitem__)[:3]
    return Example(
        f"Forecasters chose their own questions. The truly best are {best[0]}, {best[1]} and {best[2]}.",
        {
            "simulated-tournament.csv": {
                name: cells for name, cells in made.table.items() if name != "topic"
            },
            "simulated-rain.csv": _rain(),
        },
        {"forecaster": "forecaster", "on": "question"},
        command="rank",
    )


def _rain() -> Columns:
    """An overconfident forecaster, whose 90% is a true 78%. The last days have no result yet."""
    rng, days = np.random.default_rng(2), 2000
    said = np.clip(np.rint(20 * rng.beta(0.7, 0.9, days)), 1, 19) / 20
    odds = (said / (1 - said)) ** 0.58
    rained = np.where(rng.random(days) < odds / (1 + odds), "Yes", "No")
    rained[-_OPEN:] = ""
    return {
        "date": np.datetime64("2020-01-01") + np.arange(days).astype("timedelta64[D]"),
        "forecast": said,
        "outcome": rained,
    }
