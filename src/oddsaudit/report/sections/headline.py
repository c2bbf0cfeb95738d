"""The top of the report: the verdict, and the few findings that matter."""

from dataclasses import replace
from pathlib import PurePath

from oddsaudit.analyses.findings import Finding
from oddsaudit.analyses.study import Study
from oddsaudit.report.formats import COUNT, PVALUE, SCORE, SHARE
from oddsaudit.report.highlights import highlights
from oddsaudit.report.outline import TONES, Opening, Statement
from oddsaudit.report.sections.common import caveats, ranked, statement
from oddsaudit.report.words.accuracy import too_few
from oddsaudit.report.words.evidence import amount
from oddsaudit.report.words.featured import featured
from oddsaudit.report.words.numbers import SCORE_NAMES, capital, listed
from oddsaudit.report.words.sample import rests_on
from oddsaudit.report.words.terms import terms_of
from oddsaudit.report.words.verdict import main_fault, sound_tests

_NAME_NO_SOURCE = {"slope", "bias", "bands", "wave", "groups", "margin_spread", "profit"}


def opening(study: Study) -> Opening:
    verdict = study.verdict
    said = verdict.obstacle.reasons if verdict.obstacle else ()
    shown, unshown = highlights(study)
    return Opening(
        subject=_subject(study),
        tone=TONES[verdict.inefficient if terms_of(study).market else _miscalibrated(study)],
        headline=verdict.headline,
        reason=rests_on(study),
        detail=f"{verdict.headline} {verdict.reason}",
        money=verdict.money,
        caveats=[caveat for caveat in caveats([featured(study)]) if caveat not in said],
        facts=_facts(study),
        findings=[_highlight(study, finding) for finding in shown],
        more=f"{unshown:,} more in the table of all tests" * bool(unshown),
    )


def _miscalibrated(study: Study) -> bool | None:
    return main_fault(study) is not None if sound_tests(study) else None


def _subject(study: Study) -> str:
    sources = listed(list(study.sources))
    files = [PurePath(path).name or path for path in study.input.paths]
    return f"{sources} in {listed(files, 3)}" if files else sources


def _facts(study: Study) -> dict[str, str]:
    source = ranked(study)[0]
    whose = f", {source.name}" * (len(study.sources) > 1)
    facts = {f"{capital(terms_of(study).unit)}s": COUNT(study.events)}
    if source.clusters < source.n:
        facts[f"Clusters{whose}"] = COUNT(source.clusters)
    if not too_few(source):
        facts[capital(SCORE_NAMES[source.main_score]) + whose] = SCORE(source.scores[source.main_score].value)
    if source.margins:
        facts[f"Margin{whose}"] = SHARE(source.margins.overround.value)
    if study.verdict.pvalue is not None:
        facts["Adjusted p of the verdict"] = PVALUE(study.verdict.pvalue)
    if study.verdict.evidence is not None and study.settings.monitor:
        facts["Evidence (20 is significant)"] = amount(study.verdict.evidence)
    return facts


def _highlight(study: Study, finding: Finding) -> Statement:
    said = statement(finding)
    unnamed = len(study.sources) > 1 and finding.kind in _NAME_NO_SOURCE
    return replace(said, claim=said.claim + f" ({finding.source})" * unnamed)
