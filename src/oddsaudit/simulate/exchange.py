"""An exchange's trades, around prices whose truth is known."""

from typing import Any

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.markets import SimulatedColumns
from oddsaudit.simulate.paths import History, price_paths
from oddsaudit.stats.arrays import Seed


def trades(
    n: int,
    *,
    per_day: float = 2.0,
    half_spread: float = 0.01,
    optimism: float = 0.6,
    skew: float = 1.0,
    per_event: int = 1,
    rng: Seed = 0,
    **paths: Any,
) -> History:
    """Trades in the `n` events of `price_paths(n, **paths)`, each of which has `per_event` markets that move as one.

    Takers know nothing: a share `optimism` of them buy Yes, and all pay `half_spread` over the price, which
    is therefore their expected loss on a contract. Near 0 and 1 they pay at most half the distance to it.
    `skew` is the spread of the log of a market's volume.

    >>> list(trades(10, days=5).prices)
    ['market', 'time', 'price', 'size', 'taker_side', 'trade_id']
    """
    if not (per_day > 0 and 0 <= half_spread < 0.25 and 0 <= optimism <= 1 and skew >= 0 and per_event >= 1):
        raise InputError(
            "Give per_day and per_event above 0, half_spread under 0.25, and optimism from 0 to 1."
        )
    rng = np.random.default_rng(rng)
    made = price_paths(n, rng=rng, **paths)
    count, quoted = len(made.table["market"]), made.prices["price"]
    changes = made.prices["market"][1:] != made.prices["market"][:-1]
    event = np.append(False, changes).cumsum()
    spread = np.minimum(half_spread, np.minimum(quoted, 1 - quoted) / 2)
    day = np.repeat(np.arange(len(quoted)), rng.poisson(per_day * per_event, len(quoted)))
    market = event[day] * per_event + rng.integers(per_event, size=len(day))
    yes = rng.random(len(day)) < optimism
    ids = np.array([f"simulated-{number + 1}" for number in range(count * per_event)], object)
    table = {name: np.repeat(column, per_event) for name, column in made.table.items()} | {"market": ids}
    if per_event > 1:
        table["cluster"] = np.repeat(np.arange(count), per_event)
    fills = {
        "market": ids[market],
        "time": made.prices["time"][day],
        "price": (quoted[day] + np.where(yes, 1, -1) * spread[day]).round(12),
        "size": np.ceil(rng.lognormal(3 + skew * rng.standard_normal(len(ids))[market], 1)).astype(np.int64),
        "taker_side": np.array(["no", "yes"], object)[yes.astype(np.intp)],
        "trade_id": np.arange(len(day)) + 1,
    }
    return History(SimulatedColumns(table), fills)
