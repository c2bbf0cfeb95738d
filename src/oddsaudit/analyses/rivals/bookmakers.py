"""Which bookmaker is best: margins, accuracy on shared events, and where each can be beaten."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from oddsaudit import progress
from oddsaudit.analyses.money.edge import LEVEL, edge_pvalues
from oddsaudit.analyses.money.named_sources import closing_source, is_composite, latest_market
from oddsaudit.analyses.money.value_bets import ValueBets
from oddsaudit.analyses.rivals.comparisons import Comparison
from oddsaudit.markets import Markets
from oddsaudit.records import Estimate, Record, Rows
from oddsaudit.source import Source, quoter
from oddsaudit.stats.arrays import Bools
from oddsaudit.stats.money.closing_value import ClosingLine

MIN_EDGE = 0.02
FAVOURITES_UP_TO, LONGSHOTS_FROM = 2, 5  # decimal odds


@dataclass(frozen=True)
class LikeForLike(Record):
    """A source's main score beside that of the reference, on the events that both price."""

    against: str
    n: int
    score: float
    their_score: float
    gap: Estimate
    """Its score less theirs: above 0, it is the less accurate."""


@dataclass(frozen=True)
class Toll(Record):
    """What one unit on every outcome in a range of odds cost."""

    bets: int
    margin: float
    """The loss to expect, by the fair prices of the sharpest bookmaker."""
    yield_: Estimate


@dataclass(frozen=True)
class Beaten(Record):
    """One unit wherever the sharpest other bookmaker saw an edge over `MIN_EDGE`; arbitrage apart."""

    belief: str
    bets: int
    yield_: Estimate
    closing_line: ClosingLine | None
    pvalue: float
    adjusted_pvalue: float
    """Among the bookmakers, as is the closing line's."""
    significant: bool
    arbitrage_bets: int
    side: str | None
    """The side of most of the bets."""
    odds_from: float
    odds_to: float
    """The middle half of the bets lie between these odds."""


@dataclass(frozen=True)
class Standing(Record):
    source: str
    n: int
    margin: float
    """The mean overround."""
    accuracy: LikeForLike | None
    """None for the reference itself, and where no event is shared with it."""
    favourites: Toll | None
    longshots: Toll | None
    beaten: Beaten | None


def yardstick(comparisons: Sequence[Comparison], preferred: str) -> str:
    """The source that was compared with the most others; among equals, the `preferred`."""
    counts = Counter(name for row in comparisons if row.main for name in (row.a, row.b))
    return max([preferred, *counts], key=counts.__getitem__)


def like_for_like(comparisons: Sequence[Comparison], reference: str) -> dict[str, LikeForLike]:
    found = {}
    for row in comparisons:
        if row.main and row.b == reference:
            found[row.a] = LikeForLike(reference, row.n, row.a_score, row.b_score, row.difference)
        elif row.main and row.a == reference:
            found[row.b] = LikeForLike(reference, row.n, row.b_score, row.a_score, row.difference.scaled(-1))
    return found


def league_table(markets: Markets, comparisons: Sequence[Comparison], fee: str | None) -> Rows[Standing]:
    """The most accurate first. Empty unless two bookmakers were read: an open and a close are the same bookmaker."""
    books = [source for source in markets.sources if source.role == "market" and source.margin]
    if len({quoter(source.name) for source in books if not is_composite(source.name)}) < 2:
        return Rows()
    priced = {source.name: markets.covered(source) for source in books}
    books = [source for source in books if priced[source.name].any()]
    margins = {source.name: float(np.nanmean(markets.fields.sum(source.quoted))) - 1 for source in books}
    reference = yardstick(comparisons, latest_market(markets).name)
    accuracy, rows = like_for_like(comparisons, reference), []
    for done, source in enumerate(books):
        progress.step("Ranking the bookmakers", done, len(books))
        sharp = _sharpest(source, books, priced, margins)
        value = ValueBets.of(markets, sharp, [source], fee)
        odds = (1 / value.quoted).round(9)
        rows.append(
            Standing(
                source=source.name,
                n=int(np.count_nonzero(priced[source.name])),
                margin=margins[source.name],
                accuracy=accuracy.get(source.name),
                favourites=_toll(value, odds <= FAVOURITES_UP_TO),
                longshots=_toll(value, odds >= LONGSHOTS_FROM),
                beaten=None if sharp is source else _beaten(value, among=len(books) - 1),
            )
        )

    def behind(row: Standing) -> tuple[float, str]:
        gap = row.accuracy.gap.value if row.accuracy else 0.0 if row.source == reference else math.inf
        return gap, row.source

    return Rows(sorted(rows, key=behind))


def _sharpest(
    source: Source, books: Sequence[Source], priced: dict[str, Bools], margins: dict[str, float]
) -> Source:
    """The lowest margin of its time among those that price most of its events. It may be the source itself."""
    own = priced[source.name]
    rivals = [
        rival
        for rival in books
        if rival.stage == source.stage
        and not (is_composite(rival.name) or rival.no_verdict)
        and 2 * np.count_nonzero(own & priced[rival.name]) >= np.count_nonzero(own)
    ]
    return min(rivals, key=lambda rival: (margins[rival.name], rival.name), default=source)


def _toll(value: ValueBets, in_range: Bools) -> Toll | None:
    outcomes = np.flatnonzero(in_range & ~np.isnan(value.edge))
    if not len(outcomes):
        return None
    ledger = value.ledger(outcomes)
    return Toll(ledger.bets, -float(np.mean(value.edge[outcomes] * ledger.offers.at_risk)), ledger.yield_)


def _beaten(value: ValueBets, among: int) -> Beaten | None:
    markets, liked = value.markets, value.above(MIN_EDGE)
    outcomes = np.flatnonzero(liked & ~value.in_arbitrage)
    if not len(outcomes):
        return None
    ledger, fields = value.ledger(outcomes), markets.fields
    pvalue, adjusted = edge_pvalues(markets, outcomes, ledger, among, bounces=value.bounces)
    line = value.closing_line(outcomes, closing_source(markets, value.belief, value.at))
    usual = np.bincount(outcomes - fields.starts[fields.event[outcomes]]).argmax()
    low, high = np.quantile(1 / value.quoted[outcomes], [0.25, 0.75]).tolist()
    return Beaten(
        belief=value.belief.name,
        bets=ledger.bets,
        yield_=ledger.yield_,
        closing_line=line and line.among(among),
        pvalue=pvalue,
        adjusted_pvalue=adjusted,
        significant=adjusted <= LEVEL,
        arbitrage_bets=int(np.count_nonzero(liked)) - ledger.bets,
        side=markets.labels[usual] if markets.labels else None,
        odds_from=low,
        odds_to=high,
    )
