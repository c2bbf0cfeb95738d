"""Groups, learning and trends: false alarms, power and coverage, in leagues whose truth is known."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np

from oddsaudit import simulate
from oddsaudit.analyses.findings import LEVEL
from oddsaudit.analyses.groups.gaps import by_group
from oddsaudit.analyses.groups.trends import trends
from oddsaudit.analyses.movement.learning import learning
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.markets import Grouping, Markets
from oddsaudit.simulate.leagues import leagues, revised
from oddsaudit.simulate.truth import draw_winners
from oddsaudit.source import Source
from oddsaudit.stats.scoring.kernels import expectation, possible_scores
from validation.harness import COVERAGE, FALSE_ALARMS, POWER, TIGHT_COVERAGE, Case

Maker = Callable[..., Markets]
SEASONS = np.arange(10)[:, None]
LEARNING = 0.004  # about the share of its expected RPS that Pinnacle's close settles


def _run(analysis, markets: Markets):
    """The result, and the kinds of finding under 5% before an audit's other findings raise their p-values."""
    result, findings = analysis(markets, [View.of(markets, source) for source in markets.sources])
    return result, {finding.kind for finding in findings if finding.pvalue <= LEVEL}


def _leagues(matches=2000, *, rng, **options) -> Markets:
    return leagues(matches, seasons=1, rng=rng, **options)


def _grouped(markets: Markets, codes) -> Markets:
    names = tuple(f"g{code}" for code in range(codes.max() + 1))
    return replace(markets, groups={"league": Grouping(codes.astype(np.intp), names)})


def _with_close(markets: Markets, share, rng) -> Markets:
    """Adds a fair later price, and settles the events by it."""
    close = revised(markets.sources[0].p, markets.fields, share * np.ones(len(markets)), rng)
    sources = markets.sources[0], Source("close", close, close, stage=1)
    return replace(markets, sources=sources, winner=draw_winners(close, markets.fields, rng))


def _curved(*, rng) -> Markets:
    """Prices move alike in both leagues, but far more in open matches than in lopsided ones."""
    markets = _leagues(5000, spread=(1.3, 0.4), rng=rng)
    favourite = markets.fields.reduce(np.maximum, markets.sources[0].p)
    return _with_close(markets, 0.03 * (1 - favourite) ** 3, rng)


def _longshot_groups(*, rng) -> Markets:
    """Twenty groups of unequal size, the first of them all longshots."""
    price = simulate.polymarket_prices(rng=rng)
    codes = np.where(
        (price < 0.01) & (rng.random(len(price)) < 0.1), 0, rng.integers(1, 400, len(price)) ** 0.5
    )
    return _grouped(_with_close(simulate.contracts(price, rng=rng), 0.1, rng), codes.astype(int))


def _snapshots(*, rng) -> Markets:
    """Each match is listed five times, and its rows are dealt between two groups by its price."""
    markets = _leagues(200, rng=rng)
    match = np.repeat(np.arange(len(markets)), 5)
    rows = replace(markets.take(match), cluster=match, league=None, period=None)
    return _grouped(rows, rng.random(len(match)) < rows.sources[0].p[::3])


def _margins(*, rng) -> Markets:
    """A wide margin, spread in proportion in one league and by the power method in the other."""
    n = 1500
    one, other = (simulate.matches(n, margin=m, overround=0.15, rng=rng) for m in ("proportional", "power"))
    flat = (np.concatenate([getattr(m.sources[0], name) for m in (one, other)]) for name in ("p", "quoted"))
    both = replace(
        one.take(np.tile(np.arange(n), 2)),
        winner=np.concatenate([one.winner, other.winner]),
        sources=(Source("odds", *flat, margin="power"),),
    )
    return _grouped(both, np.repeat([0, 1], n))


def _league_shocks(*, rng, learning=LEARNING, matches=200, **options) -> Markets:
    """Every season, and every league in it, moves some 20% more or less than usual."""
    shocks = rng.lognormal(0, 0.15, (10, 1)) * rng.lognormal(0, 0.15, (10, 2))
    return leagues(matches, learning=learning * shocks, rng=rng, **options)


