"""Events with several winners. Each runner is a yes/no contract, and its field is its cluster.

Where every event has one place, the fields stay whole. Either way, a dead heat divides the stake.
"""

from dataclasses import dataclass, replace

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.names import listed
from oddsaudit.inputs.parsed import Parsed, Placings
from oddsaudit.inputs.shape.fair import FAR_FROM_ONE, UNSOLVED, Faults
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.values import codes, outcomes
from oddsaudit.markets import Markets
from oddsaudit.options.common import DEFAULT_MARGIN
from oddsaudit.source import Source
from oddsaudit.stats.arrays import Bools, Floats, Ints
from oddsaudit.stats.prices.places import (
    PLACE_METHODS,
    PlaceMargin,
    both_sides,
    place_chances,
    shares_by_position,
)

_BOOK_SUMS = 0.75, 2.0  # over the number of places
_RARE = 0.2  # the share of events that dead heats or missing runners can account for


@dataclass(frozen=True, eq=False)
class Placed:
    """One element for each row of the table."""

    field: Ints
    places: Floats
    share: Floats
    """Of a stake on the runner: 1 if it won, 0 if it lost, and between them in a dead heat."""


def with_places(parsed: Parsed, placings: Placings, event: Ints) -> tuple[Parsed, Placed]:
    """Find who won, and leave out the events whose results do not fit their places."""
    table, field = parsed.table, codes.dense(event)

    def total(values: Floats | Bools) -> Floats:
        return np.bincount(field[table.kept], values[table.kept], field.max() + 1)[field].astype(float)

    flagged = placings.position is None
    position = (
        np.where(parsed.winner == outcomes.YES, 1, np.inf) if placings.position is None else placings.position
    )
    runners, placed = total(np.ones(len(field))), total(np.isfinite(position))
    places = placings.places
    if places is None:
        books = [total(prices.cost[:, 0]) for prices in parsed.prices]
        places = _from_books(table, books, placed if flagged else None)
    table.drop(np.isnan(places), "no price" if placings.places is None else "no number of winners")
    if (row := table.first(places != places[codes.leaders(field, table)])) is not None:
        raise InputError(
            f"{table.where(row)} has another number of winners than its event.", option="winners"
        )
    table.drop(placed == 0, "event with no winner")
    _check_counts(table, field, places, placed < places, "fewer")
    _check_counts(table, field, places, (placed > places) & flagged, "more")
    table.drop(placed < places, "event with fewer winners than places")
    table.drop(runners <= places, "event in which every runner wins")

    rows, share = np.flatnonzero(table.kept), np.zeros(len(field))
    of_field = np.zeros(field.max() + 1)
    of_field[field[rows]] = places[rows]
    share[rows] = shares_by_position(position[rows], field[rows], of_field) if len(rows) else 0
    _note(table, field[rows], places[rows], share[rows], flagged=flagged)
    found = Placed(field, places, share)
    if (places[rows] == 1).all():
        won = share > 0
        first = codes.leaders(np.where(won, field, -1), table) == np.arange(len(field))
        return replace(parsed, winner=np.where(won & first, outcomes.YES, outcomes.NO)), found
    winner = np.where(share > 0, outcomes.YES, outcomes.NO)
    cluster = field if parsed.cluster is None else parsed.cluster
    return replace(parsed, winner=winner, event=None, cluster=cluster), found


def _from_books(table: Table, books: list[Floats], placed: Floats | None) -> Floats:
    """The usual margin comes off first: at 20%, a book on three places sums to nearer four."""
    book = books[0]
    for other in books[1:]:
        book = np.where(np.isnan(book), other, book)
    known = table.kept & (book > 0) & (True if placed is None else placed > 0)
    if placed is not None and known.any():
        usual = float(np.median(book[known] / placed[known]))
    else:
        usual = (
            float(np.median(book[known] / np.maximum(np.floor(book[known] + 0.15), 1))) if known.any() else 1
        )
    places: Floats = np.maximum(np.round(book / np.clip(usual, 0.9, 1.5)), 1)
    return places


