"""Which bookmaker is best?"""

from functools import partial

from oddsaudit.analyses.study import Study
from oddsaudit.report.league_table import beaten_table, standings_table
from oddsaudit.report.outline import Panel, Question
from oddsaudit.report.plots import intervals
from oddsaudit.report.words import bookmakers as words
from oddsaudit.report.words.edges import AVAILABILITY


def question(study: Study) -> Question:
    panels = {"": partial(_panel, study)} if study.league_table else {}
    return Question("bookmakers", "Which bookmaker is best?", panels)


def _panel(study: Study) -> Panel:
    standings = standings_table(study.league_table)
    charts = [
        intervals(
            standings, "source", ["gap"], axis="Score less the reference's", title="Accuracy on shared events"
        ),
        intervals(
            standings,
            "source",
            ["on_favourites", "on_longshots"],
            axis="Loss to expect on a unit",
            name="margin-by-odds",
            title="Where the margin falls",
        ),
    ]
    answer = [words.best(study), words.beatable(study.league_table), AVAILABILITY]
    return Panel(answer, charts, [standings, beaten_table(study.league_table)])
