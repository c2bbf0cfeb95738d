"""False verdicts on fair markets, and power on biased ones."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from oddsaudit import simulate
from oddsaudit.analyses.accuracy.power import power
from oddsaudit.analyses.findings import levels
from oddsaudit.analyses.samples.shown_outcomes import ShownOutcomes
from oddsaudit.markets import Grouping, Markets
from oddsaudit.source import yes_no_source
from oddsaudit.stats.prices.margins import METHODS
from validation.harness import FALSE_ALARMS, POWER, Case, Target, evidence, inefficient
from validation.markets import MARKETS, Maker, polymarket

VERDICT, USUAL, PAID = "Called inefficient", "Usual band-by-band reading", "Said that a band paid"


def usual_reading(offers: ShownOutcomes) -> bool:
    """Does the normal 95% interval of any of ten bands' mean return exclude 0? The margin is removed first."""
    p, won = offers.p[offers.p > 0], offers.won[offers.p > 0]
    band, returns = np.minimum(p * 10, 9).astype(int), won / p - 1
    parts = (returns[band == number] for number in range(10))
    return any(abs(r.mean()) > 1.96 * r.std(ddof=1) / np.sqrt(len(r)) for r in parts if len(r) > 1)


def judged(make: Callable[[np.random.Generator], Markets], rng: np.random.Generator) -> dict[str, bool]:
    found = evidence(make(rng))
    return {
        VERDICT: inefficient(found),
        PAID: any(finding.significant and finding.kind == "profit" for finding in found.findings),
        USUAL: usual_reading(ShownOutcomes.of(found.views[0])),
    }


def fair(name: str, make: Callable[[np.random.Generator], Markets], samples: int = 2000) -> Case:
    return Case(
        "Fair markets", name, partial(judged, make), {VERDICT: FALSE_ALARMS, PAID: FALSE_ALARMS}, samples
    )


def odds(n: int, margins: tuple[str, ...], samples: int = 2000) -> Case:
    spread = margins[0] if len(margins) == 1 else f"midway between {' and '.join(margins)}"
    return fair(
        f"{n:,} matches, margin {spread}", lambda rng: simulate.matches(n, margin=margins, rng=rng), samples
    )


def in_cents(rng: np.random.Generator, lowest: float) -> Markets:
    markets = polymarket(rng)
    quotes = markets.sources[0].p[::2].round(2).clip(lowest, 1 - lowest)
    return replace(markets, sources=(yes_no_source("price", quotes),))


def one_large_cluster(rng: np.random.Generator, slope: float) -> Markets:
    markets = simulate.contracts(rng.uniform(0.02, 0.98, 4000), slope=slope, rng=rng)
    return replace(markets, cluster=rng.integers(1, 400, 4000) * (rng.random(4000) < 0.5))


def in_leagues(rng: np.random.Generator) -> Markets:
    league = Grouping(rng.integers(0, 20, 6000), tuple(map(str, range(20))))
    return replace(simulate.matches(6000, margin=("shin",), rng=rng), groups={"league": league})


def biased(name: str, make: Maker, slope: float) -> Case:
    def trial(rng: np.random.Generator) -> dict[str, bool]:
        return {VERDICT: inefficient(evidence(make(rng, slope)))}

    return Case("Biased markets", f"{name}, true logit {slope} times the priced one", trial, {VERDICT: POWER})


def at_stated_slope(name: str, make: Maker) -> Case:
    """Plant the bias that the audit of a fair sample says it had an 80% chance to catch."""

    def trial(rng: np.random.Generator) -> dict[str, bool]:
        found = evidence(make(rng, 1.0))
        slope = power(found.views[0], levels(found.findings)).detectable_slope
        return {VERDICT: inefficient(evidence(make(rng, slope)))}

    return Case(
        "Biased markets", f"{name}, at the stated smallest bias", trial, {VERDICT: Target(0.77, 0.88)}
    )


POLYMARKET, LADDERS, RACES = (
    "Polymarket-shaped mix, 3,236 markets",
    "700 ladders",
    "400 one-winner events of 4 to 20",
)
LOPSIDED = "4,000 contracts, half of them in one cluster"
MIDWAY = [("proportional", "power"), ("shin", "balanced_book")]

ORDER = 10
CASES = [
    *(fair(name, lambda rng, make=make: make(rng, 1.0)) for name, make in MARKETS.items()),
    *(fair(f"Polymarket-shaped mix in {n} groups", partial(polymarket, groups=n)) for n in (20, 100)),
    fair("Polymarket-shaped mix, rounded to cents", partial(in_cents, lowest=0.0)),
    fair("Polymarket-shaped mix, quoted from 1 to 99 cents", partial(in_cents, lowest=0.01)),
    fair(LOPSIDED, partial(one_large_cluster, slope=1.0)),
    *(odds(2000, margins) for margins in [*((method,) for method in METHODS), *MIDWAY]),
    fair("6,000 matches in 20 leagues, margin shin", in_leagues),
    *(odds(78_000, margins, samples=200) for margins in [*((method,) for method in METHODS), *MIDWAY]),
    biased(POLYMARKET, polymarket, 1.25),
    biased(LADDERS, MARKETS[LADDERS], 1.2),
    *(at_stated_slope(name, MARKETS[name]) for name in (POLYMARKET, LADDERS, RACES)),
    at_stated_slope(LOPSIDED, one_large_cluster),
]
