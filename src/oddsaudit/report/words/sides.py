"""What backing one side every time returned, and at which prices, in words."""

from oddsaudit.analyses.accuracy.ranges import End, Ends
from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.records import Estimate
from oddsaudit.report.words.edges import ranged_yield
from oddsaudit.report.words.numbers import counted, listed, percent
from oddsaudit.report.words.sample import pushes
from oddsaudit.source import OfferedAt

AT: dict[OfferedAt | None, str] = {
    "book": "Returns are after crossing the spread: bought at the ask or back odds, and opposed at the bid or lay.",
    "odds": "Returns are at the quoted odds, so they include the cost of the margin.",
    "one_side": "Returns are at the quoted odds. Only one side is quoted, so no bet against it is shown.",
    "one_price": "The data hold one price for each outcome, so returns are at that price, before any spread.",
    None: "",
}


def every_time(source: SourceResult) -> str:
    """Empty where no side could be backed."""
    if not source.sides:
        return ""
    bets = max(side.bets for side in source.sides.values())
    returns = listed(
        [f"{percent(side.return_.value, signed=True)} on {label}" for label, side in source.sides.items()], 4
    )
    among = f", {pushes(source):,} of them pushed" * bool(pushes(source))
    return f"One unit every time returned {returns}, before fees ({counted(bets, 'bet')}{among})."


def earned(end: End) -> Estimate:
    return end.return_after_fees or end.return_


def other_end(ends: Ends) -> str:
    return "favourites" if ends.favourites.from_ > ends.longshots.to else "the rest"


def both_ends(source: SourceResult) -> str:
    """Which bets the summary calls longshots and favourites. Empty where it names none."""
    if (ends := source.longshots.ends) is None:
        return ""
    long, short = (
        f"{ranged_yield(earned(end))} on {counted(end.n, 'bet')}" for end in (ends.longshots, ends.favourites)
    )
    fees = ", after fees" * bool(ends.favourites.return_after_fees)
    return (
        f"Longshots (under {ends.longshots.to:.0%}{', on either side' * bool(source.shown_side)}) returned {long}, and "
        f"{other_end(ends)} (from {ends.favourites.from_:.0%}) {short}{fees}."
    )
