"""Would a correction help?"""

from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.analyses.study import Study
from oddsaudit.report.formats import GAP, SCORE, SHARE
from oddsaudit.report.outline import Panel, Question
from oddsaudit.report.sections.common import by_source
from oddsaudit.report.table import Column, Table
from oddsaudit.report.words.recalibration import advice, helps


def question(study: Study) -> Question:
    panels = by_source(study, _panel, lambda source: source.recalibration)
    return Question("recalibration", "Would a correction help?", panels)


def _panel(study: Study, source: SourceResult) -> Panel:
    found = source.recalibration
    assert found is not None
    readings = Table(
        name="corrections",
        title=f"How to read them, by the {found.method} map",
        columns=[Column("said", "Said", SHARE), Column("read", "Read", SHARE)],
        rows=list(map(vars, found.readings)) * helps(found),
        note="The command writes every row's corrected value with --corrected FILE.",
    )
    gain = Table(
        name="correction-gain",
        title="What a correction would have gained",
        columns=[Column("brier", "Brier score as it is", SCORE), Column("gain", "Lower by", GAP)],
        rows=[vars(found)],
        note="Each fifth of the results is scored with a map that was chosen and fitted on the rest. Each outcome "
        "counts as a yes/no forecast.",
    )
    candidates = Table(
        name="correction-maps",
        title="Each kind of map, on results that it had not seen",
        columns=[
            Column("method", "Map"),
            Column("brier", "Brier score", SCORE),
            Column("log_loss", "Log loss", SCORE),
        ],
        rows=list(map(vars, found.candidates)),
        note="The least log loss wins, and a simpler map wins a near tie. Here 0 and 1 are moved slightly inward.",
    )
    return Panel(
        [advice(study, source)],
        tables=[readings],
        folded={"The maps that were tried": [gain, candidates]},
    )
