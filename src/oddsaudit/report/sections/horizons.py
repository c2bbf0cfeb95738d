"""How does accuracy change with the time left?"""

from oddsaudit.analyses.movement.horizons import Horizon, Horizons
from oddsaudit.analyses.study import Study
from oddsaudit.report.formats import COUNT, DURATION, SCORE, SHARE
from oddsaudit.report.outline import Panel, Question
from oddsaudit.report.plots import intervals
from oddsaudit.report.sections.common import estimate
from oddsaudit.report.table import Column, Row, Table
from oddsaudit.report.words.history import how_old
from oddsaudit.report.words.numbers import SCORE_NAMES, capital
from oddsaudit.report.words.terms import Terms, terms_of

_HORIZON = Column("horizon", "Before the end")
_AGES = [
    _HORIZON,
    Column("median", "Median", DURATION),
    Column("q90", "90th percentile", DURATION),
    Column("q99", "99th percentile", DURATION),
    Column("oldest", "Oldest", DURATION),
    Column("older_than_horizon", "Older than the horizon", SHARE),
]


def question(study: Study) -> Question:
    horizons = study.horizons
    panels = {"": lambda: _panel(horizons, terms_of(study))} if horizons else {}
    return Question("horizons", "How does accuracy change with the time left?", panels)


def _panel(horizons: Horizons, terms: Terms) -> Panel:
    kind = capital(SCORE_NAMES[horizons.main_score])
    rows = [_row(horizon, horizons.main_score) for horizon in horizons.rows]
    events = f"{terms.event}s"
    columns = [
        _HORIZON,
        Column("markets", f"{capital(events)} {terms.priced}", COUNT),
        Column("shared", f"On the shared {events}", SCORE),
        Column("own", f"On all its {events}", SCORE),
        Column("expected", "Expected on all", SCORE),
    ]
    scores = Table(name="horizons", title=f"{kind} by horizon", columns=columns, rows=rows)
    ages = Table(name="staleness", title=f"The age of the {terms.prices}", columns=_AGES, rows=rows)
    note = f"{horizons.shared:,} {events} have a {terms.price} at every horizon. Only scores on those can be compared."
    chart = intervals(
        scores,
        "horizon",
        ["shared", "own"],
        axis=f"{kind} (lower is better)",
        title="Scores by horizon",
        note=note,
        reference=None,
        layout="joined",
    )
    last = horizons.rows[-1]
    answer = [horizons.text, f"At {last.name}: {how_old(last.staleness, terms)}"]
    caveats = [horizons.caveat] if horizons.caveat else []
    return Panel(answer, [chart], [scores], {f"How stale the {terms.prices} were": [ages]}, caveats)


def _row(horizon: Horizon, score: str) -> Row:
    own, shared = horizon.scores[score], horizon.shared_scores.get(score)
    scores = {"own": estimate(own), "expected": own.expected, "shared": shared and estimate(shared)}
    return {"horizon": horizon.name, "markets": horizon.n, **scores, **vars(horizon.staleness)}
