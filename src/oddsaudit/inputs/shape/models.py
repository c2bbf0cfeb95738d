"""Which sources are forecasts under test, and not market prices."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from oddsaudit.inputs.keywords import known, names, specs
from oddsaudit.inputs.parsed import Parsed, Prices
from oddsaudit.inputs.roles.forecasts import speaks_of_forecasts, speaks_of_markets
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.values.outcomes import words
from oddsaudit.options.table import Options


def with_models(parsed: Parsed, options: Options) -> Parsed:
    sources, notes = [prices.name for prices in parsed.prices], parsed.table.notes
    models = known(names(options, "model", sources.__contains__), sources, "model")
    if "model" not in options:
        markets = [prices.name for prices in parsed.prices if prices.role == "market"]
        models = [name for name in markets if "model" in map(str.lower, words(name))]
        models *= len(models) < len(markets)
        notes += [
            f"Took {name} for a model, as its name says, and not a market price. Choose the models with --model."
            for name in models
        ]
    every = tuple(replace(p, role="model", stage=0) if p.name in models else p for p in parsed.prices)
    if _are_forecasts(every, parsed.table, options):
        name = "market" if len(every) == 1 else "exchange"
        notes.append(
            f"Took these for forecasts, by the names. If they are a market's, say --prob {name}=COLUMN."
        )
        # Alone, a forecast keeps its verdict. Several have no order in time, which a market's prices would.
        role: Literal["market", "model"] = "market" if len(every) == 1 else "model"
        every = tuple(replace(p, role=role, stage=0, is_forecast=True) for p in every)
    return replace(parsed, prices=every)


def _are_forecasts(sources: Sequence[Prices], table: Table, options: Options) -> bool:
    """Whether the sources that would pass for markets are probabilities, named as forecasts and never as prices."""
    markets = [prices for prices in sources if prices.role == "market"]
    if (
        not markets
        or "order" in options
        or any(prices.is_odds or prices.bid is not None for prices in markets)
    ):
        return False
    given = [spec.name for spec in specs(options, table.has)]
    if speaks_of_markets([*table.header, *given, *(prices.name for prices in sources)]):
        return False
    if all(speaks_of_forecasts([prices.name, *prices.columns]) for prices in markets):
        return True
    others = set(table.header).difference(*(prices.columns for prices in sources))
    return len(markets) == len(sources) and ("forecaster" in options or speaks_of_forecasts(others))