def _differences(make: Maker, rng: np.random.Generator) -> dict[str, bool]:
    markets = make(rng=rng)
    views = [View.of(markets, source) for source in markets.sources]
    (groups, of_scores), (learned, of_moves) = by_group(markets, views), learning(markets, views)
    gaps = [gap for gap in groups.gaps if gap.column == "league"]
    outcomes = {
        "Raw score": any(gap.total.adjusted_pvalue <= LEVEL for gap in gaps),
        "Miscalibration": of_scores[0].pvalue <= LEVEL,
    }
    if learned:
        agreement, by_league, *_ = of_moves
        outcomes["Standardised movement"] = by_league.pvalue <= LEVEL
        outcomes["Gain disagrees with movement"] = agreement.pvalue <= LEVEL
    return outcomes


def _trends(make: Maker, rng: np.random.Generator) -> dict[str, bool]:
    rows, found = _run(trends, make(rng=rng))
    movement = next(row for row in rows if row.measure == "movement").series
    # The usual reading: raw yearly means, with the error that independent matches would have.
    years = movement.year - np.average(movement.year, weights=movement.n)
    weights, errors = movement.n * years, (movement.high - movement.low) / 2
    return {
        "Raw movement, match by match": abs(weights @ movement.raw) > np.hypot.reduce(weights * errors),
        "Standardised movement": "standardised_trend" in found,
        "Movement, between leagues": "standardised_trend_gap" in found,
        "Gain": "gain_trend" in found,
        "Excess": "excess_trend" in found,
        "Excess, between leagues": "excess_trend_gap" in found,
    }


@cache
def _expected_rps(spread: float) -> float:
    """What the earlier price expects, over a million matches."""
    markets = _leagues(1_000_000, spread=spread, rng=0)
    p = markets.sources[0].p
    return float(expectation(p, possible_scores(p, markets.fields, "rps"), markets.fields).mean())


def _covered(truths: dict) -> dict[str, bool]:
    return {name: found.low <= truth <= found.high for name, (found, truth) in truths.items()}


def _group_coverage(matches: int, copies: int, rng: np.random.Generator) -> dict[str, bool]:
    markets, (sharp, open_) = _leagues(matches, rng=rng), map(_expected_rps, (1.0, 0.5))
    if copies > 1:
        match = np.repeat(np.arange(len(markets)), copies)
        markets = replace(markets.take(match), cluster=match)
    (groups, _), ((learned,), _) = _run(by_group, markets), _run(learning, markets)
    gap, first, scores = groups.gaps[0], learned.groups[0], groups.scores["league"]["L1"]["price"]
    return _covered(
        {
            "Score": (scores.scores["rps"], sharp),
            "Excess": (scores.excess, 0.0),
            "Sharpness gap": (gap.sharpness, sharp - open_),
            "Miscalibration gap": (gap.miscalibration, 0.0),
            "Gain": (first.gain, LEARNING * sharp),
            "Movement": (first.movement, LEARNING * sharp),
            "Standardised": (first.standardised, LEARNING * (sharp + open_) / 2),
            "Standardised gap": (first.gap, 0.0),
        }
    )


def _trend_coverage(seasons: int, rng: np.random.Generator) -> dict[str, bool]:
    rise = 0.0002
    shares = LEARNING + rise * np.arange(seasons)[:, None] + rng.uniform(-0.001, 0.001, (seasons, 1))
    rows, _ = _run(trends, leagues(200, seasons=seasons, learning=shares, rng=rng))
    slopes = {row.measure: row.per_year for row in rows if row.source == "price" or row.earlier}
    truth = rise * (_expected_rps(1.0) + _expected_rps(0.5)) / 2
    truths = {"score": 0, "expected": 0, "excess": 0, "gain": truth, "movement": truth, "standardised": truth}
    return _covered({name.capitalize(): (slopes[name], value) for name, value in truths.items()})