def _check_counts(table: Table, field: Ints, places: Floats, wrong: Bools, how: str) -> None:
    count, events = (np.count_nonzero(np.bincount(field[rows])) for rows in (wrong & table.kept, table.kept))
    if (row := table.first(wrong)) is not None and (count > max(2, _RARE * events) or count == events > 1):
        raise InputError(
            f"{count:,} of {events:,} events have {how} winners than places, the first at {table.where(row)}, "
            f"which has {places[row]:g}. Give every runner of each event, and set --winners to the number of "
            "places, to a column of them, or to auto.",
            option="winners",
        )


def _note(table: Table, field: Ints, places: Floats, share: Floats, *, flagged: bool) -> None:
    values, counts = np.unique(places[np.unique(field, return_index=True)[1]], return_counts=True)
    sizes = listed(f"{count:,} with {value:g}" for value, count in zip(values, counts, strict=True))
    table.notes.append(f"Events by their number of winners: {sizes}.")
    if heats := len(np.unique(field[share % 1 > 0])):
        among = (
            "all who are marked as winners, as the results do not say who tied"
            if flagged
            else "those who tied"
        )
        table.notes.append(f"Dead heats ({heats:,}): the places are divided among {among}.")


def place_source(
    source: Source, placed: Placed, rows: Ints, margin: str | None, table: Table
) -> tuple[Source, Faults]:
    """A source of contracts at their own prices, with the margin of each field removed."""
    margin = margin or DEFAULT_MARGIN
    if margin not in PLACE_METHODS:
        raise InputError(
            f"The {margin} method is for one winner. With several, choose from {listed(PLACE_METHODS)}.",
            option="margin",
        )
    field, quoted = codes.dense(placed.field[rows]), source.quoted[::2]
    places = np.zeros(field.max() + 1)
    places[field] = placed.places[rows]
    book_sum = (np.bincount(field, quoted) / places)[field]
    far = (book_sum < _BOOK_SUMS[0]) | (book_sum > _BOOK_SUMS[1])
    if 2 * np.count_nonzero(far) > np.count_nonzero(~np.isnan(book_sum)):
        at = far.argmax()
        raise InputError(
            f"{table.where(rows[at])}: the chances that {source.name} gives its event's runners sum to "
            f"{book_sum[at] * places[field[at]]:.3g}, not {places[field[at]]:g}. Give the prices of a place, "
            "for every runner, and check --winners.",
            option="winners",
        )
    quoted = np.where(far, np.nan, quoted)
    has_margin = source.role == "market" and bool((np.abs(book_sum - 1) > 1e-9).any())
    chances = {
        method: place_chances(quoted, field, places, method)
        for method in (PLACE_METHODS if has_margin else ())
    }
    yes = chances[margin] if has_margin else np.where(np.isnan(book_sum), np.nan, quoted)
    faults = {
        "a runner of the event has no price": np.isnan(book_sum) & ~np.isnan(quoted),
        FAR_FROM_ONE.replace("1", "the number of places"): far,
        UNSOLVED: np.isnan(yes) & ~far & ~np.isnan(book_sum),
    }
    source = replace(source, p=_both(yes))
    if has_margin:
        methods = {method: _both(p) for method, p in chances.items()}
        source = replace(source, margin=margin, place_margin=PlaceMargin(field, book_sum, methods))
    return source.only(~np.isnan(source.p)), faults


def _both(yes: Floats) -> Floats:
    return both_sides(yes, 1 - yes)


def with_dead_heats(markets: Markets, rows: Ints, placed: Placed, table: Table) -> tuple[Markets, Ints]:
    """An event for each way in which part of a stake is settled, and the row of each."""
    if markets.kind == "runners":
        runners = np.flatnonzero(table.kept)
        shares = placed.share[runners[np.argsort(placed.field[runners], kind="stable")]]
    else:
        shares = _both(placed.share[rows])
    outcome = np.flatnonzero(shares)
    event = markets.fields.event[outcome]
    markets = replace(markets, places=placed.places[rows])
    if len(event) == len(markets):
        return markets, rows
    winner = outcome - markets.fields.starts[event]
    return replace(markets.take(event), winner=winner, settled=shares[outcome]), rows[event]
