"""Paired tests, added information and backtests."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from oddsaudit import simulate
from oddsaudit.analyses.money.backtest import backtests
from oddsaudit.analyses.rivals.comparisons import compare
from oddsaudit.analyses.rivals.information import information
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.analyses.settings import Settings
from oddsaudit.markets import YES_NO, Markets
from oddsaudit.records import Estimate
from oddsaudit.simulate.paths import price_paths
from oddsaudit.simulate.rivals import market_and_models, open_and_close, with_margin, with_model
from oddsaudit.simulate.truth import steepened
from oddsaudit.source import yes_no_source
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.scoring.kernels import expectation, possible_scores
from validation.harness import COVERAGE, FALSE_ALARMS, POWER, Case, evidence, inefficient

Maker = Callable[[np.random.Generator], Markets]

FAIR: dict[str, Maker] = {
    "1,000 matches": lambda rng: simulate.matches(1000, rng=rng),
    "50 contracts": lambda rng: simulate.contracts(rng.uniform(0.05, 0.95, 50), rng=rng),
    "100 longshots": lambda rng: simulate.contracts(rng.uniform(0.005, 0.03, 100), rng=rng),
    "Polymarket-shaped mix": lambda rng: simulate.contracts(simulate.polymarket_prices(rng=rng), rng=rng),
    "100 ladders": lambda rng: simulate.ladders(100, rng=rng),
    "100 longshots on 1 to 40 days": lambda rng: simulate.snapshots(
        rng.uniform(0.005, 0.05, 100), days=rng.integers(1, 41, 100), rng=rng
    ),
    "200 races": lambda rng: simulate.races(200, rng=rng),
}
DIFFERENT, DIFFERENCE = "Equal sources called different", "Difference covered"
WEIGHT, RETURN, PAID = "Weight covered", "Return covered", "Said that it paid"
VERDICT, ADDS = "Called inefficient", "Said to add information"


def views(markets: Markets) -> list[View]:
    return [View.of(markets, source) for source in markets.sources]


def covers(estimate: Estimate, truth: float) -> bool:
    return estimate.low <= truth <= estimate.high


def paired(make: Maker, rng: np.random.Generator) -> dict[str, bool]:
    """Two models with errors of one size are equally good; one with larger errors is worse by a known amount."""
    markets = make(rng)
    for noise in (0.3, 0.3, 0.5):
        markets = with_model(markets, noise=noise, rng=rng)
    truth, one, twin, worse = views(markets)
    level, gap = (next(row for row in compare(two)[0] if row.main) for two in ([one, twin], [truth, worse]))
    scores = [possible_scores(view.source.p, markets.fields, gap.score) for view in (truth, worse)]
    expected = expectation(truth.source.p, scores[0] - scores[1], markets.fields).mean()
    return {DIFFERENT: level.pvalue <= 0.05, DIFFERENCE: covers(gap.difference, expected)}


def useless_model(make: Maker, rng: np.random.Generator) -> dict[str, bool]:
    """Beside right prices, its true weight is 0, and so is the return at prices with no margin."""
    markets = make(rng)
    markets = replace(markets, sources=(replace(markets.sources[0], quoted=markets.sources[0].p),))
    markets = with_model(markets, rng=rng)
    both = views(markets)
    row, played = information(both)[0][0], backtests(markets, both, Settings())[0][0].strategy
    found = {
        ADDS: row.pvalue <= 0.05,
        RETURN: covers(played.return_on_stakes, 0),
        PAID: played.pvalue <= 0.05,
    }
    if not np.isnan(row.source_weight.value):
        found[WEIGHT] = covers(row.source_weight, 0)
    return found


def true_model(n: int, rng: np.random.Generator) -> dict[str, bool]:
    """The model is the truth: its weight is 1, and the gain of any blend on the later half is known."""
    markets = market_and_models(n, insight=0.4, noise=0, rng=rng)
    row, played = (
        information(views(markets))[0][0],
        backtests(markets, views(markets), Settings())[0][0].strategy,
    )
    price, truth = (source.p for source in markets.sources)
    weight = row.blend.weight
    blend = steepened(price ** (1 - weight) * truth**weight, markets.fields, 1.0)
    gains = (np.square(price - truth) - np.square(blend - truth))[::2]
    return {
        WEIGHT: covers(row.source_weight, 1),
        "Blend's gain covered": covers(row.blend.gain, gains[-row.blend.judged_on :].mean()),
        "Growth covered": covers(played.growth, played.expected_growth),
        RETURN: covers(played.return_on_stakes, played.expected_return),
    }


def rounded(markets: Markets) -> Markets:
    def to_cents(p: np.ndarray) -> np.ndarray:
        return steepened(np.maximum(p.round(2), 0.005), markets.fields, 1.0)

    return replace(
        markets, sources=tuple(replace(s, p=to_cents(s.p), quoted=to_cents(s.p)) for s in markets.sources)
    )


def verdict(name: str, make: Maker, *, fair: bool = True, samples: int = 2000) -> Case:
    def trial(rng: np.random.Generator) -> dict[str, bool]:
        found = evidence(make(rng))
        adds = any(
            f.significant and f.kind == "information" and f.effect.may_set_verdict for f in found.findings
        )
        return {VERDICT: inefficient(found), ADDS: adds}

    table = "Efficient markets beside other sources" if fair else "Markets that missed information"
    return Case(table, name, trial, {VERDICT: FALSE_ALARMS} if fair else {ADDS: POWER}, samples)


def modelled(n: int, **model: float) -> Maker:
    return lambda rng: with_model(market_and_models(n, models=0, rng=rng), **model, rng=rng)


def knows_the_close(rng: np.random.Generator) -> Markets:
    return with_model(open_and_close(500, rng=rng), noise=0.05, rng=rng)


def horizons(rng: np.random.Generator, n: int, **options: float) -> dict[str, bool]:
    """The test alone, at its own level, as bounce also flattens the logit slope."""
    made = price_paths(n, days=15, rng=rng, **options)
    prices = made.prices["price"].reshape(n, -1)
    sources = (
        yes_no_source("7d", prices[:, -7], bouncing=True),
        yes_no_source("1d", prices[:, -1], stage=1, bouncing=True),
    )
    winner = (made.table["outcome"] == "No").astype(np.intp)
    (finding,) = information(views(Markets(Fields.fixed(n, 2), winner, sources, YES_NO)))[1]
    return {ADDS: finding.pvalue <= 0.05}


ORDER = 40
CASES = [
    *(
        Case("Paired scores", name, partial(paired, make), {DIFFERENT: FALSE_ALARMS, DIFFERENCE: COVERAGE})
        for name, make in FAIR.items()
    ),
    *(
        Case(
            "A model that knows nothing more",
            name,
            partial(useless_model, make),
            {ADDS: FALSE_ALARMS, PAID: FALSE_ALARMS, WEIGHT: COVERAGE, RETURN: COVERAGE},
        )
        for name, make in FAIR.items()
    ),
    Case(
        "A model that is the truth",
        "1,000 contracts",
        partial(true_model, 1000),
        dict.fromkeys((WEIGHT, "Blend's gain covered", "Growth covered", RETURN), COVERAGE),
    ),
    verdict("A fair open and a sharper close", lambda rng: open_and_close(1000, rng=rng)),
    verdict("The same, rounded to cents", lambda rng: rounded(open_and_close(1000, rng=rng))),
    verdict(
        "The same, as odds with another margin method",
        lambda rng: with_margin(open_and_close(1000, news=0.2, rng=rng), "proportional"),
    ),
    verdict(
        "The same, 30,000 matches",
        lambda rng: with_margin(open_and_close(30_000, news=0.2, rng=rng), "proportional"),
        samples=100,
    ),
    verdict("A model that has seen the close", knows_the_close),
    verdict("A noisy model", modelled(1000, noise=0.8)),
    verdict("An overconfident model", modelled(1000, slope=2, noise=0.1)),
    verdict("A model that reads its signal backwards", modelled(1000, insight=-0.5)),
    verdict("Eight noisy models", lambda rng: market_and_models(300, models=8, rng=rng)),
    verdict("A model with a private signal, 2,000 contracts", modelled(2000, insight=0.3), fair=False),
    verdict(
        "A close that overreacts to the news by half, 2,000 matches",
        lambda rng: open_and_close(2000, overreaction=0.5, rng=rng),
        fair=False,
    ),
    Case(
        "An earlier horizon against a later one",
        "Fair: 3,000 quiet markets, 2-cent bounce",
        partial(horizons, n=3000, news=0.5, bounce=0.02, tick=0.01),
        {ADDS: FALSE_ALARMS},
    ),
    Case(
        "An earlier horizon against a later one",
        "Fair: 1,000 markets, 60% of quotes repeated",
        partial(horizons, n=1000, stale=0.6),
        {ADDS: FALSE_ALARMS},
    ),
    Case(
        "An earlier horizon against a later one",
        "Momentum: 3,000 markets, half of the news is priced late",
        partial(horizons, n=3000, reaction=0.5, half_life=5),
        {ADDS: POWER},
    ),
]
