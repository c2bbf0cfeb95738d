"""What backing one side every time returned, and at which prices, in words."""

from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.report.words.numbers import counted, listed, percent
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
    pushes = source.settlement.pushed if source.settlement else 0
    among = f", {pushes:,} of them pushed" * bool(pushes)
    return f"One unit every time returned {returns}, before fees ({counted(bets, 'bet')}{among})."
