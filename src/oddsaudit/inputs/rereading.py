"""Too good to be true: before a guess may give a startling result, the other readings are tried."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from oddsaudit import progress
from oddsaudit.errors import InputError, Reading
from oddsaudit.inputs.checks.fit import Fit, fit
from oddsaudit.inputs.checks.stage import checked
from oddsaudit.inputs.parse.stage import parse
from oddsaudit.inputs.roles.offers import Alternative, alternatives
from oddsaudit.inputs.roles.roles import Roles
from oddsaudit.inputs.roles.stage import choose_roles
from oddsaudit.inputs.shape.stage import shape
from oddsaudit.inputs.tables.stage import Tables
from oddsaudit.markets import Markets
from oddsaudit.options.table import Options

_SOURCES = 6
_DECISIVE = 2_000  # events: with more, a wrong reading could not look ordinary
_SAMPLE, _RUN = 20_000, 1_000  # rows of a large table that are read again, in runs that keep events whole
_LIKELIER = 3  # a log of the likelihood ratio: 20 to 1
_FEWEST = 30  # events, below which any reading looks ordinary
_OF_ROLES = (None, "outcome", "labels", "unit", "prob")


def refuse_if_misread(markets: Markets, tables: Tables, roles: Roles, options: Options) -> None:
    if roles.layout or options.get("trust"):
        return
    fits = _fits(markets)
    is_far = any(each.is_far for each in fits)
    if not is_far and (not fits or fits[0].events > _DECISIVE):
        return
    others = [other for other in alternatives(roles, options) if is_far or other.as_likely]
    better = [
        other.reading
        for other, after in _tried(others, tables, options)
        if _mends(fits, after)
        or (other.as_likely and (after[0].log_score - fits[0].log_score) * fits[0].events > _LIKELIER)
    ]
    if better:
        cause = (
            "as it was read, the results are further from the prices than in any real market"
            if is_far
            else "it can be read in more than one way"
        )
        raise InputError(
            f"{tables.main.name}: {cause}, and another reading fits {'well' if is_far else 'better'}. "
            f"{' '.join([*roles.table.notes[len(tables.main.notes) :], 'Say which is meant.'])}",
            option=next(iter(better[0].options)),
            readings=[*better, Reading("It was read rightly", {"trust": True})],
        )


def with_readings(error: InputError, tables: Tables, roles: Roles, options: Options) -> InputError:
    """The error, with any other readings under which it does not arise and the prices are ordinary."""
    if error.option not in _OF_ROLES:
        return error
    found = [
        other.reading
        for other, fits in _tried(alternatives(roles, options), tables, options)
        if all(each.is_ordinary and each.varies for each in fits)
        and (
            fits[0].events >= _FEWEST or other.as_likely or other.reading.options.keys() & {"side", "labels"}
        )
    ]
    return (
        InputError(error.cause, option=error.option, readings=[*found, *error.readings]) if found else error
    )


def narrowed(error: InputError, tables: Tables, options: Options) -> InputError:
    """An error about the roles, without those of its readings that the results rule out, if any is left."""
    tried = _tried(list(map(Alternative, error.readings)), tables, options)
    fitting = [other.reading for other, fits in tried if not any(each.is_far for each in fits)]
    return InputError(error.cause, option=error.option, readings=fitting) if fitting else error


def _fits(markets: Markets) -> list[Fit]:
    return [fit(markets, source) for source in markets.sources[:_SOURCES]]


def _mends(before: Sequence[Fit], after: Sequence[Fit]) -> bool:
    """Whether a source that was far out becomes ordinary, and no ordinary one is spoilt."""
    pairs = list(zip(before, after, strict=False))
    return not any(old.is_ordinary and new.is_far for old, new in pairs) and any(
        old.is_far
        and new.is_ordinary
        and new.varies  # a constant can fit by accident
        and new.events >= min(_FEWEST, old.events / 2)
        and new.is_clearly_better(old)
        for old, new in pairs
    )


def _tried(
    others: Sequence[Alternative], tables: Tables, options: Options
) -> Iterator[tuple[Alternative, list[Fit]]]:
    """Each reading that is not refused, with the fit of its sources."""
    if not others:
        return
    sample = tables.main.fork()
    with suppress(InputError):
        sample.load(
            str(value)
            for other in others
            for value in other.reading.options.values()
            if sample.has(str(value))
        )
        sample.drop(np.arange(len(sample)) // _RUN % (len(sample) // _SAMPLE + 1) > 0, "not in the sample")
    for done, other in enumerate(others):
        progress.step("Trying other readings", done, len(others))
        with suppress(InputError):
            roles = choose_roles(replace(tables, main=sample), {**options, **other.reading.options})
            yield other, _fits(checked(shape(parse(roles), roles), roles).markets)
