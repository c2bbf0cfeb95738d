"""One source's calibration, and what its sample could have missed, in words."""

import math
from dataclasses import replace

from oddsaudit.analyses.accuracy.miscalibration import BandGap, MarginSpread, Miscalibration, OutcomeGap, Tilt
from oddsaudit.analyses.accuracy.power import Power, ten_percent_wins
from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.analyses.findings import Finding
from oddsaudit.markets import YES_NO
from oddsaudit.report.words.numbers import counted, percent, points, price_range
from oddsaudit.report.words.said import Said
from oddsaudit.stats.uncertainty.power import POWER


def miscalibration(finding: Finding) -> Said:
    return _gap(finding.effect)


def in_group(finding: Finding) -> Said:
    group, said = finding.group, miscalibration(finding)
    return Said(
        f"{said.claim} in {group.column} {group.name}",
        f"in {group.name}, the most extreme of {group.of:,} groups by {group.column}, {said.detail}",
    )


def margin_spread(finding: Finding) -> Said:
    spread: MarginSpread = finding.effect
    return Said(
        "A gap that the spread of the margin can explain",
        f"{_gap(spread.gap).detail} The {spread.method} method shows this; another way to "
        "remove the margin shows less or none.",
    )


def _gap(gap: Miscalibration) -> Said:
    earned = "" if gap.money is None else percent(gap.money, signed=True)
    match gap:
        case Tilt():
            return _tilt(gap, earned)
        case OutcomeGap():
            return _outcome(gap, earned)
        case BandGap():
            return _band(gap, earned)


def _tilt(tilt: Tilt, earned: str) -> Said:
    name = f"outcomes under {tilt.below:.0%}" if tilt.below else "outsiders"
    worth = earned and f", a return of {earned} at the quoted prices"
    return Said(
        f"Longshots are {'over' if tilt.overpriced else 'under'}priced",
        f"{name} were priced at {percent(tilt.priced)} on average; a fitted curve puts them at "
        f"{percent(tilt.fitted)} ({points(tilt.size)}){worth}.",
    )


def _outcome(gap: OutcomeGap, earned: str) -> Said:
    name = gap.label if gap.label in YES_NO else f"Outcome {gap.label}"
    worth = earned and f"; backing it to win equal sums returned {earned}"
    return Said(
        f"{name} is {'under' if gap.won > gap.priced else 'over'}priced",
        f"{gap.label} was priced at {percent(gap.priced)} on average and won {percent(gap.won)} "
        f"({points(gap.size)}){worth}.",
    )


def _band(gap: BandGap, earned: str) -> Said:
    band = gap.band
    prices, worth = price_range(band.from_, band.to), earned and f"; buying them returned {earned}"
    return Said(
        f"Prices of {prices} are too {'low' if band.gap.value > 0 else 'high'}",
        f"in {prices}, the most extreme of {counted(gap.of, 'band')}, {counted(band.n, 'outcome')} priced at "
        f"{percent(band.mean_price)} won {percent(band.frequency)} ({points(band.gap.value)}){worth}.",
    )


def worded_source(source: SourceResult) -> SourceResult:
    return replace(source, power=source.power and replace(source.power, text=could_miss(source.power)))


def could_miss(power: Power) -> str:
    slope = power.detectable_slope
    if math.isinf(slope):
        text = (
            "This sample is too small to show that longshots are overpriced, even if none of them ever won."
        )
    else:
        text = (
            f"The smallest bias that this sample had an {POWER:.0%} chance to catch is a logit slope of {slope:.2f}: "
            f"10% prices that win {percent(ten_percent_wins(slope))} of the time."
        )
    smaller = [need for need in power.needs if need.slope < slope and math.isfinite(need.events)]
    if smaller:
        need = smaller[-1]
        events = round(need.events, 1 - int(math.log10(need.events)))
        text += (
            f" To catch a smaller one, at which they win {percent(need.ten_percent_wins)}, would take about "
            f"{events:,.0f} events."
        )
    return text
