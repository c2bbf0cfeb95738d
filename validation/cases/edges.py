"""Searches of systems, and backtests: false edges on fair odds, and power on a planted one."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

import oddsaudit as oa
from oddsaudit import simulate
from oddsaudit.markets import Grouping, Markets
from oddsaudit.simulate.edges import fair_odds, soft_bookmakers
from oddsaudit.source import Source
from oddsaudit.stats.uncertainty.tails import normal_quantile
from validation.harness import COVERAGE, FALSE_ALARMS, POWER, Case, Target

type Maker = Callable[[np.random.Generator], Markets]

EDGE, NAIVE, NAMED = "Called an edge", "Best rule has p under 5%", "Found and named"
HELD = "Later yield's interval holds the truth"
EXPECTED = "Yield to expect within 4 points"
FAIR, PLANTED, BACKTESTS = "A search of systems on fair odds", "A search of systems with an edge", "Backtests"


def searched(make: Maker, held: bool, rng: np.random.Generator) -> dict[str, bool]:
    found = oa.systems(make(rng), rng=rng)
    best = found.systems[0]
    outcomes = {
        EDGE: bool(found.verdict.edge),
        NAIVE: best.pvalue < 0.05,
        EXPECTED: abs(best.expected_yield) < 0.04,
    }
    if held and best.holdout and best.holdout.bets:
        outcomes[HELD] = best.holdout.yield_.low <= 0 <= best.holdout.yield_.high
    return outcomes


def planted(rng: np.random.Generator) -> dict[str, bool]:
    found = oa.systems(fair_odds(60_000, draws=0.12, rng=rng), rng=rng)
    best = found.systems[0]
    named = bool(found.verdict.edge) and {"side=D", "league=L1"} <= set(best.conditions)
    return {EDGE: bool(found.verdict.edge), NAMED: named, EXPECTED: abs(best.expected_yield - 0.12) < 0.04}


def repeated(rng: np.random.Generator) -> Markets:
    markets = fair_odds(1500, rng=rng)
    rows = np.repeat(np.arange(1500), rng.integers(1, 10, 1500))
    return replace(markets.take(rows), cluster=rows)


def shocked(rng: np.random.Generator, correlation: float) -> Markets:
    """Each day leans to the home sides or to the away sides, and no cluster says so."""
    markets = fair_odds(8000, days=200, rng=rng)
    day = np.unique(markets.time, return_inverse=True)[1]
    luck = np.sqrt(correlation) * rng.normal(size=200)[day] + np.sqrt(1 - correlation) * rng.normal(size=8000)
    limits = np.vectorize(normal_quantile)(markets.sources[0].p.reshape(-1, 3).cumsum(axis=1)[:, :2])
    return replace(markets, winner=(luck[:, None] > limits).sum(axis=1))


def with_columns(rng: np.random.Generator) -> Markets:
    markets, numbers = fair_odds(8000, rng=rng), rng.normal(size=8000).round(1)
    values, codes = np.unique(numbers, return_inverse=True)
    own = {
        "rating": Grouping(codes, tuple(map(str, values)), numbers),
        "referee": Grouping(rng.integers(30, size=8000), tuple(map("R{}".format, range(30)))),
    }
    return replace(markets, groups={**markets.groups, **own}, grouped_by=tuple(own))


def bouncing(rng: np.random.Generator) -> Markets:
    """An earlier and a later trade, each 2 cents either side of one true chance."""
    markets = simulate.contracts(rng.uniform(0.05, 0.95, 20_000), rng=rng)
    sources = []
    for stage, name in enumerate(("early", "late")):
        price = markets.sources[0].p + np.outer(rng.choice([-0.02, 0.02], 20_000), [1, -1]).ravel()
        sources.append(Source(name, price, price, stage=stage))
    return replace(markets, sources=tuple(sources))


def backtested(informed: bool, rng: np.random.Generator) -> dict[str, bool]:
    """Without information the first bookmaker's fair odds are the truth, and the belief is noise around them."""
    markets = soft_bookmakers(10_000 if informed else 3000, rng=rng)
    if not informed:
        truth, noisy, *_ = markets.sources
        fair = Source("fair", truth.p, truth.p, "power", quoted_as="odds")
        markets = replace(markets, sources=(replace(noisy, name="sharp", role="model"), fair))
    found = oa.backtest(markets, belief="sharp", min_edge=["0", "1%", "2%", "5%", "10%"])
    return {EDGE: bool(found.verdict.edge), "Best strategy has p under 5%": found.strategies[0].pvalue < 0.05}


def fair(name: str, make: Maker, samples: int = 200, held: Target | None = None) -> Case:
    targets = {EDGE: FALSE_ALARMS} | ({HELD: held} if held else {})
    return Case(FAIR, name, partial(searched, make, bool(held)), targets, samples)


CASES = [
    fair("60,000 matches in 12 leagues", lambda rng: fair_odds(60_000, rng=rng), 150, held=COVERAGE),
    fair("3,000 matches", lambda rng: fair_odds(3000, rng=rng), 300, held=COVERAGE),
    fair("8,000 matches, with two columns of the user's", with_columns, 100),
    fair("1,500 matches, each repeated up to 9 times", repeated),
    fair("200 days, each with a shared shock", partial(shocked, correlation=0.1)),
    fair(
        "Contracts, mostly longshots",
        lambda rng: simulate.contracts(simulate.polymarket_prices(rng=rng), rng=rng),
        500,
    ),
    fair("Ladders of contracts", lambda rng: simulate.ladders(300, rng=rng), 300),
    fair("Races", lambda rng: simulate.races(1000, rng=rng), 300),
    fair("Trades that bounce in a spread", bouncing, 100),
    Case(
        PLANTED,
        "Draws pay 12% in one league of 12; 60,000 matches",
        planted,
        {EDGE: POWER, NAMED: POWER},
        400,
    ),
    Case(
        BACKTESTS,
        "A model that knows nothing, at 5 edges",
        partial(backtested, False),
        {EDGE: FALSE_ALARMS},
        400,
    ),
    Case(
        BACKTESTS,
        "The truth at 3 soft bookmakers and 5 edges",
        partial(backtested, True),
        {EDGE: POWER},
        50,
    ),
]
