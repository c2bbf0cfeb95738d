"""Answers on groups, leads and years."""

import math
from collections import defaultdict

from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.analyses.findings import MIN_CLUSTERS, Finding
from oddsaudit.analyses.groups.gaps import Gap, GroupScores
from oddsaudit.analyses.study import Study
from oddsaudit.inputs.values.codes import BLANK
from oddsaudit.records import Answer
from oddsaudit.report.summary.plain import fault, standing
from oddsaudit.report.words.groups import differences
from oddsaudit.report.words.numbers import capital, counted, group_name, listed, percent
from oddsaudit.report.words.terms import terms_of

_SIZE, _BIG, _SMALL = "size", "big", "small"
_SAME_MARGIN = 0.0005
_CHANGES = {
    "excess_trend": (
        "have grown less confident for their results",
        "have grown more confident for their results",
    ),
    "gain_trend": (
        "improve less than they did on the earlier ones",
        "improve more than they did on the earlier ones",
    ),
    "standardised_trend": (
        "move less from the earlier ones than they did",
        "move more from the earlier ones than they did",
    ),
}


def groups(study: Study, source: SourceResult) -> Answer | None:
    """On the user's first grouping, or else on the size of the league."""
    columns = [*study.grouped_by, _SIZE]
    column = next((c for c in columns if c != study.lead and len(_own(study, c, source)) > 1), None)
    if column is None:
        return None
    terms, own = terms_of(study), _own(study, column, source)
    by_size = column == _SIZE and own.keys() == {_BIG, _SMALL}
    question = "Are big leagues priced better than small ones?" if by_size else f"Does the {column} matter?"
    gaps = [gap for gap in study.groups.gaps if (gap.column, gap.source) == (column, source.name)]
    found = [f for f in differences(study.findings) if f.group.column == column]
    if found:
        return Answer(question, _difference(study, found[0], "They differ" if by_size else "Yes"))
    if all(math.isnan(gap.miscalibration.adjusted_pvalue) for gap in gaps):
        few = (
            f"Too few to tell: it takes {MIN_CLUSTERS} independent events in a group, and as many outside it."
        )
        return Answer(question, few)
    if by_size:
        return Answer(question, _by_size(own[_BIG], own[_SMALL], gaps[0]))
    return Answer(
        question,
        f"Not clearly: in none of the {len(own):,} groups are the {terms.prices} further off than in the rest, "
        "beyond what luck explains. A group can score better just because its events are easier to call.",
    )


def _own(study: Study, column: str, source: SourceResult) -> dict[str, GroupScores]:
    table = study.groups.scores.get(column, {})
    return {name: group[source.name] for name, group in table.items() if source.name in group}


def _difference(study: Study, finding: Finding, lead: str) -> str:
    terms = terms_of(study.sources[finding.source])
    whose = f" for {finding.source}" * (len(study.sources) > 1)
    lead += whose + ", though the way that the events were picked could cause it" * bool(finding.caveat)
    if finding.kind == "groups":
        return f"{lead}. {fault(finding, terms)}"
    gap: Gap = finding.effect
    side = "more" if gap.miscalibration.value > 0 else "less"
    return (
        f"{lead}: in the {counted(gap.n, terms.unit)} of {gap.group}, the {terms.prices} were {side} confident for "
        f"their results than in {gap.against}."
    )


def _by_size(big: GroupScores, small: GroupScores, gap: Gap) -> str:
    scores = {"big": big.scores[gap.score].value, "small": small.scores[gap.score].value}
    easier = min(scores, key=scores.__getitem__)
    if gap.total.value and gap.sharpness.value / gap.total.value > 0.5:
        text = f"Not clearly: {easier} leagues score better, but mainly as their matches look more one-sided."
    else:
        text = "Not clearly: luck can explain most of the gap between their scores."
    if big.margin is None or small.margin is None:
        return text
    if abs(saved := small.margin - big.margin) < _SAME_MARGIN:
        return f"{text} The margin is {percent(big.margin)} in both."
    cheaper = "Big" if saved > 0 else "Small"
    return f"{text} {cheaper} leagues are cheaper to bet on, by {100 * abs(saved):.1f} points of margin."


def leads(study: Study, source: SourceResult) -> Answer | None:
    own = _own(study, study.lead, source) if study.lead else {}
    own.pop(BLANK, None)
    if len(own) < 2:
        return None
    (first, near), *_, (last, far) = own.items()
    near_score, far_score = (group.scores["brier"].value for group in (near, far))
    if min(near.n, far.n) < MIN_CLUSTERS or not near_score:
        answer = f"Too few to tell: it takes {MIN_CLUSTERS} events at each lead."
    else:
        change = far_score / near_score - 1
        whose = f" of {source.name}" * (len(study.sources) > 1)
        answer = (
            f"The error{whose} was {percent(abs(change))} {'larger' if change > 0 else 'smaller'} at a lead of "
            f"{last} than at {first}."
        )
    if len(study.sources) > 1:
        answer += f" {_winners(study)}"
    return Answer("How much does the lead matter?", answer)


def _winners(study: Study) -> str:
    """At each lead, those that clearly beat another source and were not clearly beaten."""
    found = [finding for finding in standing(study.findings, "comparison") if finding.about]
    beaten = {(finding.other, finding.about) for finding in found}
    ahead: dict[str, set[str]] = defaultdict(set)
    for finding in found:
        if (finding.source, finding.about) not in beaten:
            ahead[finding.source].add(finding.group.name)
    if not ahead:
        return "Lead by lead, no source is clearly better than another."
    order = list(study.groups.scores[study.lead or ""])
    wins = [f"{name} at {listed(sorted(leads, key=order.index))}" for name, leads in ahead.items()]
    return f"Compared lead by lead, these clearly beat a rival: {'; '.join(wins[:3])}."


def years(study: Study, source: SourceResult) -> Answer | None:
    tested = [finding for finding in study.findings if finding.kind in _CHANGES]
    if not tested:
        return None
    question, terms = "Did anything change over the years?", terms_of(study)
    span = counted(
        len(tested[0].effect.series.period), "season" if "season" in study.groups.scores else "year"
    )
    if changed := standing(tested, *_CHANGES):
        top = changed[0]
        whose = f"the {terms.prices}" + f" of {top.source}" * (len(study.sources) > 1)
        change = _CHANGES[top.kind][top.effect.per_year.value > 0]
        return Answer(question, f"{'Perhaps' if top.caveat else 'Yes'}: over {span}, {whose} {change}.")
    answer = f"Not steadily: over {span}, no trend stands out from luck."
    odd = [*differences(study.findings), *standing(study.findings, "movement_gap")]
    periods = [f for f in odd if f.group.column in ("season", "year")]
    if apart := standing(study.findings, *(f"{kind}_gap" for kind in _CHANGES)):
        group = group_name(apart[0].group.column, apart[0].group.name)
        answer += f" {capital(group)} did take another course than the rest."
    elif periods:
        period = periods[0].group
        how = "prices moved" if periods[0].kind == "movement_gap" else "off the chances were"
        answer += f" {capital(period.column)} {period.name} stands out, in how far {how}."
    return Answer(question, answer)
