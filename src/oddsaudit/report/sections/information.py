"""Does one source know something that another does not?"""

from oddsaudit.analyses.study import Study
from oddsaudit.report.formats import COUNT, GAP, RATIO, SCORE, SHARE
from oddsaudit.report.outline import Panel, Question
from oddsaudit.report.plots import intervals
from oddsaudit.report.sections.common import RAW_PVALUE, UNADJUSTED, caveats, found, size_column, strongest
from oddsaudit.report.table import Column, Table
from oddsaudit.report.words.numbers import SCORE_NAMES, capital
from oddsaudit.report.words.rivals import at_lead
from oddsaudit.report.words.terms import terms_of

_PAIR = Column("pair", "Source, added to base")
_WEIGHTS = [
    Column("source_weight", "Source's weight", RATIO),
    Column("base_weight", "Base's weight", RATIO),
    RAW_PVALUE,
    Column("counts", "May set the verdict"),
]
_BLENDS = [
    _PAIR,
    Column("weight", "Source's share", SHARE),
    Column("judged", "Judged on"),
    Column("judged_on", "Events", COUNT),
    Column("kind", "Score"),
    Column("base_score", "Base", SCORE),
    Column("blend_score", "Blend", SCORE),
    Column("gain", "Gain", GAP),
]
_EXPECTED = (
    "That a later price adds to an earlier one, or a market to a model, is expected, and is no finding."
)


def question(study: Study) -> Question:
    panels = {"": lambda: _panel(study)} if study.information else {}
    return Question("information", "Does one source know what another does not?", panels)


def _panel(study: Study) -> Panel:
    ranked = sorted(study.information, key=lambda row: not row.may_set_verdict)
    pairs = [(f"{row.source} to {row.base}{at_lead(row.lead)}", row) for row in ranked]
    weights = Table(
        name="information",
        title="Weights in one regression on both sources",
        columns=[_PAIR, size_column(study), *_WEIGHTS],
        rows=[
            {**vars(row), "pair": pair, "counts": "yes" if row.may_set_verdict else "no"}
            for pair, row in pairs
        ],
        note="A base that lacks nothing has a weight of 1, and leaves 0 for the source.",
    )
    blends = Table(
        name="blends",
        title="The best blend, fitted on half the events and judged on the rest",
        columns=_BLENDS,
        rows=[
            {
                **vars(blend),
                "pair": pair,
                "kind": capital(SCORE_NAMES[blend.score]),
                "judged": "the later half" if blend.split == "time" else "a random half",
            }
            for pair, row in pairs
            if (blend := row.blend)
        ],
        note=f"A gain above 0 means that the blend scored better than the base. {UNADJUSTED}",
    )
    chart = intervals(
        weights,
        "pair",
        ["source_weight"],
        axis="The source's weight",
        title="What each source adds to another",
        note=f"At 0, it adds nothing. {UNADJUSTED}",
    )
    answer = [
        *strongest(found(study, "information"), "No added information stands out from luck"),
        _EXPECTED * terms_of(study).market,
    ]
    return Panel(answer, [chart], [weights], {"The best blends": [blends]}, caveats(study.sources.values()))
