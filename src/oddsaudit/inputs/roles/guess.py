"""What plain headers mean. A name is taken only where no other column has as good a claim."""

import math
import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from oddsaudit.errors import InputError
from oddsaudit.inputs.keywords import Spec
from oddsaudit.inputs.names import listed, name_key
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.values.dates import parse_time
from oddsaudit.inputs.values.numbers import parse_number
from oddsaudit.inputs.values.outcomes import SIDES, is_yes_or_no
from oddsaudit.options.table import Options, flag

_PLAIN = {  # patterns for a whole name, in lower case and without separators, best first
    "prob": (
        r"(yes|implied|market|predicted|forecast|win)?(probability|prob|price|chance)(yes)?(\(?%\)?)?",
        r"p|pyes|forecast|prediction|predicted|pred|yprob|ypred|phat|confidence|credence|lastprice",
    ),
    "odds": (r"(decimal|fractional|american)?odds|moneyline",),
    "outcome": (
        r"outcome|result|resolution",
        r"y|ytrue|won|win|winner|obs|observed|actual|happened|occurred|resolvedyes",
        r"resolved|correct|label|target",
    ),
    "time": (r"(match|game|event|race|forecast|price|snapshot)?date|datetime|timestamp|gameday", r"time|day"),
    "closed": (r"closed(at|time|date)?|resolved(at|time|date)|resolution(time|date)",),
    "scheduled": (r"scheduled(end|close|at|time|date)?|deadline|duedate|resolveby",),
    "forecaster": (r"forecaster|bookmaker|bookie|sportsbook|platform|source|method",),
    "market": (r"market(id)?", r"conditionid|ticker|id|slug"),
}
_RESULT_OR_SIDE = "|".join((*_PLAIN["outcome"][:2], "side|position"))
_REUSED = ("on", "by", "event", "cluster")  # these may name the date column without making it something else
_STEMS = {
    "odds": r"decimalodds|odds?|moneyline|ml",
    "prob": r"p|prob|probability|price|chance",
    "scores": r"scores?|goals|points|pts",
}


def column(table: Table, role: str) -> str | None:
    """The column whose name says that it plays this role."""
    for pattern in _PLAIN[role]:
        found = [name for name in table.header if re.fullmatch(pattern, name_key(name))]
        if role in ("time", "closed", "scheduled"):
            found = [name for name in found if holds_dates(table, name)]
        if found:
            return found[0] if len(found) == 1 else None
    return None


def open_roles(table: Table, options: Options, roles: Sequence[str]) -> dict[str, str]:
    """The columns with plain headers, for those of these roles that the options leave open."""
    found = {role: column(table, role) for role in roles if role not in options}
    named = [value for option, value in options.items() if isinstance(value, str) and option not in _REUSED]
    return {role: name for role, name in found.items() if name and name not in named}


def note_taken(table: Table, taken: Mapping[str, str]) -> None:
    if taken:
        flags = " ".join(f"{flag(role)} {shlex.quote(name)}" for role, name in taken.items())
        table.notes.append(f"Took from the column names: {flags}.")


def source(table: Table) -> Spec | None:
    """The one source that the headers name: a column for each side of a match, or a single column."""
    found = [
        Spec("odds" if kind == "odds" else "probability", kind, columns)
        for kind in ("odds", "prob")
        if (columns := _sided(table, _STEMS[kind]))
    ] or [Spec(name, kind, (name,)) for kind in ("odds", "prob") if (name := column(table, kind))]
    if not found and (columns := _sided(table, "")) and (numbers := _sampled(table, columns)):
        found = [Spec("probability", "prob", columns) if max(numbers) <= 1 else Spec("odds", "odds", columns)]
        if all(number == round(number) for number in numbers):  # goals, not prices
            return None
    return found[0] if len(found) == 1 else None


def results(table: Table, outcomes: int) -> dict[str, str]:
    """The `outcome` or `scores` option. Where both are there, the scores leave less room for doubt."""
    if outcomes > 1 and (scores := _sided(table, _STEMS["scores"])):
        return {"scores": ",".join(scores)}
    name = column(table, "outcome")
    if outcomes == 1:  # beside "won", an "outcome" of Yes may be the side that was priced
        named = [each for each in table.header if re.fullmatch(_RESULT_OR_SIDE, name_key(each))]
        binary = [each for each in named if _holds_yes_or_no(table, each)]
        if len(binary) > 1 or (binary and name is None):
            name = binary[0] if len(binary) == 1 and name_key(binary[0]) not in ("side", "position") else None
    return {"outcome": name} if name else {}


