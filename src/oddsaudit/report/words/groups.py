"""Gaps between groups, and trends over the years, in words."""

import math
from collections.abc import Sequence
from dataclasses import replace

from oddsaudit.analyses.findings import LEVEL, MISCALIBRATIONS, Finding
from oddsaudit.analyses.groups.gaps import Gap, Groups
from oddsaudit.analyses.groups.trends import Measure, Trend
from oddsaudit.records import Rows
from oddsaudit.report.words.numbers import SCORE_NAMES, capital, counted, figure, ranged
from oddsaudit.report.words.said import Said, unclear
from oddsaudit.report.words.terms import PRICES, Terms

LIMIT = "None of this can show how far the last price is from the truth."
_BY_MARGIN = "The spread of the margin, or the lowest tick, can explain this miscalibration."
_SUBJECTS: dict[Measure, str] = {
    "score": "{source}'s {score}",
    "expected": "the {score} that {source} expects of itself",
    "excess": "{source}'s {score} less its expectation",
    "gain": "the gain in {score} from {earlier} to {source}",
    "movement": "the movement in {score} from {earlier} to {source}",
    "standardised": "the movement in {score} from {earlier} to {source}, at equal earlier prices,",
}
_MEANINGS: dict[Measure, str] = {
    "score": "More lopsided events lower a score, so this does not measure {terms.merit}.",
    "expected": "This is sharpness: lopsided events or better knowledge, which scores cannot tell apart.",
    "excess": "This is miscalibration: a rise means {terms.prices} that grow more confident for their results.",
    "gain": "This is also how the trends of the earlier and the later price's scores differ.",
    "movement": "It also changes with the mix of prices, which the standardised movement allows for.",
    "standardised": f"Where results agree with it, a fall means that less was left to learn. {LIMIT}",
}
_TESTED: dict[Measure, str] = {
    "excess": "Calibration",
    "gain": "The later price's lead",
    "standardised": "Price movement",
}


def calibration_gap(finding: Finding, terms: Terms) -> Said:
    gap: Gap = finding.effect
    return Said(
        "Calibration differs between groups",
        _split(gap, terms) + f" {_BY_MARGIN}" * gap.margin_explains,
        "No clear gap in calibration",
    )


def worded_groups(groups: Groups, terms: Terms = PRICES) -> Groups:
    gaps = Rows(
        replace(gap, text=f"{capital(_split(gap, terms))} {_gap_reading(gap, terms)}") for gap in groups.gaps
    )
    reading = (
        f"{not_better(terms)} Sharpness is the part of a gap that the {terms.prices} themselves expect: more "
        "lopsided events or better knowledge, which scores cannot tell apart. Miscalibration is the remainder: "
        f"a score under its expectation means underconfident {terms.prices}, and one over it overconfident "
        f"{terms.prices}."
    )
    return replace(groups, gaps=gaps, text=reading + f" {LIMIT}" * terms.market)


def not_better(terms: Terms) -> str:
    return f"A lower score does not mean {'a more efficient market' if terms.market else 'more skill'}."


def _split(gap: Gap, terms: Terms) -> str:
    return (
        f"by {gap.column}, {gap.source}'s {SCORE_NAMES[gap.score]} in {gap.group}, less that in {gap.against}, "
        f"is {figure(gap.total.value, signed=True)}: {ranged(gap.sharpness, signed=True)} is sharpness, which the "
        f"{terms.prices} themselves expect, and {ranged(gap.miscalibration, signed=True)} is miscalibration. "
        f"Neither measures {terms.merit}."
    )


def _gap_reading(gap: Gap, terms: Terms) -> str:
    if math.isnan(gap.miscalibration.adjusted_pvalue):
        return "There are too few independent events for a test."
    if gap.margin_explains:
        return _BY_MARGIN
    if gap.miscalibration.adjusted_pvalue > LEVEL:
        return f"The gap in miscalibration is {unclear(gap.miscalibration)}."
    side = "more" if gap.miscalibration.value > 0 else "less"
    return f"Testing this column alone, these {terms.prices} are {side} confident for their results than the rest."


def trend(finding: Finding) -> Said:
    row: Trend = finding.effect
    change = "shifted" if row.measure == "excess" else "grown" if row.per_year.value > 0 else "shrunk"
    return Said(
        f"{_TESTED[row.measure]} has {change} over the years",
        _change(row) + f" {_BY_MARGIN}" * row.margin_explains,
        "No clear trend",
    )


def trend_gap(finding: Finding) -> Said:
    row: Trend = finding.effect
    group = finding.group.row_in(row.groups)
    return Said(
        f"{_TESTED[row.measure]} follows different trends in different groups",
        f"by {group.column}, {_subject(row)} changed by {ranged(group.gap, signed=True)} a year "
        f"in {group.group}, over and above its trend in {group.against}.",
    )


def worded_trend(row: Trend, terms: Terms = PRICES) -> Trend:
    meaning = _MEANINGS[row.measure].format(terms=terms)
    return replace(row, text=f"{capital(_change(row))} {_trend_reading(row)} {meaning}")


def _subject(row: Trend) -> str:
    return _SUBJECTS[row.measure].format(source=row.source, earlier=row.earlier, score=SCORE_NAMES[row.score])


def _change(row: Trend) -> str:
    periods, mix = (
        counted(len(row.series.period), "period"),
        " on a constant mix of leagues" * row.has_leagues,
    )
    return f"over {periods}, {_subject(row)} changed by {ranged(row.per_year, signed=True)} a year{mix}."


def _trend_reading(row: Trend) -> str:
    if math.isnan(row.adjusted_pvalue):
        return "There are too few periods or events to tell a trend from one odd period."
    if row.margin_explains:
        return _BY_MARGIN
    if row.adjusted_pvalue > LEVEL:
        return f"That is {unclear(row.per_year)}."
    return "Tested alone, that is more than periods differ by chance."


def differences(findings: Sequence[Finding]) -> list[Finding]:
    """Those that set a group apart. A fault within one does so only if the source as a whole has none."""
    standing = [finding for finding in findings if finding.significant]
    faulty = {each.source for each in standing if each.kind in MISCALIBRATIONS and each.about is None}
    return [
        each
        for each in standing
        if each.kind == "calibration_gap" or (each.kind == "groups" and each.source not in faulty)
    ]
