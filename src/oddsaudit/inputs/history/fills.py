"""A history of trades: each fill once, as the price of Yes, summed by market, cent and the taker's side."""

from dataclasses import replace

import numpy as np

from oddsaudit import progress
from oddsaudit.errors import InputError
from oddsaudit.inputs.history.reduction import joined, spine
from oddsaudit.inputs.history.ticks import Ticks
from oddsaudit.markets import Markets, Trades
from oddsaudit.stats.arrays import Bools

CHECKED_ROWS = 2_000_000
"""A longer history is searched for repeats in a sample. If that has one, all are removed."""

_FEWEST = 20
_NEARLY_ALL = 0.95
_CELLS = 256

_REPEATS = """
select count(*) as fills,
    count(case when n % 2 = 0 then 1 end) as doubled, count(case when 2 * yes = n then 1 end) as mirrored,
    coalesce(sum(case when named then n - 1 end), 0) as repeats
from (
    select count(*) as n, sum(side) as yes, fill is not null as named
    from ({ticks}) as ticks where p is not null and side is not null {sample} group by id, t, p, v, fill
) as alike
"""

_ONCE = """
select * from (
    select *, row_number() over (partition by id, t, p, v, side, fill order by id) as copy from ({ticks}) as ticks
) as numbered where {kept}
"""

# A cell is a whole cent, or what lies between two, so that No's price falls in cells too: 200 less Yes's.
_SUMS = f"""
select cast(event as bigint) * {_CELLS * 3} + coalesce(side, 2) * {_CELLS} + cell as key,
    count(*) as n, coalesce(sum(v), 0) as contracts, coalesce(sum(v * p), 0) as cost
from (
    select *, coalesce(cast(floor(p * 100 + 1e-7) + ceil(p * 100 - 1e-7) as int), {_CELLS - 1}) as cell from {{joined}}
) as placed group by 1
"""


def as_yes(ticks: Ticks) -> Ticks:
    """Where each row names the outcome that it traded, turn the rows for No into their equals in Yes."""
    if "token" not in ticks.roles:
        return ticks
    found = ticks.engine.query(f"""
        select count(distinct token) as tokens
        from (select id, token from ({ticks.sql}) as ticks where token <> '' limit 200000) as head group by id""")
    if not (found["tokens"] > 1).any():  # then the column is the market's result
        return ticks
    others = ticks.engine.query(
        f"select token from ({ticks.sql}) as ticks where token not in ('yes', 'no', '') limit 1"
    )
    if len(others["token"]):
        raise InputError(
            "The trades seem to be in both outcomes of a market, each at its own price, and the outcomes are not "
            "named Yes and No. Give every trade as the price of the outcome whose result the table of markets has.",
            option="history",
        )
    side = "side" if ticks.names_outcomes else "case when token = 'no' then 1 - side else side end"
    sql = f"""select id, t, v, fill, token, {side} as side,
        case when token = 'no' then round(1 - p, 12) else p end as p from ({ticks.sql}) as ticks"""
    return replace(
        ticks, sql=sql, notes=(*ticks.notes, "A trade in No is taken as the opposite trade in Yes.")
    )


def each_once(ticks: Ticks) -> Ticks:
    """Without the repeats of a fill, as from overlapping exports. Equal rows with no id may be equal trades."""
    progress.step("Looking for repeated trades")
    found = _alike(ticks)
    if found["fills"] >= _FEWEST and found["mirrored"] >= _NEARLY_ALL * found["fills"]:
        raise InputError(
            "Nearly every trade is listed twice, once for each side, so the column of sides does not say who the "
            "taker was. Keep only the takers' rows.",
            option="taker",
        )
    if found["repeats"]:
        kept, note = (
            "copy = 1 or fill is null",
            "Some trades are listed more than once, and each is counted once.",
        )
    elif found["fills"] >= _FEWEST and found["doubled"] >= _NEARLY_ALL * found["fills"]:
        kept, note = "copy % 2 = 1", "Nearly every trade is listed twice, and each is counted once."
    else:
        return ticks
    return replace(ticks, sql=_ONCE.format(ticks=ticks.sql, kept=kept), notes=(*ticks.notes, note))


def _alike(ticks: Ticks) -> dict[str, int]:
    rows = int(ticks.engine.query("select count(*) as n from {history}")["n"][0])
    # Copies share their time and size, so they are in the sample together.
    sample = f"and hash(t, v) % {rows // CHECKED_ROWS * 8 + 1} = 0" * (rows > CHECKED_ROWS)
    found = ticks.engine.query(_REPEATS.format(ticks=ticks.sql, sample=sample))
    return {name: int(values[0]) for name, values in found.items()}


def sum_trades(ticks: Ticks, markets: Markets, trusted: Bools, caveat: str | None) -> Trades | None:
    """None if no trade of these markets has a side, a size and a price."""
    progress.step("Summing the trades")
    found = ticks.engine.query(_SUMS.format(joined=joined(ticks)), spine(ticks))
    order = np.argsort(found["key"])
    fills, contracts, cost = (found[name][order].astype(float) for name in ("n", "contracts", "cost"))
    market, side, cell = np.unravel_index(found["key"][order], (len(markets), 3, _CELLS))
    if (cell == _CELLS - 1).any():
        ticks.refuse_bad_cells()
    reasons = {
        "with no price": cell == _CELLS - 1,
        "at a price of 0 or 1": (cell == 0) | (cell == 200),
        "with no taker's side": side == 2,
        "with no size": contracts == 0,
    }
    kept, left_out = np.ones(len(market), bool), {}
    for reason, applies in reasons.items():
        if count := int(fills[kept & applies].sum()):
            left_out[reason] = count
        kept &= ~applies
    if not kept.any():
        if len(side) and (side == 2).all():
            raise InputError(
                "No trade has a taker's side. Its column must hold yes and no, or buy and sell.",
                option="taker",
            )
        return None
    price = (cost[kept] / contracts[kept]).round(12)
    trades = Trades(
        markets, market[kept], side[kept] == 1, price, contracts[kept], fills[kept], trusted, caveat, left_out
    )
    _refuse_own_prices(trades)
    return trades


def _refuse_own_prices(trades: Trades) -> None:
    """Takers of Yes and of No trade near one price of Yes. Their own prices would mirror each other."""
    key, size = 2 * trades.market + trades.taker_yes, 2 * len(trades.markets)
    contracts, cost = (
        np.bincount(key, each, size).reshape(-1, 2)
        for each in (trades.contracts, trades.contracts * trades.price)
    )
    both = contracts.all(axis=1)
    no, yes = (cost[both] / contracts[both] - 0.5).T
    clear = np.minimum(abs(no), abs(yes)) > 0.15
    if clear.sum() >= _FEWEST and np.mean((no * yes < 0)[clear]) > 0.8:
        raise InputError(
            "The trades seem to give the price of the side that the taker bought: in most markets the prices of "
            "the two sides sum to about 1. Name the price of Yes with --prob.",
            option="prob",
        )
