"""What plain headers mean. A column is taken where its name and its first cells fit, and no other's fit as well."""

import math
import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from oddsaudit.inputs.keywords import Spec
from oddsaudit.inputs.names import MISSING, name_key, value_key
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.values.dates import DAY, parse_time
from oddsaudit.inputs.values.numbers import HUNDREDTHS, parse_number
from oddsaudit.inputs.values.outcomes import SIDES, is_unsettled, is_yes_or_no, words
from oddsaudit.options.table import Options, flag

_WHEN = r"(at|on|time|date|datetime|ts|timestamp)?(iso|utc)?"
_PLAIN = {  # patterns for a whole name, in lower case and without separators, best first
    "prob": (
        r"(yes|implied|market|predicted|forecast|win)?(probability|prob|price|chance)(yes)?",
        r"p|pyes|forecast|prediction|predicted|pred|yprob|ypred|phat|confidence|credence|lastprice",
    ),
    "odds": (r"(decimal|fractional|american)?odds|moneyline",),
    "outcome": (
        r"outcome|result|resolution",
        r"y|ytrue|(is|has|did)?(won|win|winner)|obs|observed|actual|happened|occurred|resolved(yes|to)",
        r"answer|(ground)?truth|correct|label|target",
    ),
    "time": (
        r"(match|game|event|race|election|fixture|forecast|price|snapshot)?date|datetime|timestamp|gameday",
        r"time|day",
    ),
    "closed": (
        rf"(market)?(closed|ended|actual(close|end)){_WHEN}",
        rf"(market)?(close|closing){_WHEN}",
        rf"(date|time|actual)?(resolved|resolution|settled|settlement|closed){_WHEN}|(actualresolve|umaend){_WHEN}",
    ),
    "scheduled": (
        rf"(scheduled|planned|expected|original)(end|close|expiration|expiry)?{_WHEN}|(deadline|due|resolveby){_WHEN}",
        rf"(market|event)?(ends?|expiration|expiry|expires|maturity){_WHEN}",
        rf"(scheduled|planned|expected|latest)(resolve|resolution|settlement|expiration|close){_WHEN}",
    ),
    "forecaster": (r"forecaster|bookmaker|bookie|sportsbook|platform|source|method",),
    "market": (r"market(id)?", r"conditionid|ticker|id|slug"),
}
_WORDS = {  # a weaker claim, by one word of a longer name, which the cells must bear out
    "prob": {
        "p",
        "prob",
        "proba",
        "probs",
        "probability",
        "price",
        "chance",
        "confidence",
        "likelihood",
        "score",
    },
    "outcome": {"outcome", "result", "resolution", "won", "winner", "resolved", "true", "actual", "label"},
}
_OVER_UNDER = (("over",), ("exactly",), ("under",))
_FOR_NO = {"0", "no", "false", "neg", "negative"}
_STEMS = {
    "odds": r"decimalodds|odds?|moneyline|ml",
    "prob": r"p|prob|probability|price|chance",
    "scores": r"scores?|goals|points|pts",
}
SIDE = re.compile(
    r"(my|bet|taker|model)?(side|position|pick|choice|selection|call|guess|y?pred(iction|icted)?)(class|label)?"
)
FLAG = re.compile(r"(is|has|was)?(resolved|settled|closed|played|finished|completed?|final)")
"""Whether there is a result, and seldom the result itself."""
IN_HUNDREDTHS = re.compile(
    r"^(%|pct|percent(age)?)(?=.)|[(\[]?(in)?(%|¢|percent(age)?|pct|cents|0(to)?100)[)\]]?$"
)
_ENDS = ("closed", "scheduled")
_REUSED = ("on", "by", "event", "cluster")  # these may name the date column without making it something else


