"""The few findings to show first, in the terminal and in the report."""

from oddsaudit.analyses.findings import Finding
from oddsaudit.analyses.study import Study
from oddsaudit.analyses.verdict import profits

_MOST = 4


def highlights(study: Study) -> tuple[list[Finding], int]:
    """Findings that the verdict has not told, and the number of significant ones left over.

    There is one of each kind, so that the same thing is not said of every source in turn. Whoever brings a
    model wants to know how it fared, so those findings come early, and even if they are within noise.
    """
    said = {finding.text for finding in _in_verdict(study)}
    models = {name for name, source in study.sources.items() if source.role == "model"}

    def of_model(finding: Finding) -> bool:
        return finding.other is not None and bool(models & {finding.source, finding.other})

    def rank(finding: Finding) -> tuple[bool, ...]:
        counts, stands = finding.verdict_test is not None, finding.significant
        return not (counts and stands), not of_model(finding), not stands, not counts

    untold = [f for f in study.findings if (f.significant or of_model(f)) and f.text not in said]
    untold.sort(key=rank)
    firsts: dict[tuple[str, bool], Finding] = {}
    for finding in untold:
        firsts.setdefault((finding.kind, of_model(finding)), finding)
    shown = list(firsts.values())[:_MOST]
    return shown, sum(f.significant for f in untold) - sum(f.significant for f in shown)


def _in_verdict(study: Study) -> list[Finding]:
    if study.verdict.obstacle:
        return []
    paid = [finding for finding in profits(study.findings) if finding.significant]
    return [study.findings[0]] * bool(study.verdict.inefficient) + paid[:1]
