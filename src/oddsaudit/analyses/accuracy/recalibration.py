"""How should these forecasts be read, and what would that have gained?"""

import numpy as np

from oddsaudit.analyses.samples.shown_outcomes import ShownOutcomes
from oddsaudit.stats.calibration.recalibration import FEWEST, Recalibration, recalibrated


def recalibration(shown: ShownOutcomes, rng: np.random.Generator) -> Recalibration | None:
    """For forecasts and yes/no prices. A bookmaker's odds have the margin methods for this."""
    view = shown.view
    if view.sample.clusters.count < FEWEST or (
        view.source.role == "market" and view.source.quoted_as == "odds"
    ):
        return None
    if view.condensed_from and (shown.rows.weight is not None or shown.rows.copied):
        shown = ShownOutcomes.of(view.whole)  # such rows would each go to one fold, with all their repeats
    return recalibrated(shown.p, shown.won, shown.rows, rng)
