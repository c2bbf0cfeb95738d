"""The two passes over a history, in SQL that DuckDB and Spark both run. Each returns a few rows a market.

Rows of one market in the same millisecond have no order. Their price is midway between the highest and the
lowest, which favours neither Yes nor No and does not depend on the order of the rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsaudit import progress
from oddsaudit.errors import InputError
from oddsaudit.inputs.history.ticks import Ticks
from oddsaudit.stats.arrays import Bools, Floats, Ints

_NEVER = 2**53
_PLACES = 1_048_576

# `place + rank` orders rows by time and then by price, in one integer.
_JOINED = """(
    select *, t * 1048576 as place, cast(p * 1000000 as bigint) as rank
    from (
        select spine.*, t, v, {price} as p, {side} as side
        from ({ticks}) as ticks join {{spine}} as spine on ticks.id = spine.market
    ) as matched
)"""

_SUMMARY = """
select event,
    case when p is null or t is null then -1
        {before_moments} when t < closed then {after} - 1 else {after} end as stretch,
    count(*) as n,
    coalesce(min(t), 0) as first,
    coalesce(min(case when p <> 0.5e0 or v > 0 then t end), {never}) as traded,
    coalesce(max_by(p, place + rank), 0) as high,
    coalesce(max(place - rank), 0) as lowest,
    {volume} as volume
from {joined} group by 1, 2
"""

_THIN = """
select event, cast(ceil(cast(t as double) / {step}) as bigint) as step,
    (min_by(p, place + rank) + min_by(p, place - rank)) / 2 as price, {volume} as volume
from {joined} where p is not null and t >= traded and t < closed {quoted} group by 1, 2
"""


@dataclass(frozen=True)
class Summary:
    """Each market's history in a few numbers. Times are milliseconds; NaN or infinite where there is none."""

    price: Floats
    """(markets, horizons): the last price at or before each moment."""
    quoted_at: Floats
    volume: Floats
    """(markets, horizons): the volume up to each moment."""
    range_: Floats
    """(markets, horizons): how far apart the simultaneous prices are that the price lies midway between."""
    gaps: Floats
    """(markets, stretches): how far apart the last simultaneous prices of each are."""
    first: Floats
    last: Floats
    traded: Floats
    """The time of the first price that is no placeholder."""
    rows: Floats
    """Rows before the close."""
    unused: dict[str, int]
    """Rows of these markets that are not used, by reason."""

    @property
    def tied(self) -> Bools:
        return self.range_ > 0


def summarise(ticks: Ticks, anchor: Floats, closed: Floats, horizons: Sequence[int]) -> Summary:
    """Cut each market's life at `anchor` minus each horizon (longest first), and sum up each stretch."""
    progress.step("Finding prices at each horizon")
    count = len(horizons)
    sql = _SUMMARY.format(
        never=_NEVER,
        after=count + 1,
        before_moments=" ".join(f"when t <= moment{i} then {i}" for i in range(count)),
        volume=_volume(ticks),
        joined=joined(ticks),
    )
    moments = {f"moment{i}": np.fmin(anchor - length, closed - 1) for i, length in enumerate(horizons)}
    found = ticks.engine.query(sql, spine(ticks, closed=closed, **moments))
    event, stretch, rows = found["event"], found["stretch"], found["n"]
    used = stretch >= 0
    found = {**found, **_latest(found["lowest"], found["high"])}
    if not used.all():
        ticks.refuse_bad_cells()

    def grid(name: str, absent: float) -> Floats:
        cells = np.full((len(closed), count + 2), absent, dtype=float)
        cells[event[used], stretch[used]] = found[name][used]
        return cells

    counts, last = grid("n", 0), grid("last", -np.inf)
    latest = np.maximum.accumulate(np.where(counts > 0, np.arange(count + 2), 0), axis=1)[:, :count]
    high, low = (np.take_along_axis(grid(name, np.nan), latest, axis=1) for name in ("high", "low"))
    _refuse_both_sides(found["high"][used], found["low"][used])
    return Summary(
        price=(high + low) / 2,
        quoted_at=np.take_along_axis(last, latest, axis=1),
        volume=grid("volume", 0).cumsum(axis=1)[:, :count],
        range_=high - low,
        gaps=grid("high", np.nan) - grid("low", np.nan),
        first=grid("first", np.inf).min(axis=1),
        last=last.max(axis=1),
        traded=grid("traded", _NEVER).min(axis=1),
        rows=counts[:, :-1].sum(axis=1),
        unused={
            "with no price": int(rows[~used].sum()),
            "from the close or later": int(counts[:, -1].sum()),
        },
    )


def unlisted(ticks: Ticks, matched: float) -> dict[str, int]:
    """The rows that the join leaves out, given how many it kept."""
    rows = int(ticks.engine.query(f"select count(*) as n from ({ticks.sql}) as ticks")["n"][0])
    return {"of markets that the table lacks, or that were left out of it": rows - int(matched)}


def _latest(lowest: NDArray[np.int64], high: Floats) -> dict[str, NDArray[Any]]:
    """The last time and its lowest price, from the greatest `place - rank`. It spares the engine two sums."""
    last = -(-lowest // _PLACES)
    low = (last * _PLACES - lowest) / 1e6
    return {"last": last, "low": np.where(high - low > 1.5e-6, low, high)}


def thin(
    ticks: Ticks, traded: Floats, closed: Floats, step: int
) -> tuple[Ints, NDArray[np.int64], Floats, Floats]:
    """The market, the step's number, its first price and its volume, sorted by market and then step."""
    progress.step("Thinning the price paths")
    quoted = "and p <> 0.5e0" * ticks.midpoints
    sql = _THIN.format(step=step, quoted=quoted, volume=_volume(ticks), joined=joined(ticks))
    found = ticks.engine.query(sql, spine(ticks, traded=traded, closed=closed))
    steps = found["step"] - found["step"].min(initial=0)
    order = np.argsort(found["event"] * (steps.max(initial=0) + np.int64(1)) + steps)
    return (
        found["event"][order].astype(np.intp),
        found["step"][order],
        found["price"][order],
        found["volume"][order].astype(float),
    )


def _volume(ticks: Ticks) -> str:
    return "coalesce(sum(v), 0)" if "volume" in ticks.roles else "0"


def joined(ticks: Ticks) -> str:
    """SQL for the rows of the markets, as prices of Yes, beside their columns of the `spine`."""
    if ticks.flipped is None:
        return _JOINED.format(ticks=ticks.sql, price="p", side="side")
    side = "side" if ticks.names_outcomes else "case when flipped then 1 - side else side end"
    return _JOINED.format(
        ticks=ticks.sql, price="case when flipped then round(1 - p, 12) else p end", side=side
    )


def spine(ticks: Ticks, **times: Floats) -> dict[str, NDArray[Any]]:
    """One row for each market. A time that is not known becomes one that never comes."""
    known = {name: np.fmin(values[ticks.events], _NEVER).astype(np.int64) for name, values in times.items()}
    flipped = {} if ticks.flipped is None else {"flipped": ticks.flipped}
    return {"market": ticks.keys, "event": ticks.events.astype(np.int32), **flipped, **known}


def _refuse_both_sides(high: Floats, low: Floats) -> None:
    """Midway between the prices of Yes and No is always a half."""
    if len(high) and np.mean((high - low > 0.1) & (abs(high + low - 1) < 0.03)) > 0.5:
        raise InputError(
            "The history seems to hold the prices of both Yes and No: most markets have two prices at a time "
            "that sum to 1. Keep only the rows for Yes.",
            option="history",
        )
