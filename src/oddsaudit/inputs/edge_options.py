"""The keywords of `backtest` and `systems`: their values, and the sources and columns that they need read."""

import math
from collections.abc import Iterable
from typing import Any

from oddsaudit.errors import InputError
from oddsaudit.inputs.keywords import Options, names
from oddsaudit.inputs.names import listed, name_key, shown
from oddsaudit.inputs.reader import read_given
from oddsaudit.inputs.values.numbers import parse_number
from oddsaudit.inputs.values.where import parse_condition
from oddsaudit.markets import Markets
from oddsaudit.options.common import ALL, IN_MEMORY
from oddsaudit.options.read import ReadOptions
from oddsaudit.options.table import given
from oddsaudit.options.values import Data
from oddsaudit.source import CLOSE

RULE_WORDS = ("side", "odds", "price", "pick", "move", "month")
"""What a rule may ask for with no column of that name."""


def read_for_backtest(data: Data, reading: Options, options: Options) -> Markets:
    """`read`, with those of a known layout's sources that the options name, and their closing prices."""
    return read_given(data, given(ReadOptions, reading, "read"), _wanted(reading, options, closing=True))


def read_for_systems(data: Data, reading: Options, options: Options) -> Markets:
    """`read`, with the source to bet at, its earlier price, and the columns that a rule names."""
    by = names(reading, "by")
    known = {name_key(name) for name in (*by, *RULE_WORDS, *(f"bet_{word}" for word in RULE_WORDS))}
    columns = [parse_condition(text, by.__contains__, "rule").column for text in _conditions(options)]
    if more := [column for column in dict.fromkeys(columns) if name_key(column) not in known]:
        reading = {**reading, "by": [*by, *more]}
    return read_given(data, given(ReadOptions, reading, "read"), _wanted(reading, options, closing=False))


def with_sources(markets: Markets, options: Options, *, closing: bool) -> Markets:
    """The markets, read again from their files if they lack a source that the options name."""
    origin, have = markets.provenance, {name_key(source.name) for source in markets.sources}
    named = [
        *names(options, "belief", lambda _: True),
        *names(options, "at", lambda name: name_key(name) in have),
    ]
    on_disk = origin.paths and "-" not in origin.paths and IN_MEMORY not in origin.options.values()
    if all(name_key(name) in have for name in named) or not on_disk:
        return markets
    return read_given(origin.paths, origin.options, _wanted(origin.options, options, closing=closing))


def backtest_settings(markets: Markets, options: Options) -> dict[str, Any]:
    settings, sources = _checked(options), [source.name for source in markets.sources]
    if "belief" not in options:
        models = [source.name for source in markets.sources if source.role == "model"]
        if len(models) != 1:
            raise InputError(
                f"Name the source to believe with --belief: a sharp bookmaker, or your model. The sources read "
                f"are {listed(sources, 50)}.",
                option="belief",
            )
        settings["belief"] = models[0]
    if "at" in options:
        settings["at"] = tuple(names(options, "at", sources.__contains__))
    if "min_edge" in options:
        settings["min_edge"] = tuple(dict.fromkeys(map(_edge, names(options, "min_edge"))))
    return settings


def systems_settings(options: Options) -> dict[str, Any]:
    settings = _checked(options) | {"rule": tuple(_conditions(options))}
    if settings.get("tried", 1) != 1 and not settings["rule"]:
        raise InputError(
            "--tried is for a rule of your own (--rule). The search counts its own.", option="rule"
        )
    return settings


def _checked(options: Options) -> dict[str, Any]:
    tried = options.get("tried", 1)
    if not (isinstance(tried, int) and tried >= 1):
        raise InputError(f"tried is {tried!r}, and must be a whole number from 1.", option="tried")
    return dict(options)


def _wanted(reading: Options, options: Options, *, closing: bool) -> dict[str, str | None]:
    """Each source, with the option that names it; None for one that is read only if it is there.

    A backtest wants a `closing` price to judge its bets by, and a search the earlier price, for the move.
    """
    beliefs, at = names(options, "belief", lambda _: True), names(options, "at")
    if closing:
        extra = [name + CLOSE for name in (*beliefs, "pinnacle")]
        at = at or [ALL] * ("source" not in reading)
    else:
        extra = [name.removesuffix(CLOSE) for name in at]
    roles = ((extra, None), (beliefs, "belief"), (at, "at"))
    return {name: option for sources, option in roles for name in sources}


def _conditions(options: Options) -> list[str]:
    rule: str | Iterable[str] = options.get("rule", ())
    texts = rule.split(";") if isinstance(rule, str) else map(str, rule)
    return [text.strip() for text in texts if text.strip()]


def _edge(text: str) -> float:
    edge = parse_number(text, suffixes=("%",)) / (100 if text.endswith("%") else 1)
    if not (math.isfinite(edge) and edge >= 0 and (edge < 1 or text.endswith("%"))):
        raise InputError(
            f"--min-edge cannot be {shown(text)}. Give 0 or more, as a percentage such as 2%, or as a share "
            "under 1 such as 0.02.",
            option="min_edge",
        )
    return edge
