"""Answers on one source against another."""

import math

from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.analyses.findings import MIN_CLUSTERS, Finding
from oddsaudit.analyses.rivals.comparisons import Comparison
from oddsaudit.analyses.study import Study
from oddsaudit.records import Answer
from oddsaudit.report.summary.plain import standing
from oddsaudit.report.words.bookmakers import best
from oddsaudit.report.words.numbers import listed, percent
from oddsaudit.report.words.rivals import at_lead


def model(study: Study, source: SourceResult) -> Answer | None:
    """Of several models, the one that fares best against the market."""
    models = [name for name, each in study.sources.items() if each.is_forecast]
    if not models:
        return None
    markets = study.sources.keys() - set(models)
    found = [f for f in _comparisons(study) if (f.source in markets) != (f.other in markets)]
    found = [f for f in found if source.name in (f.source, f.other)] or found
    joined = study.input.joined
    matched = (
        f"on the {percent(joined.share)} of the rows that found a match, "
        if joined and joined.share < 1
        else ""
    )
    if not found:
        few = f"Too few to tell: {matched}the two share fewer than {MIN_CLUSTERS} independent events."
        return Answer(f"Is {models[0]} better than the market?", few)
    top = min(found, key=lambda f: (f.source in markets, f.pvalue * (-1 if f.source in markets else 1)))
    name, market = (top.other, top.source) if top.source in markets else (top.source, top.other)
    lead = ("No" if top.source in markets else "Yes") if top.significant else "Not clearly"
    adds = any((f.other, f.source) == (name, market) for f in standing(study.findings, "information"))
    knows = (
        f"{'And' if lead == 'Yes' else 'But'} {name} knows something that {market} does not, if it was made in time."
        if adds
        else f"There is no clear sign that {name} knows anything that {market} does not."
    )
    return Answer(f"Is {name} better than the market?", f"{lead}: {matched}{_ahead(top)}. {knows}")


def later_price(study: Study, source: SourceResult) -> Answer | None:
    markets = {name for name, each in study.sources.items() if not each.is_forecast}
    found = [f for f in _comparisons(study) if {f.source, f.other} <= markets]
    if not found:
        return None
    if study.horizons and len(rows := study.horizons.rows) > 1:
        return _nearer_the_end([row.name for row in rows], found)
    steps = sorted(
        ((row.earlier, row.later) for row in study.learning), key=lambda pair: source.name not in pair
    )
    closes = bool(steps) and study.sources[steps[0][1]].close_of is not None
    question = "Is the close sharper?" if closes else "Is the later price sharper?"
    step = next((f for pair in steps[:1] for f in found if {f.source, f.other} == set(pair)), None)
    if step is None and study.league_table:
        return None
    if step is None:
        lead = "Yes" if found[0].significant else "Not clearly"
        return Answer("Are some prices more accurate than others?", _told(found[0], lead))
    lead = ("Yes" if step.source == steps[0][1] else "No") if step.significant else "Not clearly"
    return Answer(question, _told(step, lead))


def _nearer_the_end(horizons: list[str], found: list[Finding]) -> Answer | None:
    """Of the horizons (longest first) that clearly differ, the two furthest apart."""

    def gained(finding: Finding) -> int:
        return horizons.index(finding.source) - horizons.index(finding.other or "")

    pairs = [f for f in found if f.source in horizons and f.other in horizons]
    if not pairs:
        return None
    top = max(pairs, key=lambda f: (f.significant, abs(gained(f))))
    lead = ("Yes" if gained(top) > 0 else "No") if top.significant else "Not clearly"
    names = f"prices {top.source} before the end", f"those {top.other} before"
    return Answer("Do prices get better as the end nears?", _told(top, lead, names))


def bookmakers(study: Study, source: SourceResult) -> Answer | None:
    return Answer("Which bookmaker is best?", best(study)) if study.league_table else None


def best_forecast(study: Study, source: SourceResult) -> Answer | None:
    """`source` has the best score. With leads, `breakdowns.leads` compares instead."""
    own = [f for f in _comparisons(study) if source.name in (f.source, f.other)]
    if not own or study.lead:
        return None
    question = "Which forecast is best?"
    if lost := [f for f in own if f.significant and f.other == source.name]:
        return Answer(question, _told(lost[0], f"Not {source.name}, though its own events were easier"))
    if len(own) == 1:
        return Answer(
            question, _told(own[0], "One is clearly ahead" if own[0].significant else "Neither, clearly")
        )
    close = [f.other if f.source == source.name else f.source for f in own if not f.significant]
    if not close:
        return Answer(
            question, f"{source.name}: it beat each of the {len(own)} others by more than luck explains."
        )
    best_score = "scored best" + " on its own events" * (source.n < study.events)
    if len(close) == len(own):
        luck = f"luck can explain its difference from each of the {len(own)} others"
        return Answer(question, f"None, clearly: {source.name} {best_score}, but {luck}.")
    return Answer(
        question,
        f"{source.name} {best_score}, and clearly beat {len(own) - len(close)} of the {len(own)} others. "
        f"Luck can explain its difference from {listed(list(map(str, close)))}.",
    )


def _comparisons(study: Study) -> list[Finding]:
    return [finding for finding in study.findings if finding.kind == "comparison"]


def _told(finding: Finding, lead: str, names: tuple[str, str] | None = None) -> str:
    doubt = " The way that these events were picked can cause some of that." * bool(finding.caveat)
    return f"{lead}: {_ahead(finding, names)}.{doubt}"


def _ahead(finding: Finding, names: tuple[str, str] | None = None) -> str:
    """`names` are the words for the better source and the worse."""
    row: Comparison = finding.effect
    better, worse = sorted((row.a_score, row.b_score))
    if better == worse or not math.isfinite(worse):
        return f"{row.a} and {row.b} were equally accurate"
    luck = "more than luck explains" if finding.significant else "which luck can explain"
    saved = percent(1 - better / worse)
    winner, loser = names or (finding.source, finding.other)
    return f"{winner} had {saved} less error than {loser}{at_lead(row.lead)}, {luck}"
