"""Rows whose result only holds a place, as their status says: a postponed match that stands at 0-0."""

import re
from collections.abc import Sequence

import numpy as np

from oddsaudit.errors import InputError, Reading
from oddsaudit.inputs.keywords import names
from oddsaudit.inputs.names import name_key, shown
from oddsaudit.inputs.parsed import Parsed
from oddsaudit.inputs.roles.keys import STATUS
from oddsaudit.inputs.roles.roles import Roles
from oddsaudit.inputs.tables.table import Column, Table
from oddsaudit.inputs.values import outcomes
from oddsaudit.inputs.values.numbers import numbers
from oddsaudit.inputs.values.where import conditions
from oddsaudit.stats.arrays import Bools

_CALLED_OFF = re.compile(
    r"(status|match|game)?(postp(oned|\.)?|ppd|pst|canc(ell?ed|\.)?|aband(oned|\.)?|abd|void(ed)?|annulled|"
    r"notplayed|unplayed|calledoff|rainedout|walkover|forfeit(ed)?|nonrunner|scratched)"
)
_SAYS_CALLED_OFF = re.compile("postponed|cancell?ed|abandoned|calledoff|notplayed")
_NOT_OVER = re.compile(
    r"(status)?(scheduled|rescheduled|notstarted|ns|upcoming|fixture|timed|tb[ad]|delayed|suspended|interrupted|"
    r"live|inplay|inprogress|open|active|pending|unresolved|unsettled|removed|withdrawn)"
)
_SETTLED = re.compile(r"(is|has|was)?(resolved|settled|closed|played)")
_PLAYED = re.compile(r"(is|has|was)?(finished|completed?|final)")  # of a match; a runner that is not, lost
_FEW = 200  # values in a column of statuses
_CHANCE = 1e-6
_GOALLESS = 0.15  # the share of 0-0 in a low-scoring league


def drop_unplayed(parsed: Parsed, roles: Roles) -> None:
    table, is_match = parsed.table, len(parsed.labels) > 2 or "scores" in roles.options
    chosen = {name_key(condition.column) for condition in conditions(roles.options, table.has)}
    for name in dict.fromkeys([*roles.keys.status, *roles.keys.possible * is_match]):
        column = table.optional(name)
        if name_key(name) in chosen or (column.is_text and len(column.values) > _FEW):
            continue
        codes, values = column.categories()
        for code, value in enumerate(values if len(values) <= _FEW else ()):
            rows = (codes == code) & table.kept
            if 0 < rows.sum() < table.kept.sum() and _is_unplayed(
                parsed, roles, column, value, rows, is_match
            ):
                table.drop(rows, f"no result ({name} is {value})")
    if "scores" in roles.options and not roles.options.get("trust"):
        _drop_fixtures(table, names(roles.options, "scores", table.has))


def _drop_fixtures(table: Table, scores: Sequence[str]) -> None:
    """With no status, the matches still to come are a run of 0-0 at one end of a file, too long for chance."""
    first, second = (numbers(table.column(name)) for name in scores)
    blank, unplayed = (first == 0) & (second == 0), np.zeros(len(table), dtype=bool)
    rows = np.flatnonzero(table.kept)
    for part in np.split(rows, np.flatnonzero(np.diff(table.part_of[rows])) + 1) if blank.any() else ():
        for ordered in (part, part[::-1]) if not blank[part].all() else ():
            run, rest = np.split(ordered, [blank[ordered].argmin()])
            unplayed[run] |= max(blank[rest].mean(), _GOALLESS) ** len(run) < _CHANCE
    table.drop(unplayed, "no result (a run of 0-0 at one end of the file)")


def _is_unplayed(
    parsed: Parsed, roles: Roles, column: Column, value: str, rows: Bools, is_match: bool
) -> bool:
    """A word such as "open" may describe the time of the price, so it counts only beside one constant result."""
    name, word, is_status = name_key(column.name), name_key(value), STATUS.fullmatch(name_key(column.name))
    if is_status and _CALLED_OFF.fullmatch(word):
        return True
    winners = parsed.winner[rows]
    if np.ptp(winners):
        return False
    if _SETTLED.fullmatch(name) or _PLAYED.fullmatch(name):
        return outcomes.answer(value) == outcomes.NO and (is_match or bool(_SETTLED.fullmatch(name)))
    if (
        _CALLED_OFF.fullmatch(word)
        or _SAYS_CALLED_OFF.search(word)
        or (is_status and _NOT_OVER.fullmatch(word))
    ):
        return True
    elsewhere = np.mean(parsed.winner[parsed.table.kept & ~rows] == winners[0])
    is_draw = len(parsed.labels) == 3 and winners[0] == 1
    if is_status and is_draw and elsewhere > 0 and elsewhere ** len(winners) < _CHANCE:
        before = list(map(str, conditions(roles.options, parsed.table.has)))
        if not roles.options.get("trust"):
            raise InputError(
                f"{parsed.table.name}: all {len(winners):,} matches whose {column.name} is {shown(value)} are draws, "
                "as if they were never played. Say whether they count.",
                option="where",
                readings=[
                    Reading("They were not played", {"where": [*before, f"{column.name}!={value}"]}),
                    Reading("They are real draws", {"trust": True}),
                ],
            )
    return False
