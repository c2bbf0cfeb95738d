"""Which sources are forecasts under test, and not market prices."""

from dataclasses import replace

from oddsaudit.inputs.keywords import known, names
from oddsaudit.inputs.parsed import Parsed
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
    return replace(parsed, prices=every)
