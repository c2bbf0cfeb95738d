"""Two sources against each other, in words."""

import math
from dataclasses import replace

from oddsaudit.analyses.findings import Finding
from oddsaudit.analyses.rivals.comparisons import ALL_PAIRS_UP_TO, Comparison
from oddsaudit.analyses.rivals.information import Encompassing
from oddsaudit.report.words.numbers import SCORE_NAMES, capital, counted, figure, percent
from oddsaudit.report.words.said import Said
from oddsaudit.report.words.terms import PRICES, Terms


def comparison(finding: Finding, terms: Terms) -> Said:
    return _compared(finding.effect, terms)


def worded_comparison(row: Comparison, terms: Terms = PRICES) -> Comparison:
    said = _compared(row, terms)
    if math.isnan(row.pvalue):
        return replace(row, text=capital(said.detail))
    return replace(row, text=said.text(significant=row.significant, of_pair=True))


def _compared(row: Comparison, terms: Terms) -> Said:
    better, worse = row.ranked
    scope = f" With over {ALL_PAIRS_UP_TO} sources, each is compared only with {row.b}." * row.b_is_reference
    return Said(
        f"{better} is more accurate than {worse}{at_lead(row.lead)}",
        f"on {counted(row.n, f'shared {terms.unit}')}, {_scores(row)}{scope}",
    )


def at_lead(lead: str | None) -> str:
    return f" at a lead of {lead}" if lead else ""


def _scores(row: Comparison) -> str:
    gap, name = row.difference, SCORE_NAMES[row.score]
    if not math.isfinite(gap.value):
        at_fault = [
            source for source, score in ((row.a, row.a_score), (row.b, row.b_score)) if math.isinf(score)
        ]
        return f"{' and '.join(at_fault)} gave no chance to a winner, so its {name} is infinite."
    if not row.a_closer + row.b_closer:
        return f"{row.a} and {row.b} had the same {name} every time."
    value, low, high = (figure(x, signed=True, digits=2) for x in (gap.value, gap.low, gap.high))
    if math.isinf(row.a_score):
        return (
            f"{row.a} and {row.b} gave no chance to the same winners; with those as ties, the "
            f"difference in {name} was {value}."
        )
    interval = f", 95% interval {low} to {high}" if row.clusters > 1 else ""
    return (
        f"the {name} was {row.a_score:.4f} for {row.a} and {row.b_score:.4f} for {row.b} "
        f"(difference {value}{interval}); {row.a} was closer on {percent(row.a_closer)} of them and "
        f"{row.b} on {percent(row.b_closer)}."
    )


def information(finding: Finding, terms: Terms) -> Said:
    row: Encompassing = finding.effect
    return Said(f"{row.source} adds information to {row.base}{at_lead(row.lead)}", _weighed(row, terms))


def worded_encompassing(row: Encompassing, terms: Terms = PRICES) -> Encompassing:
    return replace(row, text=capital(_weighed(row, terms)))


def _weighed(row: Encompassing, terms: Terms) -> str:
    weight, blend = row.source_weight, row.blend
    text = f"on {counted(row.n, f'shared {terms.unit}')}, "
    if math.isnan(weight.value):
        text += f"the weights of {row.source} and {row.base} cannot be told apart."
    else:
        text += (
            f"{row.source} gets a weight of {weight.value:.2f} ({weight.low:.2f} to {weight.high:.2f}) beside "
            f"{row.base_weight.value:.2f} for {row.base}."
        )
    if blend and blend.weight and math.isfinite(blend.gain.value):
        half = "the later half" if blend.split == "time" else "a random half held out, not in time order"
        change = figure(blend.blend_score - blend.base_score, signed=True, digits=2)
        text += (
            f" A blend with {percent(blend.weight)} of {row.source} changed the {SCORE_NAMES[blend.score]} of "
            f"{blend.base_score:.4f} by {change} (on {half})."
        )
    if row.sign_that_counts < 0 < weight.low:
        text += " Bid-ask bounce can cause a weight above 0, so only one below 0 counts here."
    elif row.sign_that_counts > 0 > weight.high:
        text += " Only a weight above 0 counts for a model."
    elif row.source_is_later:
        text += " A later price is expected to add to an earlier one."
    elif row.in_any_order:
        text += (
            " It is not known which price came last, so the verdict takes the weakest case, which is this."
        )
    elif row.may_be_hindsight:
        text += f" Any weight is an edge only if {row.source} was known no later than {row.base}."
    return text
