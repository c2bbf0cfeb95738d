"""Give markets their prices from a history."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.history.columns import Request
from oddsaudit.inputs.history.durations import parse_duration, parse_horizons
from oddsaudit.inputs.history.ends import UNSEEN_CLOSES, Ends, as_times, choose_ends, milliseconds, stop_early
from oddsaudit.inputs.history.horizons import Limits, backwards, horizon_sources, listed, sift
from oddsaudit.inputs.history.open_ticks import find_files, open_history
from oddsaudit.inputs.history.paths import take_snapshots, thin_paths, unselected
from oddsaudit.inputs.history.reduction import Summary, summarise
from oddsaudit.inputs.history.ticks import Ticks
from oddsaudit.inputs.names import shown
from oddsaudit.markets import Markets, Paths

DEFAULT_HORIZONS = "1d,7d,30d"
FINAL_VOLUME = (
    "These markets were chosen by their final volume, which selects on the outcome: upsets draw trade, "
    "so longshots can look underpriced and moves can look persistent in a fair market."
)


def attach_history(
    markets: Markets,
    ids: Sequence[str],
    history: Any,
    *,
    market: str | None = None,
    time: str | None = None,
    prob: str | None = None,
    horizon: str | Sequence[str] | None = None,
    max_age: str | None = None,
    candle: str | None = None,
    volume: str | None = None,
    min_volume: float | None = None,
    no_verdict: str | None = None,
    unit: str | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
    engine: str | None = None,
    master: str | None = None,
) -> Markets:
    """Return the markets with a source for each horizon, price paths and, if they are needed, snapshots.

    `markets` has one yes/no event for each of `ids`. `history` is files, a folder, a data frame, a dict of
    columns or a Spark data frame, whose columns `market`, `time`, `prob` and `volume` name. A horizon's price
    is the last at or before the market's end minus the horizon, and no older than `max_age`. `candle` is how
    long after its time a row's price was known. `volume` is what each row traded, and `min_volume` the least
    that must have traded by the time of a price. `no_verdict` is a sentence, such as `FINAL_VOLUME`, on why
    the choice of these markets rules out a verdict. Markets with no usable price are dropped and counted.

    >>> from oddsaudit.stats.fields import Fields
    >>> one = Markets(Fields.fixed(1, 2), np.array([0]), (), closed=np.array(["2024-01-08"], "datetime64[s]"))
    >>> ticks = {"market": ["a", "a"], "time": ["2024-01-01", "2024-01-07"], "price": [0.2, 0.8]}
    >>> attach_history(one, ["a"], ticks, horizon="2d").source("2d").p
    array([0.2, 0.8])
    """
    ids = _distinct(ids)
    horizons = parse_horizons(DEFAULT_HORIZONS if horizon is None else horizon)
    limits = Limits(
        math.inf if max_age is None else parse_duration(max_age, "max_age"), least_volume(min_volume)
    )
    request = Request(market, time, prob, volume, limits.min_volume > 0, candle, unit, decimal, date_order)
    payout, files = (markets.winner == 0).astype(float), find_files(history)
    with open_history(history, files, request, ids, engine, master) as ticks:
        ends, summary = _reduce(markets, ticks, list(horizons.values()))
        sources, counts = horizon_sources(horizons, summary, ends, payout, limits)
        if not sources:
            raise _nothing_left(summary, counts, ids)
        paths = thin_paths(ticks, summary, ends, limits.min_volume)
    no_verdict = no_verdict or backwards(sources[-1], payout)
    chosen, reason, cohort = unselected(summary, ends)
    reason = no_verdict or reason
    paths = replace(paths, trusted=chosen[paths.event] & (reason is None), no_verdict=reason)
    if no_verdict:
        sources = [replace(s, no_verdict=" ".join(filter(None, (s.no_verdict, no_verdict)))) for s in sources]
    unused = listed("Rows of the history that are not used: ", summary.unused)
    notes = (*ticks.notes, *ends.notes, *counts, *cohort * (not no_verdict), *[f"{unused}."] * bool(unused))
    before = markets.provenance
    whole = replace(
        markets,
        sources=tuple(sources),
        time=as_times(ends.anchor) if markets.time is None else markets.time,
        provenance=replace(before, files=(*before.files, *map(str, files)), notes=(*before.notes, *notes)),
    )
    return _with_prices(whole, paths, summary, ends).checked()


def _reduce(markets: Markets, ticks: Ticks, horizons: list[int]) -> tuple[Ends, Summary]:
    scheduled, closed = (milliseconds(times, len(markets)) for times in (markets.scheduled, markets.closed))
    notes: tuple[str, ...] = ()
    if np.isnan(scheduled).all() and np.isnan(closed).all():
        last = summarise(ticks, closed, closed, [0]).last
        closed = np.where(np.isfinite(last), last + 1, np.nan)
        notes = ("No end is given (--closed, --scheduled), so each market's last row is taken as its close.",)
    ends = choose_ends(scheduled, closed)
    summary = summarise(ticks, ends.anchor, ends.closed, horizons)
    if stop_early(ends, np.isnan(closed), summary.first, summary.last):
        ends = replace(ends, no_verdict=ends.no_verdict or UNSEEN_CLOSES)
    return replace(ends, notes=(*notes, *ends.notes)), summary


def _with_prices(markets: Markets, paths: Paths, summary: Summary, ends: Ends) -> Markets:
    """Leave out the markets that have no price anywhere, and add the paths and snapshots of the rest."""
    priced = np.logical_or.reduce([markets.covered(source) for source in markets.sources])
    priced[paths.event] = True
    reasons = {
        "no price history": np.isinf(summary.first),
        **ends.left_out,
        "no price before the close": summary.rows == 0,
        "no usable price (only a placeholder, 0 or 1, or too little volume)": ~priced,
    }
    kept, dropped = sift(np.ones(len(markets), dtype=bool), reasons)
    provenance = replace(
        markets.provenance, dropped={**Counter(markets.provenance.dropped) + Counter(dropped)}
    )
    markets = replace(markets.take(np.flatnonzero(kept)), provenance=provenance)
    if markets.cluster is not None:
        markets = replace(markets, cluster=np.unique(markets.cluster, return_inverse=True)[1])
    if not len(paths.event):
        return markets
    paths = replace(paths, event=(np.cumsum(kept) - 1)[paths.event])
    snapshots = None if ends.by_schedule else take_snapshots(markets, paths)
    notes = (*provenance.notes, *(snapshots.provenance.notes if snapshots else ()))
    return replace(markets, paths=paths, snapshots=snapshots, provenance=replace(provenance, notes=notes))


def _nothing_left(summary: Summary, counts: list[str], ids: Sequence[str]) -> InputError:
    if np.isinf(summary.first).all():
        return InputError(
            f"The history has no price for any of the markets, such as {shown(ids[0])}. "
            "Check that --market names the same ids in both tables.",
            option="market",
        )
    return InputError(
        f"No market has a price at any horizon. {' '.join(counts[-3:])} Try a shorter --horizon, such as 1h.",
        option="horizon",
    )


def _distinct(ids: Sequence[str]) -> list[str]:
    listed_ids = list(map(str, ids))
    if len(set(listed_ids)) < len(listed_ids):
        repeated = Counter(listed_ids).most_common(1)[0][0]
        raise InputError(
            f"The market {shown(repeated)} is listed twice. Give one row for each.", option="market"
        )
    return listed_ids


def least_volume(min_volume: object) -> float:
    try:
        least = float(str(min_volume or 0))
    except ValueError:
        least = math.nan
    if not 0 <= least < math.inf:
        raise InputError(f"--min-volume {shown(str(min_volume))} must be 0 or more.", option="min_volume")
    return least
