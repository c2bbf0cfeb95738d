"""A betting record in words."""

import math
from dataclasses import replace

from oddsaudit.analyses.money.record import BettingRecord, Chance, ClosingLine
from oddsaudit.report.words.numbers import counted, percent

_NULL = "each bet breaks even on average at the odds taken, after any fee given"


def worded_record(record: BettingRecord) -> BettingRecord:
    earned, closing = record.yield_.value, record.closing_line
    if record.chance.significant:
        headline = "More profit than luck explains."
    else:
        headline = "Luck can explain this profit." if earned > 0 else "No profit."
    text = (
        f"{headline} The yield on {counted(record.n, 'bet')} is {percent(earned, signed=True)}, and a bettor "
        f"with no edge does as well or better {how_often(record.chance)} of the time."
    )
    text += f" {_closing_line(closing)}" if closing else ""
    return replace(record, text=text, chance=replace(record.chance, null=_NULL))


def how_often(chance: Chance) -> str:
    return "less than 0.1%" if chance.pvalue < 0.001 else percent(chance.pvalue)


def _closing_line(closing: ClosingLine) -> str:
    if math.isnan(closing.pvalue):
        reading = "on too few bets to judge"
    else:
        reading = "evidence of an edge" if closing.significant else "no evidence of an edge"
    value = percent(closing.value.value, signed=True)
    return f"With the margin removed, the closing line value is {value}: {reading}."