_GAPS = ("Miscalibration", "Standardised movement", "Gain disagrees with movement")
_ALIKE: dict[str, Maker] = {
    "Two leagues of 2,000 with different mixes of favourites": _leagues,
    "The same, 50 matches against 3,000": partial(_leagues, (50, 3000)),
    "Two of 5,000, where lopsided matches move far less": _curved,
    "40 leagues of 30 matches": partial(_leagues, 30, spread=np.linspace(0.4, 1.2, 40)),
    "Polymarket-shaped mix in 20 groups, one all longshots": _longshot_groups,
    "400 matches, each listed five times across two groups": _snapshots,
    "Two leagues over ten seasons, with shocks to the movement": _league_shocks,
}
_UNLIKE: dict[str, tuple[Maker, str]] = {
    "One league's true logit is 1.3 times the priced one": (
        partial(_leagues, 3000, slope=(1.3, 1)),
        "Miscalibration",
    ),
    "One league learns a quarter more": (partial(_leagues, learning=(0.004, 0.005)), "Standardised movement"),
    "A close with as much noise as news, 8,000 matches": (
        partial(_leagues, 4000, noise=LEARNING),
        "Gain disagrees with movement",
    ),
}

_TRENDS = ("Standardised movement", "Movement, between leagues", "Gain", "Excess", "Excess, between leagues")
_STEADY: dict[str, Maker] = {
    "Nothing changes in ten seasons": partial(leagues, 200),
    "A league that learns twice as much grows from 10% to 90% of matches": partial(
        leagues, np.hstack([360 - 35 * SEASONS, 45 + 35 * SEASONS]), learning=(0.003, 0.006)
    ),
    "Matches grow more lopsided, in leagues that learn unequally": partial(
        leagues, 400, spread=np.array([0.9, 0.1]) + 0.08 * SEASONS, learning=(0.002, 0.008)
    ),
    "Shocks to seasons and to leagues in them": _league_shocks,
    "The last season moves 50% more": partial(leagues, 200, learning=np.where(SEASONS < 9, 0.004, 0.006)),
    "Shocks, four seasons": lambda rng: leagues(
        500, seasons=4, learning=LEARNING * rng.lognormal(0, 0.2, (4, 2)), rng=rng
    ),
}
_CHANGING: dict[str, tuple[Maker, str]] = {
    "Learning falls 10% a year, under shocks": (
        partial(_league_shocks, learning=0.006 * 0.9**SEASONS),
        "Standardised movement",
    ),
    "Learning falls 10% a year in one league only": (
        partial(leagues, 200, learning=0.006 * np.array([0.9, 1]) ** SEASONS),
        "Movement, between leagues",
    ),
    "The true logit goes from 0.8 to 1.25 times the priced one": (
        partial(leagues, 600, slope=0.8 + 0.05 * SEASONS),
        "Excess",
    ),
}

_COVERED = ("Score", "Excess", "Sharpness gap", "Miscalibration gap", "Gain", "Movement")
_COVERED += ("Standardised", "Standardised gap")
_SLOPES = ("Score", "Expected", "Excess", "Gain", "Movement", "Standardised")

ORDER = 50
CASES = [
    *(
        Case(
            "Groups alike, called different",
            name,
            partial(_differences, make),
            dict.fromkeys(_GAPS, FALSE_ALARMS),
        )
        for name, make in _ALIKE.items()
    ),
    Case(
        "Groups alike, called different",
        "Two leagues whose margins are spread differently",
        partial(_differences, _margins),
        {"Miscalibration": FALSE_ALARMS},
    ),
    *(
        Case("Groups that differ, found", name, partial(_differences, make), {outcome: POWER})
        for name, (make, outcome) in _UNLIKE.items()
    ),
    *(
        Case("No trend, called one", name, partial(_trends, make), dict.fromkeys(_TRENDS, FALSE_ALARMS))
        for name, make in _STEADY.items()
    ),
    *(
        Case("A trend, found", name, partial(_trends, make), {outcome: POWER})
        for name, (make, outcome) in _CHANGING.items()
    ),
    *(
        Case("Coverage in groups", name, partial(_group_coverage, *size), dict.fromkeys(_COVERED, target))
        for name, size, target in (
            ("Two leagues of 2,000", (2000, 1), TIGHT_COVERAGE),
            ("Two leagues of 40", (40, 1), COVERAGE),
            ("Two leagues of 100, each match listed five times", (100, 5), COVERAGE),
        )
    ),
    *(
        Case("Coverage of trends", name, partial(_trend_coverage, seasons), dict.fromkeys(_SLOPES, target))
        for name, seasons, target in (("13 seasons", 13, TIGHT_COVERAGE), ("4 seasons", 4, COVERAGE))
    ),
]
