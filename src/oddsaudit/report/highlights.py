"""The few findings to show first, in the terminal and in the report."""

from oddsaudit.analyses.findings import Finding
from oddsaudit.analyses.study import Study
from oddsaudit.analyses.verdict import profits
from oddsaudit.report.words.terms import terms_of
from oddsaudit.report.words.verdict import main_fault


def highlights(study: Study, most: int = 4) -> tuple[list[Finding], int]:
    """Findings that the verdict has not told, and the number of significant ones left over.

    There is one of each kind, so that the same thing is not said of every source in turn. Whoever brings a
    model wants to know how it fared, so those findings come early, and even if they are within noise.
    """
    said = {finding.text for finding in _in_verdict(study)}
    models = {name for name, source in study.sources.items() if source.is_forecast}

    def of_model(finding: Finding) -> bool:
        return len(models & {finding.source, finding.other}) == 1 and finding.other is not None

    def rank(finding: Finding) -> tuple[bool, ...]:
        counts, stands = finding.verdict_test is not None, finding.significant
        return not (counts and stands), not of_model(finding), not stands, not counts

    untold = [f for f in study.findings if (f.significant or of_model(f)) and f.text not in said]
    untold.sort(key=rank)
    # Beside a sound sample, a doubtful one would only give a second answer to the same question.
    has_sound = any(source.no_verdict is None for source in study.sources.values())
    firsts: dict[tuple[str, bool], Finding] = {}
    for finding in untold:
        is_aside = finding.kind == "information" and len(models) == len(study.sources)
        if not (is_aside or (has_sound and finding.caveat and finding.other is None)):
            firsts.setdefault((finding.kind, of_model(finding)), finding)
    shown = list(firsts.values())[:most]
    return shown, sum(f.significant for f in untold) - sum(f.significant for f in shown)


def _in_verdict(study: Study) -> list[Finding]:
    if not terms_of(study).market:
        return list(filter(None, [main_fault(study)]))
    if study.verdict.obstacle:
        return []
    paid = [finding for finding in profits(study.findings) if finding.significant]
    return [study.findings[0]] * bool(study.verdict.inefficient) + paid[:1]
