"""The verdict's tests of one source: the logit slope and each outcome's bias, overall and in groups."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from oddsaudit.analyses.accuracy.miscalibration import MarginSpread, Miscalibration, OutcomeGap, Tilt
from oddsaudit.analyses.findings import LEVEL, MIN_CLUSTERS, Finding, InGroup, VerdictTest
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.markets import YES_NO
from oddsaudit.stats.arrays import Floats

_LONGSHOT = 0.25
_CANDIDATES = 3  # groups whose exact p-value is worth finding, by their rough one
_CONTENDS = 2.0  # standard deviations, for any but the strongest of them


def bias_findings(view: View | None) -> Iterator[Finding]:
    if view is None or not view.testable:
        return
    labels = tested_labels(view)
    for label in [None, *labels]:
        if pvalues := _test(view, _values(view, label)):
            kind: VerdictTest = "slope" if label is None else "bias"
            yield from robust_findings(view, kind, _effect(view, label), *pvalues)
    if view.markets.groups:
        yield from _group_findings(view, [None])
        yield from _group_findings(view, labels)


def _values(view: View, label: str | None) -> Floats:
    """What is summed over the winners to test an outcome's bias, or, with no label, the slope."""
    return view.sample.log_p if label is None else indicator(view, label)


def _effect(view: View, label: str | None) -> Miscalibration:
    return _tilt(view) if label is None else _outcome_gap(view, label)


def _test(view: View, values: Floats) -> tuple[float, float] | None:
    """The p-values under the chosen margin method and under the kindest. None if nothing could vary."""
    sample, balanced = view.sample, view.balanced(values)
    test = sample.test(balanced)
    if not test.null_sd:
        return None
    if balanced is not values and test.excess * sample.excess(values, sample.possible) <= 0:
        return 1.0, 1.0  # the finding would state a gap that points the other way
    return test.pvalue, view.robust_pvalue(balanced, test)


def robust_findings(
    view: View, kind: VerdictTest, gap: Miscalibration, plain: float, robust: float, among: int = 1
) -> list[Finding]:
    """The finding that counts, and, where only the chosen margin method shows a gap, one that says so."""
    counting = view.finding(
        kind, kind, effect=gap, raw_pvalue=robust, among=among, points=100 * gap.size, money=gap.money
    )
    spread = MarginSpread(gap, view.source.margin)
    by_margin = replace(counting, kind="margin_spread", verdict_test=None, effect=spread, raw_pvalue=plain)
    return [counting, by_margin] if by_margin.pvalue < LEVEL < counting.pvalue else [counting]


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
    cheap = outsiders & (sample.possible < _LONGSHOT)
    chosen = sample.counted(cheap if cheap.any() else outsiders)
    fitted = float(chances @ chosen)
    count, priced, cost = float(chosen.sum()), float(sample.p @ chosen), float(view.source.quoted @ chosen)
    below = _LONGSHOT if cheap.any() else None
    return Tilt(tilt > 0, below, priced / count, fitted / count, fitted / cost - 1 if cost else None)


def _outcome_gap(view: View, label: str) -> OutcomeGap:
    values = view.sample.counted(indicator(view, label))
    n, wins = float(values.sum()), float(values[view.sample.winners].sum())
    priced, cost = float(view.source.p @ values), float(view.source.quoted @ values)
    return OutcomeGap(label, priced / n, wins / n, wins / cost - 1 if cost else None)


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
            part = view.take(np.flatnonzero(grouping.codes == code))
            if part.testable and (pvalues := _test(part, _values(part, labels[at]))):
                results.append((pvalues[1], grouping.names[code], labels[at], part))
        if results:
            pvalue, name, label, part = min(results, key=lambda result: result[0])
            gap = _effect(part, label)
            yield view.finding(
                "groups",
                "groups",
                about=InGroup(column, name, of=int(np.count_nonzero(eligible.any(axis=0)))),
                effect=gap,
                raw_pvalue=pvalue,
                among=len(strength),
                points=100 * gap.size,
                money=gap.money,
            )
