"""What a tournament's organiser and its forecasters ask first."""

import math
from collections.abc import Iterator, Sequence

from oddsaudit.analyses.ranking.baselines import LEVEL, Baseline
from oddsaudit.analyses.ranking.crowd import Method
from oddsaudit.analyses.ranking.leaderboard import Entry, Tournament
from oddsaudit.records import Answer
from oddsaudit.report.formats import clipped
from oddsaudit.report.words.numbers import counted, listed

POOLS: dict[Method, str] = {
    "median": "median",
    "mean": "mean",
    "geometric": "geometric mean of odds",
    "extremised": "geometric mean of odds, made bolder or milder",
}

_MOST_BASELINES = 4


def answers(found: Tournament) -> Iterator[Answer]:
    yield Answer("Who is best?", best(found))
    for baseline in found.baselines[:_MOST_BASELINES]:
        yield Answer(f"Does anyone beat {called(baseline)}?", beaten(baseline))
    yield Answer("Did the choice of questions matter?", _choice(found))
    yield Answer("Can everyone be compared?", linked(found))
    if found.crowd and found.forecasters > 2:
        yield Answer("How are the forecasts best combined?", pooled(found))


def main_group(found: Tournament) -> Sequence[Entry]:
    """The largest group; nobody if no two share a question."""
    size = found.groups[0].forecasters
    return found.leaderboard[:size] if size > 1 else ()


def best(found: Tournament) -> str:
    if not (group := main_group(found)):
        return "It cannot be said: no two forecasters answered the same question."
    leaders = [entry for entry in group if entry.rank.value == 1]
    where = " in the largest group" * (len(found.groups) > 1)
    if len(leaders) > 1:
        return f"{_names(leaders)} share first place of {len(group):,}{where}."
    first = leaders[0]
    lead = f"{_names(leaders)} is first of {len(group):,}{where}."
    if first.rank.high == 1:
        return f"{lead} That lead is more than luck."
    return f"{lead} Luck aside, their place could be anywhere from 1 to {first.rank.high:,}."


def called(baseline: Baseline) -> str:
    is_plain = baseline.name.casefold() == baseline.kind
    return f"the {baseline.kind}" if is_plain or baseline.kind == "crowd" else clipped(baseline.name, 60)


def beaten(baseline: Baseline) -> str:
    ahead = f"{baseline.ahead:,} of {baseline.compared:,} scored better on the questions that both answered"
    if baseline.better:
        names = listed([clipped(name, 60) for name in baseline.better])
        return f"Yes: {names}, by more than luck. In all, {ahead}."
    if not baseline.compared:
        return "It cannot be said: nobody answered the same questions."
    if not baseline.ahead:
        return "No. Nobody scored better on the questions that both answered."
    return f"Not clearly. {ahead}, but luck could explain each of them."


def linked(found: Tournament) -> str:
    if len(found.groups) == 1:
        return f"Yes: shared questions link all {found.forecasters:,} forecasters."
    sizes = listed([f"{group.forecasters:,}" for group in found.groups], 6)
    return (
        f"No: they fall into {len(found.groups):,} groups that share no question, with {sizes} forecasters. "
        "Each group is ranked on its own."
    )


def pooled(found: Tournament) -> str:
    median, lowest = found.crowd[0], min(found.crowd, key=lambda pool: pool.score)
    if lowest is median:
        return f"Take the median. No other way did better on {counted(median.n, 'question')}."
    name = POOLS[lowest.method] + "," * (lowest.power is not None)
    gain = f"The {name} had {1 - lowest.score / median.score:.1%} less error than the median"
    if math.isnan(lowest.adjusted_pvalue) or lowest.adjusted_pvalue >= LEVEL:
        return f"The median will do. {gain}, which could be luck."
    how = f" Raise its odds to the power {lowest.power:.2f}." if lowest.power else ""
    return f"{gain}, which is more than luck.{how}"


def _choice(found: Tournament) -> str:
    if not (group := main_group(found)):
        return "It cannot be said. Each score is of other questions."
    if min(entry.n for entry in group) == found.groups[0].questions:
        return "No. They all answered the same questions."
    raw = min(group, key=lambda entry: entry.score)
    if raw.rank.value == 1:
        return f"Not at the top: {_names([raw])} is first both before and after allowing for it."
    return (
        f"Yes. {_names([raw])} has the best raw score, but is in place "
        f"{raw.rank.value:,} once easy questions and short records are allowed for."
    )


def _names(entries: Sequence[Entry]) -> str:
    return listed([clipped(entry.name, 60) for entry in entries])
