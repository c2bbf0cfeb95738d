"""The form: a field for each option, and the way from its values to the keywords of `read` and `audit`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from oddsaudit.errors import InputError
from oddsaudit.inputs.keywords import IsColumn, Spec, names, specs
from oddsaudit.inputs.names import shown
from oddsaudit.options import table
from oddsaudit.options.audit import AuditOptions
from oddsaudit.options.common import FURTHER, LAYOUT, PRICES, RESULTS, VIEW
from oddsaudit.options.odds import OddsOptions
from oddsaudit.options.read import ReadOptions
from oddsaudit.options.table import Options, declared, flag

type Values = Mapping[str, Any]
"""What the page sends: the fields that are filled in, by name."""


@dataclass(frozen=True, kw_only=True)
class Field(table.Field):
    name: str
    """The keyword that it sets."""
    parse: type = str


def fields_of(*tables: type) -> dict[str, Field]:
    """The fields of these tables' options. A choice leaves out its default, which is the empty entry."""
    found = {}
    for name, option in (pair for each in tables for pair in declared(each).items()):
        if field := option.field:
            empty = field.empty or ("" if option.default is None else str(option.default))
            own: dict[str, Any] = {
                "empty": empty,
                "choices": [choice for choice in field.choices if choice != empty],
            }
            found[name] = Field(**vars(field) | own, name=name, parse=option.parse)
    return found


_SOURCES_HINT = "One column for a yes/no contract, or one for each outcome. Put the earliest prices first."
_ODDS_HINT = "One for each outcome, such as 2.6 2.4 4.3 or 6/4 8/13."

AUDIT = {
    "sources": Field(PRICES, "Prices and forecasts", "sources", _SOURCES_HINT, name="sources"),
    **fields_of(ReadOptions, AuditOptions),
}
GROUPS = {
    group: [field for field in AUDIT.values() if field.group == group]
    for group in (LAYOUT, PRICES, RESULTS, *FURTHER, VIEW)
}
CALCULATOR = {"odds": Field(PRICES, "Odds", hint=_ODDS_HINT, name="odds"), **fields_of(OddsOptions)}

_KINDS = {"prob": "Probabilities", "odds": "Odds"}
_FLAG_OR_QUOTATION = re.compile(r"""(?<!\w)(?:'[^']*'|"[^"]*"|--[a-z][a-z-]*)""")


def suggested(options: Options, is_column: IsColumn) -> Values:
    """The form's values for these keywords of `read`.

    >>> suggested({"scores": "home,away", "time": "day"}, lambda name: False)
    {'scores': ['home', 'away'], 'time': 'day', 'sources': []}
    """
    values = {
        name: names(options, name, is_column) if AUDIT[name].widget == "columns" else value
        for name, value in options.items()
        if name not in _KINDS
    }
    return values | {"sources": [_row(spec) for spec in specs(options, is_column)]}


def typed(values: Values, fields: Mapping[str, Field]) -> dict[str, Any]:
    """The values, with those of number fields as numbers."""
    return {name: _typed(value, fields[name]) for name, value in values.items()}


def keywords(values: Values) -> tuple[dict[str, Any], dict[str, Any]]:
    """The keywords of `read`, and those of `audit`.

    >>> keywords({"sources": [{"name": "", "kind": "prob", "columns": ["p"], "model": False}], "rng": "5"})
    ({'prob': {'p': ['p']}}, {'rng': 5})
    """
    options = typed(values, AUDIT)
    settings = {name: options.pop(name) for name in values if name in declared(AuditOptions)}
    sources = [{**each, "name": each["name"] or each["columns"][0]} for each in options.pop("sources", ())]
    if models := [source["name"] for source in sources if source["model"]]:
        options["model"] = [*models, options["model"]] if "model" in options else models
    return _by_kind(sources) | options, settings


def explain(error: InputError, fields: Mapping[str, Field]) -> dict[str, str | None]:
    """The message with options named as the page names them, and the field to show it beside.

    >>> explain(InputError("'--by' is no result. Try --labels.", option="outcome"), AUDIT)
    {'message': "'--by' is no result. Try “Result labels”.", 'field': 'outcome'}
    """
    labels = _KINDS | {name: field.label for name, field in fields.items()}
    renamed = {flag(name): f"“{label}”" for name, label in labels.items()}
    message = str(error).partition(" For example:\n  oddsaudit")[0]
    if error.option and error.option in fields:  # settings name themselves by keyword
        message = re.sub(f"^{error.option}(?= is )", flag(error.option), message)
    return {
        "message": _FLAG_OR_QUOTATION.sub(lambda match: renamed.get(match[0], match[0]), message),
        "field": "sources" if error.option in _KINDS and "sources" in fields else error.option,
    }


def _row(spec: Spec) -> Values:
    """A source that is named after its column is left unnamed, so that the name follows a change."""
    name = "" if spec.name == spec.columns[0] else spec.name
    return {"name": name, "kind": spec.kind, "columns": spec.columns, "model": False}


def _typed(value: Any, field: Field) -> Any:
    if field.parse not in (int, float):
        return value
    try:
        return field.parse(value)
    except ValueError:
        kind = "a whole number" if field.parse is int else "a number, such as 0.5"
        raise InputError(f"{shown(value)} is not {kind}.", option=field.name) from None


def _by_kind(sources: Sequence[Values]) -> dict[str, dict[str, list[str]]]:
    """`prob` and `odds`, in the order of the markets. `read` takes all of one kind, then all of the other."""
    kinds = [kind for kind, _ in groupby(source["kind"] for source in sources if not source["model"])]
    if len(kinds) > len(set(kinds)):
        raise InputError(
            "The order of these markets cannot be kept. Put those with odds next to each other.",
            option="odds",
        )
    found: dict[str, dict[str, list[str]]] = {kind: {} for kind in kinds}
    for source in sources:
        if any(source["name"] in named for named in found.values()):
            raise InputError(f"Two sources are named {shown(source['name'])}. Rename one.", option="prob")
        found.setdefault(source["kind"], {})[source["name"]] = source["columns"]
    return found
