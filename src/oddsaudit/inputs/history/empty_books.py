"""Histories of midpoints. The middle of an empty book is near a half whatever the chance, and is no forecast."""

from dataclasses import replace

import numpy as np

from oddsaudit.inputs.history.durations import DAY
from oddsaudit.inputs.history.reduction import Summary
from oddsaudit.inputs.history.ticks import Ticks

NEAR, JUMP = 0.0301, 0.0501
_FEWEST = 10

# Only what came before decides, so the prices that stay are not picked by what followed them.
_MARKED = f"""
select id, t, v, side, fill, token,
    case when near and (sudden = entered or t - entered >= {DAY}) then 0.5e0 else p end as p
from (
    select *, max(case when enters then t end) over so_far as entered,
        max(case when enters and not coalesce(abs(p - previous) <= {JUMP}, false) then t end) over so_far as sudden
    from (
        select *, near and not coalesce(abs(previous - 0.5e0) <= {NEAR}, false) as enters
        from (
            select *, abs(p - 0.5e0) <= {NEAR} as near,
                lag(p) over (partition by id, p is null order by t, p) as previous
            from ({{ticks}}) as ticks
        ) as paired
    ) as entries
    window so_far as (partition by id order by t)
) as runs
"""


def without_empty_books(ticks: Ticks) -> Ticks:
    """Mark a run of prices near a half that opens a history or is entered by a jump; and any, after a day."""
    return replace(ticks, sql=_MARKED.format(ticks=ticks.sql), midpoints=True)


def lingers_at_half(ticks: Ticks) -> bool:
    """Whether a history of midpoints has more rows near a half than markets that pass through would leave."""
    within = [f"count(case when abs(p - 0.5e0) <= {reach * NEAR} then 1 end)" for reach in (1, 3)]
    found = ticks.engine.query(
        f"select {within[0]} as near, {within[1]} as wider from ({ticks.sql}) as ticks"
    )
    near, due = int(found["near"][0]), int(found["wider"][0] - found["near"][0]) / 2
    return near > 1.5 * due + _FEWEST


def piled_at_half(summary: Summary) -> bool:
    """Whether far more prices are near a half than beside it. If nearly all are, the markets are coin flips."""
    price = summary.price[summary.quoted_at >= summary.traded[:, None]]  # placeholders are left out anyway
    near, beside = (np.count_nonzero(abs(price - 0.5) <= reach * NEAR) for reach in (1, 3))
    due = (beside - near) / 2
    return bool(near - 1.5 * due > max(_FEWEST, 5 * np.sqrt(due)) and near < 0.8 * len(price))
