"""A dump of Polymarket's markets, with the fields of its Gamma API in either spelling."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.layouts import gamma
from oddsaudit.inputs.layouts.contracts import drop_earlier_rows, events_of
from oddsaudit.inputs.parsed import Parsed
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.tables.table_file import Part
from oddsaudit.inputs.values import codes, dates
from oddsaudit.options.table import Options
from oddsaudit.stats.arrays import Ints

IDS = "market id"

_OWN_IDS = ("id", "market_id", "conditionId", "slug", "market_slug")
_TOKENS = ("clobTokenIds", "positionIds", "version")
_EVENTS = ("event_slug", "negRiskMarketID", "event_id")
_CLOSED = "time of closing"
_FIRST_ID = re.compile(r"""\[\s*\{[^{}]*?["']id["']\s*:\s*["']?(\w+)""")


def fits(part: Part) -> bool:
    return part.has("outcomes") and part.has("outcomePrices") and any(map(part.has, _OWN_IDS))


def is_fills(has: Callable[[str], bool]) -> bool:
    amounts = has("maker_amount") or has("maker_amount_filled")
    return amounts and all(map(has, ("maker_asset_id", "taker_asset_id", "taker")))


def is_history(has: Callable[[str], bool]) -> bool:
    """Fills, or the table of their blocks' times."""
    return is_fills(has) or (has("block_number") and has("timestamp") and not has("transaction_hash"))


def sources(table: Table, options: Options) -> list[str]:
    return []


def read(table: Table, options: Options, names: Sequence[str] | None) -> Parsed:
    if names is None and "prob" not in options:
        raise InputError(
            f"{table.name} is a dump of Polymarket's markets. It has their results, but no price from before the "
            "result was known: outcomePrices is the payout, and the last trade is no forecast. Give prices over "
            "time or fills with --history, name a column of earlier prices with --prob, or run oddsaudit fetch.",
            option="history",
        )
    for part in table.parts:
        part.alias(IDS, *_OWN_IDS)
        part.alias(_CLOSED, "closedTime", "umaEndDate")
    table.load([IDS, _CLOSED, "endDate", "events", "negRisk", *gamma.SETTLEMENT_FIELDS, *_EVENTS])
    kind, settled = _settlements(table)
    reasons = np.array([each.unusable or "" for each in settled])[kind]
    for reason in filter(None, np.unique(reasons)):
        table.drop(reasons == reason, str(reason))
    drop_earlier_rows(table, IDS)
    keys = [table.optional(name).categories()[0] for name in _EVENTS] + [_listed_events(table)]
    return Parsed(
        table,
        np.array([not each.won for each in settled], np.intp)[kind],
        cluster=events_of(*keys) if any((key >= 0).any() for key in keys) else None,
        standalone=~np.isin(_texts(table, "negRisk"), ["true", "1"]),
        closed=dates.times(table.optional(_CLOSED)) if table.has(_CLOSED) else None,
        scheduled=dates.times(table.optional("endDate")) if table.has("endDate") else None,
    )


def other_ids(table: Table, rows: Ints) -> Iterator[tuple[str, int, bool]]:
    """Every id by which a history may know these rows' markets: the id, its market, and whether it is No's."""
    table.load([*_OWN_IDS, *_TOKENS])
    for name in filter(table.has, _OWN_IDS):
        yield from ((id_, market, False) for market, id_ in enumerate(_texts(table, name, str)[rows]) if id_)
    kind, settled = _settlements(table)
    cells = {name: _texts(table, name) for name in _TOKENS}
    for market, row in enumerate(rows):
        try:
            tokens = gamma.tokens({name: cells[name][row] for name in cells}.get)
        except ValueError:
            continue
        yield from ((token, market, side != settled[kind[row]].side) for side, token in enumerate(tokens))


def _texts(table: Table, name: str, form: Callable[[str], str] = str.lower) -> Any:
    found, spellings = table.optional(name).categories(fold_case=False)
    return np.array([*map(form, spellings), ""], object)[found]


def _settlements(table: Table) -> tuple[Ints, list[gamma.Settlement]]:
    """Each different settlement once, and which one each row has."""
    cells = {name: _texts(table, name) for name in gamma.SETTLEMENT_FIELDS}
    cells["closed"] = ~np.isin(cells["closed"], ["false", "0"])
    kind = codes.dense(codes.combined(table.optional(name).categories()[0] + 1 for name in cells))
    settled = []
    for code, row in enumerate(codes.last_of_each(kind)):
        try:
            settled.append(gamma.settlement({name: cells[name][row] for name in cells}.get))
        except ValueError:
            table.column("outcomePrices").refuse(
                kind == code, 'is not a list of payouts, such as ["1", "0"].'
            )
            settled.append(gamma.Settlement(unusable=gamma.UNRESOLVED))
    return kind, settled


def _listed_events(table: Table) -> Ints:
    ids = _texts(table, "events", lambda text: found[1] if (found := _FIRST_ID.match(text)) else "")
    events: Ints = np.where(ids == "", -1, np.unique(ids, return_inverse=True)[1])
    return events
