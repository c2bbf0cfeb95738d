"""Markets as they really are, as the tables that a user would have. All are fair unless a bias is planted."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

from oddsaudit import simulate
from oddsaudit.markets import Markets
from oddsaudit.simulate.paths import History, price_paths
from oddsaudit.simulate.truth import draw_winners, steepened

type Columns = dict[str, Any]
type Prices = Callable[[np.random.Generator, int], np.ndarray]

START = np.datetime64("2023-01-02")
DAY = np.timedelta64(1, "D")


def between(low: float, high: float) -> Prices:
    return lambda rng, n: rng.uniform(low, high, n)


def polymarket_mix(rng: np.random.Generator, n: int) -> np.ndarray:
    return rng.choice(simulate.polymarket_prices(rng=rng), n)


ANY = between(0.03, 0.97)


def _settled(rng: np.random.Generator, chance: np.ndarray, slope: float = 1.0) -> np.ndarray:
    return rng.random(len(chance)) < expit(slope * logit(chance))


def crashes(
    rng: np.random.Generator, units: int, size: int, chance: float, prices: Prices, column: str = "book"
) -> Columns:
    """With this `chance`, every outsider of a unit comes in at once. Units are days if the `column` is a date."""
    unit, price = np.repeat(np.arange(units), size), prices(rng, units * size)
    outsider = np.minimum(price, 1 - price)
    upset = (rng.random(units) < chance)[unit] | (rng.random(len(price)) < (outsider - chance) / (1 - chance))
    return {
        "price": price,
        "outcome": upset == (price < 0.5),
        column: START + unit * DAY if column == "date" else unit,
    }


def shared_days(
    rng: np.random.Generator,
    days: int,
    size: int,
    correlation: float = 0.0,
    *,
    prices: Prices = ANY,
    lasting: int = 1,
    apart: int = 1,
    slope: float = 1.0,
) -> Columns:
    """Results share a normal shock, which is drawn anew every `lasting` days."""
    price, day = prices(rng, days * size), np.sort(rng.integers(0, days, days * size))
    shock, own = rng.standard_normal(days)[day // lasting], rng.standard_normal(len(price))
    latent = np.sqrt(correlation) * shock + np.sqrt(1 - correlation) * own
    return {
        "price": price,
        "outcome": latent < ndtri(expit(slope * logit(price))),
        "date": START + day * apart * DAY,
    }


def later_and_earlier(rng: np.random.Generator, n: int, news: float = 0.8) -> Columns:
    """`a` has seen a signal that `b` has not."""
    early = ANY(rng, n)
    won = _settled(rng, early)
    late = expit(logit(early) + news * (rng.standard_normal(n) + news * (won - 0.5)))
    return {"a": late, "b": early, "outcome": won}


def two_signals(rng: np.random.Generator, n: int) -> Columns:
    """Each venue has seen a signal that the other has not, so each missed something."""
    prior = ANY(rng, n)
    won = _settled(rng, prior)
    a, b = expit(logit(prior) + 0.6 * (rng.standard_normal((2, n)) + 0.6 * (won - 0.5)))
    return {"a": a, "b": b, "outcome": won}


def last_trades(
    rng: np.random.Generator,
    n: int,
    venues: str = "ab",
    *,
    prices: Prices = ANY,
    slope: float = 1.0,
    at_ask: float = 0.5,
) -> Columns:
    """Each venue's last trade is 2 cents either side of one chance, in whole cents from 1 to 99."""
    chance = prices(rng, n)
    trades = {
        name: (chance + np.where(rng.random(n) < at_ask, 0.02, -0.02)).round(2).clip(0.01, 0.99)
        for name in venues
    }
    return trades | {"outcome": _settled(rng, chance, slope)}


