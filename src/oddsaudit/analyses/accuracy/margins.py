"""How large is the margin, and which way of removing it fits the results best?"""

import math
from dataclasses import dataclass

import numpy as np

from oddsaudit.analyses.samples.shown_outcomes import ShownOutcomes
from oddsaudit.records import UNDEFINED, Estimate, Record, Rows
from oddsaudit.stats.uncertainty.intervals import mean_interval

_APPLIES = 0.95  # a method that solves fewer of the books is listed, but not ranked


@dataclass(frozen=True)
class MarginFit(Record):
    method: str
    solved: int
    """The books for which the method has an answer."""
    log_loss: float
    behind_best: Estimate
    """Its log loss less the best method's. An interval that holds 0 means that the data cannot choose."""
    slope: float
    """Of outcome less probability on probability."""


@dataclass(frozen=True)
class Margins(Record):
    method: str
    overround: Estimate
    hold: Estimate
    compared: int
    """The books that every ranked method solves."""
    fits: Rows[MarginFit]
    """Best first."""


def margins(offers: ShownOutcomes) -> Margins | None:
    view = offers.view
    if view.source.margin is None:
        return None
    sample, fields = view.sample, view.markets.fields
    of_field = view.source.place_margin
    books = fields.sum(view.source.quoted) if of_field is None else of_field.book_sum
    chances = {method: p[sample.winners] for method, p in view.methods.items()}
    solved = {method: round(sample.clusters.sum(~np.isnan(p))) for method, p in chances.items()}
    ranked = [method for method in chances if solved[method] >= _APPLIES * sample.clusters.size]
    common = np.flatnonzero(np.logical_and.reduce([chances[method] > 0 for method in ranked]))
    losses = {method: -np.log(chances[method][common]) for method in ranked if len(common)}
    clusters = sample.clusters.take(common)
    # Rounded, as some methods are the same on two outcomes.
    order = sorted(losses, key=lambda method: round(clusters.mean(losses[method]), 10))
    readings = dict(zip(view.methods, view.readings, strict=True))

    def fit(method: str) -> MarginFit:
        if method not in losses:
            return MarginFit(method, solved[method], math.nan, UNDEFINED, math.nan)
        p, loss = readings[method][offers.shown], losses[method]
        spread = offers.about_mean(p)
        squares = offers.rows.total(spread * spread)
        slope = offers.rows.total(spread * (offers.won - p)) / squares if squares > 1e-9 else math.nan
        behind = mean_interval(loss - losses[order[0]], clusters).estimate
        return MarginFit(method, solved[method], clusters.mean(loss), behind, slope)

    return Margins(
        method=view.source.margin,
        overround=mean_interval(books - 1, sample.clusters).estimate,
        hold=mean_interval(1 - 1 / books, sample.clusters).estimate,
        compared=clusters.size,
        fits=Rows(map(fit, dict.fromkeys([*order, *chances]))),
    )
