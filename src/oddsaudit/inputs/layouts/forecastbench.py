"""ForecastBench: forecast sets, with the resolution sets and the question sets of the same due dates."""

import json
import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from oddsaudit.errors import InputError
from oddsaudit.inputs import limits
from oddsaudit.inputs.keywords import Options
from oddsaudit.inputs.parsed import Entrants, Parsed, Prices
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.tables.table_file import Part
from oddsaudit.inputs.values import codes, dates, outcomes
from oddsaudit.inputs.values.numbers import probabilities, read_numbers
from oddsaudit.markets import Grouping
from oddsaudit.stats.arrays import Bools, Floats, Ints, Times

_FORECAST, _RESULT, _FINAL, _FROZEN = "forecast", "resolved_to", "resolved", "freeze_datetime_value"
_KEYS = ("source", "id", "direction", "resolution_date")
_DUE = ("forecast_due_date", "question_set")
_WHO = ("user_id", "model", "organization")
_DATASETS = frozenset({"acled", "dbnomics", "fred", "wikipedia", "yfinance"})
"""Their questions are asked for several dates, and their frozen value is no probability."""


def fits(part: Part) -> bool:
    return _has_forecasts(part) or _has_results(part) or _has_questions(part)


def sources(table: Table, options: Options) -> list[str]:
    return _forecasters(table.only(fits))[1]


def read(table: Table, options: Options, names: Sequence[str] | None) -> Parsed:
    """Without a forecast set, the markets' own prices are read."""
    table = table.only(fits)
    table.load([*_KEYS, *_WHO, _FORECAST, _RESULT, _FINAL, _FROZEN, "imputed"])
    is_forecast, is_result, is_question = (
        _rows(table, kind) for kind in (_has_forecasts, _has_results, _has_questions)
    )
    if not is_result.any() or not (is_forecast | is_question).any():
        raise InputError(
            "ForecastBench keeps forecasts and results apart. Give the forecast sets together with the "
            "resolution set of each due date, or a folder that holds them."
        )
    due, is_dataset = _due_dates(table), _marked(table, "source", _DATASETS)
    table.kept[:] &= is_forecast | is_result
    day = dates.times(table.optional("resolution_date")).astype("datetime64[D]")
    source, name, direction = (table.optional(key).categories(fold_case=False)[0] for key in _KEYS[:3])
    horizon = np.where(is_dataset, codes.of_times(day), 0)
    question = codes.dense(codes.combined([codes.of_times(due), source, name, direction + 1, horizon]))

    def of_question(values: Floats, rows: Bools) -> Floats:
        found = np.full(question.max() + 1, np.nan)
        found[question[rows]] = values[rows]
        own: Floats = found[question]
        return own

    # Until it is final, the result column holds the latest price.
    result = of_question(
        read_numbers(table.optional(_RESULT)), is_result & _marked(table, _FINAL, {"true", "1"})
    )
    winner = np.select(
        [result == 1, result == 0, np.isnan(result)],
        [outcomes.YES, outcomes.NO, outcomes.NO_RESULT],
        outcomes.VOID,
    )
    frozen = read_numbers(table.optional(_FROZEN))
    frozen = of_question(frozen, is_question & ~is_dataset & (frozen >= 0) & (frozen <= 1))
    table.kept[:] = is_forecast if is_forecast.any() else is_question
    table.drop(_marked(table, "imputed", {"true", "1"}), "imputed, not forecast")
    outcomes.drop_unsettled(table, winner)
    prices = [Prices("market", frozen[:, None], "prob", (_FROZEN,))]
    entrants = None
    if is_forecast.any():
        forecast = probabilities(table.optional(_FORECAST))[:, None]
        prices.insert(0, Prices(_FORECAST, forecast, "prob", (_FORECAST,), "model"))
        entrants = Entrants(*_forecasters(table), question, "question", most_sources=limits.TEAM)
    if not np.isnan(frozen[table.kept]).all():
        table.notes.append(
            "The market's price is the one in the question set, from about ten days before the due date."
        )
    table.notes.append("The dates and rounds of one question count as one cluster.")
    cluster = codes.combined([source, _first_ids(table)])
    parsed = Parsed(table, winner, prices=tuple(prices), entrants=entrants, cluster=cluster, time=due)
    leads = _leads(np.where(is_dataset & table.kept, day - due.astype(day.dtype), np.timedelta64("NaT", "D")))
    return replace(parsed, groups={"lead": leads}, lead="lead") if len(leads.names) > 2 else parsed


