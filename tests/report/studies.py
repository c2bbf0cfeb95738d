"""Simulated studies that between them fill every section of the report."""

from dataclasses import replace
from functools import cache

import numpy as np

import oddsaudit as oa
from oddsaudit.markets import Grouping
from oddsaudit.simulate import contracts, ladders, matches, price_paths, races
from oddsaudit.simulate.leagues import leagues
from oddsaudit.simulate.rivals import market_and_models
from oddsaudit.source import yes_no_source

HOSTILE = (
    "</script><script>window.hacked=1</script>",
    "<img src=x onerror=window.hacked=1><!--",
    "'\"+datum.x+\"'] {{ 7 * 7 }} $&",
    "__proto__",
    "constructor",
    "=SUM(A1:A9)",
    "a.b[0]\\input{x} 50% & more",
    "line\nbreak \x1b[31m \udcff",
    "../../up",
)


def _history():
    made = price_paths(150, days=40, by_date=True, scheduled=False)
    return oa.read(made.table, history=made.prices, horizon="1d,7d", **made.columns)


def _hostile():
    markets = market_and_models(600, insight=0.5)
    grouping = Grouping(np.arange(len(markets)) % len(HOSTILE), HOSTILE)
    sources = tuple(
        replace(source, name=name) for source, name in zip(markets.sources, HOSTILE, strict=False)
    )
    origin = replace(markets.provenance, paths=HOSTILE, notes=HOSTILE, dropped=dict.fromkeys(HOSTILE, 1))
    return replace(markets, sources=sources, groups={HOSTILE[2]: grouping}, provenance=origin)


def crowded(sources, groups, events, name_length=8):
    rng = np.random.default_rng(0)
    price = rng.uniform(0.1, 0.9, events)
    quotes = (price + rng.uniform(-0.05, 0.05, events) for _ in range(sources))
    named = tuple(yes_no_source(f"{at:<<{name_length}}", quote) for at, quote in enumerate(quotes))
    return replace(contracts(price, groups=groups), sources=named)


MARKETS = {
    "leagues": lambda: leagues(150, seasons=5),
    "biased odds": lambda: matches(3000, slope=1.3),
    "model": lambda: market_and_models(2000, insight=0.5),
    "history": _history,
    "races": lambda: races(200),
    "ladders": lambda: ladders(60),
    "one event": lambda: contracts([0.3]),
    "one price": lambda: contracts([0.5] * 50, groups=3),
    "certain": lambda: oa.read(
        {"p": [0, 1, 1, 0] * 10, "y": [0, 1, 0, 0] * 10}, prob="p", outcome="y", trust=True
    ),
    "hostile": _hostile,
}


@cache
def study(name):
    return oa.audit(MARKETS[name](), n_resamples=100, fee="2%" if name == "biased odds" else None)
