"""Football odds in which an edge is known to be, or not to be."""

from dataclasses import replace

import numpy as np

from oddsaudit.markets import Grouping, Markets
from oddsaudit.simulate.bookmaker import match_chances
from oddsaudit.simulate.truth import SIMULATED, draw_winners, steepened
from oddsaudit.source import Source
from oddsaudit.stats.arrays import Seed
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.prices.margins import fair_probabilities


def fair_odds(n: int, *, leagues: int = 12, days: int = 1800, draws: float = 0.0, rng: Seed = 0) -> Markets:
    """`n` matches at odds with no margin. In the league L1, backing the draw yields `draws`.

    >>> fair_odds(600, draws=0.12)
    <Markets: 600 events; sources odds>
    """
    rng, fields = np.random.default_rng(rng), Fields.fixed(n, 3)
    price, league = match_chances(np.clip(rng.normal(0.35, 0.75, n), -2.4, 2.4)), np.arange(n) % leagues
    truth = price.reshape(n, 3).copy()
    gain = truth[:, 1] * draws * (league == 0)
    truth *= (1 - gain / (1 - truth[:, 1]))[:, None]
    truth[:, 1] = price[1::3] + gain
    return Markets(
        fields,
        draw_winners(truth.ravel(), fields, rng),
        (Source("odds", price, price, "power", quoted_as="odds"),),
        ("H", "D", "A"),
        ordered=True,
        groups={"league": Grouping(league, tuple(f"L{number + 1}" for number in range(leagues)))},
        league="league",
        time=np.datetime64("2020-01-01", "s") + np.sort(rng.integers(days, size=n)).astype("timedelta64[D]"),
        provenance=SIMULATED,
    )


def soft_bookmakers(n: int, *, bookmakers: int = 3, error: float = 0.15, rng: Seed = 0) -> Markets:
    """`sharp`, whose fair prices are the truth, and `soft1`, `soft2`... whose log prices err by `error`.

    >>> soft_bookmakers(600, bookmakers=1)
    <Markets: 600 events; sources sharp, soft1>
    """
    rng = np.random.default_rng(rng)
    markets = fair_odds(n, rng=rng)
    fields, truth = markets.fields, markets.sources[0].p
    sources = [Source("sharp", truth, truth**0.975, "power", quoted_as="odds")]
    for number in range(1, bookmakers + 1):
        quoted = steepened(truth * np.exp(rng.normal(0, error, len(truth))), fields, 1.0) ** 0.95
        sources.append(
            Source(
                f"soft{number}",
                fair_probabilities(quoted, fields, "power"),
                quoted,
                "power",
                quoted_as="odds",
            )
        )
    return replace(markets, sources=tuple(sources))