def _leads(spans: NDArray[np.timedelta64]) -> Grouping:
    """A market's question has no lead: it is asked once, and resolves when it will."""
    known = ~np.isnat(spans)
    days = np.unique(spans[known].astype(np.int64))
    at = np.where(known, np.searchsorted(days, spans.astype(np.int64)), len(days))
    return Grouping(at, (*(f"{each}d" for each in days.tolist()), codes.BLANK))


def _has_forecasts(part: Part) -> bool:
    return all(map(part.has, (_FORECAST, "source", "id", "resolution_date"))) and any(map(part.has, _WHO))


def _has_results(part: Part) -> bool:
    return all(map(part.has, (_RESULT, _FINAL, "source", "id")))


def _has_questions(part: Part) -> bool:
    return all(map(part.has, (_FROZEN, "source", "id")))


def _rows(table: Table, kind: Callable[[Part], bool]) -> Bools:
    rows: Bools = np.array(list(map(kind, table.parts)))[table.part_of]
    return rows


def _marked(table: Table, name: str, words: set[str] | frozenset[str]) -> Bools:
    return table.optional(name).each(lambda cell: cell.strip().lower() in words) > 0


def _due_dates(table: Table) -> Times:
    """A set states its due date, or names its question set by it; so does its file name."""
    days = []
    for part in table.parts:
        stated = (
            part.sample[0][at] for key in _DUE if part.sample and (at := part.position(key)) is not None
        )
        found = re.findall(r"\d{4}-\d\d-\d\d", " ".join([*stated, re.split(r"[/\\]", part.name)[-1]]))
        days.append(dates.parse_time(found[0]) if found else np.nan)
    if np.isnan(days).all():
        raise InputError(f"{table.parts[0].name} does not give its forecast_due_date.")
    if np.isnan(days).any() and np.nanmin(days) < np.nanmax(days):
        raise InputError(
            f"{table.parts[int(np.isnan(days).argmax())].name} does not give its forecast_due_date."
        )
    return dates.as_times(np.nan_to_num(days, nan=np.nanmin(days)))[table.part_of]


def _forecasters(table: Table) -> tuple[Ints, list[str]]:
    """A person where the set names one, or else the model; with its organization if two have that name."""
    columns = [table.optional(key).categories(fold_case=False) for key in _WHO]
    keys = codes.combined(code + 1 for code, _ in columns)
    first = np.unique(keys, return_index=True)[1]
    who = np.full(keys.max() + 1, -1)
    known: dict[tuple[str, str], int] = {}
    for row in first.tolist():
        user, model, organization = ([*names, ""][code[row]] for code, names in columns)
        if _has_forecasts(table.parts[table.part_of[row]]) and (user or model or organization):
            identity = (user, "") if user else (model or organization, organization)
            who[keys[row]] = known.setdefault(identity, len(known))
    uses = Counter(name for name, _ in known)
    return who[keys], [f"{name} ({owner})" if owner and uses[name] > 1 else name for name, owner in known]


def _first_ids(table: Table) -> Ints:
    """A pair of questions goes with the first of the two."""
    code, ids = table.optional("id").categories(fold_case=False)
    numbers: dict[str, int] = {}
    firsts = []
    for name in ids:
        with suppress(ValueError, IndexError):
            name = str(json.loads(name)[0]) if name.startswith("[") else name
        firsts.append(numbers.setdefault(name, len(numbers)))
    first: Ints = np.array([*firsts, -1], dtype=np.intp)[code]
    return first
