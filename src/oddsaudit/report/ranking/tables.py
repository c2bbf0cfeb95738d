"""The tables of a leaderboard, for the terminal and the page alike."""

from collections.abc import Sequence

from oddsaudit.analyses.ranking.leaderboard import Entry, Tournament
from oddsaudit.report.formats import COUNT, GAP, PVALUE, RATIO, SCORE
from oddsaudit.report.ranking.summary import POOLS
from oddsaudit.report.table import Column, Table
from oddsaudit.report.words.numbers import capital

HOW_TO_READ = (
    "Scores are Brier scores: lower is better. The adjusted score is over all the questions: as made on those "
    "answered, and as expected on those skipped. The 95% intervals are for skill, with luck taken out."
)

_QUESTIONS = Column("n", "Questions", COUNT)
_NAME = Column("name", "Forecaster")


def leaderboard(found: Tournament, entries: Sequence[Entry]) -> Table:
    columns = [
        *[Column("group", "Group", COUNT)] * (len(found.groups) > 1),
        _NAME,
        Column("rank", "Rank", COUNT),
        _QUESTIONS,
        Column("score", "Raw score", SCORE),
        Column("adjusted", "Adjusted", SCORE),
        Column("beats", "Clearly beats"),
    ]
    rows = [{**vars(entry), "beats": ", ".join(entry.beats) or None} for entry in entries]
    return Table(
        name="leaderboard", title="Leaderboard", columns=columns, rows=rows, note=HOW_TO_READ, searched="name"
    )


def better(found: Tournament, baseline: str) -> Table:
    rows = [{**vars(e), "gap": e.versus[baseline]} for e in found.leaderboard if baseline in e.beats]
    return Table(
        name="better",
        title="Clearly better",
        columns=[_NAME, _QUESTIONS, Column("gap", "Score less the baseline's", GAP)],
        rows=rows,
        note="On the questions that both answered. The chance that anyone is listed by luck is under 5%.",
    )


def crowd(found: Tournament) -> Table:
    columns = [
        Column("method", "Crowd"),
        Column("score", "Brier score", SCORE),
        Column("gap", "Less the median's", GAP),
        Column("adjusted_pvalue", "Adjusted p", PVALUE),
        Column("log_loss", "Log loss", SCORE),
        Column("beaten_by", "Forecasters ahead of it", COUNT),
        Column("power", "Power", RATIO),
    ]
    return Table(
        name="crowd",
        title="Ways to combine the forecasts",
        columns=columns,
        rows=[{**vars(pool), "method": capital(POOLS[pool.method])} for pool in found.crowd],
        note="The last row raises the odds to a power (extremising). Each question is scored with the power "
        "that did best on other questions.",
    )


def groups(found: Tournament) -> Table:
    titles = {"group": "Group", "forecasters": "Forecasters", "questions": "Questions"}
    return Table(
        name="groups",
        title="Groups that share no question",
        columns=[Column(key, title, COUNT) for key, title in titles.items()],
        rows=[vars(group) for group in found.groups] if len(found.groups) > 1 else [],
    )
