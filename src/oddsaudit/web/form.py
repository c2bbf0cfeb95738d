"""Between the form's values and the keywords of a task, and from an error to the field at fault."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from oddsaudit.errors import InputError, Reading
from oddsaudit.inputs.keywords import IsColumn, Spec, names, specs
from oddsaudit.inputs.names import shown
from oddsaudit.options.table import Options, flag
from oddsaudit.web.fields import Field

type Values = Mapping[str, Any]
"""The fields that are filled in. The page knows them by key, and the functions here by keyword."""
type Fields = Mapping[str, Field]

_KINDS = {"prob": "Probabilities", "odds": "Odds"}
_RESULTS = {"outcome", "scores"}
_FLAG_OR_QUOTATION = re.compile(r"""(?<!\w)(?:'[^']*'|"[^"]*"|--[a-z][a-z-]*)""")
_FOR_A_TERMINAL = re.compile(r"\sFor example:\n  oddsaudit.*", re.DOTALL)
_ALIASES = "Pair names in a file for --aliases.", "Pair them under “Match the names”."


def by_keyword(sent: Values, fields: Fields) -> dict[str, Any]:
    return {name: sent[field.key] for name, field in fields.items() if field.key in sent}


def by_key(values: Values, fields: Fields) -> dict[str, Any]:
    return {fields[name].key: value for name, value in values.items()}


def values_of(options: Options, fields: Fields, is_column: IsColumn) -> dict[str, Any]:
    """The form's values for these keywords.

    >>> from oddsaudit.web.fields import FIELDS
    >>> values_of({"scores": "home,away", "where": ["a=1", "b<2"]}, FIELDS["audit"], lambda name: False)
    {'scores': ['home', 'away'], 'where': 'a=1; b<2'}
    """
    values: dict[str, Any] = {}
    for name, value in options.items():
        if name not in fields or value is None:
            continue
        if fields[name].widget in ("columns", "checks"):
            values[name] = names(options, name, is_column)
        elif isinstance(value, list | tuple):
            values[name] = ("; " if fields[name].many else ",").join(map(str, value))
        else:
            values[name] = value if isinstance(value, bool) else str(value)
    priced = {kind: value for kind, value in options.items() if kind in _KINDS and value is not None}
    if priced and "sources" in fields:
        values["sources"] = [_row(spec, names(options, "model")) for spec in specs(priced, is_column)]
    return values


def keywords(values: Values, fields: Fields) -> dict[str, Any]:
    """
    >>> from oddsaudit.web.fields import FIELDS
    >>> row = {"name": "", "kind": "prob", "columns": ["p"], "model": False}
    >>> keywords({"sources": [row], "rng": "5"}, FIELDS["audit"])
    {'prob': {'p': ['p']}, 'rng': 5}
    """
    options = {name: _typed(value, fields[name]) for name, value in values.items()}
    sources = [{**each, "name": each["name"] or each["columns"][0]} for each in options.pop("sources", ())]
    if models := [source["name"] for source in sources if source["model"]]:
        options["model"] = [*models, *names(options, "model")]
    return _by_kind(sources) | options


def with_reading(
    values: Values, options: Options, reading: Reading, fields: Fields, is_column: IsColumn
) -> Values:
    """The form once this reading is chosen. `options` are the keywords that it was offered for."""
    changed = set(reading.options) | (_RESULTS if reading.options.keys() & _RESULTS else set())
    chosen = dict(reading.options)
    if "sources" in fields and changed & _KINDS.keys():
        chosen = {name: value for name, value in options.items() if name in (*_KINDS, "model")} | chosen
    kept = {name: value for name, value in values.items() if name not in changed}
    new = values_of(chosen, fields, is_column)
    return kept | {name: value for name, value in new.items() if name != "model" or name in changed}


def in_page_words(text: str, fields: Fields) -> str:
    """With options named as the page names them.

    >>> from oddsaudit.web.fields import FIELDS
    >>> in_page_words("'--by' is no result. Try --labels.", FIELDS["audit"])
    "'--by' is no result. Try “Result labels”."
    """
    labels = _KINDS | {name: field.label for name, field in fields.items()}
    renamed = {flag(name): f"“{label}”" for name, label in labels.items()}
    text = _FOR_A_TERMINAL.sub("", text).replace(*_ALIASES)
    return _FLAG_OR_QUOTATION.sub(lambda match: renamed.get(match[0], match[0]), text)


def explain(error: InputError, fields: Fields, values: Values) -> dict[str, Any]:
    """The message; the key of the field to show it beside; and the column, if a cell is at fault."""
    message, name = error.cause, error.option
    if name and name in fields:  # settings name themselves by keyword
        message = re.sub(f"^{name}(?= is )", flag(name), message)
    if name in _KINDS and "sources" in fields:
        name = "sources"
    # The error's option is the remedy, such as a unit. Of a bad cell, the field at fault is that of its column.
    held = [
        (own, column) for own, column in _columns(values, fields) if f", column {shown(column)}: " in message
    ]
    name, column = next((pair for pair in held if pair[0] == name), held[0] if held else (name, None))
    if name == "source" and ", column " in message:
        name = None  # a known layout's columns have no field
    field = fields[name].key if name and name in fields else None
    return {"message": in_page_words(message, fields), "field": field, "column": column}


def _columns(values: Values, fields: Fields) -> Iterator[tuple[str, str]]:
    for name, value in values.items():
        if name == "sources":
            yield from ((name, column) for row in value for column in row["columns"])
        elif fields[name].widget in ("column", "columns"):
            yield from ((name, column) for column in ([value] if isinstance(value, str) else value))


def _row(spec: Spec, models: Sequence[str]) -> Values:
    """A source that is named after its column is left unnamed, so that the name follows a change."""
    name = "" if spec.name == spec.columns[0] else spec.name
    return {"name": name, "kind": spec.kind, "columns": list(spec.columns), "model": spec.name in models}


def _typed(value: Any, field: Field) -> Any:
    if field.many and field.widget == "text" and ";" in value:
        return [item.strip() for item in value.split(";") if item.strip()]
    if field.parse not in (int, float):
        return value
    try:
        return field.parse(value)
    except ValueError:
        kind = "a whole number" if field.parse is int else "a number, such as 0.5"
        raise InputError(f"{shown(value)} is not {kind}.", option=field.name) from None


def _by_kind(sources: Sequence[Values]) -> dict[str, dict[str, list[str]]]:
    """The keywords `prob` and `odds`."""
    found: dict[str, dict[str, list[str]]] = {}
    for source in sources:
        if any(source["name"] in named for named in found.values()):
            raise InputError(f"Two sources are named {shown(source['name'])}. Rename one.", option="prob")
        found.setdefault(source["kind"], {})[source["name"]] = source["columns"]
    return found
