"""The best mix of two sources: fitted on some events, and judged on others."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from oddsaudit.analyses.findings import MIN_CLUSTERS
from oddsaudit.analyses.samples.pairs import Pair, Side
from oddsaudit.records import Estimate, Record
from oddsaudit.stats.arrays import Bools, Floats, Ints
from oddsaudit.stats.calibration.logistic import fit_logit
from oddsaudit.stats.inference import Sample
from oddsaudit.stats.scoring.kernels import event_scores
from oddsaudit.stats.uncertainty.clusters import Clusters
from oddsaudit.stats.uncertainty.paired import Paired, gaps

Split = Literal["time", "random"]


@dataclass(frozen=True)
class Blend(Record):
    """Probabilities in proportion to base ** (1 - weight) * source ** weight."""

    weight: float
    """From 0 to 1, with the lowest log loss on the events fitted."""
    split: Split
    """Fitted on the earlier half and judged on the later; or, where the dates forbid it, random halves."""
    fitted_on: int
    judged_on: int
    score: str
    base_score: float
    source_score: float
    blend_score: float
    gain: Estimate
    """The base's score less the blend's, on the events judged: above 0, the blend is better."""


def blends(pair: Pair, midway: Sample, log_ratio: Floats) -> tuple[Blend, Blend] | None:
    """With a as the base, and with b. `midway` is the even blend, and `log_ratio` is flat ln(b / a)."""
    if not (halves := _halves(pair)):
        return None
    split, early, late = halves
    fitted, outcomes = midway.take(early)
    if not (fit := fit_logit(fitted, log_ratio[outcomes][None])):
        return None
    weight = min(max(0.5 + fit.coefficients[0].value, 0.0), 1.0)
    judged, outcomes = midway.take(late)
    p = judged.tilted(log_ratio[outcomes], weight - 0.5)[0]
    score, mean = pair.a.view.main_score, judged.clusters.mean
    blended = event_scores(p, judged.fields, judged.winner, score)

    def against(base: Side, source: Side, share: float) -> Blend:
        own = base.scores(score)[late]
        paired = Paired(replace(judged, p=base.sample.p[outcomes]), p)
        means = mean(own), mean(source.scores(score)[late]), mean(blended)
        gain = paired.mean(gaps(own, blended), score).estimate
        return Blend(share, split, len(early), len(late), score, *means, gain)

    return against(pair.a, pair.b, weight), against(pair.b, pair.a, 1 - weight)


def _halves(pair: Pair) -> tuple[Split, Ints, Ints] | None:
    """No cluster is in both halves. In time, one that spans the split, or lacks a date, is in neither."""
    clusters, (first, last) = pair.a.sample.clusters, pair.a.days()

    def whole(chosen: Bools) -> Ints:
        strays = clusters.totals((~chosen).astype(float))
        return np.flatnonzero((strays if clusters.codes is None else strays[clusters.codes]) == 0)

    def enough(*halves: Ints) -> bool:
        return all(clusters.take(half).count >= MIN_CLUSTERS for half in halves)

    if len(dated := first[~np.isnan(first)]):
        middle = np.partition(dated, len(dated) // 2)[len(dated) // 2]
        if enough(early := whole(last < middle), late := whole(first >= middle)):
            return "time", early, late
    chosen = _random_half(clusters)
    return ("random", early, late) if enough(early := whole(chosen), late := whole(~chosen)) else None


def _random_half(clusters: Clusters) -> Bools:
    """The same on every run. The order of the rows will not do, as it may follow the results."""
    units = np.arange(clusters.events) if clusters.codes is None else clusters.codes
    chosen: Bools = np.random.default_rng(0).permutation(units.max() + 1)[units] % 2 == 0
    return chosen
