"""A Metaculus export: `question_data.csv`, and `forecast_data.csv` with a row for each update."""

from collections.abc import Sequence

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs import limits
from oddsaudit.inputs.keywords import Options
from oddsaudit.inputs.names import name_key
from oddsaudit.inputs.parsed import Entrants, Parsed, Prices
from oddsaudit.inputs.tables.table import Column, Table
from oddsaudit.inputs.tables.table_file import Part
from oddsaudit.inputs.values import codes, dates, outcomes
from oddsaudit.inputs.values.numbers import probabilities
from oddsaudit.stats.arrays import Ints

_ID, _POST, _TYPE, _RESULT = "Question ID", "Post ID", "Question Type", "Resolution"
_DUE, _CLOSED, _KNOWN = "Scheduled Close Time", "Actual Close Time", "Resolution Known Time"
_NAME, _ANONYMOUS, _USER = "Forecaster Username", "Forecaster (Anonymized)", "Forecaster ID"
_START, _END, _YES = "Start Time", "End Time", "Probability Yes"
_AGGREGATES = frozenset({"recency_weighted", "unweighted", "single_aggregation", "metaculus_prediction"})


def fits(part: Part) -> bool:
    return _has_forecasts(part) or _has_questions(part)


def sources(table: Table, options: Options) -> list[str]:
    return _forecasters(_of_kind(table)[0]).categories(fold_case=False)[1]


def read(table: Table, options: Options, names: Sequence[str] | None) -> Parsed:
    """The yes/no questions. The site's own aggregates are benchmarks."""
    forecasts, questions = _of_kind(table)
    questions.load([_ID, _POST, _TYPE, _RESULT, _DUE, _CLOSED, _KNOWN])
    forecasts.load([_ID, _NAME, _ANONYMOUS, _USER, _START, _END, _YES])
    row = _question_rows(forecasts, questions)
    forecasts.drop(row < 0, "question not in question_data")
    is_other = questions.column(_TYPE).each(lambda cell: name_key(cell) != "binary") > 0
    questions.kept[is_other] = False
    forecasts.drop(is_other[row], "not a yes/no question")
    winner = outcomes.yes_no(questions.column(_RESULT))[row]
    outcomes.drop_unsettled(forecasts, winner)
    due, closed, known = (dates.times(questions.optional(name)) for name in (_DUE, _CLOSED, _KNOWN))
    closed, time = (
        np.fmin(np.where(np.isnat(closed), due, closed), known)[row],
        dates.times(forecasts.column(_START)),
    )
    forecasts.drop(time > closed, "forecast made after the close")

    who, everyone = _forecasters(forecasts).categories(fold_case=False)
    aggregates = _AGGREGATES.intersection(everyone)
    if forecasts.has(_USER):
        has_id = np.bincount(who + 1, forecasts.optional(_USER).categories()[0] >= 0)[1:] > 0
        aggregates = frozenset(name for name, is_user in zip(everyone, has_id, strict=True) if not is_user)
    post = codes.dense(questions.optional(_POST).categories()[0])
    if is_grouped := post.max() + 1 < len(post):
        forecasts.notes.append("The questions of one post count as one cluster.")
    until = dates.times(forecasts.optional(_END))
    return Parsed(
        forecasts,
        winner,
        prices=(
            Prices("forecast", probabilities(forecasts.column(_YES))[:, None], "prob", (_YES,), "model"),
        ),
        entrants=Entrants(who, everyone, row, "question", until, aggregates, limits.TEAM),
        cluster=post[row] if is_grouped else None,
        time=time,
        closed=closed,
        scheduled=due[row],
    )


def _has_forecasts(part: Part) -> bool:
    return all(map(part.has, (_ID, _START, _YES))) and (part.has(_NAME) or part.has(_ANONYMOUS))


def _has_questions(part: Part) -> bool:
    return all(map(part.has, (_ID, _TYPE, _RESULT))) and (part.has(_DUE) or part.has(_CLOSED))


def _of_kind(table: Table) -> tuple[Table, Table]:
    if not (any(map(_has_forecasts, table.parts)) and any(map(_has_questions, table.parts))):
        raise InputError(
            "A Metaculus export has its forecasts in forecast_data.csv and its results in question_data.csv. "
            "Give both, or their zip file or folder."
        )
    return table.only(_has_forecasts), table.only(_has_questions)


def _forecasters(forecasts: Table) -> Column:
    return forecasts.column(_NAME if forecasts.has(_NAME) else _ANONYMOUS)


def _question_rows(forecasts: Table, questions: Table) -> Ints:
    """Each forecast's row among the questions, or -1. Of exports that overlap, the one with a result is used."""
    code, ids = questions.column(_ID).categories()
    is_resolved = questions.column(_RESULT).categories()[0] >= 0
    rows = np.argsort(is_resolved, kind="stable").tolist()
    row_of = {ids[code[row]]: row for row in rows if code[row] >= 0}
    asked, names = forecasts.column(_ID).categories()
    found: Ints = np.array([*(row_of.get(name, -1) for name in names), -1], dtype=np.intp)[asked]
    return found
