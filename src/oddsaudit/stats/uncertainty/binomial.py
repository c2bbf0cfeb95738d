"""Many binomial draws, several times faster than numpy makes them."""

import numpy as np

from oddsaudit.stats.arrays import Floats

_SMOOTH = 10  # from this variance on, a skewed normal misses no cumulative probability by 0.002


def binomial_draws(trials: Floats, chance: Floats, draws: int, rng: np.random.Generator) -> Floats:
    """(G, draws) wins, from (G, 1) chances and (G, 1) or (G, draws) trials."""
    wins = np.empty((len(chance), draws))
    few = (trials * chance * (1 - chance)).min(axis=1) < _SMOOTH
    wins[few] = rng.binomial(trials[few].astype(np.intp), chance[few], (few.sum(), draws))
    wins[~few] = _skewed(rng.standard_normal(((~few).sum(), draws)), trials[~few], chance[~few])
    return wins


def _skewed(z: Floats, trials: Floats, chance: Floats) -> Floats:
    """Cornish and Fisher's expansion. Rounding adds a twelfth to the variance."""
    mean, skew = trials * chance, (1 - 2 * chance) / 6
    wins: Floats = skew * z
    wins += np.sqrt(mean * (1 - chance) - 1 / 12)
    wins *= z
    wins += mean - skew
    return np.clip(np.rint(wins, out=wins), 0, trials, out=wins)
