"""Long tables: a row for each forecast. The first row of each question comes to stand for it."""

import shlex
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.forecasts import Forecasts
from oddsaudit.inputs import limits
from oddsaudit.inputs.keywords import check_source_count, known, names, one_name
from oddsaudit.inputs.names import listed, name_key, tidy
from oddsaudit.inputs.parsed import Entrants, Parsed, Prices
from oddsaudit.inputs.roles import guess
from oddsaudit.inputs.shape import fair
from oddsaudit.inputs.shape.events import Shape
from oddsaudit.inputs.shape.updates import gathered
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.values import codes, dates
from oddsaudit.inputs.values.labels import as_typed
from oddsaudit.markets import Markets
from oddsaudit.options.table import Options
from oddsaudit.stats.arrays import Floats, Ints
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.ranking import pooling


def widen(parsed: Parsed, options: Options, margin: str | None) -> tuple[Parsed, Forecasts | None]:
    """Make a source of each forecaster, or where they are many, one of the crowd.

    Also give the forecasts themselves, if the sources do not tell all. Their events are rows of the table.
    """
    table, entrants = parsed.table, entrants_of(parsed, options)
    if parsed.event is not None:
        check_source_count(len(entrants.names), "forecaster")
    prices, others = _divide(parsed.prices)
    table.drop((entrants.question < 0) | (entrants.who < 0), "no question or forecaster")
    table.drop(np.isnan(prices.cost.sum(axis=1)), "no price" if prices.is_odds else "no forecast")
    leader = codes.leaders(entrants.question, table)
    if (row := table.first(parsed.winner != parsed.winner[leader])) is not None:
        raise InputError(
            f"{table.where(row)} has the {entrants.on} of {table.where(leader[row])}, but another result. "
            "Correct it, or add the column that tells them apart to --on.",
            option="on",
        )
    if not table.kept.any():
        return parsed, None
    quoted, rows = gathered(parsed, entrants, leader, prices.cost)
    if not len(rows):
        return parsed, None
    benchmarks = [name for name in quoted.names if name in entrants.benchmarks]
    people = [name for name in quoted.names if name not in entrants.benchmarks]
    asked = names(options, "source", quoted.names.__contains__)
    chosen = known([name for name in asked if name != "all" or name in people], quoted.names, "source")
    cells = len(people) * (len(table) + 4 * len(quoted.questions))  # what a source for each would take
    is_crowd = len(people) > entrants.most_sources or cells > limits.SOURCE_CELLS
    pooled = parsed.event is None and (is_crowd or (bool(chosen) and len(people) > 1))
    if pooled:
        models = [name for name in people if tidy(name) in map(tidy, names(options, "model"))]
        chosen += [name for name in people if name.casefold() == "market"] + models
    own = dict.fromkeys([*(chosen if pooled or chosen else people), *benchmarks])
    sources = [_source(quoted.answers, name, prices) for name in own]
    sources += [each for other in others if (each := _per_question(other, quoted, rows))]
    benchmarks += [each.name for each in sources[len(own) :]]

    forecasts = None
    is_more = pooled or benchmarks or quoted.start is not None or len(quoted.first) < len(rows)
    if parsed.event is None and people and is_more:
        forecasts = _fair(replace(quoted, benchmarks=tuple(benchmarks)), parsed, rows, prices, margin)
        if pooled:
            sources.insert(0, _crowd(forecasts, prices))
    if parsed.time is not None and quoted.start is not None:
        time = parsed.time.copy()
        time[quoted.event[quoted.questions.starts]] = quoted.questions.reduce(np.fmin, time[rows])
        parsed = replace(parsed, time=time)
    table.kept[:] = False  # merged, not left out
    table.kept[quoted.event] = True
    return replace(parsed, prices=tuple(sources)), forecasts and replace(forecasts, pooled=pooled)


def with_forecasts(markets: Markets, rows: Ints, forecasts: Forecasts | None) -> Markets:
    """`rows` are the events' rows in the table, in order."""
    if forecasts is None:
        return markets
    event = np.minimum(np.searchsorted(rows, forecasts.event), len(rows) - 1)
    kept = rows[event] == forecasts.event
    forecasts = replace(forecasts, event=event)
    return replace(markets, forecasts=forecasts if kept.all() else forecasts.take(np.flatnonzero(kept)))


