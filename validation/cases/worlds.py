"""The verdict on markets as they really are, read as a user's table would be."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from oddsaudit.analyses.verdict import profits
from oddsaudit.inputs.reader import read
from oddsaudit.markets import Markets
from oddsaudit.simulate.paths import History
from validation import worlds
from validation.cases.verdict import LADDERS, PAID, VERDICT
from validation.harness import FALSE_ALARMS, POWER, Case, Target, evidence, inefficient
from validation.markets import MARKETS, polymarket
from validation.worlds import between, polymarket_mix

type World = Callable[[np.random.Generator], Any]

LONGSHOTS, BOTH = between(0.03, 0.06), {"prob": ["a", "b"]}
HEADLINE = Target(low=0.95)
BY_DATE = {"by_date": True, "days": (10, 40), "news": 1.0}


def markets_of(made: Any, options: dict[str, Any]) -> Markets:
    if isinstance(made, History):
        return read(made.table, history=made.prices, **made.columns, **options)
    return made if isinstance(made, Markets) else read(made, **{"outcome": "outcome"} | options)


def fair(name: str, world: World, samples: int = 500, **options: Any) -> Case:
    def trial(rng: np.random.Generator) -> dict[str, bool]:
        found = evidence(markets_of(world(rng), options))
        paid = any(finding.significant for finding in profits(found.findings))
        return {VERDICT: inefficient(found), PAID: paid}

    return Case("Fair markets as they really are", name, trial, {VERDICT: FALSE_ALARMS}, samples)


def beyond(name: str, world: World, **options: Any) -> Case:
    """A fair world that one sample cannot tell from a biased one. Its rate is shown, and has no target."""
    return replace(
        fair(name, world, 200, **options), table="Fair markets that the default cannot clear", targets={}
    )


def biased(name: str, world: World, target: Target = POWER, samples: int = 200, **options: Any) -> Case:
    def trial(rng: np.random.Generator) -> dict[str, bool]:
        return {VERDICT: inefficient(evidence(markets_of(world(rng), options)))}

    return Case("Biased markets as they really are", name, trial, {VERDICT: target}, samples)


def of(world: Callable[..., Any], *arguments: Any, **options: Any) -> World:
    return lambda rng: world(rng, *arguments, **options)


def in_days(world: World, count: int) -> World:
    return lambda rng: worlds.dated(rng, world(rng), count)


crashes, days, trades = (
    partial(of, world) for world in (worlds.crashes, worlds.shared_days, worlds.last_trades)
)

ORDER = 15
CASES = [
    fair(
        "30 clusters of 100 longshots at 3-6%, with a 3% crash",
        crashes(30, 100, 0.03, LONGSHOTS),
        cluster="book",
    ),
    fair(
        "100 clusters of 40 favourites at 94-98%, with a 1.5% crash",
        crashes(100, 40, 0.015, between(0.94, 0.98)),
        cluster="book",
    ),
    fair(
        "40 clusters of 80 prices of 5-95%, with a 4% crash",
        crashes(40, 80, 0.04, between(0.05, 0.95)),
        cluster="book",
    ),
    fair(
        "30 days of 100 longshots with a 3% crash, no cluster named",
        crashes(30, 100, 0.03, LONGSHOTS, "date"),
    ),
    fair("50 days of 40 events, correlation 0.12", days(50, 40, 0.12)),
    fair(
        "20 days of 150 Polymarket-shaped events, correlation 0.2", days(20, 150, 0.2, prices=polymarket_mix)
    ),
    fair("10 days of 200 prices of 2-30%, correlation 0.3", days(10, 200, 0.3, prices=between(0.02, 0.3))),
    fair("280 days of 10 events, with a shock each week, correlation 0.1", days(280, 10, 0.1, lasting=7)),
    fair("One election night of 300 races, correlation 0.1", days(1, 300, 0.1)),
    fair("Four election nights of 300 races, correlation 0.3", days(4, 300, 0.3, apart=730)),
    fair(
        "A later and an earlier price with neutral names, the later first",
        of(worlds.later_and_earlier, 2000),
        **BOTH,
    ),
    fair("Two venues' last trades, 2 cents either side; 40,000 events", trades(40_000), 300, **BOTH),
    fair(
        "One venue's, on chances of 0.5-99.5%; 40,000 events",
        trades(40_000, "a", prices=between(0.005, 0.995)),
        100,
        prob="a",
    ),
    fair(
        "One venue's, on Polymarket-shaped chances; 10,000 events",
        trades(10_000, "a", prices=polymarket_mix),
        200,
        prob="a",
    ),
    fair("Two venues', on coin flips; 20,000 events", trades(20_000, prices=between(0.5, 0.5)), 100, **BOTH),
    fair("Chances down to 0.05%, with a floor of 2 cents", of(worlds.floored, 5000, 0.02, 0.98)),
    fair("The same with a floor of 5 cents, and no ceiling", of(worlds.floored, 5000, 0.05), 200),
    fair(
        "The same as odds of at most 51",
        of(worlds.capped_odds, 5000, 51),
        200,
        odds="dog,favourite",
        labels="dog,favourite",
    ),
    fair(
        "20,000 matches with all the margin on the longshot", of(worlds.shaded, 20_000, lambda q: q**-8), 500
    ),
    fair("The same with all of it on the favourite", of(worlds.shaded, 20_000, lambda q: q**8), 100),
    fair("1% closed early on Yes, priced when all but decided", of(worlds.few_early, 4000, 0.01)),
    fair("The same, where those were longshots", of(worlds.few_early, 4000, 0.012, longshots=True)),
    *(
        fair(
            f'Daily histories of "by this date" markets, stamped at {stamps}; {ends}',
            of(worlds.dated_history, 1500, stamps=stamps, scheduled=scheduled, **BY_DATE),
            300,
        )
        for stamps, scheduled, ends in (
            ("noon", True, "the close and the end are dates"),
            ("midnight", True, "the close and the end are dates"),
            ("midnight", False, "the close is a date, and no end is given"),
        )
    ),
    fair(
        "Histories with six prices a day, stamped with the date alone",
        of(worlds.several_a_day, 1000, 15, 6),
        300,
    ),
    fair(
        "Histories cut to the last 10 days before each close", of(worlds.last_days, 1000, 10, **BY_DATE), 50
    ),
    fair("Histories of 200 markets that all follow the same news", of(worlds.same_news, 200, 60), 100),
    fair("One election, with 30% of 400 races called over the next weeks", of(worlds.late_calls, 400, 0.1)),
    fair(
        "Histories of 12 days with four prices a day, stamped with the date alone",
        of(worlds.several_a_day, 500, 12, 4),
        100,
    ),
    fair("Seven days of 600 events, correlation 0.3", days(7, 600, 0.3)),
    fair("Five days of 600 prices of 2-35%, correlation 0.3", days(5, 600, 0.3, prices=between(0.02, 0.35))),
    fair(
        "Last trades on chances down to 0.05%, bouncing off a floor of 1 cent; 20,000 events",
        trades(20_000, "a", prices=worlds.log_uniform),
        100,
        prob="a",
    ),
    fair(
        "Last trades on chances of 3-10%; 20,000 events",
        trades(20_000, "a", prices=between(0.03, 0.1)),
        100,
        prob="a",
    ),
    fair(
        "Chances down to 0.05%, rounded to 5 cents; 20,000 events",
        of(worlds.rounded, 20_000, 0.05, worlds.log_uniform),
        100,
    ),
    fair(
        "Polymarket-shaped chances, rounded to 10 cents; 10,000 events",
        of(worlds.rounded, 10_000, 0.1, polymarket_mix),
        100,
    ),
    fair(
        "Chances down to 0.05%, half of them rounded to 5 cents; 20,000 events",
        of(worlds.rounded, 20_000, 0.05, worlds.log_uniform, share=0.5),
        200,
    ),
    fair(
        "The same, with a fifth rounded to 10 cents",
        of(worlds.rounded, 20_000, 0.1, worlds.log_uniform, share=0.2),
        200,
    ),
    fair(
        "30 days of 100 longshots with a 3% crash, among other prices, no cluster named",
        of(worlds.mixed_crashes, 30, 100, 0.03),
    ),
    fair("100 such days of 40 longshots, with a 2% crash", of(worlds.mixed_crashes, 100, 40, 0.02)),
    fair(
        "56 days of 40 events, with a shock that fades by a fifth each day",
        of(worlds.fading_shocks, 56, 40, 0.1, 0.8),
    ),
    fair(
        "The same shock, to favourites against longshots",
        of(worlds.fading_shocks, 56, 40, 0.1, 0.8, upsets=True),
    ),
    fair(
        "400 days of 8 events, with a shock that fades by 3% a day",
        of(worlds.fading_shocks, 400, 8, 0.1, 0.97),
    ),
    fair("180 days of 20 events, with a shock each month, correlation 0.1", days(180, 20, 0.1, lasting=30)),
    beyond("28 days of 100 events, with a shock each week, correlation 0.1", days(28, 100, 0.1, lasting=7)),
    beyond(
        "30 days of 200 prices of 3-30%, with a 3% crash, no cluster named",
        crashes(30, 200, 0.03, between(0.03, 0.3), "date"),
    ),
    beyond(
        "20,000 last trades, three in four of them at the ask", trades(20_000, "a", at_ask=0.75), prob="a"
    ),
    biased("Slope 2: 4,000 events, rounded to 10 cents", of(worlds.rounded, 4000, 0.1, worlds.ANY, slope=2)),
    biased("Slope 1.5: 3,000 events in one week", days(7, 430, slope=1.5)),
    biased("Slope 1.25: 4,000 events in one week", days(7, 572, slope=1.25)),
    biased(
        "Slope 1.25: the Polymarket-shaped mix, dated over a year",
        in_days(of(polymarket, 1.25), 365),
        HEADLINE,
        1000,
    ),
    biased(
        "Slope 1.2: 700 ladders, dated over a year", in_days(of(MARKETS[LADDERS], 1.2), 365), HEADLINE, 1000
    ),
    biased("Slope 1.25: 4,000 events on a growing venue", of(worlds.growing_venue, 4000, 1.25)),
    biased("A wave of 5 points and three periods, 6,000 events", of(worlds.waved, 6000, 3, 0.05)),
    biased(
        "The same wave, dated over a year",
        in_days(lambda rng: markets_of(worlds.waved(rng, 6000, 3, 0.05), {}), 365),
    ),
    biased("A wave of 5 points and 4.7 periods, in any phase", of(worlds.waved, 6000, 4.7, 0.05, None)),
    biased("Slope 1.25: 4,000 events on 365 days", days(365, 11, slope=1.25)),
    biased("Slope 1.25: 4,000 events on 12 days", days(12, 333, apart=30, slope=1.25)),
    biased(
        "Slope 1.25: 3,200 Polymarket-shaped events on 100 days",
        days(100, 32, prices=polymarket_mix, slope=1.25),
    ),
    biased(
        "The same on 30 days, in which its longshots may have missed a crash",
        days(30, 107, prices=polymarket_mix, slope=1.25),
        Target(),
    ),
    biased("Slope 1.25: 50 days of 80 events, correlation 0.12", days(50, 80, 0.12, slope=1.25)),
    biased("Slope 1.25: last trades in 8,000 events", trades(8000, "a", slope=1.25), prob="a"),
    biased("Slope 1.25: 8,000 events with a floor of 2 cents", of(worlds.floored, 8000, 0.02, 0.98, 1.25)),
    biased("Slope 1.3: 8,000 matches with a margin of 6%", of(worlds.shaded, 8000, np.ones_like, 1.3)),
    biased(
        "Slope 1.3: 4,000 events, half of them rounded to 5 cents",
        of(worlds.rounded, 4000, 0.05, worlds.ANY, slope=1.3, share=0.5),
    ),
    biased("Slope 1.4: 4,000 events, of which 1% closed early", of(worlds.few_early, 4000, 0.01, slope=1.4)),
    biased("Two venues that each know something, in no known order", of(worlds.two_signals, 2000), **BOTH),
]
