"""Home, draw and away odds with a margin."""

from collections.abc import Sequence

import numpy as np

from oddsaudit.markets import Markets
from oddsaudit.simulate.truth import SIMULATED, draw_winners, steepened
from oddsaudit.source import Source
from oddsaudit.stats.arrays import Floats, Seed
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.prices.margins import fair_probabilities


def match_chances(strength: Floats) -> Floats:
    """Flat home, draw and away chances from the home side's advantage, by an ordered logit."""
    home, away = 1 / (1 + np.exp(0.58 - strength)), 1 / (1 + np.exp(0.58 + strength))
    return np.column_stack([home, 1 - home - away, away]).ravel()


def matches(
    n: int,
    *,
    margin: str | Sequence[str] = "power",
    overround: float = 0.05,
    slope: float = 1.0,
    rng: Seed = 0,
) -> Markets:
    """`n` matches whose odds hide the true chances by `margin`, or by the mean of several methods.

    The source reads the odds by the default method, as a user who does not know the true one would.
    """
    rng, fields = np.random.default_rng(rng), Fields.fixed(n, 3)
    quoted = match_chances(np.clip(rng.normal(0.35, 0.75, n), -2.4, 2.4)) * (1 + overround)
    methods = [margin] if isinstance(margin, str) else margin
    fair = np.mean([fair_probabilities(quoted, fields, method) for method in methods], axis=0)
    source = Source(
        "odds", fair_probabilities(quoted, fields, "power"), quoted, margin="power", quoted_as="odds"
    )
    winner = draw_winners(steepened(fair, fields, slope), fields, rng)
    return Markets(fields, winner, (source,), ("H", "D", "A"), ordered=True, provenance=SIMULATED).checked()
