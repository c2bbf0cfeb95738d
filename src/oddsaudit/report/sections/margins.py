"""How large is the margin, and how is it spread?"""

from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.analyses.study import Study
from oddsaudit.report.formats import COUNT, GAP, SCORE, SHARE, SLOPE
from oddsaudit.report.outline import Panel, Question
from oddsaudit.report.plots import intervals
from oddsaudit.report.sections.common import by_source, found, told
from oddsaudit.report.table import Column, Table

_COLUMNS = [
    Column("method", "Method"),
    Column("solved", "Books solved", COUNT),
    Column("log_loss", "Log loss", SCORE),
    Column("behind_best", "Behind the best", GAP),
    Column("slope", "Longshot slope", SLOPE),
]


def question(study: Study) -> Question:
    panels = by_source(study, _panel, lambda source: source.margins)
    return Question("margins", "How large is the margin, and how is it spread?", panels)


def _panel(study: Study, source: SourceResult) -> Panel:
    margins = source.margins
    assert margins is not None
    table = Table(
        name="margins",
        title="Ways to remove the margin",
        columns=_COLUMNS,
        rows=list(map(vars, margins.fits)),
        note=f"Log losses are on the {margins.compared:,} books that every ranked method solves; one that "
        "fails on many is not ranked. A slope above "
        "0 means that, read this way, longshots won less than priced.",
    )
    chart = intervals(
        table,
        "method",
        ["behind_best"],
        axis="Log loss less the best method's",
        title="How well each method fits the results",
        note="Where an interval holds 0, the results cannot choose between that method and the best.",
    )
    size = (
        f"The margin (overround) averaged {SHARE(margins.overround)}, so backing every outcome in proportion "
        f"returned {SHARE(-margins.hold.value)}. This report removes it by the {margins.method} "
        "method. A gap counts toward the verdict only if no way to spread the margin explains it."
    )
    return Panel([size, *told(found(study, "margin_spread", source=source.name))], [chart], [table])
