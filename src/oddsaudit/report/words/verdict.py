"""The verdict in words."""

from collections.abc import Sequence
from dataclasses import replace

from oddsaudit.analyses.findings import MIN_CLUSTERS, Finding
from oddsaudit.analyses.verdict import Obstacle, Verdict, profits
from oddsaudit.report.words.accuracy import could_miss
from oddsaudit.report.words.numbers import counted, listed


def worded_verdict(verdict: Verdict, findings: Sequence[Finding], *, several_sources: bool) -> Verdict:
    """`findings` are ranked and worded."""
    if verdict.obstacle:
        headline, reason = "No verdict is possible.", _obstacle(verdict.obstacle)
    elif verdict.inefficient:
        top = findings[0]
        source = f" (Source: {top.source}.)" * (several_sources and top.kind != "revisions")
        headline, reason = "These prices are inefficient.", top.text + source
    else:
        headline, reason = "No inefficiency found.", _not_proof(verdict)
    money = None if verdict.obstacle else _money(findings)
    return replace(verdict, headline=headline, reason=reason, text=f"{headline} {reason}", money=money)


def _not_proof(verdict: Verdict) -> str:
    sentences = ["That is not proof of efficiency."]
    if verdict.power:
        sentences.append(could_miss(verdict.power))
    if verdict.at_limit:
        sentences.append(
            f"Prices of 0, or held up by the lowest tick ({counted(verdict.at_limit, 'event')}), were tested "
            "only as bounds on their chances."
        )
    return " ".join(sentences)


def _obstacle(obstacle: Obstacle) -> str:
    match obstacle.kind:
        case "no market":
            return "Every source is a forecast under test, and the verdict is on market prices. See the findings."
        case "unsound":
            return " ".join(obstacle.reasons)
        case "nothing to test":
            return "The prices leave nothing to test: in each event they are all equal, or 0 and 1."
        case "too few":
            held = counted(obstacle.count, "independent cluster" if obstacle.clustered else "event")
            return f"The data hold only {held}, and a verdict needs {MIN_CLUSTERS}."


def _money(findings: Sequence[Finding]) -> str | None:
    sound = profits(findings)
    if not sound:
        return None
    if sound[0].significant:
        return f"{sound[0].text} ({sound[0].source})"
    doubtful = any(finding.kind == "profit" and finding.caveat for finding in findings)
    where = f" in {listed(list(dict.fromkeys(finding.source for finding in sound)))}" * doubtful
    return f"No band of prices{where} paid more than luck explains, at the quoted prices and after any fees given."
