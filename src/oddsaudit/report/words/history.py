"""The horizons and revisions of a price history, in words."""

import math
from dataclasses import replace

from oddsaudit.analyses.findings import LEVEL, Finding
from oddsaudit.analyses.movement import revision_tables as tables
from oddsaudit.analyses.movement.horizons import Horizon, Horizons, Staleness
from oddsaudit.analyses.movement.momentum import TrendRule, strongest_rule
from oddsaudit.analyses.movement.revisions import Revisions
from oddsaudit.inputs.history.durations import SECOND, in_words
from oddsaudit.records import Estimate, Rows
from oddsaudit.report.words.numbers import SCORE_NAMES, capital, counted, listed, percent, points, price_range
from oddsaudit.report.words.said import Said
from oddsaudit.report.words.terms import Terms
from oddsaudit.stats.paths import martingale
from oddsaudit.stats.uncertainty.multiplicity import bonferroni

_STALE = 0.05  # a larger share of prices older than their horizon calls for a maximum age


def worded_horizons(horizons: Horizons, terms: Terms) -> Horizons:
    score = horizons.main_score
    rows = Rows(
        replace(
            row,
            text=_horizon(row, score, terms),
            staleness=replace(row.staleness, text=capital(how_old(row.staleness, terms))),
        )
        for row in horizons.rows
    )
    return replace(horizons, rows=rows, text=_comparison(rows, score, horizons.shared, terms))


def how_old(staleness: Staleness, terms: Terms) -> str:
    older = staleness.older_than_horizon.value
    advice = f" --max-age leaves old {terms.prices} out." * (older > _STALE)
    return (
        f"the median {terms.price} was {_duration(staleness.median)} old, and the oldest "
        f"{_duration(staleness.oldest)}; {percent(older)} were older than the horizon itself.{advice}"
    )


def shared_scores(rows: Rows[Horizon], score: str, most: int) -> str:
    return listed([f"{row.shared_scores[score].value:.4f} at {row.name}" for row in rows], most)


def _horizon(row: Horizon, score: str, terms: Terms) -> str:
    return (
        f"At {row.name}, {counted(row.n, terms.event)} had a {terms.price}. The {SCORE_NAMES[score]} is "
        f"{row.scores[score].value:.4f}, and the {terms.prices} themselves expect {row.scores[score].expected:.4f}."
    )


def _comparison(rows: Rows[Horizon], score: str, shared: int, terms: Terms) -> str:
    if len(rows) == 1:
        return rows[0].text
    if not shared:
        return f"No {terms.event} has a {terms.price} at every horizon, so their scores cannot be compared."
    scores, among = shared_scores(rows, score, len(rows)), counted(shared, terms.event)
    text = f"On the {among} with a {terms.price} at every horizon, the {SCORE_NAMES[score]} is {scores}."
    if any(row.n > shared for row in rows):
        text += f" Compare horizons by these: each one's own score is of a different set of {terms.event}s."
    if rows[0].n > shared:
        text += (
            f" Of the {terms.event}s {terms.priced} at {rows[0].name}, {rows[0].n - shared:,} had no {terms.price} "
            f"later on. If they closed early, the rest were picked by outcome, and fair {terms.prices} can miss "
            "their expected score."
        )
    return text


def momentum(finding: Finding) -> Said:
    rule: TrendRule = finding.effect
    claim = "Prices have momentum" if rule.gain.value > 0 else "Prices overreact, beyond bid-ask bounce"
    return Said(claim, _rule(rule))


def excess_movement(finding: Finding) -> Said:
    assert finding.money is not None and finding.points is not None
    excess = finding.points > 0
    bet = "toward 50% and with" if excess else "away from 50% and against"
    doubt = " Wide spreads, the lowest tick and a choice of markets by final volume can cause this too."
    return Said(
        f"There is too {'much' if excess else 'little'} movement",
        f"{_movement(finding.effect)} Betting {bet} the last move returned "
        f"{percent(finding.money, signed=True)} a step, before spread and fees.{doubt * excess}",
        "No clear sign of too much or too little movement, net of bounce",
    )


def drift(finding: Finding) -> Said:
    band: tables.Drift = finding.effect
    return Said(
        f"Prices drift {'up' if band.drift.value > 0 else 'down'} from one level",
        f"{_drift(band)} It is the most extreme of {counted(finding.among, 'band')}.",
    )


