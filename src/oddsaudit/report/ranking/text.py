"""The leaderboard in the terminal, below its summary."""

from dataclasses import replace
from itertools import groupby, islice

from oddsaudit.analyses.ranking.leaderboard import Tournament
from oddsaudit.report.formats import clipped
from oddsaudit.report.ranking import tables
from oddsaudit.report.terminal import left_out, paragraph
from oddsaudit.report.words.numbers import counted

_ROWS = 20
_GROUPS = 4


def details(found: Tournament) -> str:
    each = _ROWS // min(len(found.groups), _GROUPS)
    groups = islice(groupby(found.leaderboard, lambda entry: entry.group), _GROUPS)
    shown = [replace(e, name=clipped(e.name, 32)) for _, entries in groups for e in islice(entries, each)]
    more = found.forecasters - len(shown)
    board = [
        *repr(tables.leaderboard(found, shown)).splitlines()[1:],
        *paragraph(f"{more:,} more in the report (--html FILE), which has a search by name." * bool(more)),
        *paragraph(tables.HOW_TO_READ),
    ]
    read = [f"{extent(found)} {left_out(found.input.dropped)}", *found.input.notes]
    return "\n".join([*board, "", *(line for text in read for line in paragraph(text))])


def extent(found: Tournament) -> str:
    clusters = f", in {counted(found.clusters, 'cluster')}" * (found.clusters < found.questions)
    return (
        f"{counted(found.forecasts, 'forecast')} by {counted(found.forecasters, 'forecaster')} on "
        f"{counted(found.questions, 'question')}{clusters}."
    )
