"""A rule's conditions: from the search's spans, to and from the text of `--rule`, and the bets that they pick."""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from oddsaudit.analyses.systems.features import Feature, Kind, Measured, Named
from oddsaudit.errors import InputError
from oddsaudit.inputs.names import did_you_mean, fold, listed, name_key, shown, tidy
from oddsaudit.inputs.values.numbers import HUNDREDTHS, parse_number
from oddsaudit.inputs.values.where import Condition, parse_condition
from oddsaudit.stats.arrays import Bools
from oddsaudit.stats.money.rule_grid import Spans

_COMPARE: dict[str, Callable[..., Bools]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_SPELT_OUT = {
    "side": {"home": "h", "draw": "d", "away": "a"},
    "pick": {"favorite": "favourite", "underdog": "outsider"},
}


@dataclass(frozen=True)
class Term(Condition):
    kind: Kind


def terms_of(spans: Spans, features: Sequence[Feature]) -> Iterator[Term]:
    for place, first, end in spans:
        feature = features[place]
        if isinstance(feature, Named):
            yield Term(feature.name, "=", feature.names[first], feature.kind)
            continue
        if first > 0:
            yield Term(feature.name, ">=", _written(feature, first - 1), feature.kind)
        if end <= len(feature.edges):
            yield Term(feature.name, "<", _written(feature, end - 1), feature.kind)


def parse_rule(texts: Sequence[str], features: Sequence[Feature]) -> tuple[list[Term], Bools]:
    """The user's conditions, and the bets that meet them all."""
    terms, masks = [], []
    for text in texts:
        condition = parse_condition(text, lambda name: bool(_called(name, features)), "rule")
        if not (found := _called(condition.column, features)):
            names = list(dict.fromkeys(feature.name for feature in features))
            raise InputError(
                f"A rule cannot ask for {shown(condition.column)} here. It may use {listed(names, 20)}; add a "
                "column of your own with --by.",
                option="rule",
            )
        feature = found[0 if condition.sign in _COMPARE else -1]
        terms.append(Term(feature.name, condition.sign, condition.value, feature.kind))
        masks.append(
            _named(feature, condition) if isinstance(feature, Named) else _measured(feature, condition)
        )
    return terms, np.logical_and.reduce(masks)


def _called(name: str, features: Sequence[Feature]) -> list[Feature]:
    return [feature for feature in features if name_key(feature.name) == name_key(name)]


def _written(feature: Measured, edge: int) -> str:
    value = float(feature.edges[edge])
    return (
        f"{value:.0%}" if feature.kind in ("move", "price") else np.format_float_positional(value, trim="-")
    )


def _named(feature: Named, condition: Condition) -> Bools:
    if condition.sign in _COMPARE:
        raise InputError(
            f"{feature.name} holds names and not numbers, so it takes = or !=, with {listed(feature.names, 12)}.",
            option="rule",
        )
    code_of = {fold(tidy(name)): code for code, name in enumerate(feature.names)}
    for long, short in _SPELT_OUT.get(feature.kind, {}).items():
        if short in code_of:
            code_of.setdefault(long, code_of[short])
    values = [condition.value] if fold(tidy(condition.value)) in code_of else condition.value.split(",")
    codes = []
    for value in map(str.strip, values):
        key = fold(tidy(value))
        if feature.kind == "month":
            key = fold(feature.names[int(key) - 1]) if key.isdecimal() and 1 <= int(key) <= 12 else key[:3]
        if key not in code_of:
            hint = did_you_mean(value, feature.names[:2000]) or f" It has {listed(feature.names, 12)}."
            raise InputError(f"No bet has {shown(value)} as its {feature.name}.{hint}", option="rule")
        codes.append(code_of[key])
    picked: Bools = np.isin(feature.codes, codes, invert=condition.sign == "!=")
    return picked & (feature.codes < len(feature.names))


def _measured(feature: Measured, condition: Condition) -> Bools:
    if condition.sign in _COMPARE:
        return _COMPARE[condition.sign](feature.values, _number(feature, condition.value))
    numbers = [_number(feature, value) for value in condition.value.split(",")]
    picked: Bools = np.isin(feature.values, numbers, invert=condition.sign == "!=")
    return picked & ~np.isnan(feature.values)


def _number(feature: Measured, text: str) -> float:
    number = parse_number(text.strip(), suffixes=HUNDREDTHS)
    if not math.isfinite(number):
        raise InputError(f"{feature.name} must be compared with a number, not {shown(text)}.", option="rule")
    if text.strip().endswith(HUNDREDTHS) and feature.kind != "column":
        return round(number / 100, 12)
    if feature.kind in ("price", "move") and abs(number) > 1:
        raise InputError(f"Write the {feature.name} as {number:g}% or as {number / 100:g}.", option="rule")
    return number