def rounded(
    rng: np.random.Generator,
    n: int,
    tick: float,
    prices: Prices,
    *,
    lowest: float = 0.0,
    slope: float = 1.0,
    share: float = 1.0,
) -> Columns:
    """A `share` of the prices are rounded to the `tick`, and the rest to cents."""
    chance = prices(rng, n)
    price = np.where(np.arange(n) < share * n, tick * np.rint(chance / tick), chance)
    return {"price": price.round(2).clip(lowest, 1 - lowest), "outcome": _settled(rng, chance, slope)}


def floored(
    rng: np.random.Generator, n: int, floor: float, ceiling: float = 1.0, slope: float = 1.0
) -> Columns:
    outsider = np.exp(rng.uniform(np.log(0.0005), np.log(0.5), n))
    chance = np.where(rng.random(n) < 0.7, outsider, 1 - outsider)
    return {"price": chance.clip(floor, min(ceiling, 1 - 1e-4)), "outcome": _settled(rng, chance, slope)}


def capped_odds(rng: np.random.Generator, n: int, longest: float) -> Columns:
    outsider = np.exp(rng.uniform(np.log(0.0005), np.log(0.5), n))
    odds = {
        "dog": np.minimum(1 / (1.02 * outsider), longest),
        "favourite": np.maximum(1 / (1.02 - 1.02 * outsider), 1.001),
    }
    return odds | {"outcome": np.where(_settled(rng, outsider), "dog", "favourite")}


def shaded(
    rng: np.random.Generator, n: int, share: Callable[[np.ndarray], np.ndarray], slope: float = 1.0
) -> Markets:
    """Matches with a margin of 6%, of which each outcome bears a `share` that depends on its quote."""
    markets = simulate.matches(n, overround=0.06, rng=rng)
    quoted = markets.sources[0].quoted.reshape(-1, 3)
    margin = 0.06 * share(quoted) / share(quoted).sum(axis=1, keepdims=True)
    chances = steepened(np.maximum(quoted - margin, quoted / 5).ravel(), markets.fields, slope)
    return replace(markets, winner=draw_winners(chances, markets.fields, rng))


def waved(
    rng: np.random.Generator, n: int, periods: float, size: float, phase: float | None = 0.0
) -> Columns:
    price = rng.uniform(0.05, 0.95, n)
    phase = rng.uniform(0, 2 * np.pi) if phase is None else phase
    return {
        "price": price,
        "outcome": rng.random(n) < price + size * np.sin(2 * np.pi * periods * price + phase),
    }


