"""Whether the events that share a value of some column also share their luck, whatever it is called."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from oddsaudit import progress
from oddsaudit.inputs.values import codes
from oddsaudit.markets import Markets
from oddsaudit.stats.arrays import Bools, Floats, Ints

_NUMBER = re.compile(r"(?:(?<![\w ])-)?\d{1,15}(?:\.\d+)?")
_FEWEST = 8  # values of about equal size; fewer are categories
_CORRELATION = 0.2  # a ladder has about 0.5, and categories that are mispriced by 15 points about 0.1
_STANDARD_ERRORS = 4.0
_CLOSE = 0.5  # the correlation of one question's prices, given its result; a winning margin has up to 0.3


def question_key(
    markets: Markets,
    keys: Mapping[str, Ints],
    known: str | None,
    spellings: Mapping[str, Sequence[str]],
    plain: Sequence[str],
) -> str | None:
    """Which of `keys` to cluster by. `known` is one that is already taken to identify questions.

    A coarser key replaces a finer one only if it also ties different values of the finer one together, as an
    event ties its strikes and a category does not. A `plain` number or date must show one question: its rows
    share a result and have close prices.
    """
    counts = {name: _effective_count(key) for name, key in keys.items()}
    names = [name for name in sorted(keys, key=lambda name: -counts[name]) if counts[name] >= _FEWEST]
    if not markets.sources or names in ([], [known]):
        return known
    source = max(markets.sources, key=lambda source: np.count_nonzero(markets.covered(source)))
    priced = np.flatnonzero(markets.covered(source))
    price, won = source.p[markets.fields.starts[priced]], markets.winner[priced] == 0
    surprise = _residuals(won.astype(float), price)  # refitted, so that a bias does not pass for dependence
    chance = np.clip(won - surprise, 1 / (len(won) + 1), len(won) / (len(won) + 1))
    spread = np.sqrt(chance * (1 - chance))
    for done, name in enumerate(names):
        progress.step("Looking for repeated questions", done, len(names))
        if known and counts[name] >= counts[known]:
            continue
        key = keys[name][priced]
        apart = codes.last_of_each(keys[known][priced]) if known else np.s_[:]
        if not _correlated(key[apart], surprise[apart], spread[apart]):
            continue
        if (
            _is_one_question(key, won, price, spellings.get(name, ()))
            if _fixes_result(key, won)
            else name not in plain
        ):
            known = name
    return known


def _effective_count(key: Ints) -> float:
    """The number of values, were they of equal size. An event without a value is alone."""
    sizes = np.bincount(key + 1).astype(float)
    return float(len(key) ** 2 / (sizes[0] + sizes[1:] @ sizes[1:]))


def _residuals(y: Floats, x: Floats) -> Floats:
    """What the least-squares line on `x` leaves of `y`."""
    x, y = x - x.mean(), y - y.mean()
    left: Floats = y - x * (x @ y / max(x @ x, 1e-12))
    return left


def _correlated(key: Ints, residual: Floats, spread: Floats, least: float = _CORRELATION) -> bool:
    """Whether residuals with one value of the key go together, or opposite ways, strongly and beyond chance.

    `spread` is each one's standard deviation. Pairs are weighted so that every event counts alike.
    """
    slot = key + 1
    sizes = np.bincount(slot)
    weight = np.where(sizes > 1, 1 / np.maximum(sizes - 1, 1), 0.0)
    weight[0] = 0

    def products(values: Floats) -> Floats:
        return np.asarray(np.bincount(slot, values) ** 2 - np.bincount(slot, values**2), float)

    observed, most = abs(weight @ products(residual)), weight @ products(spread)
    variance = 2 * weight**2 @ products(spread**2)
    return bool(observed > least * most and observed**2 > _STANDARD_ERRORS**2 * variance)


def _fixes_result(key: Ints, won: Bools) -> bool:
    sizes, wins = np.bincount(key + 1)[1:], np.bincount(key + 1, won)[1:]
    repeated = sizes > 1
    return bool(sizes[repeated & ((wins == 0) | (wins == sizes))].sum() >= 0.95 * sizes[repeated].sum())


def _is_one_question(key: Ints, won: Bools, price: Floats, spellings: Sequence[str]) -> bool:
    """A final score or a profit fixes the result too, but the result can be read off it, or its rows are
    scattered and their prices have little in common. Those of one question may have moved, or be of rivals."""
    wins, sizes = np.bincount(key + 1, won)[1:], np.bincount(key + 1)[1:]
    neighbours = np.count_nonzero((key[1:] == key[:-1]) & (key[1:] >= 0))
    is_grouped = bool(2 * neighbours > sizes.sum() - np.count_nonzero(sizes))
    rest = _residuals(price, won.astype(float))
    spread = np.full(len(rest), rest.std())
    if _spells_result(spellings, wins > 0, sizes > 0):  # so may ids, in a table that is sorted by its results
        is_place = np.count_nonzero(wins) == 1  # "1st" holds every winner
        return is_grouped and not is_place and _correlated(key, rest, spread, _CLOSE)
    return is_grouped or not np.ptp(price) or _correlated(key, rest, spread)


def _spells_result(spellings: Sequence[str], won: Bools, used: Bools) -> bool:
    """Whether the result can be read off the values: from their words, a number's size, or the larger of two."""
    values = [
        (spellings[code], bool(won[code]))
        for code in np.flatnonzero(used)[:: used.sum() // 2000 + 1].tolist()
        if code < len(spellings)
    ]
    numbers = [([*map(float, _NUMBER.findall(text))] or [0.0], wins) for text, wins in values]
    phrases = {(_NUMBER.sub("", text), wins) for text, wins in values}
    if len(phrases) == len(dict(phrases)) and 1 < len(phrases) <= len(values) / 3:
        return True
    for measure in (lambda each: each[0], lambda each: each[0] - each[-1], sum):
        ones, others = ([measure(each) for each, wins in numbers if wins == way] for way in (True, False))
        if ones and others and (max(ones) < min(others) or max(others) < min(ones)):
            return True
    return False
