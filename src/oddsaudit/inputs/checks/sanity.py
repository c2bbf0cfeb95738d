"""Mistakes that would give plausible nonsense. Each check needs evidence that honest data all but never give."""

import math
import re
from itertools import combinations

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.values import codes
from oddsaudit.markets import Markets
from oddsaudit.source import Source
from oddsaudit.stats.arrays import Bools, Floats, Ints
from oddsaudit.stats.groups.means import Bins

_ANYWAY = " If the data are right as they are, add --trust."
_SURE = 0.98
_SETTLED = re.compile("last|final|settle|outcome|payout")
_ENOUGH = 200_000


def check(markets: Markets, table: Table, rows: Ints, *, scaled: bool) -> None:
    """`rows` are the events' rows in the table. `scaled` says that prices were percentages or odds."""
    for source in markets.sources:
        events = independent_events(markets, source)
        if not len(events):
            continue
        _check_hindsight(markets, source, events, table)
        width = markets.fields.width
        if markets.labels and width:
            p, winner = source.p.reshape(-1, width)[events], markets.winner[events]
            _check_one_result(source, p, winner, markets.labels)
            if scaled:
                _check_scale(source, p, winner)
            for pair in combinations(range(width), 2) if width <= 4 else [(0, width - 1)]:
                _check_swapped(source, p, winner, pair, markets.labels, table, table.part_of[rows[events]])
    _check_doubled(markets, table, rows)


