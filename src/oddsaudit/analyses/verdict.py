"""The one answer: are these market prices inefficient?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from oddsaudit.analyses.findings import MIN_CLUSTERS, Finding, hangs_on_early_closes, hangs_on_shared_luck
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.records import Record, internal


@dataclass(frozen=True)
class Obstacle:
    """Why the data allow no verdict."""

    kind: Literal[
        "no market", "unsound", "nothing to test", "too few", "few days", "early closes", "shared luck"
    ]
    reasons: tuple[str, ...] = ()
    """The `no_verdict` of the unsound samples."""
    count: int = 0
    """The independent events, or the days, where they are too few; or the rows that closed early."""
    clustered: bool = False


@dataclass(frozen=True, kw_only=True)
class Verdict(Record):
    inefficient: bool | None
    """None where these data allow no verdict."""
    headline: str = ""
    text: str = ""
    """The headline, and the reason for it."""
    pvalue: float | None
    """The smallest adjusted p-value among the findings that may set the verdict; with `monitor`, 1 / evidence."""
    evidence: float | None = None
    """The e-value: 20 or more is significant at 5%, however often it was looked at."""
    money: str | None = None
    """Whether any band of prices paid. That is a separate question, and does not set the verdict."""
    reason: str = internal("")
    obstacle: Obstacle | None = internal(None)
    suspects: int = internal(0)
    """The most rows of any source that closed early, and were taken at their worst."""


def verdict(views: Sequence[View], findings: Sequence[Finding], evidence: float | None) -> Verdict:
    """`findings` are adjusted and ranked. If the evidence is among them, the verdict rests on it."""
    counting = [finding for finding in findings if finding.verdict_test]
    if not counting:
        return Verdict(inefficient=None, pvalue=None, evidence=evidence, obstacle=_obstacle(views))
    top = next((finding for finding in findings if finding.kind == "evidence"), counting[0])
    if not top.significant and (obstacle := _undecided(views, counting)):
        return Verdict(inefficient=None, pvalue=None, evidence=evidence, obstacle=obstacle)
    if not top.significant and top.kind != "evidence" and hangs_on_shared_luck(counting):
        obstacle = Obstacle("shared luck", clustered=any(each.doubt == "crash" for each in counting))
        return Verdict(inefficient=None, pvalue=top.adjusted_pvalue, evidence=evidence, obstacle=obstacle)
    return Verdict(
        inefficient=top.significant,
        pvalue=top.adjusted_pvalue,
        evidence=evidence,
        suspects=max(view.markets.suspects for view in views),
    )


def profits(findings: Sequence[Finding]) -> list[Finding]:
    """The findings on whether a band paid, from sound samples."""
    return [finding for finding in findings if finding.kind == "profit" and finding.caveat is None]


def _undecided(views: Sequence[View], counting: Sequence[Finding]) -> Obstacle | None:
    """Why finding nothing does not mean that nothing was found."""
    names = {finding.source for finding in counting}
    judged = [view.markets for view in views if view.source.name in names]
    if judged and all(markets.shared_luck.few_days for markets in judged):
        return Obstacle("few days", count=max(markets.shared_luck.days for markets in judged))
    if hangs_on_early_closes(counting):
        return Obstacle("early closes", count=max(markets.suspects for markets in judged))
    return None


def _obstacle(views: Sequence[View]) -> Obstacle:
    markets = [view for view in views if view.source.role == "market"]
    if not markets:
        return Obstacle("no market")
    sound = [view for view in markets if view.source.no_verdict is None]
    if not sound:
        return Obstacle("unsound", tuple(dict.fromkeys(view.source.no_verdict or "" for view in markets)))
    clusters = max((view.sample.clusters for view in sound), key=lambda clusters: clusters.count)
    if clusters.count >= MIN_CLUSTERS:
        return Obstacle("nothing to test")
    return Obstacle("too few", count=clusters.count, clustered=clusters.codes is not None)
