"""The columns that may show which rows ask the same question. `checks.dependence` judges their contents."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise

from oddsaudit.inputs.keywords import names
from oddsaudit.inputs.names import name_key
from oddsaudit.inputs.roles import guess
from oddsaudit.inputs.tables.table import Table
from oddsaudit.options.table import Options

_CONTEST = "event|race|match|game|fixture"
_THING = f"(?:win)?(?:question|market|contract|condition|token|{_CONTEST})"
_SUFFIX = "(?:name|title|text)?"
ID = re.compile(rf"{_THING}(?:id|key|slug|ticker)|cluster(?:id|key|name)?")
CONTEST = re.compile(f"(?:{_CONTEST}|question){_SUFFIX}")
_NAME = re.compile(rf"{_THING}{_SUFFIX}|id|title|slug|ticker")
_NUMBERED = re.compile(rf".*(?:id|key|code|number|no|ref|{_THING}|asset|symbol|name|candidate|runner)")
_RESULT = re.compile(r".*(?:scores?|goals|result|outcome|winner|payout|profit|pnl)")
STATUS = re.compile(
    r"(match|game|event|market|fixture|race|runner|question)?(status|state)(short|long|name|code|type)?"
)
_PLAIN_KEYS = 20  # columns of numbers or dates that are read in case they are keys
_TEAMS = (("hometeam", "awayteam"), ("home", "away"), ("team1", "team2"))


@dataclass(frozen=True)
class Keys:
    teams: tuple[str, ...] = ()
    """The columns that name the two sides of a match."""
    named: tuple[str, ...] = ()
    """The columns whose names say that they may identify a question."""
    possible: tuple[str, ...] = ()
    """The unused columns of text or ids, going by their first cells."""
    plain: tuple[str, ...] = ()
    """Other columns of numbers or dates. These are more often measures, so more is asked of them."""
    status: tuple[str, ...] = ()
    """The unused columns whose names say that they tell whether an event took place."""


def find_keys(table: Table, options: Options, used: Sequence[str]) -> Keys:
    twice = {key for part in table.parts for key, count in Counter(part.keys).items() if count > 1}
    header = [name for name in table.header if name_key(name) not in twice]  # the others cannot be read
    teams = _teams(table)
    passed = set(map(name_key, [*used, *teams]))
    unused = [name for name in header if name_key(name) not in passed]
    status = tuple(
        name for name in unused if STATUS.fullmatch(name_key(name)) or guess.FLAG.fullmatch(name_key(name))
    )
    if "cluster" in options:
        return Keys(teams, status=status)
    named = tuple(name for name in header if ID.fullmatch(name_key(name)) or _NAME.fullmatch(name_key(name)))
    if "history" in options:  # other columns are judged against the prices
        return Keys(teams, named, status=status)
    possible = tuple(name for name in unused if _holds_labels(table, name))
    moments = [name for role in ("time", "closed", "scheduled") for name in names(options, role, table.has)]
    others = (name for name in (*filter(table.has, moments), *unused) if name not in (*named, *possible))
    found = islice(filter(partial(_holds_numbers_or_dates, table), others), 5 * _PLAIN_KEYS)
    whole_first = sorted(found, key=lambda name: not all(map(float.is_integer, guess.sampled(table, [name]))))
    plain = tuple(whole_first[:_PLAIN_KEYS])
    return Keys(teams, named, possible, plain, status)


def _holds_numbers_or_dates(table: Table, name: str) -> bool:
    if _RESULT.fullmatch(name_key(name)):
        return False
    numbers = guess.sampled(table, [name])
    is_flag = set(numbers) == {0, 1} and sum(one != other for one, other in pairwise(numbers)) > 1
    return not is_flag if numbers else guess.spells_dates(table, name)


def _holds_labels(table: Table, name: str) -> bool:
    cells = [cell for cell in map(str.strip, table.sample(name)) if cell]
    if not cells or _RESULT.fullmatch(name_key(name)) or all(cell[0] in "[{" for cell in cells):
        return False
    if guess.holds_numbers(table, [name]):
        return bool(_NUMBERED.fullmatch(name_key(name))) or all(re.fullmatch(r"\d{14,}", c) for c in cells)
    return not guess.spells_dates(table, name)


def _teams(table: Table) -> tuple[str, ...]:
    pairs = (pair for pair in _TEAMS if all(part.has(name) for part in table.parts for name in pair))
    return next((pair for pair in pairs if not guess.holds_numbers(table, pair)), ())
