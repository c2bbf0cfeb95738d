"""The rows of a long table in order, and when each stood: until the forecaster's next, or the close."""

from dataclasses import replace

import numpy as np

from oddsaudit.forecasts import Forecasts
from oddsaudit.inputs.parsed import Entrants, Parsed
from oddsaudit.inputs.values.codes import natural
from oddsaudit.stats.arrays import Floats, Ints, Times
from oddsaudit.stats.fields import Fields


def gathered(parsed: Parsed, entrants: Entrants, leader: Ints, cost: Floats) -> tuple[Forecasts, Ints]:
    """The forecasts as quoted, and the row of each. An event is the `leader` row of its question."""
    table, time = parsed.table, parsed.time
    timed = time is not None and bool((table.kept & (time != time[leader]) & ~np.isnat(time)).any())
    if timed and time is not None and parsed.closed is not None:
        table.drop(time > parsed.closed, "forecast made after the close")
    rows = np.flatnonzero(table.kept)
    used = np.flatnonzero(np.bincount(entrants.who[rows])).tolist()
    used.sort(key=lambda code: natural(entrants.names[code]))
    place = np.zeros(len(entrants.names), np.intp)
    place[used] = np.arange(len(used))
    if timed and time is not None:
        rows = rows[np.argsort(time[rows].astype(np.int64))]
    answer = leader[rows].astype(np.int64) * len(used) + place[entrants.who[rows]]
    rows = rows[np.argsort(answer, kind="stable" if timed else None)]
    names = tuple(entrants.names[code] for code in used)
    forecasts = Forecasts(names, place[entrants.who[rows]], leader[rows], cost[rows])
    if not len(rows):
        return forecasts, rows
    if (answers := len(forecasts.first)) < len(rows):
        how = "by the time that each stood" if timed else "equally, as no times tell them apart (--time)"
        table.notes.append(
            f"{len(rows) - answers:,} rows repeat a forecaster and {entrants.on}. Such updates count as one "
            f"answer, weighted {how}."
        )
    if timed:
        start, end = _spans(parsed, entrants.until, rows, forecasts.questions, forecasts.updates.answers)
        forecasts = replace(forecasts, start=start, end=end)
    return forecasts, rows


def _seconds(times: Times | None, rows: Ints) -> Floats:
    """NaN where a time is not known."""
    if times is None:
        return np.full(len(rows), np.nan)
    own = times[rows]
    return np.where(np.isnat(own), np.nan, own.astype(np.int64))


def _spans(
    parsed: Parsed, until: Times | None, rows: Ints, questions: Fields, answers: Fields
) -> tuple[Floats, Floats]:
    """The start and the end of each of `rows`, which are in order of question, forecaster and time.

    A forecast without a time is taken for one of its question's first. Without a close, a question stays open
    after its last forecast for the mean gap between its forecasts.
    """
    start = _seconds(parsed.time, rows)
    first, last = (np.nan_to_num(questions.reduce(end, start)) for end in (np.fmin, np.fmax))
    start = np.where(np.isnan(start), questions.spread(first), start)
    close = questions.spread(last + np.maximum((last - first) / np.maximum(questions.sizes - 1, 1), 1))
    for known in (parsed.scheduled, parsed.closed):
        if known is not None:
            moment = _seconds(known, rows)
            close = np.where(moment >= start, moment, close)

    is_new = np.concatenate([[True], start[1:] != start[:-1]])
    is_new[answers.starts] = True
    ties = Fields(np.diff(np.flatnonzero(is_new), append=len(rows)))
    following = np.append(start[1:], np.inf)
    following[answers.starts + answers.sizes - 1] = np.inf
    end = np.minimum(ties.spread(following[ties.starts + ties.sizes - 1]), close)
    if until is not None:
        end = np.maximum(np.fmin(end, _seconds(until, rows)), start)
    if ties.width == 1:
        return start, end
    # Nothing says which of a forecaster's forecasts with one time was the last, so they share the span.
    share = (end - start) / ties.spread(ties.sizes)
    start += share * (np.arange(len(rows)) - ties.spread(ties.starts))
    return start, start + share
