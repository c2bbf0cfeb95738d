"""Choosing the columns of a betting record: as named, by their headers, or by their cells."""

import math
import re
import shlex
from collections.abc import Iterable, Mapping

from oddsaudit.errors import InputError
from oddsaudit.inputs.betting.headers import CLOSE, FREE_BET, NAMED, UNNAMED, Headers, matching, plain_name
from oddsaudit.inputs.betting.lines import parse_line
from oddsaudit.inputs.keywords import names, one_name
from oddsaudit.inputs.names import MISSING, listed, name_key, value_key
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.values.numbers import parse_number
from oddsaudit.options.table import Options, flag, refuse_any

_OTHER = r"(other|opp|opponent|opposite|against|draw)"
_LINE = r"(line|spread|handicap|total|points?)"
_FUNDS = r"(stake|funds?|balance|bonus|promo(tion)?|offer)(type)?"
_STAKED = r"bet|(amount|money|units?|total)(bet|staked|wagered|risked)|invest(ed|ment)|spent|paid"
_GAIN = r"profit|p[n&/]?l|gain|net|w[io]n|loss|\+/|result|return|units"
_OTHER_GAIN = r"sp\b|bsp|clos|level|flat|potential|possible|expected|towin|cum|running|total|%"
_HELD = r"(my|bet)?(position|direction|contract|bought|token|outcome|choice|prediction)(name|side|type)?"
_ESSENTIAL = ("odds", "stake", "result", "profit", "closing")
_OTHER_CLOSES = rf"{CLOSE}(odds|price|line)?{_OTHER}\d?|{_OTHER}{CLOSE}(odds|price|line)?\d?"
_LINES = (rf"(bet|my|entry|taken)?{_LINE}(taken|bet)?", rf"({CLOSE}|final){_LINE}|{_LINE}(at)?{CLOSE}")


def choose(table: Table, options: Options, known: Mapping[str, list[str]]) -> Headers:
    """As the user named them, or else as the layout is `known` to have them, or else by their plain headers."""
    for option in NAMED.keys() - {"closing"} | {"prob"}:
        one_name(options, option, table.has)
    if "prob" in options:
        refuse_any(options, ("odds", "odds_format"), "cannot be used with --prob")
    else:
        refuse_any(options, ("unit",), "applies only to --prob")
    named = {role: names(options, role, table.has) for role in (*NAMED, "prob", "line") if role in options}
    named |= {role: [] for role, group in named.items() if group == ["none"] and not table.has("none")}
    if len(named.get("line", ())) not in (0, 2):
        raise InputError("--line takes two columns: the line taken, then the closing line.", option="line")
    for role, group in named.items():
        for name in group:
            table.require(name, role)
    chosen = {**known, **({"stake": []} if "contracts" in named else {}), **named}
    if "prob" in chosen:
        chosen["odds"] = chosen["prob"]
    guessed = _guessed(table, chosen)
    if told := {
        role: group for role, group in guessed.items() if role not in (*UNNAMED, "contracts", "funds")
    }:
        taken = " ".join(f"{flag(role)} {shlex.quote(','.join(group))}" for role, group in told.items())
        table.notes.append(f"Columns were taken as {taken}.")
    for role in guessed.keys() & {"odds", "stake", "result"}:
        table.require(guessed[role][0], role)
    chosen |= guessed
    _require_enough(table, chosen)
    return Headers(table, chosen)


