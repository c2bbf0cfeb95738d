"""Readings that are only ever offered: where no guess can be made, and beside one that may be wrong."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, permutations

from oddsaudit.errors import InputError, Reading
from oddsaudit.inputs.keywords import Spec, one_name
from oddsaudit.inputs.names import listed, name_key, shown, tidy, value_key
from oddsaudit.inputs.roles import guess
from oddsaudit.inputs.roles.books import book_options, plain_book
from oddsaudit.inputs.roles.roles import Roles, named_columns
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.values import outcomes
from oddsaudit.options.table import Options

_MOST = 8
_LONGSHOT = 0.25  # prices below it may all lose, and be written from 0 to 1 all the same
_TRADED_SIDE = r"(taker|maker|trade)?(outcome)?side|position"
_SAYS = {
    "prob": "the prices are in {}",
    "odds": "the odds are in {}",
    "bid": "the bids are in {}",
    "ask": "the asks are in {}",
    "lay": "the lay odds are in {}",
    "outcome": "the result is in {}",
    "scores": "the scores are in {}",
    "side": "each price is for the side in {}",
    "event": "rows with one {} are an event",
}
_USUAL_CODES = (("1", "0", "2"), ("2", "1", "0"))  # for home, draw and away, beside 0, 1, 2


@dataclass(frozen=True)
class Alternative:
    reading: Reading
    as_likely: bool = False
    """Whether the names speak for it as much as for the reading that was taken, so that only results can tell."""


def described(options: Mapping[str, str]) -> Reading:
    text = ", and ".join(_SAYS[option].format(shown(value)) for option, value in options.items())
    return Reading(text[:1].upper() + text[1:], options)


def completed(table: Table, known: Mapping[str, str]) -> list[dict[str, str]]:
    """The ways to name the prices and the results, beside these options: by the names, or else by the cells."""
    prices: list[dict[str, str]] = [{}]
    if not known.keys() & {"prob", "odds", "ask"}:
        book = plain_book(table)  # one side of it alone would look biased
        named = guess.sources(table) or ([book] if book else _priced(table))
        prices = [book_options(spec) if spec.bids else {spec.kind: ",".join(spec.columns)} for spec in named]
    found = []
    for price in prices:
        results: list[dict[str, str]] = [{}]
        if not known.keys() & {"outcome", "scores"}:
            given = {**known, **price}
            columns = given.get("prob", given.get("odds", ""))
            width = 1 if table.has(columns) else columns.count(",") + 1
            results = guess.result_readings(table, width) or [{"outcome": name} for name in _answered(table)]
        found += [price | result | _event(table, price.get("odds")) for result in results]
    return found[:_MOST]


def unclear(table: Table, option: str, known: Mapping[str, str]) -> InputError:
    """Say that a column could not be told, with the readings that fit."""
    if table.parts[0].header_row and not guess.sources(table) and any(map(_is_value, table.header)):
        return InputError(
            f"{table.name}: row {table.parts[0].header_row} seems to hold values, not column names: "
            f"{listed(table.header, 10)}. Give the row of names with --header-row, or add one above the data.",
            option="header_row",
        )
    what = "results" if option == "outcome" else "prices"
    readings = list(map(described, completed(table, known)))
    if not readings and (row := _row_of_names(table)):
        option, readings = "header_row", [Reading(f"The column names are in row {row}", {"header_row": row})]
    path = shlex.quote(table.files[0]) if len(table.files) == 1 else "PATH"
    example = (
        f"\nFor example:\n  oddsaudit audit {path} --prob COLUMN --outcome COLUMN\nWhere the results or the "
        "prices are in a second table, add --join, or for prices over time --history. For a record of your own "
        "bets, run oddsaudit bets."
    )
    return InputError(
        f"{table.name}: cannot tell which column holds the {what}. Its columns are {listed(table.header, 60)}.\n"
        "Name the prices with --prob or --odds, and the results with --outcome or --scores."
        + example
        * (not readings),
        option=option,
        readings=readings,
    )


def alternatives(roles: Roles, given: Options) -> list[Alternative]:
    """The readings that differ from this one in a single thing that the user did not say."""
    table, specs = roles.table, roles.sources
    if roles.layout or not specs:
        return []
    found = list(_other_units(roles, given))
    result = one_name(roles.options, "outcome", table.has)
    width = max(len(spec.columns) for spec in specs)
    if width == 1 and not given.keys() & {"outcome", "scores", "labels"}:
        others = (name for name in _answered(table) if name != result)
        found += (Alternative(described({"outcome": name})) for name in islice(others, _MOST))
    if result and table.has(result) and not given.keys() & {"labels", "side"}:
        found += _other_sides(table, result, specs) if width == 1 else _other_codes(table, result, specs[0])
    if width == 1 and not given.keys() & {"prob", "odds"}:
        rivals = (spec for spec in _priced(table) if spec.columns != specs[0].columns)
        found += (Alternative(described({spec.kind: spec.name})) for spec in islice(rivals, _MOST))
    used = set(map(name_key, named_columns(table, roles.options, specs)))
    columns = ("outcome", "side", "prob", "odds")
    found = [
        each
        for each in found
        if not any(name_key(each.reading.options.get(role, "")) in used for role in columns)
    ]
    if specs[0].kind == "prob" and not given.keys() & {"prob", "odds", "bid", "unit"}:
        prices = specs[0].columns
        if all(map(table.has, prices)) and min(map(abs, guess.sampled(table, prices)), default=0) > 1:
            found.append(Alternative(described({"odds": ",".join(prices)})))
    return found


def _other_units(roles: Roles, given: Options) -> Iterator[Alternative]:
    for spec in roles.sources[:_MOST] if "unit" not in given else ():
        if spec.kind == "prob" and not roles.styles[spec.name]:
            unit = "percent" if len(roles.styles) == 1 else f"{spec.name}=percent"
            reading = Reading(f"In {shown(spec.name)}, 0.5 means 0.5%", {"unit": unit})
            says_so = bool(guess.IN_HUNDREDTHS.search(name_key(spec.columns[0])))
            if says_so or max(guess.sampled(roles.table, spec.columns), default=0) > _LONGSHOT:
                yield Alternative(reading, says_so)


def _other_sides(table: Table, result: str, specs: Sequence[Spec]) -> Iterator[Alternative]:
    answers = _values(table, result)
    yes, no = (
        [cell for cell in answers if outcomes.answer(cell) == way] for way in (outcomes.YES, outcomes.NO)
    )
    if len(yes) == len(no) == 1:
        yield Alternative(Reading("The prices are for No", {"labels": f"{no[0]},{yes[0]}"}))
    elif len(answers) == 2:
        for one, other in permutations(answers):
            meaning = f"{shown(one)} means Yes, and {shown(other)} No"
            yield Alternative(Reading(meaning, {"labels": f"{one},{other}"}))
    for first, third in (("1", "3"), ("1st", "3rd")):
        if len(answers) > 2 and {first, third} <= set(map(value_key, answers)):
            yield Alternative(Reading("They are finishing places, and the first wins", {"labels": first}))
    is_confidence = min(guess.sampled(table, specs[0].columns), default=0) >= 0.5
    sides = (
        name
        for name in table.header
        if name != result
        and (
            len(_values(table, name)) > 1 or guess.SIDE.fullmatch(name_key(name))
        )  # not a flag that is always 1
        and (guess.holds_yes_or_no(table, name) if yes or no else _overlap(table, name, answers))
    )
    for name in islice(sides, _MOST):
        yield Alternative(
            described({"side": name}), is_confidence and bool(guess.SIDE.fullmatch(name_key(name)))
        )


def _other_codes(table: Table, result: str, spec: Spec) -> Iterator[Alternative]:
    """Results that are numerals may stand for the price columns in any order."""
    codes, width = _values(table, result), len(spec.columns)
    if width == 3 and set(codes) <= {"0", "1", "2"}:
        codes = ["0", "1", "2"]
    if len(codes) != width or width > 4 or not all(code.removeprefix("-").isdecimal() for code in codes):
        return
    is_match = outcomes.sides(outcomes.distinctive(spec.columns)) == [0, 1, 2]
    for order in permutations(codes):
        pairs = listed(
            f"{code} is {name}" for code, name in zip(order, outcomes.distinctive(spec.columns), strict=True)
        )
        reading = Reading(f"In {shown(result)}, {pairs}", {"labels": ",".join(order)})
        yield Alternative(reading, is_match and order in _USUAL_CODES)


def _row_of_names(table: Table) -> int | None:
    """A row further down that has plain names for a price and a result."""
    part = table.parts[0]
    for row, cells in enumerate(part.sample if part.header_row else ()):
        if any(guess.is_plain(cell, "outcome") for cell in cells) and any(
            guess.is_plain(cell, role) for cell in cells for role in ("prob", "odds")
        ):
            with suppress(InputError):
                return int(next(part.batches([0]))[0][row])
            return part.header_row + row + 1
    return None


def _is_value(name: str) -> bool:
    return bool(re.fullmatch(r"\d*[.,]\d+%?|\d+%", name))


def _values(table: Table, name: str) -> list[str]:
    cells = {value_key(cell): tidy(cell) for cell in table.sample(name) if not outcomes.is_unsettled(cell)}
    return sorted(cells.values())


def _overlap(table: Table, name: str, answers: Sequence[str]) -> bool:
    return bool(set(map(value_key, _values(table, name))) & set(map(value_key, answers)))


def _answered(table: Table) -> list[str]:
    """The columns of Yes and No, but for those that name the side of a trade."""
    names = (name for name in table.header if not re.fullmatch(_TRADED_SIDE, name_key(name)))
    return [name for name in names if guess.holds_yes_or_no(table, name) and len(_values(table, name)) > 1]


def _priced(table: Table) -> list[Spec]:
    found = []
    for name in table.header:
        if guess.holds_probabilities(table, name):
            found.append(Spec(name, "prob", (name,)))
        elif (
            re.search(r"odds|price|bsp$|^sp$", name_key(name))
            and min(guess.sampled(table, [name]), default=0) > 1
        ):
            found.append(Spec(name, "odds", (name,)))
    return found


def _event(table: Table, odds: str | None) -> dict[str, str]:
    """The id whose first rows make a whole book."""
    prices = guess.sampled(table, [odds]) if odds and table.has(odds) else []
    if len(prices) == len(table.parts[0].sample) and min(prices, default=0) > 1:
        for name in filter(lambda name: name_key(name).endswith("id"), table.header):
            ids = table.sample(name)
            if 0.9 < sum(1 / each for each, id_ in zip(prices, ids, strict=False) if id_ == ids[0]) < 1.6:
                return {"event": name}
    return {}
