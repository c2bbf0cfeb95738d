"""The league table of bookmakers, in words."""

from collections.abc import Sequence

from oddsaudit.analyses.money.named_sources import is_composite
from oddsaudit.analyses.rivals.bookmakers import FAVOURITES_UP_TO, LONGSHOTS_FROM, MIN_EDGE, Beaten, Standing
from oddsaudit.analyses.study import Study
from oddsaudit.report.words.edges import signed
from oddsaudit.report.words.numbers import counted, listed, percent

VALUE_BETS = (
    f"Value bets have an edge over {MIN_EDGE:.0%} by the bookmaker with the lowest margin at that time."
)


def legend(standings: Sequence[Standing]) -> str:
    reference = next((row.accuracy.against for row in standings if row.accuracy), "the fullest source")
    return (
        f"The score gap is to {reference}, on the events that both price; lower is better. The margin on favourites "
        f"(odds up to {FAVOURITES_UP_TO}) and on longshots (from {LONGSHOTS_FROM}) is the loss to expect at the "
        "sharpest bookmaker's fair prices."
    )


def where(beaten: Beaten) -> str:
    return ", ".join(filter(None, [beaten.side, f"odds {beaten.odds_from:.3g} to {beaten.odds_to:.3g}"]))


def best(study: Study) -> str:
    real = {row.source: row for row in study.league_table if not is_composite(row.source)}
    cheap = min(real.values(), key=lambda row: row.margin)
    lost = (f for f in study.findings if f.kind == "comparison" and f.significant and f.other == cheap.source)
    ahead = [finding.source for finding in lost if finding.source in real]
    rivals = f"But {listed(ahead)} {'was' if len(ahead) == 1 else 'were'}" if ahead else "No other was"
    return (
        f"{cheap.source} charges least, with a margin of {percent(cheap.margin)} before any commission. "
        f"{rivals} clearly more accurate."
    )


def beaten_bookmakers(standings: Sequence[Standing]) -> list[tuple[str, Beaten]]:
    """Those beaten beyond luck, on results or against the close; the clearest case first."""
    bets = [(row.source, row.beaten) for row in standings if row.beaten and not is_composite(row.source)]
    proved = [
        (name, own)
        for name, own in bets
        if own.significant or (own.closing_line and own.closing_line.significant)
    ]
    return sorted(proved, key=lambda pair: pair[1].pvalue)


def beatable(standings: Sequence[Standing]) -> str:
    if not (proved := beaten_bookmakers(standings)):
        return "No bookmaker was beaten beyond luck by a sharper one's prices."
    name, first = proved[0]
    sign = "made more than luck explains" if first.significant else "beat the closing price"
    others = [other for other, _ in proved if other != name]
    return (
        f"Backing {name} where {first.belief} saw an edge over {MIN_EDGE:.0%} {sign}, and returned "
        f"{signed(first.yield_.value)} on {counted(first.bets, 'bet')}."
        + (f" There are such signs at {listed(others)} too." if others else "")
        + f" Next: oddsaudit backtest with --belief {first.belief} --at {name}."
    )
