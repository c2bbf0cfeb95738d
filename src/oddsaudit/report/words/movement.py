"""What the market learned between two prices, in words."""

import math
from dataclasses import replace

from oddsaudit.analyses.findings import LEVEL, Finding
from oddsaudit.analyses.movement.learning import GroupLearning, Learning
from oddsaudit.records import Rows
from oddsaudit.report.words.groups import LIMIT
from oddsaudit.report.words.numbers import SCORE_NAMES, capital, counted, group_name, ranged
from oddsaudit.report.words.said import Said, unclear

_MAY_BE_NOISE = "Results do not bear this movement out, so it may be noise and not learning."


def agreement(finding: Finding) -> Said:
    row: Learning = finding.effect
    how = "further than results bear out" if row.gain.value < row.movement.value else "too little"
    return Said(f"Prices move {how}", _measured(row), "The gain agrees with the movement")


def movement_gap(finding: Finding) -> Said:
    row: Learning = finding.effect
    group = finding.group.row_in(row.groups)
    return Said(
        f"Prices move {'further' if group.gap.value > 0 else 'less'} in {group_name(group.column, group.group)}",
        _gap(row, group) + f" {_MAY_BE_NOISE}" * (not group.agree),
        "No group clearly moves more than the others",
    )


def worded_learning(row: Learning) -> Learning:
    groups = Rows(
        replace(group, text=f"{capital(_gap(row, group))} {_gap_reading(group)}") for group in row.groups
    )
    return replace(row, text=f"{capital(_measured(row))} {_reading(row)} {LIMIT}", groups=groups)


def _measured(row: Learning) -> str:
    return (
        f"from {row.earlier} to {row.later}, on {counted(row.n, 'event')}, the {SCORE_NAMES[row.score]} "
        f"gained {ranged(row.gain)} on results; the movement alone implies {ranged(row.movement)}."
    )


def _reading(row: Learning) -> str:
    if row.agree is None:
        return "There are too few independent events to test whether the movement is learning or noise."
    if not row.agree:
        cause = (
            "some is noise or overshoot" if row.gain.value < row.movement.value else "prices moved too little"
        )
        return f"The two disagree, so the movement does not measure learning: {cause}."
    if not row.gain.low > 0:
        return (
            "The two are within noise of each other, but these results are too few to show that the "
            "movement is learning."
        )
    return (
        "The two agree, so the movement can be read as what the market learned: a lower bound on the "
        f"error of {row.earlier}."
    )


def _gap(row: Learning, group: GroupLearning) -> str:
    if math.isnan(group.gap.value):
        return (
            f"by {group.column}, the prices in {group.group} have too little in common with those in "
            f"{group.against}."
        )
    return (
        f"by {group.column}, the movement in {SCORE_NAMES[row.score]} from {row.earlier} to {row.later} in "
        f"{group.group}, less that in {group.against}, is {ranged(group.gap, signed=True)} at equal earlier prices."
    )


def _gap_reading(group: GroupLearning) -> str:
    if math.isnan(group.gap.adjusted_pvalue):
        return "These data allow no test."
    if not group.agree:
        return _MAY_BE_NOISE
    if group.gap.adjusted_pvalue > LEVEL:
        return f"That is {unclear(group.gap)}."
    side = "more" if group.gap.value > 0 else "less"
    return f"Testing this column alone, the earlier price left {side} for the later one to correct."
