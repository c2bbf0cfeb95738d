"""Market sources whose names say that they were given in the wrong order."""

import re
from collections.abc import Sequence
from itertools import permutations

from oddsaudit.errors import InputError
from oddsaudit.inputs.values.outcomes import words
from oddsaudit.markets import Source

_EARLY = {"open", "opening", "opener", "early", "morning"}
_LATE = {"close", "closing", "closed", "final", "late"}


def check_order(sources: Sequence[Source], anyway: str) -> None:
    """A close that is taken for the earlier price would seem to prove the open inefficient."""
    for first, second in permutations((source for source in sources if source.role == "market"), 2):
        if first.stage < second.stage and _sounds_later(first.name, second.name):
            raise InputError(
                f"{first.name} is given before {second.name}, but by their names it is the later price. Give "
                f"market sources earliest first.{anyway}",
                option=first.quoted_as,
            )


def _sounds_later(name: str, other: str) -> bool:
    """
    >>> _sounds_later("ClosingOdds", "odds"), _sounds_later("PSCH", "PSH"), _sounds_later("close", "in_play")
    (True, True, False)
    """
    these, those = ({word.lower() for word in words(each)} for each in (name, other))
    if these & _EARLY or those & _LATE:
        return False
    if these & _LATE and those & _EARLY:
        return True
    football_data = re.sub("C(?=[HDA]$)", "", name) == other
    return football_data or (these != those and these - _LATE == those - _EARLY)
