"""Give markets their prices from a history."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.history import fills, slips
from oddsaudit.inputs.history.columns import Request
from oddsaudit.inputs.history.durations import parse_duration, parse_horizons
from oddsaudit.inputs.history.empty_books import lingers_at_half, piled_at_half, without_empty_books
from oddsaudit.inputs.history.ends import (
    CUT_AT_CLOSE,
    UNSEEN_CLOSES,
    Ends,
    as_times,
    choose_ends,
    cut_at_close,
    milliseconds,
    stop_early,
)
from oddsaudit.inputs.history.horizons import Limits, backwards, blurred, horizon_sources, listed, sift
from oddsaudit.inputs.history.open_ticks import find_files, open_history, unread_files
from oddsaudit.inputs.history.paths import take_snapshots, thin_paths, unselected
from oddsaudit.inputs.history.reduction import Summary, summarise, unlisted
from oddsaudit.inputs.history.ticks import Ticks
from oddsaudit.inputs.names import name_key, shown
from oddsaudit.markets import Markets, Paths, Trades
from oddsaudit.source import yes_no_source
from oddsaudit.stats.arrays import Bools, ratio

DEFAULT_HORIZONS = "1d,7d,30d"
FINAL_VOLUME = (
    "These markets were chosen by their final volume, which selects on the outcome: upsets draw trade, "
    "so longshots can look underpriced and moves can look persistent in a fair market."
)
BLURRED = (
    "Each price is an average, or the middle of several that share a stamp. That lags the market, so only the "
    "tests of momentum that skip a step are made."
)
_AVERAGE = re.compile("[vt]wap|avg|average|mean", re.IGNORECASE)
UNDATED = (
    "With neither times of trades nor scheduled ends to go by, the data may hold the markets that closed early "
    "without their siblings that were still open."
)
MEAN_PRICE = "These are each market's mean traded price, which depends on the result. They test nothing."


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
    taker: str | None = None,
    trade_id: str | None = None,
    other_ids: Iterable[tuple[str, int, bool]] = (),
    midpoints: bool = False,
    one_contract: bool = False,
) -> Markets:
    """Return the markets with a source for each horizon, price paths and, if they are needed, snapshots.

    `markets` has one yes/no event for each of `ids`. `history` is files, a folder, a data frame, a dict of
    columns or a Spark data frame, whose columns `market`, `time`, `prob` and `volume` name. A horizon's price
    is the last at or before the market's end minus the horizon, and no older than `max_age`. `candle` is how
    long after its time a row's price was known. `volume` is what each row traded, and `min_volume` the least
    that must have traded by the time of a price. `no_verdict` is a sentence, such as `FINAL_VOLUME`, on why
    the choice of these markets rules out a verdict. Markets with no usable price are dropped and counted.

    A history with a `taker`'s side and a volume is one of trades. `other_ids` are further ids by which the
    history may know a market: the id, the market's position, and whether its prices are No's. `midpoints` says
    that the prices may be the middles of empty books, so that less of a pile near a half shows it.
    `one_contract` vouches that no id stands for two.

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
    known = {id_: (event, False) for event, id_ in enumerate(ids)}
    known |= {id_: (event, of_no) for id_, event, of_no in other_ids if id_ not in known}
    request = Request(market, time, prob, volume, limits.min_volume > 0, candle, unit, decimal, date_order)
    request = replace(request, taker=taker, trade_id=trade_id, by_asset=len(known) > len(ids))
    files = find_files(history)
    with open_history(history, files, request, list(known), engine, master) as ticks:
        events, flipped = np.array(list(known.values()))[ticks.events].T
        ticks = replace(ticks, events=events, flipped=flipped > 0 if flipped.any() else None)
        if "taker" in ticks.roles:
            ticks = fills.each_once(fills.as_yes(ticks))
        elif midpoints and lingers_at_half(ticks):
            ticks = without_empty_books(ticks)
        markets = _noted(markets, (*unread_files(history, files), *ticks.notes), files)
        if "time" not in ticks.roles:
            if trades := fills.sum_trades(ticks, markets, *_due(markets)):
                matched = trades.fills.sum() + sum(trades.left_out.values())
                markets = _noted(markets, _unused(unlisted(ticks, matched)))
            return _at_mean_prices(markets, trades, ids)
        ticks, ends, summary = _reduce(markets, ticks, list(horizons.values()))
        payout = (markets.winner == 0).astype(float)
        limits = replace(limits, midpoints=ticks.midpoints)
        sources, counts = horizon_sources(horizons, summary, ends, payout, limits)
        if np.isinf(summary.first).all():
            raise _unmatched(ids)
        if unit and name_key(unit) == "percent":
            slips.check_scale(sources, payout > 0)
        no_verdict = no_verdict or (backwards(sources[-1], payout) if sources else None)
        chosen, reason, cohort = unselected(summary, ends)
        reason = no_verdict or reason
        trades = fills.sum_trades(ticks, markets, chosen, reason) if "taker" in ticks.roles else None
        strays = unlisted(ticks, summary.rows.sum() + sum(summary.unused.values()))
        if not sources and trades and horizon is None:
            return _at_mean_prices(_noted(markets, _unused(strays)), trades, ids)
        if not sources:
            raise InputError(
                f"No market has a price at any horizon. {' '.join(counts[-3:])} Try a shorter --horizon, such as 1h.",
                option="horizon",
            )
        paths = thin_paths(ticks, summary, ends, limits.min_volume)
    if trades is None and not one_contract:  # a large order sweeps many prices at once
        slips.check_one_contract(summary, paths, ids)
    paths = replace(paths, trusted=chosen[paths.event] & (reason is None), no_verdict=reason)
    if paths.blurred or _AVERAGE.search(prob or ""):
        paths = replace(paths, blurred=True)
        sources, counts = [blurred(source, summary) for source in sources], [*counts, BLURRED]
    if no_verdict:
        sources = [replace(s, no_verdict=" ".join(filter(None, (s.no_verdict, no_verdict)))) for s in sources]
    notes = (*ends.notes, *counts, *cohort * (not no_verdict), *_unused(summary.unused | strays))
    moments = as_times(ends.anchor) if markets.time is None else markets.time
    whole = replace(_noted(markets, notes), sources=tuple(sources), time=moments, trades=trades)
    return _with_prices(whole, paths, summary, ends).checked()