def few_early(
    rng: np.random.Generator, n: int, share: float, *, longshots: bool = False, slope: float = 1.0
) -> Columns:
    """Prices a day before the actual close. A `share` of the markets closed early on Yes, when all but decided."""
    price = ANY(rng, n)
    if longshots:
        price[: n // 4] = 0.05
    won = _settled(rng, price, slope)
    early = np.zeros(n, dtype=bool)
    early[np.flatnonzero(won)[: round(share * n)]] = True
    scheduled = START + rng.integers(0, 365, n) * DAY
    closed = scheduled - early * rng.integers(5, 60, n) * DAY
    return {"price": np.where(early, 0.96, price), "outcome": won, "closed": closed, "scheduled": scheduled}


def dated_history(rng: np.random.Generator, n: int, *, stamps: str = "noon", **options: Any) -> History:
    """A daily history whose ends are given as dates. Its `stamps` are at noon or at midnight."""
    made = price_paths(n, rng=rng, **options)
    shift = np.timedelta64(0 if stamps == "noon" else 12, "h")
    for name in made.table.keys() & {"closed", "scheduled"}:
        made.table[name] = (made.table[name] - shift).astype("datetime64[D]")
    made.prices["time"] = made.prices["time"] - shift
    return made


def same_news(rng: np.random.Generator, n: int, days: int, correlation: float = 0.5) -> History:
    """Will each of `n` random walks end above 0? They take their steps together, in part."""
    shared, own = rng.standard_normal(days), rng.standard_normal((n, days))
    steps = np.sqrt(correlation) * shared + np.sqrt(1 - correlation) * own
    life = rng.integers(days // 2, days, n, endpoint=True)
    walk = rng.normal(0, 4, (n, 1)) + np.cumsum(np.pad(steps, ((0, 0), (1, 0))), axis=1)
    market, day = np.nonzero(np.arange(days) < life[:, None])
    price = ndtr(walk[market, day] / np.sqrt(life[market] - day)).clip(0.001, 0.999)
    ends = (START + life * DAY).astype("datetime64[s]")
    table = {
        "market": np.arange(n),
        "outcome": walk[np.arange(n), life] > 0,
        "closed": ends,
        "scheduled": ends,
    }
    return History(
        table, {"market": market, "time": (START + day * DAY).astype("datetime64[s]"), "price": price}
    )


def last_days(rng: np.random.Generator, n: int, kept: int, **options: Any) -> History:
    """Only the last days before each actual close."""
    made = price_paths(n, rng=rng, **options)
    closed = dict(zip(made.table["market"], made.table["closed"], strict=True))
    recent = (
        np.array([closed[market] for market in made.prices["market"]]) - made.prices["time"] <= kept * DAY
    )
    return History(made.table, {name: column[recent] for name, column in made.prices.items()})


def several_a_day(rng: np.random.Generator, n: int, days: int, each: int, **options: Any) -> History:
    """Several prices a day, stamped with only their date."""
    made = price_paths(n, days=days * each, period=100 * each, rng=rng, **options)
    origin = np.datetime64("2020-01-01T12:00:00")

    def squeezed(times: np.ndarray) -> np.ndarray:
        return origin + (times - origin) // each

    for name in made.table.keys() & {"closed", "scheduled"}:
        made.table[name] = squeezed(made.table[name])
    made.prices["time"] = squeezed(made.prices["time"]).astype("datetime64[D]")
    return made


def fading_shocks(
    rng: np.random.Generator, days: int, size: int, correlation: float, kept: float, *, upsets: bool = False
) -> Columns:
    """Each day's shock has this share of the last one `kept` in it. It is to Yes, or else to the `upsets`."""
    shock = rng.standard_normal(days)
    for day in range(1, days):
        shock[day] = kept * shock[day - 1] + np.sqrt(1 - kept**2) * shock[day]
    price, day = ANY(rng, days * size), np.repeat(np.arange(days), size)
    way = np.sign(price - 0.5) if upsets else 1
    latent = np.sqrt(correlation) * shock[day] * way + np.sqrt(1 - correlation) * rng.standard_normal(
        len(day)
    )
    return {"price": price, "outcome": latent < ndtri(price), "date": START + day * DAY}


def late_calls(rng: np.random.Generator, n: int, correlation: float) -> Columns:
    """One election, in which 30% of the races are called over the next weeks."""
    delay = (rng.random(n) < 0.3) * rng.geometric(0.15, n)
    return shared_days(rng, 1, n, correlation) | {"date": START + delay * DAY}


def growing_venue(rng: np.random.Generator, n: int, slope: float) -> Columns:
    """Two years, of which the last two months hold most of the events."""
    age = np.minimum(rng.exponential(60, n), 730).astype(int)
    return shared_days(rng, 1, n, slope=slope) | {"date": START - age * DAY}


def log_uniform(rng: np.random.Generator, n: int) -> np.ndarray:
    return np.exp(rng.uniform(np.log(0.0005), np.log(0.5), n))


def mixed_crashes(rng: np.random.Generator, days: int, size: int, chance: float) -> Columns:
    """Dated longshots that may crash, beside as many other prices that do not."""
    parts = crashes(rng, days, size, chance, between(0.03, 0.06), "date"), shared_days(rng, days, size)
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def dated(rng: np.random.Generator, markets: Markets, days: int) -> Markets:
    """Each cluster, or each event, settles on one of so many days."""
    day = rng.integers(0, days, len(markets))
    time = START + (day if markets.cluster is None else day[markets.cluster]) * DAY
    return replace(markets, time=time.astype("datetime64[s]"))
