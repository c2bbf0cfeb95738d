"""The form: a field for each option, and the way from its values to the keywords of `read` and `audit`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Literal

from oddsaudit.analyses.settings import Settings
from oddsaudit.errors import InputError
from oddsaudit.inputs.keywords import IsColumn, Options, Spec, names, specs
from oddsaudit.inputs.layouts.football import BETS
from oddsaudit.inputs.names import flag, shown
from oddsaudit.inputs.parse.odds import FORMATS
from oddsaudit.inputs.shape.fair import DEFAULT_MARGIN
from oddsaudit.stats.prices.margins import METHODS

Widget = Literal[
    "sources", "checks", "column", "columns", "choice", "text", "number", "count", "flag", "file"
]
Values = Mapping[str, Any]
"""What the page sends: the fields that are filled in, by name."""


@dataclass(frozen=True)
class Field:
    name: str
    """The keyword that it sets."""
    label: str
    widget: Widget
    hint: str = ""
    default: str = ""
    """What holds while the field is empty, in words."""
    choices: Sequence[str] = ()


_OTHER_METHODS = [method for method in METHODS if method != DEFAULT_MARGIN]
_SOURCES_HINT = "One column for a yes/no contract, or one for each outcome. Put the earliest prices first."
_LABELS_HINT = "How the result names each price column, such as H,D,A."
_ON_HINT = "The columns that identify a question, such as Date,HomeTeam=home."
_FEE_HINT = "2% on winnings, kalshi or polymarket:RATE."

GROUPS = {
    "layout": (
        Field(
            "source",
            "Sources in the file",
            "checks",
            "With none ticked, it takes the usual ones, such as Pinnacle.",
        ),
        Field("bet", "Bet", "choice", default="1x2", choices=list(BETS)[1:]),
    ),
    "prices": (Field("sources", "Prices and forecasts", "sources", _SOURCES_HINT),),
    "results": (
        Field("outcome", "Result", "column", "What happened."),
        Field("scores", "Scores", "columns", "Two columns, in place of a result."),
        Field("time", "Date", "column", "For trends and backtests.", "automatic"),
        Field("cluster", "Cluster", "columns", "Rows that share it may be linked.", "automatic"),
    ),
    "Shape of the table": (
        Field("labels", "Result labels", "text", _LABELS_HINT, "automatic"),
        Field("event", "Event", "columns", "Where each row is one runner of a race."),
        Field("forecaster", "Forecaster", "column", "Where each row names its source."),
        Field("model", "Models", "text", "Sources that are forecasts under test."),
        Field("closed", "Actual close", "column", default="automatic"),
        Field("scheduled", "Scheduled end", "column", default="automatic"),
        Field("ordered", "The outcomes have an order", "flag"),
    ),
    "How cells are written": (
        Field("odds_format", "Odds format", "choice", default="automatic", choices=FORMATS),
        Field("unit", "Price unit", "choice", default="automatic", choices=["percent"]),
        Field("decimal", "Decimal mark", "choice", default="automatic", choices=["point", "comma"]),
        Field("date_order", "Date order", "choice", default="automatic", choices=["dmy", "mdy"]),
        Field("trust", "Skip the checks for swapped columns", "flag"),
    ),
    "A model in a second file": (
        Field("join", "Model file", "file", "Add its columns under Prices and forecasts."),
        Field("on", "Match on", "text", _ON_HINT),
        Field("aliases", "Other names", "file", "Two columns of names for one team."),
    ),
    "Analysis": (
        Field("fee", "Fee", "text", _FEE_HINT, "none"),
        Field(
            "price_floor", "Price floor", "number", "Returns skip cheaper claims.", str(Settings.price_floor)
        ),
        Field("kelly_fraction", "Kelly fraction", "number", "For backtests.", str(Settings.kelly_fraction)),
        Field("n_resamples", "Replayed histories", "count", default=str(Settings.n_resamples)),
        Field("rng", "Seed", "count", default=str(Settings.rng)),
    ),
    "view": (
        Field("bins", "Bands", "text", "A count, edges, or quantile:10.", str(Settings.bins)),
        Field(
            "margin", "Margin method", "choice", "How odds become chances.", DEFAULT_MARGIN, _OTHER_METHODS
        ),
        Field("by", "Group by", "columns", "Compare leagues, topics or years."),
    ),
}
"""The groups with a capital letter are shown under that title, among the further options."""

AUDIT = {field.name: field for group in GROUPS.values() for field in group}
CALCULATOR = {
    field.name: field
    for field in (
        Field("odds", "Odds", "text", "One for each outcome, such as 2.6 2.4 4.3 or 6/4 8/13."),
        AUDIT["odds_format"],
        AUDIT["margin"],
        Field("belief", "Your belief", "text", "For Kelly stakes: a chance for each, such as 45% 35% 20%."),
        Field("fraction", "Kelly fraction", "number", "0.5 is half Kelly.", "1"),
        AUDIT["fee"],
        Field("days", "Days to payout", "number", "For the return in a year."),
    )
}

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
    settings = {name: options.pop(name) for name in values if hasattr(Settings, name)}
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
    if field.widget not in ("number", "count"):
        return value
    try:
        return int(value) if field.widget == "count" else float(value)
    except ValueError:
        kind = "a whole number" if field.widget == "count" else "a number, such as 0.5"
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
