"""The words for each kind of finding."""

from collections.abc import Callable
from dataclasses import replace

from oddsaudit.analyses.findings import LEVEL, Doubt, Finding, Kind
from oddsaudit.report.words import accuracy, evidence, groups, history, money, movement, rivals, trades
from oddsaudit.report.words.said import Said
from oddsaudit.report.words.terms import PRICES, Terms

# These speak of prices or of forecasts, as their source requires.
_SAID_IN_TERMS: dict[Kind, Callable[[Finding, Terms], Said]] = {
    "slope": accuracy.miscalibration,
    "bias": accuracy.miscalibration,
    "bands": accuracy.miscalibration,
    "wave": accuracy.miscalibration,
    "groups": accuracy.in_group,
    "evidence": evidence.winnings,
    "calibration_gap": groups.calibration_gap,
    "comparison": rivals.comparison,
    "information": rivals.information,
}
_SAID: dict[Kind, Callable[[Finding], Said]] = {
    "margin_spread": accuracy.margin_spread,
    "profit": money.band_profit,
    "backtest": money.backtest,
    "excess_trend": groups.trend,
    "gain_trend": groups.trend,
    "standardised_trend": groups.trend,
    "excess_trend_gap": groups.trend_gap,
    "gain_trend_gap": groups.trend_gap,
    "standardised_trend_gap": groups.trend_gap,
    "agreement": movement.agreement,
    "movement_gap": movement.movement_gap,
    "revisions": history.momentum,
    "movement": history.excess_movement,
    "drift": history.drift,
    "takers": trades.takers,
    "yes_buyers": trades.yes_buyers,
    "traded_band": trades.traded_band,
}
_EXPLAINED: dict[Doubt, str] = {
    "margin": "Within the margin",
    "spread": "Within the spread",
    "rounding": "Within the rounding of the prices",
    "crash": "Too few clusters to rule out a rare crash",
    "days": "May be luck that whole days shared",
    "early closes": "May be due to the markets that closed early",
    "looks": "Not yet enough for a market that is checked again and again",
}
_AMONG_MANY = "Not clear once all the tests are allowed for"


def worded_finding(finding: Finding, terms: Terms = PRICES) -> Finding:
    kind, of_pair = finding.kind, finding.other is not None
    said = _SAID[kind](finding) if kind in _SAID else _SAID_IN_TERMS[kind](finding, terms)
    if finding.doubt:
        said = said._replace(denial=_EXPLAINED[finding.doubt])
    elif finding.pvalue <= LEVEL and finding.kind == "information" and finding.verdict_test:
        said = said._replace(denial="Not clear enough, beyond the spread, to set the verdict")
    elif finding.pvalue <= LEVEL and not of_pair:
        said = said._replace(denial=_AMONG_MANY)
    return replace(
        finding,
        claim=said.claim,
        denial=said.denied(of_pair=of_pair),
        detail=said.detail,
        standing=_standing(finding, terms),
        text=said.text(significant=finding.significant, of_pair=of_pair),
    )


def _standing(finding: Finding, terms: Terms) -> str:
    if finding.verdict_test or finding.kind == "evidence":
        return "counts toward the verdict"
    weight = "does not count toward the verdict" if terms.market else "more than luck explains"
    return weight + ", and the sample itself may cause it" * bool(finding.caveat)
