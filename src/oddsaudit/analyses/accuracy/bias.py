"""The verdict's tests of one source: the logit slope and each outcome's bias, overall and in groups."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from oddsaudit.analyses.accuracy.miscalibration import MarginSpread, Miscalibration, OutcomeGap, Tilt
from oddsaudit.analyses.findings import MIN_CLUSTERS, Finding, InGroup, Tested, VerdictTest
from oddsaudit.analyses.samples.doubts import Question, bounce_of, bounces, in_group, tested
from oddsaudit.analyses.samples.offered import offers_on
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.markets import YES_NO
from oddsaudit.stats.arrays import Bools, Floats
from oddsaudit.stats.money.ledger import Ledger

_BOUNDED = (
    1.0  # the most that one upset counts for, in log odds, where some rows must be taken at their worst
)
_CANDIDATES = 3  # groups whose exact p-value is worth finding, by their rough one
_CONTENDS = 2.0  # standard deviations, for any but the strongest of them


def bias_findings(view: View | None) -> Iterator[Finding]:
    if view is None or not view.testable:
        return
    labels = tested_labels(view)
    for label in [None, *labels]:
        if test := tested(view, question(view, label)):
            yield from gap_findings(view, "slope" if label is None else "bias", _effect(view, label), test)
    if view.markets.groups:
        yield from _group_findings(view, [None])
        yield from _group_findings(view, labels)


def _values(view: View, label: str | None) -> Floats:
    """What is summed over the winners to test an outcome's bias, or, with no label, the slope."""
    return view.sample.log_p if label is None else indicator(view, label)


def question(view: View, label: str | None) -> Question:
    values, fields = _values(view, label), view.markets.fields
    if label is not None:
        return Question(values)
    p = np.where(view.source.p > 0, view.source.p, 1.0)
    bounce, bounded = bounce_of(p, np.log) if bounces(view) else None, None
    if view.markets.suspect is not None:
        top = fields.spread(np.log(fields.reduce(np.maximum, view.sample.possible)))
        bounded = np.maximum(values, top - _BOUNDED)
    return Question(values, bounce, bounded=bounded, tilts=True)


def _effect(view: View, label: str | None) -> Miscalibration:
    return _tilt(view) if label is None else _outcome_gap(view, label)


def gap_findings(
    view: View,
    kind: VerdictTest,
    gap: Miscalibration,
    test: Tested,
    among: int = 1,
    about: InGroup | None = None,
) -> list[Finding]:
    """The finding that counts, and, where only the chosen margin method shows a gap, one that says so."""
    sizes = {"points": 100 * gap.size, "money": gap.money}
    counting = view.finding(
        kind, kind, effect=gap, raw_pvalue=test.pvalue, tested=test, among=among, about=about, **sizes
    )
    if counting.doubt != "margin" or about:
        return [counting]
    spread = MarginSpread(gap, view.source.margin)
    return [
        counting,
        replace(
            counting,
            kind="margin_spread",
            verdict_test=None,
            effect=spread,
            raw_pvalue=test.plain,
            tested=None,
        ),
    ]


def one_margin_finding(findings: list[Finding]) -> list[Finding]:
    """A wrongly spread margin shows in every test at once. It is one finding, told by its strongest sign."""
    signs = [finding for finding in findings if finding.kind == "margin_spread"]
    others = [finding for finding in findings if finding.kind != "margin_spread"]
    if not signs:
        return others
    strongest = min(signs, key=lambda finding: finding.pvalue)
    return [*others, replace(strongest, among=strongest.among * len(others))]


def tested_labels(view: View) -> Sequence[str]:
    """The named outcomes. Of two, the second one's bias only mirrors the first's."""
    labels, standalone = view.markets.labels, view.markets.standalone
    if labels:
        return labels[:1] if len(labels) == 2 else labels
    return YES_NO[:1] if standalone is not None and standalone.any() else ()


def indicator(view: View, label: str) -> Floats:
    """Flat marks for one of the `tested_labels`."""
    markets, marks = view.markets, np.zeros(len(view.source.p))
    if markets.labels:
        marks[markets.labels.index(label) :: len(markets.labels)] = 1.0
    else:
        marks[markets.fields.starts[markets.standalone]] = 1.0
    return marks


def _tilt(view: View) -> Tilt:
    sample = view.sample
    chances, tilt = sample.fitted(sample.log_p)
    outsiders = (sample.centred(sample.log_p) < 0) & (sample.possible > 0)
    chosen = sample.counted(outsiders)
    count, priced = float(chosen.sum()), float(sample.p @ chosen)
    fitted = float(chances @ chosen)
    return Tilt(sample.clusters.size, 1 + tilt, priced / count, fitted / count, _earned(view, outsiders))


def _outcome_gap(view: View, label: str) -> OutcomeGap:
    marks = indicator(view, label)
    values, events = (
        view.sample.counted(marks),
        round(view.sample.clusters.sum(view.markets.fields.sum(marks))),
    )
    n, wins = float(values.sum()), float(values[view.sample.winners].sum())
    return OutcomeGap(label, events, float(view.source.p @ values) / n, wins / n, _earned(view, marks > 0))


def _earned(view: View, marks: Bools) -> float | None:
    """The return of backing these outcomes to win equal sums. None unless all had a price on offer."""
    outcomes = np.flatnonzero(marks)
    cost = view.offered.back[outcomes]
    missing = np.isnan(cost)
    if missing.all() or view.source.quoted[outcomes[missing]].any():
        return None
    outcomes, cost = outcomes[~missing], cost[~missing]
    ledger = Ledger(offers_on(view.markets, outcomes, cost, stake=cost))
    return ledger.profit / ledger.staked


def _group_findings(view: View, labels: Sequence[str | None]) -> Iterator[Finding]:
    """For each column, the strongest of these tests in any group. Its p-value allows for all that were tried."""
    sample, columns = view.sample, view.markets.groups
    sums = []
    for label in labels:
        gaps = sample.centred(_values(view, label))
        counted = sample.counted(gaps)
        sums.append(
            (counted[sample.winners], sample.fields.sum(sample.possible * counted * sample.weighed(gaps)))
        )
    for column, grouping in columns.items() if labels else ():
        counts = np.bincount(grouping.codes, sample.clusters.repeats)
        if np.count_nonzero(counts) < 2:
            continue
        excess, variance = np.array(
            [[np.bincount(grouping.codes, s) for s in each] for each in zip(*sums, strict=True)]
        )
        eligible = (counts >= MIN_CLUSTERS) & (variance > 1e-12)
        strength = np.abs(excess[eligible]) / np.sqrt(variance[eligible])
        tried = min(max(np.count_nonzero(strength > _CONTENDS), 1), _CANDIDATES)
        results = []
        for at, code in np.argwhere(eligible)[np.argsort(-strength, kind="stable")[:tried]].tolist():
            part = view.bare.take(np.flatnonzero(inside := grouping.codes == code))
            if part.testable and (test := tested(part, question(part, labels[at]), among=len(strength))):
                test = in_group(view, _values(view, labels[at]), inside, test)
                results.append((test, grouping.names[code], labels[at], part))
        if results:
            test, name, label, part = min(results, key=lambda result: (result[0].pvalue, result[0].plain))
            about = InGroup(column, name, of=int(np.count_nonzero(eligible.any(axis=0))))
            yield from gap_findings(view, "groups", _effect(part, label), test, len(strength), about)
