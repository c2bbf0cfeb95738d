"""Several sources for the same events: prices that learn, and models that do or do not know more."""

from dataclasses import replace

import numpy as np

from oddsaudit.markets import YES_NO, Markets
from oddsaudit.simulate.bookmaker import match_chances
from oddsaudit.simulate.truth import SIMULATED, draw_winners, steepened
from oddsaudit.source import Source, yes_no_source
from oddsaudit.stats.arrays import Bools, Floats, Seed
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.prices.margins import fair_probabilities

_FIRST_DAY = np.datetime64("2020-01-01", "s")
_EVENTS_A_DAY = 10


def open_and_close(n: int, *, news: float = 0.5, overreaction: float = 0.0, rng: Seed = 0) -> Markets:
    """`n` dated matches with a fair `open`, and a `close` that has seen news of strength `news`.

    The close is the exact posterior, so both are efficient, unless `overreaction` adds to the news.
    """
    rng, fields = np.random.default_rng(rng), Fields.fixed(n, 3)
    early = match_chances(np.clip(rng.normal(0.35, 0.75, n), -2.4, 2.4))
    winner = draw_winners(early, fields, rng)
    late = steepened(
        early * np.exp((1 + overreaction) * _evidence(fields.won(winner), news, rng)), fields, 1.0
    )
    sources = Source("open", early, early), Source("close", late, late, stage=1)
    return _dated(Markets(fields, winner, sources, ("H", "D", "A"), ordered=True, provenance=SIMULATED))


def market_and_models(
    n: int, *, insight: float = 0.0, noise: float = 0.3, models: int = 1, rng: Seed = 0
) -> Markets:
    """`n` dated yes/no contracts with a calibrated `market`, and models made by `with_model`.

    >>> market_and_models(100, models=2)
    <Markets: 100 events; sources market, model, model2>
    """
    rng = np.random.default_rng(rng)
    price = rng.uniform(0.05, 0.95, n)
    winner = (rng.random(n) >= price).astype(np.intp)
    source = yes_no_source("market", price)
    markets = _dated(Markets(Fields.fixed(n, 2), winner, (source,), YES_NO, provenance=SIMULATED))
    for _ in range(models):
        markets = with_model(markets, insight=insight, noise=noise, rng=rng)
    return markets


def with_model(
    markets: Markets, *, insight: float = 0.0, noise: float = 0.3, slope: float = 1.0, rng: Seed = 0
) -> Markets:
    """Add a model: the last market's log probabilities times `slope`, plus noise of that spread.

    With `insight` it also sees a private signal of that strength, read backwards if it is negative.
    The events of a cluster share their noise, as one model's errors on one question do.
    """
    rng, fields = np.random.default_rng(rng), markets.fields
    price = [source for source in markets.sources if source.role == "market"][-1].p
    errors = rng.normal(0, noise, len(price))
    if markets.cluster is not None and fields.width:
        errors = errors.reshape(-1, fields.width)[markets.cluster].ravel()
    signal = np.sign(insight) * _evidence(fields.won(markets.winner), abs(insight), rng)
    p = steepened(price**slope * np.exp(errors + signal), fields, 1.0)
    number = sum(source.role == "model" for source in markets.sources) + 1
    model = Source("model" if number == 1 else f"model{number}", p, p, role="model")
    return replace(markets, sources=(*markets.sources, model)).checked()


def with_margin(markets: Markets, method: str, *, overround: float = 0.05) -> Markets:
    """Market prices as odds with a "proportional" or "additive" margin, read back by the power method."""

    def as_odds(source: Source) -> Source:
        sizes = markets.fields.spread(markets.fields.sizes)
        quoted = {"proportional": source.p * (1 + overround), "additive": source.p + overround / sizes}[
            method
        ]
        quoted = np.minimum(quoted, 0.999)
        return replace(
            source,
            p=fair_probabilities(quoted, markets.fields, "power"),
            quoted=quoted,
            margin="power",
            quoted_as="odds",
        )

    return replace(markets, sources=tuple(as_odds(s) if s.role == "market" else s for s in markets.sources))


def _evidence(won: Bools, strength: float, rng: np.random.Generator) -> Floats:
    """Flat log likelihoods of a unit normal signal on each outcome, with mean `strength` for the winner."""
    signal: Floats = rng.normal(strength * won, 1.0)
    return strength * signal


def _dated(markets: Markets) -> Markets:
    days = (np.arange(len(markets)) // _EVENTS_A_DAY).astype("timedelta64[D]")
    return replace(markets, time=_FIRST_DAY + days).checked()
