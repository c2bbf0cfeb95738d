"""Which of two sources was more accurate, on the events that both priced?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from oddsaudit.analyses.findings import LEVEL, Finding
from oddsaudit.analyses.samples.pairs import Pair, lead_by_lead, pairs
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.records import Estimate, Record, Rows, internal
from oddsaudit.stats.uncertainty.intervals import share_interval
from oddsaudit.stats.uncertainty.multiplicity import holm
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
    text: str = ""
    lead: str | None = None
    """Where forecasts were made at several leads, each has its own row."""
    b_is_reference: bool = internal(False)
    """There are too many sources for every pair, so each is compared only with b."""

    @property
    def ranked(self) -> tuple[str, str]:
        """The better source, and the worse."""
        return (self.a, self.b) if self.difference.value < 0 else (self.b, self.a)


def compare(views: Sequence[View]) -> tuple[Rows[Comparison], list[Finding]]:
    """A row for each pair of sources and each score, and a finding for each pair. None sets the verdict.

    Past `ALL_PAIRS_UP_TO` sources, each is compared only with the last market price.

    >>> from oddsaudit.simulate.rivals import open_and_close
    >>> markets = open_and_close(3000)
    >>> (finding,) = compare([View.of(markets, source) for source in markets.sources])[1]
    >>> finding.source, finding.other
    ('close', 'open')
    """
    rows, findings = [], []
    for pair in lead_by_lead(pairs(views, "Comparing sources", most=ALL_PAIRS_UP_TO)):
        paired, main = Paired(pair.a.sample, pair.b.sample.p), _main_score(pair)
        for score in pair.a.view.score_names:
            row = _comparison(pair, paired, score, main=score == main)
            rows.append(row := replace(row, b_is_reference=len(views) > ALL_PAIRS_UP_TO))
            if row.main and pair.testable:
                findings.append(_finding(row, pair))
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
        lead=pair.lead.name if pair.lead else None,
        score=score,
        main=main,
        n=len(pair),
        clusters=clusters.count,
        a_score=clusters.mean(a),
        b_score=clusters.mean(b),
        difference=mean.estimate,
        standard_error=mean.standard_error,
        pvalue=mean.pvalue,
        adjusted_pvalue=math.nan,
        significant=False,
        a_closer=closer.value,
        a_closer_low=closer.low,
        a_closer_high=closer.high,
        b_closer=clusters.mean(differences > 0),
    )


def _finding(row: Comparison, pair: Pair) -> Finding:
    better, worse = row.ranked
    return Finding(
        better,
        "comparison",
        effect=row,
        raw_pvalue=row.pvalue,
        caveat=pair.caveat,
        other=worse,
        about=pair.lead,
    )


def _adjusted(rows: list[Comparison]) -> Rows[Comparison]:
    """Each score's rows are one family of tests."""
    adjusted = list(rows)
    for score in {row.score for row in rows}:
        family = [at for at, row in enumerate(rows) if row.score == score]
        for at, pvalue in zip(family, holm([rows[at].pvalue for at in family]), strict=True):
            adjusted[at] = replace(rows[at], adjusted_pvalue=pvalue, significant=pvalue <= LEVEL)
    return Rows(adjusted)
