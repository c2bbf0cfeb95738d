"""One source's calibration, and what its sample could have missed, in words."""

import math
from dataclasses import replace

from oddsaudit.analyses.accuracy.bands import Band
from oddsaudit.analyses.accuracy.miscalibration import (
    BandGap,
    MarginSpread,
    Miscalibration,
    OutcomeGap,
    Tilt,
    Wave,
)
from oddsaudit.analyses.accuracy.power import Need, Power, SidePower, true_chance
from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.analyses.findings import MIN_CLUSTERS, Finding
from oddsaudit.markets import YES_NO
from oddsaudit.report.words.numbers import (
    capital,
    counted,
    group_name,
    listed,
    percent,
    points,
    price_range,
    roughly,
)
from oddsaudit.report.words.said import Said
from oddsaudit.report.words.terms import PRICES, Terms, terms_of
from oddsaudit.stats.uncertainty.power import POWER

GROSS = 1.5  # the logit slope at which 10% chances win 3.6% of the time
_GROSS_GAP = 0.05  # the same size for one side of an even market
PLENTY = 1000  # independent events
_VARIED = 0.3  # between the lowest prices and the highest
_SMALLER = 0.6  # a bias is worth naming as a smaller one only up to this share of the other


def miscalibration(finding: Finding, terms: Terms) -> Said:
    """What a gap was worth is told only of one that stands out. Of any other, it is mostly luck."""
    return _gap(finding.effect, terms, worth=finding.significant)


def in_group(finding: Finding, terms: Terms) -> Said:
    group, said = finding.group, miscalibration(finding, terms)
    return Said(
        f"{said.claim} in {group_name(group.column, group.name)}",
        f"in {group.name}, the most extreme of {group.of:,} groups by {group.column}, and {said.detail}",
    )


def margin_spread(finding: Finding) -> Said:
    spread: MarginSpread = finding.effect
    return Said(
        "A gap that the spread of the margin can explain",
        f"{_gap(spread.gap, PRICES, worth=True).detail} The {spread.method} method shows this; another way to "
        "spread the margin shows less or none.",
    )


def _gap(gap: Miscalibration, terms: Terms, *, worth: bool) -> Said:
    earned = percent(gap.money, signed=True) if worth and terms.market and gap.money is not None else ""
    match gap:
        case Tilt():
            return _tilt(gap, earned, terms)
        case OutcomeGap():
            return _outcome(gap, earned, terms)
        case BandGap():
            return _band(gap, earned, terms)
        case Wave():
            return _wave(gap, terms)


def _tilt(tilt: Tilt, earned: str, terms: Terms) -> Said:
    worth = earned and f"; backing them to win equal sums returned {earned}"
    return Said(
        f"Longshots are {'over' if tilt.overpriced else 'under'}priced"
        if terms.market
        else f"The forecasts are {confidence(tilt)}",
        f"in {counted(tilt.events, terms.unit)} tested, the less likely outcomes were {terms.priced} at "
        f"{percent(tilt.priced)} on average; a fitted curve puts them at "
        f"{percent(tilt.fitted)} ({points(tilt.size)}){worth}.",
    )


def confidence(tilt: Tilt) -> str:
    """Forecasts that give unlikely things too much are too timid."""
    return "underconfident" if tilt.overpriced else "overconfident"


def _outcome(gap: OutcomeGap, earned: str, terms: Terms) -> Said:
    name, low = gap.label if gap.label in YES_NO else f"Outcome {gap.label}", gap.size > 0
    worth = earned and f"; backing it to win equal sums returned {earned}"
    return Said(
        f"{name} is {'under' if low else 'over'}priced"
        if terms.market
        else f"The forecasts of {gap.label} are too {'low' if low else 'high'}",
        f"in {counted(gap.events, terms.unit)} tested, {gap.label} was {terms.priced} at {percent(gap.priced)} on "
        f"average and {terms.won} {percent(gap.won)} ({points(gap.size)}){worth}.",
    )