def worded_revisions(found: Revisions) -> Revisions:
    bounce = _bounce(found.bounce)
    scope = f"{counted(found.n, 'revision')} of {counted(found.markets, 'market')}"
    return replace(
        found,
        text=f"{scope}, in steps of {_duration(found.step)}. {_summary(found.rules)} {bounce}",
        rules=Rows(replace(row, text=capital(_rule(row))) for row in found.rules),
        bounce=replace(found.bounce, text=bounce),
        autocorrelations=Rows(replace(row, text=_autocorrelation(row)) for row in found.autocorrelations),
        variance_ratios=Rows(replace(row, text=_variance_ratio(row)) for row in found.variance_ratios),
        drift=Rows(replace(row, text=capital(_drift(row))) for row in found.drift),
        excess_movement=replace(found.excess_movement, text=capital(_movement(found.excess_movement))),
        earlier_prices=Rows(replace(row, text=_earlier_price(row)) for row in found.earlier_prices),
    )


def _summary(rules: Rows[TrendRule]) -> str:
    if not rules:
        return "Too few markets moved enough to test for momentum or overreaction."
    rule = strongest_rule(rules)
    if bonferroni(rule.pvalue, len(rules)) > LEVEL:
        return "No momentum or overreaction stands out from luck and noise in the quotes."
    return (
        f"There are signs of {'momentum' if rule.gain.value > 0 else 'overreaction'} that bounce does not "
        "explain. The findings say whether they stand once all the audit's tests are allowed for."
    )


def _rule(rule: TrendRule) -> str:
    span = "in one revision" if rule.window == 1 else f"over {rule.window} revisions"
    return (
        f"after a move of more than {100 * martingale.TREND:g} points {span}, the "
        f"{'revision after next' if rule.wait else 'next revision'} averaged {points(rule.gain.value)} "
        f"in the same direction ({rule.trades:,} cases, at prices of "
        f"{price_range(martingale.EDGE, 1 - martingale.EDGE)}). "
        f"Betting {'with' if rule.gain.value >= 0 else 'against'} the move returned "
        f"{percent(rule.money, signed=True)} a trade, before spread and fees."
    )


def _autocorrelation(row: tables.Autocorrelation) -> str:
    return (
        f"In steps of {_duration(row.interval)}, revisions at lag {row.lag} have a correlation "
        f"of {_shown(row.correlation, '+.3f')}; fair prices give 0."
    )


def _variance_ratio(row: tables.VarianceRatio) -> str:
    reading = _reading(row.ratio, 1, "partly reverse, as bounce or overreaction makes them", "persist")
    return (
        f"Moves over {_duration(row.interval)} have {_shown(row.ratio, '.2f')} times the variance of "
        f"their steps; fair prices give 1{reading}."
    )


def _drift(band: tables.Drift) -> str:
    return (
        f"after a price of {price_range(band.from_, band.to)}, the revision after next averaged "
        f"{points(band.drift.value)} ({band.n:,} cases), a return of {percent(band.money, signed=True)} on "
        f"{'Yes' if band.drift.value >= 0 else 'No'} before spread and fees."
    )


def _movement(row: tables.ExcessMovement) -> str:
    return (
        f"prices moved {_shown(row.ratio, '.2f')} times as much as the uncertainty that they resolved, and "
        f"{_shown(row.net_of_bounce, '.2f')} times once bounce is taken out; fair prices give 1."
    )


def _earlier_price(row: tables.EarlierPrice) -> str:
    return (
        f"The best mix of the latest price and the one {'before' if row.lag == 1 else f'{row.lag} before'} gives "
        f"the earlier one a weight of {_shown(row.weight, '+.2f')}; fair prices give 0"
        f"{_reading(row.weight, 0, 'fall short', 'overshoot, or quotes to bounce')}."
    )


def _bounce(bounce: tables.Bounce) -> str:
    size = _shown(bounce.half_spread.scaled(100), ".1f")
    if bounce.half_spread.low > 0:
        return (
            f"Revisions reverse as they would if quotes bounced {size} points either way. "
            "Any overreaction adds to that figure."
        )
    return f"No clear bid-ask bounce: the estimate is {size} points either way."


def _duration(seconds: float) -> str:
    return in_words(seconds * SECOND)


def _shown(estimate: Estimate, form: str) -> str:
    if math.isnan(estimate.low):
        return "n/a" if math.isnan(estimate.value) else f"{estimate.value:{form}}"
    return f"{estimate.value:{form}} ({estimate.low:{form}} to {estimate.high:{form}})"


def _reading(estimate: Estimate, fair: float, below: str, above: str) -> str:
    if estimate.high < fair or estimate.low > fair:
        return f", so revisions seem to {below if estimate.high < fair else above}"
    return ""
