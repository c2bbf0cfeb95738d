"""The verdict's tests of one source: the logit slope and each outcome's bias, overall and in groups."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from oddsaudit.analyses.findings import LEVEL, MIN_CLUSTERS, Finding, VerdictTest
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.analyses.wording import percent, points
from oddsaudit.markets import YES_NO
from oddsaudit.stats.arrays import Floats
from oddsaudit.stats.uncertainty.multiplicity import bonferroni

_LONGSHOT = 0.25
_CANDIDATES = 3  # groups whose exact p-value is worth finding, by their rough one
_CONTENDS = 2.0  # standard deviations, for any but the strongest of them


def bias_findings(view: View | None) -> Iterator[Finding]:
    if view is None or not view.testable:
        return
    labels = tested_labels(view)
    for label in [None, *labels]:
        if pvalues := _test(view, _values(view, label)):
            yield from robust_findings(
                view, "slope" if label is None else "bias", *pvalues, **_words(view, label)
            )
    if view.markets.groups:
        yield from _group_findings(view, [None])
        yield from _group_findings(view, labels)


def _values(view: View, label: str | None) -> Floats:
    """What is summed over the winners to test an outcome's bias, or, with no label, the slope."""
    return view.sample.log_p if label is None else indicator(view, label)


def _words(view: View, label: str | None, where: str = "") -> dict[str, Any]:
    return _slope_words(view, where) if label is None else _outcome_words(view, label, where)


def _test(view: View, values: Floats) -> tuple[float, float] | None:
    """The p-values under the chosen margin method and under the kindest. None if nothing could vary."""
    sample, balanced = view.sample, view.balanced(values)
    test = sample.test(balanced)
    if not test.null_sd:
        return None
    if balanced is not values and test.excess * sample.centred(values)[sample.winners].sum() <= 0:
        return 1.0, 1.0  # the finding would state a gap that points the other way
    return test.pvalue, view.robust_pvalue(balanced, test)


def robust_findings(
    view: View, kind: VerdictTest, plain: float, robust: float, **words: Any
) -> list[Finding]:
    """The finding that counts, and, where only the chosen margin method shows a gap, one that says so."""
    findings = [view.finding(kind, kind, pvalue=robust, **words)]
    if plain < LEVEL < robust:
        method = view.source.margin
        words["text"] += (
            f" The {method} method shows this; another way to remove the margin shows less or none."
        )
        words["claim"] = "A gap that the spread of the margin can explain"
        findings.append(view.finding("margin_spread", pvalue=plain, **words))
    return findings


def one_margin_finding(findings: list[Finding]) -> list[Finding]:
    """A wrongly spread margin shows in every test at once. It is one finding, told by its strongest sign."""
    signs = [finding for finding in findings if finding.kind == "margin_spread"]
    others = [finding for finding in findings if finding.kind != "margin_spread"]
    if not signs:
        return others
    strongest = min(signs, key=lambda finding: finding.pvalue)
    return [*others, replace(strongest, pvalue=bonferroni(strongest.pvalue, len(others)))]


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


def _slope_words(view: View, where: str) -> dict[str, Any]:
    """What the slope, fitted with no intercept, means for the longshots on both sides of each contract."""
    sample = view.sample
    chances, tilt = sample.fitted(sample.log_p)
    outsiders = (sample.centred(sample.log_p) < 0) & (sample.possible > 0)
    cheap = outsiders & (sample.possible < _LONGSHOT)
    chosen, name = (cheap, f"outcomes under {_LONGSHOT:.0%}") if cheap.any() else (outsiders, "outsiders")
    fitted = float(chances @ chosen)
    count, priced, cost = int(chosen.sum()), float(sample.p @ chosen), float(view.source.quoted @ chosen)
    gap, money = (fitted - priced) / count, fitted / cost - 1 if cost else None
    worth = "" if money is None else f", a return of {percent(money, signed=True)} at the quoted prices"
    return {
        "claim": f"Longshots are {'over' if tilt > 0 else 'under'}priced{where}",
        "text": f"{name} were priced at {percent(priced / count)} on average; a fitted curve puts them at "
        f"{percent(fitted / count)} ({points(gap)}){worth}.",
        "points": 100 * gap,
        "money": money,
    }


def _outcome_words(view: View, label: str, where: str) -> dict[str, Any]:
    values = indicator(view, label)
    n, wins = float(values.sum()), float(values[view.sample.winners].sum())
    priced, cost = float(view.source.p @ values), float(view.source.quoted @ values)
    gap, money = (wins - priced) / n, wins / cost - 1 if cost else None
    worth = "" if money is None else f"; backing it to win equal sums returned {percent(money, signed=True)}"
    name = label if label in YES_NO else f"Outcome {label}"
    return {
        "claim": f"{name} is {'under' if gap > 0 else 'over'}priced{where}",
        "text": f"{label} was priced at {percent(priced / n)} on average and won {percent(wins / n)} "
        f"({points(gap)}){worth}.",
        "points": 100 * gap,
        "money": money,
    }


def _group_findings(view: View, labels: Sequence[str | None]) -> Iterator[Finding]:
    """For each column, the strongest of these tests in any group. Its p-value allows for all that were tried."""
    sample, columns = view.sample, view.markets.groups
    sums = []
    for label in labels:
        gaps = sample.centred(_values(view, label))
        sums.append((gaps[sample.winners], sample.fields.sum(sample.possible * gaps * gaps)))
    for column, grouping in columns.items() if labels else ():
        counts = np.bincount(grouping.codes)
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
            words = _words(part, label, f" in {column} {name}")
            among = f"{np.count_nonzero(eligible.any(axis=0)):,} groups by {column}"
            words["text"] = f"in {name}, the most extreme of {among}, {words['text']}"
            yield view.finding("groups", "groups", pvalue=bonferroni(pvalue, len(strength)), **words)
