"""The top of the report: the verdict, and the few findings that matter."""

from dataclasses import replace
from pathlib import PurePath

from oddsaudit.analyses.findings import Finding
from oddsaudit.analyses.study import Study
from oddsaudit.report.formats import COUNT, PVALUE, SCORE, SHARE, clipped
from oddsaudit.report.highlights import highlights
from oddsaudit.report.outline import TONES, Opening, Statement
from oddsaudit.report.sections.common import caveats, ranked, statement
from oddsaudit.report.words.numbers import SCORE_NAMES, capital, listed

_NAME_NO_SOURCE = {"slope", "bias", "bands", "wave", "groups", "margin_spread", "profit"}


def opening(study: Study) -> Opening:
    verdict = study.verdict
    said = verdict.obstacle.reasons if verdict.obstacle else ()
    shown, unshown = highlights(study)
    return Opening(
        subject=_subject(study),
        tone=TONES[verdict.inefficient],
        headline=verdict.headline,
        reason=verdict.reason,
        money=verdict.money,
        caveats=[caveat for caveat in caveats(study.sources.values()) if caveat not in said],
        facts=_facts(study),
        findings=[_highlight(study, finding) for finding in shown],
        more=f"{unshown:,} more in the table of all tests" * bool(unshown),
    )


def _subject(study: Study) -> str:
    sources = listed([clipped(name, 40) for name in study.sources])
    files = [clipped(PurePath(path).name or path, 60) for path in study.input.paths]
    return f"{sources} in {listed(files, 3)}" if files else sources


def _facts(study: Study) -> dict[str, str]:
    source = ranked(study)[0]
    whose = f", {clipped(source.name, 24)}" * (len(study.sources) > 1)
    facts = {"Events": COUNT(study.events)}
    if source.clusters < source.n:
        facts[f"Clusters{whose}"] = COUNT(source.clusters)
    facts[capital(SCORE_NAMES[source.main_score]) + whose] = SCORE(source.scores[source.main_score].value)
    if source.margins:
        facts[f"Margin{whose}"] = SHARE(source.margins.overround.value)
    if study.verdict.pvalue is not None:
        facts["Adjusted p of the verdict"] = PVALUE(study.verdict.pvalue)
    return facts


def _highlight(study: Study, finding: Finding) -> Statement:
    said = statement(finding)
    unnamed = len(study.sources) > 1 and finding.kind in _NAME_NO_SOURCE
    return replace(said, claim=said.claim + f" ({clipped(finding.source)})" * unnamed)
