"""The terminal summary of a betting record."""

import math
from collections.abc import Iterator

from oddsaudit.analyses.money.record import BettingRecord
from oddsaudit.records import Estimate
from oddsaudit.report.terminal import columns, left_out, paragraph
from oddsaudit.report.words.numbers import percent
from oddsaudit.report.words.record import how_often


def summary(record: BettingRecord) -> str:
    blocks = [paragraph(record.text), _figures(record), _needed(record), _notes(record)]
    return "\n\n".join("\n".join(block) for block in blocks)


def _figures(record: BettingRecord) -> list[str]:
    rows = [
        ["Bets", f"{record.n:,}"],
        *[["Independent clusters", f"{record.clusters:,}"]] * (record.clusters < record.n),
        ["Won", f"{record.won:,}"],
        *[["Cashed out", f"{record.cashed_out:,}"]] * bool(record.cashed_out),
        ["Mean odds", f"{record.mean_odds:,.2f}"],
        ["Staked", f"{record.staked:,.2f}"],
        [f"Profit after {record.fee}" if record.fee else "Profit", f"{record.profit:+,.2f}"],
        ["Yield (95% interval)", _rate(record.yield_)],
        [f"Chance with no edge ({record.chance.method})", how_often(record.chance)],
    ]
    if closing := record.closing_line:
        rows += [
            ["Bets with a fair closing price", f"{closing.n:,}"],
            ["Closing line value (95% interval)", _rate(closing.value)],
            ["Beat the fair close", percent(closing.beat)],
        ]
    return columns(rows)


def _needed(record: BettingRecord) -> Iterator[str]:
    yield from columns(
        [
            ["If the true yield is", "Bets needed to know"],
            *(
                [percent(row.edge) + f" (the {row.basis})" * (row.basis != "round number"), f"{row.bets:,}"]
                for row in record.bets_needed
            ),
        ]
    )
    yield "That many bets like these would show the edge four times in five, at the 5% level."


def _notes(record: BettingRecord) -> Iterator[str]:
    yield from paragraph(
        f"No edge means that {record.chance.null}. The chance holds for a whole record, not for the best of "
        "several, or for a stretch picked afterwards."
    )
    yield from paragraph(left_out(record.input.dropped))
    for note in record.input.notes:
        yield from paragraph(note)


def _rate(estimate: Estimate) -> str:
    value, low, high = (
        percent(share, signed=True) for share in (estimate.value, estimate.low, estimate.high)
    )
    return value if math.isnan(estimate.high) else f"{value} ({low} to {high})"
