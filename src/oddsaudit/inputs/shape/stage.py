"""The fourth stage of `read`: rows become events, and quotes become fair prices."""

from dataclasses import dataclass, replace

import numpy as np

from oddsaudit import progress
from oddsaudit.errors import InputError
from oddsaudit.inputs.parsed import Parsed, Prices
from oddsaudit.inputs.roles.roles import Roles
from oddsaudit.inputs.shape import books, long, places
from oddsaudit.inputs.shape.build import build
from oddsaudit.inputs.shape.events import Shape
from oddsaudit.inputs.shape.fair import Faults, fair_source
from oddsaudit.inputs.shape.lines import settled_on_lines
from oddsaudit.inputs.shape.models import with_models
from oddsaudit.inputs.tables.table import Table, choice
from oddsaudit.inputs.values import codes
from oddsaudit.markets import Markets
from oddsaudit.options.common import DEFAULT_MARGIN
from oddsaudit.source import Source
from oddsaudit.stats.arrays import Ints
from oddsaudit.stats.prices.margins import METHODS


@dataclass(frozen=True, eq=False)
class Shaped:
    markets: Markets
    rows: Ints
    """The first row of each event."""
    table: Table


def shape(parsed: Parsed, roles: Roles) -> Shaped:
    parsed, options = replace(parsed, table=parsed.table.fork()), roles.options
    margin, forecasts = choice(options.get("margin"), METHODS, "margin"), None
    if "forecaster" in options or parsed.entrants:
        parsed, forecasts = long.widen(parsed, options, margin)
    parsed = _as_contracts(parsed) if roles.market else _with_sources(parsed, roles)
    progress.step("Checking the prices")
    max_spread, placed = books.widest_spread(parsed, options), None
    if parsed.placings is not None and parsed.event is not None:
        parsed, placed = places.with_places(parsed, parsed.placings, parsed.event)

    def price(shape: Shape, prices: Prices) -> tuple[Source, Faults]:
        if prices.bid is None:
            source, faults = fair_source(parsed, shape, prices, margin)
        else:
            source, faults = books.book_source(parsed, shape, prices, prices.bid, margin, max_spread)
        if placed is None or parsed.event is not None:
            return source, faults
        source, more = places.place_source(source, placed, shape.rows, margin, parsed.table)
        return source, faults | more

    markets, rows = build(parsed, price)
    if placed is not None:
        markets, rows = places.with_dead_heats(markets, rows, placed, parsed.table)
    if parsed.scores is not None:
        markets, rows = settled_on_lines(markets, rows, parsed, parsed.scores)
    if margin not in (None, DEFAULT_MARGIN) and not (
        forecasts or any(source.margin for source in markets.sources)
    ):
        raise InputError(
            "--margin does not apply: these prices carry no margin. Leave it out.", option="margin"
        )
    return Shaped(long.with_forecasts(markets, rows, forecasts), rows, parsed.table)


def _as_contracts(parsed: Parsed) -> Parsed:
    """With a history, the outcomes of an event stay yes/no contracts, as their prices are not of one moment."""
    if parsed.event is None:
        return parsed
    event = codes.dense(parsed.event)
    cluster = event if parsed.cluster is None else parsed.cluster
    return replace(parsed, event=None, standalone=np.bincount(event)[event] == 1, cluster=cluster)


def _with_sources(parsed: Parsed, roles: Roles) -> Parsed:
    if "forecaster" not in roles.options and roles.layout is None:
        long.note_pooled(parsed.table, roles.options)
    parsed = with_models(parsed, roles.options)
    _drop_repeated_matches(parsed, roles.keys.teams)
    return parsed


def _drop_repeated_matches(parsed: Parsed, teams: tuple[str, ...]) -> None:
    """Rows with the same teams, time and prices. With other prices, they are snapshots of one match."""
    if teams and parsed.time is not None and parsed.prices and len(parsed.prices[0].columns) > 1:
        cost = sum(np.nan_to_num(prices.cost[:, 0]) for prices in parsed.prices)
        keys = [codes.of_times(parsed.time), codes.of_columns(parsed.table, teams)]
        keys += [np.unique(p.line, return_inverse=True)[1] for p in parsed.prices if p.line is not None]
        codes.drop_repeated_matches(
            parsed.table, codes.combined([*keys, np.unique(cost, return_inverse=True)[1]])
        )
