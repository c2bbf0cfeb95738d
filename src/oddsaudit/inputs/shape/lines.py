"""Settle each source's bets on its own line. A match whose line moved becomes one event for each line."""

from dataclasses import replace

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs import limits
from oddsaudit.inputs.parsed import Parsed, Scores
from oddsaudit.markets import Grouping, Markets
from oddsaudit.stats.arrays import Floats, Ints
from oddsaudit.stats.money.lines import cover

LINE = "line"


def settled_on_lines(markets: Markets, rows: Ints, parsed: Parsed, scores: Scores) -> tuple[Markets, Ints]:
    """The markets with their winners, and the row of each event."""
    own = np.column_stack(
        [
            np.where(markets.priced(source), np.nan if prices.line is None else prices.line[rows], np.nan)
            for source, prices in zip(markets.sources, parsed.prices, strict=True)
        ]
    )
    ranked = np.sort(own, axis=1)
    match, at = np.nonzero(np.diff(ranked, axis=1, prepend=-np.inf) > 0)
    line, rows, notes = ranked[match, at], rows[match], parsed.table.notes
    if len(match) > len(markets):
        moved = np.count_nonzero(np.bincount(match) > 1)
        notes.append(
            f"In {moved:,} of {len(markets):,} matches the sources are on different lines. Each line is an event "
            "of its own, and prices are compared only on the same line."
        )
        markets = markets.take(match)
        sources = (
            source.only(markets.fields.spread(own[match, at] == line))
            for at, source in enumerate(markets.sources)
        )
        markets = replace(markets, sources=tuple(sources))
    covered = cover(scores.value[rows], -line if scores.kind == "total" else line)
    if markets.fields.width == 3:  # the tie is an outcome with its own price
        winner, settled = 1 - np.sign(covered), None
    else:
        winner, settled = (covered < 0).astype(np.float64), np.abs(covered)
        notes += _settlement(settled)
        if not settled.any():
            raise InputError(f"{parsed.table.name}: every bet was a push, so there is no result to score.")
    markets = replace(
        markets,
        winner=winner.astype(np.intp),
        settled=None if settled is None or (settled == 1).all() else settled,
        line=line,
        groups={**_by_line(line, signed=scores.kind == "handicap"), **markets.groups},
    )
    return markets, rows


def _settlement(settled: Floats) -> list[str]:
    pushes, halves = (np.count_nonzero(settled == share) for share in (0, 0.5))
    return [
        *[f"Pushes ({pushes:,}) count among the bets, and not in the scores."] * bool(pushes),
        *[f"Half wins and half losses ({halves:,}) count half in the scores."] * bool(halves),
    ]


def _by_line(line: Floats, *, signed: bool) -> dict[str, Grouping]:
    values, codes = np.unique(line, return_inverse=True)
    names = tuple(f"{value:{'+' * (signed and value != 0)}.10g}" for value in values.tolist())
    return {LINE: Grouping(codes, names)} if len(names) <= limits.GROUPS else {}
