"""The sources that a user names to believe in or to bet at, and those that go without saying."""

from collections.abc import Sequence

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.names import did_you_mean, listed, name_key, shown
from oddsaudit.markets import Markets
from oddsaudit.options.common import ALL
from oddsaudit.source import CLOSE, Source


def named(markets: Markets, name: str, option: str) -> Source:
    exact = [source for source in markets.sources if source.name == name]
    alike = exact or [source for source in markets.sources if name_key(source.name) == name_key(str(name))]
    if len(alike) != 1:
        names = [source.name for source in markets.sources]
        hint = did_you_mean(str(name), names) or f" The sources are {listed(names, 50)}."
        raise InputError(f"There is no source {shown(str(name))}.{hint}", option=option)
    return alike[0]


def market_named(markets: Markets, name: str) -> Source:
    if (source := named(markets, name, "at")).offered_at is None:
        raise InputError(f"{source.name} is a forecast, and nobody offered odds at it.", option="at")
    return source


def is_composite(name: str) -> bool:
    """The average or the best of many bookmakers, by the names that the known layouts give those."""
    return name.removesuffix(CLOSE) in ("average", "max")


def latest_market(markets: Markets, among: Sequence[Source] | None = None) -> Source:
    """The last price of those that cover many events; among equals, the fullest."""
    prices = [source for source in among or markets.sources if source.offered_at]
    if not prices:
        raise InputError("Only forecasts were read, and a bet needs a price. Add one with --odds or --prob.")
    prices = [source for source in prices if source.no_verdict is None] or prices
    sizes = {source.name: np.count_nonzero(markets.covered(source)) for source in prices}
    full = [source for source in prices if sizes[source.name] >= max(sizes.values()) / 2]
    return max(
        full,
        key=lambda source: (source.stage, not is_composite(source.name), sizes[source.name], source.name),
    )


def bookmakers(markets: Markets, belief: Source, names: Sequence[str]) -> list[Source]:
    """The named sources, or else the first prices that were on offer once the belief was known."""
    if list(names) == [ALL] and ALL not in (source.name for source in markets.sources):
        others = [source for source in markets.sources if source.role == "market" and source is not belief]
        if not others:
            raise InputError(f"There is no other price than {belief.name} to bet at. Add one.", option="at")
        others = [source for source in others if not is_composite(source.name)] or others
        chosen = [source for source in others if not belief.is_later_than(source)] or others[:1]
        if belief.role == "market":
            chosen = [source for source in chosen if source.stage == belief.stage] or chosen
    else:
        chosen = list(dict.fromkeys(market_named(markets, name) for name in names))
    for source in chosen:
        if source is belief:
            raise InputError(f"{belief.name} is the belief. Bet it at another source's odds.", option="at")
        if belief.is_later_than(source):
            earlier = f" Believe {belief.close_of}, or bet at a closing price." * bool(belief.close_of)
            raise InputError(
                f"That is hindsight: {belief.name} was known only after the odds of {source.name} were on offer, "
                f"so nobody could have placed these bets.{earlier}",
                option="belief",
            )
    return chosen


def closing_source(markets: Markets, belief: Source, at: Sequence[Source]) -> Source | None:
    """The belief's own close, or else the fullest of the last prices. It must be later than all of `at`."""
    later = [
        source
        for source in markets.sources
        if all(map(source.is_later_than, at)) and source.no_verdict is None
    ]
    own = [source for source in later if source.close_of == belief.name]
    return latest_market(markets, own or later) if later else None
