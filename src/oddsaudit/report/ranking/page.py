"""The outline of a leaderboard's page."""

from collections.abc import Sequence
from functools import partial
from pathlib import PurePath

from oddsaudit.analyses.ranking.baselines import Baseline
from oddsaudit.analyses.ranking.leaderboard import Tournament
from oddsaudit.options.rank import RankOptions
from oddsaudit.records import Answer
from oddsaudit.report import plots
from oddsaudit.report.command import repeat
from oddsaudit.report.formats import COUNT, clipped
from oddsaudit.report.outline import TONES, Opening, Page, Panel, Question, each
from oddsaudit.report.ranking import summary, tables
from oddsaudit.report.ranking.text import extent
from oddsaudit.report.sections.provenance import reading_tables
from oddsaudit.report.words.numbers import counted, listed

_DRAWN = 20


def rank_page(found: Tournament, answers: Sequence[Answer]) -> Page:
    rivals = ((baseline.name, baseline) for baseline in found.baselines)
    return Page(
        opening=_opening(found),
        summary=answers,
        questions=[
            Question("leaderboard", "Where does each forecaster stand?", {"": partial(_board, found)}),
            Question("baselines", "Who is clearly better?", each(rivals, partial(_baseline, found))),
            Question(
                "crowd", "What does the crowd say?", {"": partial(_crowd, found)} if found.crowd else {}
            ),
            Question("data", "What was left out, and how is this repeated?", {"": partial(_data, found)}),
        ],
        command=repeat("rank", found.input, RankOptions, found.settings),
        input=found.input,
    )


def _opening(found: Tournament) -> Opening:
    group = summary.main_group(found)
    files = [clipped(PurePath(path).name or path, 60) for path in found.input.paths]
    clear = group[0].rank.high == 1 if group else None
    if not group:
        headline = "These forecasters cannot be ranked."
    elif clear:
        headline = (
            f"{clipped(group[0].name, 60)} is the best{' of the largest group' * (len(found.groups) > 1)}."
        )
    else:
        headline = "No one is clearly the best."
    counts = {"Forecasters": found.forecasters, "Questions": found.questions, "Forecasts": found.forecasts}
    return Opening(
        subject=counted(found.forecasters, "forecaster") + (f" in {listed(files, 3)}" if files else ""),
        tone=TONES[None if clear is None else False],
        headline=headline,
        facts={name: COUNT(count) for name, count in counts.items()},
    )


def _board(found: Tournament) -> Panel:
    top = tables.leaderboard(found, summary.main_group(found)[:_DRAWN])
    note = "Where two lines overlap much, the order of the two could be luck."
    chart = plots.intervals(
        top, "name", ["rank"], axis="Rank", name="ranks", title="The leaders", note=note, reference=None
    )
    board = tables.leaderboard(found, found.leaderboard)
    return Panel([summary.best(found)], [chart], [board, tables.groups(found)])


def _baseline(found: Tournament, baseline: Baseline) -> Panel:
    whose = "The crowd, which is the median forecast," if baseline.kind == "crowd" else baseline.name
    score = f"{whose} scored {baseline.score:.4f} on {counted(baseline.n, 'question')}."
    question = f"Does anyone beat {summary.called(baseline)}? {summary.beaten(baseline)}"
    return Panel([question, score], tables=[tables.better(found, baseline.name)])


def _crowd(found: Tournament) -> Panel:
    return Panel([summary.pooled(found)], tables=[tables.crowd(found)])


def _data(found: Tournament) -> Panel:
    return Panel([extent(found)], tables=reading_tables(found.input))