def candidates(table: Table, role: str) -> list[str]:
    """The columns with the best claim to a role."""
    fits = partial(_FITS.get(role, lambda *_: True), table)
    keys = {name: IN_HUNDREDTHS.sub("", name_key(name)) for name in table.header}
    tiers = [[name for name in keys if re.fullmatch(pattern, keys[name])] for pattern in _PLAIN[role]]
    for tier in tiers:
        if found := list(filter(fits, tier)):
            return found
    worded = [name for name in keys if _WORDS.get(role, set()) & _words(name)]
    if role == "prob" and any(holds_yes_or_no(table, name) for tier in tiers for name in tier):
        worded = worded or list(keys)  # beside a classifier's prediction, any name will do
    is_sure = holds_probabilities if role == "prob" else holds_yes_or_no
    if found := [name for name in worded if is_sure(table, name)]:
        return [
            name for name in found if not FLAG.fullmatch(keys[name]) and not _words(name) & _FOR_NO
        ] or found
    if role == "prob" and not any(holds_probabilities(table, name) for name in keys):
        return next(filter(None, tiers), [])  # so that its cells get their own message
    return []


def column(table: Table, role: str) -> str | None:
    """The one column that plays this role. Of several ends, any is better than none."""
    found = candidates(table, role)
    return found[0] if len(found) == 1 or (found and role in _ENDS) else None


def open_roles(table: Table, options: Options, roles: Sequence[str]) -> dict[str, str]:
    """The columns with plain headers, for those of these roles that the options leave open."""
    found = {role: column(table, role) for role in roles if role not in options}
    if found.get("closed") and "scheduled" in found and not found["scheduled"]:
        found |= _close_as_schedule(table, found["closed"] or "")
    named = [value for option, value in options.items() if isinstance(value, str) and option not in _REUSED]
    return {role: name for role, name in found.items() if name and name not in named}


def note_taken(table: Table, taken: Mapping[str, str]) -> None:
    if taken:
        flags = " ".join(f"{flag(role)} {shlex.quote(name)}" for role, name in taken.items())
        table.notes.append(f"Took from the column names: {flags}.")


def sources(table: Table) -> list[Spec]:
    """The sources that the headers name: a column for each side of a match, or single columns."""
    found = [
        Spec("odds" if kind == "odds" else "probability", kind, columns)
        for kind in ("odds", "prob")
        if (columns := _sided(table, _STEMS[kind]) or _sided(table, _STEMS[kind], _OVER_UNDER))
    ]
    if found:
        return found
    found = [Spec(name, kind, (name,)) for kind in ("odds", "prob") for name in candidates(table, kind)]
    plain = [spec for spec in found if is_plain(spec.name, spec.kind)]
    columns = () if plain else _sided(table, "")
    if any(not number.is_integer() for number in sampled(table, columns)):  # not goals
        is_odds = max(sampled(table, columns)) > 1
        return [Spec("odds", "odds", columns) if is_odds else Spec("probability", "prob", columns)]
    return plain or found


def source(table: Table) -> Spec | None:
    found = sources(table)
    return found[0] if len(found) == 1 else None


def result_readings(table: Table, outcomes: int) -> list[dict[str, str]]:
    """The sensible values of `outcome` and `side`, or of `scores`, which leave less room for doubt."""
    if outcomes > 1 and (scores := _sided(table, _STEMS["scores"])):
        return [{"scores": ",".join(scores)}]
    named = candidates(table, "outcome")
    if outcomes > 1:
        return [{"outcome": name} for name in named]
    # Beside "won", an "outcome" of Yes may be the side that was priced.
    rivals = [name for name in table.header if re.fullmatch("|".join(_PLAIN["outcome"][:2]), name_key(name))]
    binary = [name for name in rivals if holds_yes_or_no(table, name)]
    found = [{"outcome": name} for name in binary or named]
    sides = [
        name
        for name in table.header
        if name_key(name) in ("side", "position") and holds_yes_or_no(table, name)
    ]
    return found + [reading | {"side": side} for reading in found for side in sides]


def unit(table: Table, spec: Spec) -> str | None:
    """Percent, where a name says so and the cells cannot be fractions."""
    says_so = spec.kind == "prob" and all(IN_HUNDREDTHS.search(name_key(name)) for name in spec.columns)
    return "percent" if says_so and max(sampled(table, spec.columns), default=0) > 1 else None


def holds_probabilities(table: Table, name: str) -> bool:
    numbers = sampled(table, [name])
    top = 100 if IN_HUNDREDTHS.search(name_key(name)) else 1
    return bool(numbers) and min(numbers) >= 0 and max(numbers) <= top and not set(numbers) <= {0, 1}


