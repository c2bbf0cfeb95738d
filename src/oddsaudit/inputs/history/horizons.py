"""One source of prices for each horizon."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from oddsaudit.inputs.history.durations import DAY, SECOND, in_words
from oddsaudit.inputs.history.ends import Ends
from oddsaudit.inputs.history.reduction import Summary
from oddsaudit.source import Source, yes_no_source
from oddsaudit.stats.arrays import Bools, Floats

_ENOUGH = 20  # markets, to show a timetable
_UNEVEN = 0.02
_SLIGHT_LAG = 1.5  # it then moves the test of the slope by under one standard error
LAGS = (
    "Several prices share each stamp, in no known order. Their middle lags the market, so fair prices can look "
    "too timid. Give each price its time of day, or keep one for each stamp."
)


@dataclass(frozen=True)
class Limits:
    """What a price must meet to be used. They are judged at the moment asked for."""

    max_age: float
    min_volume: float
    midpoints: bool = False
    """A price of exactly a half stands for an empty book."""


def horizon_sources(
    horizons: Mapping[str, int], summary: Summary, ends: Ends, payout: Floats, limits: Limits
) -> tuple[list[Source], list[str]]:
    """The horizons that have a price, earliest first, and a sentence on each that counts what it left out."""
    sources, notes, cadence = [], [], _cadence(summary, ends) if ends.by_schedule else None
    for stage, (name, length) in enumerate(horizons.items()):
        moment, price = ends.anchor - length, summary.price[:, stage]
        age = moment - summary.quoted_at[:, stage]
        placeholder = summary.traded > moment
        kept, left_out = sift(
            ~np.isnan(ends.anchor),
            {
                "already closed": _closed_by(moment, age, ends, cadence) if length else ends.closed < moment,
                "with no price yet": np.isnan(price),
                "stuck near 0.5, as the middle of an empty book is": (price == 0.5) & limits.midpoints,
                # Counting back from the close is there to match published tables, which keep these.
                "still at the placeholder 0.5": placeholder & ends.by_schedule,
                "already at the payout": price == payout,
                # Keeping only the prices of 0 and 1 that were wrong would select on the outcome.
                "at exactly 0 or 1, and wrong": price == 1 - payout,
                "with an older price than --max-age": age > limits.max_age,
                "with less than --min-volume so far": summary.volume[:, stage] < limits.min_volume,
            },
        )
        remarks = {
            "still at an opening price of 0.5, which may be a placeholder": placeholder,
            "priced midway between simultaneous rows": summary.tied[:, stage],
        }
        among = {remark: count for remark, marked in remarks.items() if (count := int((kept & marked).sum()))}
        notes.append(
            f"{name} ({in_words(length)} before the {'scheduled end' if ends.by_schedule else 'close'}): "
            f"{kept.sum():,} priced{listed(', of them ', among)}{listed('; left out: ', left_out)}."
        )
        if kept.any():
            price, age = np.where(kept, price, np.nan), np.where(kept, age / SECOND, np.nan)
            details = {"stage": stage, "no_verdict": ends.no_verdict, "age": age, "bouncing": True}
            sources.append(yes_no_source(name, price, horizon=length / SECOND, **details))
    return sources, notes


def blurred(source: Source, summary: Summary) -> Source:
    """With no verdict where the prices of one stamp range so far that their middle would look biased."""
    price = source.p[::2]
    priced = ~np.isnan(price)
    ranges, price = summary.range_[priced, source.stage], price[priced]
    lags = ranges @ ranges * np.sqrt(len(price)) > _SLIGHT_LAG * (price @ (1 - price))
    return replace(source, blurred=True, no_verdict=source.no_verdict or (LAGS if lags else None))


def _cadence(summary: Summary, ends: Ends) -> float | None:
    """The time between prices, if they come by a timetable."""
    live = (summary.rows > 2) & (summary.last <= ends.until + DAY)
    if np.count_nonzero(live) < _ENOUGH:
        return None
    span, rows = (summary.last - summary.first)[live], summary.rows[live]
    # A last row may come from after the close, and is then in the span but not among the rows.
    gaps = span / np.where(summary.last[live] < ends.until[live], rows - 1, rows)
    usual = float(np.median(gaps))
    return usual if usual and np.mean(np.abs(gaps / usual - 1) < _UNEVEN) > 0.8 else None


def _closed_by(moment: Floats, age: Floats, ends: Ends, cadence: float | None) -> Bools:
    """The markets to leave out at a moment, without a look at what followed the price that the others have.

    On a timetable, all have the price of its last turn. One that closed since then must stay, as leaving it out
    would leave out a Yes. Otherwise a close that is known only by its date is taken to be at noon.
    """
    if cadence is None:
        return (ends.closed + ends.until) / 2 <= moment
    return (ends.closed <= moment) & ~(age < cadence * (1 - _UNEVEN))


def backwards(source: Source, payout: Floats) -> str | None:
    """A sentence if the favourites lose far more often than they win, as no real market's do."""
    agreement = np.nan_to_num(
        np.sign((source.p[::2] - 0.5) * (payout - 0.5)) * (abs(source.p[::2] - 0.5) > 0.2)
    )
    count = np.count_nonzero(agreement)
    if agreement.sum() >= -max(count / 2, 4 * np.sqrt(count)):
        return None
    return (
        f"At {source.name}, {(agreement < 0).sum():,} of {count:,} clear favourites lost: the history seems to "
        "give the price of No, or the results are the wrong way round."
    )


def sift(candidates: Bools, reasons: Mapping[str, Bools]) -> tuple[Bools, dict[str, int]]:
    """The candidates to which no reason applies, and the others counted under the first that does."""
    kept, counts = candidates.copy(), {}
    for reason, applies in reasons.items():
        if count := int((kept & applies).sum()):
            counts[reason] = count
            kept &= ~applies
    return kept, counts


def listed(opening: str, counts: Mapping[str, int]) -> str:
    parts = [f"{count:,} {what}" for what, count in counts.items() if count]
    return opening + ", ".join(parts) if parts else ""
