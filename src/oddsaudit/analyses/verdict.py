"""The one answer: are these market prices inefficient?"""

from collections.abc import Sequence
from dataclasses import dataclass

from oddsaudit.analyses.findings import MIN_CLUSTERS, Finding
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.analyses.wording import counted, listed
from oddsaudit.records import Record


@dataclass(frozen=True)
class Verdict(Record):
    inefficient: bool | None
    """None where these data allow no verdict."""
    headline: str
    text: str
    """The headline, and the reason for it."""
    pvalue: float | None
    """The smallest adjusted p-value among the findings that may set the verdict."""
    money: str | None
    """Whether any band of prices paid. That is a separate question, and does not set the verdict."""


def verdict(views: Sequence[View], findings: Sequence[Finding], could_miss: str = "") -> Verdict:
    """`findings` are adjusted and ranked. `could_miss` says how large a bias the sample might hide."""
    counting = [finding for finding in findings if finding.verdict_test]
    if not counting:
        return Verdict(
            None, "No verdict is possible.", f"No verdict is possible. {_obstacle(views)}", None, None
        )
    top = counting[0]
    if top.significant:
        headline = "These prices are inefficient."
        reason = top.text + (
            f" (Source: {top.source}.)" if len(views) > 1 and top.kind != "revisions" else ""
        )
    else:
        headline = "No inefficiency found."
        reason = f"That is not proof of efficiency. {could_miss}".strip()
    return Verdict(top.significant, headline, f"{headline} {reason}", top.adjusted_pvalue, _money(findings))


def _obstacle(views: Sequence[View]) -> str:
    markets = [view for view in views if view.source.role == "market"]
    if not markets:
        return "Every source is a forecast under test, and the verdict is on market prices. See the findings."
    sound = [view for view in markets if view.source.no_verdict is None]
    if not sound:
        return " ".join(dict.fromkeys(view.source.no_verdict or "" for view in markets))
    clusters = max((view.sample.clusters for view in sound), key=lambda clusters: clusters.count)
    if clusters.count >= MIN_CLUSTERS:
        return "The prices leave nothing to test: in each event they are all equal, or 0 and 1."
    unit = "event" if clusters.codes is None else "independent cluster"
    return f"The data hold only {counted(clusters.count, unit)}, and a verdict needs {MIN_CLUSTERS}."


def _money(findings: Sequence[Finding]) -> str | None:
    profits = [finding for finding in findings if finding.kind == "profit" and finding.caveat is None]
    if not profits:
        return None
    if profits[0].significant:
        return f"{profits[0].text} ({profits[0].source})"
    doubtful = any(finding.kind == "profit" and finding.caveat for finding in findings)
    where = f" in {listed(list(dict.fromkeys(finding.source for finding in profits)))}" * doubtful
    return f"No band of prices{where} paid more than luck explains, at the quoted prices and after any fees given."