def holds_yes_or_no(table: Table, name: str) -> bool:
    cells = [cell for cell in table.sample(name) if not is_unsettled(cell)]
    return bool(cells) and 10 * sum(map(is_yes_or_no, cells)) >= 8 * len(cells)


def holds_dates(table: Table, name: str) -> bool:
    """Whether most of the first cells are dates; if they are numbers, all. A column that starts empty may be."""
    seconds = list(map(_any_time, table.sample(name)))
    allowed = 0 if holds_numbers(table, [name]) else sum(map(math.isfinite, seconds))
    return sum(map(math.isinf, seconds)) <= allowed


def holds_numbers(table: Table, names: Sequence[str]) -> bool:
    return bool(sampled(table, names))


def spells_dates(table: Table, name: str) -> bool:
    """Whether a column holds dates that are not bare numbers, which may as well be ids."""
    return any(table.sample(name)) and holds_dates(table, name) and not holds_numbers(table, [name])


def sampled(table: Table, names: Sequence[str]) -> list[float]:
    """The first cells as numbers, if all of them are."""
    cells: Iterable[str] = (cell for name in names for cell in table.sample(name))
    numbers = []
    for cell in cells:
        number = min(parse_number(cell, mark, HUNDREDTHS) for mark in ".,")
        if math.isinf(number):
            return []
        numbers.append(number / 100 if cell.rstrip().endswith(HUNDREDTHS) else number)
    return list(filter(math.isfinite, numbers))


def _may_be_prices(table: Table, name: str) -> bool:
    """Not a prediction of Yes or No, and not the price of a share."""
    cells = [cell for cell in table.sample(name) if value_key(cell) not in MISSING]
    numbers = [min(parse_number(cell, mark, HUNDREDTHS) for mark in ".,") for cell in cells]
    usual = [number for number in numbers if 0 <= number <= 100]
    return not cells or (2 * len(usual) > len(cells) and not set(usual) <= {0, 1})


def _may_be_an_end(table: Table, name: str) -> bool:
    """A bare "close" may be a price, and a bare "resolution" that starts empty a result."""
    is_dated = re.search(r"date|time|at$|ts$", name_key(name)) or min(sampled(table, [name]), default=0) > 1e8
    return holds_dates(table, name) if is_dated else spells_dates(table, name)


_FITS = {"prob": _may_be_prices, "time": holds_dates, "closed": _may_be_an_end, "scheduled": _may_be_an_end}


def _words(name: str) -> set[str]:
    return set(map(str.lower, words(name)))


def is_plain(name: str, role: str) -> bool:
    return bool(re.fullmatch("|".join(_PLAIN[role]), IN_HUNDREDTHS.sub("", name_key(name))))


def _any_time(cell: str) -> float:
    seconds = parse_time(cell)
    return (
        min(parse_time(cell, day_first=False), parse_time(cell, year_first=True))
        if math.isinf(seconds)
        else seconds
    )


def _close_as_schedule(table: Table, close: str) -> dict[str, str | None]:
    """A "close time" is a plan, and not a fact, where some markets were resolved days before it."""
    for name in table.header:
        if name != close and re.fullmatch(_PLAIN["closed"][-1], name_key(name)):
            pairs = zip(table.sample(close), table.sample(name), strict=False)
            if any(DAY < _any_time(due) - _any_time(resolved) < math.inf for due, resolved in pairs):
                return {"closed": name, "scheduled": close}
    return {}


def _sided(table: Table, stem: str, sides: Sequence[Sequence[str]] = SIDES) -> tuple[str, ...]:
    """Columns such as home_odds, draw_odds and away_odds, in that order, if there is one such set."""
    sets: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for place, spellings in enumerate(sides):
        side = f"(?:{'|'.join(spellings)})(?:win)?"
        for name in table.header:
            found = re.fullmatch(f"{side}({stem})|({stem}){side}", IN_HUNDREDTHS.sub("", name_key(name)))
            if found and (stem or sampled(table, [name])):
                sets[found[1] or found[2] or ""][place] = name
    whole = [found for found in sets.values() if 0 in found and 2 in found]
    return tuple(name for _, name in sorted(whole[0].items())) if len(whole) == 1 else ()
