"""The verdict in words."""

from dataclasses import replace

from oddsaudit.analyses.findings import MIN_CLUSTERS, MISCALIBRATIONS, Finding
from oddsaudit.analyses.study import Study
from oddsaudit.analyses.verdict import Obstacle, Verdict, profits
from oddsaudit.report.words.accuracy import confidence, could_miss, is_weak, too_few
from oddsaudit.report.words.featured import featured
from oddsaudit.report.words.numbers import capital, counted, listed
from oddsaudit.report.words.sample import rests_on
from oddsaudit.report.words.terms import FORECASTS, PRICES, Terms, terms_of
from oddsaudit.stats.uncertainty.shared_luck import MIN_DAYS

_PAID_ALONE = (
    "That does not set the verdict, which asks more of a single band: a gap that stands "
    "out among all of its tests. Take it as a lead to try on new data."
)


def worded_verdict(study: Study) -> Verdict:
    """The study's findings are already worded."""
    verdict, terms = study.verdict, terms_of(study)
    headline, reason = _on_prices(study) if terms.market else _on_forecasts(study)
    money = _money(study) if terms.market and not verdict.obstacle else None
    text = " ".join(filter(None, [headline, reason, rests_on(study)]))
    return replace(verdict, headline=headline, reason=reason, text=text, money=money)


def _on_prices(study: Study) -> tuple[str, str]:
    verdict = study.verdict
    if verdict.obstacle:
        return _undecided(verdict.obstacle, PRICES)
    watched = found.text if (found := watched_evidence(study)) else ""
    if verdict.inefficient:
        reasons = [_evidence(study, study.findings[0]), watched * (study.findings[0].kind != "evidence")]
        if verdict.suspects:
            reasons.append(
                f"That holds whatever the {counted(verdict.suspects, 'market')} that closed early did."
            )
        return "These prices are inefficient.", " ".join(filter(None, reasons))
    if watched:
        return "No inefficiency found so far.", f"{watched} That is not proof of efficiency."
    return _none_found(study, "inefficiency")


def _on_forecasts(study: Study) -> tuple[str, str]:
    """Forecasts under test set no verdict on a market, but their own findings say how they stand."""
    obstacle, tests = study.verdict.obstacle, sound_tests(study)
    if watched := watched_evidence(study):
        return (
            "These forecasts are miscalibrated."
            if watched.significant
            else "No miscalibration found so far.",
            watched.text,
        )
    if top := main_fault(study):
        if len(study.sources) > 1:
            count = len({finding.source for finding in tests if finding.significant})
            headline = (
                f"{count} of {len(study.sources)} forecasts {'is' if count == 1 else 'are'} miscalibrated."
            )
        else:
            headline = (
                f"These forecasts are {confidence(top.effect) if top.kind == 'slope' else 'miscalibrated'}."
            )
        is_told = top.kind == "slope" and len(study.sources) == 1
        return headline, capital(top.detail) if is_told else _evidence(study, top)
    if obstacle and obstacle.kind != "no market":
        return _undecided(obstacle, FORECASTS)
    if tests:
        return _none_found(study, "miscalibration")
    largest = max(study.sources.values(), key=lambda source: source.clusters)
    if too_few(largest):
        return _undecided(
            Obstacle("too few", count=largest.clusters, clustered=largest.clusters < largest.n), FORECASTS
        )
    return _undecided(
        Obstacle("unsound", (largest.no_verdict,)) if largest.no_verdict else Obstacle("nothing to test"),
        FORECASTS,
    )


def _evidence(study: Study, top: Finding) -> str:
    return top.text + f" (Source: {top.source}.)" * (len(study.sources) > 1 and top.kind != "revisions")


def _none_found(study: Study, fault: str) -> tuple[str, str]:
    source = featured(study)
    terms = terms_of(source)
    sentences = [f"That is not proof of {'efficiency' if terms.market else 'calibration'}."]
    if source.power:
        sentences.append(
            could_miss(source.power, terms) + f" (Source: {source.name}.)" * (len(study.sources) > 1)
        )
    if source.at_limit and terms.market:
        sentences.append(
            f"Prices of 0, or held up by the lowest tick ({counted(source.at_limit, terms.unit)}), were tested "
            "only as bounds on their chances."
        )
    return f"No {fault} found{', but the sample is too small to tell' * is_weak(source)}.", " ".join(
        sentences
    )


def _undecided(obstacle: Obstacle, terms: Terms) -> tuple[str, str]:
    if obstacle.kind == "too few":
        held = counted(obstacle.count, "independent cluster" if obstacle.clustered else "event")
        return "Too few to tell.", f"The data hold only {held}, and a verdict needs {MIN_CLUSTERS}."
    if obstacle.kind == "few days":
        return "Too few days to tell.", (
            f"The events fall on {counted(obstacle.count, 'day')}, and all but a very large bias needs {MIN_DAYS}: "
            "those of one day can share a polling error, a market move or the weather. "
            "If these cannot, add --independent-days."
        )
    if obstacle.kind == "early closes":
        return "No verdict is possible.", (
            f"These {terms.prices} look biased, but {counted(obstacle.count, 'market')} closed early, and "
            "could account for that: when a market closes depends on its result."
        )
    if obstacle.kind == "shared luck":
        cause = (
            "a rare crash that takes a whole cluster could account for it, and the clusters are too few to rule "
            "one out. More clusters would settle it."
            if obstacle.clustered
            else "luck that whole days shared could account for it, such as a rare day of upsets that the sample did "
            "not meet. More days would settle it. If the events of one day share no luck, add --independent-days."
        )
        return "There is a gap, but no verdict.", (
            f"The results differ from these {terms.prices} by more than independent events would, but {cause}"
        )
    flat = f"The {terms.prices} leave nothing to test: in each event they are all equal, or 0 and 1."
    return "No verdict is possible.", " ".join(obstacle.reasons) or flat


def _money(study: Study) -> str | None:
    findings = study.findings
    sound = profits(findings)
    if not sound:
        return None
    if sound[0].significant:
        return f"{sound[0].text} ({sound[0].source})" + f" {_PAID_ALONE}" * (not study.verdict.inefficient)
    if sound[0].doubt:
        return f"{sound[0].text} ({sound[0].source})"
    doubtful = any(finding.kind == "profit" and finding.caveat for finding in findings)
    where = f" in {listed(list(dict.fromkeys(finding.source for finding in sound)))}" * doubtful
    return f"No band of prices{where} paid more than luck explains, at the quoted prices and after any fees given."


def watched_evidence(study: Study) -> Finding | None:
    """With `monitor`, the verdict rests on this, as the other tests hold only for a single look."""
    return next((finding for finding in study.findings if finding.kind == "evidence"), None)


def sound_tests(study: Study) -> list[Finding]:
    """The tests of calibration, on samples that can bear them."""
    return [
        finding for finding in study.findings if finding.kind in MISCALIBRATIONS and finding.caveat is None
    ]


def main_fault(study: Study) -> Finding | None:
    """The miscalibration that a verdict on forecasts names: by preference, too much or too little confidence."""
    if watched := watched_evidence(study):
        return watched if watched.significant else None
    faults = [finding for finding in sound_tests(study) if finding.significant]
    return min(faults, key=lambda finding: finding.kind != "slope", default=None)
