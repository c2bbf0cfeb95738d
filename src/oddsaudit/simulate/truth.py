"""True chances, and winners drawn from them."""

import numpy as np

from oddsaudit.provenance import Provenance
from oddsaudit.stats.arrays import Floats, Ints
from oddsaudit.stats.fields import Fields

SIMULATED = Provenance(notes=("These data are simulated.",), simulated=True)


def steepened(p: Floats, fields: Fields, slope: float) -> Floats:
    """Flat probabilities whose log odds are `slope` times those of `p`."""
    weights = p**slope
    chances: Floats = weights / fields.spread(fields.sum(weights))
    return chances


def draw_winners(chances: Floats, fields: Fields, rng: np.random.Generator) -> Ints:
    """One winner for each event: the first to arrive in an exponential race."""
    speeds = chances / rng.standard_exponential(len(chances))
    fastest = speeds == fields.spread(fields.reduce(np.maximum, speeds))
    return np.flatnonzero(fastest) - fields.starts
