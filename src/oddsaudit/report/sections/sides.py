"""What did backing the same side every time return, in all and on each line?"""

from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.analyses.money.sides import Line
from oddsaudit.analyses.study import Study
from oddsaudit.report.formats import COUNT, RATIO, RETURN
from oddsaudit.report.outline import Panel, Question
from oddsaudit.report.plots import intervals
from oddsaudit.report.sections.common import UNADJUSTED, by_source
from oddsaudit.report.table import Column, Row, Table
from oddsaudit.report.words.sides import AT, every_time

_SIDE, _LINE = Column("side", "Side"), Column("line", "Line")
_TALLY = [
    Column("bets", "Bets", COUNT),
    Column("profit", "Profit", RATIO),
    Column("return_", "Return", RETURN),
]
_RESULTS = {
    "won": "Won",
    "half_won": "Half won",
    "pushed": "Pushed",
    "half_lost": "Half lost",
    "lost": "Lost",
}
_CHARTED = 12  # lines


def question(study: Study) -> Question:
    panels = by_source(study, _panel, lambda source: source.sides)
    return Question("sides", "What did backing one side every time return?", panels)


def _panel(study: Study, source: SourceResult) -> Panel:
    sides = Table(
        name="sides",
        title="One unit on the same side of every event",
        columns=[_SIDE, *_TALLY],
        rows=[{"side": label, **vars(tally)} for label, tally in source.sides.items()],
        note="Before fees. Pushes count among the bets." if source.settlement else "Before fees.",
    )
    answer = [every_time(source), AT[source.offered_at]]
    if source.settlement is None:
        return Panel(answer, tables=[sides])
    commonest = {line.line for line in sorted(source.lines, key=lambda line: -line.n)[:_CHARTED]}
    chart = intervals(
        _returns([line for line in source.lines if line.line in commonest]),
        "line",
        ["return_"],
        split="side",
        axis="Return on equal stakes",
        title="Returns on the commonest lines",
        note=UNADJUSTED,
        layout="across",
    )
    results = Table(
        name="results-by-line",
        title="How the first side fared on each line",
        columns=[_LINE, Column("n", "Events", COUNT), *(Column(*each, COUNT) for each in _RESULTS.items())],
        rows=[_row(line) for line in (source.settlement, *source.lines)],
    )
    return Panel(answer, [chart], [sides], folded={"Line by line": [results, _returns(list(source.lines))]})


def _row(line: Line) -> Row:
    return {**vars(line), "line": "all" if line.line is None else f"{line.line:g}"}


def _returns(lines: list[Line]) -> Table:
    rows = [
        {**_row(line), "side": label, **vars(tally)} for line in lines for label, tally in line.sides.items()
    ]
    return Table(name="returns-by-line", title="Returns by line", columns=[_LINE, _SIDE, *_TALLY], rows=rows)