def _unused(counts: Mapping[str, int]) -> list[str]:
    text = listed("Rows of the history that are not used: ", counts)
    return [f"{text}."] * bool(text)


def _noted(markets: Markets, notes: Sequence[str], files: Sequence[Path] = ()) -> Markets:
    before = markets.provenance
    after = replace(before, files=(*before.files, *map(str, files)), notes=(*before.notes, *notes))
    return replace(markets, provenance=after)


def _reduce(markets: Markets, ticks: Ticks, horizons: list[int]) -> tuple[Ticks, Ends, Summary]:
    scheduled, closed = (milliseconds(times, len(markets)) for times in (markets.scheduled, markets.closed))
    notes: tuple[str, ...] = ()
    if np.isnan(scheduled).all() and np.isnan(closed).all():
        last = summarise(ticks, closed, closed, [0]).last
        closed = np.where(np.isfinite(last), last + 1, np.nan)
        notes = ("No end is given (--closed, --scheduled), so each market's last row is taken as its close.",)
    ends = choose_ends(scheduled, closed)
    summary = summarise(ticks, ends.anchor, ends.until, horizons)
    if not ticks.midpoints and not ticks.roles & {"volume", "taker"} and piled_at_half(summary):
        ticks = without_empty_books(ticks)
        summary = summarise(ticks, ends.anchor, ends.until, horizons)
    if stop_early(ends, np.isnan(closed), summary.first, summary.last):
        ends = replace(ends, no_verdict=ends.no_verdict or UNSEEN_CLOSES)
    if cut_at_close(ends, summary.first):
        ends = replace(ends, no_verdict=ends.no_verdict or CUT_AT_CLOSE)
    return ticks, replace(ends, notes=(*notes, *ends.notes)), summary


def _due(markets: Markets) -> tuple[Bools, str | None]:
    """Without the trades' times: the markets that were not picked by their outcome, or why that is not known."""
    ends = choose_ends(*(milliseconds(times, len(markets)) for times in (markets.scheduled, markets.closed)))
    return ~np.isnan(ends.anchor), ends.no_verdict and UNDATED


def _at_mean_prices(markets: Markets, trades: Trades | None, ids: Sequence[str]) -> Markets:
    """For trades that give no horizon, as they have no times or the markets are short."""
    if trades is None:
        raise _unmatched(ids)
    amounts = trades.contracts * trades.price, trades.contracts
    paid, contracts = (np.bincount(trades.market, each, len(markets)).astype(float) for each in amounts)
    price = ratio(paid, contracts)
    source = yes_no_source("traded", price, no_verdict=MEAN_PRICE)
    return _without(replace(markets, sources=(source,), trades=trades), {"no trade": np.isnan(price)})[
        0
    ].checked()


def _without(markets: Markets, reasons: Mapping[str, Bools]) -> tuple[Markets, Bools]:
    kept, dropped = sift(np.ones(len(markets), dtype=bool), reasons)
    provenance = replace(
        markets.provenance, dropped={**Counter(markets.provenance.dropped) + Counter(dropped)}
    )
    markets = replace(markets.take(np.flatnonzero(kept)), provenance=provenance)
    if markets.cluster is not None:
        markets = replace(markets, cluster=np.unique(markets.cluster, return_inverse=True)[1])
    return markets, kept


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
    markets, kept = _without(markets, reasons)
    if not len(paths.event):
        return markets
    paths = replace(paths, event=(np.cumsum(kept) - 1)[paths.event])
    snapshots = None if ends.by_schedule else take_snapshots(markets, paths)
    return replace(
        _noted(markets, snapshots.provenance.notes if snapshots else ()), paths=paths, snapshots=snapshots
    )


def _unmatched(ids: Sequence[str]) -> InputError:
    return InputError(
        f"The history has no price for any of the markets, such as {shown(ids[0])}. "
        "Check that --market names the same ids in both tables.",
        option="market",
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
