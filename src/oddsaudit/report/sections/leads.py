"""How does the score change with the lead?"""

from oddsaudit.analyses.study import Study
from oddsaudit.report.formats import SCORE
from oddsaudit.report.outline import Panel, Question
from oddsaudit.report.plots import intervals
from oddsaudit.report.sections.common import SOURCE, UNADJUSTED, estimate, found, size_column, told
from oddsaudit.report.table import Column, Table
from oddsaudit.report.words.numbers import SCORE_NAMES, capital


def question(study: Study) -> Question:
    lead = study.lead
    return Question(
        "leads", "How does the score change with the lead?", {"": lambda: _panel(study, lead)} if lead else {}
    )


def _panel(study: Study, lead: str) -> Panel:
    score = next(iter(study.sources.values())).main_score
    kind = capital(SCORE_NAMES[score])
    table = Table(
        name="leads",
        title=f"{kind}, lead by lead",
        columns=[Column("lead", "Lead"), SOURCE, size_column(study), Column("score", kind, SCORE)],
        rows=[
            {"lead": name, "source": source, "n": group.n, "score": estimate(group.scores[score])}
            for name, groups in study.groups.scores[lead].items()
            for source, group in groups.items()
        ],
        note="Each score is on that source's own events.",
    )
    axis = f"{kind} (lower is better)"
    chart = intervals(
        table, "lead", ["score"], split="source", axis=axis, note=UNADJUSTED, reference=None, layout="joined"
    )
    answer = (
        "Sources are compared lead by lead, on the events that both cover. The other sections describe each source "
        "over all of its leads, so their scores do not rank sources."
    )
    return Panel([*told(found(study, "comparison")), answer], [chart], [table])
