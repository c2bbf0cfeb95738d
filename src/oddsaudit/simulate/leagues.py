"""Leagues over seasons, with an earlier and a closing price, in a market whose learning is known."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from oddsaudit.errors import InputError
from oddsaudit.markets import Grouping, Markets
from oddsaudit.simulate.bookmaker import match_chances
from oddsaudit.simulate.truth import SIMULATED, draw_winners, steepened
from oddsaudit.source import Source
from oddsaudit.stats.arrays import Floats, Seed
from oddsaudit.stats.fields import Fields

_FIRST_SEASON = 2012


def revised(p: Floats, fields: Fields, share: Floats, rng: np.random.Generator) -> Floats:
    """Flat probabilities after news that settles `share` of each event's uncertainty.

    They are a Dirichlet draw with mean `p`, so `p` stays right for what it knew, and the mean divergence in
    Brier score or RPS is exactly `share` times the score that `p` expects.
    """
    weights = np.maximum(rng.standard_gamma(p * fields.spread(1 / share - 1)), 1e-300)
    return steepened(weights, fields, 1.0)


def leagues(
    matches: ArrayLike = 380,
    *,
    seasons: int = 10,
    spread: ArrayLike = (1.0, 0.5),
    learning: ArrayLike = 0.004,
    slope: ArrayLike = 1.0,
    noise: float = 0.0,
    names: Sequence[str] | None = None,
    rng: Seed = 0,
) -> Markets:
    """Home, draw and away prices, `price` and `price_close`, grouped by `league` and `season`.

    Each of the first four is one number, one for each league, or a (seasons, leagues) table:

    matches
        How many are played.
    spread
        The standard deviation of the home side's advantage. More gives more heavy favourites.
    learning
        The share of the earlier price's expected score that the close settles.
    slope
        The true logit over the closing one. At 1 both prices are perfectly calibrated.

    `noise` is a further share by which the close moves for no reason.

    >>> leagues(100, seasons=3)
    <Markets: 600 events; sources price, price_close>
    """
    rng = np.random.default_rng(rng)
    try:
        shape = np.zeros((seasons, len(names) if names else 1))
        tables = np.broadcast_arrays(shape, matches, spread, learning, slope)[1:]
        count, cell = tables[0].shape[1], np.repeat(np.arange(tables[0].size), tables[0].ravel())
    except (TypeError, ValueError) as error:
        raise InputError(
            "Give whole numbers of matches, and the same leagues and seasons throughout."
        ) from error
    if names and len(names) != count:
        raise InputError(f"Give one name for each of the {count} leagues.")
    spreads, shares, slopes = (table.ravel()[cell] for table in tables[1:])
    if not (((spreads >= 0) & (shares > 0) & (shares < 1) & (slopes > 0)).all() and 0 <= noise < 1):
        raise InputError(
            "Give learning and noise under 1, learning and slope above 0, and no negative spread."
        )
    fields, (season, league) = Fields.fixed(len(cell), 3), np.divmod(cell, count)
    earlier = match_chances(np.clip(rng.normal(0.35, spreads), -3, 3))
    informed = revised(earlier, fields, shares, rng)
    close = revised(informed, fields, np.full(len(cell), noise), rng) if noise else informed
    truth = steepened(informed ** fields.spread(slopes), fields, 1.0)
    years = _FIRST_SEASON + np.arange(seasons)
    return Markets(
        fields,
        draw_winners(truth, fields, rng),
        (Source("price", earlier, earlier), Source("price_close", close, close, stage=1, close_of="price")),
        ("H", "D", "A"),
        ordered=True,
        groups={
            "league": Grouping(league, tuple(names or (f"L{number + 1}" for number in range(count)))),
            "season": Grouping(season, tuple(map(str, years))),
        },
        league="league",
        period="season",
        time=(years - 1970).astype("datetime64[Y]").astype("datetime64[s]")[season],
        provenance=SIMULATED,
    ).checked()
