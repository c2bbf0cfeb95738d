"""Which of two sources was more accurate, on the events that both priced?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from oddsaudit.analyses.findings import Finding, adjust
from oddsaudit.analyses.groups.contrasts import figure
from oddsaudit.analyses.samples.pairs import Pair, pairs, reference
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.analyses.wording import SCORE_NAMES, counted, percent
from oddsaudit.records import Estimate, Record, Rows
from oddsaudit.stats.uncertainty.intervals import share_interval
from oddsaudit.stats.uncertainty.paired import Paired, gaps

ALL_PAIRS_UP_TO = 20  # sources


@dataclass(frozen=True)
class Comparison(Record):
    """One score of two sources, on their shared events. Lower scores are better."""

    a: str
    b: str
    score: str
    main: bool
    """Whether this is the score on which the pair's finding rests."""
    n: int
    clusters: int
    a_score: float
    b_score: float
    difference: Estimate
    """a less b: below 0, a is better. Under log loss, not finite if one alone ruled out a winner."""
    standard_error: float
    pvalue: float
    adjusted_pvalue: float
    """By Holm's method, among the pairs, for this score."""
    significant: bool
    a_closer: float
    """The share of events on which a had the strictly lower score."""
    a_closer_low: float
    a_closer_high: float
    b_closer: float
    text: str


def compare(views: Sequence[View]) -> tuple[Rows[Comparison], list[Finding]]:
    """A row for each pair of sources and each score, and a finding for each pair. None sets the verdict.

    Past `ALL_PAIRS_UP_TO` sources, each is compared only with the last market price.

    >>> from oddsaudit.simulate.rivals import open_and_close
    >>> markets = open_and_close(3000)
    >>> compare([View.of(markets, source) for source in markets.sources])[1][0].claim
    'close is more accurate than open'
    """
    scope = ""
    if len(views) > ALL_PAIRS_UP_TO:
        centre = reference(views).source.name
        scope = f" With over {ALL_PAIRS_UP_TO} sources, each is compared only with {centre}."
    rows, findings = [], []
    for pair in pairs(views, "Comparing sources", most=ALL_PAIRS_UP_TO):
        paired, main = Paired(pair.a.sample, pair.b.sample.p), _main_score(pair)
        for score in pair.a.view.score_names:
            row = _comparison(pair, paired, score, main=score == main)
            rows.append(row := replace(row, text=_measurement(row) + scope))
            if row.main and pair.testable:
                findings.append(replace(_finding(row), caveat=pair.caveat))
    return _adjusted(rows), findings


def _main_score(pair: Pair) -> str:
    score = pair.a.view.main_score
    return score if all(np.isfinite(side.scores(score)).all() for side in (pair.a, pair.b)) else "brier"


def _comparison(pair: Pair, paired: Paired, score: str, *, main: bool) -> Comparison:
    a, b, clusters = pair.a.scores(score), pair.b.scores(score), pair.a.sample.clusters
    differences = gaps(a, b)
    with np.errstate(invalid="ignore"):  # each may have ruled out a winner
        mean = paired.mean(differences, score)
    closer = share_interval(differences < 0, clusters)
    return Comparison(
        a=pair.a.name,
        b=pair.b.name,
        score=score,
        main=main,
        n=len(pair),
        clusters=clusters.count,
        a_score=float(a.mean()),
        b_score=float(b.mean()),
        difference=mean.estimate,
        standard_error=mean.standard_error,
        pvalue=mean.pvalue,
        adjusted_pvalue=math.nan,
        significant=False,
        a_closer=closer.value,
        a_closer_low=closer.low,
        a_closer_high=closer.high,
        b_closer=np.count_nonzero(differences > 0) / len(pair),
        text="",
    )


def _measurement(row: Comparison) -> str:
    gap, name = row.difference, SCORE_NAMES[row.score]
    shared = f"on {counted(row.n, 'shared event')}"
    if not math.isfinite(gap.value):
        at_fault = [
            source for source, score in ((row.a, row.a_score), (row.b, row.b_score)) if math.isinf(score)
        ]
        return f"{shared}, {' and '.join(at_fault)} gave no chance to a winner, so its {name} is infinite."
    if not row.a_closer + row.b_closer:
        return f"{shared}, {row.a} and {row.b} had the same {name} every time."
    if math.isinf(row.a_score):
        return (
            f"{shared}, {row.a} and {row.b} gave no chance to the same winners; with those as ties, the "
            f"difference in {name} was {figure(gap.value, signed=True, digits=2)}."
        )
    value, low, high = (figure(x, signed=True, digits=2) for x in (gap.value, gap.low, gap.high))
    interval = f", 95% interval {low} to {high}" if row.clusters > 1 else ""
    return (
        f"{shared}, the {name} was {row.a_score:.4f} for {row.a} and {row.b_score:.4f} for {row.b} "
        f"(difference {value}{interval}); {row.a} was closer on {percent(row.a_closer)} of them and "
        f"{row.b} on {percent(row.b_closer)}."
    )


def _finding(row: Comparison) -> Finding:
    better, worse = (row.a, row.b) if row.difference.value < 0 else (row.b, row.a)
    claim = f"{better} is more accurate than {worse}"
    return Finding(better, "comparison", claim, row.text, row.pvalue, other=worse)


def _adjusted(rows: list[Comparison]) -> Rows[Comparison]:
    """Each score's rows pass through `adjust` as findings, with their positions for names."""
    rows = [replace(row, text="O" + row.text[1:]) if math.isnan(row.pvalue) else row for row in rows]
    for score in SCORE_NAMES:
        family = [replace(_finding(row), source=str(at)) for at, row in enumerate(rows) if row.score == score]
        for found in adjust(family):
            at = int(found.source)
            rows[at] = replace(
                rows[at],
                adjusted_pvalue=found.adjusted_pvalue,
                significant=found.significant,
                text=found.text,
            )
    return Rows(rows)
