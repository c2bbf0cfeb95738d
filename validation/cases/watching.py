"""The evidence, and the verdict on a market that is audited again as it grows."""

from typing import Any

import numpy as np

from oddsaudit import simulate
from oddsaudit.analyses.evidence import Watch, watch
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.markets import Markets
from oddsaudit.stats.uncertainty.evidence import THRESHOLD
from validation import worlds
from validation.cases.worlds import BOTH, LONGSHOTS, World, crashes, days, markets_of, of, trades
from validation.harness import FALSE_ALARMS, Case, Target, evidence, inefficient
from validation.markets import polymarket
from validation.worlds import between, polymarket_mix

EVER, AT_THE_END, PLAIN = (
    "Evidence ever reached 20",
    "Evidence of 20 at the end",
    "Some look without --monitor fired",
)


def watched(markets: Markets) -> Watch:
    found = watch([View.of(markets, source) for source in markets.sources], rows_in_order=True)
    assert found
    return found


def fair(name: str, world: World, samples: int = 500, **options: Any) -> Case:
    def trial(rng: np.random.Generator) -> dict[str, bool]:
        return {EVER: watched(markets_of(world(rng), options)).peak >= THRESHOLD}

    return Case("The evidence on fair markets", name, trial, {EVER: FALSE_ALARMS}, samples)


def each_week(markets: Markets) -> list[Markets]:
    week = (markets.time - markets.time.min()) // (7 * worlds.DAY)
    return [markets.take(np.flatnonzero(week <= last)) for last in range(week.max() + 1)]


def weekly(rng: np.random.Generator) -> dict[str, bool]:
    """Each look is a new audit of all the rows so far."""
    looks = each_week(markets_of(worlds.shared_days(rng, 182, 14), {}))
    return {
        EVER: any(watched(look).value >= THRESHOLD for look in looks),
        PLAIN: any(inefficient(evidence(look)) for look in looks),
    }


def weekly_shocks(rng: np.random.Generator) -> dict[str, bool]:
    """Early looks may not yet show that luck lasts, so the path of the last one cannot stand for them."""
    table = worlds.shared_days(rng, 140, 40, 0.2, lasting=7, prices=between(0.02, 0.3))
    return {EVER: any(watched(look).value >= THRESHOLD for look in each_week(markets_of(table, {})))}


def biased(name: str, world: World) -> Case:
    def trial(rng: np.random.Generator) -> dict[str, bool]:
        return {AT_THE_END: watched(markets_of(world(rng), {})).value >= THRESHOLD}

    return Case("The evidence on biased markets", name, trial, {AT_THE_END: Target(low=0.9)}, 500)


def contracts(rng: np.random.Generator, slope: float = 1.0) -> Markets:
    return simulate.contracts(rng.uniform(0.03, 0.97, 4000), slope=slope, rng=rng)


ORDER = 16
CASES = [
    Case(
        "The evidence on fair markets",
        "One market, audited after each of 26 weeks",
        weekly,
        {EVER: FALSE_ALARMS},
        300,
    ),
    fair("4,000 contracts", contracts),
    fair("Polymarket-shaped mix", polymarket),
    fair("700 ladders", lambda rng: simulate.ladders(700, rng=rng)),
    fair("400 one-winner events", lambda rng: simulate.races(400, rng=rng)),
    fair("30 clusters of 100 longshots, with a 3% crash", crashes(30, 100, 0.03, LONGSHOTS), cluster="book"),
    fair("100 days of 30 longshots, with a 3% crash", crashes(100, 30, 0.03, LONGSHOTS, "date")),
    fair(
        "100 days of 40 longshots with a 3% crash, among other prices",
        of(worlds.mixed_crashes, 100, 40, 0.03),
    ),
    fair(
        "500 days of 10 longshots at 1-5%, with a 1% crash",
        crashes(500, 10, 0.01, between(0.01, 0.05), "date"),
    ),
    fair(
        "140 days of 40 prices of 2-30%, with a shock each week, correlation 0.2",
        days(140, 40, 0.2, lasting=7, prices=between(0.02, 0.3)),
    ),
    Case(
        "Fair markets that the default cannot clear",
        "The evidence on 140 days of 40 prices of 2-30% with a shock each week, read every week",
        weekly_shocks,
        {},
        100,
    ),
    fair("50 days of 40 events, correlation 0.12", days(50, 40, 0.12)),
    fair("50 days of 80 prices of 2-30%, correlation 0.3", days(50, 80, 0.3, prices=between(0.02, 0.3))),
    fair(
        "26 days of 150 Polymarket-shaped events, correlation 0.3", days(26, 150, 0.3, prices=polymarket_mix)
    ),
    fair("280 days of 10 events, with a shock each week, correlation 0.1", days(280, 10, 0.1, lasting=7)),
    fair("Two venues' last trades, 2 cents either side; 40,000 events", trades(40_000), 50, **BOTH),
    fair("Chances down to 0.05%, with a floor of 2 cents", of(worlds.floored, 5000, 0.02, 0.98), 200),
    fair(
        "20,000 matches with all the margin on the longshot", of(worlds.shaded, 20_000, lambda q: q**-8), 50
    ),
    fair(
        "1.2% closed early on Yes, and were longshots", of(worlds.few_early, 4000, 0.012, longshots=True), 200
    ),
    biased("Slope 1.25: 4,000 contracts", of(contracts, 1.25)),
    biased("Slope 0.8: 4,000 contracts", of(contracts, 0.8)),
    biased("Slope 1.25: 4,000 events on 182 days", days(182, 22, slope=1.25)),
    biased("Slope 1.25: 4,000 events on 26 days", days(26, 154, apart=7, slope=1.25)),
    biased("Slope 1.25: 4,000 events on 26 days in a row", days(26, 154, slope=1.25)),
    biased(
        "Slope 1.25: 4,000 Polymarket-shaped events",
        lambda rng: simulate.contracts(polymarket_mix(rng, 4000), slope=1.25, rng=rng),
    ),
    biased("The same on 365 days", days(365, 11, prices=polymarket_mix, slope=1.25)),
    biased("The same on 182 days", days(182, 22, prices=polymarket_mix, slope=1.25)),
]