def independent_events(markets: Markets, source: Source) -> Ints:
    """Enough of a source's events, with one from each cluster: or one surprise would count many times."""
    covered = markets.covered(source)
    # A field of runners may be listed as it finished, and its results do not move together.
    if markets.cluster is not None and markets.places is None and covered.any():
        events = np.flatnonzero(covered)
        covered[:] = False
        covered[events[codes.last_of_each(markets.cluster[events])]] = True
    step = 2 * (int(np.count_nonzero(covered)) // (2 * _ENOUGH)) + 1  # odd, as sides may alternate
    return np.flatnonzero(covered[::step]) * step


def _check_hindsight(markets: Markets, source: Source, events: Ints, table: Table) -> None:
    """Prices that were all but certain of the winner, whichever outcome that was.

    Honest forecasts of 99% are wrong one time in a hundred. Settled prices never are, or only repeat the payout.
    """
    winner = markets.winner[events]
    won = markets.fields.starts_of(events) + winner
    price = np.maximum(source.p[won], source.quoted[won])
    knew = price >= _SURE
    rarer = winner != np.bincount(winner).argmax() if markets.labels else np.ones(len(events), dtype=bool)
    if rarer.sum() < 5 or min(knew.mean(), knew[rarer].mean()) < 0.9:
        return
    upsets, due = (
        int(np.count_nonzero(price <= 1 - _SURE + 1e-9)),
        float(np.maximum(1 - price[knew], 0).sum()),
    )
    is_payout = (
        np.mean(price >= 0.999 - 1e-9) >= 0.8 and len(np.unique(price[price >= 0.999 - 1e-9].round(9))) <= 3
    )
    if (not upsets and (is_payout or _SETTLED.search(source.name.lower()))) or _too_few(upsets, due):
        raise InputError(
            f"{source.name} gives the winner {_SURE:.0%} or more in {knew.sum():,} of {len(events):,} events, so "
            f"these prices seem to know the result already. Use prices from before the event.{_ANYWAY}",
            option=source.quoted_as,
        )
    if not upsets:
        table.notes.append(
            f"{source.name} is nearly always {_SURE:.0%} sure, and was then never wrong. "
            "Check that it is from before the result."
        )


def _too_few(upsets: int, due: float) -> bool:
    """Under a fifth of those due, and beyond chance by the deviance of a Poisson count."""
    return upsets < due / 5 and due - upsets + upsets * math.log(max(upsets, 1) / due) > 5


def _check_one_result(source: Source, p: Floats, winner: Ints, labels: tuple[str, ...]) -> None:
    """Longshots may all lose, but not many outcomes that had a fair chance."""
    upsets = (1 - p[:, winner[0]]).sum()
    if (winner == winner[0]).all() and upsets >= max(10, 0.15 * len(p)):
        raise InputError(
            f"Every result is {labels[winner[0]]}, where {source.name} expects about {upsets:,.0f} others. The "
            "table seems to list the winner first, or to hold only winners or only losers. Order the sides "
            f"without regard to the result, and include every event.{_ANYWAY}",
            option="outcome",
        )


def are_fractions(price: Floats, won: Bools) -> bool:
    """Whether prices of 1% or less win about a hundred times too often."""
    small = price <= 0.01
    return bool(np.count_nonzero(won & small) >= max(4, 40 * price[small].sum()))


def _check_scale(source: Source, p: Floats, winner: Ints) -> None:
    """Odds, or probabilities from 0 to 1, that were read as percentages: in all rows, or in some."""
    if p.shape[1] != 2:
        return
    expected, wins = p[:, 0].sum(), np.count_nonzero(winner == 0)
    small = p[:, 0] <= 0.01
    small_wins, unscaled = np.count_nonzero(winner[small] == 0), are_fractions(p[:, 0], winner == 0)
    if (wins > 5 * expected + 20 and wins > 0.15 * len(p)) or (unscaled and small.all()):
        raise InputError(
            f"{source.name} expects {expected:,.0f} of {len(p):,} to win, and {wins:,} did. Its values seem "
            f"to be on another scale. Check --unit, and give odds with --odds, not --prob.{_ANYWAY}",
            option="unit",
        )
    if unscaled:
        raise InputError(
            f"{source.name} seems to mix units: of its {small.sum():,} prices of 1% or less, {small_wins:,} won, as if "
            f"those were written from 0 to 1. Write them all in one unit.{_ANYWAY}",
            option="unit",
        )


def _check_swapped(
    source: Source,
    p: Floats,
    winner: Ints,
    pair: tuple[int, int],
    labels: tuple[str, ...],
    table: Table,
    part_of: Ints,
) -> None:
    """Two outcomes whose prices would forecast well if they changed places: in all, or in one file."""
    lean = p[:, pair[0]] - p[:, pair[1]]
    result = (winner == pair[0]).astype(float) - (winner == pair[1])
    files = Bins(part_of, len(table.parts))
    sums = np.array([files.n, *map(files.sum, (lean, result, lean * lean, lean * result, result * result))])
    n, x, y, xx, xy, yy = np.column_stack([sums.sum(axis=1), sums])
    with np.errstate(all="ignore"):
        spread = yy - y * y / n
        z = (xy - x * y / n) / np.sqrt((xx - x * x / n + 1e-9) * spread / n)
        swapped = (z < -4) & (xx + 2 * xy + yy < spread)  # turned round, they beat the base rate
    if swapped.any():
        where = table.name if swapped[0] else table.parts[swapped.argmax() - 1].name
        raise InputError(
            f"{where}: the prices of {source.name} for {labels[pair[0]]} and {labels[pair[1]]} seem to be "
            "swapped, as each forecasts the other's wins. Check the order of the columns, and of --labels or "
            f"--scores.{_ANYWAY}",
            option="labels",
        )


def _check_doubled(markets: Markets, table: Table, rows: Ints) -> None:
    """A long run of varied prices and results that starts again further down."""
    run = 20
    price, winner = markets.fields.firsts(markets.sources[0].quoted), markets.winner
    if markets.cluster is not None or len(price) < 2 * run or len(np.unique(price[:run])) < run / 2:
        return

    def same(here: Ints | slice, there: int | slice) -> Bools:
        alike = (price[here] == price[there]) | (np.isnan(price[here]) & np.isnan(price[there]))
        both: Bools = alike & (winner[here] == winner[there])
        return both

    starts = run + np.flatnonzero(same(slice(run, len(price) - run + 1), 0))
    for offset in range(1, run):
        starts = starts[same(starts + offset, offset)]
    if not len(starts):
        return
    start, length = starts[0], min(starts[0], len(price) - starts[0])
    is_varied = start - np.bincount(winner[:start]).max() >= 5
    if is_varied and same(slice(start, start + length), slice(length)).all():
        raise InputError(
            f"From {table.where(rows[starts[0]])}, the prices and results repeat those from "
            f"{table.where(rows[0])}. Give each row once.{_ANYWAY}"
        )