def _band(gap: BandGap, earned: str, terms: Terms) -> Said:
    band = gap.band
    prices, worth = price_range(band.from_, band.to), earned and f"; buying them returned {earned}"
    return Said(
        f"{capital(terms.prices)} of {prices} are too {'low' if gap.size > 0 else 'high'}",
        f"in {prices}, the most extreme of {counted(gap.of, 'band')}, {counted(band.n, 'outcome')} {terms.priced} "
        f"at {percent(band.mean_price)} {terms.won} {percent(band.frequency)} ({points(gap.size)}){worth}.",
    )


def _wave(wave: Wave, terms: Terms) -> Said:
    ranges = [price_range(*each) for each in wave.cheap_ranges]
    where = f" {terms.priced} at {listed(ranges, len(ranges))}" if ranges else ""
    return Said(
        f"{capital(terms.prices)} are too low in some ranges and too high in between",
        f"in the strongest of the waves tried, the gap between result and {terms.price} was {points(wave.size)} "
        f"for {counted(wave.cheap, 'outcome')}{where}, and {points(wave.dear_size)} for the other {wave.dear:,}.",
    )


def reading(band: Band, terms: Terms) -> str:
    if terms.market or not band.reading.endswith("priced"):
        return band.reading
    return "too high" if band.reading == "overpriced" else "too low"


def worded_source(source: SourceResult) -> SourceResult:
    if source.power is None:
        return source
    return replace(source, power=replace(source.power, text=could_miss(source.power, terms_of(source))))


def could_miss(power: Power, terms: Terms) -> str:
    if power.side:
        return _could_miss_a_side(power.side, terms)
    slope, need = power.detectable_slope, next_need(power)

    def shown(slope: float) -> str:
        wins = percent(true_chance(power.example, slope))
        return f"{power.example:.0%} {terms.prices} that {terms.win} {wins} of the time"

    if math.isinf(slope):
        text, another = "This sample is too small to show even a gross bias.", "one"
    else:
        another = "a smaller one"
        text = (
            f"The smallest bias that this sample had an {POWER:.0%} chance to catch is a logit slope of {slope:.2f}: "
            f"{shown(slope)}."
        )
    if need:
        text += (
            f" To catch {another}, such as {shown(need.slope)}, would take about "
            f"{roughly(need.events)} {terms.unit}s."
        )
    return text


def _could_miss_a_side(side: SidePower, terms: Terms) -> str:
    gap = side.detectable_gap
    text = "This sample is too small to show that either side is off."
    if math.isfinite(gap):
        text = (
            f"The smallest bias that this sample had an {POWER:.0%} chance to catch is {100 * gap:.1f} points on one "
            f"side: 50% {terms.prices} that {terms.win} {percent(0.5 + gap)} of the time."
        )
    if smaller := [need for need in side.needs if need.gap <= _SMALLER * gap and math.isfinite(need.events)]:
        size = counted(round(100 * smaller[-1].gap), "point")
        text += f" To catch one of {size} would take about {roughly(smaller[-1].events)} events."
    return text


def next_need(power: Power) -> Need | None:
    """The largest bias that is clearly smaller than this sample could catch."""
    limit = 1 + _SMALLER * (power.detectable_slope - 1)
    smaller = [need for need in power.needs if need.slope <= limit and math.isfinite(need.events)]
    return smaller[-1] if smaller else None


def too_few(source: SourceResult) -> str:
    """Empty if the source has enough independent events for a test."""
    if source.clusters >= MIN_CLUSTERS:
        return ""
    held = counted(source.clusters, "event" if source.clusters == source.n else "independent event")
    return f"Too few to tell: {held}, where any test needs {MIN_CLUSTERS}."


def is_weak(source: SourceResult) -> bool:
    """Whether even a gross error could have gone unseen, for want of events.

    Plenty of prices that are all alike cannot show a slope either, but more of them would not help.
    """
    if source.clusters < MIN_CLUSTERS:
        return True
    if source.power and source.power.side:
        return source.power.side.detectable_gap > _GROSS_GAP
    if source.power and source.power.detectable_slope <= GROSS:
        return False
    held = [band.mean_price for band in source.longshots.bands if band.n >= MIN_CLUSTERS]
    return source.clusters < PLENTY or max(held, default=0) - min(held, default=0) > _VARIED