def entrants_of(parsed: Parsed, options: Options) -> Entrants:
    if parsed.entrants:
        return parsed.entrants
    table = parsed.table
    column = table.column(one_name(options, "forecaster", table.has) or "", "forecaster")
    for option in ("on", "by", "cluster", "event"):
        if name_key(column.name) in map(name_key, names(options, option, table.has)):
            raise InputError(f"--{option} cannot name the column of --forecaster.", option=option)
    on = names(options, "on", table.has)
    if not on:
        raise InputError("--forecaster needs --on.", option="on")
    if any(prices.bid is not None for prices in parsed.prices):
        raise InputError(
            "--forecaster takes one price a row. For books, give each venue its own columns: --bid NAME=COLUMN "
            "--ask NAME=COLUMN.",
            option="forecaster",
        )
    # Odds on another line answer another question.
    lines = [np.unique(each.line, return_inverse=True)[1] for each in parsed.prices if each.line is not None]
    leads = [parsed.groups[parsed.lead].codes] if parsed.lead else []
    question = codes.combined([*(key(table, name) for name in on), *lines, *leads])
    who, everyone = column.categories()
    return Entrants(who, as_typed(column, who, everyone), question, listed(on))


def _divide(prices: Sequence[Prices]) -> tuple[Prices, list[Prices]]:
    """The forecasts, and a market's prices if they stand beside them."""
    own = [each for each in prices if each.name.casefold() != "market"]
    forecasts = (own or prices)[0]
    if len(own) > 1:
        raise InputError(
            "With --forecaster, give one --prob or --odds. Name a market's price beside it: --prob market=COL.",
            option="forecaster",
        )
    return forecasts, [each for each in prices if each is not forecasts]


def _source(answers: Forecasts, name: str, prices: Prices) -> Prices:
    own = answers.who == answers.names.index(name)
    return _on_rows(replace(prices, name=name), answers.event[own], answers.p[own])


def _per_question(prices: Prices, quoted: Forecasts, rows: Ints) -> Prices | None:
    """The mean of the prices that a question's rows give; None if no row gives one."""
    cost, questions = prices.cost[rows], quoted.questions
    given = ~np.isnan(cost.sum(axis=1))
    if not given.any():
        return None
    counts = np.add.reduceat(given.astype(np.float64), questions.starts)
    totals = np.add.reduceat(np.where(given[:, None], cost, 0), questions.starts)
    mean = totals / np.where(counts > 0, counts, np.nan)[:, None]
    return _on_rows(replace(prices, role="market", stage=0), quoted.event[questions.starts], mean)


def _crowd(forecasts: Forecasts, prices: Prices) -> Prices:
    answers = forecasts.answers
    median = pooling.median(answers.p, answers.questions)[:, : prices.cost.shape[1]]
    crowd = replace(prices, name=forecasts.crowd_name, option="prob", role="model", stage=0)
    return _on_rows(crowd, answers.event[answers.questions.starts], median)


def _on_rows(prices: Prices, rows: Ints, values: Floats) -> Prices:
    cost = np.full_like(prices.cost, np.nan)
    cost[rows] = values
    return replace(prices, cost=cost)


def _fair(quoted: Forecasts, parsed: Parsed, rows: Ints, prices: Prices, margin: str | None) -> Forecasts:
    """The forecasters' own forecasts as probabilities, without those that cannot be made so."""
    each_row = Shape(Fields.fixed(len(rows), len(parsed.labels)), parsed.winner[rows], rows)
    source, faults = fair.fair_source(parsed, each_row, prices, margin)
    forecasts = replace(quoted, p=source.p.reshape(len(rows), -1))
    kept = ~np.array([name in quoted.benchmarks for name in quoted.names])[quoted.who]
    for reason, faulty in faults.items():
        lost = np.zeros(len(parsed.table), dtype=bool)
        lost[rows[faulty]] = True
        parsed.table.drop(lost, reason)
        kept &= ~faulty
    return forecasts if kept.all() else forecasts.take(np.flatnonzero(kept))


def note_pooled(table: Table, options: Options) -> None:
    name = guess.column(table, "forecaster")
    if name and name not in names(options, "by", table.has) and len(set(table.sample(name))) > 1:
        table.notes.append(
            f"Rows of every {name} are pooled. To compare them, add --forecaster {shlex.quote(name)} and, with "
            "--on, the columns that identify a question."
        )


def key(table: Table, name: str) -> Ints:
    column = table.column(name, "on")
    return codes.of_times(dates.times(column)) if guess.spells_dates(table, name) else column.categories()[0]
