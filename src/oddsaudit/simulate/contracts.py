"""Prediction-market contracts, alone and dependent on each other."""

import numpy as np
from numpy.typing import ArrayLike

from oddsaudit.errors import InputError
from oddsaudit.markets import YES_NO, Grouping, Markets
from oddsaudit.simulate.truth import SIMULATED, draw_winners, steepened
from oddsaudit.source import Source, yes_no_source
from oddsaudit.stats.arrays import Floats, Ints, Seed
from oddsaudit.stats.fields import Fields

_MIDDLE_BANDS = (106, 73, 39, 36, 41, 36, 59, 66)


def polymarket_prices(*, rng: Seed = 0) -> Floats:
    """3,236 prices with the band counts of a published table of Polymarket markets: mostly longshots."""
    rng = np.random.default_rng(rng)

    def log_uniform(low: float, high: float, count: int) -> Floats:
        return np.exp(rng.uniform(np.log(low), np.log(high), count))

    middle = [rng.uniform(band, band + 1, count) / 10 for band, count in enumerate(_MIDDLE_BANDS, 1)]
    tails = [log_uniform(0.0005, 0.005, 1764), log_uniform(0.005, 0.1, 669), 1 - log_uniform(0.001, 0.1, 347)]
    return rng.permutation(np.concatenate(middle + tails))


def contracts(prices: ArrayLike, *, slope: float = 1.0, groups: int = 0, rng: Seed = 0) -> Markets:
    """Independent yes/no contracts at these prices, dealt at random into `groups` groups.

    >>> contracts([0.1, 0.5, 0.9])
    <Markets: 3 events; sources price>
    """
    rng, price = np.random.default_rng(rng), np.asarray(prices, dtype=float)
    names = tuple(f"g{number + 1}" for number in range(groups))
    grouped = (
        {"group": Grouping(rng.integers(groups, size=len(price), dtype=np.intp), names)} if groups else {}
    )
    return _settled(price, rng.random(len(price)), slope, groups=grouped)


def ladders(n: int, *, strikes: int = 7, slope: float = 1.0, rng: Seed = 0) -> Markets:
    """`n` clusters of contracts priced uniformly from 0.02 to 0.98, each cluster settled by one draw."""
    rng, ladder = np.random.default_rng(rng), np.repeat(np.arange(n), strikes)
    return _settled(rng.uniform(0.02, 0.98, len(ladder)), rng.random(n)[ladder], slope, cluster=ladder)


def both_sides(prices: ArrayLike, *, slope: float = 1.0, rng: Seed = 0) -> Markets:
    """Each contract listed twice, as its Yes and as its No."""
    price = np.asarray(prices, dtype=float)
    draws = np.random.default_rng(rng).random(len(price))
    sides = np.concatenate([price, 1 - price]), np.concatenate([draws, 1 - draws])
    return _settled(*sides, slope, cluster=np.tile(np.arange(len(price)), 2))


def snapshots(prices: ArrayLike, *, days: ArrayLike = 30, slope: float = 1.0, rng: Seed = 0) -> Markets:
    """Each contract listed on `days` days (one count, or one for each) at a price that does not move."""
    price = np.asarray(prices, dtype=float)
    market = np.repeat(np.arange(len(price)), np.asarray(days))
    return _settled(
        price[market], np.random.default_rng(rng).random(len(price))[market], slope, cluster=market
    )


def races(n: int, *, runners: tuple[int, int] = (4, 20), slope: float = 1.0, rng: Seed = 0) -> Markets:
    """`n` events with one winner each, and fields from `runners[0]` to `runners[1]`."""
    rng = np.random.default_rng(rng)
    fields = Fields(rng.integers(*runners, size=n, endpoint=True, dtype=np.intp))
    p = steepened(rng.lognormal(0, 1.2, fields.sizes.sum()), fields, 1.0)
    winner = draw_winners(steepened(p, fields, slope), fields, rng)
    return Markets(fields, winner, (Source("price", p, p),), provenance=SIMULATED).checked()


def _settled(
    price: Floats,
    draws: Floats,
    slope: float,
    *,
    cluster: Ints | None = None,
    groups: dict[str, Grouping] | None = None,
) -> Markets:
    """A contract pays where its uniform draw is under its true chance."""
    if price.ndim != 1 or not ((price >= 0) & (price <= 1)).all() or not slope > 0:
        raise InputError("Give a list of prices from 0 to 1, and a slope above 0.")
    source, fields = yes_no_source("price", price), Fields.fixed(len(price), 2)
    winner = (draws >= steepened(source.p, fields, slope)[::2]).astype(np.intp)
    return Markets(
        fields, winner, (source,), YES_NO, cluster=cluster, groups=groups or {}, provenance=SIMULATED
    ).checked()
