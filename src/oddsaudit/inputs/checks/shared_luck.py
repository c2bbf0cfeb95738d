"""Whether the events that share a value of some column also share their luck, whatever it is called."""

from collections.abc import Mapping

import numpy as np

from oddsaudit import progress
from oddsaudit.inputs.values import codes
from oddsaudit.markets import Markets
from oddsaudit.stats.arrays import Bools, Floats, Ints

_FEWEST = 8  # values of about equal size; fewer are categories
_CORRELATION = 0.2  # a ladder has about 0.5, and categories that are mispriced by 15 points about 0.1
_STANDARD_ERRORS = 4.0


def question_key(markets: Markets, keys: Mapping[str, Ints], known: str | None = None) -> str | None:
    """Which of `keys` to cluster by. `known` is one that is already taken to identify questions.

    A coarser key replaces a finer one only if it also ties different values of the finer one together, as an
    event ties its strikes and a category does not.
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
        if _correlated(key[apart], surprise[apart], spread[apart]) and not _restates_result(key, won, price):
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


def _correlated(key: Ints, residual: Floats, spread: Floats) -> bool:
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
    return bool(observed > _CORRELATION * most and observed**2 > _STANDARD_ERRORS**2 * variance)


def _restates_result(key: Ints, won: Bools, price: Floats) -> bool:
    """A final score fixes the result too, but its rows are scattered and their prices have no more in common."""
    sizes, wins = np.bincount(key + 1)[1:], np.bincount(key + 1, won)[1:]
    fixes_result = sizes[(wins == 0) | (wins == sizes)].sum() >= 0.95 * sizes.sum()
    neighbours = np.count_nonzero((key[1:] == key[:-1]) & (key[1:] >= 0))
    if not fixes_result or 2 * neighbours > sizes.sum() - np.count_nonzero(sizes) or not np.ptp(price):
        return False
    rest = _residuals(price, won.astype(float))
    return not _correlated(key, rest, np.full(len(rest), rest.std()))