def _guessed(table: Table, chosen: Mapping[str, list[str]]) -> dict[str, list[str]]:
    taken = {name_key(name) for group in chosen.values() for name in group}
    free = [name for name in table.header if name_key(name) not in taken]
    found: dict[str, list[str]] = {}
    lines = [matching(free, pattern)[:1] for pattern in _LINES]
    if not lines[0] and matching(free, NAMED["closing"][0]):  # the line taken may stand in "Reds -3"
        lines[0] = matching(free, UNNAMED["pick"][0])[:1]
    if not lines[1] and matching(free, NAMED["closing"][0]):  # beside closing odds, "close" is the line
        lines[1] = matching(free, CLOSE)[:1]
    if "line" not in chosen and all(lines) and _holds_points(table, *lines[0], *lines[1]):
        found["line"] = [*lines[0], *lines[1]]
        free = [name for name in free if name not in lines[1]]
    for role, patterns in (NAMED | UNNAMED).items():
        fitting = next(filter(None, (matching(free, pattern) for pattern in patterns)), [])
        if role in chosen or not fitting:
            continue
        if len(fitting) > 1 and role in _ESSENTIAL:
            raise InputError(
                f"{table.name}: any of {listed(fitting)} could hold the {role}. Name it with {flag(role)}.",
                option=role,
            )
        found[role] = fitting[:1]
    if "closing" in found:
        found["closing"] += matching(free, _OTHER_CLOSES)
    claimed = {name for role, group in found.items() if role != "pick" for name in group}
    for name in free:
        seen = None if name in claimed else _role_by_cells(name, table.sample(name))
        if seen and seen not in chosen and seen not in found:
            found[seen] = [name]
    if "profit" not in {**chosen, **found} and (profit := _profit_by_cells(table, free, {**chosen, **found})):
        found = {role: group for role, group in found.items() if group != [profit]} | {"profit": [profit]}
    if found.get("stake") == found.get("pick"):
        found.pop("pick", None)
    return found


def _role_by_cells(name: str, cells: Iterable[str]) -> str | None:
    """For a column whose header alone does not tell, but which would change the profit if it were passed over."""
    name, filled = plain_name(name), [cell for cell in cells if value_key(cell) not in MISSING]
    words = set(map(name_key, filled))
    if words and words <= {"back", "lay"}:
        return "side"
    if words and words <= {"yes", "no"} and re.fullmatch(_HELD, name):
        return "side"
    if filled and all(math.isfinite(min(parse_number(cell, mark) for mark in ".,")) for cell in filled):
        return "stake" if re.fullmatch(_STAKED, name) else None
    if re.fullmatch(_FUNDS, name) or any(re.fullmatch(FREE_BET, word) for word in words):
        return "funds"
    return None


def _profit_by_cells(table: Table, free: Iterable[str], roles: Mapping[str, list[str]]) -> str | None:
    """A column such as "Gain/Loss" or "+/-", in which the losses are the stakes and the wins are amounts too."""
    if not roles.get("stake"):
        return None

    def amounts(name: str) -> list[float]:
        return [parse_number(cell.replace(",", "."), suffixes=("u",)) for cell in table.sample(name)]

    for name in free:
        if re.search(_GAIN, name_key(name)) and not re.search(_OTHER_GAIN, name_key(name)):
            pairs = list(zip(amounts(name), amounts(roles["stake"][0]), strict=False))
            losses = [gain == -stake for gain, stake in pairs if gain < 0]
            if 2 * sum(losses) > len(losses) and any(0 < gain < math.inf and gain != 1 for gain, _ in pairs):
                return name
    return None


def _holds_points(table: Table, line: str, close: str) -> bool:
    """Whether a "closing line" is a spread or total like the line taken, and not odds."""
    if matching(table.header, NAMED["closing"][0]):
        return True
    pairs = zip(*(map(parse_line, table.sample(name)) for name in (line, close)), strict=False)
    both = [(taken, closed) for taken, closed in pairs if math.isfinite(taken + closed)]
    in_points = sum((4 * closed).is_integer() and abs(taken - closed) < 30 for taken, closed in both)
    return in_points >= 0.9 * len(both)


def _require_enough(table: Table, chosen: Mapping[str, list[str]]) -> None:
    for roles in (("odds",), ("result", "profit", "returns")):
        if not any(map(chosen.get, roles)):
            path = shlex.quote(table.files[0]) if len(table.files) == 1 else "PATH"
            raise InputError(
                f"{table.name}: cannot tell which column holds the {roles[0]}. Its columns are "
                f"{listed(table.header, 60)}. Name them:\n"
                f"  oddsaudit bets {path} --odds COLUMN --stake COLUMN --result COLUMN",
                option=roles[0],
            )
