"""Which market prices came first. The order in which they were given says nothing."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import combinations, permutations

from oddsaudit.errors import InputError
from oddsaudit.inputs.keywords import known, names
from oddsaudit.inputs.names import listed
from oddsaudit.inputs.values.outcomes import words
from oddsaudit.markets import Markets
from oddsaudit.options.table import Options
from oddsaudit.source import EARLY, LATE, Source

_OTHER_DAY = {
    "prev",
    "previous",
    "prior",
    "yesterday",
    "next",
    "tomorrow",
}  # yesterday's close precedes an open

type Before = set[tuple[str, str]]
"""Pairs of an earlier and a later source."""


def ordered(markets: Markets, options: Options, of_layout: Collection[str], notes: list[str]) -> Markets:
    """With each market source's stage, from `order`, the layout or clear names, and what those leave open."""
    prices = [source for source in markets.sources if source.role == "market"]
    given = _given(options, markets.sources)
    placed = [source for source in prices if source.name in of_layout and source.name not in given]
    own = {source.name for source in prices} - {*of_layout, *given}
    if len(prices) < 2 or not (own or given):
        return markets
    before = set(combinations(given, 2)) | {
        (a.name, b.name) for a, b in permutations(placed, 2) if b.is_later_than(a)
    }
    unlisted = [source.name for source in prices if source.name not in given]
    by_name = {(a, b) for a, b in permutations(unlisted, 2) if own & {a, b} and _sounds_later(b, a)}
    before |= by_name
    settled = (
        before | {pair[::-1] for pair in before} | {(a.name, b.name) for a, b in permutations(placed, 2)}
    )
    stages, every = (
        _stages([source.name for source in prices], before),
        sorted(source.name for source in prices),
    )
    unordered = {a: frozenset(b for b in every if b != a and (a, b) not in settled) for a in every}
    if by_name:
        notes.append(f"By their names, {listed([f'{a} came before {b}' for a, b in sorted(by_name)])}.")
    if unknown := [name for name in every if unordered[name]]:
        notes.append(
            f"The order in time of {listed(unknown)} is not known, so only what holds in every order is claimed. "
            "Give it with --order, earliest first. If one is a forecast and not a price, name it with --model."
        )
    sources = (
        replace(each, stage=stages[each.name], unordered=unordered[each.name])
        if each.name in stages
        else each
        for each in markets.sources
    )
    return replace(markets, sources=tuple(sources))


def _given(options: Options, sources: Sequence[Source]) -> list[str]:
    every = [source.name for source in sources]
    given = known(names(options, "order", every.__contains__), every, "order")
    if models := [source.name for source in sources if source.name in given and source.role == "model"]:
        raise InputError(
            f"--order is for market prices, and {listed(models)} is a model. Leave it out.", option="order"
        )
    if "order" in options and not len(set(given)) == len(given) > 1:
        raise InputError(
            "--order takes two or more market sources, each once, earliest first.", option="order"
        )
    return given


def _stages(sources: Sequence[str], before: Before) -> dict[str, int]:
    """The length of the longest chain of earlier sources."""
    stages = dict.fromkeys(sources, 0)
    for _ in sources:
        for earlier, later in before:
            stages[later] = max(stages[later], stages[earlier] + 1)
    return stages


def _sounds_later(name: str, other: str) -> bool:
    """
    >>> _sounds_later("ClosingOdds", "odds"), _sounds_later("PSCH", "PSH"), _sounds_later("close", "in_play")
    (True, True, False)
    """
    these, those = ({word.lower() for word in words(each)} for each in (name, other))
    if these & EARLY or those & LATE or (these ^ those) & _OTHER_DAY:
        return False
    if these & LATE and those & EARLY:
        return True
    football_data = re.sub("C(?=[HDA]$)", "", name) == other
    return football_data or (these != those and these - LATE == those - EARLY)
