"""A backtest's bets as a betting record, under the headers that `oddsaudit bets` reads with no options."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from oddsaudit.analyses.money.breakdown import FlatBets
from oddsaudit.analyses.money.strategies import ValueStrategy
from oddsaudit.markets import Markets
from oddsaudit.report.edge_tables import UNITS
from oddsaudit.report.formats import COUNT, RATIO, RETURN, SHARE
from oddsaudit.report.table import Column, Table
from oddsaudit.stats.arrays import Ints

_FORMATS = {"stake": COUNT, "profit": UNITS, "belief": SHARE, "edge": RETURN}
_WIDEST_CLOSE = 3  # outcomes


def bets_table(played: ValueStrategy) -> Table:
    bets = played.placed
    cells = dict(_cells(bets))
    columns = [
        Column(name, name, _FORMATS.get(name, RATIO) if values.dtype.kind == "f" else None)
        for name, values in cells.items()
    ]
    rows = zip(*(values[bets.order].tolist() for values in cells.values()), strict=True)
    return Table(
        name="bets",
        title="The bets",
        columns=columns,
        rows=[dict(zip(cells, row, strict=True)) for row in rows],
        note="The odds are after fees." * bets.value.after_fees,
    )


def _cells(bets: FlatBets) -> Iterator[tuple[str, np.ndarray[Any, Any]]]:
    value, markets, event, offers = bets.value, bets.value.markets, bets.event, bets.ledger.offers
    starts = markets.fields.starts[event]
    place = bets.outcomes - starts
    if markets.time is not None:
        yield (
            "date",
            np.where(
                np.isnat(markets.time[event]), "", markets.time[event].astype("datetime64[D]").astype(str)
            ),
        )
    yield "event", _names(markets, event)
    yield (
        "pick",
        np.array(markets.labels)[place]
        if markets.labels
        else np.char.add("runner ", (place + 1).astype(str)),
    )
    books = np.array([source.name for source in value.at])
    yield (
        "bookmaker",
        books[np.zeros(len(event), np.intp) if value.bookmaker is None else value.bookmaker[bets.outcomes]],
    )
    yield "odds", (1 / offers.cost).round(10)
    yield "stake", offers.stakes
    result = np.where(offers.won, "won", "lost")
    if offers.settled is not None:
        result = np.select(
            [offers.settled == 0, offers.settled < 1], ["push", np.char.add("half ", result)], result
        )
    yield "result", result
    yield "profit", offers.profits.round(10)
    yield "belief", value.belief.p[bets.outcomes].round(6)
    yield "edge", value.edge[bets.outcomes].round(6)
    width = markets.fields.width
    if bets.close is not None and width and width <= _WIDEST_CLOSE:
        for step, name in enumerate(("closing odds", "closing other", "closing other 2")[:width]):
            quoted = bets.close.quoted[starts + (place + step) % width]
            yield name, (1 / np.where((quoted > 0) & (quoted < 1), quoted, np.nan)).round(10)
    for name, column in (("league", markets.league), ("season", markets.period)):
        if column:
            yield name, np.array(markets.groups[column].names)[markets.groups[column].codes[event]]


def _names(markets: Markets, events: Ints) -> np.ndarray[Any, Any]:
    """The teams, and the event's place among those that were read, which keeps a rematch apart."""
    teams = [np.array(team.names)[team.codes[events]].tolist() for team in markets.teams]
    named = (
        f"{' v '.join(names) or 'event'} #{event + 1}"
        for event, *names in zip(events.tolist(), *teams, strict=True)
    )
    return np.array(list(named), dtype=object)
