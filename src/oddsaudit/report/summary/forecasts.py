"""Answers on forecasts, where no source is a market."""

from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.analyses.findings import MIN_CLUSTERS, MISCALIBRATIONS
from oddsaudit.analyses.study import Study
from oddsaudit.analyses.verdict import Obstacle
from oddsaudit.records import Answer
from oddsaudit.report.summary.plain import fault, faults, nothing_found, sample, standing
from oddsaudit.report.summary.prices import undecided, watched
from oddsaudit.report.words import accuracy, recalibration
from oddsaudit.report.words.accuracy import is_weak
from oddsaudit.report.words.numbers import capital, listed, percent
from oddsaudit.report.words.terms import FORECASTS
from oddsaudit.report.words.verdict import main_fault, sound_tests, watched_evidence

_SIDES = ("overconfident", "underconfident")


def trust(study: Study, source: SourceResult) -> Answer:
    return Answer(
        f"Can I trust {"the crowd's" if study.input.pooled else 'these'} forecasts?", _trust(study, source)
    )


def _trust(study: Study, source: SourceResult) -> str:
    tests = sound_tests(study)
    wrong, obstacle = standing(tests, *MISCALIBRATIONS), study.verdict.obstacle
    if obstacle and obstacle.kind != "no market":
        return undecided(study, source, obstacle)
    if found := watched_evidence(study):
        if found.significant:
            return f"No, going by {sample(study, source)}: the evidence against them has outgrown luck."
        return watched(study, source, found.effect.value)
    if wrong and len(study.sources) > 1:
        names = list(dict.fromkeys(finding.source for finding in wrong))
        count = len(study.sources)
        lead = "No" if len(names) == count else f"Not all of the {count}"
        return f"{lead}: things happened more or less often than {listed(names)} said, beyond what luck explains."
    if top := main_fault(study):
        how = f"They are {accuracy.confidence(top.effect)}." if top.kind == "slope" else fault(top, FORECASTS)
        return f"Not at face value, going by {sample(study, source)}. {how}"
    if not tests and source.clusters >= MIN_CLUSTERS:
        return undecided(study, source, Obstacle("unsound" if source.no_verdict else "nothing to test"))
    return nothing_found(study, source)


def confidence(study: Study, source: SourceResult) -> Answer:
    tilts = [finding for finding in standing(study.findings, "slope") if finding.caveat is None]
    if tilts and len(study.sources) > 1:
        sides = {word: [f.source for f in tilts if accuracy.confidence(f.effect) == word] for word in _SIDES}
        clauses = [
            f"{listed(names)} {'is' if len(names) == 1 else 'are'} {word}"
            for word, names in sides.items()
            if names
        ]
        answer = f"Of the {len(study.sources)}, {', and '.join(clauses)}."
    elif tilts:
        tilt = tilts[0].effect
        lead = "No, they are too timid" if tilt.overpriced else "Yes"
        answer = f"{lead}: things given {percent(1 - tilt.priced)} happen about {percent(1 - tilt.fitted)} of the time."
    elif is_weak(source):
        answer = f"Too few to tell from {sample(study, source)}."
    else:
        answer = "Not clearly: no habit of being too bold, or too timid, stands out from luck."
    return Answer("Are they overconfident?", answer)


def skill(study: Study, source: SourceResult) -> Answer:
    question, whose = "Do they show skill?", source.name if len(study.sources) > 1 else "they"
    score = source.main_score if not source.impossible or source.main_score != "log_loss" else "brier"
    rivals = [rival for rival in source.benchmarks if rival.score == score]
    if source.clusters < MIN_CLUSTERS or not rivals:
        return Answer(question, f"Too few to tell from {sample(study, source)}.")
    rival = min(rivals, key=lambda rival: rival.value)
    naive = (
        "always saying how often it usually happens"
        if rival.benchmark == "base_rate"
        else "giving even chances"
    )
    error = f"{percent(abs(rival.skill))} {'less' if rival.skill > 0 else 'more'} error than {naive}"
    if rival.skill_low > 0 or rival.skill_high < 0:
        return Answer(question, f"{'Yes' if rival.skill > 0 else 'No'}: {whose} had {error}.")
    return Answer(question, f"Not clearly: {whose} had {error}, which luck can explain.")


def advice(study: Study, source: SourceResult) -> Answer:
    if study.input.pooled or len(study.sources) > 2:
        step = (
            "Run oddsaudit rank on the same table for a leaderboard that allows for hard and easy questions."
        )
    elif study.evidence and not study.settings.monitor:
        step = "Keep adding forecasts; with --monitor, you may look again as often as you like."
    else:
        step = "Keep adding forecasts, and audit them again."
    return Answer(
        "How can they get better, and what should I run next?", f"{_correction(study, source)} {step}"
    )


def _correction(study: Study, source: SourceResult) -> str:
    found = source.recalibration
    if not faults(study, source) and not (found and recalibration.is_worthwhile(found)):
        return f"No correction{f' of {source.name}' * (len(study.sources) > 1)} is called for so far."
    if found is None or not recalibration.helps(found):
        return "No simple correction has done better on new results so far."
    doubt = "" if recalibration.is_worthwhile(found) else ", though its gain so far could be luck"
    how = recalibration.example(study, source, found) or "write corrected forecasts with --corrected"
    return f"{capital(how)}{doubt}."