def holds_dates(table: Table, name: str) -> bool:
    """Whether most of the first cells are dates; if they are numbers, all. A column that starts empty may be."""
    seconds = [
        min(parse_time(cell), parse_time(cell, day_first=False), parse_time(cell, year_first=True))
        for cell in table.sample(name)
    ]
    allowed = 0 if holds_numbers(table, [name]) else sum(map(math.isfinite, seconds))
    return sum(map(math.isinf, seconds)) <= allowed


def holds_numbers(table: Table, names: Sequence[str]) -> bool:
    return bool(_sampled(table, names))


def spells_dates(table: Table, name: str) -> bool:
    """Whether a column holds dates that are not bare numbers, which may as well be ids."""
    return any(table.sample(name)) and holds_dates(table, name) and not holds_numbers(table, [name])


def offer(table: Table, known: Mapping[str, str]) -> dict[str, str]:
    """These options, completed from the first cells. This weaker guess is only ever offered."""
    found, rivals = dict(known), {"prob": "odds", "odds": "prob", "outcome": "scores"}
    for name in table.header:
        role = _role_by_content(table, name)
        if role and role not in found and rivals[role] not in found:
            found[role] = name
    prices = _sampled(table, [found["odds"]]) if table.has(found.get("odds", "")) else []
    if "outcome" in found and len(prices) == len(table.parts[0].sample) and min(prices, default=0) > 1:
        for name in filter(lambda name: name_key(name).endswith("id"), table.header):
            ids = table.sample(name)
            if 0.9 < sum(1 / odds for odds, id_ in zip(prices, ids, strict=False) if id_ == ids[0]) < 1.6:
                return found | {"event": name}
    return found


def unclear(table: Table, option: str, known: Mapping[str, str]) -> InputError:
    """Say that a column could not be told, with a command to try."""
    offered = offer(table, known)
    for needed, rival in (("prob", "odds"), ("outcome", "scores")):
        if rival not in offered:
            offered.setdefault(needed, "COLUMN")
    flags = " ".join(f"--{name} {shlex.quote(value)}" for name, value in offered.items())
    path = shlex.quote(table.files[0]) if len(table.files) == 1 else "PATH"
    what = "results" if option == "outcome" else "prices"
    history = "\nWhere prices over time are in a second table, give the table of results and --history."
    return InputError(
        f"{table.name}: cannot tell which column holds the {what}. "
        f"Its columns are {listed(table.header, 60)}.\n"
        f"Name the prices with --prob or --odds, and the results with --outcome or --scores. For example:\n"
        f"  oddsaudit audit {path} {flags}{history * ('COLUMN' in offered.values())}",
        option=option,
    )


def _role_by_content(table: Table, name: str) -> str | None:
    numbers = _sampled(table, [name])
    if _holds_yes_or_no(table, name) and len(set(table.sample(name))) > 1:
        return "outcome"
    if numbers and min(numbers) >= 0 and max(numbers) <= 1 and any(0 < number < 1 for number in numbers):
        return "prob"
    is_priced = re.search(r"odds|price|bsp$|^sp$", name_key(name))
    return "odds" if is_priced and numbers and min(numbers) > 1 else None


def _holds_yes_or_no(table: Table, name: str) -> bool:
    cells = [cell for cell in table.sample(name) if cell.strip()]
    return bool(cells) and 10 * sum(map(is_yes_or_no, cells)) >= 8 * len(cells)


def _sided(table: Table, stem: str) -> tuple[str, ...]:
    """Columns such as home_odds, draw_odds and away_odds, in that order, if there is one such set."""
    sets: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for place, spellings in enumerate(SIDES):
        side = f"(?:{'|'.join(spellings)})(?:win)?"
        for name in table.header:
            found = re.fullmatch(f"{side}({stem})|({stem}){side}", name_key(name))
            if found and (stem or _sampled(table, [name])):
                sets[found[1] or found[2] or ""][place] = name
    whole = [found for found in sets.values() if 0 in found and 2 in found]
    return tuple(name for _, name in sorted(whole[0].items())) if len(whole) == 1 else ()


def _sampled(table: Table, names: Sequence[str]) -> list[float]:
    """The first cells as numbers, if all of them are."""
    cells: Iterable[str] = (cell for name in names for cell in table.sample(name))
    numbers = [min(parse_number(cell), parse_number(cell, ",")) for cell in cells]
    return [] if any(map(math.isinf, numbers)) else list(filter(math.isfinite, numbers))
