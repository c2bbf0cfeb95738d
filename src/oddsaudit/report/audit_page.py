"""The outline of an audit's report: its opening, and its sections in order."""

from collections.abc import Sequence

from oddsaudit.analyses.study import Study
from oddsaudit.records import Answer
from oddsaudit.report.command import command
from oddsaudit.report.outline import Page
from oddsaudit.report.sections import (
    accuracy,
    backtests,
    bookmakers,
    calibration,
    comparisons,
    evidence,
    findings,
    groups,
    horizons,
    information,
    leads,
    learning,
    longshots,
    luck,
    margins,
    over_time,
    power,
    provenance,
    recalibration,
    revisions,
    sides,
    trades,
    trends,
)
from oddsaudit.report.sections.headline import opening

_ORDER = (
    bookmakers,
    *(trades, leads),
    *(calibration, recalibration, longshots, sides, margins, accuracy, luck),
    *(horizons, revisions, comparisons, information, backtests, groups, learning, over_time, trends),
    *(evidence, power, findings, provenance),
)


def audit_page(study: Study, summary: Sequence[Answer]) -> Page:
    return Page(
        opening=opening(study),
        summary=summary,
        questions=[module.question(study) for module in _ORDER],
        command=command(study),
        input=study.input,
        only_label=next(iter(study.sources)) if len(study.sources) == 1 else None,
    )
